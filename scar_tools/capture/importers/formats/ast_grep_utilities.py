"""Giving an ast-grep rule all the utilities that it uses, since a check must stand alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scar_tools.errors import ScarError
from scar_tools.text.signatures.model import Rule, texts_in

_MOST_UTILITIES = 1000


@dataclass
class Utility:
    """A utility's document, with the scope that it was written in, and its new id once used."""

    document: Mapping[str, Any]
    scope: "Scope"
    name: str = ""


Scope = Mapping[str, Utility]


class Utilities:
    """`shared` has the documents of the project's `utilDirs`, by id. `found` is the new `utils`."""

    def __init__(self, shared: Mapping[str, Mapping[str, Any]]) -> None:
        self.found: dict[str, Rule] = {}
        self.undefined: set[str] = set()
        self._shared = {name: Utility(one, scope_of(one)) for name, one in shared.items()}

    def resolved(self, value: Any, scope: Scope) -> Any:
        """A copy of `value` in which each `matches` names one of `found`."""
        if isinstance(value, list):
            return [self.resolved(item, scope) for item in value]
        if not isinstance(value, dict):
            return value
        rule = {key: self.resolved(item, scope) for key, item in value.items() if key != "matches"}
        if isinstance(used := value.get("matches"), str):
            rule["matches"] = self._plain(used, scope)
        elif isinstance(used, dict):
            calls = [{"matches": self._called(*call, scope)} for call in used.items()]
            rule["all"] = [*calls, *rule.get("all", ())]
        return rule

    def _plain(self, name: str, scope: Scope) -> str:
        if name not in scope and name not in self._shared:  # it matches nothing
            self.undefined.add(name)
            self._shared[name] = Utility({"rule": {"regex": r"\b\B"}}, {})
        return self._used(name, scope.get(name) or self._shared[name])

    def _called(self, name: str, arguments: Any, scope: Scope) -> str:
        if name not in self._shared:
            raise ScarError("calls a utility that the project does not define")
        document = self._shared[name].document
        given = {key: Utility({"rule": rule}, scope) for key, rule in arguments.items()}
        return self._used(name, Utility(document, scope_of(document, given)))

    def _used(self, name: str, utility: Utility) -> str:
        if not utility.name:
            utility.name = self._reserved(name)
            self.found[utility.name] = self._inlined(utility.document, utility.scope)
        return utility.name

    def _inlined(self, document: Mapping[str, Any], scope: Scope) -> Rule:
        """A utility as one rule. Only a shared one can have `constraints` of its own."""
        rule: Rule = self.resolved(document.get("rule"), scope)
        limits = []
        for name, limit in (document.get("constraints") or {}).items():
            same = {"all": [{"pattern": f"${name}"}, self.resolved(limit, scope)]}
            within = {"any": [same, {"has": same | {"stopBy": "end"}}]}
            is_inner = any(f"${name}" in text for text in texts_in(rule.get("pattern")))
            around = {"any": [within, {"inside": within | {"stopBy": "end"}}]}
            limits.append(within if is_inner else around)
        return {"all": [rule, *limits]} if limits else rule

    def _reserved(self, name: str) -> str:
        """A free id, without the characters that newer releases of ast-grep refuse."""
        if len(self.found) >= _MOST_UTILITIES:
            raise ScarError(f"uses over {_MOST_UTILITIES:,} utilities")
        base = re.sub(r"[^\w-]+", "-", name, flags=re.ASCII).strip("-")[:80] or "utility"
        numbered = (f"{base}-{number}" for number in range(2, _MOST_UTILITIES + 2))
        new = base if base not in self.found else next(n for n in numbered if n not in self.found)
        self.found[new] = {}
        return new


def scope_of(document: Mapping[str, Any], outer: Mapping[str, Utility] = {}) -> Scope:
    """The utilities that a document's rules can name: its own `utils`, and the `outer` ones."""
    scope = dict(outer)
    for name, rule in (document.get("utils") or {}).items():
        scope[name] = Utility({"rule": rule}, scope)
    return scope
