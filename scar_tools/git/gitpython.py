"""Running the git commands that read history, through GitPython.

Only its command layer (`repo.git`) is used, because its own object readers fail on SHA-256 and
reftable repositories. It is imported on first use, so that the quick paths never load it.
"""

import contextlib
import os
from collections.abc import Iterator
from typing import IO, Any

from scar_tools.git.repository import LOCAL_VARIABLES, PATHSPEC_VARIABLES, Git, GitError, failure

_CHUNK_BYTES = 32 * 1024


class GitProcess:
    """A running git command. It starts at once, so the caller can do other work before reading."""

    def __init__(self, git: Git, name: str, *args: str, stdin: bytes = b"") -> None:
        import tempfile

        self._name = name
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            self._process = _start(git, name, args, given)  # git ends when this is collected

    def chunks(self, ok: tuple[int, ...] = (0,)) -> Iterator[bytes]:
        """Its output as it arrives. Raises GitError at the end if the exit code is not `ok`."""
        from threading import Thread

        errors: list[bytes] = []
        with self._process.proc as process:
            # git would block on a full stderr pipe.
            error_reader = Thread(target=errors.extend, args=(process.stderr,), daemon=True)
            error_reader.start()
            try:
                while chunk := process.stdout.read1(_CHUNK_BYTES):
                    yield chunk
            finally:
                process.stdout.close()
                error_reader.join()
        if process.returncode not in ok:
            raise failure(self._name, process.returncode, b"".join(errors))

    def text(self, ok: tuple[int, ...] = (0,)) -> str:
        return os.fsdecode(b"".join(self.chunks(ok))).strip()


def _start(git: Git, name: str, args: tuple[str, ...], stdin: IO[bytes]) -> Any:
    try:
        from git import Git as CommandLayer
        from git.exc import GitCommandNotFound
    except ImportError as error:  # it runs `git version` as it loads
        reason = str(error).partition("\n")[0]
        raise GitError(f"could not load GitPython ({reason})", "is git on PATH?") from None
    env = {**git.env, "GIT_FLUSH": "0"}  # or git writes to the pipe once for every commit
    try:
        with _unset((LOCAL_VARIABLES | PATHSPEC_VARIABLES) - env.keys()):
            run = getattr(CommandLayer(git.top), name)
            return run(*args, env=env, istream=stdin, as_process=True)
    except (GitCommandNotFound, OSError):
        raise GitError("could not run git", "is it on PATH?") from None


@contextlib.contextmanager
def _unset(names: frozenset[str]) -> Iterator[None]:
    """GitPython can only add to `os.environ`, where a hook's GIT_DIR names another repository."""
    saved = {name: os.environ.pop(name) for name in names if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(saved)
