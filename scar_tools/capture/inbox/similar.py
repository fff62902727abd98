"""Finding items: those that fit a query, and those that are the same failure in other words."""

from collections.abc import Sequence

from scar_tools.capture.inbox.fingerprints import normalised
from scar_tools.capture.inbox.harvested import without_boilerplate, words_of
from scar_tools.capture.inbox.items import Item
from scar_tools.text.clusters import clusters
from scar_tools.text.words import stem

THRESHOLD = 0.8
_COMPARED = 2000  # characters


def search(items: Sequence[Item], query: str) -> list[Item]:
    """Return the items that have the most of the query's words, which need not be all of them."""
    wanted = [(word, stem(word)) for word in dict.fromkeys(query[:2000].casefold().split())]
    if not wanted:
        return list(items)
    texts = map(_searched, items)
    scores = [sum(word in text or root in text for word, root in wanted) for text in texts]
    best = max([1, *scores])
    return [item for item, score in zip(items, scores, strict=True) if score == best]


def _searched(item: Item) -> str:
    parts = ((s.key, s.title, words_of(s.text), s.value("command")) for s in item.sightings)
    texts = {text for part in parts for text in part}
    return "\n".join([item.kind, item.trigger, item.lesson, item.scope, *texts]).casefold()


def alike(items: Sequence[Item], threshold: float = THRESHOLD) -> list[list[Item]]:
    """Return groups of two or more similar items, each in the order of `items`.

    Only items of one scope, kind and lesson are compared. What a person split off stays apart.
    """
    buckets: dict[tuple[str, str, str], list[Item]] = {}
    for item in items:
        move = item.parts[0].last("merge", "split")
        if not (move and move.decision == "split"):
            buckets.setdefault((item.scope, item.kind, item.lesson), []).append(item)
    return [
        [bucket[place] for place in group]
        for bucket in buckets.values()
        for group in clusters([_compared(item) for item in bucket], threshold)
        if len(group) > 1
    ]


def _compared(item: Item) -> str:
    """Return the text to compare: of a tool's output only the title, as the rest is boilerplate."""
    is_output = item.latest.text.startswith("```") and item.trigger not in ("", "user", "self")
    text = item.title if is_output else f"{item.title}\n{item.latest.text.removeprefix('```text')}"
    return normalised((text if is_output else without_boilerplate(text))[:_COMPARED])
