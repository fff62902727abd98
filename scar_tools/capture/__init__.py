"""What comes in: failures that were seen, history that was read, and files that were imported."""
