"""The scan: a brain's signatures, run over a file's text or a shell command."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from scar_tools.brain import learned, logs
from scar_tools.brain.access.scope import Audience, held_back_warnings
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.facts import LessonFacts
from scar_tools.brain.formats.paths import STATE
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import Settings
from scar_tools.checks.scan import false_alarms
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.ids import path_id
from scar_tools.text.signatures.files import FileHit, FileScanner
from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.needs import need_of
from scar_tools.text.signatures.sources import NOTEBOOK, extension_of
from scar_tools.text.signatures.structure import MAX_TOKENS
from scar_tools.text.signatures.waivers import Waiver, waiver_for, waivers_on
from scar_tools.text.wording import squeezed

LOG = "hits"
_LOGGED_CHARACTERS = 400
_LONGEST_FIX = 300
# A signature with one of these faults would fire on nothing, or on everything.
_UNUSABLE = ("lint.signature-invalid", "lint.signature-prose", "lint.signature-broad")


class Hit(NamedTuple):
    """One place where a signature fired. For a shell command, `path` is empty."""

    lesson: str
    path: str
    line: int
    text: str  # the lines that matched, which may be private
    is_rule: bool
    provisional: bool
    action: str
    waiver: Waiver | None
    likely_false_alarm: bool = False  # the classifier's opinion, which `blocks` ignores
    fix: str | None = None  # what its rewrite puts in place of the match
    region: tuple[int, ...] = ()  # of that: a line and column for each end, from 1, as in SARIF
    title: str = ""

    @property
    def waived(self) -> bool:
        return bool(self.waiver and self.waiver.reason)

    @property
    def blocks(self) -> bool:
        return self.is_rule and not self.waived

    def advice(self) -> str:
        """The rewrite in words. A long one is not cut, as part of a secret would not be masked."""
        if len(self.fix or "") > _LONGEST_FIX:
            return "`scar scan --diff` shows its rewrite"
        return f"`scar scan --fix` {f'writes `{self.fix}`' if self.fix else 'deletes it'}"

    def finding(self, *, with_waiver: bool = True) -> Finding:
        layer = "rule" if self.is_rule else "lesson"
        name = f"{'provisional ' if self.provisional else ''}{layer} `{self.lesson}`"
        how_to_waive = "its waiver needs a reason:" if self.waiver else "to waive it, comment"
        waiver = f"; {how_to_waive} `scar: allow {self.lesson} REASON`"
        notes: tuple[str, ...] = (name + waiver if with_waiver or self.waiver else name,)
        notes += (self.advice(),) if self.fix is not None else ()
        severity = ERROR if self.is_rule else WARNING
        said = self.action
        if not self.is_rule and self.title not in ("", said):
            said = f"{self.title.removesuffix('.')}. Do: {said}"
        found = Finding(self.path, self.line, f"scan.{layer}", severity, said, notes=notes)
        return found.with_note("likely a false alarm") if self.likely_false_alarm else found


def own_folders(settings: Settings, prefix: str = "") -> list[str]:
    """The folders that hold a brain and what is built from it, rather than code."""
    return [f"{prefix}{folder}/" for folder in (settings.paths.brain, settings.paths.out, STATE)]


class Scan:
    """The signatures in force where the brain is being used. Results include waived hits.

    With `only`, just those of the given lessons. `left_out` replaces the folders of the brain and
    its site, for another repository's code.
    """

    def __init__(
        self,
        brain: Brain,
        only: Collection[str] | None = None,
        left_out: Iterable[str] | None = None,
    ) -> None:
        self.brain = brain
        if left_out is None:
            project = brain.project
            left_out = () if project.scope else own_folders(brain.settings, project.root_in_code)
        self._left_out = tuple(left_out)
        self._hidden = Audience(brain).withheld
        self._rows = _signature_rows(brain) if brain.signed else {}
        self.signatures = {
            name: Signature(*row[2:])
            for name, row in self._rows.items()
            if (only is None or name in only)
            and self._in_force(brain.signed[name])
            and not _unusable(brain.signed[name])
        }
        self._is_whole = only is None
        self.needs = {name: row[1] for name, row in self._rows.items()}
        self._files = FileScanner(self.signatures, lambda: self.waivable, self.needs)
        self._matcher = self._files.matcher
        self._skipped: dict[str, Finding] = {}

    @cached_property
    def waivable(self) -> dict[str, str]:
        """The lesson for each id and alias that a waiver may list."""
        signed = self.brain.signed
        names = (name for facts in signed.values() for name in (facts.id, *facts.aliases))
        full = {name: self.brain.resolve(name) or name for name in names}
        meant: dict[str, set[str]] = {}  # by the id without an included brain's name
        for name, lesson in full.items():
            if lesson in signed and self._in_force(signed[lesson]):
                meant.setdefault(path_id(name), set()).add(lesson)
        return full | {name: min(found) for name, found in meant.items() if len(found) == 1}

    def identity(self) -> Any:
        """Plain data on which a file's hits depend. None for a scan with only some checks."""
        rows = {name: self._rows[name][2:] for name in self.signatures}
        return (rows, self.waivable) if self._is_whole else None

    def covers(self, path: str) -> bool:
        """Whether the file is code, rather than the brain's own or the built site."""
        return not path.startswith(self._left_out)

    def reads(self, path: str) -> bool:
        """Whether a file is worth opening. Paths are POSIX, relative to the code's root."""
        return self.covers(path) and self._matcher.reads(path)

    def checks_on(self, path: str) -> set[str]:
        """A value that is the same for two paths if the same checks apply to them."""
        return self._matcher.checks_on(path) if path and self.covers(path) else set()

    def file(self, path: str, content: bytes | str) -> list[FileHit]:
        """Every match in a file."""
        return self._files.scan(path, content) if content and self.reads(path) else []

    def hits(self, found: Iterable[FileHit]) -> list[Hit]:
        """Matches as they are reported: in order, and one for each line and lesson."""
        ordered = sorted(
            found, key=lambda hit: (hit.path, hit.line, hit.name, hit.end_line, -hit.start)
        )
        places = {(hit.path, hit.line, hit.name): hit for hit in ordered}
        return [
            self._hit(hit.name, hit.path, hit.line, hit.text, hit.waiver)._replace(
                fix=hit.edit.text if hit.edit else None, region=_region(hit)
            )
            for hit in places.values()
        ]

    def command(self, command: str) -> list[Hit]:
        """The hits on a shell command. A waiver counts only in one of its real comments."""
        names, comments = self._matcher.in_command(command)
        waivers = [w for comment in comments for w in waivers_on(comment, 1, self.waivable)]
        ids = self.waivable if waivers else {}
        return [self._hit(name, "", 1, command, waiver_for(waivers, name, ids)) for name in names]

    def skip(self, path: str, why: str) -> None:
        """Note a file that should have been scanned, and was not."""
        self._skipped[path] = Finding(path, 1, "scan.file-skipped", WARNING, f"not scanned: {why}")

    @property
    def gap_count(self) -> int:
        """Rises whenever a file or a signature is skipped for the first time."""
        files = len(self._skipped) + len(self._files.unread) + len(self._matcher.unparsed)
        return files + len(self._matcher.broken)

    def gaps(self) -> list[Finding]:
        """Warnings for each file and signature that has been skipped so far."""
        brain = self.brain
        paths = [finding.path for finding in brain.unreadable()] + [
            facts.path
            for facts in brain.lessons.values()
            if self._in_force(facts) and (facts.id in self._matcher.broken or _unusable(facts))
        ]
        if Audience(brain).restricted and paths:  # a broken file's name could be another client's
            paths = [brain.layout.brain]
        problem = "a fault here keeps a check from being run"
        fix = "`scar lint` shows it"
        gaps = [Finding(path, 1, "scan.signature-skipped", WARNING, problem, fix) for path in paths]
        problem = f"not scanned for `ast` checks: it has over {MAX_TOKENS:,} tokens"
        fix = "if it is generated, leave it out with a `!` glob in their `paths`"
        for path in sorted(self._matcher.unparsed):
            gaps.append(Finding(path, 1, "scan.file-skipped", WARNING, problem, fix))
        for path, why in self._files.unread.items():
            problem = f"scanned only as plain text: {why}"
            gaps.append(Finding(path, 1, "scan.file-skipped", WARNING, problem))
        gaps += self._skipped.values()
        return gaps + (held_back_warnings(brain) if Audience(brain).restricted else [])

    def findings(self, hits: Iterable[Hit]) -> list[Finding]:
        return sorted({*(hit.finding() for hit in hits if not hit.waived), *self.gaps()})

    def _in_force(self, facts: LessonFacts) -> bool:
        return facts.status != "retired" and facts.id not in self._hidden

    def _hit(self, name: str, path: str, line: int, text: str, waiver: Waiver | None) -> Hit:
        brain, facts = self.brain, self.brain.lessons[name]
        provisional = facts.overridden and brain.evidence(name).provisional
        title, action = self._rows[name][0]
        if words := Audience(brain).reworded(name):
            title, action = squeezed(words["title"]), squeezed(words["action"] or words["title"])
        doubted = false_alarms.is_likely(self._classifier, path, text)
        hit = Hit(name, path, line, text, facts.is_rule, provisional, action, waiver, doubted)
        return hit._replace(title=title)

    @cached_property
    def _classifier(self) -> learned.Linear | None:
        """The false-alarm classifier, if one is trained. It is loaded at the first hit."""
        return learned.linear(self.brain.project, false_alarms.NAME)


