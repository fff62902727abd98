"""The public lessons sorted, grouped and linked for the site, in linear time."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from scar_tools.brain.access.public_view import PublicLesson, PublicView
from scar_tools.text.ids import path_id, slug

LEVELS = ("high", "medium", "low")
_NEIGHBOURS = 4
# A tag that more lessons than this share says little about any two of them.
_TELLING_TAG = 40
_LONGEST_SLUG = 80
# A confidence level that this share of the lessons have is not worth a mention in a list.
_USUAL_SHARE = 0.8


class Group(NamedTuple):
    slug: str
    name: str
    lessons: list[PublicLesson]


class Catalog:
    """Lists hold active lessons, best evidenced first. Retired ones keep only their own page."""

    def __init__(self, view: PublicView) -> None:
        self.records = view.records
        self.by_id = {lesson.id: lesson for lesson in view.lessons}
        newest = sorted(view.lessons, key=lambda lesson: lesson.created, reverse=True)
        self.newest = [lesson for lesson in newest if not lesson.retired]
        self.retired = [lesson for lesson in newest if lesson.retired]
        self.active = sorted(self.newest, key=_rank, reverse=True)
        self.rules = [lesson for lesson in self.active if lesson.is_rule]
        self.lessons = [lesson for lesson in self.active if not lesson.is_rule]
        self.categories = _groups(self.active, lambda lesson: [lesson.category])
        self.topics = _groups(self.active, lambda lesson: [lesson.topic])
        self.tags = _groups(self.active, lambda lesson: lesson.tags)
        self.shared_tags = [group for group in self.tags.values() if len(group.lessons) > 1]
        self.checked = [lesson for lesson in self.active if lesson.signature]
        self.ranked = len(set(map(_rank, self.active))) > 1
        self.levels = [
            Group(level, level, [each for each in self.active if level_of(each) == level])
            for level in LEVELS
        ]
        self.used_levels = [group for group in self.levels if group.lessons]
        usual = (g for g in self.used_levels if len(g.lessons) >= _USUAL_SHARE * len(self.active))
        self.usual_level = next((group.slug for group in usual), "")
        self._cited_by: dict[str, list[str]] = defaultdict(list)
        for lesson in self.active:
            for other in (*lesson.related, *lesson.members):
                self._cited_by[other].append(lesson.id)

    def tells_apart(self, groups: dict[str, Group]) -> bool:
        """Whether some lessons are in one of the groups and others are not."""
        return any(len(group.lessons) < len(self.active) for group in groups.values())

    def linked_pages(self, included: str) -> dict[str, str]:
        """The page for each id that a link may name, in a lesson of this `included` brain."""
        lessons = [lesson for lesson in self.by_id.values() if lesson.included == included]
        former = {path_id(old): lesson.page for lesson in lessons for old in lesson.aliases}
        return former | {path_id(lesson.id): lesson.page for lesson in lessons}

    def related(self, lesson: PublicLesson) -> list[PublicLesson]:
        """Return the lessons that it lists, those that list it, then those with its rarer tags."""
        shown = {lesson.id, *lesson.members}
        named = dict.fromkeys((*lesson.related, *self._cited_by.get(lesson.id, ())))
        ids = [other for other in named if other not in shown]
        shared: Counter[str] = Counter()
        for tag in lesson.tags:
            group = self.tags.get(group_slug(tag))
            if group and len(group.lessons) <= _TELLING_TAG:
                for other in group.lessons:
                    if other.id not in shown and other.id not in named:
                        shared[other.id] += 1000 // len(group.lessons)
        ids += [other for other, _ in shared.most_common(max(0, _NEIGHBOURS - len(ids)))]
        return [self.by_id[other] for other in ids]


@lru_cache(maxsize=1 << 16)
def group_slug(name: str) -> str:
    """A folder name for a tag or category, in which `c`, `c++` and `c#` stay apart."""
    short = slug(name.replace("+", " plus ").replace("#", " sharp "))
    if short and len(short.encode()) <= _LONGEST_SLUG:
        return short
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def level_of(lesson: PublicLesson) -> str:
    """The level of confidence to show. A provisional rule has none, as it is called a guess."""
    return "" if lesson.evidence.provisional else lesson.evidence.label


def _rank(lesson: PublicLesson) -> tuple[int, int, int]:
    return lesson.evidence.confidence, lesson.evidence.recurrence, lesson.evidence.weight


def _groups(
    lessons: list[PublicLesson], names: Callable[[PublicLesson], Iterable[str]]
) -> dict[str, Group]:
    groups: dict[str, Group] = {}
    for lesson in lessons:
        for key, name in {group_slug(name): name for name in names(lesson) if name}.items():
            groups.setdefault(key, Group(key, name, [])).lessons.append(lesson)
    return dict(sorted(groups.items(), key=lambda item: (-len(item[1].lessons), item[0])))
