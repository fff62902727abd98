"""Reading the inbox, shared and local together."""

from typing import Any, NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.fields import as_finding
from scar_tools.brain.formats.paths import LOCAL_INBOX, MAX_FILE_BYTES
from scar_tools.brain.formats.sighting import Sighting, read_sighting
from scar_tools.brain.layout import is_litter
from scar_tools.capture.inbox.fingerprints import KEY_PREFIX
from scar_tools.capture.inbox.items import OPEN, Item, assemble
from scar_tools.errors import Malformed, Refusal
from scar_tools.findings import ERROR, Finding, errors
from scar_tools.text.dates import today
from scar_tools.text.ids import scope_name, slug, suggestion

_SHORTEST_PREFIX = 4


class Inbox(NamedTuple):
    """The visible items, most pressing first, and findings for the files that cannot be read."""

    items: list[Item]
    unreadable: list[Finding]

    @property
    def waiting(self) -> list[Item]:
        return [item for item in self.items if item.state == OPEN and not item.aged]

    def find(self, reference: str) -> Item:
        """Return the item for a key, a key's prefix, or a key that was merged into it."""
        name, colon, scope = reference.partition(":")
        name = slug(name.removeprefix(KEY_PREFIX))
        items = [item for item in self.items if not colon or item.scope == scope_name(scope)]
        found = [item for item in items if any(part.key == name for part in item.parts)]
        if not found and len(name) >= _SHORTEST_PREFIX:
            found = [i for i in items if any(part.key.startswith(name) for part in i.parts)]
        if not found:
            hint = suggestion(name, (item.key for item in items))
            fix = "" if hint else "`scar inbox list` has them"
            raise Refusal(f"no inbox item `{reference}`", fix, hint)
        if len(found) > 1:
            names = ", ".join(f"{item.key}:{item.scope}" for item in found[:5])
            raise Refusal(f"`{reference}` fits more than one item", f"name one of {names}")
        return found[0]


def read_inbox(brain: Brain) -> Inbox:
    """Read the inbox. In an attached repository, only that scope's items are included."""
    files = brain.layout.folder("inbox") | brain.tree.files(LOCAL_INBOX)
    keys = {path: key for path, key in files.items() if not is_litter(path)}
    rows = brain.each("sightings", None, keys, lambda path: _read(brain, path)).values()
    sightings = [Sighting._make(row) for row, _ in rows if row]
    unreadable = sorted(Finding._make(problem) for _, problem in rows if problem)
    if (audience := Audience(brain)).restricted:
        sightings = [s for s in sightings if audience.owns(s.scope)]
        problem = "has a file that cannot be read"
        fix = "`scar inbox` in the brain's repository names it"
        unreadable = [
            Finding("inbox", 1, "lint.unreadable", ERROR, problem, fix) for _ in unreadable[:1]
        ]
    days = brain.settings.detect.age_out_days
    return Inbox(assemble(sightings, today(-days) if days else ""), unreadable)


def _read(brain: Brain, path: str) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """Return a sighting and a finding as plain tuples for the cache. One of the two is empty."""
    try:
        data = brain.tree.read(path, MAX_FILE_BYTES)
        inboxes = (LOCAL_INBOX, f"{brain.layout.brain}/inbox")
        if path.rsplit("/", 2)[0] not in inboxes or not path.lower().endswith(".md"):
            raise Malformed("stray-file", 1, "is never read", "a sighting is `inbox/KEY/NAME.md`")
        sighting, findings = read_sighting(path, data)
    except Malformed as error:
        return (), as_finding(path, error)[:]
    return ((), errors(findings)[0][:]) if errors(findings) else (sighting[:], ())
