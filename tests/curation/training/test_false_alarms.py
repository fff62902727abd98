"""Through real scans: hits under tests/ get waived, and the others get fixed."""

import json
import random

import pytest

from scar_tools.brain import logs
from scar_tools.brain.attachments import Attachment, write_attachments
from scar_tools.checks.scan.false_alarms import features
from scar_tools.curation.training.false_alarms import FalseAlarmFlag
from tests.support import Repo

CALLS = [f"risky{n}" for n in range(6)]


def sign(repo, call, folder="lessons", **fields):
    signature = {"pattern": rf"{call}\(", "fires_on": [f"{call}(1)"], "passes_on": ["safe(1)"]}
    repo.lesson(call, folder=folder, signature=signature, **fields)


def live(repo, is_false):
    for call in CALLS:
        sign(repo, call)
    places = [(f"{d}/{c}_{n}.py", c) for d in ("src", "tests") for c in CALLS for n in range(10)]
    for path, call in places:
        repo.write(path, f"{call}(1)\n")
    repo.scar("scan", code=0)
    for path, call in places:
        repo.write(
            path, f"{call}(1)  # scar: allow {call} fine\n" if is_false(path) else "safe(1)\n"
        )
    return repo


@pytest.fixture
def planted(repo):
    return live(repo, lambda path: path.startswith("tests/"))


def flags(repo):
    repo.write("new/tests/a.py", "risky0(2)\n")
    repo.write("new/b.py", "risky0(2)\n")
    return {hit["path"]: hit["likely_false_alarm"] for hit in repo.json("scan", "new")["hits"]}


def labels(repo):
    return sorted((e.given.get("depth"), e.answer) for e in FalseAlarmFlag().examples(repo.brain()))


def test_a_planted_signal_is_promoted_and_marks_hits_until_reverted(planted):
    assert flags(planted) == {"new/b.py": False, "new/tests/a.py": False}
    (verdict,) = planted.json("train", "false-alarm", code=0)["models"]
    assert verdict["promoted"] and verdict["examples"] == 120
    planted.write("tests/new.py", "risky0(2)\n")
    planted.write("src/new.py", "risky0(2)\n")
    real, doubted = planted.scar("scan", "src/new.py", "tests/new.py").out.splitlines()
    assert "likely a false alarm" in doubted and "false alarm" not in real
    assert planted.json("scan", "tests/new.py")["hits"][0]["likely_false_alarm"]
    planted.scar("train", "--revert", "false-alarm", code=0)
    assert "false alarm" not in planted.scar("scan", "tests/new.py").out


def test_random_labels_are_not_promoted(repo):
    chance = random.Random(0)
    (verdict,) = live(repo, lambda _: chance.random() < 0.5).json("train", "false-alarm")["models"]
    assert verdict["held_out"] == 48 and not verdict["promoted"]
    assert not any(flags(repo).values())


def test_the_flag_never_unblocks_a_rule(planted):
    planted.scar("train", "false-alarm", code=0)
    sign(planted, "forbidden", "rules", override="urgent")
    planted.commit()
    file = planted.write("tests/new.py", "forbidden(2)\n")
    planted.git("add", "-A")
    assert "likely a false alarm" in planted.scar("scan", "--staged", code=1).out
    step = {"file_path": str(file.with_name("other.py")), "content": "forbidden(3)\n"}
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": step}
    answer = planted.scar("hook", "claude", stdin=json.dumps(payload | {"cwd": str(planted.root)}))
    assert json.loads(answer.out)["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_upkeep_retrains_and_then_names_the_signature_to_tighten(planted):
    def proposed(kind, *flags):
        return planted.json("upkeep", "--only", kind, *flags, code=0)["proposals"]

    sign(planted, "precise")
    sign(planted, "loose")
    for n in range(3):
        planted.write(f"src/p{n}.py", "precise(1)\n")
        planted.write(f"tests/l{n}.py", "loose(1)\n")
    planted.scar("scan")
    assert len(proposed("retrain")) == 1 and proposed("tighten") == []
    assert proposed("retrain", "--apply")[0]["applied"] and proposed("retrain") == []
    named = {name for proposal in proposed("tighten") for name in proposal["lessons"]}
    assert "loose" in named and "precise" not in named
    planted.scar("train", "--revert", "false-alarm", code=0)
    assert proposed("retrain") == proposed("tighten") == []


def test_an_attached_repository_is_learned_from_and_sees_no_other_scope(repo, tmp_path):
    one, other = Repo(tmp_path / "one"), Repo(tmp_path / "other")
    write_attachments([Attachment(str(r.root), str(repo.root), r.root.name) for r in (one, other)])
    for call in CALLS:
        sign(repo, call, scope="one", visibility="private")
        for n in range(10):
            one.write(f"zorvane/{call}_{n}.py", f"{call}(1)  # scar: allow {call} fine\n")
            one.write(f"src/{call}_{n}.py", f"{call}(1)\n")
    one.scar("scan", code=0)
    for path in (one.root / "src").iterdir():
        path.write_text("safe(1)\n")
    assert other.json("train", "false-alarm")["models"][0]["promoted"]
    said = str([other.scar(command, code=0) for command in ("train", "status", "upkeep")])
    assert "risky" not in said and "zorvane" not in said.lower()
    assert "risky0" in one.scar("upkeep", "--only", "tighten").out


def test_a_dismissal_goes_to_the_hit_that_it_can_be_tied_to(repo):
    sign(repo, "risky0")
    for path in ("a.py", "x/b.py", "x/y/c.py", "x/y/z/d.py"):
        repo.write(path, "risky0(1)\n")
    repo.scar("scan", "a.py")
    assert labels(repo) == []
    repo.scar("learn", "risky0", "dismiss", code=0)
    assert labels(repo) == [(0, True)]
    repo.scar("scan", "x")
    repo.scar("learn", "risky0", "dismiss", code=0)
    repo.write("x/b.py", "safe(1)\n")
    assert labels(repo) == [(0, True)]
    repo.scar("learn", "risky0", "dismiss", "--note", "fine in x/y/c.py:1.", code=0)
    assert labels(repo) == [(0, True), (2, True)]


def test_a_waiver_counts_once_and_even_if_no_scan_saw_it(repo):
    sign(repo, "risky0")
    repo.write("a.py", "risky0(1)\n")
    repo.scar("scan")
    repo.write("a.py", "\nrisky0(1)  # scar: allow risky0 fine\n")
    repo.scar("scan")
    repo.write("x/b.py", "# scar: allow risky0 fine\nrisky0(1)\n")
    logs.append(repo.brain().project, "hits", {"lesson": ["risky0"]}, {"lesson": "gone"}, {})
    assert labels(repo) == [(0, True), (1, True)]


def test_a_hit_whose_credential_was_redacted_in_the_log_is_not_taken_for_fixed(repo):
    sign(repo, "risky0")
    repo.write("a.py", f"risky0('ghp_{'aB3dE6gH9jK2' * 3}')\n")
    repo.scar("scan")
    assert "ghp_aB3" not in str(list(logs.read(repo.brain().project, "hits")))
    assert labels(repo) == []


@pytest.mark.parametrize("comment", ["# {}", "// {}", "/* {} */", "<!-- {} -->", "-- {}", "; {}"])
def test_the_waiver_itself_is_no_feature(comment):
    waiver = comment.format("scar: allow x it's a 'mock' to print")
    assert features("a.py", f"  go(1)  {waiver}") == features("a.py", "go(1)")
