"""`leak --history` on made-up histories, beside `leak --base` over the same commits."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, commit, data, main, measure, private_state, run

COMMITS = 1500
HISTORY = (SCAR, "leak", "--history")


def _repository(bench: Bench, commits: int) -> Path:
    """A public repository where each commit replaces ten lines in each of two of 200 files."""
    root, chance = bench.empty(), random.Random(0)
    shutil.move(root / "brain/denylist.txt", private_state(root))
    (root / "scar.toml").write_text('format = 1\nrepository = "public"\n', encoding="utf-8")
    commit(root)
    run(["git", "tag", "start"], root)
    texts = (file.read_text("utf-8", "replace") for file in sorted(bench.corpus.rglob("*.md")))
    lines = [line for text in texts for line in text.split("\n") if line.isascii()]
    files = [chance.choices(lines, k=100) for _ in range(200)]
    stream = ["reset refs/heads/main\nfrom refs/tags/start\n"]
    for number in range(commits):
        who = f"Benchmark <benchmark@example.com> {1_700_000_000 + number} +0000"
        stream.append(f"commit refs/heads/main\ncommitter {who}\n{data(chance.choice(lines))}")
        for index in chance.sample(range(len(files)), 2):
            at = chance.randrange(90)
            files[index][at : at + 10] = chance.choices(lines, k=10)
            stream.append(f"M 644 inline src/{index}.txt\n" + data("\n".join(files[index])))
    run(["git", "fast-import", "--quiet"], root, "".join(stream))
    return root


def rows(bench: Bench) -> Iterator[Figure]:
    root = _repository(bench, COMMITS)
    audit = measure(HISTORY, root, runs=3)
    base = measure((SCAR, "leak", "--base", "start"), root, runs=3, ok=(0, 1))
    work = f"`leak --history`, {COMMITS:,} commits"
    yield Figure(work, audit.floors / base.floors, "times `leak --base`", 1)
    if len(bench.sizes) > 1:
        tenfold = measure(HISTORY, _repository(bench, 10 * COMMITS), runs=1)
        work = "`leak --history`, ten times the commits"
        yield Figure(work, tenfold.floors / audit.floors, "times", 12)


if __name__ == "__main__":
    main(rows)
