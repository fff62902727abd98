# Settings of the lesson site. Preview it with `scar serve`; build it with `scar build`.
site_name: "Lessons from building Scar"
# Once the site has an address, give it here: the feed, sitemap and 404 page use it.
# site_url: https://example.com/lessons/
docs_dir: "site"
site_dir: "_site"
theme:
  name: material
plugins:
  - scar
