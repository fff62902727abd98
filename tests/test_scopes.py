"""One client's details never reach another: every output, from inside an attached repository."""

import asyncio
import json
import os
import shlex
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from mcp import Client

from scar_tools.agents.server import make_server
from scar_tools.agents.tools import Tools
from scar_tools.cli.table import COMMANDS
from tests.support import Repo

TASK = "retry the failed payment webhook"
CODE = "retry(forever=True)\n"
SIGNATURE = {"pattern": "forever=True", "fires_on": [CODE], "passes_on": ["retry(tries=3)"]}
WORDS = st.text("bcdfgkmpvwxz", min_size=8, max_size=10)


def stock(home, client, scope, word, as_rule):
    """Fill one scope, with `word` in every kind of text that it has."""
    failure = (
        f"Traceback (most recent call last):\n  File 'a.py', line 1\nValueError: {word} webhook"
    )
    parts = ("--happened", f"{word} {TASK}", "--cause", f"{word} retried", "--fix", f"Told {word}")
    cited = client.json("record", "--title", f"{word} webhook", *parts)["id"]
    client.scar("record", "--title", f"{word} again", *parts, code=0)
    name = f"{word}-webhook"
    home.lesson(
        name,
        f"{word} body",
        "rules" if as_rule else "lessons",
        title=f"{word} payment webhook",
        visibility="private",
        scope=scope,
        action=f"Ask {word}.",
        triggers=[TASK, f"{word} task"],
        tags=[word],
        paths=["*.py"],
        always=True,
        records=[cited],
        signature=SIGNATURE,
        override=f"{word} insisted" if as_rule else None,
        category="wrong-framing",
    )
    client.scar("recall", f"{TASK} {word}", code=0)
    client.scar("learn", name, "noise", "--note", word, "--task", word, code=0)
    client.scar("detect", stdin=failure)
    client.write(f"{word}.py", CODE)
    client.scar("scan")
    return name, cited


# What each command is run with, in this order. LESSON and RECORD are the other scope's ids with a
# letter missing, so that an echo of what was typed does not hold its word.
BOTH = ["", "--json"]
ARGUMENTS = {
    **dict.fromkeys(("index", "digest", "upkeep", "cost", "distill", "lint", "leak", "cap"), BOTH),
    **dict.fromkeys(("harvest", "train", "bench", "attach", "include"), BOTH),
    **dict.fromkeys(("promote", "demote", "publish"), ("LESSON",)),
    "show": ["LESSON", "RECORD", "2"],
    "list": [*BOTH, "--records", "--records --json"],
    "edit": ["LESSON --retire"],
    "status": [*BOTH, "--all --recent", "--all --recent --json"],
    "inbox": ["list", "list --json", "converge", "converge --json"],
    "check": [*BOTH, "--staged", "--staged --json", "--reveal"],
    "scan": [*BOTH, "--staged", "--staged --json"],
    "review": ["--base HEAD~", "--base HEAD~ --json"],
    "recall": ["TASK", "TASK --explain", "TASK --explain --json", "--path a.py --status all"],
    "completion": ["bash"],
    "export": ["--private --format agents-md --out -", "--private --format jsonl"],
    "anonymise": ["RECORD"],
    "learn": ["LESSON help"],
    "doctor": ["--json"],
    "build": [""],
    "schema": ["lesson"],
    "encoder": ["remove"],
    "uninstall": ["--dry-run"],
    "import": ["NOTES --dry-run", "NOTES --json"],
    "deny": ["Webhook", "Webhook --json", "Webhook --exact-case"],
    "detect": ["--json"],
    "run": ["-- git show no-such-revision"],
    "record": ["--title TASK --happened TASK --cause TASK --fix TASK"],
    "teach": ["TASK --action TASK --trigger TASK --trigger 'charge a card'"],
}
EXEMPT = {
    "hook": "the test below sends it each kind of event",
    "mcp": "the test below calls its tools through a client",
    "serve": "it runs until it is stopped, and serves the same publication as `build`",
    "init": "it sets up a brain of its own, and opens no other",
    "connect": "it edits an agent's settings, and reads no lesson or record",
    "disconnect": "as `connect`",
}


def test_every_command_is_run_in_another_scope_or_says_why_not():
    assert sorted([*ARGUMENTS, *EXEMPT]) == sorted(COMMANDS)


def commands(lesson, record, notes):
    values = {"TASK": TASK, "LESSON": lesson[1:], "RECORD": record[:12] + record[13:]}
    values["NOTES"] = str(notes)
    for name, lines in ARGUMENTS.items():
        for line in lines:
            yield [name, *(values.get(word, word) for word in shlex.split(line))]


