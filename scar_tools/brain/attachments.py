"""The per-user list of repositories that a brain elsewhere serves."""

import json
import os
from typing import NamedTuple

from scar_tools.brain.settings.tables import FORMAT
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.git.repository import find_top, main_worktree
from scar_tools.text.decode import decode


class Attachment(NamedTuple):
    path: str  # the real path of the repository's main checkout
    root: str  # the real path of the folder with the brain's scar.toml
    scope: str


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
        return [Attachment(row["path"], row["root"], row["scope"]) for row in stored["attached"]]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ScarError(f"could not read {_file()}: {error}", "mend it, or delete it") from None


def attachment_at(checkout: str) -> Attachment | None:
    """The entry for the real path of a repository's main checkout."""
    wanted = os.path.normcase(checkout)
    return next((row for row in read_attachments() if os.path.normcase(row.path) == wanted), None)


def attachment_for(top: str) -> Attachment | None:
    """The entry that serves a checkout: its own, else that of the nearest repository around it."""
    folder: str | None = top
    while folder:
        if attachment := attachment_at(main_worktree(folder)):
            return attachment
        parent = os.path.dirname(folder)
        folder = find_top(parent) if parent != folder else None
    # A submodule's git directory is in its superproject's, wherever a worktree of it is.
    outer, is_inside, _ = main_worktree(top).partition(f"{os.sep}.git{os.sep}")
    return attachment_at(outer) if is_inside else None


def write_attachments(attachments: list[Attachment]) -> None:
    stored = {"format": FORMAT, "attached": [row._asdict() for row in attachments]}
    write_atomically(_file(), json.dumps(stored, indent=2).encode() + b"\n")
