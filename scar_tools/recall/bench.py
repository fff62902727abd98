"""Scoring a brain against its own file of queries."""

import json
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.progress import progress, warn
from scar_tools.recall.recaller import Recaller
from scar_tools.text.wording import plural

SHAPE = 'write each line as {"query": "a task", "expect": ["lesson-id"]}, with [] for silence'


class BenchCase(NamedTuple):
    line: int
    query: str
    expect: tuple[str, ...]  # any one of these is right; none means silence


class Measure(NamedTuple):
    """A figure and its floor or ceiling. `value` is None if there was nothing to measure."""

    name: str
    value: float | None
    bound: float
    is_ceiling: bool = False

    @property
    def passed(self) -> bool:
        if self.value is None:
            return True
        return self.value <= self.bound if self.is_ceiling else self.value >= self.bound


class BenchReport(NamedTuple):
    measures: list[Measure]
    findings: list[Finding]

    @property
    def passed(self) -> bool:
        sound = all(finding.severity != ERROR for finding in self.findings)
        return sound and all(measure.passed for measure in self.measures)


def read_cases(text: str, path: str) -> list[BenchCase]:
    lines = enumerate(text.split("\n"), start=1)
    cases = [_case(line, number, path) for number, line in lines if line.strip()]
    if not cases:
        raise ScarError(f"{path} has no queries", SHAPE)
    return cases


def visible_cases(audience: Audience, cases: list[BenchCase]) -> list[BenchCase]:
    """If restricted, the cases less each id that is not visible, and less those left with none.

    An unknown id goes too: it may be that of another scope's deleted or unreadable lesson.
    """
    if not audience.restricted:
        return cases
    kept = [
        case._replace(expect=ids)
        for case in cases
        if (ids := tuple(filter(None, map(audience.resolve, case.expect)))) or not case.expect
    ]
    if dropped := len(cases) - len(kept):
        count = plural(dropped, "query", "queries")
        warn(f"left out {count} whose lessons are not served here; run `scar bench` in the brain")
    return kept


def run(recaller: Recaller, cases: list[BenchCase], path: str) -> BenchReport:
    """Score the cases. A recall that had to cut a result counts as over its token budget."""
    brain = recaller.brain
    findings = [finding for case in cases for finding in _unknown_ids(Audience(brain), case, path)]
    found: list[bool] = []
    silent: list[bool] = []
    costs: list[int] = []
    for case in progress(cases, "Recalling"):
        answer = recaller.recall(case.query)
        ids = [result.card.id for result in [*answer.results, *answer.cut]]
        right = any(brain.resolve(name) in ids for name in case.expect) if case.expect else not ids
        (found if case.expect else silent).append(right)
        costs.append(
            (recaller.recall(case.query, budget=sys.maxsize) if answer.cut else answer).tokens
        )
        if not right:
            wanted, got = " or ".join(case.expect) or "silence", ", ".join(ids) or "silence"
            problem = f"expected {wanted}, got {got}"
            fix = "see `scar recall --explain`"
            findings.append(Finding(path, case.line, "bench.miss", WARNING, problem, fix))
    settings = brain.settings
    measures = [
        Measure("found", _share(found), settings.recall.bench_found),
        Measure("silent", _share(silent), settings.recall.bench_silent),
        Measure(
            "recall_tokens", max(costs, default=None), settings.budgets.recall, is_ceiling=True
        ),
    ]
    return BenchReport(measures, findings)


def _share(marks: list[bool]) -> float | None:
    return sum(marks) / len(marks) if marks else None


def _unknown_ids(audience: Audience, case: BenchCase, path: str) -> Iterable[Finding]:
    for name in case.expect:
        if not audience.resolve(name):
            hint = audience.hint(name)
            problem = f"no lesson or rule `{name}`"
            fix = "" if hint else "correct the id, or drop the line"
            yield Finding(path, case.line, "bench.unknown-id", ERROR, problem, fix, hint)


def _case(line: str, number: int, path: str) -> BenchCase:
    try:
        data: Any = json.loads(line)
    except (ValueError, RecursionError):
        raise ScarError(f"{path}:{number}: not JSON", SHAPE) from None
    query, expect = (
        (data.get("query"), data.get("expect")) if isinstance(data, dict) else (None, None)
    )
    names = [expect] if isinstance(expect, str) else expect
    if not (isinstance(query, str) and isinstance(names, list)):
        raise ScarError(f"{path}:{number}: needs `query` and `expect`", SHAPE)
    return BenchCase(number, query, tuple(map(str, names)))
