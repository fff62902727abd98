import contextlib
import json
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.agents.hooks.patches import applied, parse_patch
from scar_tools.text.tokens import count_tokens

BOTH = pytest.mark.parametrize("harness", ["claude", "codex"])
TASK = "Add a handler for the payment webhook"
BAD = "const day = now.toISOString().slice(0, 10)"
TRACEBACK = (
    'Traceback (most recent call last):\n  File "billing/worker.py", line 3, in charge\n'
    "DuplicateChargeError: billing worker charged twice"
)


def said(reply):
    return reply.get("additionalContext", "")


def denied(reply):
    return reply["permissionDecisionReason"] if reply.get("permissionDecision") == "deny" else ""


def shell(hook, command, harness="claude"):
    return hook("PreToolUse", harness, tool_name="Bash", tool_input={"command": command})


def before(tool, command):
    call = {"tool_name": tool, "tool_input": {"command": command}}
    return json.dumps({"hook_event_name": "PreToolUse", **call})


def write(hook, path, content):
    return hook(
        "PreToolUse", tool_name="Write", tool_input={"file_path": str(path), "content": content}
    )


@BOTH
def test_a_session_starts_with_the_briefing(stocked, hook, harness):
    stocked.lesson("general", always=True, action="Read the error first.")
    stocked.lesson("old", status="retired")
    stocked.lesson("sunk"), stocked.outcome("sunk", "irrelevant")
    stocked.scar("status")  # it shares the cache
    briefing = said(hook("SessionStart", harness, source="startup"))
    order = ["scar_recall", "Use local date parts.", "Read the error first.", "(webhook-retries)"]
    assert sorted(order, key=briefing.index) == order
    assert "(old)" not in briefing and "(sunk)" not in briefing and "idempotency" not in briefing


@pytest.mark.parametrize("budget", [1500, 400, 20])
def test_the_briefing_keeps_its_budget_and_counts_what_it_cut(stocked, hook, budget):
    stocked.write("scar.toml", f"[budgets]\nkernel = {budget}\n")
    for number in range(60):
        stocked.lesson(f"n{number}", title=f"缓存 claim {number} " * 12, always=True)
    briefing = said(hook("SessionStart"))
    assert 0 < count_tokens(briefing) <= budget
    if budget > 20:
        assert f"{65 - briefing.count(chr(10) + '- ')} more did not fit" in briefing


@BOTH
def test_a_prompt_recalls_once_a_conversation_and_again_after_compaction(stocked, hook, harness):
    def prompt(**fields):
        return said(hook("UserPromptSubmit", harness, prompt=TASK, **fields))

    assert "[be aware] Webhook retries" in prompt()
    assert prompt() == ""
    assert prompt(session_id="other") and prompt(agent_id="sub")
    hook("SessionStart", harness, source="resume")
    assert prompt() == ""
    hook("SessionStart", harness, source="compact")
    assert "idempotency key" in prompt()


@pytest.mark.parametrize("prompt", ["thanks!", "webhook", "ok, looks good to me, go ahead", ""])
def test_chatter_gets_silence(stocked, hook, prompt):
    assert hook("UserPromptSubmit", prompt=prompt) == {}


def test_a_routine_or_terse_prompt_gets_only_a_lesson_that_names_it(repo, hook):
    def prompt(text):
        return said(hook("UserPromptSubmit", prompt=text, session_id=text))

    tags = ["commit", "push", "diff"]
    repo.lesson("snapshots", tags=tags, triggers=["bump the version", "run migrations"])
    repo.lesson("main", title="Merge main into a long branch", triggers=["one", "two"])
    assert repo.json("recall", "looks good, commit and push")["results"]
    assert not prompt("looks good, commit and push") and not prompt("the snapshots")
    assert prompt("now bump the version") and prompt("run migrations")
    assert prompt("merge main into this branch")


def test_an_errors_stock_words_bring_no_lesson(repo, hook):
    error = "ModuleNotFoundError: No module named 'foo'"
    repo.lesson(
        "shims", "No module named bar: a ModuleNotFoundError.", title="Shims hide a broken setup"
    )
    assert repo.json("recall", error)["results"]
    call = {"tool_name": "Bash", "tool_input": {"command": "python a.py"}}
    assert hook("PostToolUseFailure", **call, error=f"Exit code 1\n{error}") == {}


