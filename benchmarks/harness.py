"""What every benchmark shares: brains of a given size, and timing whole processes."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

SCAR = str(Path(sys.executable).with_name("scar"))
FLOOR = (sys.executable, "-c", "import argparse, json, sqlite3")
# An installed package has its bytecode, so a checkout must be allowed to write it.
_LEFT_OUT = ("GIT_", "SCAR_", "PYTHONDONTWRITEBYTECODE")
_USER = tempfile.TemporaryDirectory(prefix="scar-benchmark-user-")
ENV = {
    **{k: v for k, v in os.environ.items() if not k.startswith(_LEFT_OUT)},
    **{f"GIT_{who}_NAME": "Benchmark" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "benchmark@example.com" for who in ("AUTHOR", "COMMITTER")},
    **dict.fromkeys(("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), _USER.name),
}


class Figure(NamedTuple):
    """One line of the report. `limit` is the target, if there is one; lower is better."""

    work: str
    value: float
    unit: str
    limit: float | None = None

    def __str__(self) -> str:
        target = "" if self.limit is None else f"{self.limit:g}"
        verdict = "" if self.limit is None else "holds" if self.value <= self.limit else "MISSED"
        return f"| {self.work} | {self.value:.2f} {self.unit} | {target} | {verdict} |"


class Timing(NamedTuple):
    seconds: float
    floors: float
    peak_mib: float


def against_git(work: str, own: Timing, listing: Timing) -> Figure:
    """The share that `own` takes of its allowance: 3 times git's listing, plus 12 floors."""
    allowed = 3 * listing.seconds + 12 * own.seconds / own.floors
    return Figure(work, own.seconds / allowed, "of the allowance", 1)


def run(argv: Sequence[str], cwd: Path, stdin: str = "", ok: Sequence[int] = (0,)) -> str:
    done = subprocess.run(
        argv, cwd=cwd, env=ENV, input=stdin, capture_output=True, encoding="utf-8"
    )
    if done.returncode not in ok:
        raise SystemExit(f"{' '.join(argv)} exited {done.returncode}: {done.stderr[-2000:]}")
    return done.stdout


def private_state(root: Path) -> Path:
    return Path(json.loads(run([SCAR, "status", "--json"], root))["private_state"])


# A child starts out with its parent's peak memory, so a small process starts it and reports.
_STARTER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
seconds = time.perf_counter() - start
with open(sys.argv[1], "w") as report:
    print(seconds, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=report)
"""


def _once(argv: Sequence[str], cwd: Path, stdin: str, ok: Sequence[int]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as said:
        report, given = Path(folder, "report"), Path(folder, "stdin")
        given.write_bytes(stdin.encode())
        with given.open("rb") as source:
            starter = [sys.executable, "-S", "-c", _STARTER, str(report), *argv]
            subprocess.run(starter, cwd=cwd, env=ENV, stdin=source, stdout=said, stderr=said)
        seconds, memory, code = report.read_text().split()
        if int(code) not in ok:
            said.seek(0)
            raise SystemExit(f"{' '.join(argv)} failed: {said.read().decode()[-2000:]}")
    return float(seconds), int(memory) / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def measure(
    argv: Sequence[str],
    cwd: Path,
    *,
    runs: int = 15,
    stdin: str = "",
    before: Callable[[], object] = lambda: None,
    ok: Sequence[int] = (0,),
) -> Timing:
    """Return a command's median time. The floor is timed between runs, under the same load."""
    times, floors, peak = [], [], 0.0
    for _ in range(runs):
        before()
        floors += [_once(FLOOR, cwd, "", (0,))[0] for _ in range(max(1, 9 // runs))]
        seconds, memory = _once(argv, cwd, stdin, ok)
        times.append(seconds)
        peak = max(peak, memory)
    median = statistics.median(times)
    return Timing(median, median / statistics.median(floors), peak)


class Bench:
    """Makes repositories under one temporary folder from a corpus of `docs/solutions` files."""

    def __init__(
        self, corpus: Path, folder: Path, quick: bool = False, histories: Sequence[Path] = ()
    ) -> None:
        self.histories = [history.resolve() for history in histories]
        self.corpus = corpus
        self.folder = folder
        self.sizes = (600,) if quick else (600, 6000)

    def empty(self) -> Path:
        root = Path(tempfile.mkdtemp(dir=self.folder))
        run(["git", "init", "-q", "-b", "main"], root)
        run(["git", "config", "gc.auto", "0"], root)
        run([SCAR, "init"], root)
        with open(root / "scar.toml", "a", encoding="utf-8") as settings:
            settings.write("\n[promotion]\nmin_confirmations = 3\n")
        terms = "".join(f"Client{n}vane Holdings\n" for n in range(50))
        (root / "brain/denylist.txt").write_text(terms, encoding="utf-8")
        return root

    def brain(self, size: int) -> Path:
        """Make a repository with `size` committed public lessons, repeating the corpus."""
        seed = self.folder / "seed"
        if not seed.exists():
            self.empty().rename(seed)
            run([SCAR, "import", str(self.corpus), "--format", "solutions", "--public"], seed)
        files = sorted((seed / "brain/lessons").rglob("*.md"))
        texts = [(file.stem, file.read_text("utf-8")) for file in files]
        texts = [pair for pair in texts if "\nvisibility: public\n" in pair[1]]
        root = self.empty()
        for number in range(size):
            copy, index = divmod(number, len(texts))
            name, text = texts[index]
            path = root / f"brain/lessons/{name}{f'-{copy}' if copy else ''}.md"
            path.write_text(text + (f"\nCopy {copy}.\n" if copy else ""), encoding="utf-8")
        commit(root)
        return root


def commit(root: Path) -> None:
    run(["git", "add", "-A"], root)
    run(["git", "commit", "-q", "--no-verify", "-m", "Benchmark"], root)


def drop_cache(root: Path) -> None:
    shutil.rmtree(root / ".git/scar/cache", ignore_errors=True)


def main(*benchmarks: Callable[[Bench], Iterable[Figure]]) -> None:
    parser = argparse.ArgumentParser(description="Time Scar, as ratios from one run.")
    parser.add_argument("corpus", type=Path, help="a folder of compound-engineering solutions")
    parser.add_argument("--quick", action="store_true", help="only the smaller size")
    parser.add_argument(
        "--history",
        type=Path,
        action="append",
        default=[],
        help="a full clone of a Python project, to harvest and backtest; repeatable",
    )
    args = parser.parse_args()
    if not args.history:
        print("Without --history, `harvest` and the backtest are not timed.", file=sys.stderr)
    missed = False
    print("| Work | Measured | Target | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="scar-bench-") as folder:
        bench = Bench(args.corpus.resolve(), Path(folder), args.quick, args.history)
        for benchmark in benchmarks:
            for row in benchmark(bench):
                print(row, flush=True)
                missed |= row.limit is not None and row.value > row.limit
    raise SystemExit(missed)
