"""Lint for the lessons that a change promotes or takes away. It needs the brain before it."""

from collections.abc import Iterator

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import DRAFTS
from scar_tools.checks.gates.baseline import Baseline
from scar_tools.checks.gates.lint import UNEARNED
from scar_tools.findings import ERROR, Finding
from scar_tools.text.ids import path_id


def findings(brain: Brain, baseline: Baseline) -> Iterator[Finding]:
    yield from _outdated_promotions(brain, baseline)
    if brain.tree.kind == "index":
        yield from _left_out(brain, baseline)


def _outdated_promotions(brain: Brain, baseline: Baseline) -> Iterator[Finding]:
    """New rules that are eligible only by confirmations of what they said before."""
    for name, facts in brain.own_lessons.items():
        if not facts.is_rule or facts.overridden or not baseline.is_touched(facts.path):
            continue
        if brain.evidence(name).eligible and not baseline.was_full_rule(facts):
            from scar_tools.brain.claims import promotion_shortfalls

            if missing := promotion_shortfalls(brain, name):
                problem = f"has not earned promotion ({', '.join(missing)})"
                fix = "have people confirm it as it now reads, or move it back with `scar demote`"
                yield Finding(facts.path, 1, UNEARNED, ERROR, problem, fix)


def _left_out(staged: Brain, baseline: Baseline) -> Iterator[Finding]:
    """Moves of which only the deletion is staged, as `git commit -a` leaves them."""
    deleted = {path_id(path) for path in baseline.deleted_lessons()}
    if not (gone := sorted(name for name in deleted if not staged.resolve(name))):
        return
    work = Brain(staged.project, cache=staged.cache)
    for name in filter(None, map(work.resolve, gone)):
        path = work.lessons[name].path
        if not (baseline.is_touched(path) or path.startswith(f"{DRAFTS}/")):
            problem = "the commit would delete this lesson, as only its old place is staged"
            yield Finding(path, 1, "lint.move-unstaged", ERROR, problem, "`git add` this file")