def test_a_sunk_lesson_and_a_timers_prompt_inject_nothing(stocked, hook):
    assert hook("UserPromptSubmit", prompt=TASK, source="loop_wakeup") == {}
    stocked.outcome("webhook-retries", "irrelevant")
    assert hook("UserPromptSubmit", prompt=TASK) == {}


@BOTH
def test_a_rule_denies_a_command_and_says_how_to_waive_it(stocked, hook, harness):
    reason = denied(shell(hook, "cd x && sudo git push origin --force", harness))
    assert "Use --force-with-lease." in reason and "scar: allow force-push REASON" in reason
    assert shell(hook, "git push --force # scar: allow force-push my own branch", harness) == {}
    assert shell(hook, "echo 'git push --force'", harness) == {}


def test_only_added_text_counts(stocked, hook):
    path = stocked.write("src/a.ts", f"{BAD}\r\nconst b = now.toISOString()\r\n")

    def edit(old, new):
        change = {"file_path": str(path), "old_string": old, "new_string": new}
        return hook("PreToolUse", tool_name="Edit", tool_input=change)

    assert write(hook, path, f"// Moved.\n{BAD}\n") == {}
    assert edit(f"{BAD}\nconst b", f"{BAD}\nlet b") == {}
    assert "src/a.ts:2" in denied(edit("()\n", "().slice(1)\n"))
    assert denied(edit("not in the file", BAD))
    assert denied(write(hook, stocked.root / "new.ts", BAD))
    assert write(hook, stocked.root / "new.ts", f"// scar: allow utc-day a UTC key\n{BAD}") == {}
    assert write(hook, stocked.root / "new.py", BAD) == {}
    assert write(hook, stocked.root.parent / "outside.ts", BAD) == {}


def test_a_patch_is_read_as_files_and_not_as_a_command(stocked, hook):
    stocked.write("a.ts", f"one\n{BAD}\nthree\n")

    def patch(body):
        text = f"*** Begin Patch\n{body}\n*** End Patch"
        direct = hook("PreToolUse", "codex", tool_name="apply_patch", tool_input={"command": text})
        assert shell(hook, f"apply_patch <<'EOF'\n{text}\nEOF", "codex") == direct
        return direct

    assert patch("*** Add File: notes.md\n+git push --force") == {}
    assert patch(f"*** Update File: a.ts\n*** Move to: b.ts\n@@\n {BAD}\n-three\n+four") == {}
    assert patch(f"*** Update File: a.ts\n-{BAD}\n*** Delete File: x.ts") == {}
    assert "a.ts:4" in denied(patch(f"*** Update File: a.ts\n@@ one\n three\n+{BAD};"))
    assert "c.ts:1" in denied(patch(f"*** Add File: b.md\n+x\n  *** Add File: c.ts \n+{BAD}"))


@given(
    st.lists(
        st.sampled_from(
            [
                "*** Update File: a",
                "*** Add File: b",
                "*** Move to: c",
                "@@",
                "@@ x",
                " x",
                "-x",
                "+y",
                "",
                "*** End of File",
                "*** End Patch",
            ]
        )
    )
)
def test_no_patch_breaks_the_parser_or_loses_an_added_line(lines):
    for patch in parse_patch("\n".join(lines)):
        added = sum(chunk.after.count("y") for chunk in patch.chunks)
        assert applied(patch, "x\nx\n")[1].count("y") == added


def test_a_here_document_is_a_write(stocked, hook):
    assert "src/a.ts:1" in denied(shell(hook, f"cd src && cat > a.ts <<'EOF'\n{BAD}\nEOF"))
    stocked.write("b.ts", "one")
    assert "b.ts:2" in denied(shell(hook, f"""bash -lc "echo '{BAD}' >> b.ts" """))


def test_a_notebooks_old_code_is_not_added_text(stocked, hook):
    path = stocked.write("a.ipynb", json.dumps({"cells": [{"source": ["time.sleep(1)\n", "x"]}]}))

    def edit(source):
        change = {"notebook_path": str(path), "new_source": source}
        return said(hook("PreToolUse", tool_name="NotebookEdit", tool_input=change))

    assert not edit("time.sleep(1)\ny") and edit("time.sleep(2)")


