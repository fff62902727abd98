import os
import time

import pytest

from scar_tools.brain.formats.record import record_body
from tests.curation.distill.samples import (
    UTC,
    WEBHOOK,
    asked,
    draft,
    model,
    reasons,
    submit,
    write_records,
)

ANSWER = """
import re
records = re.search(r"(?m)^records: .*", brief)[0]
print("Here you are:\\n```markdown\\n" + {!r}.replace("records: [booking]", records) + "```")
"""


def clusters(repo, *flags):
    return [sorted(brief["records"]) for brief in repo.json("distill", *flags)["briefs"]]


def test_records_of_one_mistake_share_a_brief_and_nothing_changes(repo):
    write_records(repo, UTC | WEBHOOK)
    repo.record(
        "other", record_body("The disk filled.", "Logs never rotate.", "Prune them."), title="Full"
    )
    repo.record("unfinished", "## What happened\n\nIt broke.")
    repo.commit()
    assert clusters(repo) == [sorted(UTC), sorted(WEBHOOK), ["other"]]
    assert repo.json("distill")["incomplete"] == ["unfinished"]
    out = repo.scar("distill", "--limit", "2", code=0).out
    assert UTC["report"][2] in out and "left out 1 brief" in out and "Prune" not in out
    assert repo.git("status", "--porcelain").out == ""


def test_a_test_runners_stock_words_join_nothing(repo):
    said = "Command: pytest -x tests\n\n```text\nFAILED short test summary info AssertionError\n```"
    repo.record("a", record_body(said, "Stale cache.", "Purge it."), title="Old prices")
    repo.record("b", record_body(said, "Wrong zone.", "Use local."), title="Early expiry")
    assert clusters(repo) == [["a"], ["b"]]


def test_one_incident_is_one_cluster(repo):
    repo.record("a", incident="INC-1")
    repo.record("b", incident="inc 1")
    assert clusters(repo) == [["a", "b"]]


def test_a_brief_holds_no_term_and_its_handle_can_be_cited(repo):
    repo.write("brain/denylist.txt", "Zorvane\nQuillon Freight\n")
    padding = "word " * 95
    body = record_body(f"{padding}Quillon\nFreight called.", "ZORVANE's clock.", "Mail a@quux.net.")
    repo.record("2026-02-14-outage-at-quillon", body, title="Outage at Quillon Freight")
    for flags in ((), ("--json",)):
        out = repo.scar("distill", *flags).out.lower()
        assert not any(word in out for word in ("zorvane", "quillon", "quux"))
    lesson = submit(repo, draft(records=clusters(repo)[0]), code=0)["id"]
    assert repo.brain().lesson(lesson).records == ("2026-02-14-outage-at-quillon",)
    assert "Nothing to distil" in repo.scar("distill", code=0).out


def test_a_covered_record_is_proposed_for_citing(repo):
    write_records(repo, UTC | WEBHOOK)
    lesson = submit(repo, draft())["id"]
    plan = repo.json("distill")
    proposed = sorted((c["lesson"], c["record"]) for c in plan["citations"])
    assert proposed == [(lesson, "coupon"), (lesson, "report")]
    assert clusters(repo) == [sorted(WEBHOOK)]
    assert f"scar distill --cite {lesson} coupon" in repo.scar("distill").out
    assert clusters(repo, "coupon") == [["coupon"]]
    assert repo.json("distill", "--cite", lesson, "coupon", "report")["recurrence"] == 3
    assert repo.json("distill")["citations"] == []


def test_a_model_answers_each_brief(repo, tmp_path):
    write_records(repo, UTC)
    command = model(tmp_path, ANSWER.format(draft()))
    (verdict,) = repo.json("distill", "--with", command, code=0)["drafts"]
    assert sorted(repo.brain().lesson(verdict["id"]).records) == sorted(UTC)
    repo.scar("distill", "--with", command, code=0)
    assert len(asked(tmp_path)) == 1


def test_a_refused_cluster_waits_until_its_records_change(repo, tmp_path):
    write_records(repo, UTC)
    command = model(tmp_path, ANSWER.format(draft(mechanism=None, kind="strength")))
    assert "lint.missing-mechanism" in repo.scar("distill", "--with", command, code=1).out
    assert "turned away" in repo.scar("distill", "--with", command, code=0).out
    assert len(asked(tmp_path)) == 1 and clusters(repo) == []
    assert clusters(repo, "--retry") == [sorted(UTC)]
    repo.write("brain/records/coupon.md", repo.read("brain/records/coupon.md") + "And Lima.\n")
    repo.scar("distill", "--with", command, code=1)
    assert len(asked(tmp_path)) == 2 and clusters(repo) == []


def test_a_brief_that_is_only_echoed_is_no_lesson(repo, tmp_path):
    write_records(repo, UTC)
    (verdict,) = repo.json("distill", "--with", model(tmp_path, "print(brief)"), code=1)["drafts"]
    assert verdict["result"] == "refused" and "lint.missing-title" in reasons(verdict)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("sys.exit('out of credit')", "exited with 1\n  out of credit"),
        ("print()", "printed nothing"),
        ("while True: print('y' * 999)", "over 1 MiB"),
        ("sys.stdout.buffer.write(b'\\xff\\x00\\xfe')", "is not UTF-8"),
    ],
)
def test_a_failing_command_is_an_error_and_no_refusal(repo, tmp_path, source, message):
    write_records(repo, UTC)
    assert message in repo.scar("distill", "--with", model(tmp_path, source), code=2).err
    assert clusters(repo) == [sorted(UTC)] and not (repo.root / "brain/inbox").exists()


@pytest.mark.skipif(os.name == "nt", reason="uses a POSIX shell")
def test_a_hang_is_ended_with_all_that_it_started(repo):
    write_records(repo, UTC)
    command = "(sleep 0.5; touch survived) & sleep 60"
    assert "--timeout" in repo.scar("distill", "--with", command, "--timeout", "0.1", code=2).err
    time.sleep(0.7)
    assert not (repo.root / "survived").exists() and clusters(repo) == [sorted(UTC)]


def test_three_lessons_of_a_category_give_a_broader_meta_lesson(repo):
    names = ["cache-keys", "clock-drift", "retry-storms"]
    for name in names:
        assert repo.json("distill")["briefs"] == []
        repo.lesson(name, category="overconfidence", records=[repo.record(f"of-{name}")])
    (brief,) = repo.json("distill")["briefs"]
    assert (brief["kind"], brief["members"]) == ("meta", names)
    meta = {"kind": "meta", "members": names, "records": None, "title": "Guessing beats us"}
    assert reasons(submit(repo, draft(**meta, triggers=None))) == ["lint.few-triggers"]
    name = submit(repo, draft(**meta, triggers=["estimate a risk", "skip a measurement"]))["id"]
    assert repo.json("show", name)["recurrence"] == 3
    for task in ("skip a measurement", "touch clock drift", "retry storms again"):
        assert name in [r["id"] for r in repo.json("recall", task, "--no-encoder")["results"]]
    assert repo.json("distill", "--retry")["briefs"] == []


def test_an_unreadable_record_is_reported(repo):
    repo.write("brain/records/broken.md", "---\ntitle: x\n")
    assert "left out brain/records/broken.md" in repo.scar("distill", code=0).err


@pytest.mark.parametrize(
    "flags",
    [["--with", " "], ["--with", "a", "--submit", "b"], ["--cite", "a"], ["--threshold", "0"]],
)
def test_flags_that_make_no_sense(repo, flags):
    assert flags[0] in repo.scar("distill", *flags, code=2).err
