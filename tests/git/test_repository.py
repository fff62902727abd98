import os
import sys

import pytest

from scar_tools.processes import run_with_limit

CLOSE_IN_A_FORK = """
import os
from scar_tools.git.repository import Git

git = Git(".")
oid = git.text("rev-parse", "HEAD:a.txt")
git.blob(oid)
if not os.fork():
    git.close()
    os._exit(0)
print(os.wait()[1], git.blob(oid))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_closing_does_not_wait_for_a_reader_that_it_cannot_kill(repo):
    repo.write("a.txt", "kept")
    repo.commit()
    done = run_with_limit([sys.executable, "-c", CLOSE_IN_A_FORK], 30, cwd=repo.root)
    assert done == (0, b"0 b'kept'\n", b"")
