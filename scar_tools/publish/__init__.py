"""The public view of a brain, and the site made from it."""
