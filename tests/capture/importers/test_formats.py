import json

import pytest

from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Skip
from scar_tools.capture.importers.formats import (
    jsonl,
    learnings,
    mulch,
    postmortems,
    scar_cli,
    scar_registry,
)
from scar_tools.capture.importers.markdown.dates import date_in
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.text.signatures.model import Signature
from tests.capture.importers import samples


def test_an_error_with_a_suggestion_is_a_record_and_a_lesson():
    both, bare = learnings.read(Document(samples.ERRORS, "ERRORS.md"))
    assert both.key == bare.key == "ERR-20260301-001"
    assert both.lesson.title == "The migration timed out on the orders table"
    assert both.lesson.action == "Create the index concurrently, outside the transaction."
    assert both.lesson.triggers == ("ERROR: canceling statement due to lock timeout",)
    assert (both.lesson.topic, both.lesson.tags) == ("backend", ("postgres", "locks"))
    assert (both.record.date, both.record.cause) == ("2026-03-01", "")
    assert "Recurrence-Count: 27" in both.record.body
    assert (bare.lesson, bare.record.title) == (None, "The deploy used an expired token")


def test_an_unclosed_fence_hides_no_later_entry():
    text = samples.ERRORS.replace("lock timeout\n```", "lock timeout")
    assert len(learnings.read(Document(text, "ERRORS.md"))) == 2


def test_failure_memory_entries_and_observations():
    text = (
        "# Learnings\n\n### [LRN-20260102-001] Pin the locale in tests\n\n**Date**: 2026-01-02\n"
        "**R/C/D**: R=5, C=3, D=0\n\n**Description**:\nSorting differs.\n\n"
        "**Action taken**:\nSet LC_ALL in the test runner.\n\n**See also**: none\n"
    )
    (entry,) = learnings.read(Document(text, "LEARNINGS.md"))
    assert (entry.lesson.title, entry.record) == ("Pin the locale in tests", None)
    assert entry.lesson.action == "Set LC_ALL in the test runner."
    assert "R=5, C=3" in entry.lesson.body and entry.lesson.confidence is None
    seen = "---\nr_count: 4\n---\n# OBS-20260105-001: Lock file left behind\n\nA crash left it.\n"
    (entry,) = learnings.read(Document(seen, "observations/OBS-20260105-001.md"))
    assert (entry.record.title, entry.record.date) == ("Lock file left behind", "2026-01-05")
    assert "A crash left it." in entry.record.happened and "r_count: 4" in entry.record.body


def test_learnings_written_without_the_template_are_kept():
    text = (
        samples.ERRORS + "\n## 2026-04-07 — Warm the cache\n\n- **Category**: insight\n"
        "- **Lesson**: Do it at boot.\n"
    )
    assert learnings.read(Document(text, "LEARNINGS.md"))[-1].lesson.action == "Do it at boot."
    wish = "## [FEAT-20260101-001] dark_mode\n\n**Logged**: 2026-01-01\n"
    assert "feature request" in learnings.read(Document(wish, "FEATURE_REQUESTS.md"))[0].reason


@pytest.mark.parametrize(
    "starter",
    [
        "# Errors Log\n\nCommands that failed, and surprises.\n\n---\n",
        "# Learnings\n\n**Statuses**: a | b\n\n## States\n\n| A | Use |\n|-|-|\n| fix | Done |\n",
    ],
)
def test_a_starter_file_gives_no_lesson(starter):
    assert all(
        isinstance(found, Skip)
        for found in learnings.read(Document(starter, ".learnings/ERRORS.md"))
    )


