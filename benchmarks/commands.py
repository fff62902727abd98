"""Every command of the command table, in a team's repository of each size."""

import itertools
import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import SCAR, Bench, Figure, Timing, drop_cache, main, measure, run
from benchmarks.team_repository import restore, team_repository

# The most floors that a command may take, in the smaller repository and in the larger.
DAILY, SESSION_START, CONSIDERED, WHOLE_BRAIN = (5, 20), (4, 12), (25, 150), (60, 500)
MOST_GROWTH = 12
MOST_MIB = 650
TASK = "retry the failed request when the provider times out"
TITLE = "--title 'A request with no timeout hangs'"
LESSON = "--action 'Pass a timeout.' --trigger 'call a server' --trigger 'a request hangs'"
CHECK = "--mechanism 'A request with no timeout waits for ever.' --pattern timeout=None"
START = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
MCP_SESSION = """
import asyncio, sys, mcp
async def main():
    async with mcp.Client(mcp.StdioServerParameters(command=sys.argv[1], args=["mcp"])) as client:
        for tool, given in ("scar_context", {}), ("scar_recall", {"task": sys.argv[2]}):
            assert not (await client.call_tool(tool, given)).is_error
asyncio.run(main())
"""


class Case(NamedTuple):
    arguments: str = ""
    floors: tuple[int, int] | None = None
    before: Callable[[Path], object] | None = None
    state: str = ""  # what `before` has done, for the report
    stdin: str = ""
    writes: bool = False  # so the repository is restored after each run
    ok: tuple[int, ...] = (0,)


def _scar(line: str, root: Path) -> None:
    run([SCAR, *shlex.split(line)], root)


def _commit(root: Path) -> None:
    with open(root / "src/client.py", "a", encoding="utf-8") as module:
        module.write("retries = 3\n")
    run(["git", "commit", "-q", "--no-verify", "-m", "Retry", "src/client.py"], root)


def _duplicates(root: Path) -> None:
    for lesson in sorted(root.glob("brain/lessons/*.md"))[::20]:
        # A copy that says it was imported would not be merged.
        text = re.sub(r"(?m)^(?:source|imported): .*\n", "", lesson.read_text("utf-8"), count=2)
        lesson.with_stem(f"{lesson.stem}-again").write_text(text, "utf-8")


_vote = partial(_scar, "learn client0 help")
_cold = partial(Case, floors=WHOLE_BRAIN, before=drop_cache, state="no cache")
_writing = partial(Case, writes=True)
# In the order of running: those that empty the cache come last. Text says where a command is timed
# instead. In the arguments, OTHER is another repository with a brain.
CASES: dict[str, list[Case] | str] = {
    **{name: [Case(floors=DAILY)] for name in ("list", "status")},
    "show": [Case("client0", DAILY)],
    "edit": [_writing("client0 --action 'Take another route.'", DAILY)],
    "learn": [_writing("client0 help", DAILY)],
    "hook": [
        Case("claude", SESSION_START, _vote, "session start after a vote", START),
        Case("claude", SESSION_START, _commit, "session start after a commit", START),
    ],
    "teach": [_writing(f"--commit made~ {TITLE} {LESSON} {CHECK}", CONSIDERED)],
    "promote": [
        _writing("client0 --override Benchmark", CONSIDERED),
        _writing("--tag clients --override Benchmark"),
    ],
    "publish": [_writing("client0 --yes", CONSIDERED)],
    "demote": [_writing("client1")],
    "deny": [_writing("'Quillmarsh Freight'", WHOLE_BRAIN)],
    "doctor": [Case(floors=WHOLE_BRAIN)],
    "recall": [Case(f"'{TASK}' --no-encoder")],
    **{name: [Case()] for name in ("index", "digest", "cost", "lint", "cap", "scan", "schema")},
    "leak": [Case(), Case("--history", ok=(0, 1))],
    "upkeep": [Case(), _writing("--only duplicate --apply", None, _duplicates, "5% duplicates")],
    "bench": [Case("--history 200 --no-encoder")],
    "train": [_writing("noise", ok=(0, 1))],
    "distill": [Case()],
    "anonymise": [Case("r0")],
    "record": [_writing("--commit made~")],
    "harvest": [_writing()],
    "inbox": [Case("list")],
    "detect": [_writing(stdin="Error: the queue is stuck\n")],
    "run": [Case("-- git --version")],
    "export": [Case("--format jsonl"), Case("--format agents-md --out -")],
    "build": [_writing()],
    "mcp": [Case(state="with its client, a context and a recall")],
    "completion": [Case("bash")],
    "init": [_writing()],
    "connect": [_writing("claude")],
    "disconnect": [_writing("claude", None, partial(_scar, "connect claude"))],
    "uninstall": [Case("--dry-run")],
    "include": [_writing("OTHER --as other")],
    "attach": [_writing("OTHER --scope other")],
    "review": [_cold("--base made~2")],
    "check": [_cold()],
    "import": "the part `importing` times it on the corpus and on ten copies",
    "encoder": "the part `recall` times it, on the smaller size",
    "serve": "it runs `build`, and then until it is stopped",
}


def _time(bench: Bench, root: Path, command: str, case: Case) -> Timing:
    words = shlex.split(case.arguments)
    argv = [SCAR, command, *(str(bench.brain(100)) if w == "OTHER" else w for w in words)]
    if command == "mcp":
        argv = [str(Path(SCAR).with_name("python")), "-c", MCP_SESSION, SCAR, TASK]
    runs = {DAILY: 5, SESSION_START: 5, CONSIDERED: 3, WHOLE_BRAIN: 3}.get(case.floors, 1)
    started = itertools.count()

    def prepare() -> None:
        if case.writes and next(started):
            restore(root)
        if case.before:
            case.before(root)

    try:
        return measure(argv, root, runs=runs, stdin=case.stdin, ok=case.ok, before=prepare)
    finally:
        if case.writes or case.before:
            restore(root)


def rows(bench: Bench) -> Iterator[Figure]:
    roots = [team_repository(bench, size) for size in bench.sizes]
    for root in roots:
        for line in ("check", "status", f"recall --no-encoder {TASK}"):
            _scar(line, root)
    for command, cases in CASES.items():
        for case in cases if command in bench.commands and isinstance(cases, list) else ():
            work = f"`{command} {case.arguments[:30]}`".replace(" `", "`")
            work += case.state and f", {case.state}"
            try:
                timings = [_time(bench, root, command, case) for root in roots]
            except SystemExit as failure:  # the other commands are still worth timing
                print(failure, file=sys.stderr)
                yield Figure(work, 1, "failed run", 0)
                continue
            limits = case.floors or (None, None)
            for size, timing, limit in zip(bench.sizes, timings, limits, strict=False):
                yield Figure(f"{work}, {size:,} lessons", timing.floors, "floors", limit)
            if len(timings) > 1:
                growth = timings[1].floors / timings[0].floors
                yield Figure(f"{work}, growth", growth, "times", MOST_GROWTH)
            yield Figure(f"{work}, peak memory", timings[-1].peak_mib, "MiB", MOST_MIB)


if __name__ == "__main__":
    main(rows)
