"""The hooks in a brain with 3,000 recorded fixes, and what rollbacks add to a review."""

import json
import random
import re
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, commit, main, measure, run
from benchmarks.hooks import EVENTS, HOOK
from benchmarks.rules import FILES
from scar_tools.brain.formats.change import FixExtract, Hunk, change_section

RECORDS = 3000
MODULES = 100
RECENT_COMMITS = 100
BRANCH_COMMITS = 5
_STATEMENT = re.compile(r" +[\w.]+ = [\w.]+\([^\"'#]*\)")
# Prints the seconds that the search for rollbacks takes, in a review that has loaded all else.
_ROLLBACKS = """
import sys, time
from scar_tools.checks.review import related_lessons
from scar_tools.cli.main import main
search = related_lessons._rollbacks
def timed(*arguments):
    start = time.perf_counter()
    found = search(*arguments)
    print(time.perf_counter() - start, flush=True)
    return found
related_lessons._rollbacks = timed
main(sys.argv[1:])
"""


def _add_code(root: Path) -> dict[str, list[str]]:
    """Copy modules of the standard library, and return their lines by name."""
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    chosen = [path for path in paths if 8000 < path.stat().st_size < 90000][:MODULES]
    for path in chosen:
        (root / f"code_{path.name}").write_bytes(path.read_bytes())
    return {f"code_{path.name}": path.read_text("utf-8").split("\n") for path in chosen}


def _statements(lines: list[str]) -> list[int]:
    return [at for at, line in enumerate(lines) if at > 6 and _STATEMENT.fullmatch(line)]


def _faulty(line: str) -> str:
    return line.replace("(", "_unchecked(", 1)


def _add_records(root: Path, code: dict[str, list[str]]) -> None:
    """Each record is of a fix that wrote one real statement."""
    places = [(name, at) for name, lines in code.items() for at in _statements(lines)]
    chance = random.Random(0)
    for number, (name, at) in enumerate([places[0], *chance.choices(places, k=RECORDS - 1)]):
        lines, fix = code[name], f"{chance.getrandbits(160):040x}"
        above, below = (
            [f" {x}" for x in part] for part in (lines[at - 6 : at], lines[at + 1 :][:6])
        )
        hunk = Hunk(
            name, at - 5, at - 5, (*above, f"-{_faulty(lines[at])}", f"+{lines[at]}", *below)
        )
        text = (
            f"---\ntitle: Failure {number}\ndate: 2026-01-01\n---\n## What happened\nIt {fix}.\n"
            f"## Cause\nUnchecked.\n## Fix\nCheck.\n\n"
            f"{change_section(FixExtract(fix, (f'fix-{fix[:12]}',), hunks=(hunk,)))}\n"
        )
        (root / f"brain/records/r{number}.md").write_text(text, encoding="utf-8")


def _edit(root: Path, name: str, old: str, new: str) -> str:
    given = {"file_path": name, "old_string": old, "new_string": new}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": given}
    return json.dumps({"session_id": "s", "cwd": str(root), **event})


def _rewrite(
    root: Path, code: dict[str, list[str]], files: int, statements: int, chance: random.Random
) -> None:
    """Stage work on some files: five lines give way to others, and `statements` are rewritten."""
    for name in chance.sample([name for name in code if len(_statements(code[name])) > 9], files):
        lines, at = code[name], chance.randrange(len(code[name]))
        lines[at : at + 5] = [f"    step_{chance.randrange(9999)}(client)" for _ in range(9)]
        for at in chance.sample(_statements(lines), statements):
            lines[at] = lines[at].replace("(", f"_{chance.randrange(999)}(", 1)
        (root / name).write_text("\n".join(code[name]), encoding="utf-8")
    run(["git", "add", "-A"], root)


def _hooks(root: Path, size: int, limits: tuple[int, int]) -> Iterator[Figure]:
    code = _add_code(root)
    _add_records(root, code)
    commit(root)
    brain = f"{size:,} lessons and {RECORDS:,} records"
    name = next(name for name in code if _statements(code[name]))
    at = _statements(code[name])[0]
    old = "\n".join(code[name][at - 3 : at + 1])
    undoing = _edit(root, name, old, old.removesuffix(code[name][at]) + _faulty(code[name][at]))
    afresh = partial(run, HOOK, root, json.dumps({"session_id": "s", **EVENTS["session start"]}))
    if "undoes the recorded fix" not in run(HOOK, root, undoing):
        raise SystemExit("the hook did not notice the undone fix")
    for work, payload, limit in (
        ("an edit", _edit(root, name, old, f"{old}\n    log_progress(stage)"), limits[0]),
        ("an edit that undoes a fix", undoing, None),
    ):
        floors = measure(HOOK, root, stdin=payload, before=afresh).floors
        yield Figure(f"`hook`, before {work}, {brain}", floors, "floors", limit)
    hook = (SCAR, "check", "--hook", "--staged")
    for work, statements, limit in (("", 0, limits[1]), (", 60 fixes rewritten", 3, None)):
        _rewrite(root, code, FILES, statements, random.Random(0))
        run(hook, root)
        floors = measure(hook, root).floors
        yield Figure(
            f"The commit hook, {FILES} edited files{work}, {brain}", floors, "floors", limit
        )
        commit(root)


def _rollbacks(root: Path) -> Figure:
    code, chance = _add_code(root), random.Random(0)
    for _ in range(RECENT_COMMITS + BRANCH_COMMITS):
        _rewrite(root, code, 3, 3, chance)
        run(["git", "commit", "-q", "--no-verify", "-m", "Work"], root)
    review = ("review", "--base", f"HEAD~{BRANCH_COMMITS}")
    timed = (run([sys.executable, "-c", _ROLLBACKS, *review], root) for _ in range(5))
    own = sorted(float(said.split("\n")[0]) for said in timed)[2]
    whole = measure((SCAR, *review), root, runs=5).seconds
    work = f"Rollbacks in a review of {BRANCH_COMMITS} commits, after {RECENT_COMMITS} recent ones"
    return Figure(work, own / (whole - own), "of the rest", 0.2)


def rows(bench: Bench) -> Iterator[Figure]:
    for size, limits in zip(bench.sizes, ((3, 7), (5, 12)), strict=False):
        yield from _hooks(bench.brain(size), size, limits)
    yield _rollbacks(bench.brain(bench.sizes[0]))


if __name__ == "__main__":
    main(rows)
