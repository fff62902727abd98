"""What the MCP tools do. None of them returns or searches a record's text."""

import json
from typing import Any

from scar_tools.agents.briefing import briefing_of
from scar_tools.agents.hooks.events import PROBE_COMMAND
from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.claims import standing
from scar_tools.brain.evidence.votes import PERSON_ONLY, counted
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.model import AGENT
from scar_tools.brain.formats.record import record_body, record_parts
from scar_tools.brain.project import find_project
from scar_tools.brain.verification import verify
from scar_tools.brain.writing.fix_records import read_fix
from scar_tools.brain.writing.outcomes import learn
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.filing import file_sighting
from scar_tools.capture.inbox.store import read_inbox
from scar_tools.checks.scan.hits import check_lines
from scar_tools.curation.distill.duplicates import covering
from scar_tools.curation.distill.gate import ACCEPTED, QUARANTINED
from scar_tools.curation.distill.given_checks import with_check
from scar_tools.curation.distill.teaching import (
    Incident,
    cite_for,
    drafted,
    record_only,
    teach,
    with_language,
)
from scar_tools.errors import Refusal
from scar_tools.findings import errors
from scar_tools.recall import ledger
from scar_tools.recall.answer import Card
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.render import BRIEF_TOKENS
from scar_tools.recall.stale import stale_files
from scar_tools.text.dates import local_today
from scar_tools.text.terminal import one_line
from scar_tools.text.tokens import clip, count_tokens
from scar_tools.text.wording import plural

_RECENT = 10


class Tools:
    """Each call finds the brain afresh; only the index and the encoder are kept between calls."""

    def __init__(self, root: str | None, cwd: str | None) -> None:
        self._place = root, cwd
        self._recallers: dict[tuple[str, str, bool], Recaller] = {}

    def _brain(self) -> Brain:
        return Brain(find_project(*self._place))

    def _logged(self, brain: Brain, kind: str, text: str) -> str:
        """`text`, after its tokens are added to the ledger."""
        ledger.record(brain.project, kind, "mcp", count_tokens(text))
        return text

    def context(self) -> str:
        brain = self._brain()
        briefing = briefing_of(brain)
        shown = [ledger.Served(name, tokens, {}) for name, tokens in briefing.lessons]
        ledger.record(brain.project, "kernel", "mcp", count_tokens(briefing.text), shown)
        return briefing.text

    def recall(self, task: str) -> str:
        _require(task=task)
        brain = self._brain()
        if task == PROBE_COMMAND:  # from `scar doctor`, so it stays out of the ledger
            return briefing_of(brain).text
        key = brain.project.root, brain.project.scope, Audience(brain).restricted
        if key not in self._recallers:
            self._recallers[key] = Recaller(brain)
        answer = self._recallers[key].recall(task)
        ledger.record_answer(brain.project, answer, "mcp")
        silence = answer.silence if answer.cut else "No lesson bears on this task."
        text = answer.text or self._logged(brain, "silence", silence)
        room = brain.settings.budgets.recall - count_tokens(text)
        if also := _also_text(answer.also, room):
            served = [
                ledger.Served(card.id, 0, {}) for card in answer.also if f"({card.id})" in also
            ]
            ledger.record(brain.project, "also", "mcp", count_tokens(also), served)
        return text + also

    def evidence(self, reference: str, offset: int = 0) -> dict[str, Any]:
        brain = self._brain()
        lesson = Audience(brain).lesson(reference)
        facts, earned = brain.lessons[lesson.id], standing(brain, lesson.id)
        votes = counted(brain.history.outcomes(facts))[-_RECENT:]
        records = (
            each for each in brain.history.records(facts) if Audience(brain).owns(each.scope)
        )
        dates = sorted(record.date for record in records if record.date)
        fields = {
            **{key: getattr(lesson, key) for key in ("id", "title", "mechanism", "action")},
            "rule": lesson.is_rule,
            "signature": lesson.signature and lesson.signature._asdict(),
            **earned.as_json(),
            "record_dates": dates[-_RECENT:],
            "recent_outcomes": [{"outcome": v.outcome, "date": v.day, "via": v.via} for v in votes],
        }
        offset = max(offset, 0)
        fields["body"] = body = clip(rest := lesson.body[offset:], brain.settings.budgets.recall)
        fields["next_offset"] = offset + len(body) - 1 if body and body != rest else None
        fields["stale"] = list(stale_files(brain, lesson))
        self._logged(brain, "evidence", json.dumps(fields))
        return fields

    def learn(self, reference: str, outcome: str, note: str) -> str:
        brain = self._brain()
        name = Audience(brain).lesson(reference).id
        shown = [
            entry
            for entry in ledger.read(brain.project)
            if any(brain.resolve(part.id) == name for part in entry.lessons)
        ]
        if not shown and outcome.strip().lower() not in PERSON_ONLY:
            raise Refusal(f"`{name}` was never served on this machine, so it takes no vote here")
        tasks = [entry.task for entry in shown if entry.task and entry.scope == brain.project.scope]
        after = learn(brain, name, outcome, "mcp", note, "".join(tasks[-1:])).after
        reply = (
            f"Recorded. {name}: confidence {after.confidence / 100}, weight {after.weight / 100}."
        )
        return self._logged(brain, "reply", reply)

    def note(self, kind: str, text: str, reference: str) -> str:
        """File a hypothesis, or feedback on a lesson."""
        _require(text=text)
        brain = self._brain()
        lesson = Audience(brain).lesson(reference).id if reference or kind == "feedback" else ""
        title = " ".join(text.strip().partition("\n")[0].split()[:20])
        filed = file_sighting(
            Writer(brain), kind, text, title=title, via="mcp", lesson=lesson, shared=True
        )
        reply = f"Filed in the inbox as {filed.key}, for a person. Sightings so far: {filed.seen}."
        return self._logged(brain, "reply", reply)

    def record(self, title: str, parts: tuple[str, str, str], more: dict[str, Any]) -> str:
        body = record_body(*parts)
        found = record_parts(body)
        _require(
            title=title, what_happened=found["happened"], cause=found["cause"], fix=found["fix"]
        )
        brain = self._brain()
        fields = {"title": title, "date": local_today(), **more, "told_by": AGENT}
        written = Writer(brain).add_record(fields, body)
        # The reply leaves out the record's id, which is made from its private title.
        notes = "".join(f" Note: {warning.message}." for warning in written.warnings)
        reply = f"Recorded privately.{notes}"
        return self._logged(brain, "reply", reply)

    def teach(
        self, fields: dict[str, Any], incident: Incident, inbox: str, cite: str, distinct: bool
    ) -> str:
        brain = self._brain()
        item = read_inbox(brain).find(inbox) if inbox else None
        if item and item.kind not in ("observation", "hypothesis"):
            raise Refusal(f"{item.key} is not a failure, so it waits for a person")
        reply = teach_reply(
            brain, fields, incident._replace(item=item, told_by=AGENT), cite, distinct
        )
        return self._logged(brain, "reply", reply)


