"""Matching entries to the files that earlier imports wrote, and choosing ids for new ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.details import split_details
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.importers.entry import Entry
from scar_tools.capture.importers.stamps import Stamp, digest, stamp_in, written_digest
from scar_tools.errors import Malformed
from scar_tools.privacy.credentials import redact
from scar_tools.text.decode import Undecodable, decode
from scar_tools.text.ids import path_id, short_slug
from scar_tools.text.similarity import similarity, vocabulary

_REWORDED = 0.7
_MOST_COMPARISONS = 250_000


class EarlierImport(NamedTuple):
    """A brain file that an import wrote."""

    path: str
    stamp: Stamp
    edited: bool
    scope: str = ""


HasMoved = Callable[[str, str], bool]  # whether a source, with the digest of its place, is gone


@dataclass(eq=False)
class ImportItem:
    """One lesson or record to import."""

    model: Lesson | Record
    source: str
    entry: str
    stamp: Stamp
    cites: "ImportItem | None" = None
    earlier: EarlierImport | None = None
    records: list["ImportItem"] = field(default_factory=list)  # those that another brain cites
    id: str = field(default="", init=False)
    scope: str = field(default="", init=False)

    @property
    def layer(self) -> str:
        return "lesson" if isinstance(self.model, Lesson) else "record"


_Group = tuple[list[ImportItem], list[EarlierImport]]


def items_of(entry: Entry, source: str, place: str) -> list[ImportItem]:
    found: list[ImportItem] = []
    for model in (entry.record, entry.lesson):
        if model is None:
            continue
        # Only what is set counts, so that a key added to the model later changes no digest.
        stated = [(k, v) for k, v in model._asdict().items() if v and k not in ("id", "source")]
        stamp = Stamp(place, digest(entry.key), digest(repr(stated)), "")
        found.append(ImportItem(model, source, entry.key, stamp, found[0] if found else None))
    return found


def assign(
    items: list[ImportItem], writer: Writer, has_moved: HasMoved
) -> list[tuple[Lesson, ImportItem]]:
    """Give each item the file that it was imported as before, or else a free id.

    Return the earlier lessons that an item replaces, because their source is now cut otherwise.
    """
    brain = writer.brain
    for layer in ("record", "lesson"):
        own, earlier = [item for item in items if item.layer == layer], list(_earlier(brain, layer))
        _pair_by_scope(own, earlier, brain, has_moved)
        used = {path_id(path) for path in brain.layout.records} if layer == "record" else set()
        for item in own:
            if item.earlier:
                item.id = path_id(item.earlier.path)
                continue
            free = (name for name in _names(item, writer) if name not in used)
            item.id = next(n for n in free if layer == "record" or not writer.is_taken(n))
            used.add(item.id)
    return list(_replaced(own, earlier, brain))


def _replaced(
    items: list[ImportItem], earlier: list[EarlierImport], brain: Brain
) -> Iterator[tuple[Lesson, ImportItem]]:
    """Yield each lesson left unmatched that holds, or is part of, a new text from its source."""
    fresh = defaultdict(list)
    for item in items:
        if not item.earlier or item.earlier.stamp.content != item.stamp.content:
            fresh[item.stamp.file, item.scope].append(item)
    taken = {item.earlier for item in items}
    for one in (one for one in earlier if one not in taken and not one.edited):
        others = fresh[one.stamp.file, one.scope]
        old = brain.reader.lesson(one.path)[0] if others else None
        if old and old.status != "retired" and (text := _letters(old)):
            told = ((new, _letters(new.model), new.cites) for new in others)
            hold = (
                new
                for new, own, record in told
                if text in own + _letters(record.model if record else None) or (own and own in text)
            )
            yield from ((old, new) for new in islice(hold, 1))


def _letters(model: Lesson | Record | None) -> str:
    return re.sub(r"[\W_]+", "", split_details(model.body)[0]) if model else ""


def read_text(brain: Brain, path: str) -> str:
    try:
        return decode(brain.tree.read(path))
    except (Malformed, Undecodable):
        return ""


def _earlier(brain: Brain, layer: str) -> Iterator[EarlierImport]:
    files = brain.record_files if layer == "record" else brain.lesson_files
    for path, facts in files.items():
        hidden = Audience(brain).restricted and facts.scope != brain.project.scope
        text = "" if hidden else read_text(brain, path)
        if stamp := stamp_in(text):
            edited = stamp.written != written_digest(text) or brain.layout.is_rule(path)
            yield EarlierImport(path, stamp, edited, facts.scope)


def _pair_by_scope(
    items: list[ImportItem], earlier: list[EarlierImport], brain: Brain, has_moved: HasMoved
) -> None:
    """Match items to their own scope's files. A source that ever had a scope keeps it."""
    known = {one.stamp.file: one.scope for one in earlier if one.scope}
    for item in items:
        item.scope = item.scope or known.get(item.stamp.file, "")
    for scope in sorted({item.scope for item in items}):
        own = [item for item in items if item.scope == scope]
        places, taken = {item.stamp.file for item in own}, {item.earlier for item in items}
        files = [
            one
            for one in earlier
            if one not in taken
            and (one.scope == scope or (not one.scope and one.stamp.file in places))
        ]
        _pair(own, files, brain, has_moved)


