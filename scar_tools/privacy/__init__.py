"""Finding and hiding what must not be published, in any text."""
