"""What one conversation has been told, so that nothing is said twice."""

import contextlib
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.agents.hooks.events import PROBE_SESSION, Event
from scar_tools.brain.cache import digest
from scar_tools.brain.private_state import make_state_folder
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.recall import ledger
from scar_tools.recall.query import LONGEST_QUERY
from scar_tools.text.tokens import count_tokens

_KEPT_SECONDS = 30 * 24 * 3600


class Charge(NamedTuple):
    """A ledger entry that is written once its text is sent."""

    kind: str
    tokens: int
    task: str
    lessons: list[ledger.Served]
    muted: list[ledger.Served]


class Conversation:
    def __init__(self, project: Project, event: Event) -> None:
        self.project = project
        self.session = event.session
        self.charges: list[Charge] = []
        # A subagent shares its parent's session, but not its context.
        name = f"{digest((event.harness.name, self.session, event.text('agent_id'))):016x}"
        self.path = os.path.join(project.local, "conversations", name)

    def told(self) -> set[str]:
        """The keys given to `remember`: lesson ids, and digests of signature hits."""
        return set(self.entries())

    def entries(self) -> list[str]:
        """The same, oldest first."""
        try:
            with open(self.path, encoding="utf-8", errors="replace") as file:
                return file.read().split("\n")
        except OSError:
            return []

    def remember(self, keys: Iterable[str]) -> None:
        self.append("", "".join(f"\n{key}" for key in keys))

    def append(self, suffix: str, text: str) -> int:
        """Add to one of this conversation's files. Returns where the text ends, or 0 on failure."""
        if self.session not in ("", PROBE_SESSION):
            with contextlib.suppress(OSError, ScarError):
                make_state_folder(self.project.local)
                os.makedirs(os.path.dirname(self.path), exist_ok=True)
                with open(self.path + suffix, "ab", buffering=0) as file:
                    file.write(text.encode())
                    return file.tell()
        return 0

    def forget(self) -> None:
        """Delete this conversation's file, and any that has not changed for 30 days."""
        with contextlib.suppress(OSError), os.scandir(os.path.dirname(self.path)) as listing:
            for entry in list(listing):
                if entry.path == self.path or entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.unlink(entry.path)

    def log_tokens(
        self,
        kind: str,
        text: str,
        lessons: Iterable[ledger.Served] = (),
        *,
        task: str = "",
        muted: Iterable[ledger.Served] = (),
    ) -> None:
        """Note what a text costs. `charge` writes that to the ledger."""
        if task:  # it may be kept in a file until it is charged
            from scar_tools.privacy.credentials import redact

            task = redact(task[:LONGEST_QUERY])
        self.charges.append(Charge(kind, count_tokens(text), task, list(lessons), list(muted)))

    def charge(self) -> None:
        session = self.session
        for kind, tokens, task, lessons, muted in self.charges if session != PROBE_SESSION else ():
            ledger.record(
                self.project, kind, "hook", tokens, lessons, session=session, task=task, muted=muted
            )
        self.charges = []
