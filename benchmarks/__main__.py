"""Every speed benchmark in one run: `python -m benchmarks CORPUS`."""

from benchmarks import capture, distilling, gates, history, hooks, importing, recall, rules, site
from benchmarks.harness import main

main(
    *(
        part.rows
        for part in (recall, hooks, gates, history, site, rules, importing, capture, distilling)
    )
)
