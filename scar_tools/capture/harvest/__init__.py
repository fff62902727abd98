"""Finding reverts and fixes in a repository's history."""
