"""Telling advice from history, description and complaint, by a sentence's grammar.

English is read by mood: an imperative, or a modal such as "must". In other languages only the
words of obligation are known.
"""

import re
from itertools import pairwise, takewhile

from scar_tools.text.english import is_english as in_dictionary
from scar_tools.text.verbs import AMBIGUOUS, PLAIN, word_set

NONE, IMPLIED, STATED = 0, 1, 2

_SENTENCE_END = re.compile(
    r"(?=[.!?。！？])(?:"  # first, so that the look-behinds are seldom tried
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<!\bz\.B)(?<!\bbzw)(?<!\b\d)"
    r"(?<!\besp)(?<!\bincl)(?<!\bcf)(?<!\bapprox)"
    r"[.!?](?=\s+[^a-z\s])|(?<=[a-z)`]{3})(?<!\betc)(?<!\bbzw)\.(?=\s+[a-z]+[A-Z_./(-])|[。！？])"
)
_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|(?<!\w)'[^']*'(?!\w)")
_ASIDE = re.compile(r" ?\([^()]*\)| — [^—]*,[^—]* —(?= (?:and|or|but|is|are) )")
_WORD = re.compile(r"[\w@/$-][\w'./@$=<>-]*(?<![.'])|[,:;=]")
_CLAUSE = re.compile(r": |; | ?— ?| [–→] | -+>? |,? so |, (?:then|and then|instead|but) ")
_CONDITION = re.compile(
    r"(when(ever)?|if|before|after|for|in|on|to|once|while|unless|until|where(ver)?|during|as|at"
    r"|with(out)?|instead of|rather than|because|since|from|under|inside|any ?time|e\w+ time)\b",
    re.IGNORECASE,
)
_OPENS_WITH_CODE = re.compile(r"\s*(--?\w|[#@]|[A-Z]{3,6} /|\w+/\S*[./])")  # a flag, route or path
_OPENERS = word_set(
    """
    also and first then next finally instead just simply only now so or but either otherwise second
    third still
    """
)
_DETERMINERS = word_set(
    """
    a an the all any both each every its your our their this these those it them one no
    """
)
_LINKS = _DETERMINERS | word_set(
    """
    that which what whether how why when where if so to for with without in on at by from into as
    via before after until unless because instead not only up out off back down over through
    against rather than while , : ;
    """
)
_FINITE = word_set(
    """
    is are was were has have had does did can cannot can't could will won't would may might now
    isn't aren't wasn't weren't doesn't didn't don't must should went took got became ran came
    broke made kept never always needs =
    """
)
# Their object may have a verb of its own, as in "Check the port is free".
_TAKE_A_CLAUSE = word_set("assert assume check confirm ensure remember verify")
# These tell how things are, and seldom name things.
_STATES = word_set(
    """
    appear become belong break cause come contain depend differ exist exit fail happen hold lack
    live match matter mean occur remain return run seem sit stay stop work
    """
)
_DERIVED = re.compile(r"[a-z]{4,}(ize|[ilmrt]ise|ify)")
_THIRD_PERSON = (("s", ""), ("es", ""), ("ies", "y"))
_NOT_VERBS = (
    _LINKS
    | _FINITE
    | word_set(
        """
    i we you they he she there here of about across within between under during since once even yet
    thus hence however today later given see note imagine suppose say per unlike despite although
    though half most some maybe perhaps sometimes often like whenever inside outside behind above
    below around along among toward upon neither nor whereas wherever left found built wrote sent
    held lost gave hit meanwhile overall together again past beyond near throughout plus minus
    """
    )
)
_MODAL = re.compile(
    r"\b(?:must|should|shall|ought to)(?:n't| not| never)?\b(?! (?:\w+ly )?have \w+(?:ed|en|ne)\b)"
    r"(?! (?:now )?(?:see|show|work|output|print|look(?! into))\b)"
    r"|\b(?:we|you)(?:'ll)? (?:\w+ )?(?:need|have to)\b|\bneeds? to be\b|\bha(?:ve|s) to (?!do)"
    r"|\bmake sure\b"
    r"|\b(?:fix|solution|workaround|rule|remedy|approach|pattern|way|answer) is(?: \w+ly)? to\b"
    r"|\bis (?:better|best|safer|safest|recommended|important|essential) (?:not )?to\b"
    r"|\b(?:fix|solution|workaround) (?:may|might|would|could) be to\b"
    r"|\b(?:can|may) be (?:fixed|solved|resolved|avoided|prevented|worked around) by\b"
    r"|^To [^,]{5,80}, you can\b|\bwe recommend\b",
    re.IGNORECASE,
)
# One word before the code or the list that is its object.
_BARE_COMMAND = re.compile(
    r"^(?:fix|workaround|solution): X_(?! \w+s\b)"
    r"|(?:^|, (?:then )?)(?:run|use|try|check|verify|ensure|consider):(?:$| X_)",
    re.IGNORECASE,
)
_REQUIRES = re.compile(
    r"(?<!not )(?<!n't )(?<!longer )\b(?:(?:requires?|needs?) \w+"
    r"|(?:is|are) (?:required|mandatory|forbidden|preferred|recommended)"
    r"|required (?:for|to)|belongs? (?:in|to)|you can)\b",
    re.IGNORECASE,
)
PAST = re.compile(r"\b(?:was|were|had|did|didn't|wasn't|weren't)\b", re.IGNORECASE)
_OBLIGATION = re.compile(
    r"\b(?:muss|m(?:ü|ue)ssen|soll\w*|nie|niemals|immer|stattdessen|darf|geh(?:ö|oe)rt"
    r"|doit|doivent|faut|toujours|jamais|\w{3,}ez|debe\w*|hay que|siempre|nunca|sempre|deve\w*"
    r"|(?:us|evit|verifi[cq]u?|ejecut|execut|asegúr|utili[zc])(?:a|e|ar|ate)"
    r"|нужно|надо|следует|долж\w+|всегда|никогда|нельзя|\w+[йи]те)\b"
    r"|べき|必要|必須|必ず|ください|こと。?$|禁止|必须|[应應][该該当當]|[应應](?!用)|不要|不能|不得"
    r"|需要|[务務]必|避免|使用|改用|[确確]保|建[议議]|[请請](?!求)|一定|[优優]先|先.+再"
    r"|해야|세요|말 것|할 것|금지|반드시",
    re.IGNORECASE,
)
_ENGLISH = re.compile(
    r"\b(?:the|and|of|to|is|are|for|with|that|not|it|on|when|from|be|by|or|this|use|never|if)\b",
    re.IGNORECASE,
)
_FOREIGN = re.compile(
    r"\b(?:der|die|das|und|nicht|mit|f(?:ü|ue)r|ist|eine?[nrm]?|bei|vor|nach|wenn|oder|auf|zu[mr]?"
    r"|den|dem|im|nur|nie|immer|jede[rsn]?|le|la|les|des|une?|est|pour|dans|pas|el|los|las|que"
    r"|para|con|por|una|del|de|não|uma|com|em|il|di|che|non|het|een|niet)\b(?![./-])",
    re.IGNORECASE,
)
_PLAIN_WORD = re.compile(r"(?<![\w./-])[^\W\d_A-Z]{3,}(?![\w/-]|\.\w)")


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for match in _SENTENCE_END.finditer(text):
        if text.count("`", start, match.start()) % 2 == 0:
            found.append(text[start : match.end()].strip())
            start = match.end()
    return [*found, text[start:].strip()] if text[start:].strip() else found


