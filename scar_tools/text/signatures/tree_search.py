"""Running the `ast` signatures of one grammar on a text, with as little parsing as is sound."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scar_tools.text.signatures import needs, outline, queries, structure
from scar_tools.text.signatures.model import BadPattern, Edit, Signature
from scar_tools.text.signatures.rewrite import Replacement

_SMALL = 2000  # characters: a smaller file is parsed whole
_MOST_SIFTED = 200  # with more matches than this, each rule is simply run


class Query(NamedTuple):
    """A signature, prepared for one grammar."""

    signature: Signature
    config: dict[str, Any]
    within: needs.Need  # what the matched code itself holds
    fits_outline: bool


class Found(NamedTuple):
    """The matches of one signature. `spans` is None if ast-grep refuses its rule."""

    name: str
    spans: list[tuple[int, int, str]] | None
    edits: Iterator[Edit]


def prepared(signature: Signature, grammar: str, sieve: needs.Sieve) -> Query:
    config = queries.config(signature.rule_keys, grammar)
    # Rules with utilities are large, and neither short cut below takes them.
    within = "" if signature.utils else needs.need_of(signature, within=True)
    within = within if sieve.knows(within) else ""
    fits = bool(within) and grammar == "python" and outline.is_enough_for(signature)
    return Query(signature, config, within, fits)


def search(
    text: str, grammar: str, given: Mapping[str, Query], sieve: needs.Sieve
) -> Iterator[Found]:
    part = _outline(text, given, sieve)
    tree = structure.parse(part.text, grammar)
    nodes = _of_any(tree, given, or_errors=bool(part.cuts))
    if part.cuts and (nodes is None or any(node.kind() == "ERROR" for node in nodes)):
        part, nodes, tree = outline.Outline(text, []), None, structure.parse(text, grammar)
    found = None
    if nodes is not None and len(nodes) <= _MOST_SIFTED:
        found = [sieve.found(node.text()) for node in nodes]
    for name, query in given.items():
        is_tried = found is not None and not query.signature.utils
        if is_tried and not any(needs.is_met(query.within, each) for each in found or ()):
            continue
        try:
            matches = queries.find(tree, query.config)
        except BadPattern:
            yield Found(name, None, iter(()))
        else:
            edits = _edits(matches, query.signature, grammar, part)
            yield Found(name, structure.line_spans(matches), edits)


def _outline(text: str, given: Mapping[str, Query], sieve: needs.Sieve) -> outline.Outline:
    need = ("any", *(query.within for query in given.values()))

    def is_wanted(code: str) -> bool:
        return bool(found := sieve.found(code)) and needs.is_met(need, found)

    fits = len(text) > _SMALL and all(query.fits_outline for query in given.values())
    return (outline.outline(text, is_wanted) if fits else None) or outline.Outline(text, [])


def _of_any(tree: Any, given: Mapping[str, Query], *, or_errors: bool) -> list[Any] | None:
    """The nodes that any rule without utilities matches, from one walk. None if that is no gain."""
    rules = [query.config["rule"] for query in given.values() if not query.signature.utils]
    rules += [{"kind": "ERROR"}] * or_errors
    try:
        return queries.find(tree, {"rule": {"any": rules}}) if len(rules) > 1 else None
    except BadPattern:  # the rule at fault is named when it runs alone
        return None


def _edits(
    nodes: list[Any], signature: Signature, grammar: str, part: outline.Outline
) -> Iterator[Edit]:
    keys = signature.rule_keys | {"fix": signature.fix}
    for node in nodes if signature.fix is not None else ():
        start, end, text = Replacement(node, keys, grammar, part.text).edit()
        yield Edit(part.offset(start), part.offset(end), text)
