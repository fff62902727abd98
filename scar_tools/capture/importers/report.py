"""What an import did with each input. The names are those of its `--json`."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Imported(NamedTuple):
    id: str
    layer: str
    source: str
    entry: str


class Skipped(NamedTuple):
    source: str
    reason: str
    entry: str = ""


class Remark(NamedTuple):
    """A note about a file that was imported."""

    id: str
    source: str
    reason: str


class LinkedFix(NamedTuple):
    """A lesson and the commit of its fix. `record` is empty unless the lesson now cites it."""

    id: str
    source: str
    commit: str
    record: str


class AddedEvidence(NamedTuple):
    """The votes that a lesson gained from another brain, and the records if it was here already."""

    id: str
    source: str
    records: int
    votes: int


class SharedDetail(NamedTuple):
    """Something that a lesson which was made public has in common with a private record."""

    id: str
    kind: str
    text: str
    record: str


class GuessedEncoding(NamedTuple):
    """A file that is not Unicode, and the encoding that it was read in."""

    source: str
    encoding: str


class ImportedSetting(NamedTuple):
    source: str
    key: str
    value: object
    applied: bool
    reason: str


@dataclass
class ImportReport:
    """Each input is in `created`, `unchanged` or `skipped`. The other lists add detail."""

    created: list[Imported] = field(default_factory=list)
    updated: list[Imported] = field(default_factory=list)
    unchanged: list[Imported] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    kept_private: list[Remark] = field(default_factory=list)
    shared: list[SharedDetail] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    fixes: list[LinkedFix] = field(default_factory=list)
    encodings: list[GuessedEncoding] = field(default_factory=list)
    evidence: list[AddedEvidence] = field(default_factory=list)
    settings: list[ImportedSetting] = field(default_factory=list)

    @property
    def new(self) -> list[Imported]:
        """What was written for the first time."""
        again = set(self.updated)
        return [row for row in self.created if row not in again]
