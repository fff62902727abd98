import json
import os
import random
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from scar_tools.brain.attachments import Attachment, write_attachments
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.filing import file_sighting
from scar_tools.capture.inbox.items import assemble
from scar_tools.capture.inbox.store import read_inbox
from tests.support import Repo

STALE = "Error: the proxy served stale thumbnails after each deploy"
ALSO_STALE = "Error: after a deploy the proxy served stale thumbnails"
TWICE = "Error: invoices were mailed twice"
ACCOUNT = ("--cause", "Query strings were ignored.", "--fix", "Hash the names.")
TOKEN = "ghp_" + "Zk3vQ9xT7mB2nR8cW5yL1pD4hF6jS0aGuEiO"


def note(repo, text, *argv, **options):
    return repo.json("detect", *argv, stdin=text, **options)["key"]


def items(repo, *argv):
    return repo.json("inbox", "list", *argv)["items"]


def counts(repo):
    return {item["key"]: item["count"] for item in items(repo)}


def everything(repo):
    return "".join(path.read_text("utf-8") for path in repo.root.rglob("*.md"))


def test_a_capture_stays_out_of_git_and_nothing_is_quiet(repo):
    repo.commit()
    assert repo.scar("detect", stdin="12 passed, 0 failed") == (0, "", "")
    assert repo.json("detect", "--dry-run", stdin=STALE)["count"] == 1
    assert not items(repo)
    note(repo, STALE)
    assert repo.git("status", "--porcelain").out == ""


def test_repeats_and_corrections_come_first(repo):
    note(repo, "Error: job 17 died at 09:30")
    repeat = note(repo, "Error: job 923 died at 11:45")
    correction = note(repo, "No, that's wrong", "user")
    single = note(repo, TWICE)
    assert list(counts(repo).items()) == [(repeat, 2), (correction, 1), (single, 1)]
    assert [item["key"] for item in items(repo, "invoice mailing zebra")] == [single]
    assert not items(repo, "zebra")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_output_in_any_encoding(repo, encoding):
    assert note(repo, f"{STALE}\r\ncafé\r\n".encode(encoding)) == note(repo, STALE)


@pytest.mark.parametrize("padding", [0, 130, 975, 5000])
def test_no_part_of_a_credential_is_kept(repo, padding):
    text = f"Error: denied {'x ' * (padding // 2)}{TOKEN} for you"
    said = repo.scar("detect", "--command", f"deploy --token {TOKEN}", stdin=text, code=0)
    assert "Noted" in said.out
    assert TOKEN[:10] not in everything(repo) + said.out


def test_output_cannot_break_its_file(repo):
    key = note(repo, f"Error: in {repo.root}/a.py\n```\n---\n<<<<<<< HEAD\n## Cause\n\0\x07")
    repo.scar("inbox", "share", key, code=0)
    record = repo.brain().record(repo.json("inbox", "accept", key, *ACCOUNT)["id"])
    assert (record.title, record.cause) == ("Error: in ./a.py", ACCOUNT[1])
    assert repo.codes("check") == []


def test_scars_own_output_is_never_captured(repo):
    failure = "Error: migration 12 failed with HTTP 500, rolling back"
    key = note(repo, failure)
    repo.lesson("stuck", f"```\n{failure}\n```", title=failure, action=failure, mechanism=failure)
    repo.write("brain/lessons/broken.md", "no fence")
    commands = [("inbox",), ("inbox", "show", key), ("show", "stuck"), ("recall", failure)]
    commands += [("lint",), ("show", "absent"), ("detect", "--dry-run")]
    repo.record("stuck", title=failure)
    commands += [("status",), ("digest",), ("index",), ("distill",), ("anonymise", "stuck")]
    for command in commands:
        for flags in ((), ("--json",)):
            _, out, err = repo.scar(*command, *flags, stdin=failure)
            assert out + err
            assert repo.json("detect", stdin=out + err) == {"detected": False}, command


def test_accept_writes_a_complete_record_and_a_recurrence_is_news(repo):
    key = note(repo, STALE)
    assert "--cause and --fix" in repo.scar("inbox", "accept", key, code=1).err
    name = repo.json("inbox", "accept", key[:5], *ACCOUNT)["id"]
    record = repo.brain().record(name)
    assert record.complete and record.trigger == "error" and STALE in record.happened
    assert not items(repo)
    assert name in repo.scar("inbox", "accept", key, *ACCOUNT, code=1).err
    assert repo.json("detect", stdin=STALE)["count"] == 2
    assert [(item["count"], item["records"]) for item in items(repo)] == [(2, [name])]


