"""A review judges the merge: which rules are in force, what they reach, and what a reader sees."""

import json

import pytest

from scar_tools.brain.attachments import Attachment, write_attachments
from scar_tools.checks.review import sarif
from tests.checks.review.story import BAD, GOOD, ID, SIGNATURE, branch, codes, lesson, review
from tests.curation.distill import test_from_a_fix as taught
from tests.support import Repo


def rule(repo, **signature):
    return lesson(repo, "rules", override="Costly", signature=SIGNATURE | signature)


def on_main(repo, change):
    repo.commit()
    repo.git("switch", "-q", "main")
    change()
    repo.commit()
    repo.git("switch", "-q", "change")


@pytest.mark.parametrize("how", [f"demote {ID}", f"edit {ID} --retire", "narrow", "delete"])
def test_a_change_cannot_lift_a_rule_and_break_it(repo, how):
    path = rule(repo)
    branch(repo)
    if how == "narrow":
        rule(repo, paths=["old/**"])
    elif how == "delete":
        path.unlink()
    else:
        repo.scar(*how.split(), code=0)
    repo.write("a.ts", BAD)
    (hit,) = (f for f in review(repo, code=1)["findings"] if f["path"] == "a.ts")
    assert hit["code"] == "scan.rule" and "as the base has it" in hit["message"]


def test_a_branch_is_held_to_the_rules_that_the_base_has_now(repo):
    branch(repo)
    repo.write("a.ts", f"{BAD}// scar: allow {ID} the API wants UTC\n{BAD}")
    on_main(repo, lambda: rule(repo))
    report = review(repo, code=1)
    assert codes(report, "error") + codes(report, "warning") == ["scan.rule", "review.new-waiver"]


def test_a_rule_that_the_base_has_demoted_since_only_warns(repo):
    rule(repo)
    branch(repo)
    repo.write("a.ts", BAD)
    on_main(repo, lambda: repo.scar("demote", ID, code=0))
    (warning,) = review(repo, code=0)["findings"]
    assert warning["code"] == "scan.lesson" and warning["message"].startswith("Utc day. Do: Build")


def test_no_commit_is_no_pass(repo):
    branch(repo)
    assert "nothing to review" in repo.scar("review", "--base", "main", code=2).err
    on_main(repo, lambda: repo.git("merge", "-q", "change"))
    repo.scar("review", "--base", "main", code=2)


def test_in_an_attached_repository_its_own_branch_is_reviewed(repo, tmp_path):
    rule(repo)
    repo.lesson("bank-secret", visibility="private", scope="bank", signature=SIGNATURE)
    shop = Repo(tmp_path / "shop")
    shop.write("old.ts", BAD)
    branch(shop)
    write_attachments([Attachment(str(shop.root), str(repo.root), "shop")])
    shop.write("new.ts", f"call()\n{BAD}// Zorvane\n")
    report = review(shop, code=1)
    found = [(f["path"], f["line"], f["code"]) for f in report["findings"]]
    assert found == [("new.ts", 2, "scan.rule"), ("new.ts", 3, "leak.term")]
    assert "bank" not in str(report)


def test_chosen_warnings_fail_even_if_the_change_takes_them_off_the_list(repo):
    rule(repo)
    repo.write("scar.toml", '[review]\nfail_on = ["review.new-waiver"]\n')
    branch(repo)
    repo.write("scar.toml", "")
    repo.write("a.ts", f"// scar: allow {ID} trust me\n{BAD}")
    report = review(repo, code=1)
    assert codes(report, "error") == ["review.new-waiver"]
    assert codes(report, "warning") == ["review.setting-changed"]
    repo.write("scar.toml", '[review]\nfail_on = ["review.new-waver"]\n')
    assert "review.new-waiver" in repo.scar("lint", code=2).err


def test_a_new_rule_says_how_many_files_it_covers(repo):
    branch(repo)
    repo.write("LICENSE", "Free")
    rule(repo, kind="ast", language="typescript", pattern="$D.toISOString()", paths=[])
    assert "review.rule-covers-nothing" in codes(review(repo, code=0), "warning")
    repo.write("a.ts", GOOD)
    repo.write("b.vue", f'<script lang="ts">{GOOD}</script>')
    report = review(repo, code=0)
    assert (report["promotions"][0]["files"], codes(report, "warning")) == (2, ["review.override"])


