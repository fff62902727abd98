"""What one conversation has been told, so that nothing is said twice."""

import contextlib
import os
import time
from collections.abc import Iterable

from scar_tools.agents.hooks.events import PROBE_SESSION, Event
from scar_tools.brain.cache import digest
from scar_tools.brain.private_state import make_state_folder
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.recall import ledger
from scar_tools.text.tokens import count_tokens

_KEPT_SECONDS = 30 * 24 * 3600


class Conversation:
    def __init__(self, project: Project, event: Event) -> None:
        self.project = project
        self.session = event.text("session_id")
        # A subagent shares its parent's session, but not its context.
        name = f"{digest((event.harness, self.session, event.text('agent_id'))):016x}"
        self._path = os.path.join(project.local, "conversations", name)

    def told(self) -> set[str]:
        """The keys given to `remember`: lesson ids, and digests of signature hits."""
        return set(self.entries())

    def entries(self) -> list[str]:
        """The same, oldest first."""
        try:
            with open(self._path, encoding="utf-8", errors="replace") as file:
                return file.read().split("\n")
        except OSError:
            return []

    def remember(self, keys: Iterable[str]) -> None:
        if self.session in ("", PROBE_SESSION):
            return
        with contextlib.suppress(OSError, ScarError):
            make_state_folder(self.project.local)
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "a", encoding="utf-8") as file:
                file.write("".join(f"\n{key}" for key in keys))

    def forget(self) -> None:
        """Delete this conversation's file, and any that has not changed for 30 days."""
        with contextlib.suppress(OSError), os.scandir(os.path.dirname(self._path)) as listing:
            for entry in list(listing):
                if entry.path == self._path or entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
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
        """Add to the ledger the text that is about to go into the agent's context."""
        if self.session != PROBE_SESSION:
            tokens, session = count_tokens(text), self.session
            ledger.record(
                self.project, kind, "hook", tokens, lessons, session=session, task=task, muted=muted
            )
