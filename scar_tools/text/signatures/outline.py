"""Python source with only the statements in which a rule can match, since parsing is slow.

Each stays on its line, under the first lines of the classes and functions around it.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from scar_tools.text.signatures.model import RELATIONS, Rule, Signature
from scar_tools.text.signatures.rule_language import all_parts

# How much a rule reads around a match. SIBLINGS is its function, or without one its file.
NOTHING, STATEMENT, FUNCTION, SIBLINGS, FILE = range(5)
# The kinds of node whose text or siblings differ in an outline, even if functions are kept whole.
_ALTERED = frozenset(("module", "block", "class_definition", "decorated_definition", "comment"))
_SIDEWAYS = {"follows", "precedes", "nthChild"}

_STRING = "|".join(
    rf"{q * 3}(?>[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q * 3}|(?!{q * 3}){q}(?>[^{q}\\\n]++|\\.)*+{q}"
    for q in "\"'"
)
_BLANK = r"(?:[ \t]*+(?:#[^\n]*+)?\n)"
_FIRST_LINES = r"""[^\n"'#\\(:]*+(?:\([^"'#\\()]*+\)[^\n"'#\\(:]*+)?:[ \t]*+(?:#[^\n]*+)?(?=\n)"""
_GOES_ON = r"[ \t]++\S|[)\]}]|(?:else|elif|except|finally)\b"
# A statement's indent, then a class's plain first lines, or else all that is indented under it.
_STATEMENT = (
    rf"(?s)(?>{_BLANK}*)([ \t]*+)(?:(class {_FIRST_LINES})|(?=(def |async def )({_FIRST_LINES})?|)"
    rf"(?>[^\n\"'#\\]++|{_STRING}|#[^\n]*+|\\.|\n{_BLANK}*(?=\1(?:{_GOES_ON})))++(?=\n|\Z))"
)
_DEFINITION = r"\s*+(?:@[\w.]++\s++)*(?:def |class |async def |\Z)"


class Outline(NamedTuple):
    text: str
    cuts: list[tuple[int, int]]  # where in `text` each cut ends, and the characters saved by then

    def offset(self, at: int) -> int:
        """The place in the whole source of a place in `text`."""
        passed = bisect_left(self.cuts, (at + 1,))
        return at + (self.cuts[passed - 1][1] if passed else 0)


class _Whole(Exception):
    """All the source is needed, or it is not clear where a statement ends."""


def outline(source: str, places: list[int], reach_in: Callable[[str], int]) -> Outline:
    """The outline, or the source itself if in doubt. Each match holds one of the sorted `places`.

    `reach_in` gives the widest reach of the rules that could match in a piece of the source.
    """
    if "\f" in source or "\r" in source:
        return Outline(source, [])
    reader = _Reader(source, places, reach_in)
    try:
        reader.block(0, None)
    except (_Whole, RecursionError):
        return Outline(source, [])
    parts, cuts, done, length = [], [], 0, 0
    for start, end in reader.kept:
        lines = "\n" * source.count("\n", done, start)
        parts += [lines, source[start:end]]
        cuts.append((length + len(lines), start - length - len(lines)))
        done, length = end, length + len(lines) + end - start
    return Outline("".join(parts) + "\n" * bool(parts and done < len(source)), cuts)


class _Reader:
    """Finds statements by their indents, as far as the last of the places."""

    def __init__(self, source: str, places: list[int], reach_in: Callable[[str], int]) -> None:
        self.kept: list[tuple[int, int]] = []
        self._source = source
        self._places = places
        self._reach_in = reach_in
        self._unbracketed = 0  # the latest offset that is known to be outside all brackets

    def block(self, at: int, outer: str | None) -> int:
        """Read the statements that are indented more than `outer`, and return where they end."""
        following, source = re.compile(_STATEMENT).match, self._source
        own, decorated = "" if outer is None else None, None
        while self._places and (at <= self._places[-1] or decorated is not None):
            if not (found := following(source, at)):
                if re.compile(rf"(?>{_BLANK}*)[ \t]*\Z").match(source, at):
                    break
                raise _Whole
            indent = found[1]
            if outer is not None and outer.startswith(indent):
                break
            if indent != (own := indent if own is None else own):
                raise _Whole
            start, at = found.start(1) if decorated is None else decorated, found.end()
            decorated = start if source[found.end(1)] == "@" else None
            if decorated is None:
                at = self._statement(start, found)
        if decorated is not None:  # the `@` is an operator, or decorates nothing
            raise _Whole
        return at

    def _statement(self, start: int, found: re.Match[str]) -> int:
        is_class, is_function, end = found[2], found[3], found.end()
        if is_class or is_function:
            self._unbracketed = start
        reach = self._reach(start, end, check=not is_class)
        if is_class and reach:
            raise _Whole
        if is_class:
            return self._open(start, end, found[1])
        if reach == STATEMENT and found[4] and not self._reach(start, found.end(4), check=False):
            self._unbracketed = start  # its statements have yet to be checked
            if self._reach(self._open(start, found.end(4), found[1]), end, check=False):
                raise _Whole  # a line in brackets has passed for the function's end
            self._unbracketed = end
        elif reach == SIBLINGS and not is_function:
            raise _Whole
        elif reach:
            self.kept.append((start, end))
        return end

    def _open(self, start: int, body: int, indent: str) -> int:
        """Keep the first lines of a class or function, if anything in its body is kept."""
        self.kept.append((start, body))
        end = self.block(body, indent)
        if self.kept[-1] == (start, body):
            self.kept.pop()
        return end

    def _reach(self, start: int, end: int, *, check: bool) -> int:
        if bisect_left(self._places, start) == bisect_left(self._places, end):
            return NOTHING
        for at in (start, end) if check else ():
            self._check_unbracketed(at)
        return self._reach_in(self._source[start:end])

    def _check_unbracketed(self, at: int) -> None:
        """A line in brackets may have any indent, and so pass for the start of a statement."""
        if at > self._unbracketed and not re.compile(_DEFINITION).match(self._source, at):
            code = re.sub(rf"(?s){_STRING}|#[^\n]*", "", self._source[self._unbracketed : at])
            if sum(map(code.count, "([{")) != sum(map(code.count, ")]}")):
                raise _Whole
        self._unbracketed = max(at, self._unbracketed)


def reach_of(signature: Signature) -> int:
    """How much of the source around a match decides whether it is one, and its rewrite."""
    keys = signature.rule_keys

    def is_local(altered: frozenset[str]) -> bool:
        return _is_local(keys["rule"], altered, altered) and all(
            _is_local(rule, frozenset(), altered) for rule in keys.get("constraints", {}).values()
        )

    if not isinstance(signature.fix, str | None) or signature.rewriters:
        return FILE
    is_sideways = any(rule.keys() & _SIDEWAYS for _, rule in all_parts(keys))
    if is_local(_ALTERED | {"function_definition"}):
        return SIBLINGS if is_sideways else STATEMENT
    return FUNCTION if is_local(_ALTERED) and not is_sideways else FILE


def _is_local(rule: Rule, kinds: frozenset[str], altered: frozenset[str]) -> bool:
    """Whether a rule reads no `altered` node. `kinds` are those of them that its own could be."""
    if rule.keys() & {"matches", "range"} or isinstance(rule.get("nthChild"), Mapping):
        return False
    if not re.fullmatch(r"\w*", rule.get("kind", "")):  # a selector, which can look anywhere
        return False
    if _rules_out(rule, kinds):
        kinds = frozenset()
    if kinds and rule.keys() & {"pattern", "regex", "has", *_SIDEWAYS}:
        return False
    same = [*rule.get("all", ()), *rule.get("any", ()), *([rule["not"]] if "not" in rule else ())]
    checks = [(part, kinds) for part in same]
    for key in rule.keys() & RELATIONS:
        other, stop = altered if key == "inside" else frozenset(), rule[key].get("stopBy")
        checks += [(part, other) for part in (rule[key], stop) if isinstance(part, Mapping)]
    return all(_is_local(*check, altered) for check in checks)


def _rules_out(rule: Rule, kinds: frozenset[str]) -> bool:
    """Whether no node of these kinds can match."""
    pattern: Any = rule.get("pattern")
    # Such a pattern is no definition, block, comment or bare metavariable.
    is_simple = isinstance(pattern, str) and not re.search(
        r"\A\s*(?:@|(?:class|def|async)\b|\$+\w*\s*\Z)|[\n;#]", pattern.strip()
    )
    return (
        is_simple
        or ("kind" in rule and rule["kind"] not in kinds)
        or any(_rules_out(part, kinds) for part in rule.get("all", ()))
        or ("any" in rule and all(_rules_out(part, kinds) for part in rule["any"]))
    )
