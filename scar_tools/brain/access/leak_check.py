"""Checking text that will leave a brain, against that brain's denylist and records."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from scar_tools.brain.access.denylists import foreign_terms, gather_terms, record_terms
from scar_tools.brain.access.quotes import Quotes, words_of
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.model import UNPUBLISHED_KEYS
from scar_tools.errors import Malformed, ScarError
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.scanner import ALL, TERMS, Allowed, Leak, Scanner
from scar_tools.text.ids import path_id


def allowed(brain: Brain) -> Allowed:
    leak = brain.settings.leak
    return Allowed(
        leak.allow_emails, leak.allow_home_folders, leak.allow_addresses, leak.allow_credentials
    )


class LeakCheck:
    """Findings name a place and a denylist line. Pass them through `masked` before showing them.

    With `outside`, it knows only the terms and records of scopes other than that one. Given
    `terms`, it knows those in place of the denylist.
    """

    def __init__(
        self,
        brain: Brain,
        *,
        outside: str | None = None,
        terms: Iterable[Term] | None = None,
        extra_terms: Iterable[Term] = (),
        reveal: bool = False,
    ) -> None:
        self.brain = brain
        self.quotes = Quotes(brain, outside, reveal)
        self.reveal = reveal
        self.terms = [*(gather_terms(brain) if terms is None else terms), *extra_terms]
        if outside is not None:
            self.terms = foreign_terms([term for term in self.terms if term.scope], outside)

    @cached_property
    def scanner(self) -> Scanner:
        return Scanner(self.terms, allowed(self.brain))

    @property
    def context(self) -> int:
        """What a scan's result depends on, other than the text and the records."""
        return digest(([term[:] for term in self.terms], allowed(self.brain)[:], self.reveal))

    def text(self, path: str, text: str, *, lesson: str = "") -> list[Finding]:
        """The leaks in a public text. A record may list `lesson` under `quotes`."""
        return self.scan(path, text) + self.quotes.find(path, text, lesson=lesson)

    def lesson(self, path: str, text: str) -> list[Finding]:
        """The leaks that this lesson's text and path would be if it were public."""
        return self.name(path) + self.text(path, self.public_part(text), lesson=path_id(path))

    def file(self, path: str, data: bytes, *, built: bool = False) -> list[Finding]:
        """The leaks in any public file. A `built` one may quote what any lesson may quote."""
        with self.masking_errors(path):
            findings = self.name(path) + self.scan(path, data)
        return findings + self.quotes.find(path, words_of(data), lesson=None if built else "")

    def public_part(self, text: str) -> str:
        """A lesson's text without its unpublished keys; all of it in a public repository."""
        if self.brain.settings.public_repository:
            return text
        try:
            return frontmatter.blanked(text, frontmatter.parse(text).spans(UNPUBLISHED_KEYS))
        except Malformed:
            return text

    def scan(self, path: str, content: str | bytes, codes: frozenset[str] = ALL) -> list[Finding]:
        if isinstance(content, str):
            hits = self.scanner.scan(content, codes)
        else:
            hits = self.scanner.scan_bytes(content, codes)
        return [self._finding(path, hit) for hit in hits]

    def name(self, path: str) -> list[Finding]:
        return [
            f._replace(line=1, code="leak.path", problem=f"rename this file; its path {f.problem}")
            for f in self.scan(path, path, TERMS)
        ]

    def _finding(self, path: str, hit: Leak) -> Finding:
        notes = (f"found: {hit.reveal!r}",) if self.reveal else ()
        return Finding(path, hit.line, hit.code, ERROR, hit.problem, self.fix(hit), notes=notes)

    def fix(self, hit: Leak) -> str:
        """What a finding tells the user to do about a hit."""
        return hit.fix

    def unclear_lines(self) -> Iterator[Finding]:
        """A warning for each denylist line whose names cannot be told from its remarks."""
        problem = "it is not clear which parts of this line are names and which are remarks"
        fix = 'write one name a line, with any remark after ` #`; put "Smith, John" in quotes'
        for term in self.terms:
            path, _, line = term.origin.rpartition(":")
            if term.unclear and line.isdecimal():
                yield Finding(path, int(line), "leak.denylist-line", WARNING, problem, fix)

    def add_record(self, path: str) -> None:
        """Take in a record that was written after this check was made."""
        if terms := record_terms(self.brain.record_files[path]):
            self.terms += terms
            vars(self).pop("scanner", None)
        self.quotes.add_record(path)

    def mask(self, text: str) -> str:
        return self.scanner.mask(text)

    @contextlib.contextmanager
    def masking_errors(self, path: str = "") -> Iterator[None]:
        """Mask denylist terms in a ScarError raised inside, and attach `path` to it if given."""
        try:
            yield
        except ScarError as error:
            error.path = path or error.path
            if not self.reveal and self.scanner.scan(str(error), TERMS):
                error.path = self.scanner.mask_path(error.path)
                parts = error.problem, error.fix, error.hint
                error.problem, error.fix, error.hint = map(self.scanner.mask_words, parts)
            raise

    def masked(self, findings: Iterable[Finding]) -> list[Finding]:
        """Findings that are fit for a public log: no path or message holds a term."""
        findings = list(findings)
        if self.reveal or not findings:
            return findings
        # Each text is scanned by itself only if one scan of them all finds a term.
        texts = dict.fromkeys(text for f in findings for text in (f.path, f.message))
        if not self.scanner.scan("\n\n".join(texts)):
            return findings
        return [
            f._replace(path=self.scanner.mask_path(f.path)).with_text(self._masked_message)
            for f in findings
        ]

    def _masked_message(self, message: str) -> str:
        """Mask a message. A quoted id or path is masked whole: its rest may identify the term."""
        return self.mask(
            re.sub("`([^`]*)`", lambda m: f"`{self.scanner.mask_path(m[1])}`", message)
        )
