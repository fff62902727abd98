"""Changing other people's JSON, YAML and scripts, and leaving the rest of each file as it is."""
