"""The commit hook: every gate in one process, on what its caller meant."""
