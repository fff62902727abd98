"""Turning records into lessons, and looking after the lessons."""
