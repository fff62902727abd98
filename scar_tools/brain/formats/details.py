"""The `Imported details` section that ends an imported body: its source's other fields, as text."""

import re
from collections.abc import Mapping, Sequence

from scar_tools.text.wording import squeezed

Details = tuple[tuple[str, tuple[str, ...]], ...]
_HEADING = "## Imported details\n\n"


def with_details(body: str, values: Mapping[str, Sequence[str]]) -> str:
    """Append the fields as plain text, so that another tool's counters are never evidence."""
    body, earlier = split_details(body.strip("\n").rstrip())
    lines = []
    for name, given in (*earlier, *values.items()):
        items = [squeezed(item) for item in given if item.strip()]
        if len(items) == 1:
            lines.append(f"- {name}: {items[0]}")
        elif items:
            lines += [f"- {name}:", *(f"  - {item}" for item in items)]
    return "\n\n".join(filter(None, [body, _HEADING + "\n".join(lines) if lines else ""]))


def split_details(body: str) -> tuple[str, Details]:
    """Return the body without the section, and its fields. An edited section stays in the body."""
    before, found, section = f"\n{body}".rpartition(f"\n{_HEADING}")
    if not found:
        return body, ()
    fields: list[tuple[str, list[str]]] = []
    for line in section.rstrip().split("\n"):
        if match := re.fullmatch(r"- (.+?):(?: (.*))?", line):
            fields.append((match[1], [match[2]] if match[2] else []))
        elif fields and line.startswith("  - "):
            fields[-1][1].append(line[4:])
        else:
            return body, ()
    return before.strip("\n"), tuple((name, tuple(items)) for name, items in fields)
