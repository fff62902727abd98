"""A lock has one holder, among threads and processes, and ends with it."""

import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from scar_tools.locks import locked

HOLD = """
import sys
from scar_tools.locks import locked
with locked(sys.argv[1], 0):
    print(flush=True), input()
"""


def test_a_holder_keeps_others_out_until_it_is_killed(tmp_path):
    path, pipes = str(tmp_path / "a.lock"), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, path], **pipes) as holder:
        assert holder.stdout.readline()
        with pytest.raises(TimeoutError), locked(path, 0.01):
            pass
        holder.kill()
    with locked(path, 0):
        assert [file.name for file in tmp_path.iterdir()] == ["a.lock"]
    assert (tmp_path / "a.lock").read_bytes() == b""


def test_a_failed_try_in_the_holders_process_does_not_release_it(tmp_path):
    path = str(tmp_path / "a.lock")
    with locked(path, 0):
        with pytest.raises(TimeoutError), locked(path, 0):
            pass
        other = subprocess.run([sys.executable, "-c", HOLD, path], input=b"\n", capture_output=True)
    assert b"TimeoutError" in other.stderr


def test_threads_take_turns(tmp_path):
    count = tmp_path / "count"
    count.write_text("0")

    def add(_):
        with locked(str(tmp_path / "a.lock"), 30):
            count.write_text(str(int(count.read_text()) + 1))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(100)))
    assert count.read_text() == "100"


def test_a_file_with_other_content_is_refused_and_kept(tmp_path):
    (tmp_path / "notes.txt").write_text("Keep this.\n" * 500)
    (tmp_path / "a.lock").symlink_to("notes.txt")
    with pytest.raises(OSError, match=r"a\.lock"), locked(str(tmp_path / "a.lock"), 0):
        pass
    assert (tmp_path / "notes.txt").read_text() == "Keep this.\n" * 500


def test_a_file_that_opens_only_for_reading_is_no_lock(tmp_path, monkeypatch):
    (tmp_path / "a.lock").touch()
    connect = sqlite3.connect  # root may write to any file, so its mode would not do
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, **_: connect(f"file:{path}?mode=ro", uri=True)
    )
    with pytest.raises(OSError, match="readonly"), locked(str(tmp_path / "a.lock"), 0):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_ctrl_c_ends_the_wait(tmp_path):
    path, program = str(tmp_path / "a.lock"), HOLD.replace("with", "print(flush=True)\nwith")
    command = [sys.executable, "-c", program.replace(", 0)", ", 3600)"), path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with locked(path, 0), subprocess.Popen(command, **pipes) as waiter:
        assert waiter.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            waiter.wait(0.2)
        waiter.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in waiter.communicate(timeout=60)[1]
