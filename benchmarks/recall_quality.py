"""How often recall finds the right lesson, and how often it rightly says nothing.

CORPUS has a folder of solutions for each repository. A line of QUERIES is
{"kind", "query", "relevant": [paths in CORPUS]}; with no paths, the right answer is silence.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.harness import SCAR, Bench, run


def _answers(root: Path, folder: Path, queries: list[Any], encoder: bool) -> list[list[Path]]:
    run([SCAR, "import", str(folder), "--format", "solutions"], root)
    if encoder:
        run([SCAR, "encoder", "install"], root)
    out = run([SCAR, "recall", "--batch", "-"], root, "\n".join(map(json.dumps, queries)))
    answers = map(json.loads, out.splitlines())
    return [[folder / result["source"] for result in answer["results"]] for answer in answers]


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
    parser.add_argument("--encoder", action="store_true", help="install and use the encoder")
    args = parser.parse_args()
    corpus = args.corpus.resolve()
    queries = [json.loads(line) for line in args.queries.read_bytes().splitlines() if line]
    marks = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="scar-bench-") as scratch:
        for folder in (corpus, *filter(Path.is_dir, corpus.iterdir())):
            setup = "one brain" if folder == corpus else "a brain each"
            answers = _answers(Bench(corpus, Path(scratch)).empty(), folder, queries, args.encoder)
            for query, found in zip(queries, answers, strict=True):
                for measure, right in _marks(query, found, corpus, folder):
                    marks[setup, measure].append(right)
    for (setup, measure), values in sorted(marks.items()):
        print(f"{setup:14}{measure:36}{mean(values):.3f} of {len(values)}")


if __name__ == "__main__":
    main()
