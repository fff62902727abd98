"""How `distill` grows: ten times the records must cost about ten times as much, not a hundred."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, drop_cache, main, measure

_MOST_GROWTH = 20  # quadratic would be 100


def _sentences(corpus: Path) -> list[str]:
    texts = (file.read_text("utf-8", "replace") for file in sorted(corpus.rglob("*.md")))
    found = (s for text in texts for s in re.findall(r"[A-Z][a-z][\w ,'-]{40,160}\.", text))
    return list(dict.fromkeys(found))


def _brain(bench: Bench, size: int, sentences: list[str]) -> Path:
    """Make a brain of records in threes that share a cause. One three in ten has a lesson."""
    root, chance = bench.empty(), random.Random(size)
    for folder in ("records", "lessons"):
        (root / "brain" / folder).mkdir(exist_ok=True)
    for number in range(size):
        if number % 3 == 0:
            cause = " ".join(chance.sample(sentences, 2))
        title, happened, fix = chance.sample(sentences, 3)
        record = (
            f"---\ntitle: {title}\ndate: 2026-02-14\n---\n"
            f"## What happened\n{happened}\n## Cause\n{cause}\n## Fix\n{fix}\n"
        )
        (root / f"brain/records/r{number}.md").write_text(record, encoding="utf-8")
        if number % 30 == 0:
            lesson = (
                f"---\ntitle: {title}\nvisibility: private\nmechanism: {cause}\naction: {fix}\n"
                f"triggers: [one task, another task]\nrecords: [r{number}]\n---\n"
            )
            (root / f"brain/lessons/l{number}.md").write_text(lesson, encoding="utf-8")
    return root


def rows(bench: Bench) -> Iterator[Figure]:
    sentences, floors = _sentences(bench.corpus), []
    for size in (500, 5000)[: len(bench.sizes)]:
        root = _brain(bench, size, sentences)
        timing = measure([SCAR, "distill"], root, runs=3, before=lambda at=root: drop_cache(at))
        floors.append(timing.floors)
        yield Figure(f"`distill`, {size:,} records, no cache", timing.floors, "floors")
    if len(floors) == 2:
        yield Figure(
            "`distill`, 5,000 records against 500", floors[1] / floors[0], "times", _MOST_GROWTH
        )


if __name__ == "__main__":
    main(rows)
