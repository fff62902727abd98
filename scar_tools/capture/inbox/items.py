"""Building items from sightings and decisions, whatever order their files arrived in."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from scar_tools.brain.formats.sighting import Sighting
from scar_tools.text.ids import slug
from scar_tools.text.similarity import groups

OPEN, ACCEPTED, REJECTED = "open", "accepted", "rejected"
_FROM_TOOLS = ("test", "error", "api", "migration", "deployment")


class ItemPart(NamedTuple):
    """The sightings and decisions under one key, oldest first. Merging joins parts in an item."""

    key: str
    scope: str
    sightings: list[Sighting]
    decisions: list[Sighting]

    def last(self, *decisions: str) -> Sighting | None:
        return next((d for d in reversed(self.decisions) if d.decision in decisions), None)

    @property
    def state(self) -> str:
        """A rejected part stays rejected. An accepted one reopens if it is seen again."""
        verdict = self.last("accept", "reject")
        if verdict and verdict.decision == "reject":
            return REJECTED
        if verdict and verdict.at >= self.sightings[-1].at:
            return ACCEPTED
        return OPEN

    @property
    def merged_into(self) -> str:
        move = self.last("merge", "split")
        return slug(move.value("into")) if move and move.decision == "merge" else ""

    @property
    def local(self) -> bool:
        return all(sighting.local for sighting in self.sightings)


class Item(NamedTuple):
    """An inbox entry, with all that was merged into it. Its key and title are from `parts[0]`."""

    key: str
    kind: str
    scope: str
    lesson: str
    title: str
    trigger: str
    state: str
    sightings: list[Sighting]  # oldest first; no decisions
    parts: list[ItemPart]
    aged: bool = False  # it went away by itself, and is left out of the list

    @property
    def seen(self) -> int:
        return sum(sighting.times for sighting in self.sightings)

    @property
    def latest(self) -> Sighting:
        return self.parts[0].sightings[-1]

    @property
    def local(self) -> bool:
        return all(part.local for part in self.parts)

    @property
    def decisions(self) -> list[Sighting]:
        return sorted((d for part in self.parts for d in part.decisions), key=_in_time)

    @property
    def records(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (d.value("record") for d in self.decisions))))


def assemble(files: Iterable[Sighting], aged_before: str = "") -> list[Item]:
    """Return the items: repeats and corrections first, then the most seen, then the newest.

    A failure that went away by itself before the date `aged_before` is marked as aged.
    """
    parts = _parts(files)
    places = {(part.key, part.scope): place for place, part in enumerate(parts)}
    # A merge's target may exist only on a teammate's machine. It gets an index past the parts.
    links = [
        (place, places.setdefault((part.merged_into, part.scope), len(places)))
        for place, part in enumerate(parts)
        if part.merged_into
    ]
    together = (
        [parts[place] for place in group if place < len(parts) and parts[place].sightings]
        for group in groups(len(places), links)
    )
    items = [_item(group) for group in together if group]
    items = [item._replace(aged=_went_away(item, aged_before)) for item in items]
    items.sort(key=lambda i: (i.seen > 1 or i.trigger == "user", i.seen, i.sightings[-1].at, i.key))
    return items[::-1]


def _went_away(item: Item, before: str) -> bool:
    """Whether a tool's failure was seen only within one day, long ago, and nobody took it up."""
    first, last = item.sightings[0].at, item.sightings[-1].at
    if last >= before or item.trigger not in _FROM_TOOLS or item.kind != "observation":
        return False
    untouched = item.local and not item.decisions and item.latest.text.startswith("```")
    return untouched and datetime.fromisoformat(last) - datetime.fromisoformat(first) < timedelta(1)


def _in_time(sighting: Sighting) -> tuple[str, str]:
    return sighting.at, sighting.path.rpartition("/")[2]


def _parts(files: Iterable[Sighting]) -> list[ItemPart]:
    files = sorted(files, key=_in_time)
    shared = {(file.key, file.at, file.text) for file in files if not file.local}
    moved = {
        (file.key, file.value("sighting")): file.key + "-" + slug(file.value("suffix"))
        for file in files
        if file.decision == "detach"
    }
    parts: dict[tuple[str, str], ItemPart] = {}
    for file in files:
        if file.local and (file.key, file.at, file.text) in shared:
            continue  # `share` was stopped between writing the copy and removing this
        key = file.key
        while file.kind != "decision" and (key, file.at) in moved:
            key = moved[key, file.at]
        part = parts.setdefault((key, file.scope), ItemPart(key, file.scope, [], []))
        (part.decisions if file.kind == "decision" else part.sightings).append(file)
    return list(parts.values())


def _item(parts: list[ItemPart]) -> Item:
    parts = sorted(parts, key=lambda part: (bool(part.merged_into), part.key))
    head = parts[0].sightings[-1]
    states = {part.state for part in parts}
    return Item(
        key=parts[0].key,
        kind=head.kind,
        scope=head.scope,
        lesson=head.lesson,
        title=head.title,
        trigger=slug(head.value("trigger")),
        state=next(state for state in (OPEN, ACCEPTED, REJECTED) if state in states),
        sightings=sorted((s for part in parts for s in part.sightings), key=_in_time),
        parts=parts,
    )
