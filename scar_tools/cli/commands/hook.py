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
    parser.add_argument(
        "--via",
        metavar="NAME",
        help="names these settings; if several run Scar for one event, only one answers",
    )


def answer(argv: list[str]) -> None:
    """Read without argparse, which exits 2 on a mistake; to an agent, exit 2 denies the step."""
    words = [part for word in argv for part in word.split("=", word.startswith("--"))]
    given = {}
    for flag in ("--root", "--via"):
        if flag in words[:-1]:
            place = words.index(flag)
            given[flag], words = words[place + 1], words[:place] + words[place + 2 :]
    root = given.get("--root")
    if len(words) != 1 or words[0] not in HARNESSES:
        log_failure(f"the command must be `scar hook NAME`, with {listed('{name}')}", root)
    elif not sys.stdin.isatty():
        payload = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
        if reply := respond(HARNESSES[words[0]], payload, root, given.get("--via", "")):
            print(json.dumps(reply))
