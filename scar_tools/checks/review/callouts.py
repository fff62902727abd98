"""Findings for each way in which a change weakens a safeguard."""

from collections.abc import Iterator, Sequence

from scar_tools.brain.brain import Brain
from scar_tools.brain.claims import claim_changed
from scar_tools.brain.evidence.votes import OUTCOMES, Outcome
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.formats.outcome import read_outcome
from scar_tools.brain.formats.paths import MAX_FILE_BYTES
from scar_tools.brain.layout import is_litter
from scar_tools.brain.settings.load import FILE
from scar_tools.checks.review.compare import THRESHOLDS, Pair, Sides, committed_terms
from scar_tools.checks.review.redaction import Redactor
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text import globs
from scar_tools.text.ids import qualified
from scar_tools.text.signatures.model import BadPattern, Signature
from scar_tools.text.signatures.proof import tester
from scar_tools.text.wording import plural


def lesson_callouts(pair: Pair) -> Iterator[Finding]:
    old, new, lesson = pair.old, pair.new, pair.lesson

    def callout(code: str, what: str, fix: str = "") -> Finding:
        return Finding(lesson.path, 1, f"review.{code}", WARNING, f"`{lesson.id}` {what}", fix)

    if new and new.is_rule and new.override and not (old and old.is_rule and old.override):
        yield callout("override", "is a rule by `override`", "check that the reason is good")
    if old and old.is_rule and {"deleted", "merged", "demoted", "retired"} & set(pair.changes):
        yield callout("rule-removed", "is no longer enforced as a rule")
    if not (old and new and old.signature) or old.signature == new.signature:
        return
    if how := _weakening(old.signature, new):
        yield callout("signature-weakened", f"has a weakened check: {how}")
    elif new.is_rule and new.signature and _matching(old.signature) != _matching(new.signature):
        yield callout("signature-changed", "has a new pattern", "make sure that it is not weakened")


def _matching(signature: Signature) -> tuple[str, str, str]:
    return signature.kind, signature.language, signature.shown


def claim_callouts(sides: Sides, pair: Pair) -> Iterator[Finding]:
    """A finding if a lesson keeps confirmations that were given for other words."""
    old, new = pair.old, pair.new
    if not (old and new and not new.included and claim_changed(old, new)):
        return
    if count := sides.base.evidence(old.id).confirmations:
        kept = plural(count, "confirmation")
        problem = f"`{new.id}` changes its title or action, and keeps {kept} of the old one"
        fix = "no promotion counts them; if it claims something else, teach a new lesson"
        yield Finding(new.path, 1, "review.claim-changed", WARNING, problem, fix)


def public_text_callouts(pair: Pair, redactor: Redactor) -> Iterator[Finding]:
    """A finding that quotes a public lesson's new action and triggers."""
    old, new = pair.old, pair.new
    if not (old and new and old.public and new.public) or new.id in redactor.hidden:
        return
    added = [new.action] if new.action != old.action else []
    added += [trigger for trigger in new.triggers if trigger not in old.triggers]
    if text := " | ".join(filter(None, added)):
        problem = f"`{new.id}` is public, and now says: {redactor.prose(text, new)}"
        yield Finding(new.path, 1, "review.public-text", WARNING, problem)


def _weakening(old: Signature, lesson: Lesson) -> str:
    new = lesson.signature
    if new is None:
        return "it was removed"
    if (old.kind == "command") != (new.kind == "command"):
        return f"it no longer checks {'commands' if old.kind == 'command' else 'files'}"
    try:
        fired, fires = tester(old), tester(new)
        lost = sum(fired(example) and not fires(example) for example in old.fires_on)
        lost += sum(
            fired(text) and not fires(text) for text in set(new.passes_on) - {*old.fires_on}
        )
    except BadPattern:  # lint reports that
        lost = 0
    if lost:
        return f"it no longer fires on {lost} of the examples that it caught"
    return "its `paths` cover less" if _narrower(old.paths, new.paths) else ""


