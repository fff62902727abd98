import re

import pytest

from tests.checks.review.story import (
    BAD,
    ID,
    SIGNATURE,
    branch,
    codes,
    earned,
    lesson,
    move_by_hand,
    review,
)
from tests.support import Repo

LOWER = "format = 1\n[promotion]\nmin_recurrence = 1\n"


def test_every_kind_of_change_is_listed(repo):
    for name in ("same", "edited", "gone", "old-name"):
        repo.lesson(name)
    repo.lesson("secret", visibility="private")
    repo.write("a.ts", "")
    repo.lesson("sunk", folder="rules", override="Why not")
    earned(repo)
    branch(repo)
    repo.lesson("new", visibility="private")
    repo.lesson("edited", body="More.")
    repo.lesson("secret")
    repo.lesson("new-name", aliases=["old-name"])
    repo.git("rm", "-q", "brain/lessons/gone.md", "brain/lessons/old-name.md")
    repo.scar("demote", "sunk", code=0)
    move_by_hand(repo)
    report = review(repo, code=0)
    assert {change["id"]: change["changes"] for change in report["changes"]} == {
        "new": ["added"],
        "edited": ["changed"],
        "secret": ["made-public"],
        "gone": ["deleted"],
        "new-name": ["renamed", "changed"],
        "sunk": ["demoted"],
        ID: ["promoted"],
    }
    assert codes(report, "warning") == ["review.public-text", "review.rule-removed"]


def test_what_the_base_did_since_is_not_this_change(repo):
    branch(repo)
    repo.git("switch", "-q", "main")
    repo.lesson("later")
    repo.commit()
    repo.git("switch", "-q", "change")
    report = review(repo, code=0)
    assert report["changes"] == report["findings"] == []


def test_a_promotion_shows_its_evidence_and_how_much_came_with_it(repo):
    earned(repo, confirmers="a")
    repo.write("a.ts", BAD)
    branch(repo)
    repo.outcome(ID, "confirm", "a", day="2026-03-02")
    repo.outcome(ID, "dismiss")
    move_by_hand(repo)
    (case,) = review(repo, code=0)["promotions"]
    keys = ["recurrence", "confirmations", "confirmers", "confirmations_in_change", "dismissals"]
    assert [case[key] for key in keys] == [3, 2, 1, 1, 1]
    assert case["signature"]["proven"]
    assert case["backtest"]["hits"] == [{"path": "a.ts", "line": 1}]
    assert [row["subject"] for row in case["backtest"]["stopped"]] == ["Base"]


def test_the_bar_is_the_highest_of_base_and_head(repo):
    earned(repo)
    branch(repo)
    move_by_hand(repo)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write("scar.toml", "format = 1\n[promotion]\nmin_confirmers = 3\n")
    repo.commit()
    repo.git("switch", "-q", "change")
    assert review(repo, code=1)["promotions"][0]["missing"] == ["2 of 3 different confirmers"]


def test_lowering_the_bar_alone_is_called_out_and_passes(repo):
    branch(repo)
    repo.write("scar.toml", LOWER + "[leak]\nallow_emails = ['*@corp.test']\n")
    found = codes(review(repo, code=0), "warning")
    assert found == ["review.setting-changed", "review.threshold-lowered"]


def test_a_removed_term_is_called_out_and_still_counts(repo):
    branch(repo)
    repo.write("brain/denylist.txt", "")
    repo.lesson("told", body="It happened at Zorvane.")
    report = review(repo, code=1)
    assert codes(report, "error") == ["leak.term"]
    assert codes(report, "warning") == ["review.term-removed"]
    assert "zorvane" not in str(report).lower()


@pytest.mark.parametrize(
    ("change", "called"),
    [
        (None, ["review.signature-weakened"]),
        ({"paths": ["src/**/*.ts"]}, ["review.signature-weakened"]),
        ({"paths": ["**/*.ts", "!legacy"]}, ["review.signature-weakened"]),
        ({"pattern": "neverSeen", "fires_on": ["neverSeen"]}, ["review.signature-weakened"]),
        ({"pattern": r"now\.toISOString"}, ["review.signature-changed"]),
        ({"paths": ["*.{ts,js}"]}, []),
        ({"passes_on": ["other"]}, []),
    ],
)
def test_a_weakened_signature_is_called_out(repo, change, called):
    earned(repo, "rules")
    repo.write("src/a.ts", "")
    branch(repo)
    cited = list(repo.brain().lesson(ID).records)
    lesson(repo, "rules", records=cited, signature=change and SIGNATURE | change)
    assert codes(review(repo, code=0), "warning") == called


def test_overrides_waivers_and_tampered_outcomes_are_called_out(repo):
    lesson(repo)
    refute, harm, kept = (repo.outcome(ID, name) for name in ("refute", "harm", "help"))
    branch(repo)
    refute.unlink()
    harm.write_text(harm.read_text().replace("harm", "help"))
    kept.write_text(kept.read_text() + "\r\n")
    repo.scar("promote", ID, "--override", "Once was enough", code=0)
    repo.write("a.ts", f"// scar: allow {ID} the API wants UTC\n{BAD}// scar: allow ID reason\n")
    report = review(repo, code=0)
    called = ["new-waiver", "outcome-deleted", "outcome-edited", "override"]
    assert codes(report, "warning") == [f"review.{code}" for code in called]
    assert report["promotions"][0]["provisional"]


