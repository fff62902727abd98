"""What `scar_teach` does. Its reply holds no record's id, which is made from a private title."""

from typing import Any

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.editing import render
from scar_tools.brain.writing.fix_records import read_fix
from scar_tools.checks.scan.hits import check_lines
from scar_tools.curation.distill.duplicates import covering
from scar_tools.curation.distill.gate import ACCEPTED, QUARANTINED
from scar_tools.curation.distill.teaching import (
    Incident,
    cite_for,
    drafted,
    record_notice,
    record_only,
    teach,
)
from scar_tools.errors import Refusal
from scar_tools.findings import errors
from scar_tools.text.wording import plural


def teach_reply(
    brain: Brain, fields: dict[str, Any], incident: Incident, cite: str, distinct: bool
) -> str:
    """Write a record, and either a lesson from `fields` or a citation by the lesson `cite`."""
    reply, notice = _write(brain, fields, incident, cite, distinct), record_notice(brain)
    return f"{reply}\nNote: {notice}." if notice else reply


def _write(
    brain: Brain, fields: dict[str, Any], incident: Incident, cite: str, distinct: bool
) -> str:
    visible, text = VisibleRecords(Audience(brain)), render(fields, "")
    draft = drafted(brain, text)
    if cite:
        name, _, after = cite_for(brain, cite, draft, incident)
        records = plural(after.recurrence, "independent record")
        return f"Cited. `{name}` rests on {records}; confidence {after.confidence / 100}."
    fix = read_fix(brain.project, incident.commit, blame=False) if incident.commit else None
    scope = incident.item.scope if incident.item else brain.project.scope
    if not distinct and (name := covering(visible, draft, fix.change.hunks if fix else (), scope)):
        record_only(brain, draft, incident)
        known = visible.audience.lesson(name)
        return visible.leaks.mask(
            f"Recorded, but no lesson was added: `{name}` already covers this.\n"
            f"{known.title}\nDo: {known.action}\n"
            f'If it is the same mistake, repeat this call with cite="{name}", which counts the '
            "recurrence. If it is another, repeat it with distinct=true."
        )
    verdict = teach(brain, text, incident).verdict
    if verdict.result != ACCEPTED:
        reasons = "".join(f"\n- {finding.message}" for finding in errors(verdict.findings))
        step = "It waits for a person" if verdict.result == QUARANTINED else "Correct it and retry"
        raise Refusal(f"the lesson was {verdict.result}, and no record written. {step}:{reasons}")
    lines = [f"Recorded, with the private lesson `{verdict.id}`."]
    lines += [f"Inbox item {incident.item.key} is closed."] if incident.item else []
    lines += [f"Note: {finding.message}." for finding in verdict.findings]
    return visible.leaks.mask("\n".join(lines + check_lines(brain, verdict.id)))
