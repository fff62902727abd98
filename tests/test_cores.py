"""Work on several cores gives what `map` gives, and leaves no process behind."""

import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from scar_tools import cores
from scar_tools.errors import ScarError
from scar_tools.git.repository import Git

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="it needs fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded"),  # the thread is pytest-xdist's
]


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})
    monkeypatch.setattr(cores, "_may_fork", lambda: True)
    for name, value in ("_TRIAL_SECONDS", 1e-9), ("_SECONDS_FOR_A_PROCESS", 1e-12), ("_FEW", 0):
        monkeypatch.setattr(cores, name, value)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 7, 500])
def test_results_come_in_order(count):
    assert list(cores.spread(lambda n: n * n, range(count))) == [n * n for n in range(count)]
    assert multiprocessing.active_children() == []


def test_other_processes_do_the_work():
    assert len(set(cores.spread(lambda _: os.getpid(), range(500)))) == 3


def test_an_error_is_raised_as_itself():
    with pytest.raises(ZeroDivisionError):
        list(cores.spread(lambda n: 1 // (n - 400), range(500)))
    assert multiprocessing.active_children() == []


def test_a_killed_worker_is_an_error_and_no_partial_result():
    own = os.getpid()
    with pytest.raises(ScarError, match="killed"):
        list(cores.spread(lambda _: os.getpid() != own and os.kill(os.getpid(), 9), range(500)))


@pytest.mark.parametrize(("items", "is_elsewhere"), [(0, False), (100, True)])
def test_work_goes_on_meanwhile_if_there_is_enough(items, is_elsewhere):
    with cores.meanwhile(os.getpid, items) as result:
        assert (result() != os.getpid()) == is_elsewhere
    assert multiprocessing.active_children() == []


def test_an_error_meanwhile_is_raised_where_the_result_is_asked_for():
    with cores.meanwhile(lambda: 1 // 0, 100) as result, pytest.raises(ZeroDivisionError):
        result()


def test_work_that_nobody_waits_for_is_ended():
    with cores.meanwhile(signal.pause, 100):
        assert len(multiprocessing.active_children()) == 1
    assert multiprocessing.active_children() == []


def test_each_process_reads_its_own_blobs(repo):
    texts = [f"file {n}\n" * n for n in range(100, 200)]
    for number, text in enumerate(texts):
        repo.write(f"many/{100 + number}", text)
    repo.commit()
    git = Git(str(repo.root))
    oids = [entry.oid for entry in git.committed("HEAD", ["many"])]
    assert list(cores.spread(lambda oid: git.blob(oid, 10_000).decode(), oids)) == texts


def test_workers_end_when_their_parent_is_killed():
    program = (
        "import os; from scar_tools import cores; os.sched_getaffinity = lambda _: {0, 1}; "
        "results = cores.in_processes(str, range(500), 2); next(results); os.kill(os.getpid(), 9)"
    )
    # The output ends only once every worker has closed it.
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")
