"""Writing Scar into coding agents' settings, and checking that it works there."""
