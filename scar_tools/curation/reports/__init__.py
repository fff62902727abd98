"""The reports on a whole brain: status, index, digest and cost."""
