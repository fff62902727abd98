"""Reranking keyword matches by the encoder. If it fails, keywords alone are used."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.progress import warn
from scar_tools.recall.document import passages
from scar_tools.recall.encoder import locations
from scar_tools.recall.index import IndexedLesson
from scar_tools.recall.keywords import Search
from scar_tools.text.vocabulary import talk_terms

if TYPE_CHECKING:
    from scar_tools.recall.encoder.vectors import Vectors

WHOLE_SHARE = 0.4
KEYWORD_SHARE = 0.7
SHORTLIST = 100  # lessons that are compared token by token
FEWEST_WORDS = 4  # a shorter task is similar to some lesson by chance
MOST_BEHIND = 0.15  # a lesson that only the encoder lets in must be this close to the best
HALF_TRUSTED_AT = 10_000  # terms in the brain; a small one lacks words of its own subject too


class Similarity(NamedTuple):
    whole: float
    by_token: float

    @property
    def value(self) -> float:
        return WHOLE_SHARE * self.whole + (1 - WHOLE_SHARE) * self.by_token


def combined(similarity: Similarity, keyword: float) -> float:
    return similarity.value + KEYWORD_SHARE * keyword


def doubt(search: Search) -> float:
    """The share of the task's words that the brain lacks: a sign of another subject."""
    unknown = len(search.unknown()) / max(1, len(search.words))
    return unknown * search.length / (search.length + HALF_TRUSTED_AT)


def says_enough(search: Search) -> bool:
    return len(set(search.query.subject) - talk_terms()) >= FEWEST_WORDS


class Reranker:
    """Keeps the encoder loaded, and loads it again when its files change."""

    def __init__(self, folder: str | None = None) -> None:
        self._folder = folder
        self._vectors: Vectors | None = None
        self._warned = ""

    def installed(self, brain: Brain) -> bool:
        return bool(self._folder) or locations.is_installed(brain.project)

    def prepare(
        self, brain: Brain, entries: Iterable[IndexedLesson], most: int | None = None
    ) -> bool:
        """Load the encoder and embed what is new, up to `most` lessons. True if it can be used."""
        texts = {
            entry.text_digest: lambda name=entry.id: passages(brain.lesson(name))
            for entry in entries
        }
        try:
            return self._loaded(brain).prepare(texts, most)
        except Exception as error:  # onnxruntime and tokenizers raise bare Exceptions
            self._warn_and_unload(error)
            return False

    def similarities(
        self, search: Search, scores: Mapping[int, float], texts: Mapping[int, int], floor: float
    ) -> dict[int, Similarity] | None:
        """Similarities of the lessons over `floor` and of the next best; None on failure."""
        sure = {number for number, score in scores.items() if score >= floor}
        numbers = sorted(sure | (search.informative() & scores.keys()))
        if not numbers or not self._vectors:
            return {}
        try:
            task = self._vectors.embed(search.query.text)
            values = self._vectors.whole(task, [texts[number] for number in numbers])
            whole = dict(zip(numbers, values, strict=True))
            numbers.sort(key=lambda number: -whole[number] - KEYWORD_SHARE * scores[number])
            return {
                number: Similarity(whole[number], self._vectors.by_token(task, texts[number]))
                for number in sure.union(numbers[:SHORTLIST])
            }
        except Exception as error:
            self._warn_and_unload(error)
            return None

    def _loaded(self, brain: Brain) -> "Vectors":
        from scar_tools.recall.encoder.locations import active_folder
        from scar_tools.recall.encoder.vectors import Vectors, model_stamp

        folder = self._folder or active_folder(brain.project)
        if not self._vectors or self._vectors.stamp != model_stamp(folder):
            self._vectors = Vectors(
                folder, None if self._folder else locations.vectors_file(brain.project)
            )
        return self._vectors

    def _warn_and_unload(self, error: Exception) -> None:
        self._vectors = None
        cause = f"the encoder does not work ({locations.reason(error)}); run `scar encoder install`"
        if isinstance(error, ImportError):
            cause = locations.NEEDS_EXTRA
        if cause != self._warned:
            warn(f"using keywords alone: {cause}, or run `scar encoder remove`")
        self._warned = cause
