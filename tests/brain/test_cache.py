"""The cache never changes an answer."""

import os
import shutil
import time

import pytest

import scar_tools
from scar_tools.brain import cache
from scar_tools.brain.cache import Cache


def test_only_what_changed_is_computed_again(tmp_path):
    asked = []

    def compute(item):
        asked.append(item)
        return item.upper()

    Cache(tmp_path).each("n", 1, {"a": 1, "b": 1}, compute)
    assert Cache(tmp_path).each("n", 1, {"b": 2, "a": 1}, compute) == {"a": "A", "b": "B"}
    assert Cache(tmp_path).each("n", 2, {"a": 1}, compute) == {"a": "A"}
    assert asked == ["a", "b", "b", "a"]


def test_an_edit_that_keeps_size_and_time_is_seen(repo):
    path = repo.lesson("a", body="Harmful")
    os.utime(path, (1, 1))
    repo.scar("check", code=0)
    time.sleep(0.02)
    path.write_text(path.read_text().replace("Harmful", "Zorvane"))
    os.utime(path, (1, 1))
    assert repo.codes("check") == ["leak.term"]


def test_a_damaged_cache_is_rebuilt(repo):
    repo.lesson("a", body="Zorvane", action=None)
    repo.git("add", "-A")
    right = repo.scar("check", "--staged")
    for damage in (lambda data: data[:-9], lambda data: data.replace(b"error", b"other")):
        for path in (repo.root / ".git/scar/cache").iterdir():
            path.write_bytes(damage(path.read_bytes()))
        assert repo.scar("check", "--staged") == right


def test_a_cache_that_came_from_elsewhere_is_not_read(tmp_path):
    Cache(tmp_path / "theirs").store("verdict", None, "clean")
    shutil.copytree(tmp_path / "theirs", tmp_path / "ours")
    assert Cache(tmp_path / "theirs").load("verdict", None) == "clean"
    assert Cache(tmp_path / "ours").load("verdict", None) is None


@pytest.mark.parametrize("changed", ["scar_tools/a.py", "scar_tools-{}.dist-info/RECORD"])
def test_the_stamp_follows_a_checkout_and_an_installation(tmp_path, monkeypatch, changed):
    monkeypatch.setattr(scar_tools, "__path__", [str(tmp_path / "scar_tools")])
    path, stamps = tmp_path / changed.format(scar_tools.__version__), []
    path.parent.mkdir()
    for text in ("one", "three"):
        path.write_text(text)
        stamps += [cache._code_stamp.__wrapped__() for _ in range(2)]
    assert stamps[0] == stamps[1] != stamps[2] == stamps[3]


def test_the_gates_run_where_no_cache_can_be_made(repo):
    repo.write(".git/scar", "a file in the way")
    repo.lesson("a", body="Zorvane")
    assert repo.codes("check") == ["leak.term"]


def test_two_modules_may_cache_under_one_name(repo):
    def elsewhere(lesson):
        return "theirs"

    elsewhere.__module__ = "another.module"
    repo.lesson("a")
    brain = repo.brain()
    assert brain.map_lessons("rows", lambda lesson: "ours") == {"a": "ours"}
    assert brain.map_lessons("rows", elsewhere) == {"a": "theirs"}


def test_lists_follow_each_change_to_a_lessons_evidence(repo):
    def weights():
        listed = {row["id"]: row for row in repo.json("list")["lessons"]}
        exact = {name: repo.brain().evidence(name).as_json() for name in listed}
        assert all(listed[name].items() >= exact[name].items() for name in listed)
        return {name: (row["weight"], row["recurrence"]) for name, row in listed.items()}

    for number in range(12):
        repo.lesson(f"l{number}"), repo.outcome(f"l{number}", "help")
    seen = [weights()]
    for change in (
        lambda: repo.outcome("l1", "harm", author="b"),
        lambda: repo.lesson("l2", records=[repo.record("r")]),
        lambda: repo.record("r", body="Not yet complete."),
        lambda: repo.scar("edit", "l3", "--rename", "other", code=0),
        lambda: shutil.rmtree(repo.root / "brain/outcomes/l4"),
    ):
        change()
        seen.append(weights())
        assert seen[-1] != seen[-2]