@pytest.mark.parametrize(
    ("command", "paths", "called"),
    [
        ("mv src/a.ts a.ts", ["src"], ["review.moved-out-of-rule"]),
        ("mv src/a.ts src/c.ts", ["src"], []),
        ("mv src app", ["src", "app"], []),
        ("rm src/a.ts", ["src"], []),
        ("rm -r src", ["src"], ["review.rule-covers-nothing"]),
    ],
)
def test_files_that_leave_a_rules_reach_are_called_out(repo, command, paths, called):
    rule(repo, paths=["src"])
    repo.write("src/a.ts", GOOD)
    repo.write("src/b.ts", "other()\n")
    branch(repo)
    repo.git(*command.split())
    rule(repo, paths=paths)
    report = review(repo, code=0)
    assert codes(report, "warning") == called
    assert all("(Utc day)" in finding["message"] for finding in report["findings"])


def test_a_changed_pattern_stands_beside_the_old_one(repo):
    rule(repo)
    branch(repo)
    rule(repo, pattern="toISOString")
    assert review(repo)["revisions"][0]["previous"]["pattern"] == SIGNATURE["pattern"]
    text = repo.scar("review", "--base", "main").out
    assert f"Old pattern  {SIGNATURE['pattern']}\n  Pattern      toISOString\n" in text
    assert "Old paths" not in text


@pytest.mark.parametrize("history", ["kept", "squashed", "foreign"])
def test_examples_and_fixes_are_shown_if_they_are_this_repositorys_code(repo, history):
    before = repo.commit("Start")
    taught.fix(repo, taught.code(BAD), taught.code(GOOD))
    taught.teach(repo, "--pattern", SIGNATURE["pattern"], "--id", "chunks", code=0)
    if history != "kept":
        repo.git("reset", "-q", "--soft", "HEAD~" if history == "squashed" else before)
    if history == "foreign":
        repo.git("rm", "-qf", "*.py")
    branch(repo)
    repo.scar("promote", "chunks", "--override", "Costly", code=0)
    (case,) = review(repo, code=0)["promotions"]
    (fix,) = case["fixes"]
    assert fix["verified"] and bool(fix["commit"]) == (history == "kept")
    for part in (fix["diff"], *case["signature"]["examples"]["fires_on"]):
        assert (BAD.strip() in part) == (history != "foreign")


def test_of_a_long_fix_the_part_that_the_check_catches_is_shown(repo):
    before, after = ("".join(f"{name}{n} = {n}\n" for n in range(8)) for name in ("old", "new"))
    repo.commit("Start")
    taught.fix(repo, before + taught.code(BAD), after + taught.code(GOOD))
    taught.teach(repo, "--pattern", SIGNATURE["pattern"], "--id", "chunks", code=0)
    said = repo.scar("promote", "chunks", "--override", "Costly", code=0).out
    change = said.partition("Its change")[2]
    assert BAD.strip() in change and GOOD.strip() in change and "old0" not in change


def test_sarif_has_a_rule_for_each_rule_and_keeps_errors_within_its_limit(repo, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 2)
    rule(repo)
    repo.lesson("twin", folder="rules", override="Costly", signature=SIGNATURE)
    repo.lesson("a-hint", signature=SIGNATURE)
    branch(repo)
    repo.write("a.ts", BAD)
    repo.commit()
    (run,) = json.loads(repo.scar("review", "--base=main", "--format=sarif").out)["runs"]
    titles = {one["id"]: one["shortDescription"]["text"] for one in run["tool"]["driver"]["rules"]}
    assert titles == {"scan.rule/twin": "Twin", f"scan.rule/{ID}": "Utc day"}
    assert sorted(result["ruleId"] for result in run["results"]) == sorted(titles)
    assert "1 more" in str(run["invocations"])


def test_a_changed_ast_rule_or_rewrite_is_a_changed_check(repo):
    def with_rule(fix, **more):
        found = {"pattern": "$D.toISOString()", **more}
        rule(repo, kind="ast", language="typescript", pattern="", rule=found, fix=fix)

    with_rule("localDay($D)")
    repo.write("a.ts", GOOD)
    branch(repo)
    with_rule("dayOf($D)", regex="^now")
    report = review(repo)
    assert codes(report, "warning") == ["review.signature-changed"]
    old, new = (report["revisions"][0][key] for key in ("previous", "signature"))
    assert "^now" in new["pattern"] and "^now" not in old["pattern"]
    assert (old["fix"], new["fix"]) == ("localDay($D)", "dayOf($D)")
