"""Reviewing what a branch does to the brain, and to the code under its rules."""

import os
import posixpath
from collections.abc import Callable, Collection, Iterator

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE, read_settings
from scar_tools.brain.verification import is_fix_verified, is_verified
from scar_tools.checks.gates.leak_in_code import CodeLeakGate
from scar_tools.checks.gates.leak_in_push import Update, check_push
from scar_tools.checks.gates.runner import check
from scar_tools.checks.review import callouts
from scar_tools.checks.review.backtest import backtest
from scar_tools.checks.review.case import make_case
from scar_tools.checks.review.code_scan import from_root, scan_code, scans_in_force
from scar_tools.checks.review.compare import (
    Pair,
    Sides,
    compare,
    definition,
    open_sides,
    whole_history,
)
from scar_tools.checks.review.model import (
    Backtest,
    FileLine,
    LessonChange,
    NewSignature,
    ReviewReport,
    RuleCase,
)
from scar_tools.checks.review.reach import Reach, empty_callout, move_callouts
from scar_tools.checks.review.redaction import Redactor
from scar_tools.checks.review.related_lessons import Related, find_related, reminders, rollbacks
from scar_tools.checks.scan.hits import ALL_OVER, TOO_BROAD
from scar_tools.checks.scan.scanner import Scan, own_folders
from scar_tools.checks.scan.whole_files import scan_commit
from scar_tools.cores import meanwhile
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, WARNING, Finding, errors
from scar_tools.git.repository import Git
from scar_tools.git.worktree import has_uncommitted
from scar_tools.progress import warn


def review(
    project: Project, reference: str, repo: str = "", commits: int | None = None
) -> ReviewReport:
    """Judge HEAD's merge into `reference`. Rules are backtested on `repo`, if one is given."""
    sides = open_sides(project, reference)
    code = whole_history(code_folder(project, repo))
    with meanwhile(lambda: find_related(sides), len(sides.head.lessons)) as related:
        return _report(sides, code, related, repo, commits)


def _report(
    sides: Sides, code: Git, get_related: Callable[[], Related], repo: str, commits: int | None
) -> ReviewReport:
    head, gated = sides.head, _gates(sides)
    redactor = Redactor(list(dict.fromkeys([head, sides.base, sides.tip])), sides.base_terms, gated)
    every = compare(sides.base, head)
    pairs = [pair for pair in every if pair.lesson.id not in redactor.hidden]
    promoted = [pair for pair in pairs if _is_promoted(pair)]
    revised = [pair for pair in pairs if _is_revised(pair)]
    rules = [pair.lesson for pair in promoted + revised]
    results = backtest_on(head, code, [rule.id for rule in rules], commits)
    reach = reach_on(head, code, [rule.id for rule in rules])
    files = {rule.id: reach.count(rule.id) for rule in rules}
    scan = _scan_of(head, code, [pair.lesson.id for pair in pairs if has_new_signature(pair)])
    signatures = run_signatures(scan, code, redactor)

    def case(pair: Pair) -> RuleCase:
        rule = Audience(head).redacted(pair.lesson)
        return make_case(head, rule, redactor, results.get(rule.id), files[rule.id], sides.base)

    scans = scans_in_force(sides, every)
    in_code = scan_code(sides, scans, redactor)
    found = [
        *in_code.fired,
        *in_code.warnings,
        *gated,
        *_published(sides, gated),
        *_callouts(sides, every, redactor),
        *move_callouts(sides, scans),
        *(empty_callout(r) for r in rules if files[r.id] == 0 and _is_for_this_code(r, repo)),
        *broad_callouts(scan, signatures),
    ]
    findings = _as_reported(sides, found, redactor)
    related, known = get_related(), in_code.matched | {pair.lesson.id for pair in every}
    return ReviewReport(
        base=sides.bases[0],
        head=sides.commit,
        passed=not errors(findings),
        changes=tuple(_change(sides, pair, redactor) for pair in pairs),
        promotions=tuple(map(case, promoted)),
        revisions=tuple(map(case, revised)),
        dropped=tuple(_dropped(sides.base, code, pairs, redactor, commits)),
        findings=tuple(sorted(findings, key=lambda f: (f.severity != ERROR, f))),
        signatures=tuple(signatures.values()),
        reminders=reminders(sides, redactor, related, known),
        rollbacks=rollbacks(redactor, related),
        fired=dict(zip(findings, in_code.fired.values(), strict=False)),  # the hits are first
    )


