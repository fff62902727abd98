"""Writing parsed Markdown out again, in a form that any site generator reads the same way.

Generators run raw HTML, and many read `{...}` as attributes or templates. So outside code, every
character that could start one is escaped. Lists are indented by four, as Python-Markdown needs.
"""

import re
from collections.abc import Iterable, Sequence
from textwrap import indent
from urllib.parse import quote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from scar_tools.publish.markup import fence_language
from scar_tools.text.wording import fenced

_ESCAPES = {ord(char): f"\\{char}" for char in "\\`*[]"}
_ESCAPES |= {ord(char): f"&#{ord(char)};" for char in "{}|~$^"}
_ESCAPES |= {ord("&"): "&amp;", ord("<"): "&lt;", ord(">"): "&gt;", ord("\n"): " "}
_UNDERSCORE = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_STARTS_BLOCK = re.compile(r"(?m)^(\d*)([-+#=!?:/.)])")
_MARKS = {"em": "*", "strong": "**"}
# The line with which a common extension includes a file, even inside a code block.
_INCLUDE = re.compile(r"(?m)^([ \t>]*)(-+8<-+)")


def escaped(text: str) -> str:
    return _UNDERSCORE.sub(r"\\_", text.translate(_ESCAPES))


def code_span(code: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
    return f"{ticks} {code} {ticks}" if "`" in code else f"`{code}`"


def code_block(code: str, language: str = "") -> str:
    return fenced(_INCLUDE.sub(r"\1;\2", code).removesuffix("\n"), language)


def inline_markdown(tokens: Iterable[Token]) -> str:
    parts, href = [], ""
    for token in tokens:
        if token.type == "link_open":
            href = quote(str(token.attrs["href"]), safe="%/:=&?#+!,;@")
            parts.append("[")
        elif token.type == "link_close":
            parts.append(f"]({href})")
        elif token.type == "code_inline":
            parts.append(code_span(token.content))
        elif token.type == "footnote_ref":
            parts.append(f"[^{token.meta['id'] + 1}]")
        elif token.tag == "br":
            parts.append("<br>" if token.type == "hardbreak" else " ")
        elif token.tag:
            parts.append(_MARKS.get(token.tag) or f"<{'/' * (token.nesting < 0)}{token.tag}>")
        else:
            parts.append(escaped(token.content))
    text = "".join(parts).strip()
    return _STARTS_BLOCK.sub(lambda m: f"{m[1]}&#{ord(m[2])};" if _opens(m) else m[0], text)


def _opens(start: re.Match[str]) -> bool:
    return not start[1] or start.string[start.end() :].startswith(" ")


def block_markdown(tokens: Sequence[Token]) -> str:
    return _blocks(SyntaxTreeNode(tokens))


def _blocks(parent: SyntaxTreeNode) -> str:
    return "\n\n".join(filter(None, map(_block, parent.children)))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "inline":
            return inline_markdown(node.to_tokens()[0].children or ())
        case "heading":
            return f"{'#' * int(node.tag[1])} {_blocks(node)}"
        case "fence" | "code_block":
            return code_block(node.content, fence_language(node.to_tokens()[0]))
        case "hr":
            return "---"
        case "blockquote":
            return indent(_blocks(node), "> ", lambda _: True)
        case "alert_title" | "summary":
            return f"**{_blocks(node)}**"
        case "bullet_list" | "ordered_list":
            items = [_item(node, at) for at in range(len(node.children))]
            return ("\n\n" if any("\n" in item for item in items) else "\n").join(items)
        case "footnote":
            return f"[^{node.meta['id'] + 1}]: {indent(_blocks(node), '    ').lstrip()}"
        case "table":
            rows = [
                list(map(_cell, row.children)) for part in node.children for row in part.children
            ]
            rows.insert(1, ["---"] * len(rows[0]))
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return _blocks(node)


def _item(parent: SyntaxTreeNode, at: int) -> str:
    item = parent.children[at]
    mark = "-" if parent.type == "bullet_list" else f"{int(parent.attrs.get('start', 1)) + at}."
    box = {True: "[x] ", False: "[ ] ", None: ""}[item.meta.get("checked")]
    text = _blocks(item)
    # Python-Markdown knows a code block only on a line of its own.
    text = f"&nbsp;\n\n{text}" if text.startswith(("```", ">", "|", "#")) else text
    return f"{mark:<3} {box}{indent(text, ' ' * max(4, len(mark) + 1)).lstrip()}"


def _cell(cell: SyntaxTreeNode) -> str:
    return _blocks(cell).replace("|", "\\|")
