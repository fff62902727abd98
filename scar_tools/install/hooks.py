"""Scar's git hooks, and the shell that finds Scar for them."""

from typing import NamedTuple

COMMIT, MESSAGE, PUSH = STAGES = ("pre-commit", "commit-msg", "pre-push")


class Hook(NamedTuple):
    id: str
    name: str
    stage: str
    words: tuple[str, ...]


HOOKS = (
    Hook("scar-lint", "scar lint", COMMIT, ("lint", "--staged")),
    Hook("scar-cap", "scar cap", COMMIT, ("cap", "--staged")),
    Hook("scar-leak", "scar leak", COMMIT, ("leak", "--staged")),
    Hook("scar-scan", "scar scan", COMMIT, ("scan", "--staged")),
    Hook("scar-leak-message", "scar leak (message)", MESSAGE, ("leak", "--message")),
    Hook("scar-leak-push", "scar leak (push)", PUSH, ("leak", "--push")),
)
IDS = tuple(hook.id for hook in HOOKS)

# Defines `run`. Committed files hold this, so it names no path. Somebody who never chose Scar is
# let through; somebody who did, and whose copy is gone, is told. Each line ends a command, so the
# lines can be folded into one, and none has a single quote.
FIND_SCAR = """\
scar=$(git config scar.command || true);
if [ -x "$scar" ]; then run() { "$scar" "$@"; };
elif command -v "${scar%% *}" >/dev/null; then run() { $scar "$@"; };
elif command -v scar-tools >/dev/null; then run() { scar-tools "$@"; };
elif [ "$scar" ]; then echo "scar: git config scar.command is no program; set or unset it"; exit 2;
else echo "scar: skipped, because Scar is not installed here"; exit 0; fi;
"""


def stages_for(public: bool) -> tuple[str, ...]:
    return STAGES if public else (COMMIT,)


def root_words(prefix: str) -> list[str]:
    """Hooks run at the top of the repository, so a brain below it has to be named."""
    return [f"--root={prefix.rstrip('/')}"] if prefix else []
