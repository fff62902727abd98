"""Failures that a git history admits to: reverts, and fixes of recent commits."""
