"""The text that a file must hold for an ast-grep rule to match it. Other files are not parsed.

Only what a match cannot do without counts: nothing from `not`, `stopBy` or one branch of `any`.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from scar_tools.text.signatures.model import RELATIONS, Rule, Signature
from scar_tools.text.signatures.regex import encode
from scar_tools.text.signatures.structure import METAVARIABLE, language_named, parse, syntax_errors

# Text, or ("all" | "any", need, ...). Every file meets the empty text.
Need = str | tuple[Any, ...]
_MARK = "_META_"
# Starts each part of a need for a whole name: the mark before it, the name, and the mark after it.
_NAME = "\0"
_MARKS = r"\t -/:-@\[-^`{-~"  # for a character class: ASCII, less letters, digits and `_`
# Between these and a name ast-grep passes over other marks, but no grammar has a keyword there.
_TIGHT = (".", "->", "::", "==", "!=", "===", "!==")
# In these grammars, a kind of node that is named after one of these keywords always has it.
_KEYWORD_GRAMMARS = ("python", "javascript", "typescript", "tsx")
_KEYWORD_KIND = (
    r"(assert|await|break|catch|continue|debugger|except|finally|for|global|lambda|new|nonlocal"
    r"|raise|return|switch|throw|try|while|yield)(?:_in)?(?:_statement|_clause|_expression)?"
)
_REGEX_TOKEN = (
    r"(?s)\\[pPxuUb]\{[^}]*\}|\\(?:[pP].|x..|u.{4}|U.{8}|.)|\[\^?+\]?+(?:\\.|[^\\\[\]])*\]"
    r"|\(\?(?:P?<\w+>|[msU-]*:)|\{[^}]*\}|."
)


def need_of(signature: Signature, *, within: bool = False) -> Need:
    """What a file needs for a match or, with `within`, what the matched code itself holds."""
    keys = signature.rule_keys
    relations = ("has",) if within else RELATIONS
    return _Reader(keys, language_named(signature.language), relations).rule(keys["rule"])


class Sieve:
    """Tells which of some needs a text meets, in one pass over it."""

    def __init__(self, needs: Iterable[Need]) -> None:
        import re2

        options = re2.Options()
        options.log_errors, options.encoding = False, re2.Options.Encoding.LATIN1
        self._texts = [*dict.fromkeys(text for need in needs for text in _texts(need))]
        self._set = re2.Set.SearchSet(options)
        try:
            for text in self._texts:
                self._set.Add(_expression(text))
            self._set.Compile()
        except re2.error:  # more than its memory holds, so nothing is ruled out
            self._set = None

    def knows(self, need: Need) -> bool:
        return set(_texts(need)) <= set(self._texts)

    def found(self, text: str) -> set[str]:
        """What `is_met` takes for a text."""
        if self._set is None:
            return set(self._texts)
        return {self._texts[index] for index in self._set.Match(encode(text)) or ()}


def is_met(need: Need, found: set[str]) -> bool:
    if isinstance(need, str):
        return not need or need in found
    wanted: bool = need[0] == "any"
    for part in need[1:]:  # a loop, since this runs for each rule on each file
        if is_met(part, found) == wanted:
            return wanted
    return not wanted


def places(need: Need, text: str) -> Iterator[int]:
    """Offsets in a text, of which each piece of it that meets the need holds one."""
    if isinstance(need, tuple):
        for part in need[1:] if need[0] == "any" else need[1:2]:
            yield from places(part, text)
    else:
        word, at = need.split(_NAME)[2] if _is_name(need) else need, -1
        while (at := text.find(word, at + 1)) >= 0:
            yield at


def _is_name(need: str) -> bool:
    return need.startswith(_NAME) and need.count(_NAME) == 3


def _texts(need: Need) -> list[str]:
    if isinstance(need, str):
        return [need] if need else []
    return [text for part in need[1:] for text in _texts(part)]


def _expression(need: str) -> bytes:
    """A comment, or anything but ASCII, between a name and its mark leaves the question open."""

    def plain(text: str) -> str:
        return "".join(f"\\x{byte:02x}" for byte in encode(text))

    if not _is_name(need):
        return plain(need).encode()
    before, name, after = map(plain, need.split(_NAME)[1:])
    left = rf"(?:{before}|\*/|[\]=]\]|-\}}|-->|\A|[^ -~\t])[{_MARKS}]*"
    right = rf"[{_MARKS}\n]*(?:{after}|[#/]|--|\{{-|\n=|[^ -~\t\n])"
    left, right = left if before else r"(?:\A|[^A-Za-z])", right if after else r"(?:[^A-Za-z]|\z)"
    return f"{left}{name}{right}".encode()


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
    def __init__(self, keys: Mapping[str, Any], language: str, relations: Iterable[str]) -> None:
        self._relations = relations
        self._keys = keys
        self._language = language
        self._named: dict[tuple[str, str], Need] = {}

    def rule(self, rule: Rule) -> Need:
        needs = [self.rule(part) for part in rule.get("all", ())]
        needs += [self.rule(rule[key]) for key in self._relations if key in rule]
        needs.append(_any(map(self.rule, rule.get("any", ()))))
        needs.append(_of_regex(rule.get("regex", "")))
        if self._language in _KEYWORD_GRAMMARS:
            needs += re.findall(rf"\A{_KEYWORD_KIND}\Z", rule.get("kind", ""))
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
        after_list, sure = False, not syntax_errors(node)
        for leaf in (each for each in _nodes(node) if each.is_leaf()):
            text = leaf.text()
            if _MARK in text:
                after_list = f"{_MARK}__" in text
                yield self._of_named("constraints", text.removeprefix(_MARK))
            elif leaf.is_named():
                after_list = False
                if not (
                    text.isidentifier() and re.search("identifier$|^none$|^n(il|ull)$", leaf.kind())
                ):
                    yield from re.findall(r"\w+", text)
                else:
                    before, after = _marks(leaf) if keywords and leaf != node and sure else ("", "")
                    yield _NAME.join(("", before, text, after))
            elif keywords and not after_list:
                yield from re.findall(r"\w+|^[-+*/%=!&|^~@]+$", text)


def _marks(name: Any) -> tuple[str, str]:
    """The marks that a name in a pattern stands between, as in `.get` or `eval(`."""
    before, after = (node.text() if node else "" for node in (name.prev(), name.next()))
    is_call = after.startswith("(") and name.parent().kind() in ("call", "call_expression")
    return before * (before in _TIGHT), "(" if is_call else after * (after in _TIGHT)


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
