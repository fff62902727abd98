"""A person correcting an agent, or an agent correcting itself, in English."""

import re

from scar_tools.capture.detect.output import Detection
from scar_tools.text.wording import squeezed

_OPENING = 1500  # a correction leads a message; further down it is pasted material
_SENTENCES = 4
_HINTS = ("no", "n't", "wrong", "incorrect", "meant", "said", "told", "asked", "you", "stop")
_LEAD = r"(?:(?:no+|nope|nah|wait|ugh|hmm+|hey|sorry|actually|but|again|ok|please)\b[\s,:;—–-]*)*"
_THAT_IS = r"(?:that|this|it)(?:'?s| is| was)"
_WRONG = (
    rf"(?:{_THAT_IS}|you(?:'re| are| were)) (?:(?:still|just|all|plain|\w+ly) )?"
    r"(?:(?:the )?wrong|incorrect|mistaken|backwards"
    r"|not (?:quite )?(?:right|correct|true)\b(?! now)"
    r"|not (?:what|how|where|the \w+) (?:i|we)\b)"
    r"|(?:that|this|it) (?:isn't|wasn't) (?:right|correct|what i)\b"
    r"|i (?:actually )?meant\b(?! to (?:ask|mention|add|tell|thank|say thanks))"
    r"|i (?:(?:already|just) )?(?:told you|asked (?:you|for))\b"
    r"|i (?:didn't|did not|never) (?:ask|say|mean)\b"
    r"|you(?:'ve| have| just)? (?:misunderstood|misread|forgot|missed|broke|ignored"
    r"|got (?:it|that) wrong)"
    r"|you (?:shouldn't have|should not have|(?:weren't|were not) supposed)"
    r"|you(?:'re|'ve| are)? \w+ the wrong\b"
)
_AT_START = (
    r"(?:wrong|incorrect)(?:$|[.!,:]| \w+(?:$|[.!,:]| [—–-]))|not (?:what i|like that|that one)\b"
    r"|i (?:(?:already|just) )?said\b|stop (?!everything)\w+ing\b"
    r"|not (?!(?:sure|bad|now|yet|today|really|much|only|just|urgent|found|ok|at all|to|that|a "
    r"(?:problem|big|bad|blocker))\b)[^,;.]{1,40}(?:[,;]| [—–-]+| but) "
    r"(?!thank|please|though|sorry|so\b)\S"
    r"|(?:use|call|put|it'?s|it is|we use|(?:it |that )?should be) [^,;]{1,60}(?:,| [—–-]) not \S"
    r"|(?:it|that)(?:'?s| is) not [^,;]{1,40}(?:[,;]| [—–-]) "
    r"(?:it|that)(?:'?s| is) (?!just|fine|ok)"
    r"|(?:don't|do not) use [^,;]{1,40}(?:[,;]| [—–-]) use \S"
)
_AFTER_NO = (
    r"(?:no+|nope)\b[\s,.!:;—–-]+(?:(?:don't|do not|never) (?!worry|bother|mind)"
    r"|use\b(?! (?:in|for)\b)"
    r"|(?:it|that) (?:should|must)\b|the other\b|not (?:that|there|the)\b"
    r"|.{1,80}(?:\binstead\b|, not ))"
)
_SECOND_THOUGHT = (
    r"\bchanged? (?:of )?(?:my|our)? ?(?:mind|plans?)\b|\bsecond thoughts?\b|\bnever ?mind\b"
    r"|\b(?:scratch|forget) (?:that|what i)\b|\bi(?:'ve| have)? (?:decided|reconsidered)\b"
    r"|\bactually,? (?:(?:not [^,]{1,40}, )?let'?s|i(?:'d| would) (?:rather|prefer))"
    r"|\b(?:no|wait),? let'?s\b|\bcome to think\b|\bthinking about it\b"
    r"|\brequirements? (?:has |have )?changed"
)
_ASKING = (
    r"(?:is|are|was|were|does|did|do (?:you|we|i)|can|could|should|would|will|why|how|which|who"
    r"|what(?! i meant)|where|when|isn't)\b"
)
_HEDGE = (
    r"\b(?:if|whether|unless|when|maybe|perhaps|in case|wonder|don't think"
    r"|exactly what|just what|(?:that'?s|is) what|says?)\b"
)
_ADMISSION = (
    r"\bi was (?:wrong|mistaken)\b|\bmy (?:mistake|error|bad)\b|\bi made (?:a mistake|an error)\b"
    r"|\bi (?:misread|misunderstood|overlooked|(?:incorrectly|wrongly|mistakenly) \w+)\b"
)


def correction(message: str) -> Detection | None:
    """Detect a person's correction. Questions and changes of mind do not count."""
    words = own_words(message)
    lowered = words.lower().replace("\u2019", "'")
    if not any(hint in lowered for hint in _HINTS):
        return None
    sentences = re.findall(r"\S.*?(?:[.!?]+(?=\s|$)|$)", lowered, re.MULTILINE)[:_SENTENCES]
    refused = re.match(_AFTER_NO, lowered) and "?" not in "".join(sentences[:2])
    if (refused or any(map(_corrects, sentences))) and not re.search(_SECOND_THOUGHT, lowered):
        return said("user", words)
    return None


def admission(message: str) -> Detection | None:
    words = own_words(message)
    return said("self", words) if re.search(_ADMISSION, words.lower()) else None


def said(trigger: str, words: str) -> Detection:
    return Detection(trigger, squeezed(words), words, words)


def own_words(message: str) -> str:
    """Return the start of a message, without pasted code and quotations."""
    text = re.sub(r"(?ms)^ *```.*?(?:^ *```|\Z)|^ *>[^\n]*", "", message[: 20 * _OPENING])
    return opening(text)


def opening(text: str) -> str:
    """Return the start of a text, cut at the end of a word."""
    text = text.strip()
    return text if len(text) <= _OPENING else re.sub(r"\S*\Z", "", text[:_OPENING]).strip()


def _corrects(sentence: str) -> bool:
    sentence = re.sub(r'"[^"]*"|“[^”]*”|`[^`]*`', "quoted", sentence)
    lead = re.match(_LEAD, sentence)
    rest = sentence[lead.end() :] if lead else sentence
    if re.match(_ASKING, rest):
        return False
    if "?" in sentence:  # only "that's wrong, can you ...?" states something first
        return bool(re.match(rf"(?:{_WRONG})[^?]*[,;—–-] (?:can|could|would|will|why) ", rest))
    if re.match(_AT_START, rest) or re.match(_AT_START, sentence):
        return True
    match = re.search(rf"\b(?:{_WRONG})", rest)
    return bool(match and not re.search(_HEDGE, rest[: match.start()]))
