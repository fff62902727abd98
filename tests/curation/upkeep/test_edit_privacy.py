"""Changing a lesson shows no private code, scope or name to more readers."""

import pytest

from scar_tools.agents.tools import teach_reply
from scar_tools.curation.distill.teaching import Incident
from tests.curation.distill.test_from_a_fix import BAD, CAUSE, GOOD, PATTERN, WORDS, code, fix
from tests.support import Repo


@pytest.fixture
def record(repo):
    fix(repo, code(BAD), code(GOOD))
    return repo.json("record", "--commit", "HEAD", "--cause", CAUSE, "--scope", "shop")["id"]


READERS = [
    ({"visibility": "public", "scope": "shop"}, ()),
    ({"visibility": "private"}, ()),
    ({"visibility": "private", "scope": "bank"}, ()),
    ({"visibility": "private", "scope": "shop"}, (BAD,)),
]


@pytest.mark.parametrize(("fields", "examples"), READERS)
def test_an_edit_takes_examples_only_for_readers_who_may_see_the_fix(
    repo, record, fields, examples
):
    repo.lesson("chunks", records=[record], **fields)
    said = repo.scar("edit", "chunks", "--pattern", PATTERN, code=0)
    assert repo.brain().lesson("chunks").signature.fires_on == examples
    assert ("--fires-on" in said.err) == (not examples)
    assert "Verified" in said.out


@pytest.mark.parametrize(("fields", "examples"), READERS)
def test_an_improvement_neither_takes_nor_copies_such_examples(repo, record, fields, examples):
    repo.lesson("chunks", records=[record], **fields)
    reply = f"---\nimproves: chunks\nsignature:\n  pattern: '{PATTERN}'\n"
    repo.scar("distill", "--submit", "-", "--yes", stdin=f"{reply}---\n", code=0)
    assert repo.brain().lesson("chunks").signature.fires_on == examples
    repo.lesson("chunks", records=[record], **fields)
    copied = f"{reply}  fires_on: ['{BAD}']\n  passes_on: ['{GOOD}']\n---\n"
    verdict = repo.json("distill", "--submit", "-", stdin=copied.replace("]$", "] *$"))
    assert ("leak.record-text" in str(verdict)) == (not examples)


def test_an_edit_of_a_public_lesson_shows_what_it_now_shares_with_records(repo, record):
    repo.lesson("chunks")
    flags = ("--pattern", PATTERN, "--fires-on", BAD, "--passes-on", "return []")
    assert BAD in repo.scar("edit", "chunks", *flags, "--yes", code=0).err
    assert repo.scar("edit", "chunks", "--trigger", "stream a file", code=0).err == ""


def test_only_the_brains_own_repository_takes_a_lesson_out_of_its_scope(repo, tmp_path):
    repo.lesson("margins", visibility="private", scope="shop")
    text, shop = repo.read("brain/lessons/margins.md"), Repo(tmp_path / "shop")
    repo.scar("attach", shop.root, "--scope", "shop")
    for scope in ("bank", "''"):
        moved = text.replace('"shop"', "shop").replace("shop", scope)
        assert "other clients" in shop.scar("edit", "margins", "--file", "-", stdin=moved).err
    assert repo.read("brain/lessons/margins.md") == text
    shop.scar("edit", "margins", "--file", "-", stdin=f"{text}\nMore.\n", code=0)
    repo.scar("edit", "margins", "--file", "-", stdin=moved, code=0)
    assert "margins" not in shop.scar("list").out


def test_a_rename_takes_a_listed_name_off_the_site_and_loses_no_vote(repo):
    for name in ("zorvane-locks", "zorvane-queues"):
        repo.lesson(name, title="Take care", action="Do it.", triggers=["a b", "c d"])
    repo.outcome("zorvane-queues", "help")
    repo.scar("edit", "zorvane-locks", "--rename", "locks", code=0)
    assert "zorvane" not in repo.read("brain/lessons/locks.md")
    assert "votes" in repo.scar("edit", "zorvane-queues", "--rename", "queues", code=1).err
    assert sorted(repo.brain().lessons) == ["locks", "zorvane-queues"]


def test_a_public_repository_commits_nothing_of_a_private_lesson(repo):
    repo.write("scar.toml", "format = 1\nrepository = 'public'\n")
    (repo.root / "brain/denylist.txt").unlink()
    fix(repo, code(BAD), code(GOOD))
    repo.scar("teach", "--commit", "HEAD", *WORDS, code=0)
    assert "(private record" in repo.scar("show", repo.records()[0].id).out
    fields = {"title": "Close each socket", "mechanism": "They pile up.", "action": "Close it."}
    fields["triggers"] = ["open a socket", "add a client"]
    incident = Incident("", None, "The worker ran out of handles.", "Closed them.")
    teach_reply(repo.brain(), fields, incident, "", True)
    assert len(repo.records()) == 2 and repo.git("status", "--porcelain").out == ""


def test_a_piped_preview_does_not_print_a_record_id_that_holds_a_listed_name(repo):
    repo.record("zorvane-depot", "## What happened\n\nThe depot_ledger table was locked.\n")
    repo.lesson("locks", "Mind depot_ledger.", visibility="private")
    said = repo.scar("publish", "locks", "--dry-run", code=0).out
    assert "depot_ledger  (record-" in said and "zorvane" not in said
