"""Small models, each used only once it beats the built-in heuristic for its decision."""
