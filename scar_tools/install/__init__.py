"""Setting a repository up, and undoing that."""
