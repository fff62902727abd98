"""The keys of `scar.toml`: declaring, reading and checking them."""
