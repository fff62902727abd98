"""Finding a record's own words in text that will be public."""

import contextlib
from array import array
from functools import cached_property

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import is_local
from scar_tools.cores import spread
from scar_tools.findings import ERROR, Finding
from scar_tools.text.decode import Undecodable, decode


def words_of(data: bytes) -> str:
    """The text of any file, including old encodings and archives. Raises ScarError."""
    from scar_tools.privacy.extraction import is_document, readings

    if not is_document(data):
        with contextlib.suppress(Undecodable):
            return decode(data)
    # As one line, so that a quotation which several decodings show is reported once.
    return " ".join(reading.text for reading in readings(data)).replace("\n", " ")


def is_private_record(brain: Brain, path: str) -> bool:
    """Whether a record is private, as all are but those that a public repository commits."""
    return is_local(path) or not brain.settings.public_repository


def approval(lesson: str, text: str, prose: str) -> str:
    """The entry of `quotes` that allows a lesson just the passages that it shares now."""
    from scar_tools.privacy.overlap import shared_digest

    return f"{lesson}-{shared_digest(text, prose)}"


def public_prints(text: str) -> bytes:
    from scar_tools.privacy.overlap import PUBLIC_STEP, fingerprints

    return fingerprints(text, PUBLIC_STEP)


def _numbers(prints: bytes) -> "array[int]":
    return array("I", prints)


class Quotes:
    """Cached fingerprints rule out nearly every text; only the rest are compared word by word."""

    def __init__(self, brain: Brain, outside: str | None, reveal: bool) -> None:
        self.brain = brain
        self.outside = outside
        self.reveal = reveal
        self.waived: set[str] = set()  # the paths of records that a preview leaves to a person

    def possible(self, prints: bytes) -> bool:
        return not self._all.isdisjoint(_numbers(prints))

    def find(self, path: str, text: str, *, lesson: str | None = "") -> list[Finding]:
        """Findings for passages copied from records.

        A record is skipped if its `quotes` lists `lesson` or, when `lesson` is None, any lesson.
        """
        if not self._by_record:
            return []
        from scar_tools.privacy.overlap import shared_runs

        shared = self._all.intersection(_numbers(public_prints(text)))
        owners = sorted({record for number in shared for record in self._owners[number]})
        suspects = [record for record in owners if not self._excused(record, lesson, text)]
        runs = shared_runs(text, [self._prose(record) for record in suspects]) if suspects else []
        return list(dict.fromkeys(self._finding(path, line, suspects[n]) for line, n in runs))

    def lines_from(self, record: str, text: str, lesson: str) -> list[int]:
        """The line of each passage that the lesson has from this one record, and may not."""
        from scar_tools.privacy.overlap import shared_runs

        if record not in self._by_record or self._excused(record, lesson, text):
            return []
        return [line for line, _ in shared_runs(text, [self._prose(record)])]

    def add_record(self, path: str) -> None:
        if "_by_record" in vars(self) and is_private_record(self.brain, path):
            prints = self._by_record[path] = self._fingerprints(path)
            self._all.update(_numbers(prints))
            for number in _numbers(prints):
                self._owners.setdefault(number, []).append(path)

    def _finding(self, path: str, line: int, record: str) -> Finding:
        problem = f"repeats 20 or more words of {record if self.reveal else 'a private record'}"
        fix = "reword it, or list the lesson under that record's `quotes`"
        return Finding(path, line, "leak.record-text", ERROR, problem, fix)

    def _excused(self, record: str, lesson: str | None, text: str) -> bool:
        quotes = self.brain.record_files[record].quotes
        if record in self.waived:
            return True
        if lesson is None:
            return bool(quotes)
        if lesson and quotes and approval(lesson, text, self._prose(record)) in quotes:
            return True
        return any(lesson in (name, self.brain.resolve(name)) for name in quotes)

    def _prose(self, path: str) -> str:
        from scar_tools.brain.formats.record import prose

        record = self.brain.reader.record(path)[0]
        return prose(record) if record else self.brain.reader.salvaged(path)

    def _fingerprints(self, path: str) -> bytes:
        from scar_tools.privacy.overlap import PRIVATE_STEP, fingerprints

        return fingerprints(self._prose(path), PRIVATE_STEP)

    @cached_property
    def _by_record(self) -> dict[str, bytes]:
        brain = self.brain
        records = {p: key for p, key in brain.layout.records.items() if is_private_record(brain, p)}
        prints = brain.each("record-prints", None, records, self._fingerprints, spread)
        if self.outside is None:
            return prints
        own = ("", self.outside)
        return {p: found for p, found in prints.items() if brain.record_files[p].scope not in own}

    @cached_property
    def _all(self) -> set[int]:
        return set(_numbers(b"".join(self._by_record.values())))

    @cached_property
    def _owners(self) -> dict[int, list[str]]:
        owners: dict[int, list[str]] = {}
        for path, prints in self._by_record.items():
            for number in _numbers(prints):
                owners.setdefault(number, []).append(path)
        return owners