def _also_text(cards: list[Card], room: int) -> str:
    """As many of the titles as fit in `room` tokens, under a heading."""
    text = heading = "\n\nAlso near, and perhaps not relevant; scar_evidence reads one:"
    for card in cards:
        line = f"\n- {clip(one_line(card.title), BRIEF_TOKENS)} ({card.id})"
        if count_tokens(text + line) <= room:
            text += line
    return "" if text == heading else text


def _require(**texts: str) -> None:
    if missing := [name for name, text in texts.items() if not text.strip()]:
        raise Refusal(f"give some text for {' and '.join(missing)}")


def teach_reply(
    brain: Brain, fields: dict[str, Any], incident: Incident, cite: str, distinct: bool
) -> str:
    """Write a record, and either a lesson from `fields` or a citation by the lesson `cite`."""
    visible, text = VisibleRecords(Audience(brain)), render(fields, "")
    fix = read_fix(brain.project, incident.commit, blame=False) if incident.commit else None
    text = with_language(text, fix) if fix else text
    draft = drafted(brain, text)
    # Beside a regex, `fix` may be a rewrite or the record's words. The commit tells which.
    if fix and incident.fix and (check := draft.signature) and check.kind == "regex":
        mending = check._replace(fix=incident.fix)
        if verify(mending, fix.files).fix_verified:
            text, incident = with_check(text, {"fix": incident.fix}), incident._replace(fix="")
    if cite:
        (name, _, after, waiting), _ = cite_for(brain, cite, draft, incident)
        if waiting:
            return f"Recorded; {waiting}."
        records = plural(after.recurrence, "independent record")
        return f"Cited. `{name}` rests on {records}; confidence {after.confidence / 100}."
    scope = incident.item.scope if incident.item else brain.project.scope
    if not distinct and (name := covering(visible, draft, fix.files if fix else (), scope)):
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