def is_english(text: str) -> bool:
    """Whether the prose is English. A text with nothing to go by counts as English."""
    text = _QUOTED.sub("", text[:1000])
    english, words = len(_ENGLISH.findall(text)), _PLAIN_WORD.findall(text)
    other_script = len(re.findall(r"[\u0100-\u1fff\u3040-\ud7ff]", text))
    if len(_FOREIGN.findall(text)) + other_script / 2 > english:
        return False
    if english * 6 >= len(words) or len(words) < 4:  # which spares loading the dictionary
        return True
    return sum(map(in_dictionary, words)) > len(words) / 2


def advises(text: str) -> bool:
    """Whether any sentence of the text tells its reader what to do."""
    english = is_english(text)
    return any(strength(sentence, english=english) for sentence in sentences(text))


def strength(sentence: str, *, english: bool = True, is_title: bool = False) -> int:
    """Return STATED for an instruction, IMPLIED for a mere requirement, and otherwise NONE."""
    if sentence.rstrip("\"')*_ ").endswith(("?", "？")):
        return NONE
    text = _ASIDE.sub("", _QUOTED.sub("X_", sentence.replace("’", "'")))
    if not english:
        return STATED if _OBLIGATION.search(text) else NONE
    first, *later = _CLAUSE.split(text if text.count("→") < 3 else text.partition("→")[0])
    is_label = text[len(first) :].startswith(":")
    if is_imperative(first, sure=is_label or is_title) or any(
        is_imperative(clause, sure=True) for clause in later
    ):
        return STATED
    if _BARE_COMMAND.search(text):
        return STATED
    present = [clause for clause in (first, *later) if not _is_history(clause)]
    if any(_MODAL.search(clause) for clause in present):
        return STATED
    required = (_REQUIRES.search(re.split(r"\b[Nn]o ", clause)[0]) for clause in present)
    return IMPLIED if any(required) else NONE


