"""A task, read once into what the ranking asks of it."""

import re
from typing import NamedTuple

from scar_tools.recall.document import as_name
from scar_tools.recall.vocabulary import content, keys, talk_terms
from scar_tools.text.words import words

LONGEST_QUERY = 2000


class Query(NamedTuple):
    text: str
    name: str  # the text as an id
    spelling: dict[str, str]  # each distinct term in order, with the word that first gave it
    places: dict[str, list[int]]  # where each term stands, counting words that mean something
    subject: list[str]  # the terms that spell the task out; none if it is all talk
    is_search: bool  # one or two words: someone is looking a lesson up


def parse(task: str) -> Query:
    text = task[:LONGEST_QUERY]
    if "\x1b" in text:  # a pasted error's colour codes would stick to its words
        text = re.sub(r"\x1b\[[0-9;]*m", "", text)
    spelling: dict[str, str] = {}
    places: dict[str, list[int]] = {}
    for place, pieces in enumerate(filter(None, map(content, words(text)))):
        for piece, term in pieces:
            spelling.setdefault(term, piece)
            places.setdefault(term, []).append(place)
    subject = keys(text)
    if talk_terms().issuperset(subject):
        subject = []
    return Query(text, as_name(text), spelling, places, subject, len(text.split()) <= 2)
