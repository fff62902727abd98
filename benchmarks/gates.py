"""The commit gate, warm and cold, beside gitleaks; and both hot paths in a very full brain."""

import itertools
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, commit, drop_cache, main, measure, run
from benchmarks.team_repository import with_evidence

STAGED = (SCAR, "check", "--staged")


def changer(root: Path) -> Callable[[], None]:
    """Return a function that stages a one-line change to another lesson at each call."""
    lessons = itertools.cycle(sorted((root / "brain/lessons").glob("*.md"))[::7])

    def change() -> None:
        run(["git", "reset", "-q", "--hard"], root)
        run(STAGED, root)
        with next(lessons).open("a", encoding="utf-8") as file:
            file.write("\nOne more line.\n")
        run(["git", "add", "-u"], root)

    return change


def rows(bench: Bench) -> Iterator[Figure]:
    for size, limit in zip(bench.sizes, (5, 8), strict=False):
        root = bench.brain(size)
        warm = measure(STAGED, root, before=changer(root))
        yield Figure(
            f"`check --staged`, one lesson changed, {size:,} lessons", warm.floors, "floors", limit
        )
        if size > bench.sizes[0]:  # `commands` has the growth with no cache
            break
        cold = measure((SCAR, "check"), root, runs=3, before=partial(drop_cache, root))
        yield Figure(f"`check`, no cache, {size:,} lessons", cold.floors, "floors", 160)
        if gitleaks := shutil.which("gitleaks"):
            other = measure(
                (gitleaks, "detect", "--no-git", "--source", "brain"), root, runs=3, ok=(0, 1)
            )
            yield Figure(f"gitleaks on the same {size:,} files", other.floors, "floors")
    yield from _full(bench, root, size)


def _full(bench: Bench, root: Path, size: int) -> Iterator[Figure]:
    records, outcomes = size * 5 // 6, size * 25 // 3
    _fill(bench, root, records, outcomes)
    what = f"{size:,} lessons, {records:,} records, {outcomes:,} outcomes"
    staged = measure(STAGED, root, runs=7, before=changer(root))
    yield Figure(f"`check --staged`, {what}", staged.floors, "floors", 20)
    recall = (SCAR, "recall", "--no-encoder", "close the HTTP client sessions on shutdown")
    run(recall, root)
    yield Figure(f"`recall --no-encoder`, {what}", measure(recall, root).floors, "floors", 12)


def _fill(bench: Bench, root: Path, records: int, outcomes: int) -> None:
    lessons = {file.stem: file.read_text("utf-8") for file in root.glob("brain/lessons/*.md")}
    for path, text in with_evidence(bench, dict(sorted(lessons.items())), records, outcomes):
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    commit(root)


if __name__ == "__main__":
    main(rows)
