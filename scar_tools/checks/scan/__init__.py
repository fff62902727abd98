"""Running signatures over code and commands."""
