"""Recording an outcome, for every channel that can give one."""

import hashlib
from typing import NamedTuple

from scar_tools.brain import logs
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.claims import claim_hash, standing
from scar_tools.brain.evidence.score import Evidence
from scar_tools.brain.evidence.votes import OUTCOMES, PERSON_ONLY, Outcome
from scar_tools.brain.writing.writer import Writer
from scar_tools.errors import Refusal
from scar_tools.git.repository import Git
from scar_tools.privacy.credentials import redact
from scar_tools.text.dates import now
from scar_tools.text.ids import suggestion


class Learned(NamedTuple):
    id: str
    path: str
    before: Evidence
    after: Evidence


def author(brain: Brain) -> str:
    """A hash of the git author's email address, as set in the brain's own repository."""
    return hashlib.sha256(Git(brain.project.root).author_email().encode()).hexdigest()[:16]


def learn(
    brain: Brain, reference: str, outcome: str, via: str, note: str = "", task: str = ""
) -> Learned:
    """Write one outcome file. The `task` goes only to the local log "outcomes"."""
    outcome = outcome.strip().lower()
    if outcome not in OUTCOMES:
        hint = suggestion(outcome, OUTCOMES)
        raise Refusal(f"an outcome is one of {', '.join(OUTCOMES)}", hint=hint)
    if outcome in PERSON_ONLY and via != "cli":
        raise Refusal(f"only a person may give `{outcome}`, with `scar learn`")
    lesson = Audience(brain).lesson(reference)
    if lesson.path.startswith(".scar/"):
        raise Refusal(
            "this is a local draft, and an outcome would commit its id", "publish it first"
        )
    before = standing(brain, lesson.id)
    claim = claim_hash(lesson) if outcome == "confirm" else ""
    # A public repository would commit an agent's words, which no person has read.
    is_local = brain.settings.public_repository and via != "cli"
    event = Outcome(now(), "", outcome, author(brain), via, "" if is_local else note.strip(), claim)
    path = Writer(brain).add_outcome(lesson.id, event).path
    logged = {"lesson": lesson.id, "outcome": outcome, "via": via, "task": redact(task)}
    logged |= {"note": redact(note)} if is_local and note else {}
    logs.append(brain.project, "outcomes", {**logged, "scope": brain.project.scope})
    return Learned(lesson.id, path, before, standing(brain, lesson.id))
