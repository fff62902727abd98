"""The optional sentence encoder, which finds lessons by meaning."""
