"""Deciding from the scores which lessons are relevant, and why none is."""

from collections.abc import Mapping
from typing import NamedTuple

from scar_tools.brain.settings.tables import RecallSettings
from scar_tools.recall.answer import Card, Result
from scar_tools.recall.encoder import rerank
from scar_tools.recall.encoder.rerank import Similarity
from scar_tools.recall.keywords import Search


class Scoring(NamedTuple):
    search: Search
    keyword: dict[int, float]  # for the lessons that match and that the filters admit
    similarities: dict[int, Similarity] | None  # None without the encoder
    settings: RecallSettings

    def relevance(self) -> dict[int, float]:
        if self.similarities is None:
            return self.keyword
        return {n: rerank.combined(s, self.keyword[n]) for n, s in self.similarities.items()}

    def bearing(self) -> dict[int, float]:
        """The relevance of each lesson that bears on the task. Weight is not used."""
        relevance, floor = self.relevance(), self.settings.floor
        least = float("inf")
        if self.similarities and rerank.says_enough(self.search):
            least = max(self.encoder_floor(), max(relevance.values()) - rerank.MOST_BEHIND)
        return {n: v for n, v in relevance.items() if self.keyword[n] >= floor or v >= least}

    def encoder_floor(self) -> float:
        return self.settings.encoder_floor + rerank.doubt(self.search)

    def result(self, number: int, card: Card, relevance: float, rank: int, best: float) -> Result:
        search = self.search
        matched = search.matched(number)
        similarity = (self.similarities or {}).get(number, Similarity(0.0, 0.0))
        features: Mapping[str, float] = {
            **search.match(number)._asdict(),
            "keyword": self.keyword.get(number, 0.0),
            "encoder": self.similarities is not None,
            "similarity": similarity.value,
            "doubt": rerank.doubt(search),
            "relevance": relevance,
            "behind_best": best - relevance,
            "rank": rank,
            "weight": card.weight,
            "confidence": card.confidence / 100,
            "recurrence": card.failures,
            "rule": card.label.endswith("rule"),
            "matched_words": len(matched),
            "task_words": len(search.words),
            "lessons": search.lessons,
        }
        rounded = {name: round(float(value), 4) for name, value in features.items()}
        return Result(card, relevance * card.weight, matched, rounded)

    def why_silent(self) -> str:
        """A sentence that says why no lesson is relevant. Call it only when none is."""
        if not self.search.lessons:
            return "There are no lessons to search."
        if not self.search.words:
            return "The task has no word to search for."
        if not any(word.gains for word in self.search.words.values()):
            return "No lesson has any word of the task."
        if not self.keyword:
            return "The filters leave out every lesson that has a word of the task."
        reason = (
            f"No lesson covers enough of the task to reach the floor of {self.settings.floor:g}"
        )
        if self.similarities is None:
            return f"{reason}."
        if not rerank.says_enough(self.search):
            return f"{reason}, and the task is too short for the encoder to judge."
        return f"{reason}, nor a relevance of {self.encoder_floor():.3f} with the encoder."
