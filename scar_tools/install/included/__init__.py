"""Including another brain: fetching it, making its copy, and putting that in place."""
