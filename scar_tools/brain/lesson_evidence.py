"""Gathering what each lesson's evidence is computed from: its records and its outcomes."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from scar_tools.brain.cache import Run, digest
from scar_tools.brain.evidence.levels import HIGHEST
from scar_tools.brain.evidence.score import Basis, Evidence, assess
from scar_tools.brain.evidence.votes import OUTCOMES, Outcome, Tally, tally
from scar_tools.brain.formats.facts import LessonFacts, RecordFacts
from scar_tools.brain.formats.fields import as_finding
from scar_tools.brain.formats.outcome import read_outcome
from scar_tools.brain.formats.paths import MAX_FILE_BYTES
from scar_tools.brain.layout import Layout, is_litter
from scar_tools.brain.settings.load import Settings
from scar_tools.brain.settings.tables import hundredths
from scar_tools.brain.trees import Key, Tree
from scar_tools.cores import spread
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, Finding
from scar_tools.text.dates import today
from scar_tools.text.ids import qualified, slug

if TYPE_CHECKING:
    from scar_tools.brain.reader import Reader

T = TypeVar("T")
_NO_VOTES = Tally()
_FEW = 10  # lessons whose outcomes are read sooner than all outcomes are listed


class Snapshot(Protocol):
    """The part of a `Brain` that evidence is gathered from."""

    settings: Settings
    tree: Tree

    @property
    def layout(self) -> Layout: ...

    @property
    def reader(self) -> "Reader": ...

    @property
    def lessons(self) -> dict[str, LessonFacts]: ...

    @property
    def records(self) -> dict[str, RecordFacts]: ...

    @property
    def aliases(self) -> dict[str, str]: ...

    def resolve(self, reference: str) -> str | None: ...

    def cited(self, lesson: LessonFacts) -> tuple[str, ...]: ...

    def each(
        self,
        name: str,
        context: Any,
        keys: Mapping[str, Any],
        compute: Callable[[str], T],
        run: Run[T] = map,
    ) -> dict[str, T]: ...


class LessonHistory:
    """The records and outcomes of each lesson, and the evidence that they add up to."""

    def __init__(self, brain: Snapshot) -> None:
        self.brain = brain
        self.policy = brain.settings.evidence
        self._tomorrow = today(1)
        self._tallied: set[str] = set()

    def evidence(self, lesson: LessonFacts) -> Evidence:
        return assess(self.basis(lesson), self.policy, self.brain.settings.promotion)

    def all_evidence(self) -> dict[str, Evidence]:
        """By id. Only a lesson whose file, records or folders of outcomes changed is assessed."""
        lessons, layout = self.brain.lessons, self.brain.layout
        files, records = layout.lessons, layout.records
        keys = {
            name: (
                files[one.path],
                [records[r.path] for r in self.records(one)],
                self.votes_key(one),
            )
            for name, one in lessons.items()
        }
        context = self.brain.settings.data, self._tomorrow
        rows = self.brain.each("evidence", context, keys, lambda n: self.evidence(lessons[n])[:])
        return dict(zip(rows, map(Evidence._make, rows.values()), strict=True))

    def votes_key(self, lesson: LessonFacts) -> list[Key]:
        """Changes when an outcome of the lesson comes or goes."""
        return list(self._folders_of(lesson).values())

    def basis(self, lesson: LessonFacts) -> Basis:
        records = self.records(lesson)
        dates = [record.date for record in records if record.date <= self._tomorrow]
        basis = Basis(
            recurrence=self._recurrence(records),
            newest_record=max(dates, default=""),
            proven=lesson.proven,
            manual=lesson.origin == "manual",
            is_rule=lesson.is_rule,
            overridden=lesson.overridden,
            tally=self.tally(lesson),
        )
        return self._with_source(basis, dict(lesson.counts)) if lesson.counts else basis

    def _with_source(self, basis: Basis, counts: dict[str, int]) -> Basis:
        """An included lesson has its source's evidence, and the votes that were cast here."""
        here = basis.tally
        low, high = hundredths(self.policy.min_weight), hundredths(self.policy.max_weight)
        both = here._replace(
            counts=tuple(here.of(name) + counts.get(name, 0) for name in OUTCOMES),
            weight=min(high, max(low, here.weight + counts.get("weight", 100) - 100)),
            confirmers=max(here.confirmers, counts.get("confirmers", 0)),  # they may be the same
        )
        limit = HIGHEST if here.of("help") or here.of("confirm") else counts.get("limit", HIGHEST)
        return basis._replace(recurrence=counts.get("recurrence", 0), tally=both, limit=limit)

    def records(self, lesson: LessonFacts) -> list[RecordFacts]:
        """The complete records that a lesson cites, with those of its members, by id."""
        if not ((own := self.brain.cited(lesson)) or lesson.members):
            return []
        cited, seen, waiting = set(own), {lesson.id}, list(lesson.members)
        while waiting:
            name = self.brain.resolve(waiting.pop())
            if name and name not in seen:
                seen.add(name)
                cited.update(self.brain.cited(self.brain.lessons[name]))
                waiting += self.brain.lessons[name].members
        found = map(self.brain.records.get, sorted(cited))
        return [record for record in found if record and record.complete]

    def _recurrence(self, records: list[RecordFacts]) -> int:
        if len(records) < 2:
            return len(records)
        paths = "\0".join(record.path for record in records)
        if self.brain.tree.kind == "commit" and len(self._tallied) < _FEW:  # none would be kept
            return self._count(paths)
        return self._recurrences.get(paths) or self._count(paths)

    @cached_property
    def _recurrences(self) -> dict[str, int]:
        """For each set of records that some lesson cites, how many are independent."""
        files, keys = self.brain.layout.records, {}
        for lesson in self.brain.lessons.values():
            if len(self.brain.cited(lesson)) > 1 or lesson.members:
                paths = [record.path for record in self.records(lesson)]
                keys["\0".join(paths)] = digest([files[path] for path in paths])
        return self.brain.each("recurrence", self.policy.same_record, keys, self._count, spread)

    def _count(self, paths: str) -> int:
        from scar_tools.brain.evidence.score import independent
        from scar_tools.brain.formats.change import incidents

        read = (self.brain.reader.record(path)[0] for path in paths.split("\0") if path)
        texts = [
            # What an agent tells on its own word is all one incident.
            (
                incidents(r) | ({"told by an agent"} if r.told_by else set()),
                f"{r.happened}\n{r.cause}\n{r.fix}",
            )
            for r in read
            if r
        ]
        return independent(texts, self.policy.same_record)

    def tally(self, lesson: LessonFacts) -> Tally:
        folders = self._folders_of(lesson)
        self._tallied.add(lesson.id)
        if len(folders) == 1 and len(self._tallied) > _FEW:
            counts, _ = self._summaries.get(next(iter(folders)), (_NO_VOTES, ()))
            return Tally._make(counts)
        return tally(self.outcomes(lesson), self.policy) if folders else _NO_VOTES

    def outcomes(self, lesson: LessonFacts) -> list[Outcome]:
        """Every outcome under the lesson's id and its aliases, counted or not, oldest first."""
        layout, folders = self.brain.layout, self._folders_of(lesson)
        paths = (path for each in folders for path in layout.outcomes_under(each).get(each, ()))
        return read_outcomes(layout.tree, paths, layout.brain)[0]

    def problems(self) -> list[Finding]:
        return [Finding(*problem) for _, found in self._summaries.values() for problem in found]

    def _folders_of(self, lesson: LessonFacts) -> dict[str, Key]:
        found = self.folders.get(lesson.id, {})
        for name in lesson.aliases:
            owner = self.brain.aliases.get(name, lesson.id)
            if name not in self.brain.lessons and owner == lesson.id:
                found = found | self.folders.get(name, {})
        return found

    @cached_property
    def folders(self) -> dict[str, dict[str, Key]]:
        """The folders of outcomes with their keys, by the id that they are named for."""
        keys, includes = self.brain.layout.outcome_folders, list(self.brain.settings.includes)
        found: dict[str, dict[str, Key]] = {}
        for top, rows in self.brain.each("outcome-folders", includes, keys, self._named).items():
            for name, folder in rows:
                found.setdefault(name, {})[folder] = keys[top]
        return found

    def _named(self, top: str) -> list[tuple[str, str]]:
        """Each folder with files at or under `top`, after the id that it is named for."""
        found, layout = [], self.brain.layout
        for folder in layout.outcomes_under(top):
            if folder.startswith(f"{layout.brain}/outcomes/"):
                name = folder.rpartition("/")[2]
                brain, _, rest = name.partition("--")  # as `as_file_name` joins them
                is_included = rest and brain in self.brain.settings.includes
                found.append((qualified(brain, slug(rest)) if is_included else slug(name), folder))
        return found

    @cached_property
    def _summaries(self) -> dict[str, tuple[Any, Any]]:
        layout = self.brain.layout

        def summary(folder: str) -> tuple[Any, Any]:
            outcomes, findings = read_outcomes(layout.tree, layout.outcomes[folder], layout.brain)
            return tuple(tally(outcomes, self.policy)), [tuple(finding) for finding in findings]

        return self.brain.each("outcomes", repr(self.policy), layout.outcome_keys, summary, spread)


def read_outcomes(
    tree: Tree, paths: Iterable[str], brain: str
) -> tuple[list[Outcome], list[Finding]]:
    outcomes, findings = [], []
    for path in paths:
        if is_litter(path):
            continue
        if not path.lower().endswith(".json") or path.count("/") < brain.count("/") + 3:
            problem = "nothing reads this file"
            fix = "an outcome is `outcomes/ID/NAME.json`"
            findings.append(Finding(path, 1, "lint.stray-file", ERROR, problem, fix))
            continue
        try:
            outcome, problems = read_outcome(path, tree.read(path, MAX_FILE_BYTES))
        except Malformed as error:
            findings.append(as_finding(path, error))
        else:
            outcomes.append(outcome)
            findings += problems
    return sorted(outcomes), findings
