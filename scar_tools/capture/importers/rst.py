"""reStructuredText as Markdown. docutils parses it, and reads no other file."""

import textwrap
from collections.abc import Iterable

from docutils import nodes
from docutils.core import publish_doctree

from scar_tools.text.wording import fenced

_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "report_level": 2,
    "halt_level": 5,
    "warning_stream": False,
    "line_length_limit": 1 << 30,
}
_LEFT_OUT = (nodes.comment, nodes.substitution_definition, nodes.target, nodes.topic, nodes.raw)
# Sphinx's directives that hold prose. docutils does not know them.
_PROSE = ("seealso", "versionadded", "versionchanged", "deprecated", "dropdown", "tab", "todo")


def to_markdown(text: str) -> str:
    return _blocks(publish_doctree(text, settings_overrides=_SETTINGS).children, 0) + "\n"


def _blocks(children: Iterable[nodes.Node], depth: int) -> str:
    return "\n\n".join(filter(None, (_block(child, depth) for child in children)))


def _block(node: nodes.Node, depth: int) -> str:
    match node:
        case nodes.system_message():
            return _unknown_directive(node)
        case _ if isinstance(node, _LEFT_OUT):
            return ""
        case nodes.section() if "system-messages" in node["classes"]:
            return ""
        case nodes.section():
            return _blocks(node.children, depth + 1)
        case nodes.title() if isinstance(node.parent, nodes.section):
            return f"{'#' * min(depth, 6)} {_inline(node)}"
        case nodes.title() | nodes.term() | nodes.rubric():
            return f"**{_inline(node)}**"
        case nodes.literal_block() | nodes.doctest_block():
            return fenced(node.astext(), "".join(node["classes"][1:2]))
        case nodes.bullet_list() | nodes.enumerated_list():
            marker = "- " if isinstance(node, nodes.bullet_list) else "1. "
            items = (_blocks(item.children, depth) for item in node.children)
            indented = (textwrap.indent(item, " " * len(marker)).lstrip() for item in items)
            return "\n".join(marker + item for item in indented)
        case nodes.field():
            name, value = node.children
            return f"**{_inline(name)}:** {_blocks(value.children, depth)}"
        case nodes.table():
            rows = [[_cell(cell) for cell in row.children] for row in node.findall(nodes.row)]
            rows[1:1] = [["---"] * len(row) for row in rows[:1]]
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case nodes.TextElement() | nodes.Text():
            return _inline(node)
    return _blocks(node.children, depth)


def _unknown_directive(message: nodes.system_message) -> str:
    """Return what such a directive holds, which docutils quotes in its message."""
    source = "".join(block.astext() for block in message.findall(nodes.literal_block))
    opening, _, content = source.partition("\n")
    name, directive, _ = opening.removeprefix(".. ").partition("::")
    if not directive or name in ("toctree", "include", "raw", "literalinclude", "index"):
        return ""
    content = textwrap.dedent(content).strip()
    return content if name in _PROSE else content and fenced(content)


def _cell(cell: nodes.Node) -> str:
    return " ".join(_blocks(cell.children, 0).split()).replace("|", "\\|")


def _inline(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    text = "".join(map(_inline, node.children))
    match node:
        case nodes.literal() | nodes.title_reference():
            return f"`{text}`"
        case nodes.emphasis():
            return f"*{text}*"
        case nodes.strong():
            return f"**{text}**"
        case nodes.reference() if node.get("refuri", text) != text:
            return f"[{text}]({node['refuri']})"
        case nodes.problematic() if text.startswith(":"):  # a role of Sphinx's, such as :func:`a`
            role, _, words = text.rstrip("`").partition("`")
            words = words.partition(" <")[0].lstrip("~.")
            return words if role.startswith((":ref", ":doc", ":term", ":bdg")) else f"`{words}`"
    return text
