"""What noticing failures costs, and how the inbox grows with its size."""

import random
import re
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, Timing, main, measure, private_state
from scar_tools.brain.settings.tables import DetectSettings
from scar_tools.capture.detect.detector import in_output

ITEMS = 5000
LINE = "Compiled the next module of the project in good order\n"


def rows(bench: Bench) -> Iterator[Figure]:
    root = bench.empty()
    quiet = measure([SCAR, "detect"], root, stdin=LINE * 100, runs=7)
    yield Figure("`detect`, nothing to find", quiet.floors, "floors")
    failed = measure([SCAR, "detect"], root, stdin="Error: the queue is stuck\n", runs=7)
    yield Figure("`detect`, a failure filed", failed.floors, "floors")
    wrapped = measure([SCAR, "run", "--", sys.executable, "-S", "-c", ""], root, runs=7)
    yield Figure("`run` around an empty Python program", wrapped.floors, "floors")
    text = LINE * ((8 << 20) // len(LINE))
    start = time.perf_counter()
    in_output(text, DetectSettings())
    share = (time.perf_counter() - start) * quiet.floors / quiet.seconds
    yield Figure("the detector alone, 8 MiB with nothing to find", share, "floors")
    seconds = {}
    for size in (ITEMS // 10, ITEMS) if len(bench.sizes) > 1 else (ITEMS // 100, ITEMS // 10):
        timing = _converge(bench, size)
        seconds[size] = timing.seconds
        yield Figure(f"`inbox converge`, {size:,} items, no cache", timing.floors, "floors")
    growth = seconds[max(seconds)] / seconds[min(seconds)]
    yield Figure("`inbox converge`, ten times the items", growth, "times", 15)


def _converge(bench: Bench, size: int) -> Timing:
    root = bench.empty()
    texts, inbox = _texts(bench.corpus, size), private_state(root) / "inbox"

    def fill() -> None:
        shutil.rmtree(root / ".git/scar/cache", ignore_errors=True)
        shutil.rmtree(inbox, ignore_errors=True)
        for number, text in enumerate(texts):
            path = inbox / f"{number:012x}/20260214T093005Z-0.md"
            path.parent.mkdir(parents=True)
            head = "---\nkind: observation\nat: 2026-02-14T09:30:05Z\n---\n"
            path.write_text(f"{head}{text}\n", encoding="utf-8")

    return measure([SCAR, "inbox", "converge"], root, runs=3, before=fill)


def _texts(corpus: Path, size: int) -> list[str]:
    """Return passages of real prose. Every fifth repeats the one before, less its first word."""
    prose = " ".join(path.read_text("utf-8", "replace") for path in sorted(corpus.rglob("*.md")))
    words, chance = re.findall("[A-Za-z]+", prose), random.Random(0)
    texts: list[str] = []
    for number in range(size):
        at = chance.randrange(len(words) - 30)
        repeat = number % 5 == 4
        texts.append(texts[-1].partition(" ")[2] if repeat else " ".join(words[at : at + 30]))
    return texts


if __name__ == "__main__":
    main(rows)
