"""Finding a brain in a sub-folder from the rest of the repository that it covers.

Searching the tree would slow every agent hook in a repository with no brain. So `scar init` lists
the brain's folder in a file under the git directory.
"""

import contextlib
import os

from scar_tools.brain.settings.load import read_settings
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.git.repository import git_folders


def covering_root(top: str) -> str:
    """The root of the one listed brain that covers this checkout; empty if there is not one."""
    found = []
    for root in (os.path.normpath(os.path.join(top, prefix)) for prefix in listed(top)):
        with contextlib.suppress(ScarError):  # this branch lacks it
            found += [root] if read_settings(root).general.covers == "repository" else []
    return found[0] if len(found) == 1 else ""


def listed(top: str) -> list[str]:
    try:
        with open(_list_file(top), "rb") as file:
            return os.fsdecode(file.read()).split("\0")[:-1]
    except OSError:
        return []


def add_to_list(top: str, prefix: str) -> None:
    if prefix not in (known := listed(top)):
        text = "".join(f"{each}\0" for each in (*known, prefix))
        write_atomically(_list_file(top), os.fsencode(text))


def _list_file(top: str) -> str:
    folders = git_folders(top)
    return os.path.join(folders[1], "scar", "sub-folders") if folders else ""
