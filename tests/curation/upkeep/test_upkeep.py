import pytest

from scar_tools.brain import logs
from scar_tools.brain.writing.writer import Writer
from scar_tools.errors import Refusal
from tests.curation.distill.samples import attach

CLAIM = {
    "title": "A retried webhook repeats its side effects",
    "mechanism": "The sender tries again whenever the handler is slower than its timeout.",
    "action": "Store each event id and skip the ones that were seen.",
}
SIGNATURE = {"pattern": r"sleep\(", "fires_on": ["sleep(1)"], "passes_on": ["wait()"]}


def proposals(repo, kind, *flags, **options):
    found = repo.json("upkeep", "--only", kind, *flags, **options)["proposals"]
    return [(p["lessons"], p["automatic"]) for p in found]


@pytest.fixture
def twins(repo):
    repo.lesson("retries", "First story.", records=[repo.record("r1")], **CLAIM)
    reworded = CLAIM | {"action": "Store each event id, and drop the ones that were seen."}
    repo.lesson(
        "twice", "Second story.", records=[repo.record("r2")], aliases=["older"], **reworded
    )
    repo.lesson("unrelated", related=["twice"])
    repo.outcome("retries", "confirm", "a")
    repo.outcome("twice", "refute", "b")
    repo.outcome("retries", "help", "c")
    repo.outcome("retries", "help", "d")
    repo.outcome("older", "confirm", "e")
    repo.commit()
    return repo


def test_nothing_changes_without_apply(twins):
    assert "--apply will: merge it into `retries`" in twins.scar("upkeep", code=0).out
    assert twins.git("status", "--porcelain").out == ""


def test_a_merge_keeps_text_records_outcomes_and_ids(twins):
    twins.scar("upkeep", "--apply", code=0)
    changed = twins.git("status", "--porcelain").out.splitlines()
    assert changed == [" M brain/lessons/retries.md", " D brain/lessons/twice.md"]
    shown = twins.json("show", "older")
    assert [shown[key] for key in ("id", "recurrence", "confirmations", "disconfirmations")] == [
        "retries",
        2,
        2,
        1,
    ]
    kept = twins.read("brain/lessons/retries.md")
    assert all(
        text in kept for text in ("First story.", "Second story.", "drop the ones", "touch twice")
    )
    assert twins.json("check")["findings"] == []
    assert twins.scar("upkeep").out == "Nothing to propose.\n"


def test_a_merge_that_fails_half_way_is_undone(twins, monkeypatch):
    edit = Writer.edit

    def failing(self, path, changes=None, **options):
        if "aliases" in options.get("extend", {}):
            raise Refusal("no room")
        return edit(self, path, changes, **options)

    monkeypatch.setattr(Writer, "edit", failing)
    assert "not done: no room" in twins.scar("upkeep", "--apply", code=1).out
    assert twins.git("status", "--porcelain").out == ""


def test_three_copies_become_one(repo):
    for name in "abc":
        repo.lesson(name, f"Story {name}.", **CLAIM)
    repo.scar("upkeep", "--apply", code=0)
    (lesson,) = repo.brain().all_lessons()
    assert lesson.aliases == ("b", "c") and all(f"Story {name}." in lesson.body for name in "abc")


@pytest.mark.parametrize(
    "difference",
    [
        {"visibility": "private"},
        {"folder": "rules", "override": "urgent"},
        {"signature": SIGNATURE | {"pattern": r"sleep\(\d"}},
        {"action": "Never store each event id and skip the ones that were seen."},
        {"reviewer": "the payments team"},
        {"origin": "imported", "source": "notes/retries.md"},
    ],
)
def test_merges_that_are_left_to_a_person(repo, difference):
    repo.lesson("a", signature=SIGNATURE, **CLAIM)
    repo.lesson("b", **CLAIM | difference)
    repo.commit()
    assert [automatic for _, automatic in proposals(repo, "duplicate", "--apply")] == [False]
    assert repo.git("status", "--porcelain").out == ""


