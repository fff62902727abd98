"""The MCP server, driven by the SDK's own client."""

import asyncio
import json
import os
import shutil

import pytest
from mcp import Client, StdioServerParameters

from scar_tools.agents.server import make_server
from scar_tools.agents.tools import Tools
from scar_tools.text.tokens import count_tokens

TASK = "Add a handler for the payment webhook"
NAMES = ["context", "recall", "evidence", "learn", "hypothesis", "feedback", "record", "teach"]


@pytest.fixture
def call(repo):
    server = make_server(Tools(None, str(repo.root)))

    async def ask(name, arguments):
        async with Client(server) as client:
            return await client.call_tool(f"scar_{name}", arguments)

    def text(name, refused=False, **arguments):
        result = asyncio.run(ask(name, arguments))
        assert result.is_error == refused, result.content
        return result.content[0].text

    return text


@pytest.mark.parametrize("mode", [{}, {"mode": "legacy"}])
def test_over_stdio_it_sees_edits_without_a_restart(stocked, mode):
    server = StdioServerParameters(
        command=shutil.which("scar-tools"), args=["mcp"], cwd=stocked.root, env=dict(os.environ)
    )

    async def converse():
        async with Client(server, **mode) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == [f"scar_{name}" for name in NAMES]
            assert [tool.annotations.read_only_hint for tool in tools] == [True] * 3 + [False] * 5
            before = await client.call_tool("scar_recall", {"task": TASK})
            (stocked.root / "brain/lessons/webhook-retries.md").unlink()
            after = await client.call_tool("scar_recall", {"task": TASK})
            evidence = await client.call_tool("scar_evidence", {"id": "utc-day"})
            return before.content[0].text, after.content[0].text, evidence.structured_content

    before, after, evidence = asyncio.run(converse())
    assert "idempotency key" in before and after == "No lesson bears on this task."
    assert evidence["provisional"] and evidence["signature"]["kind"] == "regex"


def test_an_agent_votes_only_on_what_it_was_served_and_never_as_a_person(stocked, call):
    call("evidence", id="webhook-retries")
    assert "never served" in call("learn", True, id="webhook-retries", outcome="help")
    call("recall", task=TASK)
    assert "only a person" in call("learn", True, id="webhook-retries", outcome="Confirm")
    assert "did you mean `help`" in call("learn", True, id="webhook-retries", outcome="hlep")
    assert "weight 1.05" in call("learn", id="webhook-retries", outcome="help")
    (stored,) = stocked.root.glob("brain/outcomes/*/*.json")
    assert '"via": "mcp"' in stored.read_text() and "payment" not in stored.read_text()


def test_hypotheses_and_feedback_are_consolidated_and_edit_nothing(stocked, call):
    before = stocked.read("brain/lessons/no-sleep.md")
    call("hypothesis", text="The cache at 10:01 may be stale")
    assert "so far: 2" in call("hypothesis", text="The cache at 11:30 may be stale")
    assert "so far: 1" in call("feedback", id="no-sleep", text="Polling was worse here")
    assert "no lesson" in call("feedback", True, id="unheard-of", text="Wrong")
    assert stocked.read("brain/lessons/no-sleep.md") == before
    assert stocked.scar("check").code == 0


def test_a_record_needs_its_parts_and_no_tool_gives_its_text_back(repo, call):
    parts = {"what_happened": "Marmalade spoiled", "cause": "Marmalade heat", "fix": "Chill it"}
    assert "cause" in call("record", True, title="T", **parts | {"cause": " <!-- --> "})
    outputs = [call("record", title="Marmalade", trigger="test", **parts)]
    (record,) = repo.records()
    assert record.complete
    repo.lesson("pantry", records=[record.id])
    repo.outcome("pantry", "help").write_text(
        '{"outcome": "help", "at": "2026-03-01", "author": "a", "via": "cli", "note": "marmalade"}'
    )
    outputs += [call("context"), call("evidence", id="pantry"), call("recall", task="pantry")]
    outputs += [call("recall", task="marmalade spoiled"), call("evidence", True, id="marmalad")]
    assert json.loads(outputs[2])["recurrence"] == 1 and record.date in outputs[2]
    assert "marmalade" not in "".join(outputs).lower()


def test_without_a_brain_each_tool_says_so(repo, call):
    (repo.root / "scar.toml").unlink()
    assert "scar init" in call("context", True)


def test_cost_totals_every_token_and_calls_a_saving_a_projection(stocked, call, hook):
    stocked.write("scar.toml", "[cost]\nprice_per_million = 1000\ntokens_per_failure = 100\n")
    texts = [call("context"), hook("UserPromptSubmit", prompt=TASK)["additionalContext"]]
    texts.append(call("learn", id="webhook-retries", outcome="help"))
    tokens, found = sum(map(count_tokens, texts)), stocked.json("cost")
    assert (found["tokens"], found["cost"]) == (tokens, tokens / 1000)
    assert found["break_even_failures"] == tokens / 100 and found["days"][0]["tokens"] == tokens
    assert (found["lessons"][0]["id"], found["lessons"][0]["shown"]) == ("webhook-retries", 2)
    assert found["projected_saving"]["tokens"] == 100 - tokens
    assert "Projection, not a measurement" in stocked.scar("cost").out
    assert stocked.json("cost", "--since", "2999-01-01")["tokens"] == 0


def test_a_call_past_the_limit_is_refused(call):
    assert "over 8 MiB" in call("recall", refused=True, task="word " * (2 << 20))
