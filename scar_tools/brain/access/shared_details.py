"""Code, identifiers and names that a lesson shares with records, which a denylist would miss."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from scar_tools.brain.access.quotes import is_private_record
from scar_tools.brain.access.scope import is_shared
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import LESSON_KEYS, Lesson, Record
from scar_tools.privacy.scanner import MASK
from scar_tools.text.english import is_common, is_english
from scar_tools.text.markdown import code_lines, without_code
from scar_tools.text.wording import squeezed

_SHORTEST_LINE = 12
_TOKEN = re.compile(r"\w+(?:[./:@-]+\w+)*")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
# snake_case, camelCase, dotted.names and hosts, paths/of/files, TICKET-12 and db-prod-3.
_IDENTIFIER = re.compile(r"[^\W_]_+[^\W_]|[a-z][A-Z]|\w\w[.:@]+[A-Za-z]\w|\w/\w+/|[A-Za-z]-?\d")
_WELL_KNOWN = frozenset(
    """
    amazon android ansible apache azure bash chrome chromium cloudflare cypress debian django docker
    elasticsearch eslint firefox git github gitlab golang google gradle grafana helm java
    javascript jenkins jest jira kafka kotlin kubernetes linux markdown maven nginx node npm
    playwright postgres prometheus pytest python rails react redis ruby rust safari slack svelte
    swift tailwind terraform typescript ubuntu unicode unix vite vitest vue webpack windows
    monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december english
    """.split()  # noqa: SIM905
)


class Shared(NamedTuple):
    kind: str  # "code" for a whole line, "identifier" or "name"
    text: str
    record: str


class RecordDetails:
    """The details of some records, ready to be compared with any number of lessons."""

    def __init__(self, records: Iterable[Record], *, name_records: bool = True) -> None:
        self._records = {record.id: record for record in records}
        self._name_records = name_records
        self._texts = {name: f"{r.title}\n\n{r.body}" for name, r in self._records.items()}
        self._flat = {name: squeezed(text) for name, text in self._texts.items()}
        self._holders: dict[str, list[str]] = {}
        for name, text in self._texts.items():
            for token in _tokens(text) | set(_capitalised(text)):
                self._holders.setdefault(token, []).append(name)

    def shared_with(self, lesson: Lesson, cited: Iterable[str] = ()) -> list[Shared]:
        """Each detail of the lesson that a record has too, with one such record, a cited one first.

        Only the lesson's own words are returned, so showing them reveals nothing more of a record.
        """
        text = published_text(lesson._replace(aliases=()))
        address = "-".join((lesson.id, *lesson.aliases))
        own = sorted({*lesson.records, *cited} & self._records.keys())
        found: dict[tuple[str, str], str] = {}
        for kind, detail, holders in (*self._code(text, own), *self._words(text, address, own)):
            if holders:
                found.setdefault((kind, detail), min(holders, key=lambda r: (r not in own, r)))
        return [
            Shared(kind, detail, record if self._name_records else "")
            for (kind, detail), record in sorted(found.items())
        ]

    def _code(self, text: str, own: list[str]) -> Iterator[tuple[str, str, list[str]]]:
        for line in _code(text):
            # A word between spaces is whole in any record that holds the line.
            inner = [self._holders.get(word, []) for word in line.split()[1:-1] if word.isalnum()]
            likely = min(inner, key=len) if inner else self._flat
            yield "code", line, [record for record in likely if line in self._flat[record]]
        flat = squeezed(text)
        for record in own:
            lines = _code(self._records[record].body)
            yield from (("code", line, [record]) for line in lines if line in flat)

    def _words(self, text: str, name: str, own: list[str]) -> Iterator[tuple[str, str, list[str]]]:
        tokens = _tokens(text)
        quoted = {token for span in _CODE_SPAN.findall(text) for token in _tokens(span)}
        for token in (token for token in tokens if len(token) > 3):
            holders = self._holders.get(token, [])
            if _IDENTIFIER.search(token):
                yield "identifier", token, holders
            elif token in quoted:
                yield "identifier", token, [record for record in holders if record in own]
        # The id and the aliases are addresses, and may keep a name that the text has lost.
        in_id = {word.capitalize() for word in name.split("-") if word not in text.lower()}
        for word in {*_capitalised(text), *in_id} - quoted:
            if (holders := self._holders.get(word, [])) and word.lower() not in _WELL_KNOWN:
                yield "name", word, [r for r in holders if _is_name(word, text, self._texts[r])]


def record_details(brain: Brain, more: Iterable[Record] = ()) -> RecordDetails:
    """The details of every private record. Elsewhere, a record's id may be another scope's."""
    private = (name for name, f in brain.records.items() if is_private_record(brain, f.path))
    records = [*map(brain.record, private), *more]
    return RecordDetails(records, name_records=not brain.project.away)


def newly_shared(brain: Brain, old: Lesson, new: Lesson) -> list[Shared]:
    """The details of private records that a change puts into a public or shared lesson."""
    if not is_shared(brain.settings, new):
        return []
    details = record_details(brain)
    before = details.shared_with(old)
    return [detail for detail in details.shared_with(new) if detail not in before]


def published_text(lesson: Lesson) -> str:
    """Return the lesson's public text without YAML quoting, and its examples in code fences."""
    keys = {name: key.type for name, key in LESSON_KEYS.items() if key.published}
    signature = lesson.signature
    code = signature.texts() if signature else ()
    fields = [getattr(lesson, name) for name, type in keys.items() if type in ("line", "text")]
    lists = [
        item for name, type in keys.items() if type == "list" for item in getattr(lesson, name)
    ]
    examples = (f"````\n{example}\n````" for example in code)
    paths = signature.paths if signature else ()
    return "\n\n".join((*fields, *lists, *paths, *examples, lesson.body))


