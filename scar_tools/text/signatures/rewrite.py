"""An ast-grep `fix`, expanded as its command does it. The binding ignores `fix` and `rewriters`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from scar_tools.text.signatures import queries
from scar_tools.text.signatures.model import BadPattern, Edit, chosen_fix, without_overlaps
from scar_tools.text.signatures.structure import parse

VARIABLE = r"(\${1,3})([A-Z0-9_]+)"
_LOOK_BACK = 512  # ast-grep looks no further for the start of a line


class Replacement:
    """What the `fix` in `keys`, a signature's or a rewriter's, makes of one match in `source`."""

    def __init__(
        self,
        node: Any,
        keys: Mapping[str, Any],
        grammar: str,
        source: str,
        outer: "Replacement | None" = None,
    ) -> None:
        self._node = node
        self._keys = keys
        self._grammar = grammar
        self._source = source
        self._outer = outer
        self._fix = chosen_fix(keys["fix"])

    def text(self) -> str:
        try:
            text = re.sub(VARIABLE, self._filled, self._fix["template"])
        except RecursionError:
            raise BadPattern("a rewriter uses itself without end") from None
        return _shifted(text, self._indent(self._node)) if "\n" in text else text

    def edit(self) -> Edit:
        first = self._expanded("expandStart", self._node.prev_all)
        last = self._expanded("expandEnd", self._node.next_all)
        return Edit(first.range().start.index, last.range().end.index, self.text())

    def _filled(self, variable: re.Match[str]) -> str:
        if self._grammar == "php" and re.fullmatch(queries.SUPERGLOBAL, variable[0]):
            return variable[0]
        text, nodes = self._value(variable[0])
        if "\n" not in text:
            return text
        had = self._indent(nodes[0]) if nodes else 0
        return _shifted(text, _indent_at(variable.string, variable.start()) - had)

    def _value(self, variable: str) -> tuple[str, list[Any]]:
        """A metavariable's text, and its nodes unless it comes from `transform`."""
        name = variable.lstrip("$")
        if variable.startswith("$$$"):
            nodes = self._node.get_multiple_matches(name)
        elif name in self._keys.get("transform", {}):
            return self._transformed(self._keys["transform"][name]), []
        else:
            nodes = [node] if (node := self._node.get_match(name)) else []
        if not nodes:
            return self._outer._value(variable) if self._outer else ("", [])
        if len(nodes) == 1:
            return nodes[0].text(), nodes
        return self._source[nodes[0].range().start.index : nodes[-1].range().end.index], nodes

    def _transformed(self, given: Any) -> str:
        how, settings = operation(given)
        text, nodes = self._value(settings["source"])
        if how == "rewrite":
            text = self._rewritten(text, nodes, settings)
        elif text or nodes:
            text = _computed(text, given)
        return _shifted(text, -self._indent(nodes[0])) if nodes and "\n" in text else text

    def _rewritten(self, text: str, nodes: list[Any], settings: Mapping[str, Any]) -> str:
        edits = without_overlaps(self._edits(nodes, settings["rewriters"]))
        if "joinBy" in settings:
            return str(settings["joinBy"]).join(edit.text for edit in edits)
        shift = nodes[0].range().start.index if nodes else 0
        for start, end, new in reversed(edits):
            text = text[: max(start - shift, 0)] + new + text[end - shift :]
        return text

    def _edits(self, nodes: list[Any], names: Iterable[str]) -> Iterator[Edit]:
        for name in names:
            keys = rewriter_keys(self._keys, name)
            config = queries.config(keys, self._grammar)
            config.pop("transform", None)  # it may use the outer rule's metavariables
            shared = {found[1] for found in re.findall(VARIABLE, str(keys["rule"]))}
            for match in (match for node in nodes for match in queries.find(node, config)):
                if all(self._agrees(match, variable) for variable in shared):
                    yield Replacement(match, keys, self._grammar, self._source, self).edit()

    def _agrees(self, match: Any, name: str) -> bool:
        """A metavariable that the outer rule has bound stands for the same code in a rewriter."""
        inner, outer = match.get_match(name), self._node.get_match(name)
        return not (inner and outer) or bool(inner.text() == outer.text())

    def _expanded(self, key: str, siblings: Any) -> Any:
        """The sibling that the edit reaches to, or else the match itself."""
        if key not in self._fix:
            return self._node
        rule = dict(self._fix[key])
        stop = rule.pop("stopBy", "neighbor")
        for sibling in siblings():
            if self._is(sibling, rule):
                return sibling
            if stop == "neighbor" or (stop != "end" and self._is(sibling, stop)):
                break
        return self._node

    def _is(self, node: Any, rule: Mapping[str, Any]) -> bool:
        keys = {"rule": rule, "utils": self._keys.get("utils", {})}
        return queries.find(node, queries.config(keys, self._grammar))[:1] == [node]

    def _indent(self, node: Any) -> int:
        return _indent_at(self._source, node.range().start.index)


def rewriter_keys(keys: Mapping[str, Any], name: str) -> dict[str, Any]:
    """A rewriter's own keys, with the utilities and rewriters of the rule that it serves."""
    for own in keys.get("rewriters", ()):
        if own["id"] == name:
            utils = keys.get("utils", {}) | own.get("utils", {})
            return {**own, "utils": utils, "rewriters": keys["rewriters"]}
    raise BadPattern("`transform` names a rewriter that `rewriters` does not define")


def operation(given: Any) -> tuple[str, dict[str, Any]]:
    """The name and settings of one entry of `transform`, which may be written as a call."""
    if not isinstance(given, str):
        name = next(iter(given))
        return name, given[name]
    how, source, rest = re.split(r"\(\s*(\$+\w+)\s*,?", given.strip(), maxsplit=1)
    settings: dict[str, Any] = {"source": source}
    if how.strip() == "rewrite":
        import yaml

        entries = re.sub(r"\b(rewriters|joinBy)\s*=", r"\1: ", rest.removesuffix(")"))
        settings |= yaml.load(f"{{{entries}}}", yaml.BaseLoader)
    return how.strip(), settings


def _computed(text: str, given: Any) -> str:
    """Have the library run an operation on any text, by making that text a document."""
    how, settings = operation(given)
    if isinstance(given, str):
        step: Any = given.replace(settings["source"], "$TEXT", 1)
    else:
        step = {how: settings | {"source": "$TEXT"}}
    inner = {"substring": {"source": "$ALL", "startChar": 1, "endChar": -1}}
    config = {"rule": {"pattern": "$ALL"}, "transform": {"TEXT": inner, "RESULT": step}}
    return str(parse(f"x{text}x", "html").find(config).get_transformed("RESULT") or "")


def _indent_at(text: str, at: int) -> int:
    """The spaces that open the line. As in ast-grep, tabs do not count."""
    _, line_end, line = text[max(at - _LOOK_BACK, 0) : at].rpartition("\n")
    return len(line) - len(line.lstrip(" ")) if line_end or at <= _LOOK_BACK else 0


def _shifted(text: str, by: int) -> str:
    if by >= 0:
        return text.replace("\n", "\n" + " " * by)
    return "\n".join(line.removeprefix(" " * -by) for line in text.split("\n"))