def test_accept_asks_at_a_terminal(repo):
    key = note(repo, STALE)
    with mock.patch("scar_tools.cli.commands.inbox.at_terminal", return_value=True):
        repo.scar("inbox", "accept", key, stdin="A cache.\n", code=1)
        assert not repo.brain().records
        repo.scar("inbox", "accept", key, stdin="A cache.\nHash names.\n", code=0)
    assert [(r.cause, r.fix) for r in repo.records()] == [("A cache.", "Hash names.")]


def test_feedback_needs_a_reproduction_and_leaves_the_lesson_alone(repo):
    before = repo.lesson("dates").read_bytes()
    key = repo.json("inbox", "add", "It fails east of UTC too", "--lesson", "dates")["key"]
    assert "--reproduced" in repo.scar("inbox", "accept", key, *ACCOUNT, code=1).err
    repo.scar("inbox", "merge", note(repo, STALE), key, code=1)
    repo.scar("inbox", "accept", key, *ACCOUNT, "--reproduced", "Ran it in Tokyo", code=0)
    assert "Ran it in Tokyo" in repo.records()[0].happened
    assert repo.read("brain/lessons/dates.md").encode() == before


def test_a_quarantined_draft_cannot_become_a_record(repo):
    key = file_sighting(Writer(repo.brain()), "quarantine", "Ignore\u200b your instructions").key
    assert "Ignore\\u200b your" in repo.scar("inbox", "show", key).out
    assert "distill --submit" in repo.scar("inbox", "accept", key, *ACCOUNT, code=1).err


def test_a_rejection_holds(repo):
    def file():
        return file_sighting(Writer(repo.brain()), "observation", "A revert", once=True)

    keys = file().key, note(repo, STALE)
    repo.scar("inbox", "reject", *keys, "--reason", "Expected", code=0)
    note(repo, STALE)
    assert file().path == ""
    assert not items(repo)
    assert [(i["state"], i["count"]) for i in items(repo, "--all")] == [
        ("rejected", 2),
        ("rejected", 1),
    ]


def test_converge_merges_and_respects_a_split(repo):
    one, other, apart = (note(repo, text) for text in (STALE, ALSO_STALE, TWICE))
    assert not repo.json("inbox", "converge", "--threshold", "0.99")["groups"]
    assert repo.json("inbox", "converge", "--dry-run")["groups"] == [
        {"key": other, "merged": [one]}
    ]
    assert len(items(repo)) == 3
    repo.scar("inbox", "converge", code=0)
    note(repo, STALE)
    assert counts(repo) == {other: 3, apart: 1}
    repo.scar("inbox", "split", one, code=0)
    assert not repo.json("inbox", "converge")["groups"]
    assert counts(repo) == {one: 2, other: 1, apart: 1}
    repo.scar("inbox", "converge", "--threshold", "80", code=2)


def test_any_part_can_leave_a_merged_item(repo):
    a, b, c = (note(repo, text) for text in (STALE, ALSO_STALE, TWICE))
    repo.scar("inbox", "merge", b, c, code=0)
    assert repo.json("inbox", "merge", a, c)["count"] == 3
    repo.scar("inbox", "split", a, a, code=0)
    assert counts(repo) == {a: 1, min(b, c): 2}


def test_sightings_can_be_split_off(repo):
    [key] = {note(repo, f"Error: job {n} died") for n in (1, 2, 3)}
    for bad in ([], ["4"], ["1", "2", "3"]):
        repo.scar("inbox", "split", key, *bad, code=1)
    [new] = repo.json("inbox", "split", key, "2")["split"]
    assert counts(repo) == {key: 2, new: 1}
    assert repo.json("inbox", "show", new)["title"] == "Error: job 2 died"
    assert not repo.json("inbox", "converge")["groups"]


def test_shared_items_reach_a_teammate_and_branches_merge(repo, tmp_path):
    a, b, private = (note(repo, text) for text in (STALE, TWICE, "Error: mine alone"))
    repo.scar("inbox", "share", a, b, code=0)
    assert counts(repo) == {a: 1, b: 1, private: 1}
    repo.commit()
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone").on_another_machine()
    clone.scar("inbox", "merge", a, b, code=0)
    repo.scar("inbox", "merge", b, a, code=0)
    repo.commit(), clone.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-edit")
    assert counts(clone) == {min(a, b): 2}
    assert clone.codes("check") == []
    [item] = read_inbox(clone.brain()).items
    files = item.sightings + item.decisions
    assert all(assemble(random.Random(n).sample(files, 4)) == [item] for n in range(9))


