"""Scar: a git-native failure memory. The public interface is the command line."""

__version__ = "0.2.0"
