"""The per-user list of repositories that a brain elsewhere serves."""

import contextlib
import json
import os
from typing import NamedTuple

from scar_tools.brain.settings.tables import FORMAT
from scar_tools.errors import ScarError
from scar_tools.files import fold_case, write_atomically
from scar_tools.git.identity import remote_address
from scar_tools.git.repository import find_top, git_folders, main_worktree
from scar_tools.text.decode import decode


class Attachment(NamedTuple):
    path: str  # the real path of the repository's main checkout
    root: str  # the real path of the folder with the brain's scar.toml
    scope: str
    token: str = ""  # also in the clone's git directory
    remote: str = ""  # its address when the list was last written

    def shown(self) -> dict[str, str]:
        return {"path": self.path, "root": self.root, "scope": self.scope}


def user_folder() -> str:
    base = os.environ.get("XDG_CONFIG_HOME") or (os.name == "nt" and os.environ.get("APPDATA"))
    return os.path.join(base or os.path.expanduser("~/.config"), "scar")


def _file() -> str:
    return os.path.join(user_folder(), "attached.json")


def read_attachments() -> list[Attachment]:
    try:
        with open(_file(), "rb") as file:
            stored = json.loads(decode(file.read(), _file()))
        if stored["format"] > FORMAT:
            raise ScarError(f"{_file()} has a newer format than this Scar reads", "upgrade Scar")
        return [
            Attachment(**{key: row[key] for key in Attachment._fields if key in row})
            for row in stored["attached"]
        ]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ScarError(f"could not read {_file()}: {error}", "mend it, or delete it") from None


def attachment_at(checkout: str) -> Attachment | None:
    """The entry for a main checkout: its own, even if it has moved, or that of another clone.

    A path says nothing, since another client's repository may be cloned there later.
    """
    if not (rows := read_attachments()):
        return None
    token = _token_of(checkout)
    for row in rows:
        if not row.token and _is_as_first_attached(row, checkout):
            return row
        if token and row.token == token and row.path == checkout:
            return row
        if token and row.token == token and _token_of(row.path) != token:  # moved, not copied
            with contextlib.suppress(OSError, ScarError):
                replace_attachment(row, row._replace(path=checkout))
            return row._replace(path=checkout)
    remote = remote_address(checkout)
    clones = [row for row in rows if remote and _remote_now(row) == remote]
    return clones[0] if len({(row.root, row.scope) for row in clones}) == 1 else None


def _remote_now(row: Attachment) -> str:
    is_there = row.token and _token_of(row.path) == row.token
    return remote_address(row.path) if is_there else row.remote


def _is_as_first_attached(row: Attachment, checkout: str) -> bool:
    """Earlier releases stored only the path. A clone that is newer than the list is another."""
    if fold_case(row.path) != fold_case(checkout):
        return False
    try:
        cloned = os.path.getmtime(os.path.join(_git_folder(checkout), "description"))
        return cloned <= os.path.getmtime(_file())
    except OSError:
        return True


def _git_folder(checkout: str) -> str:
    return (git_folders(checkout) or ("", checkout))[1]


def _token_file(checkout: str) -> str:
    return os.path.join(_git_folder(checkout), "scar", "attachment")


def _token_of(checkout: str) -> str:
    try:
        with open(_token_file(checkout), "rb") as file:
            return file.read().hex()
    except OSError:
        return ""


def attached_to(root: str) -> list[Attachment]:
    """The entries of a brain whose repositories are still where the list has them."""
    rows = (row for row in read_attachments() if row.root == root and os.path.isdir(row.path))
    return [row for row in rows if attachment_at(row.path) == row]


def own_attachment(top: str) -> Attachment | None:
    """The entry of a checkout's repository, or of the one that it is a submodule of."""
    main = main_worktree(top)
    # A submodule's git directory is in its superproject's, wherever a worktree of it is.
    outer, is_inside, _ = _git_folder(top).partition(f"{os.sep}.git{os.sep}")
    return attachment_at(main) or (attachment_at(outer) if is_inside else None)


def attachment_for(top: str) -> Attachment | None:
    """The entry that serves a checkout: its own, else that of the nearest repository around it."""
    folder: str | None = top
    while folder:
        if attachment := own_attachment(folder):
            return attachment
        parent = os.path.dirname(folder)
        folder = find_top(parent) if parent != folder else None
    return None


def replace_attachment(old: Attachment | None, new: Attachment | None) -> None:
    """Change the list, and tie each entry that has only a path to the clone that is there."""
    from scar_tools.locks import locked

    os.makedirs(user_folder(), exist_ok=True)
    with locked(os.path.join(user_folder(), "attached.lock"), 60):  # a lost row turns a gate off
        kept = [row for row in read_attachments() if row != old]
        rows = [row for row in kept if row.token or _is_as_first_attached(row, row.path)]
        write_attachments([_tied(row) for row in ([*rows, new] if new else rows)])


def _tied(row: Attachment) -> Attachment:
    if not row.token and os.path.exists(os.path.join(_git_folder(row.path), "HEAD")):
        write_atomically(_token_file(row.path), token := os.urandom(8))
        row = row._replace(token=token.hex())
    return row._replace(remote=_remote_now(row))


def write_attachments(attachments: list[Attachment]) -> None:
    stored = {"format": FORMAT, "attached": [row._asdict() for row in attachments]}
    write_atomically(_file(), json.dumps(stored, indent=2).encode() + b"\n")
