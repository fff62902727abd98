"""Noticing when Scar's other hooks must be written again.

lefthook rewrites its hooks at each install, a pull may bring another hook manager, and a new
submodule has no hooks. These lines run whenever git writes the index, in a hook that hook managers
leave alone, and after a commit, during which lefthook may rewrite the push hook. They list the
files that matter, and start Scar only if those have changed.
"""

import textwrap

from scar_tools.git.worktree import mentions
from scar_tools.install.edits.blocks import block
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.hooks import scripts
from scar_tools.install.hooks.manager import FIND_SCAR, STAGES
from scar_tools.install.repository import Repository

WATCHING = ("post-index-change", "post-commit")
# The settings of tools that refuse to install their hooks while `core.hooksPath` is set.
NEEDS_PLAIN = (".pre-commit-config.y*ml", "prek.toml", "lefthook.*", ".lefthook.*")
_SETS_HOOKS_PATH = r"config( --local| set)* core\.hooksPath +[\"'.$[:alpha:]]"

_HOOKS = " ".join(f'"${{0%/*}}"/{stage}*' for stage in STAGES)
_FILES = " ".join((*NEEDS_PLAIN, ".husky", ".*hooks", "*hooks", "*/*hooks", ".gitmodules"))
_BODY = f"""\
set +eu
own=.git; [ -d .git ] || own=$(git rev-parse --git-dir)
listing() {{
  LC_ALL=C ls -din {_HOOKS} \\
    {_FILES} "$own"/modules/*/hooks "$own"/modules/*/*/hooks 2>/dev/null
}}
seen="$own/scar/hooks-seen"
[ "$SCAR_RENEWING" ] || [ "$(listing)" = "$(cat "$seen" 2>/dev/null)" ] && exit
export SCAR_RENEWING=1
{FIND_SCAR}run init --renew >/dev/null || exit
mkdir -p "$own/scar" && listing >"$seen"
""".replace(";\n", "\n")
LINES = block("", f"(\n{textwrap.indent(_BODY, '  ')}) || true\n")


def expects_hooks_path(repository: Repository) -> bool:
    """husky and a set-up script set the path when they first run, which may be yet to come."""
    is_near = repository.hooks_path or (repository.top / ".husky").is_dir()
    return bool(is_near) or mentions(repository.git, _SETS_HOOKS_PATH)


def add_watch(changes: EditPlan, repository: Repository) -> None:
    for hook in (repository.git_folder / "hooks" / name for name in WATCHING):
        scripts.add_lines(changes, scripts.editable_script(hook), LINES)


def remove_watch(changes: EditPlan, repository: Repository) -> None:
    for hook in (repository.git_folder / "hooks" / name for name in WATCHING):
        scripts.remove_lines(changes, scripts.editable_script(hook), "")
