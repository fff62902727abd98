"""In a public repository, only what a person has previewed can be committed."""

import json

import pytest

from scar_tools.brain.writing.outcomes import learn
from tests.support import Repo

WORDS = ("--action", "Use a key.", "--trigger", "retry a batch", "--trigger", "rerun a job")
DRAFT = """---
title: Retries pay twice
# heron told us
visibility: private
mechanism: Nothing marks a payment as sent.
action: Use a key.
triggers: [retry a batch, rerun a job]
records: [first]
source: heron.md
owner: heron
---
Mark it first. <!-- heron -->
"""


@pytest.fixture
def project(tmp_path):
    project = Repo(tmp_path / "project")
    project.write("scar.toml", "format = 1\nrepository = 'public'\n")
    project.scar("deny", "Zorvane", code=0)
    project.commit()
    return project


def record(project, name, happened):
    parts = ("--happened", happened, "--cause", f"The {name} cause", "--fix", f"A {name} key")
    project.scar("record", "--title", f"The {name} time", "--id", name, *parts, code=0)


def fresh_clone(project, tmp_path):
    project.commit()
    project.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    clone.on_another_machine()
    return clone


def test_a_record_is_committed_only_after_a_yes_and_as_previewed(project, tmp_path):
    record(project, "first", "Payouts doubled. <!-- heron -->")
    project.scar("teach", "--id", "twice", "--file", "-", stdin=DRAFT, code=0)
    assert "Payouts doubled" in project.scar("publish", "twice", code=1).out
    assert project.git("status", "--porcelain").out == ""

    shown = project.json("publish", "twice", "--yes", code=0)
    assert project.read("brain/lessons/twice.md") == shown["text"]
    assert project.read("brain/records/first.md") == shown["records"][0]["text"]
    assert "heron" not in str(shown)
    kept = [path.read_text() for path in (project.private / "published").iterdir()]
    assert len(kept) == 2 and all("heron" in text for text in kept)
    clone = fresh_clone(project, tmp_path)
    clone.scar("check", code=0)
    assert clone.json("show", "twice")["recurrence"] == 1


@pytest.mark.parametrize("named", ["twice", "second"])
def test_a_public_lesson_cites_a_record_once_that_is_published(project, named):
    project.lesson("twice")
    project.commit()
    record(project, "second", "Refunds doubled.")
    project.scar("distill", "--cite", "twice", "second", code=0)
    assert project.git("status", "--porcelain").out == ""
    assert not project.json("distill")["briefs"]
    project.scar("publish", named, "--yes", code=0)
    assert project.json("show", "twice")["recurrence"] == 1


def test_a_record_with_a_listed_name_keeps_its_lesson_private(project):
    record(project, "first", "Zorvane was paid twice.")
    project.scar("teach", "--id", "twice", "--file", "-", stdin=DRAFT, code=0)
    assert project.codes("publish", "twice", "--yes") == ["leak.term"]
    assert project.git("status", "--porcelain").out == ""
    project.lesson("by-hand", records=["first"])
    assert project.codes("check") == ["lint.private-record"]


def test_a_private_records_terms_stop_a_commit_and_its_own_publication(project):
    parts = ("--happened", "It broke.", "--cause", "A bug.", "--fix", "Mend it.")
    project.scar(
        "record", "--title", "Down", "--id", "r", *parts, "--private-term", "Thrupp", code=0
    )
    project.scar("check", code=0)
    assert "leak.private-terms" in project.scar("publish", "r", "--yes", code=1).err
    project.write("a.py", "# for Thrupp\n")
    project.git("add", "-A")
    assert project.codes("leak", "--staged") == ["leak.term"]


def test_an_agents_note_on_a_vote_is_not_committed(project):
    project.lesson("twice")
    path = learn(project.brain(), "twice", "help", "mcp", "the heron outage").path
    assert "heron" not in project.read(path)


def test_an_agent_neither_reads_a_local_record_nor_gives_a_yes(project):
    record(project, "first", "Payouts doubled.")
    for command in (f"cat '{project.private}/records/first.md'", "scar edit a --title B --yes"):
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(project.root)}
        event |= {"tool_name": "Bash", "tool_input": {"command": command}}
        assert '"deny"' in project.scar("hook", "claude", stdin=json.dumps(event)).out


@pytest.mark.parametrize("pulled", [("day", []), ("local-day", ["day"])])
def test_a_draft_fails_no_gate_and_takes_no_votes(project, pulled):
    project.scar("teach", "Mine", "--id", "day", *WORDS, code=0)
    project.lesson(pulled[0], title="Theirs", aliases=pulled[1])
    project.outcome("day", "confirm")
    shown = project.json("show", "day")
    assert (shown["title"], shown["confirmations"]) == ("Theirs", 1)
    draft = project.private / "lessons/day.md"
    assert f"scar edit {draft} --rename" in project.scar("check", code=0).out
    project.scar("edit", draft, "--rename", "mine", code=0)
    shown = project.json("show", "mine")
    assert (shown["title"], shown["confirmations"]) == ("Mine", 0)
    assert project.scar("check", code=0).out == ""
