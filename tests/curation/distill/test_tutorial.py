import re
import shutil
import subprocess

import pytest

from tests.support import PROJECT, Repo

MARK = "=== next block ==="


@pytest.mark.skipif(not shutil.which("sh"), reason="the tutorial is for a POSIX shell")
def test_the_tutorial_runs_as_written_and_prints_what_it_shows(tmp_path):
    page = (PROJECT / "docs/tutorial.md").read_text("utf-8")
    steps = re.findall(r"(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", page)
    script = "exec 2>&1\n" + f"echo '{MARK}'\n".join(commands for commands, _ in steps)
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
    for (_, shown), printed in zip(steps, done.stdout.split(MARK), strict=True):
        assert [line for line in shown.splitlines() if line not in printed] == [], printed
    assert Repo(tmp_path / "shop").git("log", "-1", "--format=%s").out.startswith("Never truncate")
