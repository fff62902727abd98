"""Checks that recognise a mistake in code or in a shell command."""
