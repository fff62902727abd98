"""Proposals for keeping a brain in order, and applying them."""
