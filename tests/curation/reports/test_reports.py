import re
import shlex

import pytest

from scar_tools.text.dates import today
from scar_tools.text.wording import inline


@pytest.fixture
def brain(repo):
    records = [repo.record("r1"), repo.record("r2"), repo.record("r3", date=today(-3))]
    repo.record("uncited", title="Zorvane called", date=today(-29))
    repo.lesson("earned", records=records, title="Pipes | and <b>")
    repo.lesson("fading", records=records[:2])
    repo.lesson("misleading")
    repo.lesson("dormant", visibility="private")
    repo.lesson("gone", status="retired")
    repo.lesson("pairing", kind="strength")
    repo.lesson("habit", kind="meta", members=["fading", "dormant"])
    repo.lesson("enforced", folder="rules", override="urgent")
    for author in "ab":
        repo.outcome("earned", "confirm", author)
        repo.outcome("earned", "help", author, day=today(-1))
    repo.outcome("earned", "noise", day=today(-1), time="08:00:00")  # replaced later that day
    repo.outcome("fading", "healed", day=today())
    repo.outcome("misleading", "harm", day=today(-2))
    repo.outcome("pairing", "help", day=today(-30))
    repo.outcome("pairing", "noise", "b", day="2026-03-31")
    return repo


def ids(rows):
    return [row["id"] for row in rows]


def test_status_counts_and_rates(brain):
    brain.scar("recall", "touch dormant", "--no-encoder")
    brain.scar("distill", "--submit", "-", stdin="not a draft", code=1)
    status = brain.json("status")
    assert list(status["counts"].values()) == [4, 4, 1, 1, 1, 1]
    assert status["recent"] == {
        "days": 30,
        "new_records": 2,
        "new_lessons": 0,
        "recalls": 1,
        "outcomes": {"help": 2, "healed": 1, "harm": 1},
    }
    assert status["inbox"] == {"waiting": 1, "kinds": {"refusal": 1}}
    assert (status["undistilled"], status["eligible"]) == (1, ["earned"])
    assert [(r["count"], r["of"]) for r in status["rates"].values()] == [(1, 6), (3, 6)]
    out = brain.scar("status", code=0).out
    assert re.search(r"3 +2 +0 +strong .* earned", out)
    assert all(rate["definition"] in out for rate in status["rates"].values())


def test_status_filters(brain):
    assert ids(brain.json("status", "--eligible")["lessons"]) == ["earned"]
    assert "fading" not in brain.scar("status", "--eligible").out
    recent = brain.json("status", "--recent")
    assert ids(recent["lessons"]) == ["earned", "fading", "misleading"]
    assert [record["title"] for record in recent["records"]][1:] == ["[redacted] called"]


def test_a_vote_under_a_former_id_is_recent_too(repo):
    repo.lesson("new-name", aliases=["old-name"])
    assert repo.json("status")["recent"]["outcomes"] == {}
    repo.outcome("old-name", "help", day=today())
    assert repo.json("status")["recent"]["outcomes"] == {"help": 1}


def test_index_has_a_table_for_each_kind_and_can_be_saved_in_the_brain(brain):
    assert {key: ids(rows) for key, rows in brain.json("index").items()} == {
        "rules": ["enforced"],
        "lessons": ["dormant", "earned", "fading", "misleading"],
        "meta_lessons": ["habit"],
        "strengths": ["pairing"],
        "retired": ["gone"],
    }
    out = brain.scar("index", code=0).out
    assert (
        r"| [earned](lessons/earned.md) | Pipes \| and \<b> |  | 0.9 high | strong | 3 | 2 | 0 |"
        in out
    )
    assert "50% (1 of 2)" in out and "Enforced (provisional)" in out
    brain.write("brain/index.md", out)
    assert brain.codes("lint") == []


def test_markdown_in_a_title_is_inert():
    assert inline("a [b](c)\n`<d>[0]` `e") == r"a \[b\](c) `<d>[0]` \`e"


def test_digest_sorts_lessons_and_its_commands_run(brain):
    digest = brain.json("digest")
    assert ids(digest["top"])[0] == "earned"
    topics = [ids(digest[key]) for key in ("healing", "sinking", "eligible")]
    assert topics == [["fading"], ["misleading"], ["earned"]]
    assert not {"fading", "misleading", "gone"} & set(ids(digest["top"]))
    commands = re.findall(r"`scar (learn fading [^`]+)`", brain.scar("digest", code=0).out)
    assert len(commands) == 2
    for command in commands:
        brain.scar(*shlex.split(command), code=0)


def test_digest_of_a_month(brain):
    march = brain.json("digest", "--month", "2026-3")
    assert (march["from"], march["to"]) == ("2026-03-01", "2026-03-31")
    assert march["outcomes"] == {"confirm": 2, "noise": 1}
    assert brain.json("digest", "--month")["from"] == today()[:8] + "01"
    assert brain.json("digest", "--month", "last")["to"] == today(-int(today()[8:]))
    assert "2026-02" in brain.scar("digest", "--month", "2026-13", code=2).err


@pytest.mark.parametrize("command", ["status", "index", "digest", "upkeep"])
def test_an_empty_brain_and_an_unreadable_lesson(repo, command):
    assert repo.scar(command, code=0).err == ""
    repo.write("brain/lessons/broken.md", "---\ntitle: x\n")
    assert "left out brain/lessons/broken.md" in repo.scar(command, code=0).err
