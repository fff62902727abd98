"""The settings of `scar.toml`, one module for each group of tables."""
