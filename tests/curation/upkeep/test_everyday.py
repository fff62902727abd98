"""Listing, editing, renaming and retiring, and naming things by a prefix."""

import json
import shlex
import sys

import pytest

from tests.curation.distill.test_from_a_fix import BAD, GOOD, PATTERN, code, fix, teach
from tests.support import Repo


def test_list_has_lessons_or_records_and_takes_words(repo):
    assert "No lessons yet" in repo.scar("list", code=0).out
    repo.lesson("utc-day", records=[repo.record("dusk", title="Zorvane lost a day")])
    repo.lesson("retry", status="retired", tags=["webhooks"])
    assert repo.scar("list").out.splitlines() == [
        "utc-day  Utc day (low, public)",
        "retry    Retry (retired, public)",
    ]
    assert [row["id"] for row in repo.json("list", "WEBHOOK")["lessons"]] == ["retry"]
    (row,) = repo.json("list", "--records")["records"]
    assert (row["title"], row["lessons"]) == ("[redacted] lost a day", ["utc-day"])
    assert repo.json("list", "--records", "zorvane")["records"] == []


def test_a_prefix_names_a_lesson_or_record_unless_it_is_ambiguous(repo):
    for name in ("utc", "utc-day", "retry-hooks", "retry-mail"):
        repo.lesson(name)
    repo.record("2026-02-14-dusk")
    assert [repo.json("show", name)["id"] for name in ("utc", "utc-d")] == ["utc", "utc-day"]
    assert repo.json("learn", "retry-h", "help")["id"] == "retry-hooks"
    assert "retry-hooks, retry-mail" in repo.scar("learn", "retry", "help", code=1).err
    repo.scar("distill", "--cite", "utc-d", "2026-02", code=0)
    words = ("--action", "Wait.", "--trigger", "a, b", "--record", "2026")
    repo.scar("teach", "Dusk", *words, code=0)
    assert repo.json("show", "2026-02-14-d")["lessons"] == ["dusk", "utc-day"]
    repo.record("utc-drift")
    assert "ambiguous" in repo.scar("show", "utc-d", code=1).err


def test_another_scopes_ids_are_neither_found_nor_listed_nor_edited(repo, tmp_path):
    repo.lesson("retry-kelmar", visibility="private", scope="other")
    repo.record("retry-kelmar-outage", scope="other")
    repo.lesson("retry-shared")
    client = Repo(tmp_path / "client")
    repo.scar("attach", client.root, "--scope", "acme", code=0)
    assert client.json("show", "retry")["id"] == "retry-shared"
    assert "kelmar" not in client.scar("show", "retry-k", code=1).err
    assert "own repository" in client.scar("edit", "retry", "--retire", code=1).err


def test_a_record_is_shown_whole_only_at_a_terminal(repo, monkeypatch):
    repo.record("dusk", title="Zorvane lost a day")
    piped = repo.scar("show", "dusk", code=0).out
    assert "Midnight came early" in piped and "Zorvane" not in piped
    monkeypatch.setattr("scar_tools.cli.record_output.at_terminal", lambda: True)
    assert "Zorvane lost a day" in repo.scar("show", "dusk").out


def test_votes_references_and_waivers_follow_a_rename_and_its_undoing(repo):
    words = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuv")
    repo.record("r", f"## Cause\n\n{words}", quotes=["old"])
    repo.lesson("old", mechanism=words, signature="eval")
    repo.lesson("sum", kind="meta", members=["old"], related=["old"])
    repo.outcome("old", "confirm")
    repo.write("a.py", "eval(x)  # scar: allow old it is a constant\n")
    for before, after in (("old", "new"), ("new", "old")):
        result = repo.json("edit", before, "--rename", after, code=0)
        assert (result["path"], result["hits"]) == (f"brain/lessons/{after}.md", [])
        assert repo.brain().lesson(after).aliases == (before,)
        assert repo.json("show", after)["confirmations"] == 1
        assert repo.codes("check") == []


@pytest.mark.parametrize("name", ["taken", "zorvane-day", "!!"])
def test_a_refused_rename_changes_nothing(repo, name):
    before = repo.lesson("utc-day").read_bytes()
    repo.lesson("taken")
    repo.scar("edit", "utc-day", "--title", "Other", "--rename", name, code=1)
    assert sorted(repo.brain().lessons) == ["taken", "utc-day"]
    assert repo.read("brain/lessons/utc-day.md").encode() == before


def test_a_retired_lesson_is_not_recalled_until_it_is_restored(repo):
    before = repo.lesson("utc-day").read_bytes()
    assert "(retired)" in repo.scar("edit", "utc", "--retire", code=0).out
    assert repo.scar("recall", "touch utc day").out == ""
    repo.scar("edit", "utc", "--restore", code=0)
    assert repo.read("brain/lessons/utc-day.md").encode() == before
    assert "edit ID --retire" in repo.scar("retire", "utc", code=2).err


def test_a_changed_signature_is_verified_and_run(repo):
    repo.write("text.py", code(BAD))
    fix(repo, code(BAD), code(GOOD))
    name = teach(repo)["id"]
    assert GOOD in repo.scar("edit", name, "--pattern", r"return \[", code=0).err
    shown = repo.scar("edit", name, "--pattern", PATTERN, code=0).out
    assert "Verified" in shown and "text.py:5" in shown
    assert repo.json("show", name)["proven"]


def test_the_editor_changes_the_file_and_a_refused_text_is_kept(repo, tmp_path, monkeypatch):
    before = repo.lesson("utc-day").read_text()
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys\n"
        "path = pathlib.Path(sys.argv[2])\n"
        "path.write_text(path.read_text().replace('safer', sys.argv[1]))\n"
    )

    def edit(word, code):
        monkeypatch.setenv("GIT_EDITOR", shlex.join([sys.executable, str(editor), word]))
        return repo.scar("edit", "utc", code=code)

    assert "Your text is in" in edit("Zorvane", 1).err
    assert repo.read("brain/lessons/utc-day.md") == before
    edit("local", 0)
    assert repo.read("brain/lessons/utc-day.md") == before.replace("safer", "local")


def test_an_edit_cannot_publish(repo):
    text = repo.lesson("utc-day", visibility="private").read_text().replace("private", "public")
    assert "scar publish" in repo.scar("edit", "utc", "--file", "-", stdin=text, code=1).err


@pytest.mark.parametrize(
    ("command", "denied"),
    [("show 2026-02 --json", True), ("list --records", True), ("show utc", False), ("list", False)],
)
def test_a_connected_agent_is_denied_records_but_not_lessons(repo, command, denied):
    repo.lesson("utc-day", records=[repo.record("2026-02-14-dusk")])
    call = {"tool_name": "Bash", "tool_input": {"command": f"scar {command}"}}
    event = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(repo.root), **call})
    assert ('"deny"' in repo.scar("hook", "claude", stdin=event).out) == denied


def test_a_second_rename_keeps_every_old_id(repo):
    repo.lesson("first")
    repo.outcome("first", "confirm")
    repo.scar("edit", "first", "--rename", "second", code=0)
    repo.scar("edit", "second", "--rename", "third", code=0)
    assert repo.brain().lesson("third").aliases == ("first", "second")
    assert repo.json("show", "first")["confirmations"] == 1
