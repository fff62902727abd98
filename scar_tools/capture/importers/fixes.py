"""`import --with-fixes`: making a record of each lesson's fix commit, and citing it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.fix_code import hunks_of
from scar_tools.brain.formats.change import Hunk
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.project import Project
from scar_tools.brain.writing.fix_records import Fix, read_fix, recorded_fixes
from scar_tools.brain.writing.identifiers import identifiers, mentions
from scar_tools.brain.writing.records import Account, record_incident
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

_Recorded = dict[tuple[str, str], str]  # the ids of the records of fixes, by identity and scope


class _Planned(NamedTuple):
    """The record that a lesson's fix gets, unless it has one by then."""

    name: str
    account: Account
    keys: list[tuple[str, str]]

    def among(self, recorded: _Recorded) -> str:
        return next((recorded[key] for key in self.keys if key in recorded), "")


class FixLinker:
    """Finds the fix of each lesson that cites none yet. With `cite`, it reads the commits too."""

    def __init__(
        self, brain: Brain, items: Sequence[ImportItem], locations: Mapping[str, str], cite: bool
    ) -> None:
        self.brain = brain
        found = find_fixes([item for item in items if item.layer == "lesson"], locations)
        names: dict[FixCommit, set[str]] = {commit: set() for commit in found.values()}
        for item, commit in found.items():
            names[commit] |= identifiers(item.model.body)
        self._commits = {item: one for item, one in found.items() if not self._cites_a_fix(item)}
        self._planned: dict[ImportItem, _Planned] = {}
        self._problems: dict[ImportItem, ScarError] = {}
        for item, commit in progress(list(self._commits.items()) if cite else [], "Reading fixes"):
            try:
                self._planned[item] = self._plan(item, self._read(commit, names[commit]))
            except ScarError as error:
                self._problems[item] = error

    def records(self) -> dict[ImportItem, Record]:
        """The record that each lesson may come to cite."""
        recorded = self._recorded()

        def record(plan: _Planned) -> Record:
            if stored := plan.among(recorded):
                return self.brain.record(stored)
            return Record(plan.name, "", plan.account.title, body=plan.account.body)

        return {item: record(plan) for item, plan in self._planned.items()}

    def link(self, writer: Writer, report: ImportReport) -> None:
        """Report the fix of each lesson that was imported, and cite those that were read."""
        present = {row.id for row in (*report.created, *report.unchanged) if row.layer == "lesson"}
        recorded = self._recorded()  # by now, the import may have changed their scope
        for item, commit in self._commits.items():
            if not (item.earlier or item.id in present):
                continue
            try:
                if item in self._problems:
                    raise self._problems[item]
                record = self._cite(writer, item, recorded, report) if item in self._planned else ""
            except ScarError as error:
                said = f"its fix is not cited: {error}"
                report.warnings.append(Remark(item.id, item.source, said))
            else:
                report.fixes.append(LinkedFix(item.id, item.source, commit.id, record))

    def _cites_a_fix(self, item: ImportItem) -> bool:
        facts = self.brain.lessons.get(item.id)
        cited = (name for name in facts.records if name in self.brain.records) if facts else ()
        return any(hunks_of(self.brain.record(name)) for name in cited)

    def _read(self, commit: FixCommit, names: set[str]) -> Fix:
        """Replaced lines that hold one of `names` get into the extract first."""

        def worth(hunk: Hunk) -> int:
            # A check has to fire on removed lines, so hunks that only add wait their turn.
            return mentions(names, hunk) if role(hunk.path) == CODE and hunk.changed("-") else 0

        return read_fix(self._project(commit), commit.id, worth, blame=False)

    def _plan(self, item: ImportItem, fix: Fix) -> _Planned:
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
        return _Planned(name, account, [(one, item.scope) for one in fix.change.identities])

    def _cite(
        self, writer: Writer, item: ImportItem, recorded: _Recorded, report: ImportReport
    ) -> str:
        """Cite the commit's record, which is made if there is none, and return its id."""
        plan = self._planned[item]
        if not (name := plan.among(recorded)):
            name = record_incident(writer, plan.account, plan.name).id
            report.created.append(Imported(name, "record", item.source, item.entry))
        recorded.update(dict.fromkeys(plan.keys, name))
        if writer.dry_run:
            return name
        # The source's own account of the failure is the same incident, and must count once.
        own = self.brain.records.get(item.cites.id) if item.cites else None
        if own and not self.brain.record(own.id).incident:
            edit_import(writer, own.path, {"incident": plan.keys[0][0]})
        facts = self.brain.lessons[item.id]
        edit_import(writer, facts.path, {"records": [*facts.records, name]})
        return name

    def _project(self, commit: FixCommit) -> Project:
        """Return the project with the source's repository as its code."""
        project = self.brain.project
        if find_top(project.code_root) == commit.top:
            return project
        if project.settings.public_repository:
            raise Refusal("this public repository would publish another's code")
        return project.at_home()._replace(code_root=commit.top)

    def _recorded(self) -> _Recorded:
        if not self._planned:
            return {}
        owns, records = Audience(self.brain).owns, self.brain.records
        return {
            (identity, records[name].scope): name
            for identity, names in recorded_fixes(self.brain).items()
            for name in names
            if owns(records[name].scope) and hunks_of(self.brain.record(name))
        }
