"""Merging, splitting, rejecting and sharing. A decision is one more file; no sighting is edited."""

from collections.abc import Sequence
from typing import Any

from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.items import ACCEPTED, OPEN, REJECTED, Item, ItemPart
from scar_tools.errors import Refusal
from scar_tools.text.ids import random_suffix, slug

_FAILURES = ("observation", "hypothesis")


def decide(writer: Writer, part: ItemPart, decision: str, text: str = "", **fields: Any) -> None:
    """Write a decision about a part. It goes in the shared inbox only if the part is there."""
    head = {"kind": "decision", "via": "cli", "decision": decision, "scope": part.scope, **fields}
    writer.add_sighting(part.key, head, text, shared=not part.local)


def merge(writer: Writer, target: Item, others: Sequence[Item]) -> None:
    """Make `others` part of `target`: all of them, or none."""
    others = list({(i.key, i.scope): i for i in others if i.parts != target.parts}.values())
    if not others:
        raise Refusal(f"those are all one item already, {target.key}")
    for item in (target, *others):
        if item.scope != target.scope:
            raise Refusal(f"{item.key} and {target.key} have different scopes, which never mix")
        alike = item.kind == target.kind or {item.kind, target.kind} <= set(_FAILURES)
        if not alike or item.lesson != target.lesson:
            raise Refusal(f"{item.key} and {target.key} differ in kind, or in their lesson")
        if item.state != OPEN:
            raise Refusal(f"{item.key} was {item.state}", "only items that wait can be merged")
    for part in (part for item in others for part in item.parts):
        decide(writer, part, "merge", into=target.key)


def split(writer: Writer, item: Item, names: Sequence[str]) -> list[str]:
    """Take merged keys, or numbered sightings, out of an item. Return the new items' keys.

    Without `names`, every merge is undone.
    """
    keys = {part.key for part in item.parts}
    numbers = {name for name in names if slug(name) not in keys}
    for name in sorted(numbers):
        if not (name.isdecimal() and 1 <= int(name) <= len(item.sightings)):
            raise Refusal(
                f"`{name}` is neither a key in {item.key} nor the number of one of its sightings",
                f"`scar inbox show {item.key}` has both",
            )
    if numbers and len(numbers) < len(set(names)):
        raise Refusal("split by keys or by numbers, not by both at once")
    if numbers:
        return [_detach(writer, item, {int(number) for number in numbers})]
    if len(item.parts) == 1:
        raise Refusal(f"nothing was merged into {item.key}", "name the sightings to take out of it")
    leaving = {slug(name) for name in names} or keys - {item.key}
    return _split_parts(writer, item, leaving)


def _split_parts(writer: Writer, item: Item, leaving: set[str]) -> list[str]:
    staying = [part for part in item.parts if part.key not in leaving]
    for part in item.parts:
        if part.key in leaving or (part.merged_into and part is staying[0]):
            decide(writer, part, "split")
        elif part.merged_into in leaving:
            decide(writer, part, "merge", into=staying[0].key)
    return sorted(leaving)


def _detach(writer: Writer, item: Item, numbers: set[int]) -> str:
    if len(numbers) == len(item.sightings):
        raise Refusal(f"that is every sighting of {item.key}", "leave at least one")
    chosen = {item.sightings[number - 1].path for number in numbers}
    suffix, first = random_suffix(4), ""
    for part in item.parts:
        moved = [sighting for sighting in part.sightings if sighting.path in chosen]
        for sighting in moved:
            decide(writer, part, "detach", sighting=sighting.at, suffix=suffix)
        new = part._replace(key=f"{part.key}-{suffix}", sightings=moved)
        if moved and first:
            decide(writer, new, "merge", into=first)
        elif moved:
            decide(writer, new, "split")
            first = new.key
    return first


def reject(writer: Writer, items: Sequence[Item], reason: str) -> None:
    """Keep items out of the list, even if they are seen again. Sightings are still counted."""
    for item in items:
        if item.state == ACCEPTED:
            raise Refusal(f"{item.key} was accepted", "to take that back, delete its record")
    for part in (part for item in items for part in item.parts if part.state != REJECTED):
        decide(writer, part, "reject", reason)


def share(writer: Writer, item: Item) -> list[str]:
    """Move an item's local files into the brain, where git sees them. Return their new paths."""
    if writer.brain.settings.public_repository:
        raise Refusal(
            "this repository is public, so the inbox stays local", "accept the item instead"
        )
    paths = []
    for file in (*item.sightings, *item.decisions):
        if file.local:
            fields = {**file.fields, "kind": file.kind, "at": file.at}
            with writer.change():
                paths.append(writer.add_sighting(file.key, fields, file.text, shared=True).path)
                writer.remove(file.path)
    return paths
