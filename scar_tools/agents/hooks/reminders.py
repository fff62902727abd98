"""Automatic recall: on a prompt, and after a failure."""

import json
import sys

from scar_tools.agents.harnesses import HARNESSES
from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.agents.hooks.events import SHELL_TOOLS, Event, text_at
from scar_tools.brain.brain import Brain
from scar_tools.detect.detector import in_message, in_output
from scar_tools.detect.output import Detection
from scar_tools.errors import ScarError
from scar_tools.progress import warn
from scar_tools.recall.ledger import Served

_HUMAN_SOURCES = ("", "user", "sdk")  # other prompts come from the harness's own timers
_MAX_TO_EMBED = 20  # the most lessons that a hook waits to embed
_EXCERPT = 600


def on_prompt(brain: Brain, event: Event, conversation: Conversation) -> str:
    prompt = event.text("prompt")
    if event.text("source") not in _HUMAN_SOURCES:
        return ""
    _capture(brain, in_message(prompt, brain.settings.detect))
    if prompt.isascii() and len(prompt.split(None, 1)) < 2:  # one word is not a task
        return ""
    return _remind(brain, conversation, [prompt], after_error=False)


def after_tool(brain: Brain, event: Event, conversation: Conversation) -> str:
    if event.text("tool_name") not in SHELL_TOOLS or event.fields.get("is_interrupt"):
        return ""
    output, exit_code = _result(event)
    found = in_output(output, brain.settings.detect, exit_code, event.command)
    if not found:
        return ""
    _capture(brain, found)
    return _remind(brain, conversation, [found.title, found.excerpt[-_EXCERPT:]], after_error=True)


def _result(event: Event) -> tuple[str, int | None]:
    """A command's output and its exit code, if that is known."""
    if event.name == "PostToolUseFailure":
        error = event.text("error")
        return error, None if error.startswith("Exit code ") else 1
    response = event.fields.get("tool_response")
    # Success says little after `| tail` or `; echo`, which hide the exit code.
    masked = any(operator in event.command for operator in "|;")
    known = 0 if HARNESSES[event.harness].post_tool_means_success and not masked else None
    if not isinstance(response, dict):
        text = event.text("tool_response")
        return text or (json.dumps(response) if isinstance(response, list) else ""), known
    if response.get("interrupted"):
        return "", 0
    texts = (text_at(response, key) for key in ("stdout", "stderr", "output"))
    code = response.get("exit_code")
    return "\n".join(filter(None, texts)), code if type(code) is int else known


def _capture(brain: Brain, found: Detection | None) -> None:
    if found and brain.settings.agents.capture:
        from scar_tools.inbox.observe import observe

        try:
            observe(brain, found, via="hook")
        except ScarError as error:  # the lesson is still worth giving
            warn(f"not captured: {error}")


def _remind(brain: Brain, conversation: Conversation, tasks: list[str], after_error: bool) -> str:
    """The answer to the first task that has one, without what this conversation has been told."""
    from scar_tools.agents.hooks.relevance import for_error, for_prompt
    from scar_tools.recall.recaller import Recaller
    from scar_tools.recall.render import fit
    from scar_tools.text.tokens import count_tokens

    recaller = Recaller(brain, watch=False, max_to_embed=_MAX_TO_EMBED)
    for task in tasks:
        answer = recaller.recall(task, budget=sys.maxsize, inject=True)
        if (results := answer.results) and after_error:
            results = for_error(results, brain.settings.recall.floor)
        elif results:
            results = for_prompt(answer.task, results)
        if results or answer.muted:
            break
    else:
        return ""
    # A lesson that was given for the task is worth giving once more, when its error turns up.
    prefix, relation = ("error ", "match this error") if after_error else ("", "bear on this task")
    opening, told = f"Scar has lessons that {relation}.", conversation.told()
    fresh = [result for result in results if prefix + result.card.id not in told]
    fitted = fit(fresh, brain.settings.budgets.recall - count_tokens(opening) - 2)
    text = f"{opening}\n\n{fitted.text}" if fitted.results else ""
    if text or answer.muted:
        shown, muted = map(Served.of, fitted.results), map(Served.of, answer.muted)
        conversation.log_tokens("recall", text, shown, task=answer.task, muted=muted)
        conversation.remember(m + r.card.id for r in fitted.results for m in {prefix, ""})
    return text
