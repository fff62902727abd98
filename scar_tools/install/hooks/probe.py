"""Running a real hook to see whether it reaches Scar, without touching the user's index or files.

A script has Scar's lines first, and stops there when the probed gate refuses. A hook of
pre-commit, prek or lefthook would also run other people's jobs and set unstaged edits aside, so a
copy of it runs in a scratch repository whose settings are cut down to Scar's.
"""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from scar_tools.findings import PROBE
from scar_tools.git.repository import LOCAL_VARIABLES, Git
from scar_tools.install.hooks.base import MESSAGE, PUSH
from scar_tools.install.repository import COMMAND_KEY, Repository
from scar_tools.text.ids import random_suffix

PATIENCE = 60  # seconds
_REACH = 5


def run_briefly(
    argv: Sequence[str], folder: Path, seconds: float, extra: Mapping[str, str], stdin: str = ""
) -> tuple[int, str]:
    """The exit code and all that was said. With no terminal of its own, nothing can prompt."""
    env = {name: value for name, value in os.environ.items() if name not in LOCAL_VARIABLES}
    env |= {"GIT_TERMINAL_PROMPT": "0", "NO_COLOR": "1", **extra}
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                argv,
                cwd=folder,
                env=env,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            return 127, f"{argv[0]}: {error.strerror}"
        try:
            process.communicate(stdin.encode(), timeout=seconds)
        except subprocess.TimeoutExpired:
            return 124, f"no answer in {seconds} seconds"
        finally:
            _stop(process)
        output.seek(0)
        return process.returncode, output.read().decode("utf-8", "replace")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def reachable(repository: Repository, url: str) -> bool:
    return run_briefly(["git", "ls-remote", "--", url, "HEAD"], repository.top, _REACH, {})[0] == 0


def in_place(repository: Repository, hook: Path, stage: str) -> str:
    """What went wrong, or an empty string if the hook reached Scar and took its refusal."""
    with tempfile.TemporaryDirectory(prefix="scar-") as scratch:
        index = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        return _fire(hook, stage, repository.top, Path(scratch), "", PATIENCE, index)


def in_scratch(
    repository: Repository, hook: Path, stage: str, files: Mapping[str, str], seconds: float
) -> str:
    """The same for a copy of `hook`, in a new repository that holds only `files`."""
    with tempfile.TemporaryDirectory(prefix="scar-", ignore_cleanup_errors=True) as scratch:
        top = Path(scratch)
        run_briefly(["git", "init", "-q", "--template="], top, PATIENCE, {})
        git = Git(scratch)
        if command := repository.git.config(COMMAND_KEY):
            nearby = repository.top / command
            git.run("config", COMMAND_KEY, nearby.as_posix() if nearby.is_file() else command)
        for name, text in files.items():
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_bytes(text.encode())
            (top / name).chmod(0o755)
        git.run("-c", "core.safecrlf=false", "add", "--force", ".")
        (top / ".git/hooks").mkdir()
        copy = Path(shutil.copy(hook, top / ".git/hooks"))
        path = os.pathsep.join([os.environ["PATH"], str(repository.top / "node_modules/.bin")])
        commit = _commit(git) if stage == PUSH else ""
        return _fire(copy, stage, top, top / ".git", commit, seconds, {"PATH": path})


def _commit(git: Git) -> str:
    for role in ("AUTHOR", "COMMITTER"):
        git.env |= {f"GIT_{role}_NAME": "Scar", f"GIT_{role}_EMAIL": "scar@example.com"}
    commit = git.text("commit-tree", "--no-gpg-sign", "-m", "Probe", git.text("write-tree"))
    git.run("-c", "core.hooksPath=none", "update-ref", "HEAD", commit)
    return commit


def _fire(
    hook: Path, stage: str, top: Path, spare: Path, commit: str, seconds: float, env: dict[str, str]
) -> str:
    message = spare / "COMMIT_EDITMSG"
    message.write_bytes(b"Probe\n")
    words = {MESSAGE: [message.as_posix()], PUSH: ["probe", "probe"]}.get(stage, [])
    refs = f"HEAD {commit} refs/heads/probe {'0' * len(commit)}\n" if commit else ""
    token = random_suffix()
    # A shell alias starts the hook as git does, on Windows too.
    argv = ["git", "-c", 'alias.scar-probe=!sh -c \'"$0" "$@"\'', "scar-probe", hook.as_posix()]
    code, said = run_briefly([*argv, *words], top, seconds, {**env, PROBE: token}, refs)
    if f"{PROBE}={token}" in said:
        return "" if code else "it runs Scar, but ignores a refusal"
    return "it did not reach Scar" + (f": {why}" if (why := reason(said)) else "")


def reason(said: str) -> str:
    """The line of a program's output that best says why it failed."""
    lines = [line.strip() for line in said.split("\n") if line.strip()]
    telling = (
        line for line in lines if re.search(r"(?i)^scar: |fatal:|not found|^error|error:", line)
    )
    return next(telling, lines[-1] if lines else "")[:200]
