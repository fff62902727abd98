"""What an agent or a subagent is told when it starts, and again after its context is compacted."""

import os

from scar_tools.agents.briefing import briefing_of
from scar_tools.agents.harnesses import Reply
from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.agents.hooks.events import Event, text_at
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import LOCAL_INBOX
from scar_tools.recall.ledger import Served
from scar_tools.text.dates import today

_BRIEFED = "was briefed"


def of_session(brain: Brain, event: Event, conversation: Conversation) -> str:
    source = event.text("source") if event.name == "SessionStart" else "compact"
    if source not in ("resume", "fork"):
        conversation.forget()
    elif event.harness.protocol.keeps_briefing and _BRIEFED in conversation.told():
        return ""
    text = _briefing(brain, conversation)
    lessons = brain.layout.lessons, brain.settings.data
    brain.cache.value("agents.indexed", lessons, lambda: _index(brain))
    is_new = source not in ("resume", "fork", "compact")
    if is_new and brain.settings.agents.questions and (waiting := _waiting(brain)):
        conversation.log_tokens("question", waiting)
        return f"{text}\n\n{waiting}"
    return text


def of_subagent(brain: Brain, conversation: Conversation, task: str, briefed: bool = False) -> str:
    """The briefing, unless this subagent has had it, and the reminder for its task."""
    parts = []
    if not briefed and _BRIEFED not in conversation.told():
        parts.append(_briefing(brain, conversation))
    if task:
        from scar_tools.agents.hooks.automatic_recall import on_task

        parts.append(on_task(brain, conversation, task))
    return "\n\n".join(filter(None, parts))


def task_reply(brain: Brain, event: Event) -> Reply | None:
    """The call that starts a subagent, with Scar's text added to its task.

    The subagent's own events do not say which call started it, and several may start at once.
    """
    protocol, task = event.harness.protocol, text_at(event.tool_input, "prompt")
    if not (protocol.new_task and task):
        return None
    subagent = Event(event.harness, event.fields | {"agent_id": os.urandom(8).hex()})
    conversation = Conversation(brain.project, subagent)
    text = of_subagent(brain, conversation, task, briefed="SubagentStart" in protocol.events)
    conversation.charge()
    given = event.tool_input | {"prompt": f"{task}\n\n{text}"}
    return event.reply(protocol.new_task, given) if text else None


def _briefing(brain: Brain, conversation: Conversation) -> str:
    briefing = briefing_of(brain)
    served = [Served(name, tokens, {}) for name, tokens in briefing.lessons]
    conversation.log_tokens("kernel", briefing.text, served)
    conversation.remember([_BRIEFED])
    return briefing.text


def _waiting(brain: Brain) -> str:
    def compute() -> str:
        from scar_tools.brain.access.records import VisibleRecords
        from scar_tools.brain.access.scope import Audience
        from scar_tools.capture.inbox.store import read_inbox
        from scar_tools.curation.reports.waiting import waiting_line

        uncited = VisibleRecords(Audience(brain)).uncited()
        return waiting_line(len(read_inbox(brain).waiting), len(uncited))

    layout, project = brain.layout, brain.project
    files = layout.lessons, layout.records, layout.folder("inbox"), brain.tree.files(LOCAL_INBOX)
    context = files, brain.settings.data, project.scope, project.unattached, today()
    line = brain.cache.value("agents.waiting", context, compute)
    return line and f"Waiting, for when the user wants: {line}."


def _index(brain: Brain) -> None:
    """This event has the longest timeout, so a large brain is indexed here, not on a prompt."""
    from scar_tools.recall.recaller import Recaller

    Recaller(brain, watch=False, encoder=False, max_to_embed=0).prepare()
