"""Every speed benchmark in one run: `python -m benchmarks CORPUS`."""

from benchmarks import (
    capture,
    commands,
    commits,
    distilling,
    gates,
    history,
    hooks,
    importing,
    included,
    recall,
    rules,
    site,
    undoing,
    whole_tree,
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
            included,
            undoing,
            commands,
            history,
            site,
            rules,
            whole_tree,
            importing,
            capture,
            distilling,
        )
    )
)
