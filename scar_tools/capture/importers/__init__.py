"""Bringing in what other tools and people wrote."""
