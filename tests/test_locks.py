"""A lock has one holder, among threads and processes, and ends with it."""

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


def test_a_file_with_other_content_serves_and_a_missing_folder_is_named(tmp_path):
    (tmp_path / "a.lock").write_text("4242\n" * 500)
    with locked(str(tmp_path / "a.lock"), 0), pytest.raises(OSError, match="missing"):
        locked(str(tmp_path / "missing/a.lock"), 0).__enter__()
