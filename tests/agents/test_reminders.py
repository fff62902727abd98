"""What an agent is reminded of, unasked, and what it can read when it asks."""

import pytest

from scar_tools.agents.tools import Tools
from scar_tools.text.tokens import count_tokens
from tests.recall.test_reminders import CHARGE, short  # noqa: F401

pytestmark = pytest.mark.usefixtures("short")


def said(reply):
    return reply.get("additionalContext", "")


def write(hook, path, content):
    given = {"file_path": path, "content": content}
    return said(hook("PreToolUse", tool_name="Write", tool_input=given))


def test_an_edit_is_reminded_once_and_only_for_the_lines_it_changes(repo, hook):
    repo.write("old.py", CHARGE)
    assert write(hook, "old.py", CHARGE + "print(1)\n") == ""
    assert "idempotency_key" in write(hook, "pay.py", CHARGE)
    assert write(hook, "more.py", CHARGE) == ""


def test_reminders_can_be_turned_off(repo, hook):
    repo.write("scar.toml", "[recall]\nremind_agents = false\n")
    assert write(hook, "pay.py", CHARGE) == ""


@pytest.mark.parametrize(
    ("command", "reminded"),
    [
        ("cd infra && docker compose down -v", True),
        ("docker compose logs web", False),
        ("grep -rn 'docker compose down|up' . | head", False),
        ("git commit -m 'Stop using docker compose down'", False),
        ("pytest -q", False),
    ],
)
def test_a_command_is_reminded_unless_it_only_mentions_the_subject(hook, command, reminded):
    reply = hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
    assert ("prune-volumes" in said(reply)) == reminded


@pytest.mark.parametrize(
    ("prompt", "reminded"),
    [
        ("make the Stripe charge survive a network blip", True),
        ("what causes the Stripe charge to be billed twice?", True),
        ("where is the Stripe charge created?", False),
        ("fix the typo in the Stripe charge docstring", False),
    ],
)
def test_a_question_or_a_chore_gets_nothing(hook, prompt, reminded):
    assert ("stripe-retries" in said(hook("UserPromptSubmit", prompt=prompt))) == reminded


@pytest.mark.parametrize(
    ("error", "reminded"),
    [
        ("Error: Stripe charge billed twice for customer 7", True),
        ("pay.ts(4,7): error TS2304: Cannot find name 'stripeCharge'.", False),
        ('error: script "stripe-charge-twice" exited with code 2', False),
    ],
)
def test_a_stock_error_or_a_closing_line_gets_nothing(hook, error, reminded):
    call = {"tool_name": "Bash", "tool_input": {"command": "bun run it"}}
    reply = hook("PostToolUseFailure", **call, error=f"Exit code 1\n{error}")
    assert ("stripe-retries" in said(reply)) == reminded


def test_a_large_brains_briefing_names_recent_work_and_evidence_only(repo, hook):
    for number in range(12):
        repo.lesson(f"aardvark-{number}")
    repo.lesson("zebra", records=[repo.record("a"), repo.record("b")]), repo.commit()
    briefing = said(hook("SessionStart"))
    assert "(zebra)" in briefing and "aardvark" not in briefing and "stripe" not in briefing
    repo.write("pay.py", CHARGE), repo.commit("Charge again after a Stripe failure")
    briefing = said(hook("SessionStart"))
    assert "recent work:\n- A retried Stripe" in briefing and "16 more are not listed" in briefing


def test_mcp_lists_also_and_reads_a_body_in_parts(repo):
    body = " ".join(f"word{number}" for number in range(900))
    repo.lesson("long", body)
    tools = Tools(None, str(repo.root))
    text = tools.recall("export the customer table as a spreadsheet for the finance people")
    assert text.startswith("No lesson bears") and "(index-lock)" in text
    parts, offset = [], 0
    while offset is not None:
        read = tools.evidence("long", offset)
        assert count_tokens(read["body"]) <= 1000
        parts.append(read["body"].removesuffix("…"))
        offset = read["next_offset"]
    assert len(parts) > 1 and "".join(parts) == body