def test_a_registry_scar():
    (entry,) = scar_registry.read(Document(samples.SCAR, "2026-02-03-port-already-taken.md"))
    lesson, record = entry.lesson, entry.record
    assert record.complete and (record.trigger, record.date) == ("user", "2026-02-03")
    assert lesson.mechanism == "Assumed that the default port was free."
    assert lesson.action == "List the listening ports before starting a container."
    assert (lesson.triggers, lesson.tools) == (("container port", "compose up"), ("docker",))
    assert (lesson.category, lesson.related) == (
        "assumption-without-validation",
        ("env-not-loaded",),
    )
    assert lesson.confidence is None and "0.9" in lesson.body


def test_meta_scars_and_strengths():
    meta = scar_registry.read(Document(samples.CLUSTERS, "clusters.md"))[0].lesson
    assert (meta.kind, meta.members) == ("meta", ("port-already-taken", "long-gone"))
    assert meta.mechanism == "Steps start before their preconditions are checked."
    assert meta.action == "List and verify preconditions first."
    strength = scar_registry.read(Document(samples.STRENGTHS, "strengths.md"))[0].lesson
    assert (strength.kind, strength.action) == ("strength", "Review without asking first")


def test_a_scar_cli_file_keeps_its_backslashes():
    lesson = scar_cli.read(Document(samples.LANDMINE, "0003-no-sleep.landmine.md"))[0].lesson
    assert (lesson.id, lesson.title) == ("no-sleep", "Sleeping in tests: the clock is shared")
    assert lesson.signature == Signature("regex", r"\btime\.sleep\(", paths=("tests/**",))
    assert lesson.action == "Never sleep in a test; advance the clock instead."


def test_mulch_rows():
    convention, failure, noise, broken = mulch.read(Document(samples.MULCH, "agents.jsonl"))
    assert (convention.lesson.title, convention.record) == ("Log in UTC", None)
    assert '{"status": "success"}' in convention.lesson.body
    assert failure.lesson.action == failure.record.fix == "Acknowledge before parsing."
    assert failure.lesson.paths == ("src/queue.ts",)
    assert "watchdog" in noise.reason
    assert broken == Skip("line 5", "not a JSON object")


def test_a_postmortem_keeps_its_story_out_of_the_lesson():
    (entry,) = postmortems.read(Document(samples.POSTMORTEM, "PM-7"))
    assert (entry.record.title, entry.record.date) == ("Checkout was down", "2021-06-22")
    assert entry.record.cause == "- Nothing watched the certificate's expiry"
    assert entry.record.fix == "- Renew automatically"
    for line in samples.POSTMORTEM.splitlines()[1:]:
        assert line.startswith("#") or line in entry.record.body
    assert entry.lesson.body == "- Alert on certificates thirty days before they expire"


def test_a_postmortem_in_japanese():
    text = (
        "# 画像が出ない\n\n| 項目 | 内容 |\n|---|---|\n| 発生日時 | 2026年4月12日 |\n\n"
        "## サマリー\n\n出ない。\n\n"
        "## タイムライン\n\n- 朝\n\n## 根本原因分析\n\n圧縮のため。\n\n## 教訓\n\n先に展開する。\n"
    )
    assert postmortems.detect(Document(text, "a.md"))
    (entry,) = postmortems.read(Document(text, "a.md"))
    assert (entry.record.date, entry.record.cause) == ("2026-04-12", "圧縮のため。")
    assert entry.lesson.action == "先に展開する。"


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("at 2026/3/4 noon", "2026-03-04"),
        ("fix-20260304", "2026-03-04"),
        ("March 4th, 2026", "2026-03-04"),
        ("4-Mar-2026", "2026-03-04"),
        ("25.03.2026", "2026-03-25"),
        ("03/04/2026", ""),
        ("2026-02-30 or 2026-03-01", "2026-03-01"),
        ("PM2022-006 2022-05-??", ""),
    ],
)
def test_dates_are_found_and_never_guessed(text, date):
    assert date_in(text) == date


