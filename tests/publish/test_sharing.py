"""What other repositories get of a brain: only what was shared, in its public form."""

import json

import pytest

from scar_tools.agents.tools import Tools
from tests.support import Repo

CHECK = {"pattern": "forever=True", "fires_on": ["f(forever=True)"], "passes_on": ["f()"]}


@pytest.fixture
def shop(repo, tmp_path):
    client = Repo(tmp_path / "shop")
    client.write("a.py", "retry(forever=True)\n")
    client.commit()
    repo.lesson("stale-cache", visibility="private")
    repo.lesson("no-forever", folder="rules", visibility="private", signature=CHECK, override="Now")
    repo.lesson("bank-hours", visibility="private", scope="bank")
    attached = repo.scar("attach", client.root, "--scope", "shop", code=0)
    assert "1 lesson and 1 rule are held back" in attached.out
    return client


def test_a_lesson_with_no_scope_stays_in_its_brain_until_it_is_shared(repo, shop):
    for command in ("check", "scan", "doctor"):
        assert shop.scar(command).out.count("1 lesson and 1 rule are held back") == 1
    assert "stale" not in shop.scar("list").out + shop.scar("recall", "stale cache again").out
    shop.scar("publish", "--share", "--all", code=1)
    repo.scar("publish", "--share", "bank-hours", code=1)

    shared = repo.json("publish", "--share", "--all", code=0)["lessons"]
    assert sorted(row["id"] for row in shared) == ["no-forever", "stale-cache"]
    assert "stale-cache" in shop.scar("list").out and "bank" not in shop.scar("list").out
    assert "held back" not in shop.scar("scan", code=1).out
    assert repo.scar("export", "--format", "jsonl").out == ""


def test_a_brain_can_share_all_that_has_no_scope(repo, shop):
    assert "stale-cache" not in shop.scar("list").out
    repo.write("scar.toml", "format = 1\nshared = true\n")
    assert "stale-cache" in shop.scar("list").out and "bank" not in shop.scar("list").out


def test_every_reader_outside_gets_the_one_public_form(repo, shop):
    repo.record("heron-payouts")
    link = "[the heron story](../records/heron-payouts.md)"
    repo.lesson(
        "heron-retries",
        f"See {link}, and [[stale-cache]].\n<!-- heron -->",
        title="Retries never end <!-- heron -->",
        action=f"Set a limit, as in {link}.",
        triggers=["retry a job", "rerun a job"],
        visibility="private",
        source="heron.md",
        always=True,
        signature=CHECK,
    )
    repo.scar("edit", "heron-retries", "--rename", "endless", code=0)
    repo.outcome("heron-retries", "confirm")
    seen = [repo.scar("publish", "endless", "--yes", code=0).out]
    repo.scar("edit", "endless", "--rename", "endless-retries", code=0)
    tools = Tools(None, str(shop.root))
    seen += [tools.context(), tools.recall("retry a job"), json.dumps(tools.evidence("endless"))]
    seen += [shop.scar(*words).out for words in (["show", "endless"], ["scan"], ["list"])]
    seen.append(exported := repo.scar("export", "--format", "jsonl").out)
    for text in seen:
        assert "endless" in text and "heron" not in text and "stale-cache" not in text
    assert json.loads(exported)["aliases"] == ["endless"]
    assert repo.json("show", "endless")["confirmations"] == 1


def test_a_clients_commit_holds_no_other_record_and_no_private_export(repo, shop):
    story = " ".join(f"word{n}" for n in range(25))
    repo.scar("publish", "--share", "stale-cache", code=0)
    shop.write("notes.md", f"Why\n\n{story}\n\n- Something else (stale-cache)\n")
    shop.git("add", "-A")
    for scope, codes in (("shop", []), ("bank", ["leak.record-text"]), ("", ["leak.record-text"])):
        repo.record("story", f"## What happened\n\n{story}", scope=scope)
        assert shop.codes("leak", "--staged") == codes
    repo.record("story", f"## What happened\n\n{story}", quotes=["told"])
    repo.lesson("told", story, records=["story"])
    for flags, codes in (([], []), (["--private"], ["leak.private-lesson"] * 2)):
        shop.scar("export", *flags, code=0)
        shop.scar("export", "--format", "jsonl", "--out", "all.jsonl", *flags, code=0)
        shop.git("add", "-A")
        assert shop.codes("leak", "--staged") == codes


def test_a_change_to_a_public_lesson_waits_for_a_yes(repo):
    repo.record("r", "## What happened\n\nheron_ledger broke")
    before = repo.lesson("one", action=None, origin="imported").read_text()
    reply = "---\nimproves: one\naction: Lock the table first.\n---\n"
    improve = ("distill", "--improve", "--submit", "-")
    assert "distill.not-approved" in str(repo.json(*improve, stdin=reply, code=1))
    assert "heron_ledger" in repo.scar("edit", "one", "--action", "Lock heron_ledger.", code=1).err
    assert repo.read("brain/lessons/one.md") == before
    repo.scar(*improve, "--yes", stdin=reply, code=0)
    assert "Lock the table" in repo.read("brain/lessons/one.md")
    repo.scar("edit", "one", "--action", "Lock heron_ledger.", "--yes", code=0)
    assert "heron_ledger" in repo.read("brain/lessons/one.md")


def test_several_lessons_have_one_preview_and_keep_their_links(repo):
    repo.lesson("one", "See [[two]].", visibility="private", related=["two"])
    repo.lesson("two", visibility="private")
    repo.lesson("three", "At Zorvane.", visibility="private")
    result = repo.scar("publish", "one", "two", "three", code=1)
    assert "See [[two]]." in result.out and "related: [two]" in result.out
    assert {n for n, facts in repo.brain().lessons.items() if facts.public} == {"one", "two"}


def test_shared_details_need_a_yes(repo):
    repo.record("r", "## What happened\n\nheron_ledger broke\n\n## Cause\n\nA\n\n## Fix\n\nB")
    repo.lesson("one", "Lock heron_ledger.", visibility="private")
    for flags in ([], ["--share"]):
        assert "--yes" in repo.scar("publish", "one", *flags, stdin="y\n", code=1).err
    assert "private" in repo.read("brain/lessons/one.md")
    assert repo.json("publish", "one", "--yes", code=0)["published"]
