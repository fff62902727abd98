"""Before a tool call: deny what a rule forbids, and note what a lesson warns of."""

from typing import TYPE_CHECKING, NamedTuple

from scar_tools.agents.hooks import automatic_recall
from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.agents.hooks.guard_rails import GuardRails
from scar_tools.agents.hooks.tool_calls import ToolCall
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.evidence.levels import INJECTED_FROM
from scar_tools.checks.scan.lifted_rules import brain_of, lifted_in_working_copy
from scar_tools.files import below
from scar_tools.recall.ledger import Served
from scar_tools.text.tokens import clip, count_tokens

if TYPE_CHECKING:
    from scar_tools.checks.scan.scanner import Hit

_ACTION_TOKENS = 120
_LONGEST_FIX = 600
_MAX_LOGGED = 200


class ToolVerdict(NamedTuple):
    text: str = ""
    denied: bool = False


def decide(
    brain: Brain, call: ToolCall, conversation: Conversation, notes: bool = True
) -> ToolVerdict:
    if brain.settings.agents.guard_rails and (
        reason := GuardRails(Audience(brain)).denial_reason(call)
    ):
        conversation.log_tokens("guard", reason)
        return ToolVerdict(reason, denied=True)
    if not (call.command or call.changes):
        return ToolVerdict()
    hits = _hits(brain, call) + _lifted_hits(brain, call)
    if first := {hit.lesson: hit for hit in reversed(hits) if hit.blocks}:
        blocking = {name: _denial(hit) for name, hit in first.items()}
        opening = "Scar denied this step, as it repeats a recorded failure."
        return ToolVerdict(_message(brain, conversation, "denial", opening, blocking), denied=True)
    if not notes:
        return ToolVerdict()
    fired = _new_signature_hits(hits, conversation)
    parts = _signature_notes(brain, conversation, fired)
    note = _message(brain, conversation, "note", "Scar has a note on this step.", parts)
    reminder = automatic_recall.before_tool(brain, call, conversation, note, fired.keys())
    return ToolVerdict("\n\n".join(filter(None, (note, reminder))))


def _lifted_hits(brain: Brain, call: ToolCall) -> "list[Hit]":
    """A committed rule holds, whatever an uncommitted edit does to it."""
    names = lifted_in_working_copy(brain)
    committed = brain_of(brain, "HEAD") if names else None
    return [hit for hit in _hits(committed, call, names) if hit.blocks] if committed else []


def _hits(brain: Brain, call: ToolCall, only: list[str] | None = None) -> "list[Hit]":
    if not brain.signed:
        return []
    from scar_tools.checks.scan.scanner import Scan, log_hits

    scan = Scan(brain, only)
    spellings = "\n".join(dict.fromkeys(filter(None, (call.command, call.as_typed))))
    hits = scan.command(spellings) if spellings else []
    if call.changes:
        from scar_tools.checks.scan.edits import scan_edits

        root = brain.project.code_root
        edits = [(path, old, new) for at, old, new in call.changes if (path := below(at, root))]
        hits += scan_edits(scan, edits)
    log_hits(brain.project, hits[:_MAX_LOGGED])
    return hits


def _new_signature_hits(hits: "list[Hit]", conversation: Conversation) -> dict[str, str]:
    """Where each lesson's signature first matches, unless this conversation was told of that."""
    first = {hit.lesson: hit for hit in reversed(hits) if not hit.waived}
    if not first:
        return {}
    keys = {name: f"hit {digest((name, hit.path, hit.text)):x}" for name, hit in first.items()}
    told = conversation.told()
    fresh = [name for name in first if keys[name] not in told]
    conversation.remember(keys[name] for name in fresh)
    return {
        name: f"its check matches {_place(first[name])}"
        + (" (likely a false alarm)" if first[name].likely_false_alarm else "")
        for name in fresh
    }


def _place(hit: "Hit") -> str:
    return f"{hit.path}:{hit.line}" if hit.path else "the command"


def _denial(hit: "Hit") -> str:
    from scar_tools.text.terminal import one_line, printable

    rewrite = ""
    if hit.fix is not None and len(hit.fix) <= _LONGEST_FIX:
        written = f"In place of the match, write:\n{printable(hit.fix)}"
        rewrite = f"{written if hit.fix else 'Delete the match.'}\n"
    where = "on or above that line" if hit.path else "at the end of the command"
    return (
        f"{'Provisional rule' if hit.provisional else 'Rule'} {hit.lesson} matches {_place(hit)}. "
        f"Do: {clip(one_line(hit.action), _ACTION_TOKENS)}\n{rewrite}"
        f"If this is a false alarm, a comment {where} waives it, with a reason: "
        f"`scar: allow {hit.lesson} REASON`."
    )


def _signature_notes(
    brain: Brain, conversation: Conversation, fired: dict[str, str]
) -> dict[str, str]:
    """The note for each lesson whose signature matched, the strongest first."""
    if not fired:
        return {}
    from scar_tools.recall.answer import cards
    from scar_tools.recall.render import brief, card_text

    found = cards(brain, fired)
    conversation.remember(fired)
    if muted := [Served(card.id, 0, {}) for card in found if card.confidence < INJECTED_FROM]:
        conversation.log_tokens("note", "", muted=muted)
    trusted = [card for card in found if card.confidence >= INJECTED_FROM]
    trusted.sort(key=lambda card: -card.confidence * card.weight)
    return {card.id: f"{card_text(brief(card))}; {fired[card.id]}" for card in trusted}


def _message(
    brain: Brain, conversation: Conversation, kind: str, opening: str, parts: dict[str, str]
) -> str:
    """`opening`, the parts that fit recall's budget (at least one), and a count of the rest."""
    if not parts:
        return ""
    room = brain.settings.budgets.recall - count_tokens(opening) - 15
    shown: list[Served] = []
    for name, part in list(parts.items())[: brain.settings.recall.limit]:
        room -= (tokens := count_tokens(part) + 2)
        if room >= 0 or not shown:
            shown.append(Served(name, tokens, {}))
    rest = [f"{len(parts) - len(shown)} more also apply."] if len(parts) > len(shown) else []
    text = "\n\n".join([opening, *(parts[served.id] for served in shown), *rest])
    conversation.log_tokens(kind, text, shown)
    return text