def is_imperative(clause: str, *, sure: bool = False) -> bool:
    """Whether the clause is a command. With `sure`, a word that may be a noun needs more proof."""
    if _OPENS_WITH_CODE.match(clause):
        return False
    clause = re.sub(r"^[\W\d_]+", "", clause)
    if not _CONDITION.match(clause):
        return _commands(_WORD.findall(clause), sure)
    after_commas = clause.split(", ")[1:4]
    if after_commas and _commands(_WORD.findall(after_commas[0]), sure=False):
        return True
    if after_commas and re.search(r"^(\S+ ){1,3}\w+ed (an?|the) ", after_commas[0]):
        return False  # the main clause is in the past, and the rest are its items
    return any(_commands(_WORD.findall(rest), sure=True) for rest in after_commas[1:])


def opens_with_verb(sentence: str) -> bool:
    """Whether it may be a command: under a label such as "Fix", that is proof enough."""
    words = [*_WORD.findall(_QUOTED.sub("X_", sentence).lower()), "", ""]
    verb, rest = _root(words[0]), words[1:]
    is_verb = (verb in PLAIN or verb in AMBIGUOUS) and rest[0] not in ("", "of", "=", ",")
    tells = ":" in rest[:4] or _has_own_verb(rest, plurals=True) or PAST.search(sentence)
    return is_verb and not tells


def _commands(words: list[str], sure: bool) -> bool:
    while words and (words[0].lower() in (*_OPENERS, ",") or _is_adverb(words[0])):
        words = words[1:]
    if len(words) < 2 or not (words[0][1:].islower() or words[0].isupper()):
        return False
    verb, *rest = (word.lower() for word in words)
    if verb == "don't" or (verb, rest[0]) == ("do", "not"):
        return len(rest) > 1
    if verb in ("always", "never"):
        return not _is_inflected(rest[0]) and rest[0] not in _NOT_VERBS
    verb = _root(verb)
    if rest[0] in ("of", ":", "=", ",") or rest[0] in _FINITE or _is_supposition(verb, rest):
        return False
    if verb in _TAKE_A_CLAUSE:
        return not _has_own_verb(rest, within=1)
    # Before another name, a word such as "Netlify" is a name too.
    if verb in PLAIN or (_DERIVED.fullmatch(verb) and not words[1].istitle()):
        return not _has_own_verb(rest, 2 + sure, plurals=True) and rest[0] not in ("case", "cases")
    if verb not in AMBIGUOUS:
        known = verb in _NOT_VERBS or _is_inflected(verb) or not verb.isalpha() or len(verb) < 3
        return not known and rest[0] in _DETERMINERS - {"no", "one"} and not _has_own_verb(rest[1:])
    if rest[0] in _DETERMINERS or rest[0] in ("that", "which", "what", "whether", "if", "how"):
        return True
    is_list = rest[1:2] == [","] and "".join(rest[2:3]) not in _NOT_VERBS | _OPENERS | PLAIN
    is_noun = (is_list and rest[0] != "x_") or re.fullmatch(r"v?[\d.]+", rest[0])
    if is_noun or (verb, rest[0]) == ("separate", "from"):
        return False
    if rest[0] in _LINKS - {";"}:
        return not (_has_auxiliary(rest[1:6]) or (sure and rest[0] == "in"))
    # A title such as "Sleep guard for hooks" has such words too.
    weak = {"in", "on", "for"} if words[0].istitle() else set()
    linked = bool(_LINKS.intersection(rest[1:6]) - {",", ":", ";"} - weak) or rest[0] == "x_"
    subject = re.sub(r" (?:in|on|from)(?: the| an?)?(?= )", "", " ".join(rest)).split()
    is_subject = _has_own_verb(subject) or _has_plural_subject(rest)
    return verb != "default" and not is_subject and (linked or not sure)


