"""A scan of many files gives the same hits from other processes, and from its cache."""

import os

import pytest

from scar_tools import cores
from scar_tools.checks.scan import many_files
from scar_tools.text.signatures.files import FileScanner

CHECK = {"kind": "ast", "language": "python", "pattern": "eval($X)", "fix": "parse($X)"}
CHECK |= {"fires_on": ["eval(a)"], "passes_on": ["a"]}


@pytest.fixture
def code(repo):
    repo.lesson("no-eval", signature=CHECK)
    repo.write("a.py", "eval(a)\n")
    repo.write("b.py", "\neval(b)  # scar: allow former it is a constant\n")
    repo.write("c.ipynb", "{ eval")
    return repo


@pytest.mark.filterwarnings("ignore:.*multi-threaded")  # the thread is pytest-xdist's
@pytest.mark.parametrize("forks", [True, False])
def test_other_processes_find_the_same(code, monkeypatch, forks):
    alone = code.json("scan")
    assert (len(alone["hits"]), len(alone["findings"])) == (2, 3)
    monkeypatch.setattr(many_files, "_CACHE", "another")
    monkeypatch.setattr(many_files, "_BYTES_FOR_A_PROCESS", 1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(cores, "_may_fork", lambda: forks)
    here, scan = [], FileScanner.scan
    monkeypatch.setattr(FileScanner, "scan", lambda *a: here.append(a[1]) or scan(*a))
    assert code.json("scan") == alone
    assert set(here) == {"c.ipynb"}  # for its fault


def test_only_new_content_is_scanned_again(code, monkeypatch):
    monkeypatch.setattr(many_files, "_SETTLED_NS", 0)
    first, scanned, scan = code.json("scan"), [], FileScanner.scan
    monkeypatch.setattr(FileScanner, "scan", lambda *a: scanned.append(a[1]) or scan(*a))
    code.write("a.py", "eval(a)\n")
    assert code.json("scan") == first
    assert set(scanned) == {"c.ipynb"}  # its fault is reported each time


def test_no_result_outlives_its_file_or_its_checks(code):
    def hits():
        return [(hit["path"], hit["waived"], hit["fix"]) for hit in code.json("scan")["hits"]]

    assert hits() == [("a.py", False, "parse(a)"), ("b.py", False, "parse(b)")]
    times = code.path("a.py").stat()
    code.write("a.py", "evil(a)\n")
    os.utime(code.path("a.py"), ns=(times.st_atime_ns, times.st_mtime_ns))
    assert hits() == [("b.py", False, "parse(b)")]
    code.lesson("no-eval", signature=CHECK, aliases=["former"])
    assert hits() == [("b.py", True, "parse(b)")]
    code.lesson("no-eval", signature=CHECK | {"fix": None})
    assert hits() == [("b.py", False, None)]
