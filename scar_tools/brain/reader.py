"""Parsing a tree's lesson and record files."""

import contextlib
from collections.abc import Callable, Iterable
from typing import TypeVar

from scar_tools.brain.formats.facts import LessonFacts, Problem, RecordFacts
from scar_tools.brain.formats.fields import as_finding
from scar_tools.brain.formats.included import checksum, read_copy
from scar_tools.brain.formats.lesson import ReadLesson, read_lesson
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.formats.paths import MAX_FILE_BYTES, MAX_SALVAGED_BYTES
from scar_tools.brain.layout import Layout
from scar_tools.brain.settings.load import Settings
from scar_tools.cores import spread
from scar_tools.errors import Malformed
from scar_tools.findings import Finding
from scar_tools.text.ids import path_id, qualified

T = TypeVar("T")
# The keys whose line a check across files may have to name.
_CITED_KEYS = {
    "records",
    "members",
    "related",
    "aliases",
    "confidence",
    "visibility",
    "date",
    "private_terms",
}


def plain(findings: Iterable[Finding]) -> tuple[Problem, ...]:
    return tuple(finding[:] for finding in findings)


def _lines(lines: dict[str, int]) -> tuple[tuple[str, int], ...]:
    return tuple(pair for pair in lines.items() if pair[0] in _CITED_KEYS)


def lesson_facts(read: ReadLesson) -> LessonFacts:
    lesson = read.lesson
    return LessonFacts(
        id=lesson.id,
        path=lesson.path,
        is_rule=lesson.is_rule,
        readable=True,
        public=lesson.public,
        shared=lesson.shared,
        kind=lesson.kind,
        origin=lesson.origin,
        status=lesson.status,
        scope=lesson.scope,
        declared=lesson.confidence,
        has_signature=lesson.signature is not None,
        proven=read.proven,
        overridden=bool(lesson.override),
        records=lesson.records,
        members=lesson.members if lesson.kind == "meta" else (),
        related=lesson.related,
        aliases=lesson.aliases,
        paths=lesson.paths,
        lines=_lines(read.lines),
        problems=plain(read.findings),
        unpublished=read.unpublished,
    )


class Reader:
    """Parses each file once, however often it is asked for."""

    def __init__(self, layout: Layout, settings: Settings, as_read: dict[str, bytes]) -> None:
        self.as_read = as_read
        self.layout = layout
        self.settings = settings
        self._unparsed: dict[str, bytes] = {}
        self._lessons: dict[str, tuple[Lesson | None, LessonFacts]] = {}
        self._records: dict[str, tuple[Record | None, RecordFacts]] = {}

    def forget(self, path: str) -> None:
        self._lessons.pop(path, None)
        self._records.pop(path, None)

    def with_lessons(self, compute: Callable[[str], T], paths: list[str]) -> Iterable[T]:
        """`map`, once these lessons have been parsed on every core."""
        self._parse_all(self._lessons, self._read_lesson, paths)
        return map(compute, paths)

    def with_records(self, compute: Callable[[str], T], paths: list[str]) -> Iterable[T]:
        self._parse_all(self._records, self._read_record, paths)
        return map(compute, paths)

    def _parse_all(self, known: dict[str, T], parse: Callable[[str], T], paths: list[str]) -> None:
        new = [path for path in paths if path not in known]
        for path in new:  # in one process, since git gives files sooner in their order
            with contextlib.suppress(Malformed):
                self._unparsed[path] = self._data(path)
        known.update(zip(new, spread(parse, new), strict=True))
        self._unparsed.clear()

    def lesson(self, path: str) -> tuple[Lesson | None, LessonFacts]:
        if path not in self._lessons:
            self._lessons[path] = self._read_lesson(path)
        return self._lessons[path]

    def _read_lesson(self, path: str) -> tuple[Lesson | None, LessonFacts]:
        is_rule, brain = self.layout.is_rule(path), self.layout.included(path)
        try:
            data = self._data(path)
            if not brain:
                read = read_lesson(path, data, is_rule, self.settings.categories)
                return read.lesson, lesson_facts(read)
            read, counts = read_copy(path, data, is_rule, brain, self.settings.includes[brain].skip)
        except Malformed as error:
            name, problems = qualified(brain, path_id(path)), plain([as_finding(path, error)])
            return None, LessonFacts(name, path, is_rule, problems=problems)
        return read.lesson, lesson_facts(read)._replace(
            overridden="provisional" in counts,
            counts=tuple(counts.items()),
            checksum=checksum(data),
        )

    def record(self, path: str) -> tuple[Record | None, RecordFacts]:
        if path not in self._records:
            self._records[path] = self._read_record(path)
        return self._records[path]

    def salvaged(self, path: str, limit: int = MAX_SALVAGED_BYTES) -> str:
        """Return the text of a file that cannot be parsed, once for each likely encoding."""
        from scar_tools.privacy.extraction import possible_texts

        try:
            return "\n\n".join(possible_texts(self.layout.tree.read(path, limit)))
        except Malformed:
            return ""

    def _data(self, path: str) -> bytes:
        data = self._unparsed.get(path) or self.layout.tree.read(path, MAX_FILE_BYTES)
        self.as_read.setdefault(path, data)
        return data

    def _read_record(self, path: str) -> tuple[Record | None, RecordFacts]:
        from scar_tools.brain.formats.record import read_record, salvaged_terms

        try:
            record, lines, findings = read_record(path, self._data(path))
        except Malformed as error:
            problems = plain([as_finding(path, error)])
            terms = salvaged_terms(self.salvaged(path))
            return None, RecordFacts(path_id(path), path, private_terms=terms, problems=problems)
        return record, RecordFacts(
            id=record.id,
            path=path,
            readable=True,
            complete=record.complete,
            date=record.date,
            scope=record.scope,
            private_terms=record.private_terms,
            quotes=record.quotes,
            supports=record.supports,
            lines=_lines(lines),
            problems=plain(findings),
        )
