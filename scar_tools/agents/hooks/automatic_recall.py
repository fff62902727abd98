"""Automatic recall: on a prompt, before an edit or a command, and after a failure."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.agents.hooks.events import Event
from scar_tools.brain.brain import Brain
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.progress import warn
from scar_tools.recall.ledger import Served
from scar_tools.recall.work import ChangedFile, Work
from scar_tools.text.tokens import count_tokens

if TYPE_CHECKING:
    from scar_tools.agents.hooks.tool_calls import ToolCall
    from scar_tools.capture.detect.output import Detection

_HUMAN_SOURCES = ("", "user", "sdk")  # other prompts come from the harness's own timers
_MAX_TO_EMBED = 20  # the most lessons that a hook waits to embed
_EXCERPT = 600
_LONGEST_COMMAND = 2000
# Commands that only look. They are most of an agent's commands, and need no index.
_LOOKING = (
    r"\s*(?:$|(?:cat|cd|echo|file|find|grep|head|jq|less|ls|nl|printf|pwd|rg|scar|sed -n|sort|stat"
    r"|tail|tree|wc|which|git (?:add|blame|branch|diff|grep|log|ls-files|show|status))(?:\s|$))"
)
# What a script runner, a build tool or a test runner prints after any failure.
_CLOSING_LINE = (
    r"(?i)exit(?:ed)? (?:with )?(?:code|status)|could not compile|command failed|ELIFECYCLE"
    r"|^\W*(?:found )?\d+ (?:errors?|fail\w*|pass\w*|issues?|problems?)|^make\S*: \*|^FAIL\b"
)


def on_prompt(brain: Brain, event: Event, conversation: Conversation) -> str:
    from scar_tools.agents.hooks import mended_failures, questions
    from scar_tools.capture.detect.detector import in_message

    prompt = event.prompt
    # Some harnesses hand the question at a stop to the agent as a prompt.
    if event.text("source") not in _HUMAN_SOURCES or questions.OPENING in prompt[:200]:
        return ""
    mended_failures.note_pause(conversation)
    key = _capture(brain, in_message(prompt, brain.settings.detect))
    question = questions.after_correction(brain, conversation, key)
    return "\n\n".join(filter(None, (on_task(brain, conversation, prompt), question)))


def on_task(brain: Brain, conversation: Conversation, task: str) -> str:
    if task.isascii() and len(task.split(None, 1)) < 2:  # one word is not a task
        return ""
    return _remind(brain, conversation, [Work(task)], "bear on this task")


def before_tool(
    brain: Brain, call: "ToolCall", conversation: Conversation, note: str, noted: Collection[str]
) -> str:
    """The reminder for an edit or a command. `note` is given with it, and has the ids `noted`."""
    texts = {
        path: (old, new)
        for location, old, new in call.changes
        if (path := below(location, brain.project.code_root))
    }
    files = [ChangedFile.between(path, *sides) for path, sides in texts.items()]
    command = "" if call.changes else _acting_parts(call.command)
    undone, lessons = "", list[str]()
    if files:
        from scar_tools.agents.hooks import mended_failures, undone_fixes

        if brain.settings.agents.questions:
            mended_failures.note_edits(conversation, list(texts))
        undone, lessons = undone_fixes.note(brain, conversation, files, texts)
    elif not command:
        return ""
    work = Work(files=files, command=command, is_step=True)
    spent, noted = count_tokens(note + undone), {*noted, *lessons}
    reminder = _remind(brain, conversation, [work], "bear on this step", spent, noted)
    return "\n\n".join(filter(None, (undone, reminder)))


def _acting_parts(command: str) -> str:
    """A command line less the commands that only look, and less a commit's or a PR's message."""
    command = command[:_LONGEST_COMMAND]
    if "commit" in command or "gh " in command:
        command = re.sub(r"""(?s)<<.*|"[^"]*\s[^"]*"|'[^']*\s[^']*'""", "", command)
    elif "'" in command or '"' in command:  # an operator in quotes starts no command
        command = re.sub(r""""[^"]*"|'[^']*'""", lambda m: m[0].replace("|", " "), command)
    for operator in ("&&", "||", "|", ";"):
        command = command.replace(operator, "\n")
    return "\n".join(part for part in command.split("\n") if not re.match(_LOOKING, part))


def after_command(brain: Brain, event: Event, conversation: Conversation) -> str:
    from scar_tools.agents.hooks import mended_failures, questions
    from scar_tools.agents.hooks.tool_results import result_of
    from scar_tools.capture.detect.detector import in_output

    output, exit_code, finished = result_of(event)
    found = in_output(output, brain.settings.detect, exit_code, event.command)
    if not found:
        if exit_code or not finished:
            return ""
        key = mended_failures.mended(
            brain, conversation, event.command, output, sure=exit_code == 0
        )
        return questions.after_fix(brain, conversation, key)
    if (key := _capture(brain, found)) and brain.settings.agents.questions:
        mended_failures.note_failure(conversation, found, key)
    return _remind(brain, conversation, _errors(found), "match this error")


def _errors(found: "Detection") -> list[Work]:
    """The line that says what failed, and then the lines around it."""
    from scar_tools.capture.detect.routine import is_routine

    stock = found.trigger != "migration" and is_routine(found)
    title = re.sub(r"^(?:`.*?`|A command) exited with -?\d+:? ?", "", found.title)
    texts = (
        "\n".join(line for line in text.split("\n") if not re.search(_CLOSING_LINE, line))
        for text in (title, found.excerpt)
    )
    return [Work(text[-_EXCERPT:], failed=True, stock_error=stock) for text in texts if text]


def _capture(brain: Brain, found: "Detection | None") -> str:
    """File a failure or a correction, and return its item's key; empty if nothing was filed."""
    if found and brain.settings.agents.capture:
        from scar_tools.capture.inbox.observe import observe

        try:
            return observe(brain, found, via="hook").key
        except ScarError as error:  # the lesson is still worth giving
            warn(f"not captured: {error}")
    return ""


def _remind(
    brain: Brain,
    conversation: Conversation,
    works: list[Work],
    relation: str,
    spent: int = 0,
    noted: Collection[str] = (),
) -> str:
    """The reminders for the first work that has any, less what this conversation has been told.

    `spent` tokens of recall's budget are gone already.
    """
    if not (works and brain.settings.recall.remind_agents and brain.layout.lessons):
        return ""
    from scar_tools.recall.recaller import Recaller

    # A lesson that was given for the task is worth giving once more, when its error turns up.
    prefix = "error " if works[0].failed else ""
    told = {key.removeprefix(prefix) for key in conversation.told() if key.startswith(prefix)}
    opening = f"Scar has lessons that {relation}."
    budget = brain.settings.budgets.recall - spent - count_tokens(opening) - 2
    recaller = Recaller(brain, watch=False, max_to_embed=_MAX_TO_EMBED)
    for work in works:
        answer = recaller.recall(work, budget=budget, unasked=True, told={*told, *noted})
        if answer.results or answer.muted:
            break
    else:
        return ""
    text = f"{opening}\n\n{answer.text}" if answer.results else ""
    shown, muted = map(Served.of, answer.results), map(Served.of, answer.muted)
    kind = "recall" if work.task else "note"
    conversation.log_tokens(kind, text, shown, task=answer.task, muted=muted)
    conversation.remember(m + r.card.id for r in answer.results for m in {prefix, ""})
    return text
