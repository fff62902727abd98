"""Adding to and deleting from a TOML file, leaving its other lines alone.

tomlkit writes the new lines, and this module places them. Left to place them, tomlkit puts them
between a comment and its table, and ends them with LF in a CRLF file.
"""

import contextlib
import re
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

from scar_tools.errors import ScarError
from scar_tools.install.edits.blocks import add_to_block
from scar_tools.install.edits.plan import insert_lines
from scar_tools.text.decode import line_end


def dumps(data: Mapping[str, Any]) -> str:
    import tomlkit

    return tomlkit.dumps(data)


def add_top_level(text: str, key: str, value: Any, after: str) -> str:
    """Set a key outside any table: below the key `after` if the file has it, else first."""
    found = re.search(rf"(?m)^{after} *=.*\n", text)
    return insert_lines(text, found.end() if found else 0, dumps({key: value}))


def set_value(text: str, path: Sequence[str | int], value: str) -> str:
    """Change a value that is there."""
    import tomlkit

    document = tomlkit.parse(text)
    holder: Any = document
    for name in path[:-1]:
        holder = holder[name]
    holder[path[-1]] = value
    return tomlkit.dumps(document)


def with_line_ends(edited: str, text: str) -> str:
    """tomlkit's output, with the lines that it added ended as those of `text` are."""
    return re.sub(r"\r?\n", line_end(text), edited)


def add_in_block(text: str, prefix: str, tables: Mapping[str, Any]) -> str:
    """Add tables between Scar's marker comments, so that `without_block` removes them."""
    text = add_to_block(text, prefix, dumps(tables))
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise ScarError("has inline tables that Scar cannot add to", "write them out") from None
    return text


def add_table(text: str, parent: str, name: str, table: Mapping[str, Any]) -> str:
    """Append `[parent.name]`, after a blank line."""
    lines = dumps({parent: {name: table}})
    return insert_lines(text, len(text), f"\n{lines}" if text else lines)


def delete_table(text: str, parent: str, name: str) -> str:
    """Undo `add_table`. A table that someone has rewritten is deleted by tomlkit."""
    import tomlkit

    document: Any = tomlkit.parse(text)
    lines = dumps({parent: {name: document[parent][name].unwrap()}})
    del document[parent][name]
    edited = tomlkit.dumps(document)
    # tomlkit also deletes the comments above the next table, so cut the exact lines if possible.
    end = line_end(text)
    before, _, after = (end + text).partition(end + lines.replace("\n", end))
    cut = before + end + after if after and not before.endswith(end) else before + after
    cut = cut.removeprefix(end)
    with contextlib.suppress(tomllib.TOMLDecodeError):
        if tomllib.loads(cut) == tomllib.loads(edited):
            return cut
    return edited
