"""`python killed_command.py STEP ARGUMENT...` runs Scar, and ends it as `kill -9` would.

It ends just before change number STEP to the files under the current folder.
"""

import itertools
import os
import sys

from scar_tools.cli.main import main

KILLED = 77


def kill_at(step):
    root, steps = os.getcwd(), itertools.count()

    def audit(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        changes = writes or event in ("os.rename", "os.link", "os.remove")
        path = str(arguments[0]) if changes else ""
        is_note = "cache" in path or (writes and path.endswith("journal"))
        if path.startswith(root) and not is_note and next(steps) == step:
            os._exit(KILLED)

    sys.addaudithook(audit)


if __name__ == "__main__":
    if sys.argv[2] == "init":
        from scar_tools.install.hooks import probe

        probe.in_scratch = lambda *_: "not tried"  # its trial commit is slow, and made elsewhere
    kill_at(int(sys.argv[1]))
    sys.exit(main(sys.argv[2:]))
