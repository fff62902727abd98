"""Scar's entry in the settings of pre-commit or prek."""

import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from scar_tools.install.edits.plan import insert_lines
from scar_tools.install.edits.yaml_file import add_item, add_key, delete, inline, load
from scar_tools.install.hooks.manager import COMMIT, FIND_SCAR, IDS, PUSH, Hook, root_words
from scar_tools.install.source import InstallSource

Config = dict[str, Any]
_TYPES, _DEFAULT_STAGES = "default_install_hook_types", "default_stages"
# What was added beside the entry cannot be told from the owner's own, so a comment lists it.
_ALSO = "# `scar uninstall` takes out Scar's hooks, and "
_SCRIPT = f"sh -c '{FIND_SCAR}run \"$@\"' scar"


def own_hooks(config: Config, prefix: str | None) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """(repo index, hook index, hook) for Scar's hooks of the brain at `prefix`; None is any."""
    for outer, repo in enumerate(_listed(config, "repos")):
        for inner, hook in enumerate(_listed(repo, "hooks")):
            if isinstance(hook, dict) and hook.get("id") in IDS and prefix in (None, _root(hook)):
                yield outer, inner, hook


def _listed(mapping: Any, key: str) -> list[Any]:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, list) else []


def _root(hook: dict[str, Any]) -> str:
    words = "\n".join(map(str, _listed(hook, "args")))
    named = re.search(r"--root[=\n](?:\./)?(.+)", words)
    return f"{named[1].rstrip('/')}/" if named and named[1] != "." else ""


def entry(hooks: Sequence[Hook], prefix: str, source: InstallSource | None) -> Config:
    if source is None:
        return {"repo": "local", "hooks": [_local(hook, prefix) for hook in hooks]}
    args = {"args": root_words(prefix)} if prefix else {}
    listed = [{"id": hook.id, **args} for hook in hooks]
    return {"repo": source.url, "rev": source.revision, "hooks": listed}


def _local(hook: Hook, prefix: str) -> Config:
    return {
        "id": hook.id,
        "name": hook.name,
        "entry": _SCRIPT.replace("\n", " "),
        "args": [*root_words(prefix), *hook.words],
        "language": "system",
        "stages": [hook.stage],
        "always_run": True,
        "pass_filenames": hook.stage != PUSH,
        **({"require_serial": True} if hook.stage == COMMIT else {}),
        "verbose": True,  # or the warnings of a hook that passes are hidden
    }


def with_entry(text: str, new: Config, stages: Sequence[str], hosted: bool) -> str:
    """`text` with the entry. If `hosted`, pre-commit.ci skips it: it has no denylist or index."""
    also = [] if "repos" in load(text) else ["repos"]
    if load(text).get("repos") is None:
        text = add_key(text, ("repos",), [])
    text = _with_stages(text, stages, also)
    if hosted:
        text = _with_skips(text, [hook["id"] for hook in new["hooks"]], also)
    note = f"{_ALSO}{', '.join(also)}" if also else ""
    text = add_item(text, ("repos",), new, _lines(new, note, text))
    return text if note in text else insert_lines(text, len(text), f"{note}\n")  # a flow list


def _with_stages(text: str, stages: Sequence[str], also: list[str]) -> str:
    config = load(text)
    installed = _listed(config, _TYPES) or [COMMIT]
    missing = [stage for stage in stages if stage not in installed]
    if missing and config["repos"] and _DEFAULT_STAGES not in config:
        # A hook that names no stage would begin to run at the new ones too.
        text = add_key(text, (_DEFAULT_STAGES,), [*installed, "manual"])
        also.append(_DEFAULT_STAGES)
    if missing and _TYPES not in config:
        also.append(_TYPES)
        return add_key(text, (_TYPES,), installed + missing)
    for stage in missing:
        text = add_item(text, (_TYPES,), stage)
        also.append(stage)
    return text


def _with_skips(text: str, ids: list[str], also: list[str]) -> str:
    ci = load(text).get("ci")
    if not isinstance(ci, dict) or ci.get("skip") is None:
        also.append("ci.skip" if isinstance(ci, dict) else "ci")
        return add_key(text, ("ci", "skip"), ids)
    for name in ids:
        text = text if name in _listed(ci, "skip") else add_item(text, ("ci", "skip"), name)
    return text


def _lines(new: Config, note: str, text: str) -> str:
    """The entry as a person would write it, with the long script once."""
    anchor = "scar"
    while f"&{anchor}" in text:
        anchor += "-too"
    script = f"&{anchor} >-\n" + textwrap.indent(_SCRIPT, " " * 8)
    lines = [f"- repo: {inline(new['repo'])}"]
    lines += [f"  rev: {inline(new['rev'])}"] if "rev" in new else []
    lines += [f"  {note}"] if note else []
    lines.append("  hooks:")
    for hook in new["hooks"]:
        for key, value in hook.items():
            start = "    - " if key == "id" else "      "
            lines.append(f"{start}{key}: {script if key == 'entry' else inline(value)}")
        script = f"*{anchor}"
    return "\n".join([*lines, ""])


def without_entry(text: str, prefix: str) -> str:
    """`text` without Scar's hooks. What the owner added stays, even inside Scar's entry."""
    config = load(text)
    mine = list(own_hooks(config, prefix))
    also = ", ".join(re.findall(rf"{re.escape(_ALSO)}([\w., -]+)", text)).split(", ")
    for outer in sorted({outer for outer, _, _ in mine}, reverse=True):
        places = [inner for at, inner, _ in mine if at == outer]
        if len(places) == len(config["repos"][outer]["hooks"]):
            text = delete(text, ("repos", outer))
        else:
            for inner in reversed(places):
                text = delete(text, ("repos", outer, "hooks", inner))
    if not mine or any(own_hooks(load(text), None)):
        return text
    text = re.sub(rf"(?m)^ *{re.escape(_ALSO)}.*\n", "", text)
    return _without_extras(text, also)


def _without_extras(text: str, also: list[str]) -> str:
    text = _without_items(_without_items(text, ("ci", "skip"), IDS), (_TYPES,), also)
    config = load(text)
    if "ci" in also and config.get("ci") == {"skip": []}:
        text = delete(text, ("ci",))
    elif {"ci", "ci.skip"} & set(also) and (config.get("ci") or {}).get("skip") == []:
        text = delete(text, ("ci", "skip"))
    for key in (_TYPES, _DEFAULT_STAGES):
        text = delete(text, (key,)) if key in also and key in config else text
    return delete(text, ("repos",)) if "repos" in also and not config["repos"] else text


def _without_items(text: str, path: tuple[str, ...], names: Collection[str]) -> str:
    config = load(text)
    items = _listed(config.get(path[0]) if path[1:] else config, path[-1])
    for index in reversed(range(len(items))):
        text = delete(text, (*path, index)) if items[index] in names else text
    return text
