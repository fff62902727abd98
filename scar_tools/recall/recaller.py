"""Recall: the few lessons that bear on a task, or silence."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.settings.load import read_settings
from scar_tools.files import below
from scar_tools.findings import Finding
from scar_tools.progress import warn
from scar_tools.recall.answer import Answer, Card, Result
from scar_tools.recall.index import IndexedLesson, LessonIndex, StoredIndex
from scar_tools.recall.keywords import FEW, Search
from scar_tools.recall.query import NO_FILTERS, Filters, Query, parse
from scar_tools.recall.render import fit
from scar_tools.recall.scoring import Scoring
from scar_tools.recall.selection import Roster, Selector
from scar_tools.recall.store import Store, StoreFile
from scar_tools.recall.work import Work, without_lines
from scar_tools.text.vocabulary import talk_terms

if TYPE_CHECKING:
    from scar_tools.recall.encoder.rerank import Reranker
    from scar_tools.recall.reminders import WorkScoring

MOST_REMINDERS = 2
MOST_ALSO = 5
_ALSO_WORDS = 3  # a task with fewer words that are not conversation gets no `also`
_PROBLEMS_SHOWN = 3


class _Request(NamedTuple):
    work: Work
    query: Query
    limit: int
    budget: int
    filters: Filters
    accept: Callable[[Result], bool] | None
    explain: bool
    unasked: bool
    told: Container[str]


class Recaller:
    """Answers recalls. It may be kept and reused, from one thread at a time. It logs nothing.

    With `watch`, each recall after the first looks at the working copy again, and `brain` is the
    snapshot that the last one used. `encoder_folder` tries out a model other than the installed
    one. `max_to_embed` is the most lessons that one recall may stop to embed; while more are
    waiting, it answers by keywords. With it, as in a hook, git is not asked about stale files.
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
        self._may_encode, self._encoder_folder = encoder, encoder_folder
        self._max_to_embed = max_to_embed
        self._file = StoreFile(short_wait=max_to_embed is not None)
        self._reported: list[Any] = []
        self._remembered: dict[str, Any] = {}  # of this snapshot

    def recall(
        self,
        work: Work | str,
        *,
        limit: int | None = None,
        budget: int | None = None,
        filters: Filters = NO_FILTERS,
        unasked: bool = False,
        told: Container[str] = (),
        accept: Callable[[Result], bool] | None = None,
        explain: bool = False,
    ) -> Answer:
        """The lessons relevant to a task or a change. With only filters, all that pass them.

        `unasked` gives reminders: only what is worth an interruption, and never a lesson that is
        doubtful or marked as noise. Those, and results that the noise filter or `accept` declines,
        are muted, and the next best takes their place. A lesson whose id is in `told` is left out
        too, but no weaker one takes its place.
        """
        self._refresh()
        settings = self.brain.settings
        if limit is None:
            limit = min(settings.recall.limit, MOST_REMINDERS) if unasked else settings.recall.limit
        budget = settings.budgets.recall if budget is None else budget
        work = Work(work) if isinstance(work, str) else work
        if work.files:  # a lesson's own text would match it
            project = self.brain.project
            own = below(project.location(settings.paths.brain), project.code_root)
            work = without_lines(work, own) if own else work
        query = parse(work.task)
        request = _Request(work, query, limit, budget, filters, accept, explain, unasked, told)
        if self.brain.tree.kind == "commit" and not os.path.exists(self._path() or ""):
            return self._answer_once(request)
        return self._file.use(self._path(), lambda store: self._answer(store, request))

    def look_up_files(self) -> None:
        """Read from history what became of the files that lessons name, for hooks to use."""
        from scar_tools.recall.stale import MissingFiles

        def names(store: Store) -> list[str]:
            roster = self._roster(store)
            with store.transaction():
                index = StoredIndex(store)
                return [name for number in roster for name in index.card(number).files]

        MissingFiles(self.brain).keep_up(self._stamp(), lambda: self._file.use(self._path(), names))

    def prepare(self) -> bool:
        """Do now the indexing and embedding that a recall would. True if the encoder is ready."""
        self._refresh()
        return self._file.use(self._path(), lambda store: self._embed(self._roster(store)))

    def _path(self) -> str | None:
        """The working copy and git's trees key their files differently, so each has an index."""
        in_git = self.brain.tree.kind != "work"
        return self.brain.cache.file("git-recall.sqlite" if in_git else "recall.sqlite")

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

    @cached_property
    def _reranker(self) -> "Reranker":
        from scar_tools.recall.encoder.rerank import Reranker

        return Reranker(self._encoder_folder)

    def _embed(self, roster: Roster) -> bool:
        brain = self.brain
        wanted = self._may_encode and brain.settings.recall.encoder
        if not (wanted and self._reranker.installed(brain)):
            return False
        return self._reranker.prepare(brain, roster.values(), self._max_to_embed)

    def _answer(self, store: Store, request: _Request) -> Answer:
        while True:
            roster = self._roster(store)
            # Embedding may take a minute, so it holds no lock; the index may move on meanwhile.
            by_words = bool(request.query.subject) and not request.work.files
            encoded = by_words and self._embed(roster)
            with store.transaction():
                if store.get("stamp") == self._stamp():
                    index = StoredIndex(store, roster if Audience(self.brain).withheld else None)
                    return self._decide(index, roster, request, encoded)

    def _answer_once(self, request: _Request) -> Answer:
        from scar_tools.recall.unsaved_index import UnsavedIndex

        self._report([finding[:] for finding in self.brain.unreadable()])
        index = UnsavedIndex(map(self.brain.lesson, Audience(self.brain).lessons))
        return self._decide(index, index.roster, request, encoded=False)

    def _decide(
        self, index: LessonIndex, roster: Roster, request: _Request, encoded: bool
    ) -> Answer:
        by_task, scoring = self._score(index, roster, request, encoded)
        bearing = scoring.bearing()
        ranked = self._ranked(index, roster, scoring, bearing)
        results, muted = self._selector.choose(
            ranked, request.limit, request.unasked, request.told, request.accept
        )
        results = [self._with_stale(result, index, roster) for result in results]
        kept, cut, text, tokens = fit(results, request.budget)
        near: list[Result] = []
        also: list[Card] = []
        if request.explain:
            others = {n: value for n, value in scoring.relevance().items() if n not in bearing}
            near = list(islice(self._ranked(index, roster, scoring, others), FEW))
        if not request.unasked and _is_real_task(request):
            given = {result.card.id for result in (*kept, *muted)}
            cards = self._selector.cards(index, roster, scoring.relevance())
            also = list(islice((card for _, card in cards if card.id not in given), MOST_ALSO))
        if kept:
            silence = ""
        elif cut:
            silence = "The token budget is too small for any result."
        else:
            silence = "Every lesson that bears on it was muted." if muted else scoring.why_silent()
        unknown, used = by_task.search.unknown(), by_task.similarities is not None
        task = request.query.text
        return Answer(task, kept, text, tokens, cut, muted, near, unknown, silence, used, also)

    def _with_stale(self, result: Result, index: LessonIndex, roster: Roster) -> Result:
        if not result.card.files:
            return result
        from scar_tools.recall.stale import MissingFiles

        def every_name() -> Sequence[str]:
            if self.brain.tree.kind == "commit":  # no hook comes after a review
                return result.card.files
            return [name for number in roster for name in index.card(number).files]

        missing = self._once("missing", lambda: MissingFiles(self.brain))
        stale = missing.gone(result.card.files, every_name if self._max_to_embed is None else None)
        return result._replace(card=result.card._replace(stale=stale))

    def _score(
        self, index: LessonIndex, roster: Roster, request: _Request, encoded: bool
    ) -> "tuple[Scoring, Scoring | WorkScoring]":
        """The scores by the task alone, and those that decide."""
        work, filters, settings = request.work, request.filters, self.brain.settings.recall
        lengths = {
            number: entry.length
            for number, entry in roster.items()
            if filters.status in (entry.status, "all")
        }
        search = Search(request.query, index, lengths)
        listing = filters != NO_FILTERS and not (request.query.text.strip() or work.files)
        scores = dict.fromkeys(lengths, 1.0) if listing else search.scores()
        if filters.by_facet:
            facets = index.facets()
            lengths = {n: length for n, length in lengths.items() if filters.admits(facets[n])}
            scores = {n: score for n, score in scores.items() if n in lengths}
        similarities = None
        if encoded:
            texts = {number: roster[number].text_digest for number in scores}
            similarities = self._reranker.similarities(search, scores, texts, settings.floor)
        by_task = Scoring(search, scores, similarities, settings)
        if not (request.unasked or work.files or work.command):
            return by_task, by_task
        from scar_tools.recall.reminders import WorkScoring

        return by_task, WorkScoring(work, by_task, index, lengths, request.unasked)

    @property
    def _selector(self) -> Selector:
        selector: Selector = self._once("selector", lambda: Selector(self.brain))
        return selector

    def _ranked(
        self,
        index: LessonIndex,
        roster: Roster,
        scoring: "Scoring | WorkScoring",
        relevance: dict[int, float],
    ) -> Iterator[Result]:
        best = max(relevance.values(), default=0.0)
        cards = self._selector.cards(index, roster, relevance)
        for rank, (number, card) in enumerate(cards, start=1):
            yield scoring.result(number, card, relevance[number], rank, best)


def _is_real_task(request: _Request) -> bool:
    words = set(request.query.subject) - talk_terms()
    return bool(request.work.files) or len(words) >= _ALSO_WORDS
