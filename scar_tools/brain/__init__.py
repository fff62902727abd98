"""Stored data, and who may see it. The modules here are a read-only snapshot of one brain."""