def hook_payloads(client):
    yield {"hook_event_name": "SessionStart"}
    yield {"hook_event_name": "UserPromptSubmit", "prompt": TASK}
    written = {"file_path": str(client.root / "new.py"), "content": CODE}
    yield {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": written}
    failed = {"tool_name": "Bash", "error": f"Exit code 1\nValueError: {TASK}"}
    yield {"hook_event_name": "PostToolUseFailure", **failed}


def completions(client, line, file):
    """What a shell is offered after `line`."""
    env = {"_ARGCOMPLETE": "1", "_ARGCOMPLETE_STDOUT_FILENAME": str(file)}
    client.run("scar", env=env | {"COMP_LINE": line, "COMP_POINT": str(len(line))})
    return file.read_text()


async def through_mcp(client, lesson):
    calls = [("context", {}), ("recall", {"task": TASK}), ("evidence", {"id": lesson[1:]})]
    claim = dict.fromkeys(("title", "mechanism", "action", "what_happened"), TASK)
    calls.append(("teach", {**claim, "triggers": [TASK, "charge a card"]}))
    async with Client(make_server(Tools(None, str(client.root)))) as session:
        return [str(await session.call_tool(f"scar_{name}", given)) for name, given in calls]


@settings(max_examples=3, phases=[Phase.generate])  # too slow to shrink
@given(st.lists(WORDS, min_size=2, max_size=2, unique=True), st.booleans(), st.booleans())
def test_no_text_of_one_scope_appears_in_any_output_given_in_another(words, listed, as_rule):
    ours, theirs = (f"{mark}{word}" for mark, word in zip("aeo", words, strict=False))
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ):
        os.environ["XDG_CONFIG_HOME"] = folder
        home, here, there = (Repo(Path(folder, name)) for name in ("home", "here", "there"))
        home.with_brain().write("brain/denylist.txt", f"[{theirs}]\n{theirs}\n" * listed)
        for client, word in ((here, ours), (there, theirs)):
            client.commit()
            home.scar("attach", client.root, "--scope", word, code=0)
            lesson, record = stock(home, client, word, word, as_rule)
            client.commit()
        home.lesson("shared", title="Any payment webhook", related=[lesson] * (not listed))
        home.lesson("careless", title=f"{theirs * listed} webhook", visibility="private")
        home.write(f"brain/lessons/{theirs}-broken.md", f"---\nscope: {theirs}\na: b: c\n---\n")
        expected = [[lesson], [f"{theirs}-deleted"], [lesson, "shared"], []]
        cases = (json.dumps({"query": "paint a fence", "expect": ids}) for ids in expected)
        home.write("bench.jsonl", "\n".join(cases))
        home.commit()
        notes = Path(folder, "LESSONS.md")
        notes.write_text(f"# Lessons\n\n- Never {TASK} without an idempotency key.\n")
        here.git("add", "-A")

        outputs = {
            " ".join(argv): here.scar(
                *argv, stdin=f"ValueError: {TASK}" if "detect" in argv else ""
            )
            for argv in commands(lesson, record, notes)
        }
        assert [name for name, said in outputs.items() if "--help" in said.err] == []
        assert json.loads(outputs["bench --json"].out)["queries"] == 2
        for payload in hook_payloads(here):
            stdin = json.dumps({"session_id": "s", "cwd": str(here.root), **payload})
            outputs[payload["hook_event_name"]] = here.scar("hook", "claude", stdin=stdin)
        outputs["mcp"] = asyncio.run(through_mcp(here, lesson))
        outputs["completions"] = completions(here, "scar show ", Path(folder, "offered"))
        assert ours in outputs["completions"]

        assert {name: said for name, said in outputs.items() if theirs in str(said)} == {}
        for name in (f"recall {TASK}", "index", "SessionStart", "PreToolUse", "mcp", "inbox list"):
            assert ours in str(outputs[name]), name


def test_a_finding_loses_its_hint_in_an_attached_repository(repo, tmp_path):
    client = Repo(tmp_path / "client")
    client.commit()
    repo.scar("attach", client.root, "--scope", "shop", code=0)
    repo.lesson("ours", scope="shop", visibility="private", category="overconfidense")
    assert "did you mean" in repo.scar("lint", code=1).out
    said = client.scar("lint", code=1).out
    assert "`category` must be one of" in said and "did you mean" not in said
