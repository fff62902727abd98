"""Keeping the local inbox short when one failure is seen again and again."""

import contextlib
import os

from scar_tools.brain.formats.paths import LOCAL_INBOX, MAX_FILE_BYTES
from scar_tools.brain.formats.sighting import REPEATS, Sighting, read_sighting
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.fingerprints import fingerprint
from scar_tools.errors import Malformed, ScarError

KEPT = 20  # of the newest sightings, besides the first


def fold_repeats(writer: Writer, key: str) -> None:
    """Count an item's older local sightings in its first, and delete them.

    One that a person worded differently, or took out of the item, stays.
    """
    folder = f"{LOCAL_INBOX}/{key}"
    files = len(os.listdir(writer.project.location(folder)))
    if files < 2 * KEPT or files % (KEPT // 2):
        return
    from scar_tools.locks import locked

    lock = locked(os.path.join(writer.project.local, "repeats.lock"), 0)
    with contextlib.suppress(OSError, ScarError), lock:  # a later sighting tries again
        found = _read(writer, folder) + _read(writer, f"{writer.brain.layout.brain}/inbox/{key}")
        detached = {file.value("sighting") for file in found if file.decision == "detach"}
        seen = [f for f in found if f.local and f.kind != "decision" and f.at not in detached]
        seen.sort(key=lambda file: (file.at, file.path))
        if old := [file for file in seen[1:-KEPT] if _repeats(file, seen[0])]:
            writer.edit(seen[0].path, {REPEATS: sum(file.times for file in (seen[0], *old)) - 1})
        for file in old:
            writer.remove(file.path)


def _repeats(file: Sighting, first: Sighting) -> bool:
    is_tool_output = file.text.startswith("```")
    same_text = is_tool_output or fingerprint(file.text) == fingerprint(first.text)
    return same_text and (file.kind, file.scope) == (first.kind, first.scope)


def _read(writer: Writer, folder: str) -> list[Sighting]:
    found = []
    for path in writer.brain.tree.files(folder):
        try:
            sighting, _ = read_sighting(path, writer.brain.tree.read(path, MAX_FILE_BYTES))
        except Malformed:  # `scar inbox` reports it
            continue
        found += [sighting] if sighting.at and path.endswith(".md") else []
    return found
