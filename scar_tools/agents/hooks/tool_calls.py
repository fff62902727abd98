"""What a tool call is about to do, in the same terms for every harness."""

import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from scar_tools.agents.hooks.events import MAX_PAYLOAD_BYTES, SHELL_TOOLS, Event, locate, text_at
from scar_tools.errors import ScarError
from scar_tools.text.decode import Undecodable, decode, unix_lines

_MAX_FILES = 5000
# What the harnesses call the same field of a tool's input.
_PATH = ("file_path", "filePath", "notebook_path", "path", "dir_path", "paths")
_WORKDIR = ("workdir", "dir_path", "working_directory", "cwd")
_PATCH = ("command", "input", "patch", "patchText")
_CONTENT = ("content", "contents", "file_text")
_OLD = ("old_string", "oldString", "old_str")
_NEW = ("new_string", "newString", "new_str", "code")
_EVERYWHERE = ("replace_all", "replaceAll", "allow_multiple")
_NAME_FILTER = ("glob", "include", "include_pattern", "includePattern")


class FileEdit(NamedTuple):
    """A file's text before and after or, if the change does not fit the file, the part given."""

    path: str  # real and absolute
    old: str
    new: str


class ToolCall(NamedTuple):
    agent_folder: str  # where the agent is
    cwd: str  # where the command runs, and relative paths start
    command: str = ""  # in POSIX syntax
    as_typed: str = ""  # a PowerShell command in POSIX syntax, but with its own names and paths
    changes: tuple[FileEdit, ...] = ()
    reads: tuple[str, ...] = ()  # files, folders or globs; real and absolute


def tool_call_of(event: Event, agent_folder: str) -> ToolCall:
    tool, given, cwd = event.tool, event.tool_input, os.path.realpath(event.folder)
    call = ToolCall(agent_folder, cwd)
    if tool in SHELL_TOOLS:
        command, as_typed = event.command, ""
        if tool == "PowerShell":
            from scar_tools.text.signatures.powershell import as_posix

            command, as_typed = as_posix(command), as_posix(command, translate=False)
        cwd = locate(cwd, text_at(given, *_WORKDIR))
        return ToolCall(agent_folder, cwd, command, as_typed, tuple(_through_shell(command, cwd)))
    if tool in ("Read", "Grep", "Glob"):
        return call._replace(reads=tuple(_reads(tool, given, cwd)))
    if tool in ("Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch"):
        return call._replace(changes=tuple(_changes(tool, given, cwd)))
    return call


def _reads(tool: str, given: dict[str, Any], cwd: str) -> Iterator[str]:
    glob = text_at(given, "pattern") if tool == "Glob" else text_at(given, *_NAME_FILTER)
    if tool == "Grep" and glob and "/" not in glob:  # it filters names at every depth
        glob = f"**/{glob}"
    several = given.get("paths")
    for named in several if several and isinstance(several, list) else [text_at(given, *_PATH)]:
        path = locate(cwd, str(named))
        yield locate(path, glob) if glob else path


def _changes(tool: str, given: dict[str, Any], cwd: str) -> Iterator[FileEdit]:
    """A harness may give one name to several tools, so the fields decide what is done."""
    path = locate(cwd, text_at(given, *_PATH))
    if patch := text_at(given, *_PATCH):
        yield from _patched(patch, cwd)
    elif tool == "NotebookEdit":
        yield FileEdit(path, _replaced_cell(path, given), unix_lines(text_at(given, "new_source")))
    elif tool == "Write" and not text_at(given, *_OLD, *_NEW):
        yield FileEdit(path, _current_text(path), unix_lines(text_at(given, *_CONTENT)))
    else:
        edits = given.get("edits", given.get("replacements"))
        by_file: dict[str, list[Any]] = {}
        for edit in edits if isinstance(edits, list) else [given]:
            named = text_at(edit, *_PATH)
            by_file.setdefault(locate(cwd, named) if named else path, []).append(edit)
        yield from (_edited(*each) for each in by_file.items())


def _current_text(path: str) -> str:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > MAX_PAYLOAD_BYTES:
            return ""
        with open(path, "rb") as file:
            return decode(file.read())
    except (OSError, Undecodable):
        return ""


def _replaced_cell(path: str, given: dict[str, Any]) -> str:
    """The code that an edit of a notebook replaces. If no cell has its id, any of them."""
    if given.get("edit_mode") == "insert":
        return ""
    try:
        cells = json.loads(_current_text(path))["cells"]
        named = [cell for cell in cells if cell.get("id", "") == given.get("cell_id")]
        return "\n".join("".join(cell["source"]) for cell in named or cells)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return ""


def _edited(path: str, edits: list[Any]) -> FileEdit:
    pairs = [[unix_lines(text_at(edit, *keys)) for keys in (_OLD, _NEW)] for edit in edits]
    old = new = _current_text(path)
    for edit, (before, after) in zip(edits, pairs, strict=True):
        if not before or before not in new:
            return FileEdit(path, "\n".join(p[0] for p in pairs), "\n".join(p[1] for p in pairs))
        new = new.replace(before, after, -1 if any(map(edit.get, _EVERYWHERE)) else 1)
    return FileEdit(path, old, new)


def _patched(text: str, cwd: str) -> Iterator[FileEdit]:
    from scar_tools.agents.hooks.patches import applied, parse_patch

    if len(patches := parse_patch(text)) > _MAX_FILES:
        raise ScarError(f"the patch has over {_MAX_FILES:,} files, so it was not looked at")
    for patch in patches:
        path = locate(cwd, patch.path)
        old, new = applied(patch, _current_text(path))
        if patch.target != patch.path:  # other checks may apply at its new place
            yield FileEdit(path, old, "")
            old = ""
        if patch.target:
            yield FileEdit(locate(cwd, patch.target), old, new)


def _through_shell(command: str, cwd: str) -> Iterator[FileEdit]:
    """The edits that a shell command spells out: a patch, or literal text sent to a file."""
    if not any(sign in command for sign in ("<<", "apply_patch", "echo", "printf")):
        return
    from scar_tools.agents.hooks.shell_effects import effects_of

    for effects in effects_of(command, cwd):
        if patch := effects.patch():
            yield from _patched(patch, effects.cwd)
        for write in effects.writes():
            old = _current_text(path := locate(effects.cwd, write.path))
            kept = old.removesuffix("\n") + "\n" if write.appends and old else ""
            yield FileEdit(path, old, kept + write.text)
