"""Noticing that a change takes back earlier work: a recorded fix, or any recent commit."""
