"""Every speed benchmark in one run: `python -m benchmarks CORPUS`."""

from benchmarks import capture, distilling, gates, hooks, importing, recall, rules, site
from benchmarks.harness import main

main(*(part.rows for part in (recall, hooks, gates, site, rules, importing, capture, distilling)))
