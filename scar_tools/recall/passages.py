"""The text of a lesson that the encoder reads."""

import re

from scar_tools.brain.model import Lesson

_BODY_PASSAGES = 2  # a third found nothing more
_PASSAGE_WORDS = 110


def passages(lesson: Lesson) -> list[str]:
    """The frontmatter's prose, then the opening of the body under the title, without code."""
    parts = (
        lesson.title,
        *lesson.triggers,
        lesson.mechanism,
        lesson.action,
        ", ".join(lesson.tags),
    )
    prose = _opening_words(lesson.body, _BODY_PASSAGES * _PASSAGE_WORDS)
    body = [
        " ".join(prose[at : at + _PASSAGE_WORDS]) for at in range(0, len(prose), _PASSAGE_WORDS)
    ]
    return [". ".join(filter(None, parts)), *(f"{lesson.title}. {text}" for text in body)]


def _opening_words(markdown: str, count: int) -> list[str]:
    """A rough reading is enough here, and spares a cache update the import of a parser."""
    found: list[str] = []
    in_code = False
    for line in markdown.splitlines():
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        elif not in_code and not line.startswith("#"):
            found += re.sub(r"[`*|>]", "", line).split()
        if len(found) >= count:
            break
    return found[:count]
