"""`scar teach --commit`: the record, the lesson and its check, from one fix or inbox item."""

import argparse
import contextlib
import re
import sys
from collections.abc import Iterator
from typing import Any

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.editing import edited
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.writing.fix_records import read_fix
from scar_tools.capture.inbox.fingerprints import KEY_PREFIX
from scar_tools.capture.inbox.store import read_inbox
from scar_tools.cli.check_flags import with_flags
from scar_tools.cli.editor import Composer, NothingGiven, with_prompts
from scar_tools.cli.lesson_output import (
    check_text,
    evidence_json,
    evidence_line,
    verdict_json,
)
from scar_tools.cli.options import at_terminal
from scar_tools.cli.output import Output, emit
from scar_tools.curation.distill.duplicates import covering
from scar_tools.curation.distill.gate import ACCEPTED
from scar_tools.curation.distill.teaching import (
    Incident,
    Taught,
    cite_for,
    drafted,
    teach,
    with_language,
)
from scar_tools.curation.distill.templates import with_fix, without_fix
from scar_tools.errors import Refusal
from scar_tools.findings import errors
from scar_tools.git.repository import Git
from scar_tools.progress import note, warn
from scar_tools.text.terminal import printable

_KEY = rf"(?:{KEY_PREFIX})?[0-9a-f]{{4,12}}(?::\S*)?"


class _NotAccepted(Refusal):
    def __init__(self, taught: Taught) -> None:
        verdict = self.verdict = taught.verdict
        reasons = [f"\n  {f.message} [{f.code}]" for f in errors(verdict.findings)]
        kept = f"\n`scar inbox show {verdict.inbox}` has the draft" if verdict.inbox else ""
        held = "the lesson was quarantined, and " if verdict.inbox else ""
        super().__init__(f"{held}nothing was written:{''.join(reasons)}{kept}")


def named_incident(brain: Brain, args: argparse.Namespace) -> Incident | None:
    """The commit or the inbox item to teach from. A key that stands for the title is taken out."""
    if args.commit is not None:
        if not _is_key(brain, args.commit):
            return Incident(args.commit)
        key = args.commit
    elif re.fullmatch(_KEY, args.heading or ""):
        key, args.heading = args.heading, None
    else:
        return None
    item = read_inbox(brain).find(key)
    if item.kind not in ("observation", "hypothesis"):
        raise Refusal(f"{item.key} is not a failure", f"see `scar inbox show {item.key}`")
    commit = item.latest.value("commit")  # it may be another repository's
    return Incident(commit if _has_commit(brain, commit) else "", item, scope=item.scope)


def _is_key(brain: Brain, name: str) -> bool:
    """Whether the value of --commit names an inbox item. JSON gives a key without its prefix."""
    if not re.fullmatch(_KEY, name) or _has_commit(brain, name):
        return False
    return name.startswith(KEY_PREFIX) or any(name == item.key for item in read_inbox(brain).items)


def _has_commit(brain: Brain, revision: str) -> bool:
    return bool(revision and Git(brain.project.code_root).commit(revision))


def teach_from_fix(
    audience: Audience,
    args: argparse.Namespace,
    incident: Incident,
    fields: dict[str, Any],
    prompts: dict[str, str],
) -> Output:
    brain, visible = audience.brain, VisibleRecords(audience)
    if args.cite:
        return _cite(audience, args, incident)
    chosen = {key: fields.pop(key) for key in ("visibility", "scope", "always")}
    has_fix = incident.commit or not incident.item
    fix = read_fix(brain.project, incident.commit, blame=not args.action) if has_fix else None

    def template(text: str) -> str:
        text = with_prompts(text, prompts)
        return with_fix(visible, text, fix, offer=not (args.pattern or args.rule)) if fix else text

    def save(text: str) -> tuple[Taught, bool, str]:
        text = with_flags(without_fix(text), args)
        text = with_language(text, fix) if fix else text
        draft = drafted(brain, text)
        scope = chosen["scope"] or draft.scope or incident.scope
        similar = covering(visible, draft, fix.files if fix else (), scope or brain.project.scope)
        given = {"always": True} if chosen["always"] or draft.always else {}
        text = edited(text, dict.fromkeys(chosen, ""))
        taught = teach(brain, text, incident._replace(scope=scope), args.id, given)
        if taught.verdict.result != ACCEPTED:
            raise _NotAccepted(taught)
        return taught, bool(chosen["visibility"] or draft.public), similar

    body = args.body if args.action or args.body else None
    try:
        taught, public, similar = Composer(brain.project, prompts, fields, {}).write(
            args, body, template, save
        )
    except NothingGiven:
        if at_terminal():
            raise
        blank = printable(template("---\n---\n"))
        unfilled = Refusal("nothing was written", "fill this in and give it on stdin, or use flags")
        return Output({"template": blank}, blank, error=unfilled)
    except _NotAccepted as refusal:
        return Output(verdict_json(brain, refusal.verdict) | {"record": ""}, error=refusal)
    emit(args, _report(audience, taught))
    if similar:
        note(f"`{similar}` seems to cover this too; `scar upkeep` can merge the two")
    return Output(code=_publish(args, taught.verdict.id) if public else 0)


def _report(audience: Audience, taught: Taught) -> Output:
    brain, verdict, record = audience.brain, taught.verdict, taught.record
    assert record

    def text() -> Iterator[str]:
        for finding in verdict.findings:
            warn(printable(finding.message, lines=False))
        yield _record_line(audience, record)
        yield f"Lesson  {verdict.path}"
        yield from check_text(brain, verdict.id)

    return Output(lambda: verdict_json(brain, verdict) | {"record": record.id}, text())


def _cite(audience: Audience, args: argparse.Namespace, incident: Incident) -> Output:
    draft = Lesson("", "", mechanism=args.mechanism or "")
    incident = incident._replace(scope=args.scope or incident.scope)
    (name, before, after, waiting), record = cite_for(audience.brain, args.cite, draft, incident)
    again = "cited" if after.recurrence > before.recurrence else "this incident counted already"
    said = [_record_line(audience, record), f"{name}: {waiting or again}; {evidence_line(after)}"]
    return Output(evidence_json(name, after), said)


def _record_line(audience: Audience, record: Record) -> str:
    return f"Record  {VisibleRecords(audience).leaks.scanner.mask_path(record.path)}"


def _publish(args: argparse.Namespace, name: str) -> int:
    """The examples are lines of private code, so the lesson goes through `scar publish`."""
    from scar_tools.cli.commands import publish

    unset = dict.fromkeys(("share", "all", "dry_run", "json"), False)
    options = argparse.Namespace(root=args.root, ids=[name], yes=args.yes, **unset)
    with contextlib.redirect_stdout(sys.stderr if args.json else sys.stdout):
        return emit(options, publish.run(options))
