"""The `ast` checks as an ast-grep project, whose editor extension shows their hits as one types."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from scar_tools.agents.exports import refuse_leaks
from scar_tools.brain.access.public_view import PublicLesson, view_of
from scar_tools.brain.brain import Brain
from scar_tools.text import globs
from scar_tools.text.ids import as_file_name
from scar_tools.text.signatures import queries, structure
from scar_tools.text.signatures.model import Rule, Signature, edited, texts_in
from scar_tools.text.signatures.proof import prove
from scar_tools.text.signatures.rewrite import Replacement
from scar_tools.text.signatures.sources import EXPORTED_YAML

_CONFIG = {"ruleDirs": ["rules"], "testConfigs": [{"testDir": "rule-tests"}]}


class RuleFiles(NamedTuple):
    files: dict[str, str]  # by POSIX path within the project
    left_out: dict[str, list[str]]  # the ids of lessons, by the reason


def ast_grep_project(brain: Brain, private: bool) -> RuleFiles:
    """Unless `private`, it has only public lessons, and has passed the leak check."""
    documents: dict[str, Any] = {"sgconfig.yml": _CONFIG}
    left_out: dict[str, list[str]] = {}
    for lesson in view_of(brain, private).lessons:
        if lesson.retired or not lesson.signature:
            continue
        if reason := _obstacle(lesson.signature):
            left_out.setdefault(reason, []).append(lesson.id)
        else:
            documents.update(_documents(lesson, lesson.signature))
    if not private:  # YAML's escapes could hide a name, so the values are read without them
        refuse_leaks(brain, "\n\n".join(dict.fromkeys(texts_in(documents))))
    return RuleFiles({path: _yaml(one) for path, one in documents.items()}, left_out)


def _obstacle(signature: Signature) -> str:
    if signature.kind != "ast":
        return "ast-grep runs only `ast` checks"
    if prove(signature).problems:
        return "`scar lint` finds a fault in the check"
    keys = signature.rule_keys
    if not _has_kinds(keys["rule"], keys.get("utils", {})):
        return "ast-grep needs a `kind` or a `pattern` at the top of a rule"
    return ""


def _has_kinds(rule: Rule, utils: Mapping[str, Rule]) -> bool:
    """Whether it matches only certain kinds of node, which ast-grep's command requires."""
    pattern = rule.get("pattern", "$_")
    is_any = isinstance(pattern, str) and re.fullmatch(structure.METAVARIABLE, pattern.strip())
    named = [*rule.get("all", ()), *([utils[rule["matches"]]] if "matches" in rule else [])]
    return (
        "kind" in rule
        or not is_any
        or any(_has_kinds(part, utils) for part in named)
        or ("any" in rule and all(_has_kinds(part, utils) for part in rule["any"]))
    )


def _documents(lesson: PublicLesson, signature: Signature) -> Iterator[tuple[str, Any]]:
    language, name = structure.language_named(signature.language), as_file_name(lesson.id)
    config = queries.config(signature.rule_keys, language)
    rule = {
        "id": name,
        "language": language,
        "severity": "error" if lesson.is_rule else "warning",
        "message": lesson.title,
        "note": lesson.action or lesson.summary or None,
        "files": _globs(glob for glob in signature.paths if glob[:1] != "!"),
        "ignores": _globs(glob[1:] for glob in signature.paths if glob[:1] == "!"),
        **config,
        "rewriters": signature.rewriters,
        "fix": signature.fix,
    }
    yield f"rules/{name}.yml", {key: value for key, value in rule.items() if value is not None}
    snapshots = {}
    for code in signature.fires_on:
        node, *_ = queries.find(structure.parse(code, language), config) or [None]
        if node:
            snapshots[code] = _snapshot(signature, language, code, node)
    if snapshots or signature.passes_on:
        cases = {"valid": list(signature.passes_on), "invalid": list(snapshots)}
        yield f"rule-tests/{name}-test.yml", {"id": name, **cases}
        yield f"rule-tests/__snapshots__/{name}-snapshot.yml", {"id": name, "snapshots": snapshots}


def _snapshot(signature: Signature, language: str, code: str, node: Any) -> dict[str, Any]:
    """What `ast-grep test` expects of the first match: the code once mended, and its labels."""

    def label(part: Any, style: str) -> dict[str, Any]:
        start = len(code[: part.range().start.index].encode())
        end = start + len(part.text().encode())
        return {"source": part.text(), "style": style, "start": start, "end": end}

    others = (label(part, "secondary") for part in node.get_multiple_matches("secondary"))
    labels = {"labels": [label(node, "primary"), *others]}
    if signature.fix is None:
        return labels
    keys = signature.rule_keys | {"fix": signature.fix}
    return {"fixed": edited(code, [Replacement(node, keys, language, code).edit()])} | labels


def _globs(given: Iterable[str]) -> list[str] | None:
    """Scar's globs as ast-grep's, which start at the top and do not reach into a folder."""
    found = []
    for choice in (choice for one in given for choice in globs.expand(one.strip())):
        glob = choice.rstrip("/")
        glob = glob.removeprefix("./").lstrip("/") if "/" in glob else f"**/{glob}"
        is_file = glob.endswith("**") or "*." in glob.rpartition("/")[2]
        found += [glob] if is_file else [glob, f"{glob}/**"]
    return found or None


def _yaml(document: Any) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

        def represent_scalar(self, tag: str, value: Any, style: Any = None) -> Any:
            return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    text = yaml.dump(document, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=1 << 20)
    return f"{EXPORTED_YAML}; edits here are lost.\n{text}"
