"""A log stays short, and loses no count."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from scar_tools.brain import log_files, logs
from scar_tools.recall import ledger


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setattr(log_files, "PART_BYTES", 4000)
    return repo.brain().project


def size(project):
    return sum(path.stat().st_size for path in Path(project.local, "logs").iterdir())


def test_cost_is_the_same_after_old_entries_are_counted(repo, project, monkeypatch):
    for number in range(600):
        monkeypatch.setattr(logs, "now", lambda n=number: f"2026-0{1 + n // 200}-09T10:00:00Z")
        served = [ledger.Served(name, 40, {"score": number}) for name in "abc"[: number % 4]]
        ledger.record(project, "recall", "cli", 7 + 40 * len(served), served, task=f"task {number}")
    cost = repo.json("cost")
    assert [day["tokens"] for day in cost["days"]] == [200 * 7 + 300 * 40] * 3
    assert {row["id"]: row["shown"] for row in cost["lessons"]} == {"a": 450, "b": 300, "c": 150}
    assert repo.json("cost", "--since", "2026-02-01")["tokens"] == 2 * (200 * 7 + 300 * 40)
    assert size(project) < 30_000 and list(ledger.read(project))[-1].task == "task 599"


def test_writers_at_once_lose_nothing(project):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: logs.append(project, "errors", {"reason": f"{n:90}"}), range(800)))
    assert len(list(logs.read(project, "errors"))) == 800


def test_a_kill_before_a_part_is_deleted_counts_nothing_twice(project, monkeypatch):
    def killed(path):
        raise OSError(path)

    for rounds, unlink in enumerate((killed, os.unlink), 1):
        monkeypatch.setattr(os, "unlink", unlink)
        for number in range(300):
            logs.append(project, "errors", {"reason": f"{number:90}"})
        assert len(list(logs.read(project, "errors"))) == 300 * rounds
    assert size(project) < 30_000