def _root(verb: str) -> str:
    """Return `check` for `double-check`, `recheck` or `check/fix`."""
    verb = re.sub(r"^(?:re|pre|un|co|de|double|cross|hard|force|spot|auto)-|/.*", "", verb)
    bare = re.sub(r"^(?:re|pre|un)(?=\w{4})", "", verb)
    is_known = verb in PLAIN or verb in AMBIGUOUS
    return bare if not is_known and (bare in PLAIN or bare in AMBIGUOUS) else verb


def _is_supposition(verb: str, rest: list[str]) -> bool:
    """Whether the command only tells what would follow, as in "Skip it and the build fails"."""
    if "and" not in rest or verb in _TAKE_A_CLAUSE or verb == "make":
        return False
    at = rest.index("and")
    if {"that", "so", "if", "when", "whether", "because", "until"}.intersection(rest[:at]):
        return False
    subject, after = "".join(rest[at + 1 : at + 2]), rest[at + 2 :]
    has_verb = any(word in _FINITE or _is_third_person(word) for word in after[:2])
    return subject in ("the", "it", "you", "they", "nothing", "every") and has_verb


def _is_third_person(word: str) -> bool:
    return bool(_bases(word) & PLAIN or _bases(word) & _STATES)


def _bases(word: str) -> set[str]:
    """Return the verbs of which the word may be the third person."""
    return {word.removesuffix(s) + base for s, base in _THIRD_PERSON if word.endswith(s)}


def _has_own_verb(words: list[str], within: int = 7, *, plurals: bool = False) -> bool:
    """Whether a finite verb comes before any linking word, so that the first word is a subject.

    With `plurals`, a word such as "writes" is a noun if a linking word follows it.
    """
    for word, following in zip(words[:within], [*words[1:], ""], strict=False):
        if word in _LINKS or word.partition("'")[0] in ("you", "we", "they", "there", "it"):
            return False
        if word in _FINITE or _is_finite(word, following, plurals):
            return True
    return False


def _has_plural_subject(words: list[str]) -> bool:
    """Whether a plural has its verb before any linking word, as in "Log files stay open"."""
    opening = takewhile(lambda word: word not in _LINKS, words[:4])
    return any(
        noun.endswith("s") and _is_inflected(noun) and (verb in PLAIN or verb in _STATES)
        for noun, verb in pairwise(opening)
    )


def _has_auxiliary(words: list[str]) -> bool:
    """Whether a word such as "is" comes before the next link, as in "Calls to the API are slow"."""
    decisive = (w for w in words if w in _FINITE or (w in _LINKS and w not in _DETERMINERS))
    return next(decisive, "") in _FINITE


def _is_finite(word: str, following: str, plurals: bool) -> bool:
    """Whether the word is a verb in the past or third person, rather than an adjective or noun."""
    if word.endswith("ed") and _is_inflected(word):
        return following in _LINKS or not following
    if following in _DETERMINERS or following == "x_":
        return _is_third_person(word) or bool(_bases(word) & AMBIGUOUS)
    return bool(following) and not (plurals and following in _LINKS) and _is_third_person(word)


def _is_inflected(word: str) -> bool:
    is_base = word in PLAIN or word in AMBIGUOUS
    return not is_base and bool(re.search(r"(?:[^e]ed|ing|[^su]s)$", word))


def _is_adverb(word: str) -> bool:
    word = word.lower()
    return word.endswith("ly") and word not in PLAIN and word not in AMBIGUOUS


def _is_history(clause: str) -> bool:
    """Whether the main clause is in the past or explains, so that its modal gives no advice."""
    past, modal = PAST.search(clause), _MODAL.search(clause) or _REQUIRES.search(clause)
    opens = re.match(r"\W*(?:[Ww]e |I )?[A-Za-z]+[^e\W]ed (?:the|an?|to|X_)\b", clause)
    earlier = past and modal and past.start() < modal.start() and not _CONDITION.match(clause)
    explains = re.match(r"(?:This|That|It) is because\b", clause)
    describes = re.search(r"\w (?:what|how|where|whether) (?:\S+ ){1,2}should\b", clause)
    return bool(opens or earlier or explains or describes)