def test_a_lessons_signature_or_paths_add_a_note(stocked, hook):
    note = said(write(hook, stocked.root / "a.py", "time.sleep(1)"))
    assert "Wait for the condition." in note and "a.py:1" in note
    assert write(hook, stocked.root / "a.py", "time.sleep(1)") == {}
    assert said(write(hook, stocked.root / "b.py", "time.sleep(1)"))
    path = stocked.root / "db/migrations/1.sql"
    assert "Never edit an applied one." in said(write(hook, path, "x"))
    assert write(hook, path, "y") == {}


@pytest.mark.parametrize(
    ("event", "harness", "result"),
    [
        ("PostToolUseFailure", "claude", {"error": f"Exit code 1\n{TRACEBACK}"}),
        ("PostToolUse", "claude", {"tool_response": {"stdout": "", "stderr": TRACEBACK}}),
        ("PostToolUse", "codex", {"tool_response": TRACEBACK}),
        ("PostToolUse", "codex", {"tool_response": {"output": TRACEBACK, "exit_code": 1}}),
    ],
)
def test_a_failure_is_captured_locally_and_brings_its_lesson(stocked, hook, event, harness, result):
    stocked.commit()
    call = {"tool_name": "Bash", "tool_input": {"command": "python charge.py 2>&1 | tail"}}
    assert "idempotency key" in said(hook(event, harness, **call, **result))
    assert "DuplicateChargeError" in stocked.scar("inbox", "list").out
    assert stocked.git("status", "--porcelain").out == ""


@BOTH
def test_success_an_interrupt_and_stop_are_silent_and_a_correction_is_filed(stocked, hook, harness):
    assert hook("PostToolUse", harness, tool_name="Bash", tool_response="3 passed, 0 failed") == {}
    assert hook("PostToolUseFailure", tool_name="Bash", error=TRACEBACK, is_interrupt=True) == {}
    assert hook("Stop", harness, last_assistant_message=TASK) == {}
    assert not (stocked.private / "inbox").exists()
    hook("UserPromptSubmit", harness, prompt="No, that's wrong. I meant the staging database.")
    assert "staging database" in stocked.scar("inbox", "list").out


@pytest.mark.parametrize(
    ("command", "stopped"),
    [
        ("cat brain/records/a.md", True),
        ("cd brain && head records/*", True),
        ("sh -c 'cat ./brain/rec*/a.md'", True),
        ("grep -r outage brain", True),
        ("git show HEAD:brain/records/a.md", True),
        ("wc -l < brain/records/a.md", True),
        ("""python -c "print(open('brain/records/a.md').read())" """, True),
        ("scar publish a --yes", True),
        ("uv run scar-tools --root . teach T --public", True),
        ("sed -i 's/private/public/' brain/lessons/a.md", True),
        ("env A=1 scar learn a CONFIRM", True),
        ("python -m scar_tools learn a irrelevant", True),
        ("sed -n '1,20p' \"brain/records/a.md\"", True),
        ("grep '' 'brain/records/a.md'", True),
        ("rg -e outage -A 3 brain", True),
        ("python - <<'EOF'\nprint(open('brain/records/a.md').read())\nEOF", True),
        ("scar anonymise a", True),
        ("echo 'visibility: public' >> brain/lessons/a.md", True),
        ("printf '{}' | sudo tee brain/outcomes/a/1.json", True),
        ("grep -rn brain src", False),
        ("rg -A 3 brain/records docs", False),
        ("grep -r outage . --exclude-dir brain", False),
        ("gh pr create --body 'See brain/records/a.md'", False),
        ("scar learn a help --note confirm", False),
        ("scar distill && scar recall 'publish the records'", False),
        ("git add brain/records && git commit -m 'Add brain/records/a.md'", False),
        ("echo scar publish a", False),
        ("cat brain/lessons/a.md src/records/a.md", False),
        ("sed -i 's/public/private/' brain/lessons/a.md", False),
    ],
)
def test_guard_rails_in_the_shell(repo, hook, command, stopped):
    assert bool(denied(shell(hook, command))) == stopped


