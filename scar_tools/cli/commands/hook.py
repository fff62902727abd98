"""Answer one hook call of a coding agent, read from stdin. `scar connect` sets this up.

It always exits 0. If anything goes wrong the agent goes on, and `scar doctor` shows why.
"""

import json
import sys
from typing import TYPE_CHECKING

from scar_tools.agents.harnesses import HARNESSES, listed
from scar_tools.agents.hooks.events import MAX_PAYLOAD_BYTES
from scar_tools.agents.hooks.respond import log_failure, respond

if TYPE_CHECKING:
    import argparse

EXAMPLE = """
echo '{"hook_event_name": "SessionStart"}' | scar hook claude
"""


def configure(parser: "argparse.ArgumentParser") -> None:
    parser.add_argument("harness", choices=HARNESSES, help=f"who is calling: {listed()}")


def answer(argv: list[str]) -> None:
    """Read without argparse, which exits 2 on a mistake; to an agent, exit 2 denies the step."""
    words = [part for word in argv for part in word.split("=", word.startswith("--root="))]
    root = None
    if "--root" in words[:-1]:
        place = words.index("--root")
        root, words = words[place + 1], words[:place] + words[place + 2 :]
    if len(words) != 1 or words[0] not in HARNESSES:
        log_failure("the command must be " + listed("`scar hook {name}`"), root)
    elif not sys.stdin.isatty():
        reply = respond(words[0], sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1), root)
        if reply:
            print(json.dumps(reply))
