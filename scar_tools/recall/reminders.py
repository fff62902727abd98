"""Which lessons to give unasked. Relevance is scaled so that the default floor is 1."""

import heapq
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from scar_tools.recall.answer import Card, Result
from scar_tools.recall.index import LessonIndex
from scar_tools.recall.keywords import FEW
from scar_tools.recall.routine import is_chore
from scar_tools.recall.scoring import Scoring
from scar_tools.recall.work import Work, is_routine, passages
from scar_tools.text.vocabulary import content, everyday_terms, keys
from scar_tools.text.words import stem, words

if TYPE_CHECKING:
    from scar_tools.recall.code_match import CodeMatch, CodeSearch

# relevance = boost * (sum(weight * part of the CodeMatch) + TASK_WEIGHT * task's keyword score)
CODE_WEIGHTS = (0.35, 1.94, 1.15, 0.0, 0.27)  # without a task
WITH_TASK_WEIGHTS = (0.89, 0.0, 0.0, 0.9, 0.0)
TASK_WEIGHT = 2.47
HALF_GROWN = 4000  # grown = length / (length + this), for a brain of `length` terms
# Without code, relevance = keyword score / (`recall.floor` * (1 + rise * grown)).
PROMPT_RISE = 0.15
ERROR_RISE = 0.5
# A small brain has less to match by chance, and its short lessons quote code only on purpose.
SMALL_BRAIN_BOOST = 0.3  # boost = 1 + this * (1 - grown)
SMALL_BRAIN_QUOTED = 0.5  # the weight of `quoted` rises by this * (1 - grown)
STEP_BOOST = 1.35  # boost *= this for one edit, since an agent can still change course cheaply
ENCODER_MARGIN = 0.1  # over the encoder's floor
ASKED_SHARE = 0.75  # of the floor, which is enough for a change that someone asks about
CHORE_SHARE = 0.6  # relevance *= this for a prompt that asks for a chore
_BEST_BY_TASK = 8  # how many of the task's best lessons are looked at
_STRONG_ERROR = 1.5  # times `recall.floor`

# Words of routine prompts. In a large brain, any two of them match some lesson.
_ROUTINE = """
amend background branch bump changelog ci comment commit debug dev diff doc draft git lint log main
master merge option origin output pass plan pr pull push readme rebase release remote rename repo
request result revert review server status summary summarize task today todo version
"""
_CHORE = (
    r"\b(?:typos?|renam\w+|re?word\w*|reformat\w*|docstrings?|readme|changelog|spelling"
    r"|whitespace|indentation|(?:commit|pr) (?:message|description))\b"
)
_QUESTION = (
    r"(?:^|[.!?,] +)(?:what|where|which|who|how (?:many|much|does|is|are)|why (?:do|did) (?:we|you)"
    r"|(?:can you |could you |please )?(?:explain|describe|summari[sz]e|(?:tell|show|remind) me"
    r"|walk me))\b"
)
_TROUBLE = r"fail|error|wrong|broke|break|crash|hang|stuck|slow|flak|bug|caus|n't|\bnot\b|should"


