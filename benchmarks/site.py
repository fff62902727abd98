"""`scar build` beside stock Material, and the size of the search index.

Stock Material gets the same pages: the lessons, and the text of Scar's lists as Markdown. They are
left out of its navigation, where they would cost it quadratic time, and it colours code as Scar
does. Scar's time includes the gates from a cold cache, and the leak check of the output.
"""

import gzip
import re
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from markupsafe import Markup

from benchmarks.harness import SCAR, Bench, Figure, drop_cache, main, measure

STOCK = """\
site_name: Stock
docs_dir: stock
site_dir: _stock
not_in_nav: "*"
theme: {name: material, font: false}
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""


def _add_lists(root: Path) -> None:
    """Give stock Material a Markdown copy of each list page that Scar built."""
    site = root / "_site"
    for page in site.rglob("index.html"):
        html = page.read_text("utf-8")
        if 'class="scar-lesson"' not in html:
            rows = re.findall(r'<li><a href="([^"]*)">(.*?)</a>\n(.*?)</li>', html, re.DOTALL)
            lines = [f"- [{title}]({url}) {Markup(rest).striptags()}" for url, title, rest in rows]
            target = root / "stock/lists" / page.relative_to(site).with_suffix(".md")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text("\n".join(["# List", "", *lines]), encoding="utf-8")


def _stock_seconds(root: Path) -> float:
    (root / "stock.yml").write_text(STOCK, encoding="utf-8")
    command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--config-file", "stock.yml"]
    return measure(command, root, runs=1).seconds


def rows(bench: Bench) -> Iterator[Figure]:
    size = bench.sizes[0]
    root = bench.brain(size)
    built = measure([SCAR, "build"], root, runs=1, before=partial(drop_cache, root)).seconds
    work = f"`build`, {size:,} lessons"
    shutil.copytree(root / "brain/lessons", root / "stock")
    yield Figure(work, built / _stock_seconds(root), "x stock Material without lists")
    _add_lists(root)
    yield Figure(work, built / _stock_seconds(root), "x stock Material", 1)
    index = b"".join(gzip.compress(f.read_bytes()) for f in root.glob("_site/search/*"))
    yield Figure(f"search index, {size:,} lessons", len(index) / 1000, "KB gzipped", 600)


if __name__ == "__main__":
    main(rows)
