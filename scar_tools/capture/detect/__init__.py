"""Deciding whether a command's output or a user's message shows a failure."""
