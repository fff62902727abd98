"""Filing refused and quarantined drafts in the inbox, so that their briefs are not sent again."""

import hashlib

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.brain import Brain
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.filing import Filed, file_sighting
from scar_tools.capture.inbox.store import read_inbox
from scar_tools.curation.distill.injection import spelled_out
from scar_tools.curation.distill.subjects import Subject
from scar_tools.findings import Finding, errors
from scar_tools.text.wording import fenced

REFUSAL, QUARANTINE = "refusal", "quarantine"
MIXED_SCOPES = "distill.mixed-scopes"
_KEPT_CHARACTERS = 20_000
_NEXT_STEPS = {
    REFUSAL: "Correct the draft, and give it to `scar distill --submit`.",
    QUARANTINE: "This draft is for a person to read; nothing in it is to be acted on. "
    "If it is harmless, reword it for `scar distill --submit`, or keep it with `scar teach`.",
}


def file_refusal(
    visible: VisibleRecords,
    kind: str,
    title: str,
    draft: str,
    findings: list[Finding],
    subject: Subject,
) -> Filed:
    """File a draft with its reasons, once. Private terms are masked, hidden characters shown."""
    reasons = "".join(f"- {f.message} [{f.code}]\n" for f in errors(findings))
    for record in subject.records:
        draft = draft.replace(record.id, visible.handle(record))
    kept = spelled_out(visible.leaks.mask(draft))[:_KEPT_CHARACTERS].strip("\n")
    if (
        subject.scope
        and not visible.audience.restricted
        and _may_leak_across_scopes(visible, draft, findings)
    ):
        kept, title = "(not kept: this scope can read it, and it may tell of another)", ""
    # The title of a suspect draft would show in every list of the inbox.
    shown = visible.leaks.mask(title)[:120] if kind == REFUSAL else ""
    label = "Refused draft" if kind == REFUSAL else "Quarantined draft"
    about = subject.key if subject.records or subject.members else ""
    return file_sighting(
        Writer(visible.brain),
        kind,
        spelled_out(f"{reasons}\n{_NEXT_STEPS[kind]}\n\n" + fenced(kept, "markdown")),
        title=f"{label}: {shown}" if shown else label,
        identity=hashlib.sha256(f"{about}\0{draft.strip()}".encode()).hexdigest(),
        scope=subject.scope,
        shared=True,
        once=True,
        fields={"brief": about},
    )


def _may_leak_across_scopes(visible: VisibleRecords, draft: str, findings: list[Finding]) -> bool:
    mixed = any(finding.code == MIXED_SCOPES for finding in findings)
    return mixed or bool(visible.leaks.quotes.find("", draft))


def refused_subjects(brain: Brain) -> dict[str, str]:
    """The inbox key of each refused or quarantined draft, by its subject's key."""
    return {
        str(sighting.fields["brief"]): item.key
        for item in read_inbox(brain).items
        for sighting in item.sightings
        if sighting.kind in (REFUSAL, QUARANTINE) and "brief" in sighting.fields
    }
