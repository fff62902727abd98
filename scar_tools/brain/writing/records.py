"""Writing the record of an incident, whether a person, a commit or an inbox item tells of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scar_tools.brain.formats.change import FixExtract, change_section
from scar_tools.brain.formats.model import Record
from scar_tools.brain.formats.record import filled, record_body
from scar_tools.brain.writing.writer import Writer, Written

_KEYS = (
    "title",
    "date",
    "trigger",
    "incident",
    "told_by",
    "private_terms",
    "scope",
    "source",
    "quotes",
)


class Account(NamedTuple):
    """All that a new record is to say. What is empty is left out."""

    title: str = ""
    date: str = ""
    trigger: str = ""
    incident: str = ""
    told_by: str = ""
    private_terms: Sequence[str] = ()
    scope: str = ""
    source: str = ""
    quotes: Sequence[str] = ()
    happened: str = ""
    cause: str = ""
    fix: str = ""
    extract: FixExtract | None = None

    @property
    def fields(self) -> dict[str, Any]:
        return {key: value for key in _KEYS if (value := getattr(self, key))}

    @property
    def body(self) -> str:
        return with_extract(record_body(self.happened, self.cause, self.fix), self.extract)

    def updated(self, **values: Any) -> "Account":
        """The account with each of these values that is not empty."""
        return self._replace(**{key: value for key, value in values.items() if value})


def record_incident(writer: Writer, account: Account, name: str = "") -> Written:
    return writer.add_record(account.fields, account.body, name)


def complete_record(writer: Writer, record: Record, more: Account) -> Written:
    """Give a record a cause if it has none, and add any extract, private terms and quotes."""
    body = with_extract(filled(record.body, cause=more.cause), more.extract)
    lists = {"quotes": more.quotes, "private_terms": more.private_terms}
    extend = {key: values for key, values in lists.items() if values}
    return writer.edit(record.path, extend=extend, body=None if body == record.body else body)


def with_extract(body: str, extract: FixExtract | None) -> str:
    return f"{body}\n\n{change_section(extract)}" if extract else body
