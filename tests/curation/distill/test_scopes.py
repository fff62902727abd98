import pytest

from scar_tools.text.dates import today
from tests.curation.distill.samples import UTC, attach, draft, model, reasons, submit, write_records


@pytest.fixture(autouse=True)
def _two_clients(repo):
    write_records(repo, {"booking": UTC["booking"]}, scope="hotel", date=today())
    write_records(repo, {"coupon": UTC["coupon"]}, scope="shop", date=today())
    write_records(repo, {"report": UTC["report"]}, date=today())


def test_scopes_are_never_clustered_or_cited_together(repo):
    briefs = repo.json("distill")["briefs"]
    assert sorted(brief["records"] for brief in briefs) == [["booking"], ["coupon"], ["report"]]
    for other in ("coupon", "report"):
        assert reasons(submit(repo, draft(records=["booking", other]))) == ["distill.mixed-scopes"]
        assert "different scopes" in repo.scar("distill", "booking", other, code=1).err


def test_a_lesson_inherits_the_scope_of_its_records(repo):
    hotel = submit(repo, draft(scope="shop"), code=0)["id"]
    assert repo.brain().lesson(hotel).scope == "hotel"
    assert repo.json("distill")["citations"] == []
    assert "another scope" in repo.scar("distill", "--cite", hotel, "coupon", code=1).err
    # The shop is never served the hotel's lesson, so it may have its own.
    shop = submit(repo, draft(records=["coupon"], related=[hotel]), code=0)["id"]
    assert (repo.brain().lesson(shop).scope, repo.brain().lesson(shop).related) == ("shop", ())


def test_a_reply_cannot_move_to_another_scopes_records(repo, tmp_path):
    command = model(tmp_path, f"print({draft()!r})")
    (verdict,) = repo.json("distill", "coupon", "--with", command, code=1)["drafts"]
    assert reasons(verdict) == ["distill.mixed-scopes"]
    shown = attach(repo, "shop").scar("inbox", "show", verdict["inbox"], code=0).out
    assert "mixed-scopes" in shown and "booking" not in shown and "Greenwich" not in shown


def test_another_scopes_record_is_as_unknown_as_none(repo):
    shop = attach(repo, "shop")
    answers = [
        submit(shop, draft(records=[name]))["findings"] for name in ("booking", "report", "x")
    ]
    assert answers[0] == answers[1] == answers[2]
    assert shop.scar("anonymise", "booking", code=1).err == "scar: refused: no record `booking`\n"


def test_an_attached_repository_sees_nothing_of_other_scopes(repo):
    secret = {"visibility": "private", "category": "overconfidence", "tags": ["Minibar"]}
    for name in ("minibar-a", "minibar-b", "minibar-c"):
        repo.lesson(name, scope="hotel", paths=["minibar/**"], created=today(), **secret)
        repo.outcome(name, "irrelevant", day=today())
    repo.lesson("general-but-named", "At Zorvane's minibar.", **secret)
    repo.lesson("general", kind="meta", members=["minibar-a"], records=["booking"])
    repo.write("brain/records/minibar-broken.md", "no frontmatter")
    submit(repo, draft(title="Minibar", mechanism=None), code=1)
    shop = attach(repo, "shop")
    commands = ["distill", "status --recent", "status --all", "index", "digest", "upkeep --apply"]
    said = "".join(
        "".join(shop.scar(*command.split(), *flags, code=0)[1:])
        for command in commands
        for flags in ((), ("--json",))
    ).lower()
    assert "coupon" in said and "general" in said
    assert [
        word for word in ("minibar", "booking", "hotel", "daily", "zorvane") if word in said
    ] == []
    status = shop.json("status")
    assert (status["counts"]["records"], status["inbox"]["waiting"]) == (1, 0)
    assert status["recent"]["outcomes"] == {}
    assert repo.brain().lesson("minibar-a").status == "active"
