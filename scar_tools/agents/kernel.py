"""The kernel: what an agent is told at the start, within one budget whatever the brain's size."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from scar_tools.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.evidence.score import INJECTED_FROM, advice
from scar_tools.formats.model import Lesson
from scar_tools.text.terminal import one_line
from scar_tools.text.tokens import clip, count_tokens

# Worded as facts: text that poses as an order can trip a model's defences against injection.
GUIDE = (
    'This repository keeps a failure memory with Scar. `scar_recall` (or `scar recall "TASK"`) '
    "gives the lessons that bear on a task, and is best asked before planning. `scar_learn` (or "
    "`scar learn ID OUTCOME`) takes how a lesson turned out: help, noise, harm or healed. "
    "`scar_record` (or `scar record`) takes a failure that was a surprise, with its cause and fix. "
    "Records are private."
)
_HEADINGS = (
    "Rules (a step that matches one's signature is denied):",
    "Lessons for every task:",
    "Other lessons, by title:",
)
_TITLES = 2
_TITLE_TOKENS, _ACTION_TOKENS = 45, 70


class KernelLesson(NamedTuple):
    id: str
    title: str
    action: str
    is_rule: bool
    general: bool  # `always`, or a meta lesson
    confidence: int
    weight: float
    provisional: bool

    @property
    def section(self) -> int:
        return 0 if self.is_rule else 1 if self.general else _TITLES


class Kernel(NamedTuple):
    text: str
    lessons: list[tuple[str, int]]  # each id in it, with its tokens
    needed: int  # the tokens that it takes to hold the guide, the rules and the general lessons


def is_general(lesson: Lesson) -> bool:
    return lesson.always or lesson.kind == "meta"


def kernel_of(brain: Brain) -> Kernel:
    hidden = Audience(brain).withheld

    def compute() -> tuple[Any, ...]:
        rows = brain.map_lessons("kernel-claims", _row)
        claims = [
            KernelLesson(
                name,
                *row,
                (found := brain.evidence(name)).confidence,
                found.rank_weight,
                found.provisional,
            )
            for name, row in rows.items()
            if name not in hidden and brain.lessons[name].status != "retired"
        ]
        broken = len(brain.unreadable())
        note = f" Lesson files that could not be read: {broken}; see `scar lint`."
        guide = GUIDE + note if broken else GUIDE
        return tuple(assemble(claims, brain.settings.budgets.kernel, guide))

    return Kernel(*brain.derived("kernel", compute, sorted(hidden)))


def _row(lesson: Lesson) -> tuple[str, str, bool, bool]:
    general = is_general(lesson)
    return lesson.title, lesson.action if lesson.is_rule or general else "", lesson.is_rule, general


def assemble(
    claims: Iterable[KernelLesson], budget: int, guide: str, clean: Callable[[str], str] = str
) -> Kernel:
    """The guide, then as many claims as fit, strongest first. `clean` is given all lesson text."""
    ranked = sorted(
        (claim for claim in claims if claim.is_rule or claim.confidence >= INJECTED_FROM),
        key=lambda claim: (claim.section, -claim.confidence * claim.weight, claim.id),
    )
    spent = count_tokens(guide) + count_tokens(_left_out(ranked))
    needed, lines, shown, section = spent, [guide], [], -1
    for claim in ranked:
        if spent > budget and claim.section == _TITLES:
            break
        heading = f"\n{_HEADINGS[claim.section]}\n" if claim.section != section else ""
        line, section = heading + _line(claim, clean), claim.section
        spent += (tokens := count_tokens(line) + 1)
        needed = needed if section == _TITLES else spent
        if spent <= budget:
            lines.append(line)
            shown.append((claim.id, tokens))
    text = "\n".join(lines) + _left_out(ranked[len(shown) :])
    return Kernel(clip(text, budget), shown, needed)


def _line(claim: KernelLesson, clean: Callable[[str], str]) -> str:
    title = clip(one_line(claim.title), _TITLE_TOKENS)
    if claim.section == _TITLES:
        return f"- {clean(title)} ({claim.id})"
    action = clip(one_line(claim.action), _ACTION_TOKENS)
    rule = "provisional rule" if claim.provisional else "rule"
    stop = "" if title.endswith((".", "?", "!")) else "."
    text = clean(f"{title}{stop} Do: {action}" if action else title)
    return f"- [{rule if claim.is_rule else advice(claim.confidence)}] {text} ({claim.id})"


def _left_out(claims: list[KernelLesson]) -> str:
    if not claims:
        return ""
    rules = sum(claim.is_rule for claim in claims)
    among = f", {rules} of them rules" if rules else ""
    return f"\n\n{len(claims)} more did not fit{among}; recall finds them."