def test_jsonl_round_trips_without_the_unpublished_keys():
    shared = {
        "title": "One\u2028line",
        "triggers": ("a, b", "c"),
        "signature": Signature("regex", " x$", fires_on=("a x",), passes_on=("b",)),
        "body": "Text\n\n    code",
    }
    hidden = {"source": "SECRET", "scope": "SECRET", "override": "SECRET", "imported": "SECRET"}
    line = jsonl.dump(Lesson("one", "SECRET", True, records=("SECRET",), **shared, **hidden))
    assert "SECRET" not in line and len(line.splitlines()) == 1
    assert json.loads(line)["layer"] == "rule"
    assert jsonl.read(Document(line, "a.jsonl"))[0].lesson == Lesson(
        "one", "", origin="imported", **shared
    )
    assert (
        "newer" in jsonl.read(Document('{"scar": 2, "id": "a", "title": "b"}', "a.jsonl"))[0].reason
    )


def test_what_went_well_is_not_a_postmortems_advice():
    text = (
        "# Outage 2026-01-02\n\n## Lessons learned\n\n### What went well\n\n- Paging worked.\n\n"
        "### What went wrong\n\n- Nobody had practised.\n\n### Where we got lucky\n\n- A holiday.\n"
    )
    (entry,) = postmortems.read(Document(text, "a.md"))
    assert (entry.lesson.action, entry.lesson.summary) == ("", "Nobody had practised.")
    assert "Paging" in entry.record.body and "Paging" not in entry.lesson.body


@pytest.mark.parametrize(
    "text",
    [
        "---\nroot_cause: One TTL.\nresolution: Added jitter.\n---\nIt fell over.\n",
        "## What happened?\nIt fell over.\n## What caused it?\nOne TTL.\n"
        "## How we fixed it\nAdded jitter.\n",
    ],
)
def test_a_postmortems_parts_under_other_names(text):
    assert postmortems.detect(Document(text, "postmortems/cache.md"))
    record = postmortems.read(Document(text, "cache.md"))[0].record
    assert record.happened == "It fell over."
    assert (record.cause, record.fix) == ("One TTL.", "Added jitter.")


def test_a_sites_own_page_is_no_postmortem():
    (found,) = postmortems.read(
        Document("---\nlayout: page\n---\nWe write things up.\n", "about.md")
    )
    assert found == Skip("", "not the report of an incident")


def test_a_scars_conditions_may_be_nested_lists():
    text = (
        "# Scar: a\n## Trigger Conditions\n- tools:\n  - git\n  - make\n- keywords:\n  - x\n  - y\n"
    )
    (entry,) = scar_registry.read(Document(text, "a.md"))
    assert (entry.lesson.tools, entry.lesson.triggers) == (("git", "make"), ("x", "y"))


def test_failure_memorys_fields_are_neither_a_title_nor_a_fix():
    (entry,) = learnings.read(
        Document("R: 2\nC: 0\nD: 1\n\nTests were skipped.\n", "OBS-20260105-001.md")
    )
    assert entry.record.title == "Tests were skipped"
    text = "### [ERR-20260105-001] A 429\n**Type**: API\n**Error**: 429\n**Resolution**: Pending\n"
    (entry,) = learnings.read(Document(text, "ERRORS.md"))
    assert (entry.record.trigger, entry.record.fix) == ("api", "")


def test_a_terminated_process_with_no_resolution_is_noise():
    row = {"type": "failure", "description": "Process terminated", "resolution": ""}
    rows = f"{json.dumps(row)}\n{json.dumps(row | {'resolution': 'Raise the limit.'})}"
    noise, kept = mulch.read(Document(rows, "a.jsonl"))
    assert "noise" in noise.reason and kept.lesson.action == "Raise the limit."


def test_a_pattern_about_watchdogs_is_not_noise():
    row = {"type": "pattern", "description": "Arm the timer first.", "tags": ["watchdog"]}
    (entry,) = mulch.read(Document(json.dumps(row), "a.jsonl"))
    assert entry.lesson.action == "Arm the timer first."
