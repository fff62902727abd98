"""Redacting a report for a public log: no denylist term, and no text or id of a record."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import Lesson
from scar_tools.checks.review.model import Backtest, FileLine
from scar_tools.errors import Malformed
from scar_tools.findings import Finding
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.scanner import TERMS
from scar_tools.text import globs
from scar_tools.text.decode import Undecodable, decode
from scar_tools.text.wording import squeezed

WITHHELD = "[withheld: it repeats a record]"
SPELLS_A_TERM = "[withheld: it spells a denylist term]"
# How many words in a row may not come from a record. Public text has the leak gate's own limit.
_PUBLIC_RUN = 20
_PRIVATE_RUN = 5
_NAME_RUN = 8  # in an id or a finding: a reviewer needs those, so the limit is looser
_SHORT_TITLES = (3, 4)
_GRAM = 4  # the shortest run that is looked for
# A record's lines that only name something else: a lesson, its document, or the faulty commit.
_REFERENCES = r"(?m)^(?:(?:source:|quotes:|introduced-by) .*|file .*\.md)$"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _grams(words: list[str], length: int = _GRAM) -> Iterator[int]:
    return map(hash, zip(*(words[at:] for at in range(length)), strict=False))


def _readings(pattern: str) -> Iterator[str]:
    """Texts that a pattern spells: without its syntax, for each alternative of its groups."""
    text = re.sub(r"\(\?(?:[a-zA-Z-]*[:)]|P?<\w+>)", lambda m: "(" * (m[0][-1] != ")"), pattern)
    text = re.sub(r"\[\^?(\\?.)[^\]]*\]", r"\1", text)
    for gap in (" ", ""):  # what an escape such as `\s` or `\b` stands for
        plain = re.sub(r"\{\d*,?\d*\}|[?*+^$\\]", "", re.sub(r"\\[a-zA-Z]", gap, text))
        for choice in globs.expand(plain.translate(str.maketrans("(|)", "{,}"))):
            yield re.sub(r"[{}]", "", choice)


class Redactor:
    """Filters for users' text. `brains` has the head first; the records of all of them count.

    `gated` is what the gates found: a lesson that fails the leak gate is not public yet.
    """

    def __init__(
        self, brains: Sequence[Brain], terms: Iterable[Term] = (), gated: Iterable[Finding] = ()
    ) -> None:
        self.brains = brains
        self._leaky = {finding.path for finding in gated if finding.code.startswith("leak.")}
        self.leaks = LeakCheck(brains[0], extra_terms=terms)
        self._paths: dict[str, str] = {}

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The lessons that may not be named in the repository that Scar is run from."""
        return frozenset().union(*(Audience(brain).withheld for brain in self.brains))

    def name(self, path: str) -> str:
        """Redact a path or an id."""
        if path not in self._paths:
            masked = self.leaks.scanner.mask_path(path)
            self._paths[path] = re.sub(r"[^/.]+", self._shortened, masked)
        return self._paths[path]

    def prose(self, text: str, of: Lesson | None = None) -> str:
        """Redact free text to one line. Text `of` a public lesson has the leak gate's limit."""
        return self.code(squeezed(text), of)

    def pattern(self, text: str, of: Lesson) -> str:
        """Redact an expression or a glob, whose syntax can split a name, as in `[Aa]cme\\s+Ltd`."""
        shown = self.code(text, of)
        for reading in _readings(shown):
            if self._repeats_a_record(reading, of):
                return WITHHELD
            if self.leaks.scanner.scan(reading, TERMS):
                return SPELLS_A_TERM
        return shown

    def code(self, text: str, of: Lesson | None) -> str:
        """Redact text as `prose` does, and keep its spaces and lines."""
        return WITHHELD if self._repeats_a_record(text, of) else self.leaks.mask(text.rstrip("\n"))

    def _repeats_a_record(self, text: str, of: Lesson | None) -> bool:
        if of and of.public and self.leaks.scanner.mask_path(of.path) not in self._leaky:
            return self._quotes(text, _PUBLIC_RUN)
        run = max(_GRAM, min(_PRIVATE_RUN, len(_words(text))))
        return self._quotes(text, run) or self._names_a_record(text)

    def backtest(self, result: Backtest) -> Backtest:
        def places(found: Iterable[FileLine]) -> tuple[FileLine, ...]:
            return tuple(FileLine(self.name(path), line) for path, line in found)

        stopped = tuple(
            row._replace(subject=self.prose(row.subject), places=places(row.places))
            for row in result.stopped
        )
        return result._replace(stopped=stopped, hits=places(result.hits))

    def findings(self, findings: Iterable[Finding]) -> list[Finding]:
        return self.leaks.masked(map(self._finding, findings))

    def _finding(self, finding: Finding) -> Finding:
        if folder := self._private_folder(finding.path):
            problem, fix = "this is in a private file", "run `scar check` in the brain to see it"
            return Finding(folder, 1, finding.code, finding.severity, problem, fix)
        finding = finding._replace(path=self.name(finding.path)).with_text(self._without_ids)
        # A hit's action and a waiver's reason have been through `prose` already.
        filtered = finding.code.startswith("scan.") or finding.code == "review.new-waiver"
        if not filtered and self._quotes(finding.message, _NAME_RUN):
            return Finding(*finding[:4], WITHHELD)
        return finding

    def comment(self, text: str) -> str:
        """Redact a comment in code, such as a waiver's reason."""
        return self.prose(self._without_ids(text))

    def _without_ids(self, text: str) -> str:
        return re.sub("`([^`]*)`", self._without_record_id, text)

    def _private_folder(self, path: str) -> str:
        """The folder to show in place of a private file's path; empty for any other file."""
        head = self.brains[0]
        top = head.layout.brain
        for folder in (f"{top}/records", f"{top}/inbox"):
            if path.startswith(f"{folder}/"):
                return folder
        in_brain = path.startswith(f"{top}/") and path != head.layout.denylist
        if in_brain and Audience(head).restricted:
            known = [b.lesson_files[path] for b in self.brains if path in b.lesson_files]
            if not known or any(not facts.readable or facts.id in self.hidden for facts in known):
                return top
        return ""

    def _without_record_id(self, quoted: re.Match[str]) -> str:
        secret = quoted[1] in self.hidden or self._is_record(quoted[1])
        return "`[withheld]`" if secret else re.sub(r"[^`\s]+", self._shortened, quoted[0])

    def _shortened(self, found: re.Match[str]) -> str:
        """The id, cut to two words if it repeats a record's text."""
        name = found[0]
        return "-".join([*_words(name)[:2], "…"]) if self._quotes(name, _NAME_RUN) else name

    def _quotes(self, text: str, run: int) -> bool:
        """Whether `run` words in a row are covered by 4-grams of the records."""
        words = _words(text)
        if len(words) < run:
            return False
        shared = "".join("x" if gram in self._records else " " for gram in _grams(words))
        return "x" * (run - _GRAM + 1) in shared

    def _names_a_record(self, text: str) -> bool:
        """Whether the text has a record's id, or a title too short to count as a quotation."""
        words = _words(text)
        titles = (gram for length in _SHORT_TITLES for gram in _grams(words, length))
        ids = re.findall(r"[^\W_]+(?:-[^\W_]+)+", text.lower())
        return not self._titles.isdisjoint(titles) or any(map(self._is_record, ids))

    def _is_record(self, name: str) -> bool:
        known = any(name in brain.records for brain in self.brains)
        return known and not self.brains[0].resolve(name)

    @cached_property
    def _texts(self) -> list[str]:
        """The text of every record, whether or not it parses."""
        brains = reversed(self.brains)  # the head has read its own already
        files = {key: (b, path) for b in brains for path, key in b.layout.records.items()}
        texts = []
        for brain, path in files.values():
            with contextlib.suppress(Malformed, Undecodable):
                texts.append(re.sub(_REFERENCES, "", decode(brain.read(path))))
        return texts

    @cached_property
    def _records(self) -> set[int]:
        return {gram for text in self._texts for gram in _grams(_words(text))}

    @cached_property
    def _titles(self) -> set[int]:
        lines = (re.search(r"(?im)^title\s*:(.*)", text) for text in self._texts)
        return {hash(tuple(_words(line[1]))) for line in lines if line}
