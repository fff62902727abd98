"""Running a real hook to see whether it reaches Scar, without touching the user's index or files.

A script has Scar's lines first, and stops there, since a gate always refuses a probe. A hook of
pre-commit, prek or lefthook would also run other people's jobs and set unstaged edits aside, so a
copy of it runs in a scratch repository whose settings are cut down to Scar's.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from scar_tools.findings import PROBE
from scar_tools.git.config import set_local
from scar_tools.git.repository import LOCAL_VARIABLES, Git
from scar_tools.git.scratch import (
    INIT_COMMAND,
    commit_index,
    hook_command,
    reach_command,
    stage_all,
)
from scar_tools.install.hooks.manager import MESSAGE, PUSH
from scar_tools.install.repository import COMMAND_KEY, Repository
from scar_tools.processes import TimedOut, run_with_limit
from scar_tools.text.ids import random_suffix

TIMEOUT = 60  # seconds
TOO_OLD = "it runs Scar 0.1, which misses your private denylist and newer brains"
_REACH = 5  # seconds for a remote to answer


def run_tool(
    argv: Sequence[str], folder: Path, seconds: float, extra: Mapping[str, str], stdin: str = ""
) -> tuple[int, str]:
    """The exit code and output of git or a hook manager. `extra` is added to its environment."""
    env = {name: value for name, value in os.environ.items() if name not in LOCAL_VARIABLES}
    env |= {"GIT_TERMINAL_PROMPT": "0", "NO_COLOR": "1", **extra}
    try:
        done = run_with_limit(
            argv, seconds, stdin=stdin.encode(), cwd=folder, env=env, merge_stderr=True
        )
    except OSError as error:
        return 127, f"{argv[0]}: {error.strerror}"
    except TimedOut as error:
        return 124, str(error)
    return done.code, done.stdout.decode("utf-8", "replace")


def reachable(repository: Repository, url: str) -> bool:
    return run_tool(reach_command(url), repository.top, _REACH, {})[0] == 0


def in_place(repository: Repository, hook: Path, stage: str) -> str:
    """What went wrong, or an empty string if the hook reached Scar and failed with it."""
    with tempfile.TemporaryDirectory(prefix="scar-") as scratch:
        index = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        return _run_hook(hook, stage, repository.top, Path(scratch), "", TIMEOUT, index)


def in_scratch(
    repository: Repository, hook: Path, stage: str, files: Mapping[str, str], seconds: float
) -> str:
    """The same for a copy of `hook`, in a new repository that holds only `files`."""
    with tempfile.TemporaryDirectory(prefix="scar-", ignore_cleanup_errors=True) as scratch:
        top = Path(scratch)
        run_tool(INIT_COMMAND, top, TIMEOUT, {})
        git = Git(scratch)
        if command := repository.git.config(COMMAND_KEY):
            nearby = repository.top / command
            set_local(git, COMMAND_KEY, nearby.as_posix() if nearby.is_file() else command)
        for name, text in files.items():
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_bytes(text.encode())
            (top / name).chmod(0o755)
        stage_all(git)
        (top / ".git/hooks").mkdir()
        copy = Path(shutil.copy(hook, top / ".git/hooks"))
        path = os.pathsep.join([os.environ["PATH"], str(repository.top / "node_modules/.bin")])
        commit = commit_index(git) if stage == PUSH else ""
        return _run_hook(copy, stage, top, top / ".git", commit, seconds, {"PATH": path})


def _run_hook(
    hook: Path,
    stage: str,
    top: Path,
    scratch: Path,
    commit: str,
    seconds: float,
    env: dict[str, str],
) -> str:
    message = scratch / "COMMIT_EDITMSG"
    message.write_bytes(b"Probe\n")
    words = {MESSAGE: [message.as_posix()], PUSH: ["probe", "probe"]}.get(stage, [])
    refs = f"HEAD {commit} refs/heads/probe {'0' * len(commit)}\n" if commit else ""
    token = random_suffix()
    argv = hook_command(hook.as_posix(), words)
    code, output = run_tool(argv, top, seconds, {**env, PROBE: token}, refs)
    if f"{PROBE}={token} in Scar" in output:
        return "" if code else "it runs Scar, but ignores a refusal"
    if f"{PROBE}={token}" in output:
        return TOO_OLD
    return "it did not reach Scar" + (f": {why}" if (why := reason(output)) else "")


def reason(output: str) -> str:
    """The line of a program's output that best says why it failed."""
    lines = [line.strip() for line in output.split("\n") if line.strip()]
    errors = (
        line for line in lines if re.search(r"(?i)^scar: |fatal:|not found|^error|error:", line)
    )
    if python := re.search(r"(?i)requires a different Python.*", output):
        return f"Scar {python[0].strip()}"
    return next(errors, lines[-1] if lines else "")[:200]
