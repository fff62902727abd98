"""The commit hook alone, a whole `git commit` under pre-commit, and the limits on large files."""

import itertools
import os
import sysconfig
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, commit, main, measure, run
from benchmarks.rules import FILES, SHAPES, write_rule

SIGNATURES = 50
_EMPTY_HOOK = """\
repos:
  - repo: local
    hooks:
      - {id: empty, name: empty, entry: "true", language: system}
"""
_LINE = "function f{0}(a,b){{var c=a.x+b[{0}];a.innerHTML=c;return c?g(c,'s'):null}}"


def rows(bench: Bench) -> Iterator[Figure]:
    for size, limit in zip(bench.sizes, (7, 12), strict=False):
        root = bench.brain(size - SIGNATURES)
        for number in range(SIGNATURES):
            name = f"client{number}"
            write_rule(root, name, *(p.replace("NAME", name) for p in SHAPES[number % len(SHAPES)]))
        commit(root)
        yield commit_hook(root, f"The commit hook, {FILES} files, {size:,} lessons", limit)
        if size == bench.sizes[0]:
            yield _whole_commit(root, size)
    yield from _limits(bench.empty())


def commit_hook(root: Path, work: str, limit: int) -> Figure:
    """Whole modules of the standard library are added, and named as pre-commit names them."""
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    names = []
    for module in [path for path in modules if 4000 < path.stat().st_size < 40000][:FILES]:
        names.append(f"code_{module.name}")
        (root / names[-1]).write_bytes(module.read_bytes())
    run(["git", "add", "-A"], root)
    argv = ("env", "GIT_INDEX_FILE=.git/index", "PRE_COMMIT=1", SCAR, "check", "--hook", *names)
    run(argv, root)
    floors = measure(argv, root).floors
    commit(root)
    return Figure(work, floors, "floors", limit)


def _whole_commit(root: Path, size: int) -> Figure:
    numbers = itertools.count()

    def change() -> None:
        (root / "app.py").write_text(f"retries = {next(numbers)}\n", encoding="utf-8")
        run(["git", "add", "-A"], root)

    argv = ("git", "commit", "-q", "-m", "Change")
    ours = measure(argv, root, before=change)
    (root / ".pre-commit-config.yaml").write_text(_EMPTY_HOOK, encoding="utf-8")
    empty = measure(argv, root, before=change)
    work = f"`git commit` of one file under pre-commit, {size:,} lessons"
    return Figure(work, ours.floors / empty.floors, "times an empty hook's", 1.8)


def _limits(root: Path) -> Iterator[Figure]:
    write_rule(root, "markup", "ast", "$A.innerHTML = $B", "e.innerHTML = x")
    rule = root / "brain/rules/markup.md"
    rule.write_text(rule.read_text().replace("python", "javascript").replace(".py", ".js"))
    commit(root)
    hook = (SCAR, "check", "--hook")
    # The first has nearly as many tokens as may be parsed; the second is refused.
    for functions in (23_000, 260_000):
        size = (root / "app.js").write_text("".join(map(_LINE.format, range(functions))))
        run(["git", "add", "-A"], root)
        peak = measure(hook, root, runs=1, ok=(0, 1)).peak_mib
        yield Figure(f"The hook on a minified file of {size / 1e6:.0f} MB", peak, "MiB", 475)
    run(["git", "reset", "-q", "--hard"], root)
    numbers = itertools.count()

    def write_lesson() -> None:
        text = f"---\nvisibility: public\n---\n{next(numbers)}" + "Some more words.\n" * 1_200_000
        (root / "brain/lessons/huge.md").write_text(text, encoding="utf-8")
        # Or each `git diff` would hash it again, as it does a file that is as new as the index.
        os.utime(root / "brain/lessons/huge.md", (time.time() - 2,) * 2)
        run(["git", "add", "-A"], root)

    refusal = measure(hook, root, runs=7, before=write_lesson, ok=(1,))
    yield Figure("The hook refusing a lesson of 20 MB", refusal.floors, "floors", 10)


if __name__ == "__main__":
    main(rows)
