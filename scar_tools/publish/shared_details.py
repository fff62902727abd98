"""Code and identifiers that a lesson shares with its records, which a denylist would miss."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.formats.model import Record
from scar_tools.text.markdown import code_lines
from scar_tools.text.wording import squeezed

_SHORTEST_LINE = 12
_TOKEN = re.compile(r"\w+(?:[./:@-]+\w+)*")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
# snake_case, camelCase, dotted.names and hosts, paths/of/files, TICKET-12 and db-prod-3.
_IDENTIFIER = re.compile(r"[^\W_]_+[^\W_]|[a-z][A-Z]|\w\w[.:@]+[A-Za-z]\w|\w/\w+/|[A-Za-z]-?\d")


class Shared(NamedTuple):
    kind: str  # "code" for a whole line, or "identifier"
    text: str
    record: str


def shared_details(public_text: str, records: Iterable[Record]) -> list[Shared]:
    """Each code line and identifier of the text that a record has too, with the first such record.

    Only the lesson's own words are returned, so showing them reveals nothing more of a record.
    """
    flat = squeezed(public_text)
    tokens = _tokens(public_text)
    quoted = {token for span in _CODE_SPAN.findall(public_text) for token in _tokens(span)}
    ours = _code(public_text)
    found: dict[tuple[str, str], str] = {}
    for record in records:
        text = f"{record.title}\n\n{record.body}"
        whole = squeezed(text)
        lines = [line for line in ours if line in whole]
        lines += [line for line in _code(record.body) if line in flat]
        for line in lines:
            found.setdefault(("code", line), record.id)
        for token in sorted(tokens & _tokens(text)):
            if len(token) > 3 and (token in quoted or _IDENTIFIER.search(token)):
                found.setdefault(("identifier", token), record.id)
    return [Shared(kind, text, record) for (kind, text), record in sorted(found.items())]


def _tokens(text: str) -> set[str]:
    """Compound names whole, and their parts: `db.tenant_ledger` also gives `tenant_ledger`."""
    whole = set(_TOKEN.findall(text))
    return whole.union(*(re.split("[./:@]+", token) for token in whole))


def _code(text: str) -> list[str]:
    lines = text.split("\n")
    code = [squeezed(lines[number]) for number in sorted(code_lines(text)) if number < len(lines)]
    code += [squeezed(span) for span in _CODE_SPAN.findall(text) if " " in span]
    return [line for line in code if len(line) >= _SHORTEST_LINE and line[:3] not in ("```", "~~~")]
