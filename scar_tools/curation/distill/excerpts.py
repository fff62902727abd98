"""Pieces of a fix's code for people to read: a check's examples, and a place's syntax tree."""

import difflib
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from scar_tools.brain.fix_code import enclosing_rows
from scar_tools.brain.formats.change import Hunk
from scar_tools.brain.verification import Match
from scar_tools.brain.writing.extracts import CONTEXT, redacted
from scar_tools.curation.distill.injection import spelled_out
from scar_tools.text.code_comments import blank_comments
from scar_tools.text.signatures import structure
from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.sources import read_source

Mask = Callable[[str], str]
_MOST_EXAMPLES = 2
_MOST_MATCHES_TRIED = 6
_LONGEST_EXAMPLE = 300  # lines
_MOST_NODES = 40
# The names that grammars give to a node's parts. The library cannot list them.
_FIELDS = (
    "name function arguments object attribute property field value left right condition body "
    "consequence alternative type parameters operand argument declarator receiver method"
)


def excerpt(hunk: Hunk, rows: Iterable[int]) -> str:
    """The text of some rows, redacted as a record's extract is."""
    part = hunk._replace(rows=tuple(hunk.rows[index] for index in rows), within="")
    return "\n".join(row[1:] for row in redacted(part).rows)


def changed_code(hunks: Sequence[Hunk], sign: str) -> list[Match]:
    """Each removed (`-`) or added (`+`) line that is not blank. Comments come last."""
    found = []
    for hunk in hunks:
        code = blank_comments(hunk.path, hunk.text(sign)).split("\n")
        for index, line in zip(hunk.side(sign), code, strict=False):
            if hunk.rows[index][0] == sign and hunk.rows[index][1:].strip():
                found.append((not line.strip(), Match(hunk, sign, (index,))))
    return [match for _, match in sorted(found, key=lambda pair: pair[0])]


def examples_from(
    caught: Sequence[Match], fires: Callable[[str], bool], mask: Mask
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The least code that shows each mistake, masked, and the same code after the fix."""

    def first(hunk: Hunk, choices: Iterable[list[int]], is_bad: bool) -> tuple[int, str]:
        for place, rows in enumerate(choices):
            text = excerpt(hunk, rows) if len(rows) <= _LONGEST_EXAMPLE else ""
            for form in map(mask, (textwrap.dedent(text).strip(), text)):
                if form.strip() and fires(form) == is_bad:
                    return place, form
        return 0, ""

    bad, good = [], []
    for match in caught[:_MOST_MATCHES_TRIED]:
        width, text = first(match.hunk, _widening(match, "-"), True)
        bad.append(text)
        good.append(first(match.hunk, islice(_widening(match, "+"), width, None), False)[1])
    return _distinct(bad), _distinct(good)


def _distinct(texts: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))[:_MOST_EXAMPLES]


def _widening(match: Match, sign: str) -> Iterator[list[int]]:
    """The match's rows, or the line that replaced them; then more and more of what is around."""
    hunk, side = match.hunk, set(match.hunk.side(sign))
    yield list(match.rows) if sign == "-" else _replacement(match)
    own = set(range(match.rows[0], min(match.changed_rows.stop, match.rows[-1] + 9)))
    yield sorted(own & side)
    # An example is in the check's language, so the tags around a page's script are no part of it.
    side -= {n for n in side - own if re.match(r"(?i).\s*</?script\b[^<]*$", hunk.rows[n])}
    for context, functions in ((0, False), (1, False), (CONTEXT, False), (0, True)):
        around = enclosing_rows(hunk, own, context, functions=functions) if hunk.parses else None
        yield sorted(side & (around or set(range(min(own) - context, max(own) + context + 1))))
    yield sorted(side)


def _replacement(match: Match) -> list[int]:
    """The added row that is most like a match of one line."""
    rows = match.hunk.rows
    added = {rows[n][1:].strip(): n for n in match.changed_rows if rows[n][0] == "+"}
    close = difflib.get_close_matches(match.lines[0].strip(), added, n=1, cutoff=0.4)
    return [added[line] for line in close if len(match.rows) == 1]


def syntax_tree(signature: Signature, match: Match, mask: Mask) -> str:
    """For an `ast` check, lines that show the kinds and fields of the nodes at a place."""
    hunk, line = match.hunk, match.hunk.side(match.sign).index(match.rows[0])
    if signature.kind != "ast" or not (node := _node_at(signature, hunk, match.sign, line)):
        return ""
    around = [ancestor.kind() for ancestor in node.ancestors()][:6]
    # A leaf is quoted only if the redacted line has it too.
    shown = mask(excerpt(hunk, match.rows[:1]))
    lines = [*islice(_nodes(node, "", 2, shown), _MOST_NODES)]
    return spelled_out(
        "\n".join([f". The syntax tree there, inside {' < '.join(around)}:", *lines])
    )


def _node_at(signature: Signature, hunk: Hunk, sign: str, line: int) -> Any:
    """The largest node that starts on a line, short of a block that only begins there."""
    source = read_source(hunk.path, hunk.text(sign))
    numbers = source.file_lines or range(1, source.text.count("\n") + 2)
    line = next((at for at, number in enumerate(numbers) if number > line), 0)
    for own, code, start in reversed(source.scripts):
        row = line - source.text.count("\n", 0, start)
        grammar = structure.grammar_for(hunk.path, signature, own)
        if grammar and 0 <= row <= code.count("\n") and not structure.is_too_large(code):
            node = structure.parse(code, grammar)
            while True:
                spans = [(c, c.range()) for c in node.children() if c.is_named()]
                inner = [(c, at) for c, at in spans if at.start.line <= row <= at.end.line]
                if not inner:
                    return node
                node, place = inner[-1] if inner[0][1].start.line < row else inner[0]
                if place.start.line == row and node.kind() not in ("block", "statement_list"):
                    return node
    return None


def _nodes(node: Any, field: str, depth: int, shown: str) -> Iterator[str]:
    children = [child for child in node.children() if child.is_named()]
    text = "" if children or node.text() not in shown else f" `{node.text()[:40]}`"
    yield f"{'  ' * depth}{field and field + ': '}{node.kind()}{text}"
    fields = {
        (part.range().start.index, part.kind()): name
        for name in _FIELDS.split()
        if (part := node.field(name))
    }
    for child in children:
        name = fields.get((child.range().start.index, child.kind()), "")
        yield from _nodes(child, name, depth + 1, shown)
