"""Putting planned items into the brain, through the one write path."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from scar_tools.brain.access.quotes import is_private_record
from scar_tools.brain.formats.change import read_changes
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.model import LESSON_KEYS, Lesson, Record
from scar_tools.brain.references import PRIVATE_RECORD
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.capture.importers.plan import HasMoved, ImportItem, read_text, stored
from scar_tools.capture.importers.report import Imported, ImportReport, Remark, Skipped
from scar_tools.capture.importers.stamps import Stamp, stamp_in, written_digest
from scar_tools.errors import Refusal
from scar_tools.findings import ERROR, Finding
from scar_tools.privacy.scanner import TERMS
from scar_tools.text.ids import slug

Fields = dict[str, Any]
_RECORD_KEYS = ("title", "date", "trigger", "incident", "told_by", "private_terms", "quotes")
_BLANK = Lesson("", "")
# Optional keys, which are dropped if they are invalid.
_OPTIONAL_KEYS = ("signature", "category", "alias", "status")


@dataclass
class ImportWriter:
    writer: Writer
    report: ImportReport
    items: list[ImportItem]
    public: bool
    withheld: Collection[str]  # the ids of lessons that nobody has agreed to publish
    has_moved: HasMoved

    def __post_init__(self) -> None:
        self.brain = self.writer.brain
        self.for_publishing: set[str] = set()  # the ids of lessons published, or withheld from it
        self._refused: set[ImportItem] = set()
        self._named: dict[str, list[ImportItem]] = {}
        for item in (item for item in self.items if item.layer == "lesson"):
            self._named.setdefault(slug(item.model.id), []).append(item)

    def put(self, item: ImportItem) -> None:
        """Write one item. If it is refused, report that and let the import go on."""
        try:
            written = self._update(item) if item.earlier else self._create(item)
        except Refusal as refusal:
            reason = _reason(refusal.findings) if isinstance(refusal, Rejected) else str(refusal)
            self.report.skipped.append(Skipped(item.source, reason, item.entry))
            self._refused.add(item)
            return
        row = Imported(item.id, item.layer, item.source, item.entry)
        (self.report.created if written else self.report.unchanged).append(row)
        if written and item.earlier:
            self.report.updated.append(row)

    def retire(self, old: Lesson, successor: ImportItem) -> None:
        """Retire a lesson whose text another now has. A public one needs `public`."""
        if successor in self._refused:
            return
        said = f"shares its text with {successor.id}"
        if not old.public or self._may_publish(successor):
            edit_import(self.writer, old.path, {"status": "retired"})
            said += ", and is retired"
        self.report.warnings.append(Remark(old.id, successor.source, said))

    def _may_publish(self, item: ImportItem) -> bool:
        if item.id in self.withheld:
            self.for_publishing.add(item.id)
        return self.public and item.id not in self.withheld

    def _create(self, item: ImportItem) -> bool:
        add = self.writer.add_lesson if item.layer == "lesson" else self.writer.add_record
        self._write(item, lambda fields: add(fields, item.model.body, item.id))
        return True

    def _update(self, item: ImportItem) -> bool:
        """Whether the earlier import had to be written again."""
        assert item.earlier is not None
        path, stamp, edited, scope = item.earlier
        changed = stamp.content != item.stamp.content
        rescoped = scope != item.scope
        if rescoped:  # at once, whatever else stops the update
            for record in (r for r in self._fix_records(item) if r.source):
                self.writer.edit(record.path, {"scope": item.scope})
            edit_import(self.writer, path, {"scope": item.scope})
        if edited and changed:
            raise Refusal(
                f"would change, but {path} has been edited", "merge them by hand, or delete it"
            )
        if edited:
            return rescoped
        old = stored(self.brain, item.earlier)
        if old is None:
            raise Refusal(f"{path} cannot be read", "`scar lint` says why")
        was_public = isinstance(old, Lesson) and old.public
        publishing = item.layer == "lesson" and not was_public and self._may_publish(item)
        moved = stamp.file != item.stamp.file and self.has_moved(old.source, stamp.file)
        if not (changed or moved or publishing):
            return rescoped
        if was_public and not self._may_publish(item):
            fix = f"pass {'--yes' if self.public else '--public'} to publish the new text"
            raise Refusal(f"changed, but {path} is public", fix)
        if item.layer == "record" and not is_private_record(self.brain, path):
            raise Refusal(f"changed, but {path} is public", "edit that file to match")
        if not (changed or moved):
            item.stamp = stamp
            return bool(self._write(item, lambda f: self._publish(path, f)).id) or rescoped
        self._write(
            item,
            lambda fields: self.writer.edit(path, text=render(fields, item.model.body)),
            keep_public=was_public,
        )
        return True

    def _publish(self, path: str, fields: Fields) -> Written:
        if fields["visibility"] == "private":
            return Written("", path, [])
        return self.writer.edit(path, {"visibility": "public"})

    def _write(
        self, item: ImportItem, write: Callable[[Fields], Written], *, keep_public: bool = False
    ) -> Written:
        """Write the item. If refused, retry as private, or without an invalid optional key.

        With `keep_public`, a text that repeats a record leaves the published one as it is.
        """
        fields = self._fields(item)
        remarks: list[tuple[list[Remark], str]] = []
        while True:
            stamp = item.stamp._replace(written=written_digest(render(fields, item.model.body)))
            try:
                self._refuse_named_source(item, fields)
                with self.writer.change():
                    written = write({**fields, "imported": str(stamp)})
                    if written.id and not self.writer.dry_run:
                        _restamp(self.writer, written.path, item.stamp)
                break
            except Rejected as rejected:
                if keep_public and all(f.code == "leak.record-text" for f in rejected.findings):
                    said = "stays as it was published, since its new text"
                    raise Refusal(f"{said} {_reason(rejected.findings)}") from None
                remarks.append(self._relax(fields, rejected))
        if written.id and fields.get("visibility") == "public":
            self.for_publishing.add(item.id)
        told = [w.message for w in written.warnings if w.code in ("leak.redacted", PRIVATE_RECORD)]
        for listing, reason in [*remarks, *((self.report.warnings, text) for text in told)]:
            listing.append(Remark(item.id, item.source, reason))
        return written

    def _relax(self, fields: Fields, rejected: Rejected) -> tuple[list[Remark], str]:
        codes = [finding.code for finding in rejected.findings]
        if fields.get("visibility") == "public" and all(c.startswith("leak.") for c in codes):
            fields["visibility"] = "private"
            return self.report.kept_private, _reason(rejected.findings)
        for word in _OPTIONAL_KEYS:
            key = next((key for key in fields if key.startswith(word) and fields[key]), "")
            if key and any(word in code for code in codes):
                fields[key] = None
                return self.report.warnings, f"`{key}` was left out: {_reason(rejected.findings)}"
        raise rejected

    def _refuse_named_source(self, item: ImportItem, fields: Fields) -> None:
        """Refuse to publish a lesson whose source path holds a denylisted name."""
        if fields.get("visibility") != "public":
            return
        if hits := self.writer.validator.leaks.scanner.scan(item.source, TERMS):
            message = f"its source's path {hits[0].message}"
            raise Rejected([Finding(item.source, 1, "leak.path", ERROR, message)])

    def _fields(self, item: ImportItem) -> Fields:
        model = item.model
        place = {"scope": item.scope, "source": item.source}
        if isinstance(model, Record):
            stated = {key: getattr(model, key) for key in _RECORD_KEYS}
            if item.earlier and not model.incident and item.id in self.brain.records:
                linked = self.brain.record(item.id).incident  # to a fix, by an earlier import
                stated["incident"] = linked if linked.startswith("fix-") else ""
            return stated | place
        given = {key: getattr(model, key) for key in LESSON_KEYS if key not in (*place, "imported")}
        fields = {key: None if v == getattr(_BLANK, key) else v for key, v in given.items()}
        fields["visibility"] = "public" if self._may_publish(item) else "private"
        fields["signature"] = model.signature and model.signature._asdict()
        fields["related"] = self._resolved(model.related, item)
        # A member or a record must exist by now, and in a dry run the new ones never will.
        fields["members"] = [
            n for n in self._resolved(model.members, item) if self.brain.resolve(n)
        ]
        if model.kind == "meta" and not fields["members"]:
            fields["kind"] = None
        own = [r.id for r in (item.cites, *item.records) if r and r.id in self.brain.records]
        fields["records"] = list(dict.fromkeys([*own, *self._cited(item)])) or None
        if model.origin == "distilled" and not (fields["records"] and model.mechanism):
            fields["origin"] = "imported"
        return fields | place

    def _cited(self, item: ImportItem) -> list[str]:
        """Return the ids of the records that an earlier import of this lesson cites."""
        facts = self.brain.lessons.get(item.id) if item.earlier and item.layer == "lesson" else None
        return [name for name in facts.records if name in self.brain.records] if facts else []

    def _fix_records(self, item: ImportItem) -> list[Record]:
        records = map(self.brain.record, self._cited(item))
        return [record for record in records if read_changes(record.body)]

    def _resolved(self, names: tuple[str, ...], item: ImportItem) -> list[str]:
        """Return those lessons' ids here. If several share a name, the nearest source wins."""
        found = []
        for name in map(slug, names):
            known = [o for o in self._named.get(name, ()) if o.earlier or o not in self._refused]
            nearest = max(known, key=lambda other: _shared(other.source, item.source), default=None)
            found.append(nearest.id if nearest else self.brain.resolve(name))
        return [name for name in dict.fromkeys(found) if name and name != item.id]


def edit_import(writer: Writer, path: str, changes: Fields) -> None:
    """Set keys of an imported file. If nobody had edited it, it still counts as untouched."""
    text = read_text(writer.brain, path)
    stamp = stamp_in(text)
    with writer.change():
        writer.edit(path, changes)
        if stamp and stamp.written == written_digest(text) and not writer.dry_run:
            _restamp(writer, path, stamp)


def _restamp(writer: Writer, path: str, old: Stamp) -> None:
    """Update the stamp if redaction or an edit changed the text that it was made for."""
    text = read_text(writer.brain, path)
    stamp = str(old._replace(written=written_digest(text)))
    if stamp not in text:
        writer.edit(path, {"imported": stamp})


def _shared(one: str, other: str) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))


def _reason(findings: list[Finding]) -> str:
    return "; ".join(list(dict.fromkeys(finding.message for finding in findings))[:3])
