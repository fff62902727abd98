"""`scar import` on a corpus and on ten copies of it, and `scar harvest` against `git log`."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import (
    SCAR,
    Bench,
    Figure,
    Timing,
    against_git,
    drop_cache,
    main,
    measure,
    private_state,
)


def rows(bench: Bench) -> Iterator[Figure]:
    root = bench.empty()
    once = _fresh(root, "import", str(bench.corpus), "--format", "solutions")
    yield Figure("`import`, the corpus", once.floors, "floors", 300)
    again = measure([SCAR, "import", str(bench.corpus), "--format", "solutions"], root, runs=3)
    yield Figure("`import`, the corpus again", again.floors, "floors")
    if len(bench.sizes) > 1:
        copies = _ten_copies(bench)
        tenfold = _fresh(root, "import", str(copies), "--format", "solutions", runs=1)
        # The floor of one long run is sampled too briefly to divide by.
        yield Figure("`import`, ten times the corpus", tenfold.seconds / once.seconds, "times", 12)
        yield Figure("`import`, ten times the corpus, peak memory", tenfold.peak_mib, "MiB")
    for history in bench.histories:
        yield _harvest(root, history)


def _fresh(root: Path, *argv: str, runs: int = 3) -> Timing:
    """Time a command that starts from an empty brain each time."""
    inbox = private_state(root) / "inbox"

    def empty() -> None:
        drop_cache(root)
        for folder in (root / "brain/lessons", root / "brain/records", inbox):
            shutil.rmtree(folder, ignore_errors=True)

    return measure([SCAR, *argv], root, runs=runs, before=empty)


def _ten_copies(bench: Bench) -> Path:
    folder = bench.folder / "tenfold"
    for number in range(10):
        shutil.copytree(bench.corpus, folder / f"copy-{number}")
    return folder


def _harvest(root: Path, history: Path) -> Figure:
    log = measure(["git", "log", "--name-status"], history, runs=3)
    harvest = _fresh(root, "harvest", "--repo", str(history))
    return against_git(f"`harvest`, {history.name}", harvest, log)


if __name__ == "__main__":
    main(rows)
