"""The names in a denylist line that holds more than one name: a list, a row or a remark."""

import re
from typing import NamedTuple

from scar_tools.privacy.folding import squeeze
from scar_tools.text.english import is_english, is_ordinary

_PLAIN = r"[^\W\d_]{2,}(?:[ '’-](?!(?i:or|aka|formerly) )[^\W\d_]+)*"
_COLOUR = r"\x1b\[[\d;]*m"  # pasted from a terminal
_BULLETS = r"^(?:[-+*•◦▪‣–—·>|]+\s*|\[[ xX]?\]\s*)+"
_NUMBERING = r"(?:#?\d{1,4}(?:\.\d{1,2})*[.):]|\(\w{1,4}\)|[a-zA-Z]\)|[a-z]\.|[ivx]{2,4}[.)])\s+"
# These may also be the start of a name: 3 Rivers, J. Smith.
_MAYBE_NUMBERING = r"\d{1,4}(?:\.\d{1,2})?\s+|\d{1,4}[.)、．）](?!\d)|(?:[A-Z]|[IVX]{2,4})\.\s+"
_OPENING, _CLOSING = "\"“„«「『`'‘", "\"”“»」』`'’"
_QUOTED = rf"(?<!\w)[{_OPENING}][^\t]+?[{_CLOSING}](?!\w)"
_BRACKETED = r"\([^()]*\)?|\[[^\[\]]*\]?|<[^<>]*>|\{[^{}]*\}|（[^（）]*）|【[^【】]*】"
_BETWEEN_NAMES = r"[,;]\s|\s/\s|[、，；،]|\s(?i:or|a\.?k\.?a\.?|formerly)\s"
_BETWEEN_CELLS = (
    r"[,;|\t：=→—]|\s{2,}|:\s|[=-]>|\s(?:--?|–|//|·|•|#\d+)\s|(?<=\w{3})(?:#(?!\d)|:(?=[^\W\d]+$))"
)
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
    unclear: bool = False  # something that may be a name was left out


def names_in(line: str) -> Reading:
    """The names that a line holds, other than the whole line."""
    if re.fullmatch(_PLAIN, line):
        return Reading([])
    text = _without_numbering(re.sub(_BULLETS, "", re.sub(_COLOUR, "", line)))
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
    cells, is_list = _cells(text)
    names: list[str] = []
    candidates: list[str] = []
    remarks: list[str] = []
    for cell in map(_without_numbering, cells) if len(cells) > 1 else cells:
        if re.fullmatch(_QUOTED, cell) and not re.search(rf"[{_CLOSING}]\s", cell[1:]):
            cell = cell[1:-1]
            if len(_cells(cell)[0]) > 1:  # quotes say that it may be one name, so it is not unclear
                names += [cell, *_read(cell).names]
                continue
        aside = re.findall(f"{_BRACKETED}|{_QUOTED}", cell)
        name = " ".join(re.sub(f"{_BRACKETED}|{_QUOTED}", " ", cell).split())
        if _may_be_name(name) or (len(cells) == 1 and squeeze(name) not in _LEGAL_FORMS):
            remarks += [name] if candidates and " " in name and not name.istitle() else []
            candidates.append(name)
        elif not candidates and aside and re.fullmatch(_QUOTED, aside[0]):  # ООО «Ромашка»
            candidates.append(aside.pop(0)[1:-1])
        remarks += aside
    # Among capitalised names, what follows in lower case is a note, and so is an ordinary word.
    named = [
        name
        for place, name in enumerate(candidates)
        if text.islower() or len(candidates) == 1 or not _is_note(name, first=place == 0)
    ]
    in_doubt = len(named) > 1 or any(
        squeeze(cell) in _LEGAL_FORMS for cell in cells if squeeze(cell)
    )
    is_row = len(cells) > 2 and not is_list
    sure = named if is_list and len(named) > 2 else named[:1] if is_row or not in_doubt else []
    names += [name for name in named if name in sure or _stands_out(name)]
    runs = [run for remark in remarks for run in _capitalised(remark)]
    names += [run for run in runs if _stands_out(run) and not is_english(run)]
    lone = [word for remark in remarks if (word := remark[1:-1]).isalpha() and _may_be_name(word)]
    left = [*(named if len(named) > 1 else []), *runs, *filter(_stands_out, lone)]
    return Reading(names, any(not any(each in name for name in names) for each in left))


def _is_note(text: str, *, first: bool) -> bool:
    return text.islower() and (_is_ordinary(text) or (" " in text and not first))


def _cells(text: str) -> tuple[list[str], bool]:
    """The parts of a line, and whether they are three or more names, rather than a row."""
    # Separators inside quotes and brackets do not count.
    outside = re.sub(f"{_QUOTED}|{_BRACKETED}", lambda found: "x" * len(found[0]), text)
    between = f"({_BETWEEN_NAMES})|{_BETWEEN_CELLS}"
    if re.search(_BETWEEN_NAMES, outside):
        between = rf"({_BETWEEN_NAMES}|\s(?:and|&)\s(?!.*,))|{_BETWEEN_CELLS}"
    if re.fullmatch(r"[^\W\d_]+(?:/[^\W\d_]+)+", outside) and outside.istitle():
        between = "(/)"
    cuts = list(re.finditer(between, outside))
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    cells = [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    return list(filter(None, cells)), sum(bool(cut[1]) for cut in cuts) >= 2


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


def _stands_out(text: str) -> bool:
    """Whether text can only be a name, and not a note or the value of a column."""
    if " " in text:
        capitalised = text[0].isupper() and text.split()[-1][0].isupper()
        return capitalised or not (text.islower() or _is_ordinary(text))
    return (len(text) > 2 or not text.isascii()) and not _is_ordinary(text)


def _is_ordinary(text: str) -> bool:
    return all(is_ordinary(word) for word in re.findall(r"\w+", text))
