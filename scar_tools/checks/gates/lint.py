"""Lint: each file is well formed, and the ids that it names exist."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.score import shortfalls
from scar_tools.brain.formats.facts import LessonFacts, Problem, RecordFacts
from scar_tools.brain.formats.paths import MAX_FILE_BYTES, is_local
from scar_tools.brain.layout import FOLDERS
from scar_tools.brain.references import private_record, reference_problems
from scar_tools.brain.settings.load import FILE
from scar_tools.brain.settings.tables import RULES_FORMAT
from scar_tools.checks.gates.included import copies, skips
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.dates import today
from scar_tools.text.signatures.model import RULE_KEYS

LintCheck = Callable[[Brain], Iterable[Finding]]
UNEARNED = "lint.rule-unearned"


def lessons(brain: Brain) -> Iterator[Finding]:
    return (Finding(*row) for facts in brain.lesson_files.values() for row in facts.problems)


def records(brain: Brain) -> Iterator[Finding]:
    tomorrow = today(1)
    for facts in brain.record_files.values():
        yield from (Finding(*row) for row in facts.problems)
        if facts.date > tomorrow:
            problem = "the date is in the future, so it counts as none"
            fix = "correct it"
            yield Finding(facts.path, facts.line("date"), "lint.future-date", WARNING, problem, fix)


def outcomes(brain: Brain) -> list[Finding]:
    return brain.history.problems()


def inbox(brain: Brain) -> Iterator[Finding]:
    def problems(path: str) -> tuple[Problem, ...]:
        from scar_tools.brain.formats.fields import as_finding
        from scar_tools.brain.formats.sighting import read_sighting
        from scar_tools.brain.reader import plain

        try:
            return plain(read_sighting(path, brain.tree.read(path, MAX_FILE_BYTES))[1])
        except Malformed as error:
            return plain([as_finding(path, error)])

    found = brain.each("inbox", None, brain.layout.inbox, problems)
    return (Finding(*row) for rows in found.values() for row in rows)


def settings(brain: Brain) -> list[Finding]:
    return brain.settings.unknown_keys()


def old_format(brain: Brain) -> Iterator[Finding]:
    """A rule or a citation written by hand, which an older Scar would skip."""

    def is_new(path: str) -> bool:
        signature = brain.lesson(brain.lesson_files[path].id).signature
        return bool(signature and any(getattr(signature, key) for key in RULE_KEYS))

    if brain.settings.general.format < RULES_FORMAT:
        paths = [facts.path for facts in brain.signed.values() if facts.is_rule]
        keys = {path: key for path in paths if (key := brain.layout.lessons.get(path))}
        rules = keys and any(brain.each("format", brain.settings.categories, keys, is_new).values())
        if rules or any(f.supports and not is_local(f.path) for f in brain.records.values()):
            what = "the rules that have ast-grep's keys" if rules else "records' `supports`"
            problem = f"Scar 0.1 would skip {what}"
            fix = f"set `format = {RULES_FORMAT}`, so that it asks to be upgraded"
            yield Finding(FILE, 1, "lint.old-format", WARNING, problem, fix)


def strays(brain: Brain) -> Iterator[Finding]:
    for path in brain.layout.strays():
        try:
            brain.tree.read(path, 0)
        except Malformed as error:
            if error.code == "symlink":
                yield Finding(path, 1, "lint.symlink", ERROR, error.problem, error.fix)
                continue
        layer = path[len(brain.layout.brain) + 1 :].partition("/")[0]
        fix = "name it `NAME.md`" if layer in FOLDERS else "put it in lessons/, rules/ or records/"
        fix = "a sighting is `inbox/KEY/NAME.md`" if layer == "inbox" else fix
        fix += ", or move it out of the brain"
        yield Finding(path, 1, "lint.stray-file", ERROR, "nothing reads this file", fix)


def ids(brain: Brain) -> Iterator[Finding]:
    layers: tuple[Iterable[LessonFacts | RecordFacts], ...]
    layers = brain.lesson_files.values(), brain.record_files.values()
    for files in layers:
        uses = Counter(facts.id for facts in files if not is_local(facts.path))
        for facts in files:
            if not facts.id:
                problem = "the file's name gives no id"
                fix = "put a letter or digit in it"
                yield Finding(facts.path, 1, "lint.empty-id", ERROR, problem, fix)
            elif uses[facts.id] > 1:
                problem = "another file's name gives the same id"
                fix = "rename one of them"
                yield Finding(facts.path, 1, "lint.duplicate-id", ERROR, problem, fix)
    for path, facts in brain.lesson_files.items():
        if is_local(path) and facts.readable and brain.lessons.get(facts.id) is not facts:
            problem = "another lesson has this draft's id, so the draft is not used"
            fix = f"run `scar edit {path} --rename NEW`"
            yield Finding(path, 1, "lint.duplicate-id", ERROR, problem, fix)


def references(brain: Brain) -> Iterator[Finding]:
    for facts in brain.lessons.values():
        if facts.records or facts.members or facts.related or facts.aliases:
            yield from reference_problems(brain, facts)
        cited = (brain.records[name].path for name in facts.records if name in brain.records)
        if not is_local(facts.path) and any(map(is_local, cited)):
            yield private_record(facts.path, facts.line("records"), ERROR)
    for record in brain.records.values():
        if not all(map(brain.resolve, record.supports)):
            problem, fix = "`supports` names no lesson", "correct it, or remove it"
            yield Finding(record.path, 1, "lint.unknown-related", WARNING, problem, fix)
    known = {facts.id for facts in brain.lesson_files.values()} if brain.history.folders else ()
    for name, folders in brain.history.folders.items():
        if name not in known and name not in brain.aliases:
            problem = "no lesson has this id"
            fix = "add it to a lesson's `aliases`, or delete the folder"
            yield Finding(min(folders), 1, "lint.orphan-outcomes", WARNING, problem, fix)


def rules(brain: Brain) -> Iterator[Finding]:
    """An error for each ineligible rule. `Baseline.excuse_rules` softens it for an old one."""
    for facts in brain.own_lessons.values():
        if facts.is_rule and not facts.overridden and (missing := _missing(brain, facts)):
            problem = f"has not earned promotion ({missing})"
            fix = "move it back with `scar demote`, or give a reason under `override`"
            yield Finding(facts.path, 1, UNEARNED, ERROR, problem, fix)


def decayed_rule(brain: Brain, facts: LessonFacts) -> Finding:
    """The warning for a rule that was eligible when it was promoted, and is no longer."""
    problem = f"this rule's evidence has decayed ({_missing(brain, facts)})"
    return Finding(facts.path, 1, "lint.rule-decayed", WARNING, problem, "consider `scar demote`")


def _missing(brain: Brain, facts: LessonFacts) -> str:
    return ", ".join(shortfalls(brain.history.basis(facts), brain.settings.promotion))


# For a commit, these checks warn only about the files that it changes.
OF_EACH_FILE: tuple[LintCheck, ...] = (
    lessons,
    records,
    outcomes,
    inbox,
    settings,
    old_format,
    skips,
)
ACROSS_FILES: tuple[LintCheck, ...] = (strays, ids, references, rules, copies)
