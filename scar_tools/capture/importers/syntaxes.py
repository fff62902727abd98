"""Turning the other syntaxes that teams write in into the plain Markdown that readers take."""

import re
import textwrap
from collections.abc import Callable
from itertools import groupby

from scar_tools.text.markdown import fenced_lines
from scar_tools.text.outline import link_definitions

SUFFIXES = (".md", ".markdown", ".mdc", ".mdx", ".qmd", ".rst")
_REFERENCE = re.compile(r"`[^`\n]*`|(?<![\w\]\[])\[([^\[\]\n]+)\](?:\[([^\[\]\n]*)\])?(?![(:\]])")
_ADMONITION = re.compile(
    r"^(!!!|\?\?\?\+?) +[\w-]+(?: +\"(.*)\")? *\n((?:(?: {4}.*| *)\n)*)", re.MULTILINE
)
_DIV = re.compile(r"^ *:{3,} *(?:\{.*\}|[\w-]*)\[?(.*?)\]? *$", re.MULTILINE)
_ANCHOR = re.compile(r"^(#{1,6} [^\n]*[^\s\\]) {0,9}\\?\{:? ?#[^{}\n]*\} *$", re.MULTILINE)
_FOLDED = re.compile(
    r"^ *(?:<details[^>\n]*>\s*)?<summary>\s*(.{1,300}?)\s*</summary> *$"
    r"|^ *<(?:Accordion|AccordionItem|Collapse|Details|Expandable)\b[^>\n]*?"
    r"\b(?:title|summary|label)=\"([^\"\n]+)\"[^>\n]*> *$",
    re.MULTILINE,
)
_MDX = re.compile(
    r"^import\s(?:[^;\n]*|\{[^}]{0,999}\} *)from\s+[\"'].*|^export (?:const|default) .*"
    r"|\{/\*(?s:.{0,5000}?)\*/\}|^ *</?[A-Z][\w.]*(?:\s[^<>]{0,999})?/?> *$",
    re.MULTILINE,
)


def as_markdown(text: str, suffix: str) -> str:
    """Return the text as CommonMark, with each reference link's address beside its words."""
    if suffix == ".rst":
        from scar_tools.capture.importers.rst import to_markdown

        return to_markdown(text)
    if suffix == ".mdx":
        text = _outside_code(text, lambda prose: _MDX.sub("", unfolded(_dedented(prose))))
    if suffix == ".qmd":
        text = re.sub(r"(?m)^( *```+)\{\.?(\w+).*\}", r"\1\2", text)
    if re.search(r"(?m)^(!!!|\?\?\?)", text):
        text = _ADMONITION.sub(_admonition, text + "\n")
    if "{" in text and _ANCHOR.search(text):
        text = _outside_code(text, lambda prose: _ANCHOR.sub(r"\1", prose))
    if ":::" in text:
        text = _outside_code(text, lambda prose: _DIV.sub(r"\n\1\n", prose))
    if re.search(r"(?m)^ {0,3}\[[^\]\n]+\]:", text) and (links := link_definitions(text)):
        text = _outside_code(text, lambda prose: _REFERENCE.sub(lambda m: _link(m, links), prose))
    return text


def with_folded_headings(text: str) -> str:
    """Return the text with the title of each collapsed section as a heading."""
    return _outside_code(text, unfolded) if "<summary>" in text else text


def unfolded(prose: str) -> str:
    def heading(match: re.Match[str]) -> str:
        return f"\n###### {re.sub(r'</?[a-z][a-z0-9]*>', '', match[1] or match[2])}\n"

    return re.sub(r"(?m)^ *</?details[^>\n]*> *$", "", _FOLDED.sub(heading, prose))


def _outside_code(text: str, change: Callable[[str], str]) -> str:
    code = fenced_lines(text)
    lines = re.split(r"(?<=\n)", text)
    runs = groupby(enumerate(lines), key=lambda numbered: numbered[0] in code)
    pieces = ((is_code, "".join(line for _, line in run)) for is_code, run in runs)
    return "".join(piece if is_code else change(piece) for is_code, piece in pieces)


def _dedented(prose: str) -> str:
    """MDX has no indented code, and a component's content is often indented."""
    head, fence, body = prose.rpartition("\n---\n") if prose.startswith("---") else ("", "", prose)
    runs = re.split(r"(?m)^( *</?[A-Z].*> *)$", body)
    return head + fence + "".join(map(textwrap.dedent, runs))


def _admonition(match: re.Match[str]) -> str:
    title = f"###### {match[2]}" if match[1] != "!!!" else f"**{match[2]}**"
    return f"{title if match[2] else ''}\n\n{textwrap.dedent(match[3])}"


def _link(match: re.Match[str], links: dict[str, str]) -> str:
    name = " ".join((match[2] or match[1] or "").split()).upper()
    return f"[{match[1]}]({links[name]})" if name in links and name[0] != "^" else match[0]
