"""What runs a repository's git hooks, and so where Scar's lines belong."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence

from scar_tools.checkup import Check
from scar_tools.install.changes import Changes
from scar_tools.install.repository import Repository
from scar_tools.install.source import Source

RUN_INIT = "run `scar init`"


class Manager(ABC):
    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    @abstractmethod
    def is_set_up(self) -> bool:
        """Whether Scar's lines are there, installed in this clone or not."""

    @abstractmethod
    def add(self, changes: Changes, stages: Sequence[str], source: Source | None) -> None:
        """Plan what is missing for Scar to run at `stages`."""

    @abstractmethod
    def remove(self, changes: Changes) -> None:
        """Plan the way back."""

    @abstractmethod
    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        """Run the hook that git would run. Without `fetch`, nothing is downloaded for it."""

    def absent(self, stage: str, fix: str) -> Check | None:
        """A failed check, if git has no hook to run at this stage."""
        hook = self.repository.hooks / stage
        name = self.repository.changes().name(hook)
        if not hook.is_file():
            return failed(stage, f"there is no {name}", fix)
        if not os.access(hook, os.X_OK):
            return failed(stage, f"{name} is not executable", f"run `chmod +x {name}`")
        return None


def failed(stage: str, detail: str, fix: str) -> Check:
    return Check(f"{stage} hook", False, detail, fix)


def verdict(stage: str, through: str, problem: str, fix: str) -> Check:
    if problem:
        return failed(stage, problem, fix)
    return Check(f"{stage} hook", True, f"fires, through {through}")
