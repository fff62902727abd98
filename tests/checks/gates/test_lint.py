import os

import pytest

SIGNATURE = {"pattern": r"utcnow\(", "fires_on": ["utcnow()"], "passes_on": ["now(UTC)"]}


def test_a_sound_brain_is_quiet(repo):
    repo.lesson("sub/a", records=[repo.record("R One")], origin=None, mechanism="Because.")
    repo.lesson("b", related=["a"], signature=SIGNATURE)
    repo.outcome("a", "help")
    for litter in (".gitkeep", ".DS_Store", ".a.md.swp", "a.md~", "#a.md#", ".#a.md"):
        repo.write(f"brain/lessons/{litter}", "")
    assert repo.scar("check") == (0, "", "")
    assert repo.json("check") == {"findings": []}


def test_one_run_reports_everything(repo):
    repo.lesson("a", records=["gone"], confidence="high", body="Zorvane")
    repo.lesson("b", kind="meta", members=["gone"], aliases=["a"])
    repo.lesson("Two Words")
    repo.lesson("two_words", folder="lessons/deep")
    repo.write("brain/rules/check.markdown", "")
    repo.write("brain/lesson/c.md", "")
    repo.write("brain/lessons/big.md", "x" * (1024 * 1024 + 1))
    repo.write("brain/outcomes/a/1.json", "{")
    repo.write("brain/inbox/key/1.md", "---\nkind: rumour\nat: 2026-01-01\n---\n")
    assert repo.codes("check") == [
        "cap.over-ceiling",
        "leak.term",
        "leak.unreadable",
        "lint.alias-taken",
        "lint.duplicate-id",
        "lint.duplicate-id",
        "lint.invalid-kind",
        "lint.invalid-outcome",
        "lint.stray-file",
        "lint.stray-file",
        "lint.too-large",
        "lint.unknown-member",
        "lint.unknown-record",
    ]


def test_warnings_do_not_fail(repo):
    repo.lesson("a", related=["gone"], records=[repo.record("r", date="2999-01-01")])
    repo.outcome("a", "adored")
    repo.outcome("a", "confirm", via="mcp")
    repo.outcome("renamed", "help")
    assert repo.codes("lint", severity="warning", code=0) == [
        "lint.future-date",
        "lint.orphan-outcomes",
        "lint.person-only-outcome",
        "lint.unknown-outcome",
        "lint.unknown-related",
    ]


def test_a_future_record_does_not_revive_a_lesson(repo):
    repo.lesson("a", records=[repo.record("r", date="2999-01-01")])
    repo.outcome("a", "irrelevant")
    assert repo.json("show", "a")["confidence"] == 0.1


def test_a_meta_lesson_has_its_members_records_and_incomplete_ones_do_not_count(repo):
    repo.lesson("a", records=[repo.record("r1"), repo.record("r2", body="## Fix\nOnly.")])
    repo.lesson(
        "b", records=[repo.record("r3", incident="INC-1"), repo.record("r4", incident="inc 1")]
    )
    repo.lesson("m", kind="meta", members=["a", "b"], origin=None, mechanism="Both.")
    assert [repo.json("show", name)["recurrence"] for name in "abm"] == [1, 1, 2]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize("flags", [(), ("--staged",)])
def test_a_link_is_reported_and_never_followed(repo, flags):
    repo.lesson("a", folder="../secret", body="Zorvane")
    (repo.root / "brain/lessons").mkdir()
    (repo.root / "brain/lessons/a.md").symlink_to("../../secret/a.md")
    (repo.root / "brain/rules").symlink_to("../secret")
    repo.git("add", "-A")
    assert repo.codes("check", *flags) == ["lint.symlink"] * 2


def earn(repo, name):
    for author in "ab":
        repo.outcome(name, "confirm", author)
    return [repo.record(f"r{n}") for n in range(3)]


@pytest.mark.parametrize("flags", [(), ("--staged",)])
def test_a_rule_must_earn_its_arrival_and_later_only_decays(repo, flags):
    def codes(severity):
        repo.git("add", "-A")
        return repo.codes("lint", *flags, severity=severity)

    repo.lesson("a", folder="rules")
    assert codes("error") == ["lint.rule-unearned"]
    repo.lesson("a", folder="rules", records=earn(repo, "a"))
    assert codes("error") == codes("warning") == []
    repo.commit()
    repo.outcome("a", "refute", "c")
    assert (codes("error"), codes("warning")) == ([], ["lint.rule-decayed"])


def test_an_override_cannot_be_dropped_to_pass_as_earned(repo):
    repo.lesson("a", folder="rules", override="Too costly to wait.")
    repo.scar("check", code=0)
    repo.commit()
    repo.lesson("a", folder="rules")
    repo.git("add", "-A")
    assert repo.codes("lint", "--staged") == ["lint.rule-unearned"]


def test_a_rules_signature_must_be_proven(repo):
    repo.lesson("a", folder="rules", override="Now.", signature=r"utcnow\(")
    assert repo.codes("lint") == ["lint.signature-unproven"]


def test_an_old_fault_in_a_signature_blocks_its_promotion(repo):
    repo.lesson("a", signature=SIGNATURE | {"fires_on": ["today()"]}, override="Now.")
    repo.commit()
    repo.git("mv", "brain/lessons", "brain/rules")
    assert repo.codes("lint", "--staged") == ["lint.signature-example"]


def test_many_warnings_of_one_kind_are_counted_and_errors_are_not(repo):
    for number in range(12):
        repo.lesson(f"n{number}", colour="red", action=None)
    said = repo.scar("lint").out
    assert (said.count("missing-action]"), said.count("unknown key")) == (12, 10)
    assert "2 more warnings of [lint.unknown-key]" in said
    assert len(repo.json("lint")["findings"]) == 24
