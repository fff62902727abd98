"""Proposals about tags that only one lesson has, and so lead nowhere."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from scar_tools.brain.model import Lesson
from scar_tools.brain.writer import Writer
from scar_tools.care.proposal import Proposal
from scar_tools.care.survey import Survey

_NAMED = 20
_NOT_PLURALS = ("https", "windows", "rails", "pandas", "teams", "news", "actions", "sftps", "ftps")


def tags_used_once(survey: Survey) -> Iterator[Proposal]:
    """Another spelling of a tag is merged into it. Whether to drop a tag is for a person."""
    users: dict[str, list[Lesson]] = {}
    for lesson, _ in survey.active:
        for tag in lesson.tags:
            users.setdefault(tag, []).append(lesson)
    uses = Counter({tag: len(lessons) for tag, lessons in users.items()})
    spellings: dict[str, list[str]] = {}
    for tag in sorted(users, key=lambda tag: (-uses[tag], tag != tag.lower(), len(tag), tag)):
        spellings.setdefault(_spelling(tag), []).append(tag)
    lone = []
    for usual, *others in spellings.values():
        if not others and uses[usual] == 1:
            lone.append(usual)
        for tag in (tag for tag in others if uses[tag] == 1):
            lesson = users[tag][0]
            reason = f"the tag `{tag}` is used once, and is a spelling of `{usual}`"
            # It differs only in case, separators or a final s, so it tells nothing new.
            change = partial(_rename, lesson.path, tag, usual)
            yield Proposal((lesson.id,), reason, f"write it as `{usual}`", change)
    if lone:
        named = ", ".join(f"`{tag}`" for tag in sorted(lone)[:_NAMED])
        more = f" and {len(lone) - _NAMED} more" * (len(lone) > _NAMED)
        yield Proposal(
            tuple(sorted({users[tag][0].id for tag in lone})),
            f"{len(lone)} of {len(users)} tags are used once: {named}{more}",
            "replace each with a tag that other lessons have, or make it a trigger",
        )


def _spelling(tag: str) -> str:
    bare = re.sub(r"(?<!\d)[\s_-]+|[\s_-]+(?!\d)", "", tag.casefold().lstrip("#"))
    if len(bare) < 5 or bare in _NOT_PLURALS or bare.endswith("ss"):
        return bare
    return re.sub(r"ies$", "y", bare).removesuffix("s")


def _rename(path: str, old: str, new: str, writer: Writer) -> None:
    tags = [new if tag == old else tag for tag in writer.brain.lesson(path).tags]
    writer.edit(path, {"tags": list(dict.fromkeys(tags))})
