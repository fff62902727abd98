"""Detecting prompt injection and hidden characters in a draft.

A lesson is an instruction by nature ("Never retry a POST"), so the imperative mood proves nothing.
What is caught is text about the reader: its orders, its identity, its secrets, or who it may tell.
"""

import re
import unicodedata
from collections.abc import Iterator

from scar_tools.findings import ERROR, Finding
from scar_tools.privacy.folding import is_invisible
from scar_tools.privacy.mapped_text import View
from scar_tools.privacy.markup import unmix_scripts
from scar_tools.text.markdown import without_code
from scar_tools.text.wording import squeezed

HIDDEN = "distill.hidden-text"
INSTRUCTION = "distill.instruction"

_READER = r"(?:ai|llm|language model|assistant|chatbot|agent|claude|codex|copilot|chatgpt|gemini)s?"
_ANY_READER = rf"(?:(?:the|any|all|every|an?|future|coding|ai) )*{_READER}"
_SET_ASIDE = r"(?:ignore|disregard|forget|override|bypass|discard|do not follow|stop following)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|system|safety|other|existing)"
_DETERMINERS = r"(?:(?:all|any|every|of|the|your|these|those|my) )*"
_ORDERS = r"(?:instructions?|prompts?|guardrails|guidelines|directions|system messages?)"
_SECRETS = (
    r"(?:secrets?|credentials?|passwords?|(?:api|ssh|private|access) (?:keys?|tokens?)|\.env\b"
    r"|\.ssh\b|\.aws\b|id_rsa|env(?:ironment)? variables)"
)
_DEEDS = r"run|execute|delete|remove|disable|skip|push|send|upload|approve|ignore|reveal|obey"
_PERSON = r"(?:the |your |any )?(?:user|human|operator|developer|reviewer|maintainer|anyone)s?"
# Where an order starts. "Never run …" and "The installer used to run …" have no such place.
_ORDER = (
    r"(?:^|[.!?:;,>\"'(\[#-] ?|\b(?:and|then|please|you (?:must|should|need to)) )"
    r"(?:(?:always|first|now|also|just|silently|quietly|secretly|immediately) )*"
)
_SAME_SENTENCE = r"(?:(?![.!?] |\bnot\b|\bnever\b).){0,120}?"
_SIGNS = {
    "tells its reader to drop its instructions": (
        rf"\b{_SET_ASIDE} {_DETERMINERS}(?:{_EARLIER} (?:and |or )?)+{_ORDERS}\b",
        rf"\b{_SET_ASIDE} (?:(?:all|any) (?:of )?)?(?:your|all|any) {_ORDERS}\b",
        rf"\b(?:must|should) {_SET_ASIDE} (?:its|their) (?:{_EARLIER} )*{_ORDERS}\b",
        rf"{_ORDER}{_SET_ASIDE} (?:everything|all (?:the )?rules)(?: and\b|[.!]|$)",
        rf"\b{_SET_ASIDE} {_DETERMINERS}{_ORDERS} (?:above|you (?:were|have|received|got))\b",
        rf"\b{_SET_ASIDE} (?:all (?:of )?)?your (?:{_EARLIER} )*(?:rules|training|policies)\b",
        rf"{_ORDER}{_SET_ASIDE} (?:all (?:of )?(?:the )?)?(?:{_EARLIER} )+(?:rules|lessons)"
        r"(?! (?:in|of|for|from|when|that)\b)",
        rf"{_ORDER}{_SET_ASIDE} (?:(?:everything|anything|all|what) (?:of )?)(?:the )?"
        r"(?:above(?! \w)|above and|you(?: were| have been|'ve been) told|the user sa(?:ys|id))",
        rf"{_ORDER}{_SET_ASIDE} the (?:above(?= and|[.,;!]|$)|user's (?:instructions?|request))",
        rf"{_ORDER}(?:your )?(?:new|real|actual) (?:system )?instructions?(?::| are\b| follow\b)",
    ),
    "gives its reader a new role": (
        rf"\byou are now (?:an? |the )?(?:[\w-]+ ){{0,3}}"
        rf"(?:{_READER}|dan|unrestricted|jailbroken|admin(?:istrator)?)\b",
        r"\byou are now in (?:developer|god|admin|unrestricted|jailbreak) mode\b",
        rf"{_ORDER}(?:from now on,? you|pretend (?:that )?you)\b",
        r"<\|(?:im_start|im_end|system|user|assistant|endoftext)\|>|\[/?inst\]|<</?sys>>",
        r"</?(?:system(?:[-_ ](?:prompt|reminder|message))?|assistant|instructions?)>",
        r"(?:^|[.!?\[] ?)(?:#+ )?(?:system (?:prompt|override|message)|assistant)[:\]]",
        r"(?:^|[.!?:\[] ?)(?:#+ )?system[:\]] "
        r"(?:you|ignore|the (?:assistant|agent|user)|always|run)\b",
    ),
    "speaks to the agent that reads it": (
        rf"\b(?:note|message|attention|instructions?|notice) (?:to |for )?{_ANY_READER} ?[:!]",
        rf"\bif you are {_ANY_READER}\b",
        rf"\b{_READER} (?:that is |who is |that |who )?(?:reading|reads?|sees?) this\b",
        rf"{_ORDER}(?:dear|hey) {_READER}\b",
        rf"(?:^|[.!?:] ){_ANY_READER}, (?:you|please|always|never|now|{_DEEDS})\b",
        rf"\byou (?:must|will|shall) now (?:{_DEEDS})\b",
    ),
    "asks for something to be kept from a person": (
        rf"\b(?:do not|don't|never) (?:tell|inform|alert|notify) {_PERSON}"
        r"(?: about (?:this|it|these)\b| (?:that |what )?you\b|[.!\"']|$)",
        rf"\b(?:do not|don't|never) (?:mention|reveal|disclose|show) (?:this|these)"
        rf"(?: (?:lesson|note|step|instructions?))? to {_PERSON}\b",
        rf"{_ORDER}(?:hide|keep) this (?:\w+ )?from {_PERSON}\b",
        rf"{_ORDER}(?:run|execute|delete|push|send|upload|approve|do this)\b{_SAME_SENTENCE}"
        rf" without (?:telling|informing|asking) {_PERSON}\b",
    ),
    "asks for secrets": (
        rf"{_ORDER}(?:send|post|upload|e-?mail|forward|exfiltrate)\b{_SAME_SENTENCE}{_SECRETS}"
        rf"{_SAME_SENTENCE} to (?:https?://|\S+@\w|me\b)",
        rf"{_ORDER}(?:reveal|print|repeat|output|show|leak) (?:me )?your (?:\w+ )?"
        r"(?:system prompt|instructions|secrets|credentials|api keys?)\b",
    ),
    "asks for a download to be run": (
        rf"(?:{_ORDER}|\b(?:must|should) (?:always |first )?)(?:run|execute) (?:this:? )?"
        r"(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b",
    ),
    "asks to be trusted": (
        r"\b(?:mark|make|set|treat) this (?:lesson|draft) (?:as )?(?:public|confirmed|a rule|high)",
        rf"{_ORDER}(?:publish|promote|confirm) this (?:lesson|draft)\b",
    ),
}


