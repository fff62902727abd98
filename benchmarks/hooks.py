"""An agent hook's whole process, for each event, in a brain with fifty signatures."""

import argparse
import inspect
import itertools
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import SCAR, Bench, Figure, main, measure, run
from scar_tools.brain.formats.editing import render

HOOK = (SCAR, "hook", "claude")
CODE = "".join(f"def step_{n}(client):\n    return client.fetch({n})\n\n" for n in range(60))
# Real code has far more distinct words than generated code, and each is looked up.
REAL_CODE = "\n".join(inspect.getsource(argparse).split("\n")[-400:])
EVENTS = {
    "session start": {"hook_event_name": "SessionStart", "source": "startup"},
    "a prompt that recalls": {
        "hook_event_name": "UserPromptSubmit",
        "prompt": "Close the async HTTP client sessions on shutdown, they leak",
    },
    "before a shell command": {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "cd api && npm test -- --watch=false | tail -20"},
    },
    "before a write": {
        "hook_event_name": "PreToolUse",
        "tool_name": "Write",
        "tool_input": {"file_path": "src/steps.py", "content": CODE},
    },
    "before a 400-line edit": {
        "hook_event_name": "PreToolUse",
        "tool_name": "Write",
        "tool_input": {"file_path": "src/large.py", "content": REAL_CODE},
    },
    "after a command": {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "npm test"},
        "tool_response": {"stdout": "Tests: 48 passed, 48 total\n" * 20, "stderr": ""},
    },
}


def _add_signatures(root: Path) -> None:
    for number, kind in zip(range(50), itertools.cycle(("regex", "command"))):
        signature = {
            "kind": kind,
            "pattern": rf"legacy{number} +--unsafe",
            "fires_on": [f"legacy{number} --unsafe"],
            "passes_on": [f"legacy{number} --safe"],
        }
        fields = {"title": f"Tool {number} is unsafe", "visibility": "private", "origin": "manual"}
        fields |= {"action": "Pass --safe.", "triggers": ["a", "b"], "signature": signature}
        (root / f"brain/lessons/signed-{number}.md").write_text(render(fields), encoding="utf-8")


def rows(bench: Bench) -> Iterator[Figure]:
    for size, limit in zip(bench.sizes, (3, 5), strict=False):
        root = bench.brain(size)
        _add_signatures(root)
        yield from hook_events(root, f"{size:,} lessons", limit)


def hook_events(root: Path, size: str, limit: int) -> Iterator[Figure]:
    # A new conversation each time, so that the prompt's lessons are always given.
    start = json.dumps({"session_id": "s", **EVENTS["session start"]})
    afresh = partial(run, HOOK, root, start)
    for name, event in EVENTS.items():
        payload = json.dumps({"session_id": "s", "cwd": str(root), **event})
        afresh()
        if not (run(HOOK, root, payload) or "tool_name" in event):
            raise SystemExit(f"the hook did not answer {name} as expected")
        timing = measure(HOOK, root, stdin=payload, before=afresh)
        yield Figure(f"`hook`, {name}, {size}", timing.floors, "floors", limit)


if __name__ == "__main__":
    main(rows)
