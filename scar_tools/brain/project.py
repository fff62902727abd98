"""Where the brain is, and where it is being used from."""

import os
from functools import partial
from typing import Any, NamedTuple

from scar_tools.brain.attachments import attachment_at, attachment_for, own_attachment
from scar_tools.brain.cache import Cache
from scar_tools.brain.formats.paths import LOCAL
from scar_tools.brain.private_state import checkout_of
from scar_tools.brain.settings.load import FILE, Settings, parse, read_settings
from scar_tools.brain.subfolders import covering_root, listed
from scar_tools.errors import ScarError
from scar_tools.git.repository import Git, find_top, main_worktree, may_be_sparse


class NoBrain(ScarError):
    """There is no `scar.toml` here, above here, or attached."""


class Project(NamedTuple):
    root: str  # the folder with scar.toml
    settings: Settings
    local: str  # the private state, whose paths start with `.scar/local/`; clones share it
    code_root: str  # where the paths of code start: see `own_code_root`, or an attached repository
    scope: str = ""  # of the attached repository
    away: bool = False  # used from a repository other than the brain's own

    @property
    def unattached(self) -> bool:
        """Whether `--root` or SCAR_ROOT reached the brain from a repository not attached to it."""
        return self.away and not self.scope

    def at_home(self) -> "Project":
        """The project as the brain's own repository has it, with no scope withheld."""
        own = own_code_root(self.root, self.settings)
        return self._replace(code_root=own, scope="", away=False)

    def elsewhere(self) -> "Project":
        """The project as a repository with no scope has it, which gets only what is shared."""
        return self._replace(scope="", away=True)

    def with_settings(self, settings: Settings) -> "Project":
        """The project under another version of its settings."""
        code_root = self.code_root if self.scope else own_code_root(self.root, settings)
        return self._replace(settings=settings, code_root=code_root)

    @property
    def root_in_code(self) -> str:
        """The root as a prefix of its own repository's code paths, such as `kb/`; often empty."""
        below = os.path.relpath(self.root, own_code_root(self.root, self.settings))
        return "" if below == os.curdir else below.replace(os.sep, "/") + "/"

    def location(self, path: str) -> str:
        """Where a path that is relative to the root is on disk."""
        if f"{path}/".startswith(f"{LOCAL}/"):
            return os.path.normpath(self.local + path[len(LOCAL) :])
        return os.path.join(self.root, path)


def own_code_root(root: str, settings: Settings) -> str:
    """The folder of the code that a brain covers in its own repository."""
    return (settings.general.covers == "repository" and find_top(root)) or root


def find_project(
    root: str | None = None,
    cwd: str | None = None,
    settings: Settings | None = None,
    *,
    staged: bool = False,
) -> Project:
    """The project of `root` or SCAR_ROOT, else the nearest above `cwd`, or attached to it.

    For a `staged` check, settings that are missing or broken on disk are read from the index.
    """
    here = os.path.realpath(cwd or os.getcwd())
    named = root or os.environ.get("SCAR_ROOT")
    found, attached, scope = _search(here)
    if not (found or named):
        named = _left_out(here)
    if named:
        chosen = os.path.realpath(os.path.join(here, os.path.expanduser(named)))
        if chosen != found:
            found, attached, scope = chosen, "", ""
        if not os.path.lexists(os.path.join(chosen, FILE)):
            settings = settings or (_settings_in_index(chosen) if staged else None)
            if settings is None:
                raise NoBrain(f"{named} has no {FILE}", _how_to_restore(chosen))
    if not found:
        raise NoBrain(f"no {FILE} here or above", "run `scar init`, or pass --root")
    if attached and not os.path.lexists(os.path.join(found, FILE)):
        raise NoBrain(
            f"this repository is attached to {found}, which has no brain now",
            "run `scar attach` again from the brain's new place, or `scar attach --remove` here",
        )
    top, here_top = find_top(found), find_top(here)
    home = main_worktree(top) if top else None
    away = bool(attached or (here_top and main_worktree(here_top) != home))
    try:  # a newer format is refused before any move
        settings = settings or read_settings(found, partial(_parse_once, found) if top else parse)
    except ScarError:
        settings = _settings_in_index(found) if staged and not attached else None
        if settings is None:
            raise
    local = private_folder(found)
    return Project(found, settings, local, attached or own_code_root(found, settings), scope, away)


def _parse_once(root: str, text: str) -> dict[str, Any]:
    """`parse`, cached, since importing tomllib takes a twentieth of a hook's time."""
    try:
        return Cache(root).each("settings", None, {FILE: text}, lambda _: parse(text))[FILE]
    except ValueError:  # the cache cannot hold a TOML date
        return parse(text)


def _left_out(here: str) -> str:
    """The root of a brain that covers this folder, and that a sparse checkout leaves out."""
    if not (may_be_sparse(here) and (top := find_top(here))):
        return ""
    for prefix in ("", *listed(top)):
        root = os.path.normpath(os.path.join(top, prefix))
        settings = _settings_in_index(root)
        if settings and own_code_root(root, settings) == top:
            return root
    return ""


def project_of_another_branch(root: str | None) -> Project:
    """The project for a checkout from before Scar, under the newest settings that git has."""
    from scar_tools.git.history import newest_version

    folder = os.path.realpath(root or os.environ.get("SCAR_ROOT") or Git(os.curdir).top)
    git = Git(folder)
    if (data := newest_version(git, git.prefix + FILE)) is None:
        raise NoBrain(f"no branch has {git.prefix}{FILE}", "run `scar init`, or pass --root")
    return find_project(folder, settings=Settings(data))


def _settings_in_index(root: str) -> Settings | None:
    if not find_top(root):
        return None
    git = Git(root)
    return next((Settings(data) for _, data in git.blobs(git.staged([git.prefix + FILE]))), None)


def _how_to_restore(root: str) -> str:
    if find_top(root):
        git = Git(root)
        if git.staged([git.prefix + FILE], conflicts=True):
            if git.config("core.sparseCheckout") == "true":
                return f"this sparse checkout lacks it: `git sparse-checkout add {git.prefix}`"
            return f"`git restore {git.prefix}{FILE}` brings it back"
    return "run `scar init` there, or name another root"


def _search(folder: str) -> tuple[str, str, str]:
    """The nearest root, and the repository and scope if it was reached by an attachment."""
    # A brain that a client adds must not take the place of the one that guards its commits.
    top = find_top(folder)
    if top and (attachment := own_attachment(top)) and find_top(attachment.root) != top:
        return attachment.root, top, attachment.scope
    innermost = ""  # a submodule takes the scope of the repository that it is in
    while not os.path.lexists(os.path.join(folder, FILE)):
        is_checkout = os.path.lexists(os.path.join(folder, ".git"))
        innermost = innermost or (folder if is_checkout else "")
        if is_checkout and (attachment := attachment_at(main_worktree(folder))):
            return attachment.root, innermost, attachment.scope
        folder, name = os.path.split(folder)
        if not name:
            attachment = attachment_for(innermost) if innermost else None
            if attachment:
                return attachment.root, innermost, attachment.scope
            return innermost and covering_root(innermost), "", ""
    return folder, "", ""


def private_folder(root: str) -> str:
    """The home of a brain's private state. Without a repository, that is `.scar/local/` itself."""
    checkout = checkout_of(root)
    if checkout is None:
        return os.path.normpath(os.path.join(root, LOCAL))
    if (home := checkout.noted_home()) and not checkout.former_folders():
        return home
    from scar_tools.brain.state_homes import settle

    return settle(checkout)
