"""Telling an agent that its edit takes back a recorded fix or revert."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.recall.ledger import Served
from scar_tools.recall.work import ChangedFile
from scar_tools.text.tokens import clip, count_tokens

if TYPE_CHECKING:
    from scar_tools.recall.undoing.notices import Undoing

_MOST = 3
_ACTION_TOKENS = 80


def note(
    brain: Brain,
    conversation: Conversation,
    files: Sequence[ChangedFile],
    texts: Mapping[str, tuple[str, str]],
) -> tuple[str, list[str]]:
    """The text, and the ids of the lessons in it. A conversation hears of each fix once."""
    if not brain.settings.recall.remind_agents:
        return "", []
    from scar_tools.recall.undoing.notices import undoings

    found = undoings(brain, files, texts.__getitem__)
    told = conversation.told() if found else set()
    if not (fresh := [each for each in found if _key(each) not in told]):
        return "", []
    parts = {each: _part(brain, each) for each in fresh[:_MOST]}
    rest = [f"It takes back {more} more."] if (more := len(fresh[_MOST:])) else []
    opening = "Scar has a record of a failure that this edit may bring back. Is that intended?"
    text = "\n\n".join([opening, *parts.values(), *rest])
    served = [Served(each.lesson, count_tokens(parts[each]), {}) for each in parts if each.lesson]
    lessons = [each.lesson for each in parts if each.lesson]
    conversation.log_tokens("note", text, served)
    conversation.remember([*map(_key, parts), *lessons])
    return text, lessons


def _key(undone: "Undoing") -> str:
    return f"undoes {undone.commit}"


def _part(brain: Brain, undone: "Undoing") -> str:
    from scar_tools.text.terminal import one_line

    lines = [f"{undone.path}:{undone.line} {undone.statement(brain.project.code_root)}"]
    if undone.lesson:
        lesson = Audience(brain).lesson(undone.lesson)
        lines.append(f"lesson {lesson.id}: {clip(lesson.title, _ACTION_TOKENS)}")
        lines += [f"Do: {clip(lesson.action, _ACTION_TOKENS)}"] if lesson.action else []
    return "\n  ".join(map(one_line, lines))
