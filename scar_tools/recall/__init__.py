"""Finding the few lessons that bear on a task."""
