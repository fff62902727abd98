"""Filing what was detected. It stays on this machine until a person accepts or shares it."""

import os
import re

from scar_tools.brain.brain import Brain
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.detect.output import Detection
from scar_tools.capture.inbox.filing import Filed, file_sighting
from scar_tools.capture.inbox.fingerprints import fingerprint, item_key
from scar_tools.privacy.labelled_secrets import scrubbed
from scar_tools.text.wording import fenced, squeezed

_TITLE = 160
_COMMAND = 300
_EXCERPT = 6000


def cleaned(brain: Brain, found: Detection) -> Detection:
    """Redact a detection and then shorten it. In the other order, half a credential could stay."""

    def clean(text: str) -> str:
        text = _with_relative_paths(text, brain.project.code_root)
        return scrubbed(text, brain.settings.leak.allow_credentials)

    return found._replace(
        title=_clip(squeezed(clean(found.title)), _TITLE),
        excerpt=_clip(clean(found.excerpt), _EXCERPT),
        identity=scrubbed(found.identity, brain.settings.leak.allow_credentials),
        command=_clip(clean(found.command), _COMMAND),
    )


def identity(found: Detection) -> str:
    """Return what all sightings of a failure have in common."""
    return f"{found.trigger} {fingerprint(found.identity)} {found.names}"


def observe(brain: Brain, found: Detection, via: str = "cli", *, dry_run: bool = False) -> Filed:
    """File a sighting of this failure, under the current scope."""
    found = cleaned(brain, found)
    key = item_key("observation", identity(found), brain.project.scope)
    fields = {"trigger": found.trigger, "command": found.command, "exit_code": found.exit_code}
    return file_sighting(
        Writer(brain, durable=False, dry_run=dry_run),
        "observation",
        fenced(found.excerpt or found.title, "text"),
        title=found.title,
        via=via,
        key=key,
        fields=fields,
    )


def _with_relative_paths(text: str, code_root: str) -> str:
    """Replace the repository's path with `.` and the home folder with `~`."""
    for folder, short in ((code_root, "."), (os.path.expanduser("~"), "~")):
        if os.path.basename(folder):
            text = re.sub(rf"(?<![\w.-]){re.escape(folder)}(?![\w.-])", short, text)
    return text


def _clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3].rstrip() + "..."
