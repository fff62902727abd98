"""Scar's git hooks, and the interface of a hook manager."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from scar_tools.checks.gates.table import GATES
from scar_tools.findings import Check, CheckState
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource

COMMIT, MERGE, MESSAGE, PUSH = STAGES = ("pre-commit", "pre-merge-commit", "commit-msg", "pre-push")
RUN_INIT = "run `scar init`"
RENEW = "run `scar uninstall`, then `scar init` or `scar attach`"


class Hook(NamedTuple):
    id: str
    name: str
    stage: str
    words: tuple[str, ...]


HOOKS = (
    Hook("scar", "scar", COMMIT, ("check", "--hook")),
    Hook("scar-leak-message", "scar leak (message)", MESSAGE, ("leak", "--message")),
    Hook("scar-leak-push", "scar leak (push)", PUSH, ("leak", "--push")),
)
# The parts of `scar`, which a user may list in its place. `init` never starts with them.
SINGLE_GATES = tuple(Hook(f"scar-{g}", f"scar {g}", COMMIT, (g, "--hook")) for g in GATES)
IDS = tuple(hook.id for hook in (*HOOKS, *SINGLE_GATES))

# Shell code that defines `run`. It goes into committed files, so it names no path. Without Scar the
# hook passes, unless `scar.command` is set and names no program. Each line ends a command, so the
# lines can be joined into one, and none has a single quote.
FIND_SCAR = """\
scar=$(git config scar.command || true);
if [ -x "$scar" ]; then run() { "$scar" "$@"; };
elif command -v "${scar%% *}" >/dev/null; then run() { $scar "$@"; };
elif command -v scar-tools >/dev/null; then run() { scar-tools "$@"; };
elif [ "$scar" ]; then echo "scar: git config scar.command is no program; set or unset it"; exit 2;
else echo "scar: skipped, because Scar is not installed here"; exit 0; fi;
"""


def stages_for(public: bool) -> tuple[str, ...]:
    return STAGES if public else (COMMIT, MERGE)


def hook_words(stage: str) -> tuple[str, ...]:
    """Scar's command and flag for a stage. A merge is gated as a commit is."""
    return next((hook.words for hook in HOOKS if hook.stage == stage), HOOKS[0].words)


def root_words(prefix: str) -> list[str]:
    """The `--root` argument for a brain below the top of the repository, where hooks run."""
    return [f"--root={prefix.rstrip('/')}"] if prefix else []


class Manager(ABC):
    fix_missing_lines = RUN_INIT

    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    @property
    def installed(self) -> Path:
        """The folder with the hooks to try."""
        return self.repository.hooks

    @abstractmethod
    def is_set_up(self) -> bool:
        """Whether Scar's lines are there, installed in this clone or not."""

    @abstractmethod
    def add(self, changes: EditPlan, stages: Sequence[str], source: InstallSource | None) -> None:
        """Plan what is missing for Scar to run at `stages`."""

    @abstractmethod
    def remove(self, changes: EditPlan) -> None:
        """Plan the removal of Scar's lines."""

    @abstractmethod
    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        """Run the hook that git would run. Without `fetch`, nothing is downloaded for it."""

    def pin(self, changes: EditPlan, source: InstallSource) -> None:  # noqa: B027
        """Plan for the hooks to install `source`. Most managers run each person's own Scar."""

    def owns(self, path: str) -> bool:
        """Whether this file holds the manager's own settings."""
        return False

    def prove_all(self, stages: Sequence[str], *, fetch: bool = True) -> list[Check]:
        return [self.prove(stage, fetch=fetch) for stage in stages]

    def absent(self, stage: str, fix: str) -> Check | None:
        """A failed check, if git has no hook to run at this stage."""
        hook = self.installed / stage
        name = self.repository.changes().name(hook)
        if not hook.is_file():
            return failed(stage, f"there is no {name}", fix)
        if not os.access(hook, os.X_OK):
            return failed(stage, f"{name} is not executable", f"run `chmod +x {name}`")
        return None


def failed(stage: str, detail: str, fix: str) -> Check:
    return Check(f"{stage} hook", CheckState.FAILED, detail, fix)


def unproven(stage: str, reason: str, fix: str) -> Check:
    return Check(f"{stage} hook", CheckState.UNPROVEN, f"not proven, as {reason}", fix)


def probe_result(stage: str, through: str, problem: str, fix: str) -> Check:
    if problem:
        return failed(stage, problem, fix)
    return Check(f"{stage} hook", CheckState.PASSED, f"fires, through {through}")