def _is_for_this_code(rule: Lesson, repo: str) -> bool:
    """The code of a rule with a scope is in another repository, as an included rule's may be."""
    return bool(repo or not rule.scope) and not rule.included


def _dropped(
    base: Brain, code: Git, pairs: list[Pair], redactor: Redactor, commits: int | None
) -> Iterator[RuleCase]:
    """The case of each included rule that the change takes out of force, as the base has it."""
    rules = [p.old for p in pairs if p.old and p.old.included and p.enforced == (True, False)]
    if ids := [rule.id for rule in rules]:
        results, reach = backtest_on(base, code, ids, commits), reach_on(base, code, ids)
        for rule in rules:
            yield make_case(base, rule, redactor, results.get(rule.id), reach.count(rule.id))


def _gates(sides: Sides) -> list[Finding]:
    """The findings on the brain. An attached repository's commits hold none of it."""
    if sides.head.project.scope:
        return []
    _warn_of_uncommitted(sides)
    return check(sides.head, parents=sides.bases, extra_terms=sides.base_terms)


def _as_reported(sides: Sides, found: list[Finding], redactor: Redactor) -> list[Finding]:
    """The findings in their order: redacted, with lessons' titles, and as severe as is set."""
    reported = []
    for raw, finding in zip(found, redactor.findings(found), strict=True):
        if raw.code.startswith("review.") and (title := _title_at(sides, raw.path, redactor)):
            finding = finding.with_note(title)
        if finding.severity != ERROR and finding.code in sides.head.settings.review.fail_on:
            finding = finding._replace(severity=ERROR).with_note("`review.fail_on` lists it")
        reported.append(finding._replace(path=_from_code_root(sides, finding.path)))
    return reported


def _title_at(sides: Sides, path: str, redactor: Redactor) -> str:
    for brain in (sides.head, sides.tip, sides.base):
        facts = brain.lesson_files.get(path)
        if facts and facts.readable and facts.id not in redactor.hidden:
            lesson = Audience(brain).lesson(facts.id)
            return redactor.prose(lesson.title, lesson)
    return ""


def _from_code_root(sides: Sides, path: str) -> str:
    return posixpath.normpath(sides.head.project.root_in_code + path)


def code_folder(project: Project, repo: str) -> str:
    if repo and not os.path.isdir(repo):
        raise ScarError(f"--repo {repo} is not a folder", "name a checkout of the code")
    return repo or project.code_root


def backtest_on(
    brain: Brain, git: Git, ids: Collection[str], commits: int | None = None
) -> dict[str, Backtest]:
    scan = _scan_of(brain, git, ids)
    results = backtest(scan, git, commits)
    if skipped := {gap.path for gap in scan.gaps() if gap.code == "scan.file-skipped"}:
        warn(f"the backtest passed over files that it could not scan in full: {len(skipped)}")
    return results


def _scan_of(brain: Brain, git: Git, ids: Collection[str]) -> Scan:
    folder = os.path.normpath(os.path.join(git.top, git.prefix))
    if folder == brain.project.at_home().code_root:
        return Scan(brain, ids, own_folders(brain.settings, brain.project.root_in_code))
    try:
        return Scan(brain, ids, own_folders(read_settings(folder)))
    except ScarError:  # it has no brain of its own that can be read
        return Scan(brain, ids, ())


