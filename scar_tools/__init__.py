"""Scar: a git-native failure memory. The public interface is the command line."""

__version__ = "0.1.0"
