"""A change that takes back a recorded fix: what counts as one, and who is told what."""

import json

import pytest

from scar_tools.brain.formats.change import FixExtract, change_section, read_hunks
from scar_tools.brain.formats.record import record_body
from scar_tools.recall.undoing.notices import undoings
from scar_tools.recall.work import ChangedFile
from tests.support import STORIES, Repo

COMMIT = "ab12" * 10
HEAD = "def refund(order, amount):\n    ledger = open_ledger(order.shop)\n"
GUARD = "    if amount > order.paid:\n        raise Overdrawn(order.id)\n"
TAIL = "    ledger.post(order.id, -amount)\n    return ledger.receipt()\n"
OTHER = "\n\ndef close(shop):\n    flush_pending(shop)\n    archive(shop.books)\n"
CUT, ROUNDED = (f"    amount = {name}(amount * 100)\n" for name in ("int", "round"))


def code(middle=""):
    return HEAD + middle + TAIL + OTHER


def record(repo, before, after, **fields):
    """A record of the fix from `before` to `after`, in the middle of the function."""
    rows = [
        f"{sign}{line}"
        for sign, text in ((" ", HEAD), ("-", before), ("+", after), (" ", TAIL))
        for line in text.splitlines()
    ]
    hunks = read_hunks(["@@ -1 +1 @@", *rows], "pay.py")
    change = change_section(FixExtract(COMMIT, ("fix-1",), hunks=tuple(hunks)))
    return repo.record("refund", f"{record_body(*STORIES[0])}\n\n{change}", **fields)


def lines(repo, old, new, path="pay.py", whole=False, **others):
    texts = {path: (old, new)} | {f"{name}.py": ("", text) for name, text in others.items()}
    files = [ChangedFile.between(name, *sides) for name, sides in texts.items()]
    return [each.line for each in undoings(repo.brain(), files, texts.__getitem__, whole=whole)]


@pytest.mark.parametrize(
    ("before", "after", "now"),
    [
        ("", GUARD, ""),
        ("", GUARD, GUARD.replace("    ", "    # ", 1).replace("        raise", "    # raise")),
        ("", GUARD, GUARD.replace("raise Overdrawn(order.id)", "pass")),
        (CUT, ROUNDED, CUT),
        (CUT, ROUNDED, ""),
        (CUT, ROUNDED, "    amount=int( amount*100 )  # quicker\n"),
        (CUT, ROUNDED, "    amount = int(\n        amount * 100\n    )\n"),
        ("    ledger.lock_all(order.shop)\n", "", "    ledger.lock_all(order.shop)\n"),
        ("    n = 0\n", "    n = 1\n", "    n = 0\n"),
        ("    lock()\n    read()\n", "    read()\n    lock()\n", "    lock()\n    read()\n"),
    ],
    ids=lambda text: "".join(text.split())[:14],
)
def test_taking_a_fix_back_is_noticed_on_its_line(repo, before, after, now):
    record(repo, before, after)
    old, new = code(after), code(now)
    if sorted(old.split("\n")) == sorted(new.split("\n")):  # git shows these as changed lines
        file = ChangedFile("pay.py", {3: "    lock()"}, ["    lock()"])
        assert undoings(repo.brain(), [file], lambda _: (old, new))
        assert undoings(repo.brain(), [file], lambda _: (old, new), whole=True)
    else:
        assert lines(repo, old, new) == [5 if "# raise" in now else 4 if "pass" in now else 3]
        assert lines(repo, old, new, whole=True) == ([] if "pass" in now else lines(repo, old, new))


@pytest.mark.parametrize(
    "now",
    [
        HEAD + TAIL + OTHER + GUARD,
        code("    if (\n        amount > order.paid\n    ):\n        raise Overdrawn(order.id)\n"),
        code(GUARD).replace("amount", "cents"),
        code("    order.check_limit(amount)\n"),
        OTHER,
        "",
    ],
    ids=["moved", "rewrapped", "renamed", "rewritten", "function deleted", "file deleted"],
)
def test_other_work_on_a_fixs_lines_is_not(repo, now):
    record(repo, "", GUARD)
    assert lines(repo, code(GUARD), now) == lines(repo, code(GUARD), now, whole=True) == []


