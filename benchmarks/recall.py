"""Recall as a whole process, beside bm25s and SQLite FTS5 answering from saved indexes."""

import importlib.util
import itertools
import re
import sqlite3
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, drop_cache, main, measure, run
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import find_project
from scar_tools.recall.recaller import Recaller

TASK = "retry the failed request when the provider times out, and keep the session token fresh"
FLOORS = {600: 3, 6000: 5}
KEYWORDS = (SCAR, "recall", TASK, "--no-encoder")

# Neither looks for edits, reads evidence or decides when to stay silent.
FTS5 = """
import sqlite3, sys
query = "SELECT rowid FROM lessons WHERE lessons MATCH ? ORDER BY rank LIMIT 3"
print(sqlite3.connect("fts.sqlite").execute(query, sys.argv[1:]).fetchall())
"""
BM25S = """
import sys, bm25s, Stemmer
words = bm25s.tokenize(sys.argv[1], stemmer=Stemmer.Stemmer("porter"), show_progress=False)
print(bm25s.BM25.load("bm25s", mmap=True).retrieve(words, k=3, show_progress=False))
"""


def rows(bench: Bench) -> Iterator[Figure]:
    for size in bench.sizes:
        root = bench.brain(size)
        yield from _keywords(root, size)
        yield from _others(root, size)
        if size == bench.sizes[0]:
            yield from _encoder(root, size)


def _keywords(root: Path, size: int) -> Iterator[Figure]:
    cold = measure(KEYWORDS, root, runs=1, before=lambda: drop_cache(root))
    if not run(KEYWORDS, root):
        raise SystemExit(
            "the task recalls nothing from this corpus, so its timing would be too low"
        )
    warm = measure(KEYWORDS, root)
    yield Figure(
        f"`recall --no-encoder`, warm, {size} lessons", warm.floors, "floors", FLOORS[size]
    )
    lesson, edits = min((root / "brain/lessons").glob("*.md")), itertools.count()

    def edit() -> None:
        lesson.write_bytes(lesson.read_bytes() + b"\nEdit %d.\n" % next(edits))

    edited = measure(KEYWORDS, root, runs=5, before=edit)
    yield Figure(
        f"`recall --no-encoder`, one lesson edited, {size} lessons", edited.floors, "floors"
    )
    yield Figure(f"`recall --no-encoder`, no cache, {size} lessons", cold.floors, "floors")


def _others(root: Path, size: int) -> Iterator[Figure]:
    texts = [path.read_text("utf-8") for path in sorted((root / "brain/lessons").glob("*.md"))]
    with closing(sqlite3.connect(root / "fts.sqlite")) as db, db:
        db.execute("CREATE VIRTUAL TABLE lessons USING fts5(text, tokenize = porter)")
        db.executemany("INSERT INTO lessons VALUES (?)", [(text,) for text in texts])
    any_word = " OR ".join(re.findall(r"\w+", TASK))
    fts = measure([sys.executable, "-c", FTS5, any_word], root)
    yield Figure(f"SQLite FTS5, the query alone, {size} lessons", fts.floors, "floors")
    if not importlib.util.find_spec("bm25s"):
        raise SystemExit("install the `bench` extra to compare with bm25s")
    import bm25s
    import Stemmer

    ranker = bm25s.BM25()
    words = bm25s.tokenize(texts, stemmer=Stemmer.Stemmer("porter"), show_progress=False)
    ranker.index(words, show_progress=False)
    ranker.save(str(root / "bm25s"), show_progress=False)
    other = measure([sys.executable, "-c", BM25S, TASK], root, runs=5)
    yield Figure(f"bm25s, the query alone, {size} lessons", other.floors, "floors")


def _encoder(root: Path, size: int) -> Iterator[Figure]:
    install = measure([SCAR, "encoder", "install"], root, runs=1)
    yield Figure(f"`encoder install`, embedding {size} lessons", install.seconds, "s")
    cold = measure([SCAR, "recall", TASK], root, runs=5)
    yield Figure(f"`recall` with the encoder, cold process, {size} lessons", cold.floors, "floors")
    recaller, times = Recaller(Brain(find_project(cwd=str(root)))), []
    for _ in range(21):
        start = time.perf_counter()
        if not recaller.recall(TASK).encoder:
            raise SystemExit("the encoder was not used")
        times.append(time.perf_counter() - start)
    floors = statistics.median(times) / (cold.seconds / cold.floors)
    yield Figure(f"recall with the encoder, warm as under MCP, {size} lessons", floors, "floors")


if __name__ == "__main__":
    main(rows)
