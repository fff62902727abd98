"""Looking after a brain: its status, its index, its monthly review and its upkeep."""