def _region(hit: FileHit) -> tuple[int, ...]:
    """Where a rewrite goes. Empty if the source is not at hand, or is not the file's own text."""
    if not (hit.edit and hit.source) or extension_of(hit.path) == NOTEBOOK:
        return ()
    region: list[int] = []
    for at in (hit.edit.start, hit.edit.end):
        line = hit.source[hit.source.rfind("\n", 0, at) + 1 : at]
        units = len(line.encode("utf-16-le", "replace")) // 2
        region += [hit.source.count("\n", 0, at) + 1, units + 1]
    return tuple(region)


def _signature_rows(brain: Brain) -> dict[str, Any]:
    """By id, the cached `_row` of each lesson that has a signature."""
    ids = {facts.path: name for name, facts in brain.signed.items()}
    keys, context = {path: brain.layout.lessons[path] for path in ids}, brain.settings.categories
    rows = brain.each("signatures", context, keys, lambda path: _row(brain, ids[path]))
    return {name: rows[path] for path, name in ids.items()}


def _row(brain: Brain, name: str) -> tuple[Any, ...]:
    """For the cache: the title and action, what a file needs to match, then the signature.

    That has no examples, and no rewrite unless the examples prove it.
    """
    lesson, facts = brain.lesson(name), brain.signed[name]
    signature = lesson.signature or Signature("", "")
    need = need_of(signature) if signature.kind == "ast" and not _unusable(facts) else ""
    faulty = any(Finding(*row).code.startswith("lint.signature-") for row in facts.problems)
    fix = signature.fix if signature.fires_on and not faulty else None
    stored = signature._replace(fires_on=(), passes_on=(), fix=fix)
    return (squeezed(lesson.title), squeezed(lesson.action or lesson.title)), need, *stored


def _unusable(facts: LessonFacts) -> bool:
    return any(Finding(*row).code in _UNUSABLE for row in facts.problems)


def log_hits(project: Project, hits: Sequence[Hit]) -> None:
    """Keep hits on this machine, so that a later `dismiss` can be tied to what it dismissed."""
    if not hits:
        return
    from scar_tools.privacy.credentials import redact

    # Cut only after redaction, since part of a credential would not be recognised.
    events = [
        {
            "lesson": hit.lesson,
            "path": hit.path,
            "line": hit.line,
            "text": redact(hit.text[: 20 * _LOGGED_CHARACTERS]).strip()[:_LOGGED_CHARACTERS],
            "waived": hit.waived,
            "scope": project.scope,
        }
        for hit in hits
    ]
    logs.append(project, LOG, *events, summary=_place)


def _place(event: logs.Event) -> list[logs.Event]:
    """An old hit is kept once, however many scans found it."""
    return [{key: value for key, value in event.items() if key not in ("at", "line")}]
