"""The commit gate, warm and cold, beside gitleaks; and both hot paths in a very full brain."""

import itertools
import json
import random
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, commit, drop_cache, main, measure, run

STAGED = (SCAR, "check", "--staged")


def _changer(root: Path) -> Callable[[], None]:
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
    small = 0.0
    for size, limit in zip(bench.sizes, (5, 8), strict=False):
        root = bench.brain(size)
        warm = measure(STAGED, root, before=_changer(root))
        yield Figure(
            f"`check --staged`, one lesson changed, {size:,} lessons", warm.floors, "floors", limit
        )
        cold = measure((SCAR, "check"), root, runs=3, before=lambda root=root: drop_cache(root))
        if small:
            yield Figure(
                f"`check`, no cache, {size:,} lessons", cold.floors / small, "times 600", 12
            )
        else:
            small = cold.floors
            yield Figure(f"`check`, no cache, {size:,} lessons", cold.floors, "floors", 160)
        yield Figure(f"`check`, no cache, {size:,} lessons, peak memory", cold.peak_mib, "MiB")
        if gitleaks := shutil.which("gitleaks"):
            other = measure(
                (gitleaks, "detect", "--no-git", "--source", "brain"), root, runs=3, ok=(0, 1)
            )
            yield Figure(f"gitleaks on the same {size:,} files", other.floors, "floors")
    yield from _full(root, size)


def _full(root: Path, size: int) -> Iterator[Figure]:
    records, outcomes = size * 5 // 6, size * 25 // 3
    _fill(root, records, outcomes)
    what = f"{size:,} lessons, {records:,} records, {outcomes:,} outcomes"
    staged = measure(STAGED, root, runs=7, before=_changer(root))
    yield Figure(f"`check --staged`, {what}", staged.floors, "floors", 20)
    recall = (SCAR, "recall", "--no-encoder", "close the HTTP client sessions on shutdown")
    run(recall, root)
    yield Figure(f"`recall --no-encoder`, {what}", measure(recall, root).floors, "floors", 12)


def _fill(root: Path, records: int, outcomes: int) -> None:
    """Add records of made-up words, two cited by each lesson, and outcomes for random lessons."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(5000)]
    lessons = sorted((root / "brain/lessons").glob("*.md"))
    for number in range(records):
        parts = [" ".join(chance.choices(words, k=40)) for _ in range(3)]
        body = "## What happened\n{}\n## Cause\n{}\n## Fix\n{}\n".format(*parts)
        text = f"---\ntitle: Failure {number}\ndate: 2026-01-01\n---\n{body}"
        (root / f"brain/records/r{number}.md").write_text(text, encoding="utf-8")
    for number, lesson in enumerate(lessons[: records // 2]):
        cited = f"---\nrecords: [r{2 * number}, r{2 * number + 1}]\n"
        lesson.write_text(cited + lesson.read_text("utf-8")[4:], encoding="utf-8")
    for number in range(outcomes):
        folder = root / "brain/outcomes" / chance.choice(lessons).stem
        folder.mkdir(parents=True, exist_ok=True)
        event = {
            "outcome": chance.choice(["help", "help", "noise", "healed", "confirm"]),
            "at": f"2026-02-{chance.randint(1, 28):02d}T09:00:00.{number:06d}Z",
            "author": f"{chance.randrange(40):016x}",
            "via": "cli",
        }
        (folder / f"20260201T090000Z-{number:08x}.json").write_text(json.dumps(event))
    commit(root)


if __name__ == "__main__":
    main(rows)
