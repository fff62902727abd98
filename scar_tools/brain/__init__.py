"""The model, the settings, reading a brain from a tree, and the one write path."""
