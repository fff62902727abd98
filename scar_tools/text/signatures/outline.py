"""Python source without the functions in which no rule can match, since parsing them is slow.

Only a function at the top of a module or of a class is left out. A one-line function takes its
place, so every other node keeps its line, its ancestors and the kinds of its siblings.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from scar_tools.text.signatures.model import RELATIONS, Rule, Signature

STAND_IN = "def _():0"
# The kinds of node that can hold a function which is left out.
_HOLDERS = frozenset(("module", "block", "class_definition", "decorated_definition"))
_CHANGED = _HOLDERS | {"function_definition"}
_STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q * 3}|(?!{q * 3}){q}(?:[^{q}\\\n]++|\\.)*+{q}"
    for q in "\"'"
)
_NEXT_STATEMENT = r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+([ \t]*+)(def\s|async\s+def\s|class\s)?"
_CLASS_LINE = r"""[^#\n"'\\]*:[ \t]*(?:#[^\n]*)?(?=\n)"""


class Outline(NamedTuple):
    text: str
    cuts: list[tuple[int, int]]  # the end of each stand-in, and how many characters it saves

    def offset(self, at: int) -> int:
        """The place in the whole source of a place in `text`."""
        return at + sum(saved for end, saved in self.cuts if end <= at)


class _Unclear(Exception):
    """The source is not laid out plainly enough to find where a function ends."""


def outline(source: str, is_wanted: Callable[[str], bool]) -> Outline | None:
    """The source with only the wanted functions. None if that saves little, or is not sure.

    A function is cut short by a line in brackets that is not indented. The closing bracket is then
    left behind, so the caller must not trust an outline that has a syntax error.
    """
    if "\f" in source or "\r" in source or is_wanted(STAND_IN):
        return None
    parts, cuts, done, length = [], [], 0, 0
    try:
        for start, end in _functions(source):
            if not is_wanted(source[start:end]):
                stand_in = STAND_IN + "\n" * source.count("\n", start, end)
                parts += [source[done:start], stand_in]
                length += start - done + len(stand_in)
                cuts.append((length, end - start - len(stand_in)))
                done = end
    except _Unclear:
        return None
    text = "".join(parts) + source[done:]
    return Outline(text, cuts) if len(text) < 0.8 * len(source) else None


def _functions(source: str) -> Iterator[tuple[int, int]]:
    """The span of each function at the top of the module or of its classes."""
    following = re.compile(_NEXT_STATEMENT).match
    at, indents, opens_class = 0, [""], False
    while (head := following(source, at)) and (start := head.end(1)) < len(source):
        if opens_class and head[1].startswith(indents[-1]) and head[1] != indents[-1]:
            indents.append(head[1])
        if head[1] not in indents:
            raise _Unclear
        del indents[indents.index(head[1]) + 1 :]
        opens_class = head[2] is not None and head[2].startswith("class")
        if opens_class and (line := re.compile(_CLASS_LINE).match(source, start)):
            at = line.end()
            continue
        at = _end(_statement(head[1]), source, start)
        if head[2] and not opens_class:
            yield start, at
        opens_class = False


def _end(pattern: re.Pattern[str], source: str, start: int) -> int:
    if not (found := pattern.match(source, start)):
        raise _Unclear  # a string that never ends
    return found.end()


@cache
def _statement(indent: str) -> re.Pattern[str]:
    """Matches a statement with the lines that are indented under it."""
    deeper = rf"|\n(?:[ \t]*+(?:#[^\n]*+)?\n)*(?={indent}(?:[ \t]++\S|[)\]}}]))"
    return re.compile(rf"(?s)(?:[^\n\"'#\\]++|{_STRING}|#[^\n]*+|\\.{deeper})++(?=\n|\Z)")


def is_enough_for(signature: Signature) -> bool:
    """Whether a rule never reads the text of a function other than the one that it matches in."""
    if not isinstance(signature.fix, str | None) or signature.rewriters:
        return False
    keys = signature.rule_keys
    return _is_local(keys["rule"], _HOLDERS) and all(
        _is_local(rule, frozenset()) for rule in keys.get("constraints", {}).values()
    )


def _is_local(rule: Rule, changed: frozenset[str]) -> bool:
    """`changed` has the kinds that the node at hand could be, and whose text the outline alters."""
    if _rules_out(rule, changed):
        changed = frozenset()
    if rule.keys() & {"matches", "range"} or isinstance(rule.get("nthChild"), Mapping):
        return False
    if not re.fullmatch(r"\w*", rule.get("kind", "")):  # a selector, which can look anywhere
        return False
    if changed and rule.keys() & {"pattern", "regex", "has"}:
        return False
    same = [*rule.get("all", ()), *rule.get("any", ()), *([rule["not"]] if "not" in rule else ())]
    checks = [(part, changed) for part in same]
    for key in rule.keys() & RELATIONS:
        kinds = frozenset() if key == "has" else _HOLDERS if key == "inside" else _CHANGED
        stop = rule[key].get("stopBy")
        checks += [(part, kinds) for part in (rule[key], stop) if isinstance(part, Mapping)]
    return all(_is_local(*check) for check in checks)


def _rules_out(rule: Rule, kinds: frozenset[str]) -> bool:
    """Whether no node of these kinds can match."""
    pattern: Any = rule.get("pattern")
    # Such a pattern is no definition, block or bare metavariable.
    is_simple = isinstance(pattern, str) and not re.search(
        r"\A\s*(?:@|(?:class|def|async)\b|\$+\w*\s*\Z)|[\n;#]", pattern.strip()
    )
    return (
        is_simple
        or ("kind" in rule and rule["kind"] not in kinds)
        or any(_rules_out(part, kinds) for part in rule.get("all", ()))
        or ("any" in rule and all(_rules_out(part, kinds) for part in rule["any"]))
    )
