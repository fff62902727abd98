"""Installing git hooks, with one module for each hook manager."""
