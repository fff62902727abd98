"""From a lesson to a blocked commit, with a bare remote, real hooks and the action's own script."""

import json
import os
from pathlib import Path

import pytest

from tests.checks.review.story import ACTION, BAD, ID, earned, lesson, move_by_hand
from tests.checks.review.test_ci import review_step
from tests.support import Repo


@pytest.fixture
def team(tmp_path):
    remote = tmp_path / "remote.git"
    first = Repo(tmp_path / "first")
    first.git("init", "-q", "--bare", str(remote))
    first.git("remote", "add", "origin", str(remote))
    first.become("first")
    first.scar("init", "--private-repo", code=0)
    first.write("src/old.ts", BAD)
    first.commit("Begin")
    first.git("push", "-qu", "origin", "main")
    return first, remote


def clone(remote, name):
    folder = remote.parent / name
    Repo(remote.parent / "first").git("clone", "-q", str(remote), str(folder))
    repo = Repo(folder)
    repo.become(name)
    return repo


def commit(repo, message):
    """Through the hooks."""
    repo.git("add", "-A")
    return repo.git("commit", "-m", message, check=False)


def run_action(remote, branch, **inputs):
    """The action's review step on a pull request's merge commit: its result, summary and SARIF."""
    runner = clone(remote, f"runner-{branch}")
    runner.git("switch", "-q", "--detach")
    runner.git("merge", "-q", "--no-ff", "--no-edit", f"origin/{branch}")
    result, outputs = review_step(runner, BASE_BRANCH="main", **inputs)
    return result, runner.read(".git/summary"), json.loads(Path(outputs["sarif"]).read_text())


pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs bash")


@pytest.mark.parametrize("merge", ["--no-ff", "--squash"])
def test_a_lesson_becomes_a_rule_that_blocks_a_commit(team, merge):
    first, remote = team
    earned(first, confirmers="")
    first.scar("learn", ID, "confirm", code=0)
    first.commit("Learn")
    first.git("push", "-q")

    second = clone(remote, "second")
    second.git("switch", "-qc", "promote")
    assert "1 of 2 confirmations" in second.scar("promote", ID, code=1).err
    second.scar("learn", ID, "confirm", code=0)
    second.commit("Confirm")
    second.scar("promote", ID, code=0)
    second.commit("Promote")
    second.git("push", "-q", "origin", "promote")

    result, summary, _ = run_action(remote, "promote")
    assert result.code == 0, result
    assert "| People who confirmed | 2 |" in summary and "2 (1 in this same change)" in summary
    assert "Would have stopped 1 of the last 4 commits" in summary

    first.git("fetch", "-q")
    first.git("merge", "-q", merge, "--no-commit", "origin/promote")
    assert (merged := commit(first, "Merge")).code == 0, merged
    assert first.json("show", ID)["eligible"]

    first.write("src/new.ts", BAD)
    blocked = commit(first, "Repeat the mistake")
    assert blocked.code == 1 and "src/new.ts:1: error" in blocked.err and ACTION in blocked.err
    assert "old.ts" not in blocked.out + blocked.err
    first.write("src/new.ts", f"// scar: allow {ID} the API wants a UTC day\n{BAD}")
    assert commit(first, "Waive it").code == 0


@pytest.mark.parametrize("lowered", [False, True])
def test_an_unearned_promotion_fails_review(team, lowered):
    first, remote = team
    lesson(first)
    first.commit("Learn")
    first.git("push", "-q")
    first.git("switch", "-qc", "unearned")
    move_by_hand(first)
    if lowered:
        bar = "[promotion]\nmin_recurrence = 0\nmin_confirmations = 0\nmin_confirmers = 0\n"
        first.write("scar.toml", first.read("scar.toml") + bar)
    first.commit("Promote past the hooks")
    first.git("push", "-q", "origin", "unearned")
    result, summary, sarif = run_action(remote, "unearned", DENYLIST="Begin")
    assert result.code == 1 and f"::error file=brain/rules/{ID}.md" in result.out
    assert "0 of 3 independent records" in summary and "Begin" not in summary
    found = {row["ruleId"] for row in sarif["runs"][0]["results"]}
    assert "lint.rule-unearned" in found and ("review.threshold-lowered" in found) == lowered
