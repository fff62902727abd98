"""Building and serving the site with MkDocs and Material."""
