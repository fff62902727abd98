"""The opening briefing: what an agent is told when a session starts, cut to a token budget.

Settings, the ledger and `scar bench` call it `kernel`.
"""

import heapq
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.evidence.levels import INJECTED_FROM, advice
from scar_tools.brain.formats.model import Lesson
from scar_tools.git.repository import head_stamp
from scar_tools.text.dates import today
from scar_tools.text.terminal import one_line
from scar_tools.text.tokens import clip, count_tokens

# Worded as facts, because a model may take orders in hook output for a prompt injection.
GUIDE = (
    'This repository keeps a failure memory with Scar. `scar_recall` (or `scar recall "TASK"`) '
    "gives the lessons that bear on a task, and is best asked before planning. `scar_learn` (or "
    "`scar learn ID OUTCOME`) takes how a lesson turned out: help, noise, harm, or healed if it "
    "was not needed. `scar_teach` (or `scar teach --commit`) keeps a failure that was a surprise, "
    "with its cause and fix, privately."
)
_HEADINGS = (
    "Rules (a step that matches one's check is denied):",
    "Lessons for every task:",
    "Lessons near this branch's recent work:",
    "Other lessons, by title:",
)
_RECENT, _TITLES = 2, 3
_RECENT_COMMITS = 5
_MOST_RECENT, _MOST_TITLES = 5, 10
_TITLE_TOKENS, _ACTION_TOKENS = 45, 70


class BriefingLesson(NamedTuple):
    id: str
    title: str
    action: str
    is_rule: bool
    general: bool  # `always`, or a meta lesson
    confidence: int
    weight: float
    provisional: bool
    is_recent: bool = False  # it bears on the last commits

    @property
    def section(self) -> int:
        return 0 if self.is_rule else 1 if self.general else _RECENT if self.is_recent else _TITLES


class Briefing(NamedTuple):
    text: str
    lessons: list[tuple[str, int]]  # each id in it, with its tokens
    needed: int  # the tokens that it takes to hold the guide, the rules and the general lessons


def is_general(lesson: Lesson) -> bool:
    return lesson.always or lesson.kind == "meta"


def briefing_of(brain: Brain) -> Briefing:
    audience = Audience(brain)
    hidden = audience.withheld

    def worthy() -> tuple[list[tuple[Any, ...]], int]:
        """The fields of each lesson that may be named, and how many files cannot be read."""
        rows = brain.map_lessons("briefing-lessons", _row)
        for name in filter(audience.reworded, rows):
            rows[name] = _row(audience.lesson(name))
        marks, wanted = brain.settings.recall.noise_marks, []
        for name, found in brain.all_evidence.items():
            is_worthy = found.confidence >= INJECTED_FROM and found.noise_marks < marks
            if name not in hidden and (row := rows[name]) and (is_worthy or any(row[2:])):
                wanted.append((name, *row, found.confidence, found.rank_weight, found.provisional))
        return wanted, len(brain.unreadable())

    def compute() -> tuple[Any, ...]:
        rows, broken = brain.derived("briefing-worthy", worthy, seen_by)  # it outlasts a commit
        wanted = [BriefingLesson(*row) for row in rows]
        note = f" Lesson files that could not be read: {broken}; see `scar lint`."
        guide = GUIDE + note if broken else GUIDE
        chosen = _worth_naming(wanted, _near_recent_work(brain) if wanted else [])
        budget = brain.settings.budgets.kernel
        return tuple(assemble(chosen, budget, guide, unnamed=len(wanted) - len(chosen)))

    root = brain.project.code_root
    seen_by = sorted(hidden), audience.restricted, root
    return Briefing(*brain.derived("briefing", compute, (seen_by, head_stamp(root))))


