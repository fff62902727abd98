"""Finding the local names that a rewrite hard-codes, which make it wrong in other places."""

import builtins
import re
from collections.abc import Iterable, Iterator
from typing import Any

from scar_tools.text.signatures.model import Signature, chosen_fix, texts_in
from scar_tools.text.signatures.rewrite import VARIABLE
from scar_tools.text.signatures.structure import language_named, parse

_MARK = "_META_"
# Lower-case names that mean the same in every function.
_EVERYWHERE = {
    *dir(builtins),
    *[
        "self",
        "cls",
        "this",
        "errno",
        "stdin",
        "stdout",
        "stderr",
        "undefined",
        "window",
        "document",
        "globalThis",
    ],
    *["console", "process", "module", "exports", "arguments", "nil", "null"],
}
_NAME_KINDS = ("identifier", "simple_identifier", "variable_name")
_DECLARES = (
    r"param|declarator|assignment|var_(?:declaration|spec)|let_decl|^for_|range_c|as_pattern"
)
_DECLARED_AS = ("left", "name", "declarator", "pattern", "alias")


def unbound(signature: Signature, code: Iterable[str]) -> list[str]:
    """The names in an `ast` signature's `fix` that are locals, judging by code that it fires on.

    A name is one if that code declares it. So is a bare lower-case value that it does not import
    or define.
    """
    if signature.kind != "ast" or signature.fix is None:
        return []
    language = language_named(signature.language)
    matched = {key: value for key, value in signature.rule_keys.items() if key != "rewriters"}
    known = _EVERYWHERE | set(re.findall(r"\w+", " ".join(texts_in(matched))))
    declared: set[str] = set()
    defined: set[str] = set()
    for node in (node for text in code for node in _names(parse(text, language))):
        around = [outer.kind() for outer in node.ancestors()]
        if _is_declared(node):
            declared.add(node.text())
        elif re.search("import|use_decl", " ".join(around)) or node.parent().field("name") == node:
            defined.add(node.text())
    found = []
    for fix in (signature.fix, *(rewriter["fix"] for rewriter in signature.rewriters or ())):
        template = re.sub(VARIABLE, _MARK, chosen_fix(fix)["template"])
        nodes = [node for node in _names(parse(template, language)) if _MARK not in node.text()]
        own = {node.text() for node in nodes if _is_declared(node)}
        for node in nodes:
            name, before, after = node.text(), *_neighbours(node, template)
            if name.lstrip("$") in known or name in own or name.lstrip("$_")[:1].isupper():
                continue
            if re.search(r"(?:\.|->|::)$", before) or re.match(r"[(!]|[:=](?!=)", after):
                continue  # a member, a function, or the name of an argument
            if name in declared or not (name in defined or re.match(r"[.<]|_", after[:1] or name)):
                found.append(name)
    return [*dict.fromkeys(found)]


def _names(tree: Any) -> Iterator[Any]:
    return (node for node in tree.find_all(regex=r"^\$?\w+$") if node.kind() in _NAME_KINDS)


def _neighbours(node: Any, text: str) -> tuple[str, str]:
    place = node.range()
    return text[: place.start.index].rstrip(), text[place.end.index :].lstrip()


def _is_declared(node: Any) -> bool:
    """Whether a name is a parameter here, or a variable that is given a value."""
    parent = node.parent()
    while re.search(r"(?:pattern|expression)_list|tuple_pattern|pointer_decl", parent.kind()):
        node, parent = parent, parent.parent()
    if not re.search(_DECLARES, parent.kind()) or parent.kind() == "function_declarator":
        return False
    named = [child for field in _DECLARED_AS for child in parent.field_children(field)]
    return node in named or (not named and bool(re.search("param|target", parent.kind())))
