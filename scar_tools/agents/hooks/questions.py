"""What a hook asks an agent: whether a surprise is worth a lesson, and how lessons turned out.

A question is asked only once it is stored that it was, so none can be asked twice.
"""

from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.agents.hooks.events import Event
from scar_tools.brain import logs
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import LOCAL

OPENING = "Scar asks once"
_ASKED, _ASKED_AT_STOP, _OUTCOMES = "asked ", "asked-at-stop ", "outcomes"
_MOST_SURPRISES = 3  # in one conversation
_MOST_LESSONS = 5
_FIXED = (
    "the command that failed now passes. Was the cause a surprise that would catch someone again?"
)
_CORRECTED = "the user corrected you. Does the correction hold beyond this task?"


def after_fix(brain: Brain, conversation: Conversation, key: str) -> str:
    return _ask(brain, conversation, key, _FIXED)


def after_correction(brain: Brain, conversation: Conversation, key: str) -> str:
    return _ask(brain, conversation, key, _CORRECTED)


def at_stop(brain: Brain, event: Event, conversation: Conversation) -> str:
    """Ask for surprises that have no record and, the first time, for the outcomes of lessons."""
    # The agent went on for an earlier question, is a subagent, or was stopped by the user.
    skip = any(map(event.fields.get, ("stop_hook_active", "loop_count", "agent_id")))
    if skip or event.text("status") in ("aborted", "error") or not brain.settings.agents.questions:
        return ""
    told = conversation.entries()
    keys = [key for key in _after(_ASKED, told) if key not in _after(_ASKED_AT_STOP, told)]
    keys = _waiting(brain, keys)
    lessons = [] if _after(_ASKED_AT_STOP, told) else _without_outcome(brain, conversation, told)
    parts = []
    if keys:
        items = " or ".join(f'inbox="{key}"' for key in keys)
        parts.append(f"If a failure or correction taught you something, call scar_teach ({items}).")
    if lessons:
        parts.append(
            f"You were given {', '.join(lessons)}. Where you can tell, call scar_learn with "
            "help, noise or harm."
        )
    if not parts:
        return ""
    text = f"{OPENING}, before you stop. {' '.join(parts)} If there is nothing to add, just stop."
    return _once(conversation, [_ASKED_AT_STOP + key for key in (*keys, _OUTCOMES)], text)


def _ask(brain: Brain, conversation: Conversation, key: str, question: str) -> str:
    if not (key and brain.settings.agents.questions):
        return ""
    asked = _after(_ASKED, conversation.entries())
    if key in asked or len(asked) >= _MOST_SURPRISES or not _waiting(brain, [key]):
        return ""
    answer = f'If so, scar_teach with inbox="{key}" keeps it as a lesson. If not, carry on.'
    return _once(conversation, [_ASKED + key], f"{OPENING}: {question} {answer}")


def _once(conversation: Conversation, marks: list[str], text: str) -> str:
    conversation.remember(marks)
    if not conversation.told().issuperset(marks):
        return ""
    conversation.log_tokens("question", text)
    return text


def _after(prefix: str, entries: list[str]) -> list[str]:
    return [entry.removeprefix(prefix) for entry in entries if entry.startswith(prefix)]


def _waiting(brain: Brain, keys: list[str]) -> list[str]:
    """The keys whose items were neither recorded nor rejected."""
    if not keys:
        return []
    from scar_tools.capture.inbox.store import read_inbox

    waiting = {part.key for item in read_inbox(brain).waiting for part in item.parts}
    return [key for key in keys if key in waiting]


def _without_outcome(brain: Brain, conversation: Conversation, told: list[str]) -> list[str]:
    """The lessons that the conversation was given, and that got no outcome here since."""
    ids = [entry for entry in dict.fromkeys(told) if entry and " " not in entry]
    if not ids:
        return []
    from scar_tools.recall import ledger
    from scar_tools.text.dates import today

    lessons, since = Audience(brain).lessons, today(-1)
    given = {
        part.id: entry.at
        for entry in ledger.read(brain.project, since)
        if entry.session == conversation.session and entry.kind != "kernel"
        for part in entry.lessons
    }
    voted = {
        event.get("lesson"): event["at"] for event in logs.read(brain.project, "outcomes", since)
    }
    owed = (name for name in ids if name in given and voted.get(name, "") < given[name])
    shared = (name for name in owed if name in lessons and not lessons[name].path.startswith(LOCAL))
    return list(shared)[-_MOST_LESSONS:]