def test_each_scope_keeps_its_own_copy(repo):
    for scope in ("hotel", "shop"):
        repo.lesson(scope, scope=scope, visibility="private", **CLAIM)
    assert proposals(repo, "duplicate") == []


def test_a_spelling_of_a_tag_is_merged_and_a_lone_tag_stays(repo):
    repo.lesson("a", tags=["race-condition", "http"])
    repo.lesson("b", tags=["race-condition", "http"])
    repo.lesson("c", tags=["Race_Conditions", "https"])
    assert proposals(repo, "tag", "--apply") == [(["c"], True), (["c"], False)]
    assert repo.brain().lesson("c").tags == ("race-condition", "https")
    assert "used once: `https`" in repo.scar("upkeep").out


def test_paths_that_match_no_file(repo):
    repo.write("src/app/main.py", "")
    repo.write("old/gone.py", "")
    repo.commit()
    (repo.root / "old/gone.py").unlink()
    repo.lesson("fine", paths=["src/**/*.py", "{lib,src}/app", "*.py", "!docs/**"])
    repo.lesson("moved", paths=["src/app", "old/**"])
    repo.lesson("signed", signature=SIGNATURE | {"paths": ["**/*.rb"]})
    repo.lesson("clients", scope="shop", visibility="private", paths=["cart/**"])
    assert proposals(repo, "stale-path") == [(["moved"], False), (["signed"], False)]
    shop = attach(repo, "shop")
    shop.write("models/cart.rb", "")
    assert proposals(repo, "stale-path") == [(["clients"], False), (["moved"], False)]
    assert proposals(shop, "stale-path") == [(["clients"], False)]


def test_a_signature_is_noisy_by_its_share_of_false_alarms(repo):
    repo.lesson("sleepy", signature=SIGNATURE)
    for author in "abc":
        assert proposals(repo, "noisy-signature") == []
        repo.outcome("sleepy", "dismiss", author)
    hits = [{"lesson": "sleepy", "path": f"{n}.py", "text": "sleep(1)"} for n in range(20)]
    logs.append(repo.brain().project, "hits", *hits[:1] * 20)
    assert proposals(repo, "noisy-signature") == [(["sleepy"], False)]
    logs.append(repo.brain().project, "hits", *hits)
    assert proposals(repo, "noisy-signature") == []


def test_only_peoples_votes_retire_a_lesson(repo):
    for name in ("obsolete", "untrue", "voted-down", "healthy"):
        repo.lesson(name)
    repo.outcome("obsolete", "irrelevant")
    for author in "abc":
        repo.outcome("untrue", "refute", author)
        repo.outcome("voted-down", "harm", author, via="mcp")
        repo.outcome("healthy", "healed", author, via="mcp")
    expected = [(["obsolete"], True), (["untrue"], True), (["voted-down"], False)]
    assert proposals(repo, "retire", "--apply") == expected
    assert [one.status for one in repo.brain().all_lessons()] == [
        "active",
        "retired",
        "retired",
        "active",
    ]


def test_a_decayed_rule_is_proposed_and_never_demoted(repo):
    records = [repo.record(name) for name in "abc"]
    for name in ("sound", "doubted"):
        repo.lesson(name, folder="rules", records=records)
        repo.outcome(name, "confirm", "a")
        repo.outcome(name, "confirm", "b")
    repo.outcome("doubted", "refute", "c")
    repo.lesson("provisional", folder="rules", override="urgent")
    repo.commit()
    assert proposals(repo, "demote") == [(["doubted"], False)]
    assert "scar demote doubted" in repo.scar("upkeep", "--apply", code=0).out
    assert repo.git("status", "--porcelain").out == ""


def test_a_crowded_category_is_proposed_for_a_meta_lesson(repo):
    for name in ("ants", "bees", "cats"):
        repo.lesson(name, category="wrong-framing")
    assert proposals(repo, "meta") == [(["ants", "bees", "cats"], False)]
