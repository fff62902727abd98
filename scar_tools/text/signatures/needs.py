"""The text that a file must hold for an ast-grep rule to match it. Other files are not parsed.

Only what a match cannot do without counts: nothing from `not`, `stopBy` or one branch of `any`.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from scar_tools.text.signatures.model import RELATIONS, Rule, Signature
from scar_tools.text.signatures.structure import METAVARIABLE, language_named, parse

# Text, or ("all" | "any", need, ...). Every file meets the empty text.
Need = str | tuple[Any, ...]
_MARK = "_META_"
_WHOLE = "\0"  # starts a name, which does not count inside a longer one
_REGEX_TOKEN = (
    r"(?s)\\[pPxuUb]\{[^}]*\}|\\(?:[pP].|x..|u.{4}|U.{8}|.)|\[\^?+\]?+(?:\\.|[^\\\[\]])*\]"
    r"|\(\?(?:P?<\w+>|[msU-]*:)|\{[^}]*\}|."
)


def need_of(signature: Signature) -> Need:
    keys = signature.rule_keys
    return _Reader(keys, language_named(signature.language)).rule(keys["rule"])


def is_met(need: Need, has: Callable[[str], bool]) -> bool:
    if isinstance(need, str):
        return has(need)
    wanted: bool = need[0] == "any"
    for part in need[1:]:  # a loop, since this runs for each rule on each file
        if is_met(part, has) == wanted:
            return wanted
    return not wanted


def holds(text: str, need: str) -> bool:
    if not need.startswith(_WHOLE):
        return need in text
    name = need[1:]
    return name in text and bool(re.search(rf"{name}(?![A-Za-z])(?<![A-Za-z]{name})", text))


def _all(needs: Iterable[Need]) -> Need:
    return _joined("all", filter(None, needs))


def _any(needs: Iterable[Need]) -> Need:
    listed = list(needs)
    return _joined("any", listed) if all(listed) else ""


def _joined(how: str, needs: Iterable[Need]) -> Need:
    """The longest text comes first, being the likeliest to be absent."""
    flat = (n[1:] if isinstance(n, tuple) and n[0] == how else [n] for n in needs)
    parts = [*dict.fromkeys(part for some in flat for part in some)]
    parts.sort(key=lambda part: -len(part) if isinstance(part, str) else -3)
    return (how, *parts) if len(parts) > 1 else parts[0] if parts else ""


class _Reader:
    def __init__(self, keys: Mapping[str, Any], language: str) -> None:
        self._keys = keys
        self._language = language
        self._named: dict[tuple[str, str], Need] = {}

    def rule(self, rule: Rule) -> Need:
        needs = [self.rule(part) for part in rule.get("all", ())]
        needs += [self.rule(rule[key]) for key in RELATIONS if key in rule]
        needs.append(_any(map(self.rule, rule.get("any", ()))))
        needs.append(_of_regex(rule.get("regex", "")))
        if "matches" in rule:
            needs.append(self._of_named("utils", rule["matches"]))
        if "pattern" in rule:
            needs += self._of_pattern(rule["pattern"])
        return _all(needs)

    def _of_named(self, key: str, name: str) -> Need:
        if (key, name) not in self._named:
            self._named[key, name] = ""  # for a rule that refers to itself
            self._named[key, name] = self.rule(self._keys.get(key, {}).get(name, {}))
        return self._named[key, name]

    def _of_pattern(self, pattern: Any) -> Iterator[Need]:
        """ast-grep compares the text of named leaves, and the kind of keywords and operators."""
        given = {"context": pattern} if isinstance(pattern, str) else pattern
        strictness = given.get("strictness", "smart")
        code = re.sub(METAVARIABLE, lambda m: _MARK + m[0][1:].replace("$", "_"), given["context"])
        node = parse(code, self._language)
        if "selector" in given:
            node = next((n for n in _nodes(node) if n.kind() == given["selector"]), None)
        if node is None or strictness == "signature":
            return
        # PHP's keywords may have any case, and those straight after `$$$` are not compared.
        keywords = strictness in ("smart", "cst") and self._language != "php"
        after_list = False
        for leaf in (node for node in _nodes(node) if node.is_leaf()):
            text = leaf.text()
            if _MARK in text:
                after_list = f"{_MARK}__" in text
                yield self._of_named("constraints", text.removeprefix(_MARK))
            elif leaf.is_named():
                after_list = False
                is_name = leaf.kind().endswith("identifier") and text.isidentifier()
                yield from [_WHOLE + text] if is_name else re.findall(r"\w+", text)
            elif keywords and not after_list:
                yield from re.findall(r"\w+|^[-+*/%=!&|^~@]+$", text)


def _nodes(node: Any) -> Iterator[Any]:
    """A node and all under it, less comments."""
    waiting = [node]
    while waiting:
        if "comment" not in (node := waiting.pop()).kind():
            yield node
            waiting += reversed(node.children())


def _of_regex(source: str) -> Need:
    tokens = re.findall(_REGEX_TOKEN, source)
    # Flags change what a letter matches, and a class within a class is not read here.
    if "[" in tokens or ("(", "?") in itertools.pairwise(tokens):
        return ""
    return _of_branches(iter(tokens))


def _of_branches(tokens: Iterator[str]) -> Need:
    """Read to the end of the group that is open."""
    branches: list[list[Need]] = [[]]  # a single character is one of a run; a group is a tuple
    for token in tokens:
        items = branches[-1]
        if token == ")":
            break
        if token == "|":
            branches.append([])
        elif token[0] == "(":
            items.append(("all", _of_branches(tokens)))
        elif token in ("?", "*") or token[0] == "{":
            items[-1:] = [("all",)]
        elif re.fullmatch(r"[^.^$+\\]|\\[^\w<>]", token):
            items.append(token[-1])
        else:
            items.append(("all",))
    return _any(_all(_runs(items)) for items in branches)


def _runs(items: list[Need]) -> Iterator[Need]:
    run = ""
    for item in items:
        if isinstance(item, str):
            run += item
        else:
            yield from (run, *item[1:])
            run = ""
    yield run
