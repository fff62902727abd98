"""A lesson whose claim is changed, and a lesson whose signature is new."""

import pytest

from scar_tools.brain.claims import claim_changed
from scar_tools.brain.formats.model import Lesson
from tests.checks.review import story
from tests.curation.distill.test_from_a_fix import BAD, GOOD, PATTERN, code, fix, teach


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        ("Always forward options.", "Never forward options.", True),
        ("Use lists, not tuples", "Use tuples, not lists", True),
        ("Call the synchronous client", "Call the asynchronous client", True),
        ("Test for x == 0", "Test for x != 0", True),
        ("Wait 100000 ms", "Wait 10000 ms", True),
        ("Increase the timeout", "Decrease the timeout", True),
        ("Forward the optoins", "forward `options`.", False),
        ("", "Forward options.", False),
    ],
)
def test_a_claim_changes_by_any_word_but_not_by_its_spelling(before, after, changed):
    assert claim_changed(Lesson("a", "", action=before), Lesson("a", "", action=after)) == changed


def test_review_and_show_name_the_confirmations_of_an_earlier_claim(repo):
    repo.lesson("proxy", action="Always forward options.")
    repo.outcome("proxy", "confirm")
    repo.outcome("proxy", "confirm", "b")
    repo.commit()
    assert repo.json("show", "proxy")["votes_before_change"] == {}
    repo.git("switch", "-qc", "pr")
    flags = ("--action", "Never forward options.", "--rename", "defaults")
    assert "keeps its 2 confirmations" in repo.scar("edit", "proxy", *flags, code=0).err
    assert "2 confirm came before the claim was changed in" in repo.scar("show", "defaults").out
    repo.commit()
    repo.outcome("defaults", "confirm", "c")
    repo.scar("edit", "defaults", "--trigger", "add an option", code=0)
    repo.commit()
    shown = repo.json("show", "defaults")
    assert (shown["confirmations"], shown["votes_before_change"]) == (3, {"confirm": 2})
    assert "Always forward options." in repo.scar("show", "defaults").out
    assert "review.claim-changed" in repo.codes("review", "--base", "main", severity="warning")


def test_review_runs_a_new_lessons_signature(repo):
    repo.write("zorvane.py", code(BAD))
    fix(repo, code(BAD), code(GOOD))
    repo.git("switch", "-qc", "pr")
    teach(repo, "--pattern", PATTERN, "--id", "chunks", code=0)
    repo.commit()
    (check,) = repo.json("review", "--base", "main")["signatures"]
    assert (check["id"], check["verified"], check["hits"][0]["line"]) == ("chunks", True, 5)
    for form in ("text", "markdown"):
        shown = repo.scar("review", "--base", "main", "--format", form).out
        assert "still in 1 place" in shown and "zorvane" not in shown
    repo.write("many.py", f"{BAD}\n" * 30)
    repo.commit()
    assert "review.signature-broad" in repo.codes("review", "--base", "main", severity="warning")
    assert repo.json("promote", "chunks", "--override", "Urgent")["signature"]["verified"]


def test_votes_in_the_same_commit_as_a_new_claim_may_be_on_the_old_one(repo):
    repo.lesson("proxy", action="Always forward options.")
    repo.commit()
    repo.outcome("proxy", "confirm")
    repo.scar("edit", "proxy", "--action", "Never forward options.", code=0)
    assert "1 confirm may have come before the claim" in repo.scar("show", "proxy").out
    repo.commit()
    repo.outcome("proxy", "confirm", "b")
    repo.commit()
    shown = repo.json("show", "proxy")
    assert (shown["votes_before_change"], shown["votes_with_change"]) == ({}, {"confirm": 1})


def test_a_backtest_names_the_commit_that_a_record_blames(repo):
    repo.write("chunks.py", code(BAD))
    repo.commit(subject := "Split the body into chunks for streaming")
    repo.write("chunks.py", code(GOOD))
    repo.commit("Stop ending it early")
    teach(repo, "--pattern", PATTERN, "--id", "chunks", code=0)
    repo.commit()
    (stopped,) = repo.json("promote", "chunks", "--override", "Urgent")["backtest"]["stopped"]
    assert stopped["subject"] == subject


def test_a_promotion_counts_only_confirmations_of_the_present_claim(repo):
    def confirm():
        for name in "ab":
            repo.become(name)
            repo.scar("learn", story.ID, "confirm", code=0)

    story.earned(repo, confirmers="")
    confirm()
    repo.scar("edit", story.ID, "--action", "Always build the key in UTC.", code=0)
    story.branch(repo)  # no commit has the first claim
    assert "2 confirmations of an earlier claim" in repo.scar("promote", story.ID, code=1).err
    assert not repo.json("show", story.ID)["eligible"]
    repo.scar("edit", story.ID, "--action", "Always build the key from local components.", code=0)
    for old in repo.root.glob("brain/outcomes/*/*"):  # or two votes could have the same second
        old.unlink()
    confirm()
    repo.commit()
    repo.scar("edit", story.ID, "--action", "Always build the key from local compnents", code=0)
    repo.scar("promote", story.ID, code=0)
    assert story.review(repo, code=0)["promotions"][0]["eligible"]


@pytest.mark.parametrize("folder", ["lessons", "rules"])
def test_the_gates_count_likewise_but_a_rule_stays_a_rule(repo, folder):
    story.earned(repo, folder)
    story.branch(repo)
    repo.scar("edit", story.ID, "--action", "Always build the key in UTC.", code=0)
    if folder == "lessons":
        story.move_by_hand(repo)
    repo.git("add", "-A")
    wanted = ["lint.rule-unearned"] if folder == "lessons" else []
    assert repo.codes("check", "--staged") == story.codes(story.review(repo), "error") == wanted


def test_a_change_that_was_merged_with_a_rename_is_placed_in_history(repo):
    repo.lesson("proxy", "A long body.\n" * 20, action="Always forward options.")
    repo.outcome("proxy", "confirm")
    story.branch(repo)
    repo.scar("edit", "proxy", "--rename", "options", code=0)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.scar("edit", "proxy", "--action", "Never forward options.", code=0)
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "change")
    assert "1 confirm came before the claim was changed on 2" in repo.scar("show", "options").out


@pytest.mark.parametrize("move", ["edit proxy --rename options", "promote proxy --override Why"])
def test_a_commit_of_half_a_move_is_stopped(repo, move):
    repo.lesson("proxy")
    repo.commit()
    repo.scar(*move.split(), code=0)
    repo.git("add", "-u")
    assert repo.codes("check", "--staged") == ["lint.move-unstaged"]
    assert "lint.move-unstaged" in "".join(repo.scar("check", "--hook", code=1)[1:])
    repo.git("add", "-A")
    repo.scar("check", "--staged", code=0)


def test_a_longer_conflict_marker_is_one_too(repo):
    repo.lesson("proxy", "<<<<<<<< HEAD:a.md\nOne\n========\nTwo\n>>>>>>>> other:b.md\n")
    assert repo.codes("lint") == ["lint.conflict-marker"]
