"""Noticing failures, and the inbox where they wait."""
