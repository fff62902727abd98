"""`record`, `teach`, `show` and `learn`."""

import datetime
import json
import os
import subprocess
import sys

import pytest

TOKEN = "ghp_" + "aB3dE9fGh1JkLm2NoPq4RsTu5VwXy6Z7a8Bc"
TEACH = ("teach", "Dates roll over early", "--action", "Use local dates.")
TRIGGERS = ("--trigger", "compare dates", "--trigger", "last day")


def editor(repo, monkeypatch, expression):
    """An editor that replaces the text with `expression` of it."""
    script = repo.write(
        "../editor.py",
        "import pathlib, sys\npath = pathlib.Path(sys.argv[1])\ntext = path.read_text()\n"
        f"path.write_text({expression})\n",
    )
    monkeypatch.setenv("GIT_EDITOR", f'"{sys.executable}" "{script}"'.replace("\\", "/"))


def test_a_record_from_flags_is_complete_and_loses_its_credential(repo):
    flags = ("--happened", f"Pushed with {TOKEN}", "--cause", "# Tired\nVery", "--fix", "```\nx")
    made = repo.json("record", "--title", "Push: failed #2", "--date", "14 Feb 2026", *flags)
    record = repo.brain().record(made["id"])
    assert made["id"].startswith("2026-02-14-push-failed-2-")
    assert (record.title, record.date, record.complete) == ("Push: failed #2", "2026-02-14", True)
    assert TOKEN not in repo.read(made["path"])
    assert repo.scar("check") == (0, "", "")


def test_two_records_of_one_title_do_not_collide(repo):
    text = "# Same\n\n## Problem\na\n## Root cause\nb\n## Resolution\nc\n"
    names = {repo.json("record", stdin=text)["id"] for _ in range(2)}
    assert len(names) == 2
    assert [record.cause for record in repo.records()] == ["b", "b"]


def test_flags_win_over_stdin_and_its_comments_survive(repo):
    text = "---\n# mine\ntitle: Old\n---\n## Fix\nc\n"
    made = repo.json("record", "--title", "New", stdin=text.encode("utf-16"))
    assert repo.read(made["path"]).startswith("---\n# mine\ntitle: New\ndate: ")


def test_with_no_input_and_no_terminal_nothing_is_written(repo):
    assert "nothing to write" in repo.scar("record", code=1).err
    assert not (repo.root / "brain/records").exists()


def test_the_editor_fills_a_template(repo, monkeypatch):
    editor(repo, monkeypatch, "text.replace('title:', 'title: Typed').replace('Fix', 'Fix\\nDid')")
    made = repo.json("record")
    assert repo.read(made["path"]).startswith("---\ntitle: Typed\ndate: ")
    assert repo.brain().record(made["id"]).fix == "Did"


def test_an_untouched_template_is_dropped(repo, monkeypatch):
    editor(repo, monkeypatch, "text")
    assert "unchanged" in repo.scar("teach", code=1).err
    assert not list(repo.private.glob("draft-*"))


def test_refused_text_from_the_editor_is_kept(repo, monkeypatch):
    editor(repo, monkeypatch, "text + 'An hour of writing.'")
    said = repo.scar("teach", code=1).err
    (draft,) = repo.private.glob("draft-*")
    assert "lint.missing-title" in said and draft.name in said
    assert "An hour of writing." in draft.read_text()


def test_a_taught_lesson_is_private_capped_and_unconfirmed_without_a_terminal(repo):
    result = repo.scar(*TEACH, *TRIGGERS, "--confidence", "90%", code=0)
    assert "lowered from 90% to 30%" in result.err
    shown = repo.json("show", "dates-roll-over-early")
    assert (shown["visibility"], shown["confidence"], shown["confirmations"]) == ("private", 0.3, 0)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_teaching_at_a_terminal_confirms(repo):
    ours, theirs = os.openpty()
    subprocess.run(["scar", *TEACH, *TRIGGERS], cwd=repo.root, stdin=theirs, stdout=theirs)
    os.close(ours), os.close(theirs)
    shown = repo.json("show", "dates-roll-over-early")
    assert (shown["ceiling"], shown["confirmations"]) == (0.6, 1)


def test_teach_never_overwrites(repo):
    teach = (*TEACH, *TRIGGERS, "--mechanism")
    first, second = (repo.json(*teach, cause)["id"] for cause in ("UTC.", "Summer time."))
    assert second.startswith(first + "-")
    assert "exists already" in repo.scar(*teach, "Leap days.", "--id", first, code=1).err


