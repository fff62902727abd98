"""`scar scan` beside `ast-grep scan` with the same rules, and the commit hook with many rules."""

import json
import os
import shutil
import sys
import sysconfig
import time
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.harness import SCAR, Bench, Figure, commit, drop_cache, main, measure, run
from scar_tools.brain.formats.editing import render

AST_GREP = str(Path(SCAR).with_name("ast-grep"))
CHECKS = Path(__file__).with_name("checks.yml")
STDLIB = Path(sysconfig.get_path("stdlib"))
NOT_LIBRARY = {"site-packages", "test", "tests", "idle_test"}


def rule_file(name: str, check: dict) -> str:
    fields = {
        "title": f"Mistake {name}",
        "visibility": "private",
        "origin": "manual",
        "action": "Take the safer route.",
        "triggers": [f"call {name}", f"change {name}"],
        "override": "Benchmark",
        "signature": {"kind": "ast", "language": "python", "passes_on": ["total = 1"], **check},
    }
    return render(fields)


def library(bench: Bench) -> Path:
    """Make a repository of the standard library, with the checks for Scar and for ast-grep."""
    root, checks = bench.empty(), yaml.safe_load(CHECKS.read_text("utf-8"))
    for module in STDLIB.rglob("*.py"):
        if not NOT_LIBRARY & set((path := module.relative_to(STDLIB)).parts):
            (root / "lib" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(module, root / "lib" / path)
    (root / "brain/rules").mkdir(exist_ok=True)
    rules = []
    for name, check in checks.items():
        (root / f"brain/rules/{name}.md").write_text(rule_file(name, check), encoding="utf-8")
        keys = {key: value for key, value in check.items() if key != "fires_on"}
        rules.append(json.dumps({"id": name, "language": "python", **keys}))
    (root / "rules.yml").write_text("\n---\n".join(rules), encoding="utf-8")
    commit(root)
    return root


def beside_ast_grep(bench: Bench) -> Iterator[Figure]:
    root = library(bench)
    ours, theirs = [SCAR, "scan", "--json"], [AST_GREP, "scan", "-r", "rules.yml", "--json=compact"]
    found = {(h["id"], h["path"], h["line"]) for h in json.loads(run(ours, root, ok=(1,)))["hits"]}
    expected = {
        (hit["ruleId"], hit["file"], hit["range"]["start"]["line"] + 1)
        for hit in json.loads(run(theirs, root))
    }
    if found != expected:
        raise SystemExit(f"Scar and ast-grep disagree on {sorted(found ^ expected)[:5]}")
    modules = list((root / "lib").rglob("*.py"))

    def change_one() -> None:
        with open(root / "lib/shutil.py", "a", encoding="utf-8") as module:
            module.write(f"stamp = {time.time_ns()}\n")

    engine = measure(theirs, root, runs=5).seconds
    cold = measure(ours, root, runs=5, ok=(1,), before=lambda: drop_cache(root)).seconds
    warm = measure(ours, root, runs=9, ok=(1,), before=change_one).seconds
    work = f"`scan`, {len(modules):,} files, 30 `ast` checks, {len(found)} hits"
    yield Figure(f"{work}, no cache", cold / engine, "of `ast-grep scan`", 0.7)
    yield Figure(f"{work}, one file changed", warm / engine, "of `ast-grep scan`", 0.2)


def hook_with_a_project(bench: Bench, project: Path) -> Figure:
    """The commit hook on 20 modules of the standard library, under an imported ast-grep project."""
    root = bench.empty()
    run([SCAR, "import", str(project)], root, ok=(0, 1))
    run([SCAR, "promote", "--tag", "ast-grep", "--override", "Benchmark"], root)
    commit(root)
    modules = [path for path in sorted(STDLIB.glob("*.py")) if 4000 < path.stat().st_size < 40000]
    for module in modules[:20]:
        shutil.copyfile(module, root / f"code_{module.name}")
    run(["git", "add", "-A"], root)
    hook = [SCAR, "check", "--hook"]
    run(hook, root, ok=(0, 1))
    checks = sum(len(list(root.glob(f"brain/{folder}/*.md"))) for folder in ("rules", "lessons"))
    work = f"The commit hook on 20 files, with {checks} imported checks"
    return Figure(work, measure(hook, root, ok=(0, 1)).floors, "floors", 12)


def rows(bench: Bench) -> Iterator[Figure]:
    yield from beside_ast_grep(bench)
    if project := os.environ.get("AST_GREP_PROJECT"):
        yield hook_with_a_project(bench, Path(project).resolve())
    else:
        print("Without AST_GREP_PROJECT, imported rules are not timed.", file=sys.stderr)


if __name__ == "__main__":
    main(rows)
