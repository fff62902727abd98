"""Answering one call of a coding agent's hook."""
