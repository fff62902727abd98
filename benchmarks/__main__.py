"""Every speed benchmark in one run: `python -m benchmarks CORPUS`."""

from benchmarks import (
    capture,
    commits,
    distilling,
    gates,
    history,
    hooks,
    importing,
    recall,
    rules,
    site,
    undoing,
)
from benchmarks.harness import main

main(
    *(
        part.rows
        for part in (
            recall,
            hooks,
            gates,
            commits,
            undoing,
            history,
            site,
            rules,
            importing,
            capture,
            distilling,
        )
    )
)
