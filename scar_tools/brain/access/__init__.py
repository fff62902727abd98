"""Who may see what: scopes, denylists, the leak check and the public view."""