class WorkScoring:
    """Scores lessons against a task, changed code and a command together."""

    def __init__(
        self,
        work: Work,
        task: Scoring,
        index: LessonIndex,
        lengths: Mapping[int, int],
        unasked: bool,
    ) -> None:
        self._work, self._task, self._index, self._unasked = work, task, index, unasked
        is_finished = unasked and bool(work.files) and not work.is_step
        is_quiet = is_finished and is_routine(work.files)
        found = [] if is_quiet else passages(work)
        self._covered = {} if is_quiet else _covered_files(work, index, lengths)
        self._code: CodeSearch | None = None
        self._triggered: set[int] = set()
        search = task.search
        self._grown = search.length / (search.length + HALF_GROWN)
        # A signature tells the mistake from code that is merely like it, so it alone speaks.
        self._checked = index.checked() if unasked and (work.files or work.command) else set()
        if found:
            from scar_tools.recall import code_match

            best = heapq.nlargest(_BEST_BY_TASK, task.keyword, key=task.keyword.__getitem__)
            self._code = code_match.CodeSearch(found, search.words, index, lengths, best)
        if work.command:
            self._triggered = (search.triggered_by(work.command) & lengths.keys()) - self._checked
        if found or not is_finished:  # a message alone brings no lesson to a change
            self._triggered |= search.triggered() & task.keyword.keys()
        self._relevance = self._by_code(self._code) if self._code else self._by_words()

    def _by_code(self, code: "CodeSearch") -> dict[int, float]:
        """A task can only add to the code's own match, since many a message says nothing."""
        alone = self._weighed(code, with_task=False)
        if not self._task.search.query.subject:
            return alone
        return {n: max(alone[n], v) for n, v in self._weighed(code, with_task=True).items()}

    def _weighed(self, code: "CodeSearch", *, with_task: bool) -> dict[int, float]:
        keyword = self._task.keyword
        *weights, quoted = WITH_TASK_WEIGHTS if with_task else CODE_WEIGHTS
        if self._work.files:
            small = 1 - self._grown
            weights.append(quoted + SMALL_BRAIN_QUOTED * small)
            boost = (1 + SMALL_BRAIN_BOOST * small) * (STEP_BOOST if self._work.is_step else 1)
        else:  # a command's few words, and its program's name, match by chance more often
            weights.append(0.0)
            boost = 1.0

        def relevance(number: int, match: "CodeMatch") -> float:
            parts = sum(weight * part for weight, part in zip(weights, match, strict=True))
            return boost * (parts + with_task * TASK_WEIGHT * keyword.get(number, 0.0))

        matches = code.matches.items()
        return {n: relevance(n, match) for n, match in matches if n not in self._checked}

    def _by_words(self) -> dict[int, float]:
        """For a prompt or an error. A change that has no code is a chore, whatever its message."""
        task, work = self._task, self._work
        if work.files or work.stock_error or not task.keyword:
            return {}
        rise = ERROR_RISE if work.failed else PROMPT_RISE
        floor = task.settings.floor * (1 + rise * self._grown)
        best = heapq.nlargest(_BEST_BY_TASK, task.keyword, key=task.keyword.__getitem__)
        found = {number: task.keyword[number] / floor for number in best}
        if work.failed:
            return {n: value for n, value in found.items() if self._explains_error(n)}
        query = task.search.query
        if _is_routine_prompt(query.text):
            return {n: value for n, value in found.items() if self._is_in_title(n)}
        if task.similarities:
            floor = task.encoder_floor() + ENCODER_MARGIN
            found |= {n: max(found.get(n, 0.0), v / floor) for n, v in task.bearing().items()}
        share = _prompt_share(query.text)
        return {number: share * value for number, value in found.items()}

    def _explains_error(self, number: int) -> bool:
        """A weak match must share a specific word with what the lesson's result shows."""
        if self._task.keyword[number] >= _STRONG_ERROR * self._task.settings.floor:
            return True
        card = self._index.card(number)
        shown = _terms(" ".join((card.title, card.action, card.summary, card.mechanism)))
        matched = (word for word in self._task.search.matched(number) if len(word.encode()) > 3)
        return bool(_specific(_terms(" ".join(matched))) & shown)

    def _is_in_title(self, number: int) -> bool:
        """Whether the lesson's title has every term of a prompt of three words or more."""
        query = self._task.search.query
        title = _terms(self._index.card(number).title)
        return len(query.text.split()) > 2 and len(query.subject) > 1 and title >= {*query.subject}

    def relevance(self) -> dict[int, float]:
        floor = self._task.settings.reminder_floor
        # A lesson's `paths`, triggers and name are its author's word, and always count.
        named = {*self._covered, *self._triggered}
        return self._relevance | {n: max(floor, self._relevance.get(n, 0.0)) for n in named}

    def bearing(self) -> dict[int, float]:
        relevance, floor = self.relevance(), self._task.settings.reminder_floor
        if self._unasked:
            return {number: value for number, value in relevance.items() if value >= floor}
        keyword = self._task.keyword
        by_task = {n: TASK_WEIGHT * keyword[n] for n in self._task.bearing()}
        return by_task | {
            n: value
            for n, value in relevance.items()
            if value >= ASKED_SHARE * floor or n in by_task
        }

    def result(self, number: int, card: Card, relevance: float, rank: int, best: float) -> Result:
        # Without code, the features are those of a search, so that one noise filter judges both.
        own = {} if self._code else self._task.relevance()
        scale = own.get(number, relevance), rank, max(own.values(), default=best)
        result = self._task.result(number, card, *scale)._replace(score=relevance * card.weight)
        features = result.features | {"paths": float(number in self._covered)}
        features |= {"triggered": float(number in self._triggered)}
        matched, path, line = result.matched, "", 0
        if self._code:
            in_code, path, line = self._code.explain(number)
            matched = list(dict.fromkeys([*matched[:FEW], *in_code]))
            if match := self._code.matches.get(number):
                features |= {name: round(part, 4) for name, part in match._asdict().items()}
        if number in self._covered and path not in self._covered[number]:
            path, line = next(iter(self._covered[number].items()))
        return result._replace(matched=matched, features=features, file=path, line=line)

    def why_silent(self) -> str:
        work, floor = self._work, self._task.settings.reminder_floor
        if not self._task.search.lessons:
            return self._task.why_silent()
        if work.files and not self._code:
            return "The change has only documents, comments, generated files, versions or layout."
        floor *= 1.0 if self._unasked else ASKED_SHARE
        return f"No lesson reaches a relevance of {floor:g}."


def _covered_files(
    work: Work, index: LessonIndex, lengths: Mapping[int, int]
) -> dict[int, dict[str, int]]:
    """By lesson: the changed files that its `paths` cover, each with its first added line."""
    if not (watching := index.paths() if work.files else {}):
        return {}
    from scar_tools.text.globs import matches

    changed = [f for f in work.files if work.is_step or not is_chore(f.added.values(), f.removed)]
    files = {
        globs: {f.path: min(f.added, default=0) for f in changed if matches(f.path, globs)}
        for globs in set(watching.values())
    }
    return {n: files[globs] for n, globs in watching.items() if files[globs] and n in lengths}


def _terms(text: str) -> set[str]:
    return {term for word in words(text) for _, term in content(word)}


def _specific(terms: Iterable[str]) -> set[str]:
    """The terms that are neither everyday nor routine."""
    return set(terms) - everyday_terms() - set(map(stem, _ROUTINE.split()))


def _is_routine_prompt(prompt: str) -> bool:
    """Whether a prompt is too short, or its words too common, to say what it is about."""
    return (prompt.isascii() and len(prompt.split()) < 3) or not _specific(keys(prompt))


def _prompt_share(prompt: str) -> float:
    """The share of its relevance that a prompt keeps: none for a question about the code."""
    text = prompt.lower().replace("\u2019", "'").strip()
    if re.search(_QUESTION, text) and not re.search(_TROUBLE, text):
        return 0.0
    return CHORE_SHARE if re.search(_CHORE, text) else 1.0
