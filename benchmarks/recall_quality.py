"""How often recall finds the right lesson, and how often it rightly says nothing.

CORPUS has a folder of solutions for each repository. A line of QUERIES is
{"kind", "query", "relevant": [paths in CORPUS]}; with no paths, the right answer is silence.
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import Stemmer
from rank_bm25 import BM25Okapi

from benchmarks.harness import SCAR, keep_state_in, run, set_up


def _answers(root: Path, folder: Path, queries: list[Any], encoder: bool) -> list[list[Path]]:
    run([SCAR, "import", str(folder), "--format", "solutions"], root)
    if encoder:
        run([SCAR, "encoder", "install"], root)
    out = run([SCAR, "recall", "--batch", "-"], root, "\n".join(map(json.dumps, queries)))
    answers = map(json.loads, out.splitlines())
    return [[folder / result["source"] for result in answer["results"]] for answer in answers]


def _baseline(folder: Path, queries: list[Any]) -> list[list[Path]]:
    """The top three of stock rank-bm25 over the stemmed files, without those that score nothing."""
    stemmer = Stemmer.Stemmer("porter")

    def terms(text: str) -> list[str]:
        return list(stemmer.stemWords(re.findall(r"\w+", text.lower())))

    files = sorted(folder.rglob("*.md"))
    ranker = BM25Okapi([terms(file.read_text("utf-8", "replace")) for file in files])
    scored = (ranker.get_scores(terms(query["query"])) for query in queries)
    return [[files[n] for n in (-scores).argsort()[:3] if scores[n] > 0] for scores in scored]


def _marks(query: Any, found: list[Path], corpus: Path, folder: Path) -> Iterator[tuple[str, bool]]:
    kind, right = query["kind"], [corpus / path for path in query["relevant"]]
    if not right:
        yield f"{kind}, silent", not found
    elif any(path.is_relative_to(folder) for path in right):
        for top in (1, 3):
            yield f"{kind}, top {top}", any(path in right for path in found[:top])
    elif kind == "task":
        yield "another repository's task, silent", not found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("queries", type=Path)
    ranker = parser.add_mutually_exclusive_group()
    ranker.add_argument("--encoder", action="store_true", help="install and use the encoder")
    ranker.add_argument("--baseline", action="store_true", help="score rank-bm25 instead of Scar")
    args = parser.parse_args()
    corpus = args.corpus.resolve()
    queries = [json.loads(line) for line in args.queries.read_bytes().splitlines() if line]
    marks = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="scar-bench-") as scratch:
        keep_state_in(Path(scratch, "user"))
        for folder in (corpus, *filter(Path.is_dir, corpus.iterdir())):
            setup = "one brain" if folder == corpus else "a brain each"
            if args.baseline:
                answers = _baseline(folder, queries)
            else:
                root = set_up(Path(tempfile.mkdtemp(dir=scratch)))
                answers = _answers(root, folder, queries, args.encoder)
            for query, found in zip(queries, answers, strict=True):
                for measure, right in _marks(query, found, corpus, folder):
                    marks[setup, measure].append(right)
    for (setup, measure), values in sorted(marks.items()):
        print(f"{setup:14}{measure:36}{mean(values):.3f} of {len(values)}")


if __name__ == "__main__":
    main()
