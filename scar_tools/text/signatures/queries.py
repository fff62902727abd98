"""Running an ast-grep rule on a syntax tree, with its patterns read as their writer meant them."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from scar_tools.text.signatures.model import BadPattern, Rule
from scar_tools.text.signatures.rule_language import all_parts, parts
from scar_tools.text.signatures.structure import parse, syntax_errors

# Outside a function these grammars read `f(x)` as a declaration or a conversion, so the bare
# pattern would pass its examples and then never match real code.
_AROUND = {
    "c": "void f() { %s; }",
    "cpp": "void f() { %s; }",
    "css": "a { %s }",
    "dart": "void f() { %s; }",
    "go": "func f() { %s }",
    "solidity": "contract C { function f() public { %s; } }",
}
# Only the part that is used takes memory. Windows allows no more.
_STACK_BYTES = (255 if sys.platform == "win32" else 2000) << 20
_ONLY_CALLS = ("c", "cpp", "go")
# PHP's own variables, which ast-grep would take for metavariables.
SUPERGLOBAL = r"\$(GLOBALS|_(?:GET|POST|SERVER|FILES|COOKIE|SESSION|REQUEST|ENV))\b"


def config(keys: Mapping[str, Any], grammar: str) -> dict[str, Any]:
    """What ast-grep is given for a signature's `rule_keys`, or for one of its rewriters."""
    found = {key: keys[key] for key in ("rule", "constraints", "utils", "transform") if key in keys}
    if grammar not in (*_AROUND, "php"):
        return found
    import copy

    found = copy.deepcopy(found)
    for _, rule in list(all_parts(found)):
        if "pattern" in rule and (meant := _meant(rule["pattern"], grammar)):
            del rule["pattern"]
            rule["all"] = [*meant, *rule.get("all", ())]
    return found


def find(node: Any, config: Mapping[str, Any]) -> list[Any]:
    """The matches at or under a node, in the order of the text."""
    try:
        if _recurs(config.get("utils", {})):
            return list(_on_a_large_stack(lambda: node.find_all(config)))
        return list(node.find_all(config))
    except Exception as error:  # the library raises this very class for a malformed rule
        raise BadPattern("ast-grep refuses the rule") from error


def _recurs(utils: Mapping[str, Rule]) -> bool:
    uses = {
        name: {rule["matches"] for _, rule in parts(utility) if "matches" in rule}
        for name, utility in utils.items()
    }
    while ends := [name for name, used in uses.items() if not used & uses.keys()]:
        uses = {name: used for name, used in uses.items() if name not in ends}
    return bool(uses)


def _on_a_large_stack(work: Callable[[], Any]) -> Any:
    """A recursive utility takes kilobytes of stack for each node that it passes."""
    import threading
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            result = pool.submit(work)
        finally:
            threading.stack_size(usual)
        return result.result()


def _meant(pattern: Any, grammar: str) -> list[Rule]:
    """The rules that stand for a pattern which ast-grep would misread. Empty for any other."""
    if grammar == "php":
        return _with_superglobals(pattern)
    if isinstance(pattern, str) and (kind := _kind_in_place(pattern.strip(), grammar)):
        placed = {"context": _AROUND[grammar] % pattern.strip(), "selector": kind}
        return [{"any": [{"pattern": pattern}, {"pattern": placed}]}]
    return []


@cache
def _kind_in_place(pattern: str, grammar: str) -> str:
    """The kind of node that a pattern is inside a function, if it does not match that as it is."""
    plain = pattern.replace("$", "_")
    tree = parse(_AROUND[grammar] % plain, grammar)
    if grammar in _ONLY_CALLS:
        call = tree.find(kind="call_expression")
        return "call_expression" if call and call.text() == plain else ""
    nodes = [node for node in tree.find_all(regex=".") if node.text() == plain and node.is_named()]
    if not nodes or syntax_errors(tree) or tree.find(kind=nodes[-1].kind()) != nodes[-1]:
        return ""
    return str(nodes[-1].kind())


def _with_superglobals(pattern: Any) -> list[Rule]:
    """A metavariable is first bound to the superglobal, so that it can match nothing else."""
    code = pattern if isinstance(pattern, str) else pattern["context"]
    rules: list[Rule] = []
    for name in dict.fromkeys(re.findall(SUPERGLOBAL, code)):
        bound = {"kind": "variable_name", "regex": rf"^\${name}$", "pattern": f"$PHP{name}"}
        rules.append({"any": [bound, {"has": bound | {"stopBy": "end"}}]})
    code = re.sub(SUPERGLOBAL, r"$PHP\1", code)
    renamed = code if isinstance(pattern, str) else pattern | {"context": code}
    return rules and [*rules, {"pattern": renamed}]