def test_the_gates_and_the_scan_judge_only_what_is_new(repo):
    earned(repo, "rules")
    repo.write("old.ts", BAD)
    repo.lesson("old-fault", title=None)
    branch(repo)
    assert review(repo)["passed"]
    repo.write("new.ts", BAD)
    repo.lesson("boastful", confidence="high")
    assert codes(review(repo, code=1), "error") == ["cap.over-ceiling", "scan.rule"]


@pytest.mark.parametrize("settings", [None, "format = = 1"])
def test_a_base_with_no_usable_settings_can_be_mended(tmp_path, settings):
    repo = Repo(tmp_path)
    if settings:
        repo.write("scar.toml", settings)
    branch(repo)
    earned(repo.with_brain(), "rules")
    assert review(repo, code=0)["changes"][0]["changes"] == ["added", "promoted", "made-public"]


def test_a_shallow_clone_or_unknown_base_says_how_to_fix_it(repo, tmp_path):
    branch(repo)
    repo.commit()
    assert "git fetch" in repo.scar("review", "--base", "nope", code=2).err
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    said = Repo(tmp_path / "shallow").scar("review", "--base", "HEAD", code=2).err
    assert "fetch-depth: 0" in said and "--unshallow" in said


def test_uncommitted_work_is_not_reviewed_and_it_says_so(repo):
    branch(repo)
    repo.commit()
    repo.lesson("draft")
    result = repo.scar("review", "--base", "main", code=0)
    assert "uncommitted" in result.err and "draft" not in result.out


def test_the_code_may_be_in_another_repository(repo, tmp_path):
    shop = Repo(tmp_path / "shop")
    shop.write("brain/a.ts", BAD)
    shop.commit("Shop code")
    earned(repo)
    branch(repo)
    move_by_hand(repo)
    repo.lesson("bank-secret", visibility="private", scope="bank", colour="red")
    report = review(repo, "--repo", shop.root, code=0)
    assert report["promotions"][0]["backtest"]["stopped"][0]["subject"] == "Shop code"
    shop.write("scar.toml", "format = 1\n")
    shop.write("b.ts", BAD)
    shop.commit("Start a brain")
    hits = review(repo, "--repo", shop.root, code=0)["promotions"][0]["backtest"]["hits"]
    assert [hit["path"] for hit in hits] == ["b.ts"], "that repository's brain is not its code"


def test_a_proof_that_failed_already_still_stops_a_promotion(repo):
    earned(repo, signature=SIGNATURE | {"passes_on": [BAD]})
    branch(repo)
    move_by_hand(repo)
    assert codes(review(repo, code=1), "error") == ["lint.signature-example"]


def test_a_rule_cannot_hide_behind_the_id_of_a_living_one(repo):
    earned(repo, "rules")
    branch(repo)
    repo.lesson("newcomer", folder="rules", aliases=[ID])
    assert [case["id"] for case in review(repo, code=1)["promotions"]] == ["newcomer"]


def test_a_waiver_is_called_out_in_a_file_that_git_will_not_diff(repo):
    earned(repo, "rules")
    branch(repo)
    repo.write("a.ts", f"// scar: allow {ID} trust me\n{BAD}".encode("utf-16"))
    assert codes(review(repo, code=0), "warning") == ["review.new-waiver"]


def test_in_a_public_repository_every_commit_is_checked(repo):
    (repo.root / "brain/denylist.txt").unlink()
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    repo.write(".scar/local/denylist.txt", "Zorvane\n")
    repo.write("old.ts", "// Zorvane\n")
    branch(repo)
    repo.write("a.ts", "// for Zorvane\n")
    repo.commit("Help Zorvane")
    repo.write("a.ts", "// for a client\n")
    report = review(repo, code=1)
    assert [(f["path"], f["code"]) for f in report["findings"]] == [
        ("a.ts", "leak.term"),
        ("commit message", "leak.term"),
    ]
    assert "zorvane" not in str(report).lower()


@pytest.mark.parametrize("form", ["text", "markdown", "json", "sarif", "github"])
def test_no_field_carries_a_records_words_or_name_into_the_report(repo, form):
    story = "the ledger melted down when the walrus batch ran twice overnight"
    body = f"## What happened\n{story}.\n## Cause\nCron.\n## Fix\nLock.\n"
    repo.record("hush-hush", body, title="Payroll walrus sank")
    repo.commit()
    repo.git("switch", "-qc", "change")
    private = {"visibility": "private", "triggers": ["one", "two"]}
    rule = {"folder": "rules", **private}
    repo.lesson("titled", title="Why payroll walrus sank", **private)
    repo.lesson(story.replace(" ", "-"), title="Plain", override="Costly", **rule)
    repo.lesson("quoted", override="Because the walrus batch ran twice, you see", **rule)
    repo.lesson("named", override="See hush-hush", **rule)
    repo.lesson("leaky", "At Zorvane.", title="When the walrus batch ran twice")
    repo.lesson("honest", title="Lock a nightly batch", override="It cost a release", **rule)
    repo.commit()
    result = repo.scar("review", "--base", "main", "--format", form, code=1)
    assert not re.search("walrus|hush|Zorvane", result.out + result.err)
    if form == "json":
        assert "Lock a nightly batch" in result.out and "It cost a release" in result.out