def _near_recent_work(brain: Brain) -> list[str]:
    """The ids of the lessons that bear on the last few commits, the latest commit's first.

    A vote changes little here, so it is not waited for: the caller drops those that it mutes.
    """
    root, audience = brain.project.code_root, Audience(brain)
    lessons = digest((brain.layout.lessons, brain.settings.data, sorted(audience.withheld)))
    name, context = f"agents.recent-work-{digest(root):x}", (lessons, today())

    def compute() -> list[str]:
        from scar_tools.recall.recent import near_recent_commits

        return near_recent_commits(brain, _RECENT_COMMITS, context)[:_MOST_RECENT]

    return brain.cache.value(name, (context, head_stamp(root)), compute)


def _worth_naming(lessons: list[BriefingLesson], recent: list[str]) -> list[BriefingLesson]:
    """The rules, the general lessons, those near `recent` work, and those with the most evidence.

    Hooks bring up the rest when they bear on a step. A few titles cost little, so all are kept.
    """
    lessons = [one._replace(is_recent=True) if one.id in recent else one for one in lessons]
    rest = [lesson for lesson in lessons if lesson.section == _TITLES]
    if len(rest) > _MOST_TITLES:
        rest = [each for each in rest if each.confidence * each.weight > INJECTED_FROM]
    best = heapq.nsmallest(_MOST_TITLES, rest, key=_order)
    return [lesson for lesson in lessons if lesson.section != _TITLES] + best


def _order(lesson: BriefingLesson) -> tuple[int, float, str]:
    return lesson.section, -lesson.confidence * lesson.weight, lesson.id


def _row(lesson: Lesson) -> tuple[str, str, bool, bool] | None:
    if lesson.status == "retired":
        return None
    general = is_general(lesson)
    return lesson.title, lesson.action if lesson.is_rule or general else "", lesson.is_rule, general


def assemble(
    lessons: Iterable[BriefingLesson],
    budget: int,
    guide: str,
    clean: Callable[[str], str] = str,
    unnamed: int = 0,
) -> Briefing:
    """The guide, then as many lessons as fit, strongest first. `clean` is given all lesson text.

    `unnamed` further lessons are counted among those left out.
    """
    ranked = sorted(
        (lesson for lesson in lessons if lesson.is_rule or lesson.confidence >= INJECTED_FROM),
        key=_order,
    )
    spent = count_tokens(guide) + count_tokens(_left_out(ranked, unnamed))
    needed, lines, shown, section = spent, [guide], [], -1
    for lesson in ranked:
        if spent > budget and lesson.section >= _RECENT:
            break
        heading = f"\n{_HEADINGS[lesson.section]}\n" if lesson.section != section else ""
        line, section = heading + _line(lesson, clean), lesson.section
        spent += (tokens := count_tokens(line) + 1)
        needed = needed if section >= _RECENT else spent
        if spent <= budget:
            lines.append(line)
            shown.append((lesson.id, tokens))
    text = "\n".join(lines) + _left_out(ranked[len(shown) :], unnamed)
    return Briefing(clip(text, budget), shown, needed)


def _line(lesson: BriefingLesson, clean: Callable[[str], str]) -> str:
    title = clip(one_line(lesson.title), _TITLE_TOKENS)
    if lesson.section >= _RECENT:
        return f"- {clean(title)} ({lesson.id})"
    action = clip(one_line(lesson.action), _ACTION_TOKENS)
    rule = "provisional rule" if lesson.provisional else "rule"
    stop = "" if title.endswith((".", "?", "!")) else "."
    text = clean(f"{title}{stop} Do: {action}" if action else title)
    return f"- [{rule if lesson.is_rule else advice(lesson.confidence)}] {text} ({lesson.id})"


def _left_out(lessons: list[BriefingLesson], unnamed: int) -> str:
    if not (lessons or unnamed):
        return ""
    rules = sum(lesson.is_rule for lesson in lessons)
    among = f", {rules} of them rules" if rules else ""
    why = "did not fit" if lessons else "are not listed"
    return f"\n\n{len(lessons) + unnamed} more {why}{among}; recall finds them."
