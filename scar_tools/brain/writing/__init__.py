"""The one path by which a brain's files are written."""
