"""Recall: the few lessons that bear on a task, or silence."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from scar_tools.access.scope import Audience
from scar_tools.brain import learned
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.evidence.score import INJECTED_FROM
from scar_tools.findings import Finding
from scar_tools.progress import warn
from scar_tools.recall import noise_filter
from scar_tools.recall.answer import Answer, Rating, Result
from scar_tools.recall.encoder.rerank import Reranker
from scar_tools.recall.index import IndexedLesson, StoredIndex
from scar_tools.recall.keywords import FEW, Search
from scar_tools.recall.query import NO_FILTERS, Filters, Query, parse
from scar_tools.recall.render import fit
from scar_tools.recall.scoring import Scoring
from scar_tools.recall.store import Store, StoreFile
from scar_tools.settings.load import read_settings

_PROBLEMS_SHOWN = 3
Roster = dict[int, IndexedLesson]  # by the lesson's number in the index


class _Request(NamedTuple):
    query: Query
    limit: int
    budget: int
    filters: Filters
    accept: Callable[[Result], bool]
    explain: bool


class Recaller:
    """Answers recalls. It may be kept and reused, from one thread at a time. It logs nothing.

    With `watch`, each recall after the first looks at the working copy again, and `brain` is the
    snapshot that the last one used. `encoder_folder` tries out a model other than the installed
    one. `max_to_embed` is the most lessons that one recall may stop to embed; while more are
    waiting, it answers by keywords.
    """

    def __init__(
        self,
        brain: Brain,
        *,
        watch: bool = True,
        encoder: bool = True,
        encoder_folder: str | None = None,
        max_to_embed: int | None = None,
    ) -> None:
        self.brain = brain
        self._watch = watch
        self._used = False
        self._reranker = Reranker(encoder_folder) if encoder else None
        self._max_to_embed = max_to_embed
        self._file = StoreFile(short_wait=max_to_embed is not None)
        self._reported: list[Any] = []
        self._remembered: dict[str, Any] = {}  # of this snapshot

    def recall(
        self,
        task: str,
        *,
        limit: int | None = None,
        budget: int | None = None,
        filters: Filters = NO_FILTERS,
        inject: bool = False,
        accept: Callable[[Result], bool] | None = None,
        explain: bool = False,
    ) -> Answer:
        """The lessons relevant to `task`. With filters and no task, all that pass the filters.

        `inject` is for text that nobody asked for, and mutes lessons under a confidence of 0.3.
        A result that the noise filter or `accept` declines is muted too, and the next best takes
        its place.
        """

        def accepted(result: Result) -> bool:
            doubtful = inject and result.card.confidence < INJECTED_FROM
            model = self._once(
                "noise", lambda: learned.linear(self.brain.project, noise_filter.NAME)
            )
            if doubtful or noise_filter.is_noise(model, result.features):
                return False
            return accept is None or accept(result)

        self._refresh()
        settings = self.brain.settings
        limit = settings.recall.limit if limit is None else limit
        budget = settings.budgets.recall if budget is None else budget
        request = _Request(parse(task), limit, budget, filters, accepted, explain)
        return self._file.use(self._path(), lambda store: self._answer(store, request))

    def prepare(self) -> bool:
        """Do now the indexing and embedding that a recall would. True if the encoder is ready."""
        self._refresh()
        return self._file.use(self._path(), lambda store: self._embed(self._roster(store)))

    def _path(self) -> str | None:
        return self.brain.cache.file("recall.sqlite")

    def _refresh(self) -> None:
        if self._watch and self._used:
            project = self.brain.project
            project = project._replace(settings=read_settings(project.root))
            self.brain = Brain(project, cache=self.brain.cache)
            self._remembered = {}
        self._used = True

    def _once(self, name: str, compute: Callable[[], Any]) -> Any:
        if name not in self._remembered:
            self._remembered[name] = compute()
        return self._remembered[name]

    def _stamp(self) -> int:
        files = self.brain.layout.lessons
        return int(self._once("stamp", lambda: digest((files, self.brain.settings.categories))))

    def _roster(self, store: Store) -> Roster:
        """Bring the index up to date, and return the entries that may be served here."""
        while True:
            with store.transaction():
                if store.get("stamp") == self._stamp():
                    rows: dict[int, Any] = store.need("roster")
                    self._report(store.need("problems"))
                    break
            from scar_tools.recall.update import update

            update(store, self.brain, self._stamp())
        hidden = Audience(self.brain).withheld
        entries = zip(rows, map(IndexedLesson._make, rows.values()), strict=True)
        return {number: entry for number, entry in entries if entry.id not in hidden}

    def _report(self, problems: list[Any]) -> None:
        if problems and problems != self._reported:
            # A file's name could identify another client.
            shown = [] if Audience(self.brain).restricted else problems[:_PROBLEMS_SHOWN]
            for problem in map(Finding._make, shown):
                warn(f"not searched: {problem.path}:{problem.line}: {problem.message}")
            if rest := len(problems) - len(shown):
                warn(f"not searched: {rest} unreadable files; run `scar lint` in the brain")
        self._reported = problems

    def _embed(self, roster: Roster) -> bool:
        brain, reranker = self.brain, self._reranker
        if not (reranker and brain.settings.recall.encoder and reranker.installed(brain)):
            return False
        return reranker.prepare(brain, roster.values(), self._max_to_embed)

    def _answer(self, store: Store, request: _Request) -> Answer:
        while True:
            roster = self._roster(store)
            # Embedding may take a minute, so it holds no lock; the index may move on meanwhile.
            encoded = bool(request.query.subject) and self._embed(roster)
            with store.transaction():
                if store.get("stamp") == self._stamp():
                    return self._decide(store, roster, request, encoded)

    def _decide(self, store: Store, roster: Roster, request: _Request, encoded: bool) -> Answer:
        scoring = self._score(store, roster, request, encoded)
        bearing = scoring.bearing()
        results: list[Result] = []
        muted: list[Result] = []
        for result in self._ranked(store, roster, scoring, bearing):
            if len(results) >= request.limit:
                break
            (results if request.accept(result) else muted).append(result)
        others = scoring.relevance() if request.explain else {}
        others = {number: value for number, value in others.items() if number not in bearing}
        near = list(islice(self._ranked(store, roster, scoring, others), FEW))
        kept, cut, text, tokens = fit(results, request.budget)
        if kept:
            silence = ""
        elif cut:
            silence = "The token budget is too small for any result."
        else:
            silence = "Every lesson that bears on it was muted." if muted else scoring.why_silent()
        unknown, used = scoring.search.unknown(), scoring.similarities is not None
        task = request.query.text
        return Answer(task, kept, text, tokens, cut, muted, near, unknown, silence, used)

    def _score(self, store: Store, roster: Roster, request: _Request, encoded: bool) -> Scoring:
        filters, settings = request.filters, self.brain.settings.recall
        lengths = {
            number: entry.length
            for number, entry in roster.items()
            if filters.status in (entry.status, "all")
        }
        search = Search(request.query, StoredIndex(store), lengths)
        listing = filters != NO_FILTERS and not request.query.text.strip()
        scores = dict.fromkeys(lengths, 1.0) if listing else search.scores()
        if filters.by_facet:
            facets = store.need("facets")
            scores = {n: score for n, score in scores.items() if filters.admits(facets[n])}
        similarities = None
        if encoded and self._reranker:
            texts = {number: roster[number].text_digest for number in scores}
            similarities = self._reranker.similarities(search, scores, texts, settings.floor)
        return Scoring(search, scores, similarities, settings)

    def _ranked(
        self, store: Store, roster: Roster, scoring: Scoring, relevance: dict[int, float]
    ) -> Iterator[Result]:
        if not relevance:  # then the evidence need not be looked at
            return
        ratings = self._once("ratings", lambda: _ratings(self.brain))
        ids = {number: roster[number].id for number in relevance}
        rated = {number: Rating._make(ratings[name]) for number, name in ids.items()}
        order = sorted(ids, key=lambda n: (-round(relevance[n] * rated[n].weight, 6), ids[n]))
        best = max(relevance.values())
        for rank, number in enumerate(order, start=1):
            card = StoredIndex(store).card(number).with_rating(rated[number])
            if Audience(self.brain).restricted:  # where an import came from may name another client
                card = card._replace(source="", path="")
            yield scoring.result(number, card, relevance[number], rank, best)


def _ratings(brain: Brain) -> dict[str, tuple[int, float, int, bool]]:
    """Each lesson's Rating as a plain tuple."""

    def compute() -> dict[str, tuple[int, float, int, bool]]:
        return {name: Rating.of(brain.evidence(name))[:] for name in brain.lessons}

    return brain.derived("ratings", compute)
