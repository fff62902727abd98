"""Replacing a file that another process has open, which Windows refuses."""

import os
import sys
import time

import pytest

from scar_tools.errors import ScarError
from scar_tools.files import below, move, write_atomically


def in_use(monkeypatch, name, times):
    """Make `os.NAME` fail as it does on Windows. Returns the pauses that were taken."""
    real, pauses = getattr(os, name), []

    def refuse(*paths):
        if len(pauses) >= times:
            return real(*paths)
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr(os, name, refuse)
    monkeypatch.setattr(time, "sleep", pauses.append)
    return pauses


def test_a_write_and_a_move_wait_for_a_reader(tmp_path, monkeypatch):
    in_use(monkeypatch, "replace", 3)
    write_atomically(str(tmp_path / "a"), b"new")
    in_use(monkeypatch, "rename", 3)
    move(str(tmp_path / "a"), str(tmp_path / "b"))
    assert (tmp_path / "b").read_bytes() == b"new"


@pytest.mark.parametrize("durable", [True, False])
def test_a_file_that_stays_open_is_kept_and_a_cache_does_not_wait(tmp_path, monkeypatch, durable):
    path = tmp_path / "folder" / "a"
    write_atomically(str(path), b"old")
    pauses = in_use(monkeypatch, "replace", 100)
    with pytest.raises(ScarError, match="close any program"):
        write_atomically(str(path), b"new", durable=durable)
    assert (path.read_bytes(), os.listdir(path.parent), bool(pauses)) == (b"old", ["a"], durable)


def test_on_macos_a_path_in_another_letter_case_is_the_same_place(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert below(str(tmp_path / "BRAIN/Records"), str(tmp_path / "brain")) == "Records"
    assert below(str(tmp_path / "BRAINS"), str(tmp_path / "brain")) is None
