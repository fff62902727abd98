"""The ids of private lessons and of records that a public lesson's own text names."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from scar_tools.brain.access.quotes import is_private_record
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.fields import text_of
from scar_tools.cores import spread
from scar_tools.findings import WARNING, Finding
from scar_tools.text.ids import path_id

_NAME = r"(?<![\w-])\w++(?:(?:-\w++)+(?:\.md\b)?|\.md\b)"


def private_ids(brain: Brain) -> set[str]:
    records = (
        name for name, facts in brain.records.items() if is_private_record(brain, facts.path)
    )
    return {name for name, facts in brain.lessons.items() if not facts.public}.union(records)


def named_in(text: str, ids: set[str], *, surely: bool = True) -> set[str]:
    """Those of `ids` that the text names. With `surely`, a bare `two-words` is prose."""
    return {
        name
        for found in re.finditer(rf"{_NAME}|(?<=`)\w+(?=`)", text)
        if (name := path_id(found[0])) in ids
        and (
            not surely
            or re.search(r"-.*-|\d|\.md$", found[0])
            or ("-" in name and text[max(0, found.start() - 1)] in "`[(/")
        )
    }


def mention_warnings(brain: Brain, only: Callable[[str], bool] | None = None) -> Iterator[Finding]:
    """A warning for each public lesson that names a private id. It does not repeat the id."""
    paths = (facts.path for facts in brain.own_lessons.values() if facts.public)
    public = {path: brain.layout.lessons[path] for path in filter(only, paths)}
    if not public or not (ids := private_ids(brain)):
        return

    id_of = cache(path_id)

    def candidates(path: str) -> tuple[str, ...]:
        facts = brain.lesson_files[path]
        words = [w for w in text_of(brain.read(path)).split() if "-" in w or ".md" in w]
        names = Counter(map(id_of, re.findall(_NAME, " ".join(words))))
        return tuple(names - Counter((*facts.records, *facts.related, *facts.members)))

    for path, names in brain.each("mentions", None, public, candidates, spread).items():
        if ids.isdisjoint(names):
            continue
        from scar_tools.brain.access.shared_details import published_text

        if named := named_in(published_text(brain.lesson(brain.lesson_files[path].id)), ids):
            lines = text_of(brain.tree.read(path)).split("\n")
            last = max((n for n, line in enumerate(lines, 1) if named_in(line, named)), default=1)
            problem = "this public lesson's text names a record or a private lesson"
            fix = "remove the id or path, or move it to `records` or `related`"
            yield Finding(path, last, "lint.private-id", WARNING, problem, fix)
