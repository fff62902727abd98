"""The names in a denylist line that holds more than one name: a list, a row or a remark."""

import re
from functools import lru_cache
from typing import NamedTuple

from scar_tools.privacy.folding import squeeze
from scar_tools.text.english import is_english, is_ordinary
from scar_tools.text.terminal import strip_ansi

_PLAIN = r"[^\W\d_]{2,}(?:[ '’-](?!(?i:or|aka|formerly) )[^\W\d_]+)*"
_BULLETS = r"^(?:[-+*•◦▪‣–—·>|]+\s*|\[[ xX]?\]\s*)+"
_NUMBERING = r"(?:#?\d{1,4}(?:\.\d{1,2})*[.):]|\(\w{1,4}\)|[a-zA-Z]\)|[a-z]\.|[ivx]{2,4}[.)])\s+"
# These may also be the start of a name: 3 Rivers, J. Smith.
_MAYBE_NUMBERING = r"\d{1,4}(?:\.\d{1,2})?\s+|\d{1,4}[.)、．）](?!\d)|(?:[A-Z]|[IVX]{2,4})\.\s+"
_OPENING, _CLOSING = "\"“„«「『`'‘", "\"”“»」』`'’"
_QUOTED = rf"(?<!\w)[{_OPENING}][^\t]+?[{_CLOSING}](?!\w)"
_BRACKETED = r"\([^()]*\)?|\[[^\[\]]*\]?|<[^<>]*>|\{[^{}]*\}|（[^（）]*）|【[^【】]*】"
_SEPARATOR = (
    r"[,;|\t：=→—、，；،]|\s{2,}|:\s|[=-]>|\s(?:--?|–|//?|·|•|#\d+|(?i:or|a\.?k\.?a\.?|formerly))\s"
    r"|(?<=\w{3})(?:#(?!\d)|:(?=[^\W\d]+$))"
)
_ENCLOSED = f"{_BRACKETED}|{_QUOTED}"
_LIST = r"[,;]\s|\s/\s|[、，；،]|\s(?i:or|a\.?k\.?a\.?|formerly)\s"
_SURNAME_FIRST = r"[A-Z]\w+, [A-Z]\w+"
_LEGAL_WORDS = """
inc incorporated llc llp lp ltd limited plc co corp corporation company gmbh mbh ag kg ug se sa
sas sarl srl spa sl bv nv ab as asa oy oyj aps pty pte kk kft zrt sro spzoo doo jr sr esq phd
ооо оао зао пао ао тов ип
"""
# Column headings, and what people note beside a name.
_LABELS = """
name names client clients customer customers account vendor supplier partner prospect project
codename code term type kind status state note notes comment comments since until date year start
end contact owner email phone city country region sector industry id no nr number scope sep domain
host alias old new former formerly current active inactive past ex internal external private
confidential nda yes true false none na tbd etc and the a an our of in see also usa uk us eu emea
apac eur usd gbp ceo cto cfo kunde kunden firma klient cliente клиент заказчик
january february march april may june july august september october november december
jan feb mar apr jun jul aug sept oct nov dec q
"""
_LEGAL_FORMS = frozenset(["", *_LEGAL_WORDS.split()])
_NOT_NAMES = _LEGAL_FORMS | frozenset(_LABELS.split())


class Reading(NamedTuple):
    names: list[str]
    unclear: bool = False  # a part may be a note rather than a name, or could not be read


@lru_cache(maxsize=4096)  # a review reads the list of each side
def names_in(line: str) -> Reading:
    """The names that a line holds, other than the whole line."""
    if re.fullmatch(_PLAIN, line):
        return Reading([])
    text = _without_numbering(re.sub(_BULLETS, "", strip_ansi(line)))
    if text[:3].lower() == "re:":  # a pattern behind a bullet
        return Reading([], unclear=True)
    if text[:1] + text[-1:] in ("[]", "()", "{}") and re.fullmatch(_BRACKETED, text):
        text = text[1:-1]
    names, unclear = _read(text)
    names += [re.sub(r"(?i)^(?:https?://|mailto:)?(?:www\.)?", "", name) for name in names]
    distinct = {squeeze(name): name for name in reversed(names)}
    left = [name for letters, name in distinct.items() if letters not in ("", squeeze(line))]
    return Reading(left[::-1], unclear)