def _capitalised(text: str) -> Iterator[str]:
    words = set(re.findall(r"(?<![\w'’])[^\W\d_a-z][^\W\d_A-Z]{2,}+(?!\w|['’]t\b)", text))
    return (word for word in words if word.istitle())


def _is_name(word: str, *texts: str) -> bool:
    """Whether a capitalised word is a name, and has its capital for no other reason."""
    if any(word.lower() in _whole_words(text) for text in texts):
        return False
    if word.isascii() and not is_english(word):
        return True
    return not is_common(word) and any(word in _inner_words(text) for text in texts)


@lru_cache(maxsize=8192)
def _whole_words(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w./-])\w+(?![\w/-]|\.\w)", text))


@lru_cache(maxsize=8192)
def _inner_words(text: str) -> set[str]:
    """The words after one in lower case, or after one that names what they are: Project Kestrel."""
    before = r"(?:\b[a-z\u00df-\u045f]+,?|Project|Operation|Codename|Mrs?\.?|Ms\.?|Dr\.?)"
    prose = (line for line in without_code(text).split("\n") if not line.startswith("#"))
    return {word for line in prose for word in re.findall(rf"{before} (?=(\w+))", line)}


def _tokens(text: str) -> set[str]:
    """Compound names whole, and their parts: `db.tenant_ledger` also gives `tenant_ledger`."""
    whole = set(_TOKEN.findall(text))
    return whole.union(*(re.split("[./:@]+", token) for token in whole if not token.isalnum()))


def _code(text: str) -> list[str]:
    lines = text.split("\n")
    code = [squeezed(lines[number]) for number in sorted(code_lines(text)) if number < len(lines)]
    code += [squeezed(span) for span in _CODE_SPAN.findall(text) if " " in span]
    # Listed names are masked in an example from a fix, and not in the record's own line.
    code = [part.strip() for line in code for part in line.split(MASK)]
    return [line for line in code if len(line) >= _SHORTEST_LINE and line[:3] not in ("```", "~~~")]
