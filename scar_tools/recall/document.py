"""One lesson as the keyword index sees it. Nothing here depends on any other lesson."""

import re
from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from scar_tools.text.vocabulary import EMPTY_WORDS, content, keys
from scar_tools.text.words import words

if TYPE_CHECKING:
    from scar_tools.brain.formats.model import Lesson

HEADLINE_WEIGHT = 3
MOST_COUNTED = 31  # BM25 has long saturated by then
LONGEST_PHRASE = 8  # a longer trigger is a sentence, which its words find well enough
# A posting is one number: the lesson's number, the term's count, and a bit for the headline.
NUMBER_SHIFT = 6
_BODY_PASSAGES = 2  # a third found nothing more
_PASSAGE_WORDS = 110


class Phrase(NamedTuple):
    """A trigger, or else a tool or task type, as terms that a task must have close together."""

    terms: tuple[str, ...]
    is_trigger: bool


class TermCounts(NamedTuple):
    entries: dict[str, int]  # for each term, its posting less the lesson's number
    length: int
    phrases: tuple[Phrase, ...]


class LessonTerms(NamedTuple):
    """What changed code is matched against."""

    entries: dict[str, int]
    subject: tuple[str, ...]  # the terms of the title and tags
    pairs: tuple[str, ...]  # the title's word pairs, and dotted names in the other short fields


def analyse(lesson: "Lesson") -> TermCounts:
    """Count the terms of the published keys. The headline is the title, triggers and tags."""
    context = (*lesson.tools, *lesson.task_types)
    headline = (lesson.title, *lesson.triggers, *lesson.tags)
    rest = (lesson.mechanism, lesson.action or lesson.summary, *context, lesson.body)
    entries, length = term_entries("\n".join(headline), "\n".join(rest))
    phrases = [Phrase(tuple(keys(text)), True) for text in lesson.triggers]
    phrases += [Phrase(tuple(keys(text)), False) for text in context]
    usable = (phrase for phrase in phrases if 0 < len(phrase.terms) <= LONGEST_PHRASE)
    return TermCounts(entries, length, tuple(dict.fromkeys(usable)))


def lesson_terms(lesson: "Lesson", counts: TermCounts) -> LessonTerms:
    subject = tuple(term for term in _counts(lesson.title, *lesson.tags) if not term.isdigit())
    prose = " ".join((*lesson.triggers, lesson.mechanism, lesson.action))
    dotted = re.findall(r"\b\w{2,40}(?:(?:\.|::)\w{2,40})+", prose)
    pairs = tuple({pair: 0 for text in (lesson.title, *dotted) for pair in _word_pairs(text)})
    return LessonTerms(counts.entries, subject, pairs)


def term_entries(headline: str, rest: str) -> tuple[dict[str, int], int]:
    """Each term's posting less the lesson's number, and the lesson's length in terms."""
    in_headline, counts = _counts(headline), _counts(rest)
    for term, count in in_headline.items():
        counts[term] = counts.get(term, 0) + HEADLINE_WEIGHT * count
    entries = {t: (n if n < MOST_COUNTED else MOST_COUNTED) << 1 for t, n in counts.items()}
    for term in in_headline:
        entries[term] |= 1
    return entries, sum(counts.values())


def _word_pairs(text: str) -> list[str]:
    """Each two neighbouring words, in lower case, unless either is a stop word or a number."""
    found = [w if w not in EMPTY_WORDS and not w.isdigit() else "" for w in words(text.lower())]
    return [f"{one} {other}" for one, other in pairwise(found) if one and other]


def names(lesson: "Lesson") -> list[str]:
    """The exact names that find the lesson: its id and aliases, with and without a date."""
    whole = [as_name(name) for name in (lesson.id, *lesson.aliases)]
    date = r"[0-9]{4}-?[0-9]{2}-?[0-9]{2}"
    undated = [re.sub(f"^{date}-|-{date}$", "", name) for name in whole]
    return [name for name in dict.fromkeys([*whole, *undated]) if name]


def as_name(text: str) -> str:
    """An id, a file's name or its path, in the one spelling that `names` uses."""
    text = text.strip().lower()
    if text.endswith(".md") and " " not in text:
        text = text[:-3].replace("\\", "/").rpartition("/")[2]
    return "-".join(word for word in words(text.replace("_", " ")))


def _counts(*texts: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word, uses in Counter(words("\n".join(texts))).items():
        for _, term in content(word):
            counts[term] = counts.get(term, 0) + uses
    return counts


def passages(lesson: "Lesson") -> list[str]:
    """The frontmatter's prose, then the opening of the body under the title, without code."""
    parts = (
        lesson.title,
        *lesson.triggers,
        lesson.mechanism,
        lesson.action or lesson.summary,
        ", ".join(lesson.tags),
    )
    prose = _opening_words(lesson.body, _BODY_PASSAGES * _PASSAGE_WORDS)
    body = [
        " ".join(prose[at : at + _PASSAGE_WORDS]) for at in range(0, len(prose), _PASSAGE_WORDS)
    ]
    return [". ".join(filter(None, parts)), *(f"{lesson.title}. {text}" for text in body)]


def _opening_words(markdown: str, count: int) -> list[str]:
    """The first `count` words outside code and headings. No parser is imported, for speed."""
    found: list[str] = []
    in_code = False
    for line in markdown.splitlines():
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        elif line and not in_code and not line.startswith("#"):
            found += re.sub("[`*|>]", "", line).split()
            if len(found) >= count:
                break
    return found[:count]