def _narrower(old: Sequence[str], new: Sequence[str]) -> bool:
    if not new or set(old) == set(new):
        return False
    if any(glob.startswith("!") and glob not in old for glob in new):
        return True
    # Read as a path, a glob stands for all that it matches.
    wanted = [glob for glob in old if not glob.startswith("!")] or ["**"]
    return not all(globs.matches(path, new) for glob in wanted for path in globs.expand(glob))


def settings_callouts(sides: Sides, promotes: bool) -> Iterator[Finding]:
    """Findings for changed settings. Lowering a threshold is an error if the change promotes."""
    before, after = sides.base.settings, sides.proposed
    if before.general.repository != after.general.repository:
        message = f"`repository` becomes {after.general.repository}, which moves the leak boundary"
        yield Finding(FILE, 1, "review.setting-changed", WARNING, message)
    if before.general.covers != after.general.covers and sides.git.prefix:
        message = f"`covers` becomes {after.general.covers}, which changes what `paths` mean"
        yield Finding(FILE, 1, "review.setting-changed", WARNING, message)
    for table in ("promotion", "evidence", "leak", "paths", "review"):
        for key in after.tables[table].declared():
            old, new = (getattr(settings.tables[table], key) for settings in (before, after))
            stricter = THRESHOLDS.get((table, key))
            if old != new and not stricter:
                message = f"`{table}.{key}` changes, and with it what the gates let through"
                yield Finding(FILE, 1, "review.setting-changed", WARNING, message)
            elif stricter and stricter(old, new) != new:
                fix = "do that in a change that promotes nothing" if promotes else "check why"
                problem = f"`{table}.{key}` goes from {old} to {new}, a lower threshold"
                severity = ERROR if promotes else WARNING
                yield Finding(FILE, 1, "review.threshold-lowered", severity, problem, fix)


def include_callouts(sides: Sides, redactor: Redactor) -> Iterator[Finding]:
    """Findings for each new `skip`, and for a change of which brains are included."""
    before, after = sides.base.settings.includes, sides.proposed.includes
    for name in sorted({*before, *after}):
        old, new = before.get(name), after.get(name)
        if not (old and new) or (old.source, old.rev) != (new.source, new.rev):
            place = new and "@".join(filter(None, (new.source, new.rev)))
            said = f"is now included from {place}" if new else "is no longer included"
            yield Finding(FILE, 1, "review.include-changed", WARNING, f"`{name}` {said}")
        for skipped, reason in new.skip.items() if new else ():
            if not old or old.skip.get(skipped) != reason:
                problem = (
                    f"`{qualified(name, skipped)}` is skipped here: {redactor.comment(reason)}"
                )
                yield Finding(FILE, 1, "review.rule-skipped", WARNING, problem)


def denylist_callouts(sides: Sides) -> Iterator[Finding]:
    kept = {(term.text.casefold(), term.regex) for term in committed_terms(sides.head)}
    for term in committed_terms(sides.base, "the base's "):
        if (term.text.casefold(), term.regex) not in kept:
            problem = f"the denylist term at {term.origin} is removed"
            fix = "it still counts here"
            yield Finding(
                sides.head.layout.denylist, 1, "review.term-removed", WARNING, problem, fix
            )


def outcome_callouts(sides: Sides) -> Iterator[Finding]:
    base, head = sides.base, sides.head
    now = head.layout.folder("outcomes")
    for path, key in base.layout.folder("outcomes").items():
        moved = head.layout.brain + path.removeprefix(base.layout.brain)
        if now.get(moved) == key or is_litter(path):
            continue
        old = _outcome(base, path)
        if old and moved in now and old == _outcome(head, moved):
            continue  # only its layout changed
        what = "edited" if moved in now else "deleted"
        kind = f"`{old.outcome}` " if old and old.outcome in OUTCOMES else ""
        problem = f"this {kind}outcome is {what}"
        fix = "evidence should only ever be added to"
        yield Finding(moved, 1, f"review.outcome-{what}", WARNING, problem, fix)


def _outcome(brain: Brain, path: str) -> Outcome | None:
    try:
        return read_outcome(path, brain.tree.read(path, MAX_FILE_BYTES))[0]
    except Malformed:
        return None
