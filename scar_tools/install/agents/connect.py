"""Putting Scar into a harness's settings, and taking it out again."""

import os
from collections.abc import Callable
from pathlib import Path

from scar_tools.agents.harnesses import HARNESSES
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.install.agents import entries, plugin_script
from scar_tools.install.agents.entries import SERVER, Handler, has_hooks, own_handlers, own_server
from scar_tools.install.agents.settings_paths import AgentFiles, of_project
from scar_tools.install.edits import json_file, toml_file
from scar_tools.install.edits.plan import EditPlan, read_text
from scar_tools.progress import warn

Edit = Callable[[AgentFiles, str], str]
_VERSION = {"version": 1}


def connect(files: AgentFiles) -> list[str]:
    """Add what is missing, and return the changed files."""
    return _apply(files, _with_hooks, _with_server)


def disconnect(files: AgentFiles) -> list[str]:
    changed = _apply(files, _without_hooks, _without_server) if files.mentions_scar() else []
    return changed and changed + disconnect(files)  # a file that is gone may have hidden another


def disconnect_all(project: Project) -> list[str]:
    """Disconnect each harness from a repository, and return the changed files."""
    every = (files for row in HARNESSES.values() for files in of_project(row, project))
    return list(dict.fromkeys(path for files in every for path in disconnect(files)))


def _apply(files: AgentFiles, hooks: Edit, server: Edit) -> list[str]:
    changes = EditPlan(Path(files.folder) if files.folder else None)
    texts: dict[str, str] = {}  # a harness may keep its hooks and its servers in one file
    for path, edit in ((files.hooks_file, hooks), (files.servers_file, server)):
        try:
            texts[path] = edit(files, texts[path] if path in texts else read_text(path))
            if not path.endswith(".js"):
                files.parse(path, texts[path])
        except ValueError as error:
            raise ScarError(f"{path} was left alone, as it cannot be read: {error}") from None
    for path, text in texts.items():
        changes.replace(Path(path), text)
    changes.apply()
    return [os.path.join(files.folder or "", change.path) for change in changes.listed]


def _with_hooks(files: AgentFiles, text: str) -> str:
    if plugin_script.is_script(files):
        return _replace_script(files, text, plugin_script.script_for(files))
    protocol, handlers = files.harness.protocol, list(own_handlers(files, text))
    if files.harness.flat_hooks and "version" not in files.parse(files.hooks_file, text):
        text = json_file.added(text, ("version",), 1)
    for event in protocol.events:
        name = protocol.event_names.get(event, event)
        if all(handler.event != name for handler in handlers):
            text = json_file.added(text, ("hooks", name, -1), entries.hook_entry(files, event))
    command = entries.hook_command(files, entries.program_for(files))
    if any(handler.fields.get("command") != command for handler in handlers):
        which = files.harness.name + ("" if files.folder else " --user")
        warn(
            f"Scar's hooks in {files.hooks_file} are not this release's, and stay; to renew them, "
            f"run `scar disconnect {which}`, then `scar connect {which}`"
        )
    return text


def _has_neighbours(files: AgentFiles, text: str, handler: Handler) -> bool:
    """Whether other handlers share its matcher."""
    group = files.parse(files.hooks_file, text)["hooks"][handler.event][handler.path[2]]
    return len(group.get("hooks", ())) > 1


def _without_hooks(files: AgentFiles, text: str) -> str:
    if plugin_script.is_script(files):
        return _replace_script(files, text, "")
    while handlers := list(own_handlers(files, text)):
        last = handlers[-1]
        path = last.path if _has_neighbours(files, text, last) else last.path[:3]
        text = json_file.removed(text, path)
        if files.parse(files.hooks_file, text) == _VERSION:
            return ""
    return text


def _replace_script(files: AgentFiles, old: str, new: str) -> str:
    if not plugin_script.is_unedited(old):
        raise ScarError(f"{files.hooks_file} has edits, so it was left alone", "move or delete it")
    return new if new != old.replace("\r\n", "\n") else old


def _with_server(files: AgentFiles, text: str) -> str:
    if own_server(files, text) is not None:
        return text
    entry = entries.server_entry(files)
    if files.servers_file.endswith(".toml"):
        return toml_file.add_table(text, files.harness.servers_key, SERVER, entry)
    return json_file.added(text, entries.server_path(files, text), entry)


def _without_server(files: AgentFiles, text: str) -> str:
    if own_server(files, text) is None or any(map(has_hooks, entries.sharing_servers(files))):
        return text
    if files.servers_file.endswith(".toml"):
        return toml_file.delete_table(text, files.harness.servers_key, SERVER)
    return json_file.removed(text, entries.server_path(files, text))
