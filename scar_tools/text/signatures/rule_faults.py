"""Finding what is wrong with a well-formed ast-grep rule. Messages name places, and no code."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from scar_tools.text.signatures import queries, structure
from scar_tools.text.signatures.model import (
    RELATIONS,
    BadPattern,
    Rule,
    Signature,
    chosen_fix,
    texts_in,
)
from scar_tools.text.signatures.rewrite import VARIABLE, rewriter_keys
from scar_tools.text.signatures.rule_language import Path, Problem, all_parts, parts, place

# A utility's use of another: the two names, and the relations that lead from one node to the next.
_Use = tuple[str, str, set[str]]
_ADVICE = {
    "pattern": "is not one piece of {} code; write a single expression or statement, with $NAME "
    "for any node and $$$ for any list",
    "kind": "is not a kind of node in the {} grammar",
    "field": "is not a field in the {} grammar",
    "regex": "is not a valid regular expression; ast-grep has no look-around or back-references",
    "nthChild": "must be a number, or a formula such as 2n+1",
    "range": "ends before it starts",
}


def faults(keys: Mapping[str, Any], language: str, path: Path = ()) -> list[str]:
    """The faults of a `rule` with its `constraints`, `utils` and `transform`."""
    found = (
        [*_references(keys)] or [*_endless(keys.get("utils", {}))] or [*_refused(keys, language)]
    )
    found = found or [*_ignored(keys, language)]
    return [f"{place((*path, *where))} {fault}" for where, fault in found]


def fix_faults(signature: Signature) -> list[str]:
    """The faults of the `fix` and the `rewriters` of an `ast` signature whose rule has none."""
    language = structure.language_named(signature.language)
    main = signature.rule_keys | {"fix": signature.fix}
    everything: dict[Path, dict[str, Any]] = {(): main}
    for index, own in enumerate(signature.rewriters or ()):
        everything["rewriters", index] = rewriter_keys(main, own["id"])
    bound = {name for keys in everything.values() for name in _bound(keys)}
    found = []
    for path, keys in everything.items():
        fix, rule = chosen_fix(keys["fix"]), {key: keys[key] for key in keys if key != "transform"}
        found += faults(rule, language, path) if path else []
        for key in fix.keys() & {"expandStart", "expandEnd"}:
            if faults({"rule": {"has": fix[key]}, "utils": keys.get("utils", {})}, language):
                found.append(f"{place((*path, 'fix', key))} is not a valid rule")
        template = re.sub(queries.SUPERGLOBAL, "", fix["template"])
        for dollars, name in re.findall(VARIABLE, template):
            if (dollars == "$$$", name) not in bound:
                found.append(
                    f"{place((*path, 'fix'))} uses {dollars}{name}, which the rule does not bind"
                )
    return found


def _bound(keys: Mapping[str, Any]) -> Iterator[tuple[bool, str]]:
    """Each metavariable that a match can give a value, and whether it is a list."""
    yield from ((False, name) for name in keys.get("transform", {}))
    patterns = [rule.get("pattern") for path, rule in all_parts(keys) if "not" not in path]
    for dollars, name in re.findall(VARIABLE, " ".join(texts_in(patterns))):
        if not name.startswith("_"):
            yield dollars == "$$$", name


def _references(keys: Mapping[str, Any]) -> Iterator[Problem]:
    for path, rule in all_parts(keys):
        if "matches" in rule and rule["matches"] not in keys.get("utils", {}):
            yield (*path, "matches"), "names a utility that `utils` does not define"
        if not rule.keys() - {"stopBy", "field"}:
            yield path, "is empty; give it a `pattern`, a `kind` or another rule"
    for name in keys.get("utils", {}):
        if re.search(r"[\s(),:=]", name):
            yield ("utils", name), "has a name that ast-grep refuses; use letters, digits and -"


def _endless(utils: Mapping[str, Rule]) -> Iterator[Problem]:
    """A utility may use itself, but never on the same node: ast-grep would overflow its stack."""
    uses = [
        (name, rule["matches"], _moves(path))
        for name, utility in utils.items()
        for path, rule in parts(utility)
        if "matches" in rule
    ]
    for name in utils:
        vertical = _on_cycles(name, uses)
        level = _on_cycles(name, [use for use in vertical if not use[2] & {"has", "inside"}])
        if (
            {"has", "inside"} <= {move for use in vertical for move in use[2]}
            or {"follows", "precedes"} <= {move for use in level for move in use[2]}
            or _on_cycles(name, [use for use in level if not use[2]])
        ):
            fault = "could use itself without end, which would crash ast-grep"
            yield ("utils", name), f"{fault}; let it recur in one direction, such as through `has`"
            return


def _moves(path: Path) -> set[str]:
    siblings = {"follows", "precedes"} if "ofRule" in path else set()
    return siblings | {move for move in RELATIONS if move in path}


def _on_cycles(name: str, uses: list[_Use]) -> list[_Use]:
    """The uses that lie on a way from a utility back to itself."""

    def reached(start: int, end: int) -> set[Any]:
        found: set[Any] = {name}
        while more := {use[end] for use in uses if use[start] in found} - found:
            found |= more
        return found

    both = reached(0, 1) & reached(1, 0)
    return [use for use in uses if use[0] in both and use[1] in both]


def _refused(keys: Mapping[str, Any], language: str) -> Iterator[Problem]:
    """ast-grep does not say where a fault is, so each part of a refused rule is tried alone."""
    if not (reason := _refusal(keys, language)):
        return
    for path, rule in all_parts(keys):
        for key in (key for key in rule if key in _ADVICE):
            alone = {key: rule[key]}
            if key == "field":
                alone = {"has": {"regex": "", **alone}}
            elif key == "nthChild" and isinstance(rule[key], dict):
                alone = {key: rule[key]["position"]}
            if _refusal({"rule": alone}, language):
                yield (*path, key), _ADVICE[key].format(language)
                return
    if unbound := re.search(r"Undefined meta var `(\w+)` used in `(\w+)`", reason):
        yield (unbound[2],), f"uses ${unbound[1]}, which the rule does not bind"
    elif _refusal({key: keys[key] for key in keys if key != "transform"}, language):
        yield ("rule",), "is refused by ast-grep; try it with `ast-grep scan`"
    else:
        yield ("transform",), "is refused by ast-grep; check each operation's source and regex"


def _refusal(keys: Mapping[str, Any], language: str) -> str:
    try:
        queries.find(structure.parse("", language), queries.config(keys, language))
    except BadPattern as error:
        return str(error.__cause__)
    return ""


def _ignored(keys: Mapping[str, Any], language: str) -> Iterator[Problem]:
    """What ast-grep accepts, and then never applies or never matches."""
    patterns = {path: rule["pattern"] for path, rule in all_parts(keys) if "pattern" in rule}
    code = " ".join(texts_in([*patterns.values()]))
    for name in keys.get("constraints", {}):
        if not re.search(rf"(?<!\$)\$\$?{re.escape(name)}\b", code):
            yield ("constraints", name), "has no effect on a $$$ list; use `has` in the rule"
    for path, pattern in patterns.items():
        if isinstance(pattern, str) and _is_unclosed(pattern, language):
            yield (*path, "pattern"), "opens a bracket that it does not close"


def _is_unclosed(pattern: str, language: str) -> bool:
    if all(pattern.count(pair[0]) <= pattern.count(pair[1]) for pair in ("()", "[]", "{}")):
        return False
    return structure.syntax_errors(structure.parse(pattern.replace("$", "_"), language)) > 0