def _pair(
    items: list[ImportItem], earlier: list[EarlierImport], brain: Brain, has_moved: HasMoved
) -> None:
    """Match items to earlier files, by the strongest evidence first. Each file is matched once."""
    left = dict.fromkeys(earlier)

    def groups(key: Callable[[Stamp], object]) -> Iterator[_Group]:
        grouped: dict[object, _Group] = defaultdict(lambda: ([], []))
        for item in (item for item in items if not item.earlier):
            grouped[key(item.stamp)][0].append(item)
        for one in left:
            grouped[key(one.stamp)][1].append(one)
        return (group for group in grouped.values() if all(group))

    def give(pairs: Iterator[tuple[ImportItem, EarlierImport]]) -> None:
        for item, one in pairs:
            if not item.earlier and one in left:
                item.earlier = one
                del left[one]

    for same in (lambda s: s[:3], lambda s: (s.file, s.content), lambda s: s.content):
        for new, old in groups(same):
            give(zip(new, old, strict=False))
    for new, old in groups(lambda s: (s.file, s.key)):
        give(_most_alike(new, old, brain, 0))
    for new, old in groups(lambda s: s.file):
        give(_most_alike(new, old, brain, _REWORDED))
    # An entry that has left its file may have gone to another, and been edited on the way.
    if new := [item for item in items if not item.earlier]:
        places = {item.stamp.file for item in items}
        sources = ((one, kept.source) for one in left if (kept := stored(brain, one)))
        gone = [o for o, at in sources if o.stamp.file in places or has_moved(at, o.stamp.file)]
        give(_most_alike(new, gone, brain, _REWORDED))
    _pair_with_originals(items, brain)


def _most_alike(
    new: list[ImportItem], old: list[EarlierImport], brain: Brain, least: float
) -> Iterator[tuple[ImportItem, EarlierImport]]:
    if not 0 < len(new) * len(old) <= _MOST_COMPARISONS:
        return iter(())
    olds = [_words(stored(brain, one)) for one in old]
    scores = [
        (-similarity(words, other), n, o)
        for n, words in enumerate(_words(item.model) for item in new)
        for o, other in enumerate(olds)
    ]
    return ((new[n], old[o]) for score, n, o in sorted(scores) if -score >= least)


def stored(brain: Brain, earlier: EarlierImport) -> Lesson | Record | None:
    is_record = earlier.path in brain.record_files
    return (brain.reader.record if is_record else brain.reader.lesson)(earlier.path)[0]


def _words(model: Lesson | Record | None) -> frozenset[str]:
    text = f"{model.title}\n{model.body}" if model else ""
    return vocabulary(split_details(text)[0])


def _pair_with_originals(items: list[ImportItem], brain: Brain) -> None:
    """Match exported lessons to their originals, when an export is imported into its own brain."""
    for item in items:
        model = item.model
        if not item.earlier and isinstance(model, Lesson) and item.entry == model.id:
            facts = brain.lessons.get(model.id)
            own = brain.reader.lesson(facts.path)[0] if facts else None
            is_same = own and (own.title, own.action) == (model.title, model.action)
            if own and is_same and own.body.split() == model.body.split():
                item.earlier = EarlierImport(own.path, item.stamp, True, item.scope)


def _names(item: ImportItem, writer: Writer) -> Iterator[str]:
    """Ids to try. None is random, so a dry run shows the real ones."""
    model = item.model
    wanted = redact(model.id)  # as a slug, one in a file name would pass the write path
    if isinstance(model, Record):
        name = "-".join(filter(None, [model.date, short_slug(wanted, 40)])) or "record"
    else:
        from_title = model.id == model.title or not wanted.isascii()
        name = short_slug(writer.without_terms(wanted), 50 if from_title else 120) or "lesson"
        yield name
    seed = "".join(item.stamp)
    while True:
        seed = digest(seed)
        yield f"{name}-{seed[:6]}"
