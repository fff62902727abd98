"""Putting Scar into a harness's settings, and taking it out again."""

import contextlib
import json
import os
import tomllib
from collections.abc import Callable
from typing import Any

from scar_tools.agents.harnesses import Harness, harness, own_handlers
from scar_tools.agents.hooks.respond import HARNESSES
from scar_tools.brain.project import Project
from scar_tools.edits import json_file
from scar_tools.edits.user_file import UserFile
from scar_tools.errors import ScarError
from scar_tools.text.decode import line_end

Edit = Callable[[Harness, str], str]


def connect(place: Harness, within: str | None) -> list[str]:
    """The files that changed. A repository's files must be `within` it."""
    return _apply(place, within, _with_hooks, _with_server)


def disconnect(place: Harness, within: str | None) -> list[str]:
    return _apply(place, within, _without_hooks, _without_server)


def disconnect_all(project: Project) -> list[str]:
    """Disconnect each harness from this repository, and give the changed paths from its root."""
    root = project.root
    changed = [path for name in HARNESSES for path in disconnect(harness(name, root), root)]
    return [os.path.relpath(path, root).replace(os.sep, "/") for path in changed]


def parsed(path: str, text: str) -> dict[str, Any]:
    """The settings in a JSON or TOML file. Raises ValueError."""
    load = tomllib.loads if path.endswith(".toml") else json.loads
    try:
        settings = load(text) if text.strip() else {}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(settings, dict):
        raise ValueError("it is not an object")
    return settings


def own_server(place: Harness, text: str) -> Any:
    servers = parsed(place.servers_file, text).get(
        "mcp_servers" if place.name == "codex" else "mcpServers"
    )
    return servers.get("scar") if isinstance(servers, dict) else None


def _apply(place: Harness, within: str | None, hooks: Edit, server: Edit) -> list[str]:
    """Both edits are worked out before either file is written."""
    planned = []
    for path, edit in ((place.hooks_file, hooks), (place.servers_file, server)):
        file = UserFile(path, within)
        try:
            text = edit(place, file.text)
            parsed(path, text)
        except ValueError as error:
            raise ScarError(f"{path} was left alone, as it cannot be read: {error}") from None
        if text != file.text:
            planned.append((file, text))
    for file, text in planned:
        file.write(text)
        if not text and within:
            with contextlib.suppress(OSError):  # it goes only if it is empty now
                os.rmdir(os.path.dirname(file.path))
    return [file.path for file, _ in planned]


def _with_hooks(place: Harness, text: str) -> str:
    present = {handler.event for handler in own_handlers(parsed(place.hooks_file, text))}
    for event in place.events:
        if event not in present:
            text = text if text.strip() else "{}\n"
            text = json_file.added(text, ("hooks", event, -1), place.hook_group(event))
    return text


def _without_hooks(place: Harness, text: str) -> str:
    while handlers := list(own_handlers(settings := parsed(place.hooks_file, text))):
        path = handlers[-1].path
        alone = len(settings["hooks"][path[1]][path[2]]["hooks"]) == 1
        text = json_file.removed(text, path[:3] if alone else path)
    return text


def _toml_block(place: Harness, like: str) -> str:
    block = f'\n[mcp_servers.scar]\ncommand = {json.dumps(place.program)}\nargs = ["mcp"]\n'
    return block.replace("\n", line_end(like))


def _with_server(place: Harness, text: str) -> str:
    if own_server(place, text) is not None:
        return text
    if place.name == "codex":
        return text + _toml_block(place, text) if text else _toml_block(place, text).lstrip()
    entry = {"type": "stdio", "command": place.program, "args": ["mcp"]}
    return json_file.added(text if text.strip() else "{}\n", ("mcpServers", "scar"), entry)


def _without_server(place: Harness, text: str) -> str:
    if own_server(place, text) is None:
        return text
    if place.name == "claude":
        return json_file.removed(text, ("mcpServers", "scar"))
    block = _toml_block(place, text)
    if text.endswith(block) or text == block.lstrip():
        return text[: max(0, len(text) - len(block))]
    import tomlkit

    document: Any = tomlkit.parse(text)
    del document["mcp_servers"]["scar"]
    return tomlkit.dumps(document)
