"""The site files that `scar init` writes. They hold no default, so that defaults can improve."""

import json

_CONFIG = """\
# Settings of the lesson site. Preview it with `scar serve`; build it with `scar build`.
site_name: {title}
# Once the site has an address, give it here: the feed, sitemap and 404 page use it.
# site_url: https://example.com/lessons/
docs_dir: {pages}
site_dir: {out}
theme:
  name: material
plugins:
  - scar
"""

_HOME = """\
# What we learned the hard way

Each lesson says what goes wrong, why, and what to do instead. Its confidence is computed from
evidence, never claimed by its author.
"""


def starter_files(name: str, pages_folder: str, out_folder: str) -> dict[str, str]:
    """The text of `mkdocs.yml` under the key "config", and of each page under its path.

    The two folders are relative to the folder of `mkdocs.yml`; page paths to the pages folder.
    """
    title = f"{name} lessons".strip()
    config = _CONFIG.format(title=_quote(title), pages=_quote(pages_folder), out=_quote(out_folder))
    return {"config": config, "index.md": _HOME}


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
