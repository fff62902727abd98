"""Turning records into lessons."""