def _without_numbering(text: str) -> str:
    if number := re.match(_NUMBERING, text):
        return re.sub(_BULLETS, "", text[number.end() :])
    number = re.match(_MAYBE_NUMBERING, text)
    return text[number.end() :] if number and not _is_ordinary(text[number.end() :]) else text


def _read(text: str) -> Reading:
    """Each part is a name, unless it is a label, a legal form or a note in lower case."""
    parts = _parts(text)
    names: list[str] = []
    remarks: list[str] = []
    quoted: list[str] = []
    for part in map(_without_numbering, parts) if len(parts) > 1 else parts:
        if re.fullmatch(_QUOTED, part) and not re.search(rf"[{_CLOSING}]\s", part[1:]):
            part = part[1:-1]
            if len(_parts(part)) > 1:
                is_person = re.fullmatch(_SURNAME_FIRST, part) and all(
                    map(_may_be_name, _parts(part))
                )
                quoted += [part, *([] if is_person and _is_ordinary(part) else _read(part).names)]
                continue
        asides = re.findall(_ENCLOSED, part)
        name = " ".join(re.sub(_ENCLOSED, " ", part).split())
        if _may_be_name(name) or (len(parts) == 1 and squeeze(name) not in _LEGAL_FORMS):
            remarks += [name] if names and not name.istitle() else []
            names.append(name)
        elif not names and asides and re.fullmatch(_QUOTED, asides[0]):  # ООО «Ромашка»
            names.append(asides.pop(0)[1:-1])
        remarks += asides
    if len(names) > 1 and not text.islower():
        names = [name for name in names if not (name.islower() and _is_ordinary(name))]
    if len(parts) == 2 and squeeze(parts[1]) in _LEGAL_WORDS.split():  # Block, Inc.
        names = [name for name in names if " " in name or not _is_ordinary(name)]
    runs = [run for remark in remarks for run in _capitalised(remark)]
    in_doubt = len(names) > 1 and any(map(_is_ordinary, names))
    lone = any(
        (word := r[1:-1]).isalpha() and word.islower() and not is_ordinary(word) for r in remarks
    )
    found = [*quoted, *names, *(run for run in runs if not is_english(run))]
    return Reading(found, in_doubt or lone or any(map(is_english, runs)))


def _parts(text: str) -> list[str]:
    """The text cut at each separator that is outside quotes and brackets."""
    outside = re.sub(_ENCLOSED, lambda found: "x" * len(found[0]), text)
    separator = _SEPARATOR
    if re.fullmatch(r"[^\W\d_]+(?:/[^\W\d_]+)+", outside) and outside.istitle():
        separator = "/"
    elif re.search(_LIST, outside):
        separator += r"|\s(?:and|&)\s(?!.*,)"
    cuts = list(re.finditer(separator, outside))
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [
        part for start, end in zip(starts, ends, strict=True) if (part := text[start:end].strip())
    ]


def _capitalised(remark: str) -> list[str]:
    """The addresses, and the runs of words that are not in lower case, in a remark."""
    runs: list[list[str]] = [[]]
    for word in re.findall(r"\w+(?:(?:[.@'’&-]|:?/+)\w+)*|[,;/]", remark):
        named = not word.islower() or re.search(r"\w\w[.@]\w\w", word)
        if named and _may_be_name(word):
            runs[-1].append(word)
        else:
            runs.append([])
    return [" ".join(run) for run in runs if run]


def _may_be_name(text: str) -> bool:
    """False for a number, a date, a legal form and a heading."""
    if re.fullmatch(r"\d{1,3}(?:\.\d{1,3}){3}|A\d+", text):
        return True
    words = [squeeze(word) for word in re.findall(r"[^\W\d_]+", text)]
    return len(squeeze(text)) > 1 and not (
        _NOT_NAMES.issuperset(words) or "".join(words) in _NOT_NAMES
    )


def _is_ordinary(text: str) -> bool:
    return all(is_ordinary(word) for word in re.findall(r"\w+", text))
