"""What a tool call is about to do, in the same terms for every harness."""

import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from scar_tools.agents.hooks.events import MAX_PAYLOAD_BYTES, SHELL_TOOLS, Event, text_at
from scar_tools.errors import ScarError
from scar_tools.text.decode import Undecodable, decode, unix_lines

_LONGEST_PATH = 4096
_MAX_FILES = 5000


class FileEdit(NamedTuple):
    """A file's text before and after or, if the change does not fit the file, the part given."""

    path: str  # real and absolute
    old: str
    new: str


class ToolCall(NamedTuple):
    cwd: str
    command: str = ""
    changes: tuple[FileEdit, ...] = ()
    reads: tuple[str, ...] = ()  # files, folders or globs; real and absolute


def locate(cwd: str, path: str) -> str:
    """The real, absolute form of a path that an agent gave."""
    path = os.path.expanduser(path[:_LONGEST_PATH].replace("\\", "/").replace("\0", ""))
    return os.path.realpath(os.path.join(cwd, path))


def tool_call_of(event: Event, cwd: str) -> ToolCall:
    tool, given = event.text("tool_name"), event.tool_input
    if tool in SHELL_TOOLS:
        return ToolCall(cwd, event.command, tuple(_through_shell(event.command, cwd)))
    if tool == "apply_patch":  # its `command` is a patch, never a shell command
        return ToolCall(cwd, changes=tuple(_patched(text_at(given, "command"), cwd)))
    named = text_at(given, "file_path") or text_at(given, "notebook_path") or text_at(given, "path")
    path = locate(cwd, named)
    if tool in ("Read", "Grep", "Glob"):
        glob = text_at(given, "pattern" if tool == "Glob" else "glob")
        if tool == "Grep" and glob and "/" not in glob:  # it filters names at every depth
            glob = f"**/{glob}"
        return ToolCall(cwd, reads=(locate(path, glob),) if glob else (path,))
    if tool == "Write":
        change = FileEdit(path, _current_text(path), unix_lines(text_at(given, "content")))
    elif tool == "NotebookEdit":
        change = FileEdit(path, _cells(path), unix_lines(text_at(given, "new_source")))
    elif tool in ("Edit", "MultiEdit"):
        edits = given.get("edits")
        change = _edited(path, edits if isinstance(edits, list) else [given])
    else:
        return ToolCall(cwd)
    return ToolCall(cwd, changes=(change,))


def _current_text(path: str) -> str:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > MAX_PAYLOAD_BYTES:
            return ""
        with open(path, "rb") as file:
            return decode(file.read())
    except (OSError, Undecodable):
        return ""


def _cells(path: str) -> str:
    """The code that a notebook has already."""
    try:
        return "\n".join(
            "".join(cell["source"]) for cell in json.loads(_current_text(path))["cells"]
        )
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _edited(path: str, edits: list[Any]) -> FileEdit:
    pairs = [[unix_lines(text_at(e, key)) for key in ("old_string", "new_string")] for e in edits]
    old = new = _current_text(path)
    for edit, (before, after) in zip(edits, pairs, strict=True):
        if not before or before not in new:
            return FileEdit(path, "\n".join(p[0] for p in pairs), "\n".join(p[1] for p in pairs))
        new = new.replace(before, after, -1 if edit.get("replace_all") else 1)
    return FileEdit(path, old, new)


def _patched(text: str, cwd: str) -> Iterator[FileEdit]:
    from scar_tools.agents.hooks.patches import applied, parse_patch

    if len(patches := parse_patch(text)) > _MAX_FILES:
        raise ScarError(f"the patch has over {_MAX_FILES:,} files, so it was not looked at")
    for patch in patches:
        yield FileEdit(
            locate(cwd, patch.target), *applied(patch, _current_text(locate(cwd, patch.path)))
        )


def _through_shell(command: str, cwd: str) -> Iterator[FileEdit]:
    """The edits that a shell command spells out: a patch, or literal text sent to a file."""
    if not any(sign in command for sign in ("<<", "apply_patch", "echo", "printf")):
        return
    from scar_tools.signatures.commands import bare_commands, output
    from scar_tools.signatures.programs import program

    for each in bare_commands(command):
        name, arguments = program(each.words), [word.value for word in each.words[1:]]
        if name in ("cd", "pushd") and arguments:
            cwd = locate(cwd, arguments[-1])
        elif name == "apply_patch":
            yield from _patched("\n".join([*arguments, *each.stdin]), cwd)
        elif text := "\n".join(output(each.words, each.stdin)):
            targets = [(op == ">>", word.value) for op, word in each.redirects if op in (">", ">>")]
            named = [argument for argument in arguments if name == "tee" and argument[:1] != "-"]
            for append, target in [*targets, *(("-a" in arguments, each) for each in named)]:
                old = _current_text(path := locate(cwd, target))
                kept = old.removesuffix("\n") + "\n" if append and old else ""
                yield FileEdit(path, old, kept + text)
