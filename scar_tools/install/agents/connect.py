"""Putting Scar into a harness's settings, and taking it out again."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from scar_tools.agents.harnesses import HARNESSES
from scar_tools.edits import json_file, toml_file
from scar_tools.edits.parse import parse_settings
from scar_tools.edits.plan import Changes, read_text
from scar_tools.errors import ScarError
from scar_tools.install.agents.settings import AgentSettings, own_handlers

Edit = Callable[[AgentSettings, str], str]
_SERVER = "scar"


def connect(place: AgentSettings) -> list[str]:
    """Add what is missing, and return the changed files: from the root, or absolute for a user."""
    return _apply(place, _with_hooks, _with_server)


def disconnect(place: AgentSettings) -> list[str]:
    return _apply(place, _without_hooks, _without_server)


def disconnect_all(root: str) -> list[str]:
    """Disconnect each harness from a repository, and return the changed files."""
    return [path for row in HARNESSES.values() for path in disconnect(AgentSettings(row, root))]


def own_server(place: AgentSettings, text: str) -> Any:
    """Scar's entry in the text of the servers' file, or None."""
    servers = parse_settings(place.servers_file, text).get(place.harness.servers_key)
    return servers.get(_SERVER) if isinstance(servers, dict) else None


def _apply(place: AgentSettings, hooks: Edit, server: Edit) -> list[str]:
    changes = Changes(Path(place.root) if place.root else None)
    texts: dict[str, str] = {}  # a harness may keep its hooks and its servers in one file
    for path, edit in ((place.hooks_file, hooks), (place.servers_file, server)):
        try:
            texts[path] = edit(place, texts[path] if path in texts else read_text(path))
            parse_settings(path, texts[path])
        except ValueError as error:
            raise ScarError(f"{path} was left alone, as it cannot be read: {error}") from None
    for path, text in texts.items():
        changes.replace(Path(path), text)
    changes.apply()
    return [change.path for change in changes.listed]


def _with_hooks(place: AgentSettings, text: str) -> str:
    present = {handler.event for handler in own_handlers(parse_settings(place.hooks_file, text))}
    for event in place.harness.events:
        if event not in present:
            text = json_file.added(text, ("hooks", event, -1), place.hook_group(event))
    return text


def _without_hooks(place: AgentSettings, text: str) -> str:
    while handlers := list(own_handlers(settings := parse_settings(place.hooks_file, text))):
        path = handlers[-1].path
        alone = len(settings["hooks"][path[1]][path[2]]["hooks"]) == 1
        text = json_file.removed(text, path[:3] if alone else path)
    return text


def _with_server(place: AgentSettings, text: str) -> str:
    if own_server(place, text) is not None:
        return text
    if place.servers_file.endswith(".toml"):
        return toml_file.add_table(text, place.harness.servers_key, _SERVER, place.server_entry())
    return json_file.added(text, (place.harness.servers_key, _SERVER), place.server_entry())


def _without_server(place: AgentSettings, text: str) -> str:
    if own_server(place, text) is None:
        return text
    if place.servers_file.endswith(".toml"):
        return toml_file.delete_table(text, place.harness.servers_key, _SERVER)
    return json_file.removed(text, (place.harness.servers_key, _SERVER))
