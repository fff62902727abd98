"""Finding a repository, running git in it, and reading its objects.

A failure is an error, never an empty answer. `start`, `run`, `text`, `names` and `env` are for this
package alone: other packages ask a named question.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import IO, TYPE_CHECKING, NamedTuple, cast

from scar_tools.errors import ScarError

if TYPE_CHECKING:
    import subprocess

# What `git rev-parse --local-env-vars` lists. While these are set, as they are inside a hook,
# git reads that hook's repository whichever folder it is run in. Settings from `git -c`
# and GIT_CONFIG_COUNT, such as safe.directory, hold for every repository, as in a submodule.
_LOCAL_NAMES = """
    ALTERNATE_OBJECT_DIRECTORIES CONFIG OBJECT_DIRECTORY DIR
    WORK_TREE IMPLICIT_WORK_TREE GRAFT_FILE INDEX_FILE NO_REPLACE_OBJECTS REPLACE_REF_BASE PREFIX
    INTERNAL_SUPER_PREFIX SHALLOW_FILE COMMON_DIR
"""
LOCAL_VARIABLES = frozenset(f"GIT_{name}" for name in _LOCAL_NAMES.split())
OLDEST_GIT = "2.31"  # pre-commit needs its `ls-files --deduplicate`
BLOBS_AT_ONCE = 60  # their ids fit in the smallest pipe, so asking never waits for the answer
_SMALL_BLOB = 1 << 20
_USAGE_ERROR = 129
# `git --literal-pathspecs` and its like hand these down, and they would change what a path means.
PATHSPEC_VARIABLES = {f"GIT_{name}_PATHSPECS" for name in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)


class GitError(ScarError):
    pass


def failure(command: str, code: int, stderr: bytes) -> GitError:
    reason = stderr.decode("utf-8", "replace").strip() or f"exit {code}"
    if code == _USAGE_ERROR:
        reason = reason.partition("\n")[0]
        return GitError(f"git {command} failed: {reason}", f"Scar needs git {OLDEST_GIT} or later")
    return GitError(f"git {command} failed: {reason}")


class TreeEntry(NamedTuple):
    """A file in a commit or in the index."""

    path: str
    mode: str
    oid: str


def find_top(folder: str) -> str | None:
    """The top of the working tree that holds `folder`, found without running git."""
    folder = os.path.realpath(folder)
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def git_folders(top: str) -> tuple[str, str] | None:
    """A checkout's own git directory and the one that worktrees share, without running git."""
    own = os.path.join(top, ".git")
    own = os.path.realpath(own) if os.path.isdir(own) else _path_in(own, b"gitdir:")
    if not os.path.isdir(own):
        return None
    return own, _path_in(os.path.join(own, "commondir")) or own


def head_stamp(folder: str) -> list[tuple[int, int]]:
    """A value that changes when HEAD moves, found from files' times without running git."""
    own, _ = ((top := find_top(folder)) and git_folders(top)) or ("", "")
    paths = (os.path.join(own, name) for name in ("HEAD", "logs/HEAD", "reftable/tables.list"))
    found = map(os.stat, filter(os.path.exists, paths)) if own else ()
    return [(status.st_mtime_ns, status.st_size) for status in found]


def may_be_sparse(folder: str) -> bool:
    """Whether this checkout has ever been a sparse one, found without running git."""
    folders = (top := find_top(folder)) and git_folders(top)
    return bool(folders and os.path.exists(os.path.join(folders[0], "info", "sparse-checkout")))


def _path_in(file_path: str, label: bytes = b"") -> str:
    """The real path that a file of git's names; empty if there is no such file."""
    try:
        with open(file_path, "rb") as file:
            named = os.fsdecode(file.read().removeprefix(label).strip())
        return os.path.realpath(os.path.join(os.path.dirname(file_path), named))
    except (OSError, ValueError):
        return ""


def main_worktree(top: str) -> str:
    """The checkout that a linked worktree belongs to; any other checkout is its own."""
    own, common = git_folders(top) or ("", "")
    if own == common:
        return top
    parent, name = os.path.split(common)
    return parent if name == ".git" else common  # a bare repository has no checkout