def reach_on(brain: Brain, git: Git, ids: Collection[str]) -> Reach:
    return Reach(_scan_of(brain, git, ids), git, git.commit("HEAD") if ids else "")


def _callouts(sides: Sides, pairs: list[Pair], redactor: Redactor) -> Iterator[Finding]:
    for pair in pairs:
        yield from callouts.lesson_callouts(pair)
        yield from callouts.claim_callouts(sides, pair)
        yield from callouts.public_text_callouts(pair, redactor)
    promotes = any("promoted" in p.changes and not p.lesson.included for p in pairs)
    yield from callouts.settings_callouts(sides, promotes)
    yield from callouts.include_callouts(sides, redactor)
    yield from callouts.denylist_callouts(sides)
    yield from callouts.outcome_callouts(sides)


def _published(sides: Sides, gated: list[Finding]) -> Iterator[Finding]:
    """In a public or an attached repository, the leaks in each commit's lines and message."""
    brain, project = sides.head, sides.head.project
    if not project.scope:
        if not any(side.settings.public_repository for side in (brain, sides.base, sides.tip)):
            return
        brain = Brain(project._replace(code_root=project.root), brain.tree)
    gate, prefix = CodeLeakGate(brain, extra_terms=sides.base_terms), sides.code.prefix
    reported = {finding[:3] for finding in gated}
    for finding in check_push(gate, [Update("", sides.commit, sides.bases[0])], None):
        here = finding._replace(path=from_root(sides.head, finding.path.removeprefix(prefix)))
        if here[:3] not in reported:
            yield here


def _is_promoted(pair: Pair) -> bool:
    return pair.enforced == (False, True) if pair.lesson.included else "promoted" in pair.changes


def _is_revised(pair: Pair) -> bool:
    if pair.lesson.included:
        return all(pair.enforced)
    old, new = pair.old, pair.new
    if not (old and new and old.is_rule and new.is_rule and new.signature):
        return False
    return not old.signature or definition(old.signature) != definition(new.signature)


def _change(sides: Sides, pair: Pair, redactor: Redactor) -> LessonChange:
    lesson = pair.lesson
    layer = "rule" if lesson.is_rule else "lesson"
    title = redactor.prose(lesson.title, lesson)
    return LessonChange(
        redactor.name(lesson.id),
        layer,
        redactor.name(_from_code_root(sides, lesson.path)),
        title,
        pair.changes,
    )


def _warn_of_uncommitted(sides: Sides) -> None:
    places = [sides.git.prefix + path for path in (sides.head.layout.brain, FILE)]
    if has_uncommitted(sides.git, places):
        warn("the brain has uncommitted changes, and a review reads only commits")


def has_new_signature(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if not (new and new.signature) or new.is_rule or new.signature.kind == "command":
        return False
    return not (old and old.signature) or definition(old.signature) != definition(new.signature)


def run_signatures(scan: Scan, code: Git, redactor: Redactor) -> dict[str, NewSignature]:
    """For each signature of the scan, by id: whether it is verified, and its hits at HEAD."""
    head = code.commit("HEAD") if scan.signatures else ""
    places: dict[str, list[FileLine]] = {name: [] for name in scan.signatures}
    for hit in scan_commit(scan, code, head) if head else ():
        if not hit.waived:
            places[hit.lesson].append(FileLine(redactor.name(hit.path), hit.line))
    return {
        name: NewSignature(
            redactor.name(name),
            is_verified(scan.brain, name),
            is_fix_verified(scan.brain, name),
            tuple(hits),
        )
        for name, hits in places.items()
    }


def broad_callouts(scan: Scan, results: dict[str, NewSignature]) -> Iterator[Finding]:
    for name, result in results.items():
        if len(result.hits) > ALL_OVER:
            facts, problem = scan.brain.lessons[name], f"the check of `{name}` {TOO_BROAD}"
            line = facts.line("signature")
            yield Finding(facts.path, line, "review.signature-broad", WARNING, problem)