def test_a_public_lesson_that_leaks_is_refused_without_the_term(repo):
    said = repo.scar(*TEACH, *TRIGGERS, "--public", "--body", "At Zorvane.", code=1).err
    assert "leak.term" in said and "zorvane" not in said.lower()
    assert not repo.brain().lessons


def test_show_explains_the_ceiling_and_what_would_raise_it(repo):
    signature = {"pattern": r"utcnow\(", "fires_on": ["utcnow()"], "passes_on": ["now(UTC)"]}
    repo.lesson("utc", records=[repo.record("one"), repo.record("two")], signature=signature)
    shown = repo.scar("show", "UTC.md", code=0).out
    assert "0.5 for 2 independent records" in shown
    assert "0.7 with its proven check" in shown
    assert "0.9 with 3 independent records" in shown
    assert "2 of 3 independent records, 0 of 2 confirmations" in shown


def test_a_mistyped_id_gets_the_nearest(repo):
    repo.lesson("retry-storm")
    assert "did you mean `retry-storm`?" in repo.scar("show", "retry-strom", code=1).err


def test_learn_writes_one_file_and_says_when_a_lesson_becomes_eligible(repo):
    repo.lesson("utc", records=[repo.record(name) for name in "abc"])
    repo.become("one")
    assert "eligible" not in repo.scar("learn", "utc", "confirm", "--task", "Zorvane's bug").out
    assert "replaces your earlier vote" in repo.scar("learn", "utc", "CONFIRM").out
    repo.become("two")
    assert "now eligible" in repo.scar("learn", "utc", "confirm", "--note", f"Saw {TOKEN}").out
    stored = [json.loads(p.read_text()) for p in repo.root.glob("brain/outcomes/utc/*.json")]
    assert len(stored) == 3 and len({event["author"] for event in stored}) == 2
    assert not any(word in json.dumps(stored) for word in ("Zorvane", TOKEN, "example.com"))
    assert repo.scar("check") == (0, "", "")


def test_the_mailmap_makes_two_addresses_one_voter(repo):
    repo.lesson("utc")
    repo.write(".mailmap", "<one@example.com> <Two@example.com>\n")
    for name in ("One", "two"):
        repo.become(name)
        repo.scar("learn", "utc", "help", code=0)
    assert repo.json("show", "utc")["weight"] == 1.05


def test_votes_on_two_branches_merge_cleanly(repo):
    repo.lesson("utc")
    repo.commit()
    for name in ("one", "two"):
        repo.git("switch", "-qc", name, "main")
        repo.become(name)
        repo.scar("learn", "utc", "help", code=0)
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert repo.json("show", "utc")["weight"] == 1.1


def test_a_renamed_lesson_keeps_its_outcomes(repo):
    repo.lesson("new", aliases=["old"])
    repo.outcome("old", "help", author="a")
    repo.outcome("old", "harm", author="b")
    repo.outcome("new", "help", author="b", time="10:00:00")
    shown = repo.json("show", "old")
    assert (shown["id"], shown["weight"]) == ("new", 1.1)


def test_flags_add_to_a_file_and_lose_nothing(repo):
    repo.write("notes.md", "# Mail went twice\n\n## What happened\n\nTwo invoices.\n")
    flags = ("--cause", "A retry.", "--fix", "A key.")
    record = repo.brain().record(repo.json("record", "--file", "notes.md", *flags)["id"])
    assert (record.happened, record.cause, record.fix) == ("Two invoices.", "A retry.", "A key.")


def test_learn_says_why_a_vote_lowers_nothing_today(repo):
    repo.lesson("retry")
    repo.lesson("other")
    repo.scar("learn", "retry", "confirm", code=0)
    assert "only from the day after" in repo.scar("learn", "retry", "irrelevant").out
    assert "only from the day after" not in repo.scar("learn", "other", "irrelevant").out


def test_a_taught_lesson_is_dated_and_takes_the_scope_of_its_records(repo):
    repo.record("zorvane-1", scope="harbour"), repo.record("b", scope="orchard"), repo.record("c")
    name = repo.json(*TEACH, *TRIGGERS, "--record", "zorvane-1,c")["id"]
    lesson = repo.brain().lesson(name)
    assert (lesson.scope, lesson.created) == ("harbour", datetime.date.today().isoformat())
    assert "zorvane" not in repo.scar("show", name, code=0).out
    assert "different scopes" in repo.scar(*TEACH, *TRIGGERS, "--record", "zorvane-1,b").err
