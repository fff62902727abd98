import pytest

from tests.checks.review.story import BAD, ID, SIGNATURE, earned, lesson


def test_promotion_and_demotion_move_the_very_same_bytes(repo):
    source = earned(repo)
    saved = ("\ufeff" + source.read_text().replace("\n", "\r\n")).encode()
    source.unlink()
    source = repo.write(f"brain/lessons/time/{ID}.md", saved)
    repo.write("a.ts", BAD)
    repo.commit("Add the day key")
    told = repo.scar("promote", ID, code=0).out
    assert "| Independent records | 3 | at least 3 | yes |" in told and "Add the day key" in told
    assert (repo.root / f"brain/rules/time/{ID}.md").read_bytes() == saved and not source.exists()
    assert "a rule already" in repo.scar("promote", ID, code=1).err
    repo.scar("demote", ID, code=0)
    assert source.read_bytes() == saved
    assert "a lesson already" in repo.scar("demote", ID, code=1).err


def test_a_refusal_says_all_that_is_missing(repo):
    source = earned(repo, records=2, confirmers="a", signature="toISOString")
    repo.outcome(ID, "refute", "b")
    said = repo.scar("promote", ID, code=1).err
    lacks = ["2 of 3 independent records", "1 of 2 confirmations", "refuted", "not proven"]
    assert all(lack in said for lack in lacks) and source.exists()


def test_an_override_is_provisional_and_demotion_drops_it(repo):
    before = lesson(repo).read_text()
    repo.scar("promote", ID, "--override", " ", code=1)
    promoted = repo.json("promote", ID, "--override", "Cost: a release # twice")
    assert promoted["provisional"] and "provisional rule" in promoted["description"]
    assert repo.brain().lesson(ID).override == "Cost: a release # twice"
    repo.scar("check", code=0)
    assert repo.read(repo.json("demote", ID)["path"]) == before


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"signature": SIGNATURE | {"passes_on": [BAD]}}, "`passes_on` example 1"),
        ({"status": "retired"}, "retired"),
    ],
)
def test_what_no_override_excuses(repo, fields, why):
    lesson(repo, **fields)
    assert why in repo.scar("promote", ID, "--override", "Please", code=1).err


def test_a_failure_leaves_the_lesson_in_place(repo):
    source = earned(repo)
    repo.scar("promote", ID, "--repo", "nowhere", code=2)
    assert source.exists()


def test_the_description_names_no_client(repo):
    earned(repo, visibility="private", title="Zorvane lost a day")
    assert "zorvane" not in repo.scar("promote", ID, code=0).out.lower()