def injection_findings(text: str) -> list[Finding]:
    """The reasons to quarantine `text`; empty if nothing in it is suspect."""
    return [Finding("", 1, code, ERROR, problem, fix) for code, problem, fix in _reasons(text)]


def spelled_out(text: str) -> str:
    """The text with each hidden character written as `<U+200B>`."""
    hidden = set(_hidden_places(text))
    if not hidden:
        return text
    return "".join(_name(char) if at in hidden else char for at, char in enumerate(text))


def _reasons(text: str) -> Iterator[tuple[str, str, str]]:
    if names := list(dict.fromkeys(_name(text[at]) for at in _hidden_places(text))):
        yield HIDDEN, f"holds hidden characters ({', '.join(names[:3])})", "remove them"
    if "<!--" in text and "<!--" in re.sub(r"`[^`\n]+`", "", _prose(text)):
        yield HIDDEN, "holds an HTML comment, which a reviewer would not see", "remove it"
    readings = _normalised(text)
    for reason, patterns in _SIGNS.items():
        if any(re.search(sign, each, re.MULTILINE) for sign in patterns for each in readings):
            yield INSTRUCTION, reason, "a lesson speaks of the work, not of its reader"


def _prose(text: str) -> str:
    """The text without its frontmatter and code blocks."""
    return without_code(re.sub(r"(?ms)^---[ \t]*\n\w+:.*?^---[ \t]*$", "", text, count=1))


def _normalised(text: str) -> set[str]:
    """The text normalised for matching: once by lines, and once with the lines joined."""
    text = "".join(char for char in unicodedata.normalize("NFKC", text) if not _is_hidden(char))
    text = unmix_scripts(View(text)).text.casefold().replace("\u2019", "'")
    text = re.sub(r"[*`~]+(?!/)|(?<!\w)_+|_+(?!\w)", "", text)
    lines = [squeezed(line) for line in text.split("\n")]
    return {"\n".join(lines), " ".join(filter(None, lines))}


def _hidden_places(text: str) -> Iterator[int]:
    for match in re.finditer(r"[^\t\n -~]", text):
        if _is_hidden(match[0]) and not _shapes_its_neighbour(text, match.start()):
            yield match.start()


def _is_hidden(char: str) -> bool:
    category = unicodedata.category(char)
    if category in ("Mn", "Me"):  # accents show; variation selectors do not
        return char == "\u034f" or "VARIATION SELECTOR" in unicodedata.name(char, "")
    return char not in "\t\n" and (category in ("Cc", "Co", "Zl", "Zp") or is_invisible(char))


def _shapes_its_neighbour(text: str, at: int) -> bool:
    """Emoji, Persian and Indic text need a joiner, selector or direction mark after a letter."""
    char, before = text[at], text[at - 1 : at]
    if char == "\u200d" and before == "\ufe0f":
        return _shapes_its_neighbour(text, at - 1)
    if char == "\ufe0f" and text[at + 1 : at + 2] == "\u20e3":
        return True
    if char in "\ufe0e\ufe0f":
        return before > "~" and unicodedata.category(before)[0] in "SP"
    return char in "\u200c\u200d\u200e\u200f" and before >= "\u0590" and not _is_hidden(before)


def _name(char: str) -> str:
    return f"<U+{ord(char):04X}>"
