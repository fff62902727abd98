"""Filing one sighting in the inbox."""

import contextlib
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import LOCAL_INBOX
from scar_tools.brain.formats.sighting import REPEATS
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.fingerprints import fingerprint, item_key
from scar_tools.capture.inbox.repeats import fold_repeats
from scar_tools.findings import Finding
from scar_tools.privacy.labelled_secrets import scrubbed
from scar_tools.text.ids import scope_name


class Filed(NamedTuple):
    key: str
    seen: int  # sightings under this key, with this one
    path: str  # empty if `once` kept it from being filed again
    warnings: list[Finding]


def times_seen(brain: Brain, key: str) -> int:
    """Count the sightings under a key, whatever was decided, without parsing them."""
    seen = 0
    for inbox in (LOCAL_INBOX, f"{brain.layout.brain}/inbox"):
        folder = brain.project.location(f"{inbox}/{key}")
        for name in os.listdir(folder) if os.path.isdir(folder) else ():
            if name.lower().endswith(".md"):
                with contextlib.suppress(OSError), open(os.path.join(folder, name), "rb") as file:
                    head = file.read(8192).partition(b"\n---")[0]
                    repeats = re.search(rb"\n%s: (\d{1,15})\b" % REPEATS.encode(), head)
                    seen += b"kind: decision" not in head[:24]
                    seen += int(repeats[1]) if repeats else 0
    return seen


def file_sighting(
    writer: Writer,
    kind: str,
    text: str,
    *,
    title: str = "",
    via: str = "cli",
    identity: str = "",
    key: str = "",
    lesson: str = "",
    scope: str = "",
    shared: bool = False,
    once: bool = False,
    fields: Mapping[str, Any] | None = None,
) -> Filed:
    """File one sighting, with its credentials redacted. What is automatic must not be `shared`.

    Sightings are one item when their kind, scope, lesson and `identity` are equal; by default that
    is the text's fingerprint, and `key` overrides it all. With `once`, an item that exists, even a
    rejected one, gets no more.
    Of `fields`, a record that is made from the item takes `trigger`, `date`, `incident`, `source`.
    """
    brain = writer.brain
    scope = scope_name(scope or brain.project.scope)
    text, title = (scrubbed(part, brain.settings.leak.allow_credentials) for part in (text, title))
    key = key or item_key(kind, identity or fingerprint(text), scope, lesson)
    if once and (seen := times_seen(brain, key)):
        return Filed(key, seen, "", [])
    head = {"kind": kind, "via": via, "title": title, "lesson": lesson, "scope": scope}
    written = writer.add_sighting(key, {**head, **(fields or {})}, text, shared=shared)
    if written.path.startswith(LOCAL_INBOX) and not writer.dry_run:
        fold_repeats(writer, written.id)
    return Filed(key, times_seen(brain, key) + writer.dry_run, written.path, written.warnings)
