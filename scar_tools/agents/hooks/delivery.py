"""Getting a hook's text to the model once, and at an event that can carry it."""

import contextlib
import json
import os
import time

from scar_tools.agents.hooks.conversation import Charge, Conversation
from scar_tools.agents.hooks.events import Event
from scar_tools.brain.cache import digest
from scar_tools.recall.ledger import Served

_CALL_KEYS = ("source", "prompt", "tool_name", "tool_input", "tool_use_id", "stop_hook_active")
_LONGEST_HOOK = 60  # seconds


def is_first_to_answer(conversation: Conversation, event: Event, hook: str) -> bool:
    """Whether this hook answers, where a plugin or other settings run Scar for the same call.

    Each hook appends a line for the call, and answers if it then has more such lines than any
    other. So a step that is tried again is answered again, and each time only once. The count
    starts afresh after a pause, as the settings may have changed.
    """
    call = f"{digest(json.dumps([event.name, *map(event.fields.get, _CALL_KEYS)])):x} "
    size = conversation.append(".calls", f"{call}{time.time():.0f} {hook}\n")
    with contextlib.suppress(OSError, ValueError), open(f"{conversation.path}.calls", "rb") as file:
        hooks, last = list[str](), 0
        for rest in file.read(size).decode("utf-8", "replace").split(call)[1:]:
            at, name = rest.partition("\n")[0].split(" ", 1)
            hooks = [*hooks, name] if int(at) - last <= _LONGEST_HOOK else [name]
            last = int(at)
        return all(hooks.count(other) < hooks.count(hook) for other in set(hooks) - {hook})
    return True


def deliverable(conversation: Conversation, event: Event, text: str) -> str:
    """The text to send now, which the ledger is charged for.

    Where the harness would drop it, the text and its charges wait for the next event that is read.
    """
    dropped = event.harness.protocol.drops_context
    if text and event.name in dropped:
        conversation.append(".held", json.dumps([text, conversation.charges]) + "\n")
        return ""
    held = _take_held(conversation) if dropped and event.name not in dropped else []
    conversation.charge()
    return "\n\n".join(filter(None, (*held, text)))


def _take_held(conversation: Conversation) -> list[str]:
    taken, texts = f"{conversation.path}.{os.getpid()}", []
    with contextlib.suppress(OSError, ValueError):
        os.replace(f"{conversation.path}.held", taken)  # of two calls at once, one gets it
        with open(taken, encoding="utf-8") as file:
            lines = file.readlines()
        os.unlink(taken)
        for text, charges in map(json.loads, lines):
            texts.append(text)
            for kind, tokens, task, *lists in charges:
                lessons, muted = ([Served(*part) for part in parts] for parts in lists)
                conversation.charges.append(Charge(kind, tokens, task, lessons, muted))
    return texts
