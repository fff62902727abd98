"""One reader for each format that `scar import` takes."""