class Git:
    """The repository that holds `folder`. Commands run at its top, where paths start from."""

    def __init__(self, folder: str) -> None:
        top = find_top(folder)
        if top is None:
            raise GitError(f"{folder} is not in a git repository", "run `git init` first")
        self.top = top
        below = os.path.relpath(os.path.realpath(folder), top).replace(os.sep, "/")
        self.prefix = "" if below == "." else below + "/"
        # `commit -a` and `commit PATH` name their index in the environment, so the
        # variables are kept for the current repository and dropped for any other.
        foreign = LOCAL_VARIABLES if find_top(os.getcwd()) != top else frozenset()
        unset = foreign | PATHSPEC_VARIABLES
        self.env = {name: value for name, value in os.environ.items() if name not in unset}
        self._readers: dict[int, subprocess.Popen[bytes]] = {}  # a forked process needs its own
        self._ahead: dict[str, bytes | None] = {}

    def start(self, *args: str) -> "subprocess.Popen[bytes]":
        """A running git with all three streams piped, for output that is too long to hold."""
        import subprocess

        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", *args], cwd=self.top, env=self.env, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except OSError as error:
            raise GitError(f"could not run git: {error.strerror}", "is it on PATH?") from None

    def run(self, *args: str, input: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
        process = self.start(*args)
        out, errors = process.communicate(input)
        if process.returncode not in ok:
            name = next((arg for arg in args if arg[:1] != "-" and "=" not in arg), "")
            raise failure(name, process.returncode, errors)
        return out

    def text(self, *args: str, ok: tuple[int, ...] = (0,)) -> str:
        return os.fsdecode(self.run(*args, ok=ok)).strip()

    def names(self, *args: str) -> list[str]:
        """The items of a command that was given `-z`."""
        return os.fsdecode(self.run(*args)).split("\0")[:-1]

    def forbid_fetching(self) -> None:
        """Stop a partial clone from asking its remote for the objects that it lacks."""
        self.env["GIT_NO_LAZY_FETCH"] = "1"

    def config(self, key: str) -> str:
        return self.text("config", "--get", key, ok=(0, 1))

    def path(self, name: str) -> str:
        """Where a file of the git directory is, such as `hooks`."""
        return os.path.join(self.top, self.text("rev-parse", "--git-path", name))

    def commit(self, revision: str) -> str:
        """The id of a commit, or an empty string if there is none by that name."""
        spec = f"{revision}^{{commit}}"
        return self.text("rev-parse", "-q", "--verify", "--end-of-options", spec, ok=(0, 1))

    def parents(self) -> list[str]:
        """The parents that a commit made now would have: none, HEAD, or those of a merge too."""
        asked = ("--git-path", "MERGE_HEAD", "-q", "--verify", "HEAD^{commit}")
        path, _, head = self.text("rev-parse", *asked, ok=(0, 1)).rpartition("MERGE_HEAD")
        head = head.strip()
        try:
            with open(os.path.join(self.top, f"{path}MERGE_HEAD"), encoding="ascii") as file:
                merged = file.read().split()
        except FileNotFoundError:
            # `git merge` runs its hook before it writes that file, and names the commits so.
            named = (name[8:].lower() for name in self.env if name.startswith("GITHEAD_"))
            merged = sorted({self.commit(oid) for oid in named} - {"", head})
        return [head, *merged] if head else merged

    def staged(self, paths: Iterable[str] = (), *, conflicts: bool = False) -> list[TreeEntry]:
        """What a commit would hold under `paths`. With `conflicts`, each side of a conflict."""
        rows = self.names("--literal-pathspecs", "ls-files", "-sz", "--", *paths)
        tab = rows[0].index("\t") if rows else 0  # after a mode, an id and a stage of fixed widths
        if not conflicts and any(row[tab - 1] != "0" for row in rows):
            raise GitError("the index has unresolved conflicts", "see `git status`")
        fields = map(itemgetter(slice(tab + 1, None), slice(6), slice(7, tab - 2)), rows)
        return self._without_intent_to_add([*map(partial(tuple.__new__, TreeEntry), fields)])

    def _without_intent_to_add(self, entries: list[TreeEntry]) -> list[TreeEntry]:
        """`git add -N` puts an empty file in the index that no commit would hold."""
        empty = [e.path for e in entries if e.oid in _EMPTY_BLOBS and e.path[-8:] != ".gitkeep"]
        if not empty:
            return entries
        intended = set(self.names("diff-files", "-z", "--name-only", "--diff-filter=A"))
        return [entry for entry in entries if entry.path not in intended]

    def committed(self, commit: str, paths: Iterable[str] = ()) -> list[TreeEntry]:
        rows = self.names("--literal-pathspecs", "ls-tree", "-rz", commit, "--", *paths)
        split = (row.partition("\t") for row in rows)
        fields = ((path, head[:6], head.rpartition(" ")[2]) for head, _, path in split)
        return [*map(partial(tuple.__new__, TreeEntry), fields)]

    def blob(self, oid: str, limit: int | None = None) -> bytes | None:
        """A file's content, or None if it has more than `limit` bytes."""
        if (data := self._ahead.get(oid)) is not None and (limit is None or len(data) <= limit):
            return data
        return next(self._read_blobs([oid], limit))

    def read_ahead(self, oids: Sequence[str]) -> None:
        """Ask at once for the blobs that will be wanted next, which is quicker than one by one."""
        self._ahead = {}
        with contextlib.suppress(GitError):  # `blob` reports one that is missing, if it is wanted
            for start in range(0, len(oids), BLOBS_AT_ONCE):
                some = oids[start : start + BLOBS_AT_ONCE]
                self._ahead.update(zip(some, self._read_blobs(some, _SMALL_BLOB), strict=False))

    def _read_blobs(self, oids: Sequence[str], limit: int | None) -> Iterator[bytes | None]:
        """Each one's content, to be read to the end. After the None of a larger one, it stops."""
        if not (reader := self._readers.get(os.getpid())):
            reader = self._readers[os.getpid()] = self.start("cat-file", "--batch")
        ask, answer = cast(IO[bytes], reader.stdin), cast(IO[bytes], reader.stdout)
        with contextlib.suppress(OSError):  # git has ended, so no answer comes
            ask.write("".join(f"{oid}\n" for oid in oids).encode())
            ask.flush()
        for oid in oids:
            try:
                size = int(answer.readline().split()[2])
            except (OSError, IndexError, ValueError):
                size = -1
            if limit is not None and size > limit:
                self.close()
                yield None
                return
            data = answer.read(size + 1)
            if size < 0 or len(data) <= size:
                self.close()
                fix = "check the repository with `git fsck`"
                raise GitError(f"git could not read object {oid}", fix)
            yield data[:-1]

    def blob_start(self, oid: str, size: int) -> bytes:
        """The first `size` bytes of a file."""
        with self.start("cat-file", "blob", oid) as process:
            start = process.stdout.read(size) if process.stdout else b""
            process.kill()
        return start

    def blobs(self, entries: Iterable[TreeEntry]) -> Iterator[tuple[str, bytes]]:
        """The path and content of each entry that is not a submodule."""
        for entry in entries:
            if entry.mode != "160000":
                yield entry.path, self.blob(entry.oid) or b""

    def author_email(self) -> str:
        """The address that a commit made now would carry, through the mailmap, in lower case."""
        try:
            identity = self.text("var", "GIT_AUTHOR_IDENT").rpartition(">")[0] + ">"
        except GitError:
            raise GitError(
                "git does not know who you are", "set user.name and user.email"
            ) from None
        return self.text("check-mailmap", "--", identity).rpartition("<")[2].rstrip(">").lower()

    def close(self) -> None:
        if reader := getattr(self, "_readers", {}).pop(os.getpid(), None):
            # The pipes are closed unread: in a forked process, git lives on and they never end.
            with contextlib.suppress(OSError), reader:
                reader.kill()

    __del__ = close
