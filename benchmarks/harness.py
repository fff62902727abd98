"""What every benchmark shares: brains of a given size, and timing whole processes."""

import argparse
import inspect
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scar_tools.cli.table import COMMANDS

SCAR = str(Path(sys.executable).with_name("scar"))
FLOOR = (sys.executable, "-c", "import argparse, json, sqlite3")
# An installed package has its bytecode, so a checkout must be allowed to write it.
_LEFT_OUT = ("GIT_", "SCAR_", "PYTHONDONTWRITEBYTECODE")
_USER = tempfile.TemporaryDirectory(prefix="scar-benchmark-user-")
_USER_FOLDERS = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
_CLOCK = ["wall"]
ENV = {
    **{k: v for k, v in os.environ.items() if not k.startswith(_LEFT_OUT)},
    **{f"GIT_{who}_NAME": "Benchmark" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "benchmark@example.com" for who in ("AUTHOR", "COMMITTER")},
    **dict.fromkeys(_USER_FOLDERS, _USER.name),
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
    code = "from scar_tools.brain.project import find_project; print(find_project().local)"
    return Path(run([sys.executable, "-c", code], root).strip())


# A child starts out with its parent's peak memory, so a small process starts it and reports.
_STARTER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[3], sys.argv[3:], os.environ), 0)
seconds = sum(usage[:2]) if sys.argv[2] == "cpu" else time.perf_counter() - start
with open(sys.argv[1], "w") as report:
    print(seconds, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=report)
"""


def _once(argv: Sequence[str], cwd: Path, stdin: str, ok: Sequence[int]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as said:
        report, given = Path(folder, "report"), Path(folder, "stdin")
        given.write_bytes(stdin.encode())
        with given.open("rb") as source:
            starter = [sys.executable, "-S", "-c", _STARTER, str(report), *_CLOCK, *argv]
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
    runs: int = 9,
    stdin: str = "",
    before: Callable[[], object] = lambda: None,
    ok: Sequence[int] = (0,),
) -> Timing:
    """Return a command's median time. The floor is timed between runs, under the same load."""
    times, floors, peak = [], [], 0.0
    for _ in range(runs):
        before()
        floors += [_once(FLOOR, cwd, "", (0,))[0] for _ in range(max(1, 5 // runs))]
        seconds, memory = _once(argv, cwd, stdin, ok)
        times.append(seconds)
        peak = max(peak, memory)
    median = statistics.median(times)
    return Timing(median, median / statistics.median(floors), peak)


class Bench:
    """Makes repositories under one temporary folder from a corpus of `docs/solutions` files."""

    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.histories = [history.resolve() for history in args.history]
        self.corpus = args.corpus.resolve()
        self.commands = args.command or list(COMMANDS)
        self.folder = folder
        self.store = args.keep.resolve() if args.keep else folder
        self.sizes = (600,) if args.quick else (600, 6000)

    def empty(self) -> Path:
        return set_up(Path(tempfile.mkdtemp(dir=self.folder)))

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """Return a folder that `make` fills once, or that an earlier run left under `--keep`."""
        folder, done = self.store / name, self.store / f"{name}.done"
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            make(folder)
            done.touch()
        return folder

    def lessons(self, size: int) -> Iterator[tuple[str, int, str]]:
        """Yield the id, the round and the text of `size` public lessons, repeating the corpus."""

        def make(seed: Path) -> None:
            set_up(seed)
            run([SCAR, "import", str(self.corpus), "--format", "solutions", "--public"], seed)

        files = sorted((self.kept("seed", make) / "brain/lessons").rglob("*.md"))
        texts = [(file.stem, file.read_text("utf-8")) for file in files]
        texts = [pair for pair in texts if "\nvisibility: public\n" in pair[1]]
        for number in range(size):
            copy, index = divmod(number, len(texts))
            name, text = texts[index]
            yield (f"{name}-{copy}", copy, f"{text}\nCopy {copy}.\n") if copy else (name, 0, text)

    def brain(self, size: int) -> Path:
        """Make a repository with `size` committed lessons."""
        root = self.empty()
        for name, _, text in self.lessons(size):
            (root / f"brain/lessons/{name}.md").write_text(text, encoding="utf-8")
        commit(root)
        return root


def keep_state_in(folder: Path) -> None:
    """Keep Scar's private state out of the real user's folders."""
    ENV.update(dict.fromkeys(_USER_FOLDERS, str(folder)))


def set_up(root: Path) -> Path:
    run(["git", "init", "-q", "-b", "main"], root)
    run(["git", "config", "gc.auto", "0"], root)
    run([SCAR, "init"], root)
    with open(root / "scar.toml", "a", encoding="utf-8") as settings:
        settings.write("\n[promotion]\nmin_confirmations = 3\n")
    terms = "".join(f"Client{n}vane Holdings\n" for n in range(50))
    (root / "brain/denylist.txt").write_text(terms, encoding="utf-8")
    return root


def data(text: str) -> str:
    """Text as `git fast-import` takes it."""
    return f"data {len(text.encode())}\n{text}\n"


def commit(root: Path) -> None:
    run(["git", "add", "-A"], root)
    run(["git", "commit", "-q", "--no-verify", "-m", "Benchmark"], root)


def drop_cache(root: Path) -> None:
    shutil.rmtree(root / ".git/scar/cache", ignore_errors=True)


def _arguments(parts: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Time Scar, as ratios from one run.")
    add = parser.add_argument
    add("corpus", type=Path, help="a folder of compound-engineering solutions")
    add("--quick", action="store_true", help="only the smaller size")
    add("--part", action="append", choices=parts, help="only this part; repeatable")
    add("--command", action="append", choices=COMMANDS, metavar="NAME", help="only this command")
    add("--keep", type=Path, metavar="DIR", help="keep the generated input here, and use it again")
    add("--cpu", action="store_true", help="compare CPU time, as on a busy machine")
    add(
        "--history",
        type=Path,
        action="append",
        default=[],
        help="a full clone of a Python project, to harvest and backtest; repeatable",
    )
    return parser.parse_args()


def main(*benchmarks: Callable[[Bench], Iterable[Figure]]) -> None:
    parts = {Path(inspect.getfile(rows)).stem: rows for rows in benchmarks}
    args = _arguments(list(parts))
    chosen = args.part or (["commands"] if args.command else list(parts))
    if not args.history and {"rules", "importing"} & set(chosen):
        print("Without --history, `harvest` and the backtest are not timed.", file=sys.stderr)
    missed = False
    print("| Work | Measured | Target | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="scar-bench-") as folder:
        bench = Bench(args, Path(folder))
        _CLOCK[:] = ["cpu" if args.cpu else "wall"]
        keep_state_in(bench.store / "user")
        for name in chosen:
            start = time.monotonic()
            for row in parts[name](bench):
                print(row, flush=True)
                missed |= row.limit is not None and row.value > row.limit
            print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    raise SystemExit(missed)
