"""A check whose parts come from flags or an agent's arguments, on top of any that it had."""

import textwrap
from collections.abc import Mapping
from typing import Any

from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import edited
from scar_tools.errors import Malformed, Refusal
from scar_tools.text.signatures.model import RULE_KEYS


def rule_parts(given: str | Mapping[str, Any]) -> dict[str, Any]:
    """An ast-grep rule as a check's keys. It may be YAML, and have `rule` and its like as keys."""
    rule: Any = given
    if isinstance(given, str):
        try:
            rule = frontmatter.parse(f"---\nrule:\n{textwrap.indent(given, '  ')}\n---\n")
        except Malformed as error:
            raise Refusal(f"the rule {error.problem}", error.fix) from None
        rule = rule.native()["rule"]
    if not (rule and isinstance(rule, Mapping)):
        raise Refusal("the rule is not a mapping", "write it as in `{pattern: 'f($X)'}`")
    if "rule" not in rule:
        return {"kind": "ast", "rule": dict(rule)}
    about = ("id", "message", "note", "severity", "url")  # as in a whole rule file of ast-grep's
    return {"kind": "ast"} | {key: value for key, value in rule.items() if key not in about}


def merged(old: Mapping[str, Any], parts: Mapping[str, Any]) -> dict[str, Any]:
    """A check's keys with `parts` in their place. A new pattern or rule replaces either one."""
    gone = ("pattern", *RULE_KEYS) if "rule" in parts else ("rule",) if "pattern" in parts else ()
    check = {key: value for key, value in old.items() if key not in gone} | dict(parts)
    if not (check.get("pattern") or check.get("rule")):
        raise Refusal("there is no check for these parts", "give its pattern or its rule too")
    return {"kind": "ast" if check.get("rule") else "regex"} | check


def stated_check(text: str) -> dict[str, Any]:
    """The keys of a draft's check, as they were written."""
    try:
        check = frontmatter.parse(text).native().get("signature")
    except Malformed:  # as the gate reports
        return {}
    if isinstance(check, str):
        return {"pattern": check} if check else {}
    return check if isinstance(check, dict) else {}


def with_check(text: str, parts: Mapping[str, Any]) -> str:
    return edited(text, {"signature": merged(stated_check(text), parts)}) if parts else text
