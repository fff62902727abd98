"""Questions for git. No other package composes git's arguments."""
