"""Ordering the relevant lessons by their evidence, and choosing which to give."""

import heapq
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property
from operator import itemgetter

from scar_tools.brain import learned
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.levels import INJECTED_FROM
from scar_tools.recall import noise_filter
from scar_tools.recall.answer import Card, Rating, Result
from scar_tools.recall.index import IndexedLesson, LessonIndex

NEARLY_AS_GOOD = 0.9  # the share of the best score that a second reminder needs
Roster = dict[int, IndexedLesson]  # by the lesson's number in the index


class Selector:
    """For one snapshot of a brain. The evidence is read only when some lesson is relevant."""

    def __init__(self, brain: Brain) -> None:
        self._brain = brain

    @cached_property
    def _ratings(self) -> dict[str, tuple[int, float, int, bool, int]]:
        """Each lesson's Rating as a plain tuple. A commit's are not kept, so `cards` adds those
        that it needs."""
        brain = self._brain
        if brain.tree.kind == "commit":
            return {}
        return brain.derived(
            "ratings",
            lambda: {name: Rating.of(found)[:] for name, found in brain.all_evidence.items()},
        )

    @cached_property
    def _noise_model(self) -> learned.Linear | None:
        return learned.linear(self._brain.project, noise_filter.NAME)

    def cards(
        self, index: LessonIndex, roster: Roster, relevance: Mapping[int, float]
    ) -> Iterator[tuple[int, Card]]:
        """Each lesson's number and rated card, by relevance times weight."""
        if self._brain.tree.kind == "commit":
            for name in {roster[number].id for number in relevance} - self._ratings.keys():
                self._ratings[name] = Rating.of(self._brain.evidence(name))
        for name, number in self._in_order(roster, relevance) if relevance else ():
            card = index.card(number).with_rating(Rating._make(self._ratings[name]))
            yield number, card.shown_to(Audience(self._brain))

    def _in_order(
        self, roster: Roster, relevance: Mapping[int, float]
    ) -> Iterator[tuple[str, int]]:
        """Ids and numbers. Of thousands, only those that could come next are looked up."""
        ratings = self._ratings
        most_weight = max(map(itemgetter(1), ratings.values()))
        queue: list[tuple[float, str, int]] = []
        for number in sorted(relevance, key=relevance.__getitem__, reverse=True):
            best_left = round(max(0.0, relevance[number]) * most_weight, 6)
            while queue and -queue[0][0] > best_left:
                yield heapq.heappop(queue)[1:]
            name = roster[number].id
            heapq.heappush(queue, (-round(relevance[number] * ratings[name][1], 6), name, number))
        yield from (entry[1:] for entry in sorted(queue))

    def choose(
        self,
        ranked: Iterable[Result],
        limit: int,
        unasked: bool,
        told: Container[str],
        accept: Callable[[Result], bool] | None,
    ) -> tuple[list[Result], list[Result]]:
        """The results to give, and those that were muted. `Recaller.recall` has the rules."""
        results: list[Result] = []
        muted: list[Result] = []
        least = 0.0
        for result in ranked:
            if len(results) >= limit:
                break
            if result.score < least and not result.by_author:
                continue
            if (
                (unasked and self._is_unwanted(result))
                or noise_filter.is_noise(self._noise_model, result.features)
                or (accept and not accept(result))
            ):
                muted.append(result)
                continue
            if unasked:
                least = max(least, NEARLY_AS_GOOD * result.score)
            if result.card.id not in told:
                results.append(result)
        return results, muted

    def _is_unwanted(self, result: Result) -> bool:
        """Whether votes or weak evidence keep a relevant lesson from being a reminder."""
        settings = self._brain.settings.recall
        rating = Rating._make(self._ratings[result.card.id])
        if rating.confidence < INJECTED_FROM or rating.noise_marks >= settings.noise_marks:
            return True
        return result.score < settings.reminder_floor and not result.by_author
