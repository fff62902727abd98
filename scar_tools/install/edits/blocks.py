"""Scar's lines in somebody else's script or TOML file, between two comments."""

import re

from scar_tools.errors import ScarError
from scar_tools.install.edits.plan import insert_lines

_END = "# scar: end"


def _begin(prefix: str) -> str:
    """The opening comment. `prefix` is the folder of a brain, as each has its own block."""
    return f"# scar: begin {prefix}".rstrip() + " (`scar uninstall` takes these lines out)"


def block(prefix: str, lines: str) -> str:
    return f"{_begin(prefix)}\n{lines}{_END}\n"


def has_block(text: str, prefix: str) -> bool:
    return _begin(prefix) in text


def without_block(text: str, prefix: str) -> str:
    pattern = rf"(?ms)^{re.escape(_begin(prefix))}\r?\n.*?^{_END}\r?\n"
    text = re.sub(pattern, "", text)
    if has_block(text, prefix):
        raise ScarError(f"has lost its `{_END}` line", "put it back, or take Scar's lines out")
    return text


def add_to_block(text: str, prefix: str, lines: str) -> str:
    """`text` with `lines` at the end of its block, or in a new block at the end of the file."""
    if has_block(text, prefix):
        return insert_lines(text, text.index(_END, text.index(_begin(prefix))), lines)
    return insert_lines(text, len(text), block(prefix, lines))
