"""`import --with-fixes`: making a record of each lesson's fix commit, and citing it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.fix_code import hunks_of
from scar_tools.brain.formats.change import Hunk
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.project import Project
from scar_tools.brain.writing.fix_records import Fix, read_fix, recorded_fixes
from scar_tools.brain.writing.identifiers import identifiers, mentions
from scar_tools.brain.writing.records import record_incident
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.importers.fix_commits import FixCommit, find_fixes
from scar_tools.capture.importers.plan import ImportItem
from scar_tools.capture.importers.report import Imported, ImportReport, LinkedFix, Remark
from scar_tools.capture.importers.store import edit_import
from scar_tools.errors import Refusal, ScarError
from scar_tools.git.repository import find_top
from scar_tools.progress import progress
from scar_tools.text.file_roles import CODE, role
from scar_tools.text.ids import short_slug


def link_fixes(
    writer: Writer,
    items: Sequence[ImportItem],
    locations: Mapping[str, str],
    report: ImportReport,
    *,
    cite: bool,
) -> None:
    """Report the fix of each imported lesson that cites none yet. With `cite`, record it too."""
    lessons = [item for item in items if item.layer == "lesson"]
    present = {row.id for row in (*report.created, *report.unchanged) if row.layer == "lesson"}
    linker = _Linker(writer, report)
    fixes = find_fixes(lessons, locations)
    names: dict[FixCommit, set[str]] = {commit: set() for commit in fixes.values()}
    for item, commit in fixes.items():
        names[commit] |= identifiers(item.model.body)
    for item, commit in progress(list(fixes.items()), "Linking fixes"):
        if not (item.earlier or item.id in present) or linker.cites_a_fix(item):
            continue
        try:
            record = linker.link(item, commit, names[commit]) if cite else ""
        except ScarError as error:
            report.warnings.append(Remark(item.id, item.source, f"its fix is not cited: {error}"))
        else:
            report.fixes.append(LinkedFix(item.id, item.source, commit.id, record))


class _Linker:
    def __init__(self, writer: Writer, report: ImportReport) -> None:
        self.writer = writer
        self.brain = writer.brain
        self.report = report

    def cites_a_fix(self, item: ImportItem) -> bool:
        facts = self.brain.lessons.get(item.id)
        cited = (name for name in facts.records if name in self.brain.records) if facts else ()
        return any(hunks_of(self.brain.record(name)) for name in cited)

    def link(self, item: ImportItem, commit: FixCommit, names: set[str]) -> str:
        """Cite the commit's record, which is made if there is none, and return its id.

        Replaced lines that hold one of `names` get into the record's extract first.
        """

        def worth(hunk: Hunk) -> int:
            # A check has to fire on removed lines, so hunks that only add wait their turn.
            return mentions(names, hunk) if role(hunk.path) == CODE and hunk.changed("-") else 0

        fix = read_fix(self._project(commit), commit.id, worth, blame=False)
        recorded = self._recorded
        keys = [(identity, item.scope) for identity in fix.change.identities]
        name = next((recorded[key] for key in keys if key in recorded), "") or self._add(item, fix)
        recorded.update(dict.fromkeys(keys, name))
        if self.writer.dry_run:
            return name
        # The source's own account of the failure is the same incident, and must count once.
        own = self.brain.records.get(item.cites.id) if item.cites else None
        if own and not self.brain.record(own.id).incident:
            edit_import(self.writer, own.path, {"incident": fix.change.identities[0]})
        facts = self.brain.lessons[item.id]
        edit_import(self.writer, facts.path, {"records": [*facts.records, name]})
        return name

    def _add(self, item: ImportItem, fix: Fix) -> str:
        lesson = item.model
        assert isinstance(lesson, Lesson)
        account = fix.account(
            incident=getattr(item.cites and item.cites.model, "incident", ""),
            scope=item.scope,
            source=item.source,
            cause=lesson.mechanism,
            # The cause is the lesson's own sentence, so the lesson gives nothing away by having it.
            quotes=[item.id] if lesson.mechanism else [],
        )
        name = f"{fix.date}-{short_slug(item.id, 40)}-{fix.change.commit[:7]}"
        written = record_incident(self.writer, account, name)
        self.report.created.append(Imported(written.id, "record", item.source, item.entry))
        return written.id

    def _project(self, commit: FixCommit) -> Project:
        """Return the project with the source's repository as its code."""
        project = self.brain.project
        if find_top(project.code_root) == commit.top:
            return project
        if project.settings.public_repository:
            raise Refusal("this public repository would publish another's code")
        return project.at_home()._replace(code_root=commit.top)

    @cached_property
    def _recorded(self) -> dict[tuple[str, str], str]:
        """The ids of the records of fixes, by identity and scope."""
        owns, records = Audience(self.brain).owns, self.brain.records
        return {
            (identity, records[name].scope): name
            for identity, names in recorded_fixes(self.brain).items()
            for name in names
            if owns(records[name].scope) and hunks_of(self.brain.record(name))
        }
