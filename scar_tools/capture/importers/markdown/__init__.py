"""Reading the structure of other people's Markdown notes."""
