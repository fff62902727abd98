import json

import pytest

UTC_SLICE = {
    "pattern": r"toISOString\(\)\.slice",
    "paths": ["**/*.ts"],
    "fires_on": ["d.toISOString().slice(0, 10)"],
    "passes_on": ["d.toISOString()"],
}
FORCE_PUSH = {
    "kind": "command",
    "pattern": "git push.* --force$",
    "fires_on": ["git push origin --force"],
    "passes_on": ["git push --force-with-lease"],
}
SLEEP = {"pattern": r"time\.sleep\(", "fires_on": ["time.sleep(1)"], "passes_on": ["wait()"]}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home folder, in which each agent has its settings in the usual place."""
    folder = tmp_path / "user"
    folder.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(variable)
    return folder


@pytest.fixture
def stocked(repo):
    """Two rules, and lessons with a signature, with paths, and with neither."""
    rule = {"folder": "rules", "override": "Costly."}
    repo.lesson("utc-day", action="Use local date parts.", signature=UTC_SLICE, **rule)
    repo.lesson("force-push", action="Use --force-with-lease.", signature=FORCE_PUSH, **rule)
    repo.lesson("no-sleep", action="Wait for the condition.", signature=SLEEP)
    repo.lesson("migrations", action="Never edit an applied one.", paths=["db/migrations/**"])
    repo.lesson(
        "webhook-retries",
        title="Webhook retries charge a customer twice",
        action="Send an idempotency key.",
        triggers=["handle a payment webhook", "DuplicateChargeError in the billing worker"],
        visibility="private",
    )
    return repo


@pytest.fixture
def hook(repo):
    """Send one event, and return `hookSpecificOutput`, or {} for silence."""

    def send(event, harness="claude", **fields):
        payload = {"session_id": "s", "cwd": str(repo.root), "hook_event_name": event, **fields}
        result = repo.scar("hook", harness, stdin=json.dumps(payload), cwd="..", code=0)
        assert result.err == ""
        if not result.out:
            return {}
        ((key, reply),) = json.loads(result.out).items()
        assert (key, reply.pop("hookEventName")) == ("hookSpecificOutput", event)
        assert set(reply) in (
            {"additionalContext"},
            {"permissionDecision", "permissionDecisionReason"},
        )
        return reply

    return send
