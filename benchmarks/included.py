"""Five included brains of 600 lessons each, and 600 of its own, against the targets for 6,000."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.commits import commit_hook
from benchmarks.gates import STAGED, changer
from benchmarks.harness import SCAR, Bench, Figure, commit, main, measure, run
from benchmarks.hooks import hook_events
from benchmarks.recall import KEYWORDS
from benchmarks.rules import SHAPES, write_rule

BRAINS, LESSONS, RULES = 5, 600, 10
SIZE = f"{BRAINS} included brains"


def including(bench: Bench) -> Path:
    """Each included brain is a commit of one repository, with rules of its own."""
    root, source = bench.brain(LESSONS), bench.brain(LESSONS - RULES)
    (source / "scar.toml").write_text("shared = true\n", encoding="utf-8")
    for team in range(BRAINS):
        for old in (source / "brain/rules").glob("*.md"):
            old.unlink()
        for number in range(team * RULES, (team + 1) * RULES):
            name = f"client{number}"
            shape = SHAPES[number % len(SHAPES)]
            write_rule(source, name, *(part.replace("NAME", name) for part in shape))
        commit(source)
        said = run([SCAR, "include", str(source), "--as", f"team{team}", "--json"], root)
        (row,) = json.loads(said)["included"]
        if any(row["left_behind"].values()):
            raise SystemExit(f"lessons were left behind, so the timings would be too low: {row}")
    commit(root)
    return root


def rows(bench: Bench) -> Iterator[Figure]:
    root = including(bench)
    if not run(KEYWORDS, root):
        raise SystemExit("the task recalls nothing, so its timing would be too low")
    timed = partial(measure, cwd=root)
    yield Figure(f"`recall --no-encoder`, warm, {SIZE}", timed(KEYWORDS).floors, "floors", 5)
    yield from hook_events(root, SIZE, 5)
    staged = timed(STAGED, before=changer(root))
    yield Figure(f"`check --staged`, one lesson changed, {SIZE}", staged.floors, "floors", 8)
    yield commit_hook(root, f"The commit hook, {SIZE}", 12)
    update = timed((SCAR, "include", "--update", "team0"), runs=1)
    yield Figure(f"`include --update` of {LESSONS} lessons", update.floors, "floors")


if __name__ == "__main__":
    main(rows)
