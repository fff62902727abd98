"""Failures that were seen and wait for a decision."""
