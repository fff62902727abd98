"""Running the `ast` signatures of one grammar on a text, with as little parsing as is sound."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from scar_tools.text.signatures import needs, outline, queries, structure
from scar_tools.text.signatures.model import BadPattern, Edit, Signature
from scar_tools.text.signatures.rewrite import Replacement

_SMALL = 2000  # characters: a smaller file is parsed whole
_MOST_SIFTED = 200  # with more matches than this, each rule is simply run
_CALL = 1000  # characters: searching as many takes as long as compiling a rule


class Query(NamedTuple):
    """A signature, prepared for one grammar."""

    signature: Signature
    config: dict[str, Any]
    within: needs.Need  # what the matched code itself holds
    reach: int  # as in `outline`


class _Candidate(NamedTuple):
    """A node that one of the rules may match."""

    node: Any
    size: int
    found: set[str]  # what the sieve finds in its text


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
    reach = outline.reach_of(signature) if within and grammar == "python" else outline.FILE
    return Query(signature, config, within, reach)


def search(
    text: str, grammar: str, given: Mapping[str, Query], sieve: needs.Sieve
) -> Iterator[Found]:
    part = _outline(text, given.values(), sieve)
    if text and not part.text:
        return
    tree = structure.parse(part.text, grammar)
    nodes = _of_any(tree, given, or_errors=bool(part.cuts))
    if part.cuts and (nodes is None or any(node.kind() == "ERROR" for node in nodes)):
        part, tree = outline.Outline(text, []), structure.parse(text, grammar)
        nodes = _of_any(tree, given, or_errors=False)
    candidates = None
    if nodes is not None and len(nodes) <= _MOST_SIFTED:
        candidates = [_Candidate(n, len(code := n.text()), sieve.found(code)) for n in nodes]
    for name, query in given.items():
        try:
            matches = _matches(query, tree, len(part.text), candidates)
        except BadPattern:
            yield Found(name, None, iter(()))
        else:
            if matches:
                edits = _edits(matches, query.signature, grammar, part)
                yield Found(name, structure.line_spans(matches), edits)


def _outline(text: str, given: Collection[Query], sieve: needs.Sieve) -> outline.Outline:
    if len(text) <= _SMALL or any(query.reach == outline.FILE for query in given):
        return outline.Outline(text, [])

    def reach_in(code: str) -> int:
        found = sieve.found(code)
        reaches = (query.reach for query in given if found and needs.is_met(query.within, found))
        return max(reaches, default=outline.NOTHING)

    places = sorted(at for query in given for at in needs.places(query.within, text))
    return outline.outline(text, places, reach_in)


def _matches(query: Query, tree: Any, size: int, candidates: list[_Candidate] | None) -> list[Any]:
    """Try a rule on each node that it could match, unless another walk of the tree is quicker."""
    if candidates is not None and not query.signature.utils:
        likely = [each for each in candidates if needs.is_met(query.within, each.found)]
        if sum(each.size + _CALL for each in likely) <= size:
            firsts = ((each.node, queries.find(each.node, query.config)[:1]) for each in likely)
            return [first[0] for node, first in firsts if first == [node]]
    return queries.find(tree, query.config)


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
