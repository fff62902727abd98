"""A read-only snapshot of a brain: its project, trees, cache and evidence."""
