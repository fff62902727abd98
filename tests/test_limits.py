"""An input past its limit is refused, and a long text is searched in parts that miss nothing."""

import base64
import gzip
import os
import random

import pytest

from scar_tools import limits
from scar_tools.privacy import overlap, windows
from scar_tools.privacy.denylist import parse_denylist
from scar_tools.privacy.scanner import Scanner

TOKEN = "ghp_" + "x7Kq2Lm9Zr4Tb8Nw1Vd6Hs3Jf5Yc0PaGeUiO"


@pytest.mark.parametrize(
    ("path", "limit", "command"),
    [
        ("scar.toml", limits.SETTINGS_BYTES, "list"),
        ("brain/denylist.txt", limits.DENYLIST_BYTES, "check"),
        ("brain/denylist.txt", limits.DENYLIST_BYTES, "deny Quillon"),
        ("data.bin", limits.SCANNED_BYTES, "leak data.bin"),
        ("draft.md", limits.INPUT_BYTES, "teach --file draft.md"),
        ("AGENTS.md", limits.INPUT_BYTES, "export"),
    ],
)
def test_a_file_past_its_limit_is_refused_by_name(repo, path, limit, command):
    os.truncate(repo.write(path, ""), limit + 1)
    assert f"{path} is over {limit >> 20} MiB" in repo.scar(*command.split(), code=2).err


def test_only_the_new_lines_of_a_large_staged_file_count(repo, monkeypatch):
    monkeypatch.setattr("scar_tools.git.changes._LARGEST_PATCH", 10)
    repo.write("scar.toml", 'repository = "public"\n')
    repo.write("data.txt", f"{TOKEN}\nOne.\n")
    repo.commit()
    repo.write("data.txt", f"Two.\n{TOKEN}\nOne.\n{TOKEN[:-1]}x")
    repo.git("add", "-A")

    def found():
        findings = repo.json("check", "--staged")["findings"]
        return [(f["code"], f["line"]) for f in findings if f["path"] == "data.txt"]

    assert found() == [("leak.credential", 4)]
    monkeypatch.setattr("scar_tools.git.lfs.SCANNED_BYTES", 20)
    assert found() == [("leak.unreadable", 1)]


@pytest.fixture
def small_windows(monkeypatch):
    monkeypatch.setattr(windows, "SIZE", 200)
    monkeypatch.setattr(windows, "_OVERLAP", 180)


def packed(text):
    noise = " ".join(random.Random(1).choices(["one", "two", "six", "ten"], k=3000))
    return base64.encodebytes(gzip.compress(f"{noise} {text} {noise}".encode())).decode()


@pytest.mark.parametrize(
    "secret", ["Zorvane Labs", "Zor<b>va</b>ne%20Labs", "Zorvane\nLabs", TOKEN, "packed"]
)
def test_a_secret_is_found_once_wherever_the_text_is_cut(small_windows, secret):
    scanner = Scanner(parse_denylist("Zorvane Labs\nPeat", "list")[0])
    secret = packed("Zorvane Labs") if secret == "packed" else secret
    for lines in range(10, 22):
        for pad in range(0, 18, 3):
            text = "It will repeat, so.\n" * lines + "." * pad + f" {secret} " + "Repeated. " * 50
            assert [hit.line for hit in scanner.scan(text)] == [lines + 1]


def test_a_quoted_passage_is_found_across_a_cut(small_windows):
    prose = " ".join(f"w{letter}" for letter in "abcdefghijklmnopqrstuv")
    for lines in range(15, 45):
        text = "Other one.\n" * lines + prose + "\nOther two." * 40
        assert overlap.shared_runs(text, [prose])[0] == (lines + 1, 0)
        assert len(overlap.common_runs(text, prose)) == 3
