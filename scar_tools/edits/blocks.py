"""Scar's lines in somebody else's script or TOML file, between two comments."""

import re
import tomllib

from scar_tools.edits.plan import insert_lines
from scar_tools.errors import ScarError

_END = "# scar: end"


def _begin(prefix: str) -> str:
    """Each brain of a repository has a block of its own."""
    return f"# scar: begin {prefix}".rstrip() + " (`scar uninstall` takes these lines out)"


def block(prefix: str, lines: str) -> str:
    return f"{_begin(prefix)}\n{lines}{_END}\n"


def has_block(text: str, prefix: str) -> bool:
    return _begin(prefix) in text


def without_block(text: str, prefix: str) -> str:
    pattern = rf"(?ms)^{re.escape(_begin(prefix))}\r?\n.*?^{_END}\r?\n"
    text = re.sub(pattern, "", text)
    if has_block(text, prefix):
        raise ScarError(f"has lost its `{_END}` line; put it back, or take Scar's lines out")
    return text


def with_tables(text: str, prefix: str, tables: str) -> str:
    """TOML with `tables` at its end, in the block that is there or in a new one."""
    if has_block(text, prefix):
        text = insert_lines(text, text.index(_END, text.index(_begin(prefix))), tables)
    else:
        text = insert_lines(text, len(text), block(prefix, tables))
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise ScarError("has inline tables that Scar cannot add to; write them out") from None
    return text
