"""Keeping the keys of items that an earlier version of the detector filed.

A key comes from the line that the detector picked, so picking a better one would start a new item
for an old failure, and lose its count and its rejection. Instead the stored output is read again.
"""

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import LOCAL_INBOX, MAX_FILE_BYTES
from scar_tools.brain.formats.sighting import read_sighting
from scar_tools.brain.settings.tables import DetectSettings
from scar_tools.capture.detect.detector import in_output
from scar_tools.capture.detect.output import Detection
from scar_tools.capture.inbox.fingerprints import fingerprint, item_key
from scar_tools.errors import Malformed

DETECTOR = "2"  # stored with each sighting. Raise it when a failure's identity changes


def identity(found: Detection) -> str:
    """Return what all sightings of a failure have in common."""
    return f"{found.trigger} {fingerprint(found.identity)} {found.names}"


def earlier_key(brain: Brain, key: str) -> str:
    """Return the key of an older item for the failure that now has `key`, or an empty string."""
    files = brain.layout.folder("inbox") | brain.tree.files(LOCAL_INBOX)
    first = {path.split("/")[-2]: path for path in sorted(files, reverse=True)}
    keys = {path: files[path] for path in first.values()}
    present = brain.each("present-keys", None, keys, lambda path: _present_key(brain, path))
    return min((path.split("/")[-2] for path in present if present[path] == key), default="")


def _present_key(brain: Brain, path: str) -> str:
    """Return the key that a sighting from an earlier detector would get now."""
    try:
        seen = read_sighting(path, brain.tree.read(path, MAX_FILE_BYTES))[0]
    except Malformed:
        return ""
    if seen.value("detector") == DETECTOR or not seen.text.startswith("```"):
        return ""
    output, code = "\n".join(seen.text.split("\n")[1:-1]), seen.value("exit_code")
    exit_code = int(code) if code.removeprefix("-").isdecimal() else None
    found = in_output(output, DetectSettings(), exit_code, seen.value("command"))
    if not found or (found.names and "\nAlso failed: " in output):  # it shows only the first test
        return ""
    return item_key(seen.kind, identity(found), seen.scope)