def test_a_third_value_does_not_undo_a_fix_of_a_number(repo):
    first, second, third = (f"    gateway_timeout = {n} * SECOND\n" for n in (15, 60, 180))
    record(repo, first, second)
    assert lines(repo, code(second), code(third)) == []
    assert lines(repo, code(second), code(first)) == [3]


def test_a_fix_is_followed_to_another_file_but_not_to_a_copy_of_its_line(repo):
    record(repo, "", GUARD)
    assert lines(repo, code(GUARD), code(), limits=f"def check(order, amount):\n{GUARD}") == []
    assert lines(repo, code(GUARD), code(), "billing/refunds.py") == [3]
    far = "".join(f"step_{n}(shop)\n" for n in range(30))
    assert lines(repo, code(GUARD) + far + GUARD + far, code(GUARD) + far + far) == []


def test_a_revert_speaks_only_when_what_it_removed_returns(repo):
    record(repo, ROUNDED, CUT, title='Revert "Round amounts"')
    assert lines(repo, code(CUT), code()) == []
    assert lines(repo, code(CUT), code(ROUNDED)) == [3]


def test_a_new_or_deleted_record_is_seen_at_once(repo):
    assert lines(repo, code(GUARD), code()) == []
    record(repo, "", GUARD)
    assert lines(repo, code(GUARD), code()) == [3]
    (repo.root / "brain/records/refund.md").unlink()
    assert lines(repo, code(GUARD), code()) == []


def told(repo):
    """What an agent's edit, the commit and the review say as the guard is taken out."""
    edit = {"file_path": "pay.py", "old_string": GUARD, "new_string": ""}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": edit}
    payload = json.dumps({"session_id": "s", "cwd": str(repo.root), **event})
    agent, again = (repo.scar("hook", "claude", stdin=payload, code=0).out for _ in range(2))
    assert "undoes" not in again
    repo.git("switch", "-qc", "work")
    repo.write("pay.py", code()), repo.git("add", "-A")
    hook = repo.scar("check", "--hook", "--staged", code=0).out
    repo.commit("Simplify")
    return agent, hook, repo.scar("review", "--base", "main", code=0).out


@pytest.mark.parametrize("with_lesson", [True, False])
def test_the_agent_the_commit_and_the_review_name_the_fix(repo, with_lesson):
    repo.write("pay.py", code()), repo.commit("Start")
    repo.write("pay.py", code(GUARD))
    fix = repo.commit("Refuse to refund more than was paid")
    name = repo.json("record", "--commit", "HEAD", "--cause", "Nobody compared the two.")["id"]
    if with_lesson:
        repo.lesson("cap-refunds", records=[name], visibility="private", origin="distilled")
    repo.commit("Record")
    agent, hook, review = told(repo)
    for said in (agent, hook, review):
        assert "pay.py:3" in said and f"undoes the recorded fix {fix[:10]}" in said
        assert ("Take the safer route." in said) == with_lesson
        assert "Nobody compared" not in said
    assert "more than was paid" in agent and "more than was paid" not in review
    (reminder,) = repo.json("review", "--base", "main")["reminders"]
    assert (reminder["id"], reminder["undoes"]) == ("cap-refunds" * with_lesson, fix)
    assert "file=pay.py,line=3" in repo.scar("review", "--base", "main", "--format", "github").out


@pytest.mark.parametrize(("scope", "is_told"), [("shop", True), ("bank", False), (None, False)])
def test_an_attached_repository_hears_only_of_its_own_records(repo, tmp_path, scope, is_told):
    record(repo, "", GUARD, scope=scope), repo.commit()
    client = Repo(tmp_path / "client")
    client.write("pay.py", code(GUARD)), client.commit()
    repo.scar("attach", client.root, "--scope", "shop", code=0)
    assert [COMMIT[:10] in said for said in told(client)] == [is_told] * 3
