"""A brain that the first release wrote, with invented contents. Every release must open it whole.

Never edit the fixture to make this pass: migrate, and add a fixture for the new format.
"""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support import PROJECT, Repo

FIXTURE = PROJECT / "tests/fixtures/format-1"
EXPECTED = json.loads((FIXTURE / "expected.json").read_text("utf-8"))


@pytest.fixture
def old(tmp_path):
    repo = Repo(shutil.copytree(FIXTURE, tmp_path / "old"))
    (repo.root / ".scar").mkdir()
    (repo.root / "local").rename(repo.root / ".scar/local")
    return repo


def test_it_passes_the_gates_and_gives_the_same_evidence(old):
    assert old.scar("check") == (0, "", "")
    assert set(old.brain().lessons) == set(EXPECTED["lessons"])
    for name, expected in EXPECTED["lessons"].items():
        shown = old.json("show", name)
        assert {key: shown[key] for key in expected} == expected
    assert [record.complete for record in old.records()] == [True] * 4


def test_its_local_state_is_read(old):
    items = old.json("inbox", "list", "--all")["items"]
    assert {i["key"]: [i["kind"], i["state"], i["count"]] for i in items} == EXPECTED["inbox"]
    assert old.json("cost")["tokens"] == EXPECTED["tokens"] > 0
    deciding = [m["name"] for m in old.json("status")["models"] if m["decides"] == "model"]
    assert deciding == ["false-alarm"]
    old.write("note.txt", "Zorvane\n\npgmain-7\n\nQuillmarsh Freight\n\nErsio\n\nVexlor\n")
    assert old.codes("leak", "note.txt") == ["leak.term"] * 5


def test_it_recalls_builds_and_serves_its_attached_repository(old, tmp_path):
    old.scar("bench", code=0)
    old.scar("build", code=0)
    pages = {path.parent.name for path in old.root.glob("_site/lessons/*/index.html")}
    assert pages == {"utc-day", "force-push", "defaults"}
    client = Repo(tmp_path / "client")
    stored = old.read("attached.json")
    for mark, repo in (("CLIENT", client), ("ROOT", old)):
        stored = stored.replace(f'"{mark}"', json.dumps(str(repo.root)))
    old.write(Path(os.environ["XDG_CONFIG_HOME"], "scar/attached.json"), stored)
    client.write("a.py", "eval(text)\n")
    assert client.codes("scan", severity="warning") == ["scan.lesson", "scope.none"]
