"""Plain text, with no knowledge of brains."""