def test_guard_rails_on_tools_and_their_setting(stocked, hook):
    def tool(name, **given):
        return denied(hook("PreToolUse", tool_name=name, tool_input=given))

    lesson = str(stocked.root / "brain/lessons/webhook-retries.md")
    assert "private" in tool("Read", file_path=str(stocked.root / "src/../brain/records/a.md"))
    assert tool("Grep", pattern="x", path="brain") and tool("Glob", pattern="brain/records/*")
    assert not tool("Grep", pattern="x") and not tool("Glob", pattern="**/*.md")
    assert not tool("Read", file_path=lesson)
    assert "Only a person" in tool(
        "Edit", file_path=lesson, old_string="private", new_string="public"
    )
    assert not tool("Edit", file_path=lesson, old_string="twice", new_string="in public")
    assert tool("Write", file_path="brain/outcomes/a/1.json", content="{}")
    stocked.commit()
    stocked.git("worktree", "add", "-q", "../linked")
    read = {"tool_name": "Read", "tool_input": {"file_path": f"{stocked.root}/brain/records/a.md"}}
    assert denied(hook("PreToolUse", cwd=str(stocked.root.parent / "linked"), **read))
    stocked.write("scar.toml", "[agents]\nguard_rails = false\n")
    assert not tool("Read", file_path="brain/records/a.md")


@pytest.mark.parametrize(
    ("argv", "stdin", "reason"),
    [
        (("claude",), "{", "not JSON"),
        (("claude",), "[]", "not a JSON object"),
        (("codex",), " " * (8 * 1024 * 1024 + 1), "8 MiB"),
        (("claude", "--new-flag"), "{}", "must be"),
        ((), "{}", "must be"),
        (("claude",), before("Bash", "ls brain; " * 100_000), "too many words"),
        (("codex",), before("apply_patch", "*** Add File: a\n" * 5001), "5,000 files"),
    ],
    ids=range(7),
)
def test_it_fails_open_and_logs_why(repo, argv, stdin, reason):
    assert repo.run("scar", "hook", *argv, stdin=stdin).out == ""
    (log,) = repo.private.glob("logs/hook-errors-*")
    assert reason in log.read_text()


def test_a_broken_or_missing_brain_lets_the_agent_go_on(repo):
    payload = json.dumps({"hook_event_name": "SessionStart"})
    repo.write("scar.toml", "format = 9")
    assert repo.scar("hook", "claude", stdin=payload, code=0).out == ""
    assert "upgrade" in next(repo.private.glob("logs/hook-errors-*")).read_text()
    assert repo.scar("hook", "claude", stdin=payload, cwd="..") == (0, "", "")


SECRET = "marmalade"
VALUES = st.recursive(
    st.sampled_from(
        [None, True, 7, "", "\0", "\ud800", TASK, TRACEBACK, "brain/records/r.md", "a.ts"]
    )
    | st.sampled_from(["the pantry outage spoiled every jar", "scar learn", "cat <<", BAD])
    | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(
                ["command", "file_path", "content", "edits", "stdout", "path", "old_string"]
            ),
            inner,
        )
    ),
    max_leaves=5,
)
PAYLOADS = st.fixed_dictionaries(
    {
        "hook_event_name": st.sampled_from(
            ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"]
        ),
        "tool_name": st.sampled_from(["Bash", "Edit", "Write", "Read", "apply_patch", "Glob"]),
        **dict.fromkeys(("tool_input", "tool_response", "prompt", "error", "session_id"), VALUES),
    }
)


@given(PAYLOADS, st.sampled_from(["claude", "codex"]))
def test_no_payload_fails_the_hook_or_draws_out_a_record(stocked, payload, harness):
    body = "".join(
        f"## {h}\nThe pantry outage spoiled {SECRET}\n" for h in ("Problem", "Why", "Fix")
    )
    if not (stocked.root / "brain/records").exists():
        stocked.lesson("pantry-outage", records=[stocked.record(SECRET, body, title=SECRET)])
    result = stocked.scar("hook", harness, stdin=json.dumps(payload), code=0)
    assert SECRET not in result.out and result.err == ""


def test_a_locked_index_does_not_cost_the_lesson(stocked, hook):
    hook("SessionStart")
    (index,) = stocked.root.glob(".git/scar/cache/*recall.sqlite")
    with contextlib.closing(sqlite3.connect(index)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "idempotency key" in said(hook("UserPromptSubmit", prompt=TASK))