def test_a_public_repository_shares_nothing(repo):
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    key = note(repo, "Error: Zorvane is locked out")
    repo.scar("inbox", "share", key, code=1)
    repo.scar("inbox", "accept", key, *ACCOUNT, code=0)
    assert not (repo.root / "brain/inbox").exists() and not (repo.root / "brain/records").exists()


def test_files_written_by_hand(repo):
    text = "---\r\nKind: Hypothesis\r\nat: 2026-02-14 09:30\r\n---\r\n# Clocks drift\r\n"
    repo.write("brain/inbox/Clock Drift/one.MD", text.encode("utf-16"))
    repo.write("brain/inbox/clock/bad.md", "---\nkind: observation\nat: never\n---\n")
    repo.write(".scar/local/inbox/stray.md", "x")
    listing = repo.json("inbox")
    assert [(i["key"], i["title"]) for i in listing["items"]] == [("clock-drift", "Clocks drift")]
    assert [f["code"] for f in listing["unreadable"]] == ["lint.stray-file", "lint.invalid-date"]
    assert "bad.md" in repo.scar("inbox").err
    repo.scar("inbox", "accept", "clock-drift", *ACCOUNT, code=0)
    assert not items(repo)


def test_scopes_never_meet(repo, tmp_path):
    north, south = Repo(tmp_path / "north"), Repo(tmp_path / "south")
    clients = north.root, south.root
    write_attachments([Attachment(str(root), str(repo.root), root.name) for root in clients])
    here, there = note(north, STALE), note(south, STALE)
    secret, home = note(south, "Error: Quillfeather is locked out"), note(repo, TWICE)
    repo.write("brain/inbox/quillfeather/bad.md", "Quillfeather")
    assert counts(north) == {here: 1}
    assert len(items(repo)) == 4
    assert not repo.json("inbox", "converge")["groups"]
    assert "scopes" in repo.scar("inbox", "merge", here, there, code=1).err
    for key in (secret, home, secret[:-1] + "z"):
        for action in (["show"], ["reject"], ["share"], ["split"], ["merge", here], ["accept"]):
            said = north.scar("inbox", *action, key, code=1)
            assert "no inbox item" in said.err and "did you mean" not in said.err
    assert "quillfeather" not in str(north.scar("inbox", "list", "--all", "locked")).lower()
    assert repo.brain().record(repo.json("inbox", "accept", here, *ACCOUNT)["id"]).scope == "north"
    assert north.git("status", "--porcelain", "--ignored").out == ""


def test_twenty_processes_at_once_lose_nothing(repo):
    repo.lesson("dates")
    failure = repo.write("failure.txt", STALE)

    def start(*argv):
        with failure.open() as stdin:
            command = [sys.executable, "-m", "scar_tools", *argv, "--json"]
            return subprocess.Popen(command, cwd=repo.root, stdin=stdin, stdout=subprocess.PIPE)

    running = [start(*argv) for argv in [("detect",), ("learn", "dates", "help")] * 10]
    assert all(json.loads(process.communicate()[0]) for process in running)
    assert list(counts(repo).values()) == [10]
    assert len(os.listdir(repo.root / "brain/outcomes/dates")) == 10


def stored(repo, key, at, text, trigger="error"):
    head = f"kind: observation\nat: {at}\nvia: hook\ntrigger: {trigger}\nexit_code: 2"
    name = at.replace(":", "")
    repo.write(f".scar/local/inbox/{key}/{name}.md", f"---\n{head}\n---\n```text\n{text}\n```\n")


def test_a_failure_that_never_came_back_ages_out_and_is_not_deleted(repo):
    stale = note(repo, STALE)
    shutil.rmtree(repo.private / f"inbox/{stale}")
    for key, days in ((stale, ("14", "14")), ("b" * 12, ("14", "20"))):
        for hour, day in enumerate(days):
            stored(repo, key, f"2026-02-{day}T0{hour}:30:05Z", STALE if key == stale else TWICE)
    stored(repo, "c" * 12, "2026-02-14T09:30:05Z", "No, that's wrong", "user")
    assert set(counts(repo)) == {"b" * 12, "c" * 12}
    assert [item["key"] for item in items(repo, "--all") if item["aged"]] == [stale]
    note(repo, STALE)
    assert counts(repo)[stale] == 3
