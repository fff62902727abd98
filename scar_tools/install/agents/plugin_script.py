"""The JavaScript plugin that stands in for hooks, in a harness that has no command hooks."""

import json
import re
import zlib
from importlib import resources

from scar_tools.install.agents.entries import Handler, hook_arguments, program_for
from scar_tools.install.agents.settings_paths import AgentFiles
from scar_tools.text.decode import unix_lines

_COMMAND = "const COMMAND = "


def is_script(files: AgentFiles) -> bool:
    return files.hooks_file.endswith(".js")


def script_for(files: AgentFiles) -> str:
    command = json.dumps([program_for(files), *hook_arguments(files)])
    body = unix_lines(resources.files(__package__).joinpath("plugin_script.js").read_text("utf-8"))
    return _with_header(body.replace(f"{_COMMAND}[]", _COMMAND + command))


def is_unedited(text: str) -> bool:
    """Whether the file is missing, or just as some release of Scar wrote it."""
    text = unix_lines(text)
    return not text or text == _with_header(text.partition("\n")[2])


def script_handlers(files: AgentFiles, text: str) -> list[Handler]:
    """What the script runs for each event. Raises ValueError."""
    if not (found := re.search(rf"{_COMMAND}(\[[^]]+\])", text)):
        return []
    command, *args = json.loads(found[1])
    fields = {"command": command, "args": args}
    return [Handler((), event, "", fields) for event in files.harness.protocol.events]


def _with_header(body: str) -> str:
    return f"// Written by `scar connect`. Checksum: {zlib.crc32(body.encode()):08x}\n{body}"
