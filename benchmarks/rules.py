"""The scan of a commit, and the backtest on each `--history`."""

import json
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import SCAR, Bench, Figure, against_git, commit, main, measure, run
from scar_tools.brain.formats.editing import render

SIGNATURES = 200
FILES = 20
# Kind, pattern and an example that it fires on. NAME differs for each signature.
SHAPES = (
    ("regex", r"\bNAME\([^)]*timeout\s*=\s*None", "NAME(url, timeout=None)"),
    ("regex", r"(?i)^\s*(from|import)\s+NAME\b", "import NAME"),
    ("regex", r"NAME\.\w+\(.*(verify|check)=False", "NAME.get(url, verify=False)"),
    ("ast", "NAME($$$, shell=True)", "NAME(command, shell=True)"),
    ("command", r"^NAME .*--force\b", "sudo NAME push --force"),
)
# Mistakes that real Python history holds, so that the backtest has hits to follow.
REAL = (
    ("regex", r"shell\s*=\s*True|except Exception:", "run(command, shell=True)"),
    ("ast", "print($$$)", "print(value)"),
)


def rule_text(name: str, kind: str, pattern: str, example: str) -> str:
    signature: dict[str, Any] = {"kind": kind, "pattern": pattern, "paths": ["**/*.py"]}
    signature |= {"language": "python"} if kind == "ast" else {}
    fields = {
        "title": f"Mistake {name}",
        "visibility": "private",
        "origin": "manual",
        "action": "Take the safer route.",
        "triggers": [f"call {name}", f"change {name}"],
        "override": "Benchmark",
        "signature": signature | {"fires_on": [example], "passes_on": ["total = 1"]},
    }
    return render(fields, "")


def write_rule(root: Path, name: str, *check: str) -> None:
    path = root / f"brain/rules/{name}.md"
    path.parent.mkdir(exist_ok=True)
    path.write_text(rule_text(name, *check), encoding="utf-8")


def scan(bench: Bench) -> Iterator[Figure]:
    """Twenty whole modules of the standard library are added, in a brain of 600 lessons."""
    root = bench.brain(600 - SIGNATURES)
    for number in range(SIGNATURES):
        name = f"client{number}"
        write_rule(root, name, *(p.replace("NAME", name) for p in SHAPES[number % len(SHAPES)]))
    commit(root)
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    for module in [path for path in modules if 4000 < path.stat().st_size < 40000][:FILES]:
        (root / f"code_{module.name}").write_bytes(module.read_bytes())
    work = f"`scan --staged`, {SIGNATURES} signatures, {FILES} files"
    for label, extra, code in (("no hit", "", 0), ("two hits", f"{SHAPES[0][2]}\n", 1)):
        extra = extra and extra.replace("NAME", "client0") + "client3(x, shell=True)\n"
        (root / f"code_{modules[0].name}").write_text(extra, encoding="utf-8")
        run(["git", "add", "-A"], root)
        run([SCAR, "scan", "--staged"], root, ok=(code,))
        timing = measure([SCAR, "scan", "--staged"], root, ok=(code,))
        yield Figure(f"{work}, {label}", timing.floors, "floors", 5)


def backtest(bench: Bench, history: Path) -> Iterator[Figure]:
    """The whole of `scar review` is timed: start-up, gates, history and today's tree."""
    log = ["git", "-C", str(history), "log", "-p", "--no-merges", "-500"]
    review = [SCAR, "review", "--base", "HEAD^", "--repo", str(history), "--json"]
    for kind, pattern, example in REAL:
        root = bench.empty()
        commit(root)
        write_rule(root, "mistake", kind, pattern, example)
        commit(root)
        result = json.loads(run(review, root))["promotions"][0]["backtest"]
        stopped = f"{len(result['stopped'])} of {result['commits']} commits stopped"
        yield against_git(
            f"`review`, {history.name}, {kind} rule, {stopped}",
            measure(review, root, runs=3),
            measure(log, root, runs=3),
        )


def rows(bench: Bench) -> Iterator[Figure]:
    yield from scan(bench)
    for history in bench.histories:
        yield from backtest(bench, history)


if __name__ == "__main__":
    main(rows)
