"""The cap: no lesson declares more confidence than it has earned."""

import os
from collections.abc import Iterator

from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.score import ceiling
from scar_tools.brain.formats.facts import LessonFacts
from scar_tools.findings import ERROR, Finding

OVER = "cap.over-ceiling"
# pre-commit and prek hide unstaged edits from a hook, and undo its own if the two conflict.
_UNLESS_ROLLED_BACK = (
    "stage the file again, with the earned value that this hook wrote. If that edit is rolled "
    "back to keep your unstaged ones, run `scar cap` first"
)


def over_ceiling(brain: Brain) -> Iterator[Finding]:
    for facts in brain.lessons.values():
        if facts.declared is None:
            continue
        top = ceiling(brain.history.basis(facts), brain.settings.evidence)
        if facts.declared > top:
            problem = f"declares confidence {facts.declared / 100}, and has earned {top / 100}"
            fix = "`scar cap` lowers it, and `scar show` says what would raise it"
            yield Finding(facts.path, facts.line("confidence"), OVER, ERROR, problem, fix)


def excess_is_inherited(brain: Brain, facts: LessonFacts, parent: Brain) -> bool:
    """Whether the excess was there before, or comes only from new outcomes."""
    declared = facts.declared or 0
    basis = brain.history.basis(facts)._replace(tally=parent.history.tally(facts))
    top = ceiling(basis, brain.settings.evidence)
    old = former_self(facts, brain, parent)
    if old is None or declared > (old.declared or 0):
        return False
    return top >= min(declared, ceiling(parent.history.basis(old), parent.settings.evidence))


def former_self(facts: LessonFacts, brain: Brain, parent: Brain) -> LessonFacts | None:
    """The lesson as `parent` has it, by id or alias. An alias that another holds is ignored."""
    names = (facts.id, *(alias for alias in facts.aliases if brain.resolve(alias) == facts.id))
    return next((parent.lessons[name] for name in names if name in parent.lessons), None)


def lower(brain: Brain, found: list[Finding]) -> list[Finding]:
    """Lower each error's confidence in the working copy, and return findings that say so."""
    from scar_tools.brain.writing.writer import Writer

    writer = Writer(brain if brain.tree.kind == "work" else Brain(brain.project))
    done = []
    for finding in found:
        if finding.code == OVER and finding.severity == ERROR:
            present = finding.path in writer.brain.lesson_files
            readable = present and writer.brain.lesson_files[finding.path].readable
            lowered = writer.edit(finding.path).warnings if readable else []
            said = next((w for w in lowered if w.code == "cap.lowered"), None)
            if said and brain.tree.kind == "index" and "PRE_COMMIT" in os.environ:
                finding = finding._replace(fix=_UNLESS_ROLLED_BACK)
            elif said:
                finding = finding._replace(problem=said.message, fix="stage the file again")
            else:
                advice = "the working copy differs from what is staged; stage it and its records"
                finding = finding._replace(fix=advice)
        done.append(finding)
    return done
