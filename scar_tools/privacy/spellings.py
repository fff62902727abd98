"""The runs of letters that count as one term, and where each may be split."""

import re
import unicodedata
from typing import NamedTuple

from scar_tools.privacy.escapes import fully_unescaped
from scar_tools.privacy.folding import fold, is_invisible, squeeze

_WRITTEN_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj", "ð": "dh"}
_TO_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}


class Spelling(NamedTuple):
    """A term as written in one way, and its `squeeze`."""

    text: str
    letters: str


def spellings(term: str) -> list[Spelling]:
    """The term itself, then forms that differ in letters: `&` as "and", ü as "ue", -y as -ies."""
    forms = [unicodedata.normalize("NFC", term)]
    if any(mark in term for mark in "%&\\="):  # listed as it was pasted, from a URL or a log
        forms.append(fully_unescaped(term))
    if "'s " in term or "’s " in term:
        forms.append(re.sub("['’]s ", " ", forms[0]))
    if "&" in term or "+" in term or "＆" in term:
        forms.append(re.sub(r"(?<=\w)\s*[&+＆]\s*(?=\w)", " and ", forms[-1]))
    elif " and " in term.lower():
        forms.append(re.sub(r"(?i) and ", " & ", forms[0]))
    if not term.isascii():
        forms += ["".join(_WRITTEN_OUT.get(c.lower(), c) for c in form) for form in forms]
        if len(term) >= 4:
            forms.append(forms[0].translate(_TO_HIRAGANA))
    if len(term) >= 4 and term[-1] in "yY" and term[-2].lower() not in "aeiou":
        forms += [form[:-1] + "ies" for form in forms]
    # Composing can also reorder marks, so the term as typed is a spelling too.
    distinct = {squeeze(form): form for form in reversed([*forms, term])}
    return [Spelling(form, letters) for letters, form in distinct.items() if letters]


def joints(text: str) -> dict[int, str]:
    """Where a term's words meet, counted in letters, and the punctuation that it has there."""
    found, count, gap, previous = {}, 0, "", ""
    for index, char in enumerate(text):
        if letters := fold(char):
            if previous and (gap or starts_word(previous, char, text[index + 1 : index + 2])):
                found[count] = gap
            count, gap, previous = count + len(letters), "", char
        elif not is_invisible(char):
            gap += char
    return found


def starts_word(previous: str, char: str, following: str) -> bool:
    """Whether an identifier has a word break before `char`: aB, a1, 1a, or as in HTTPServer."""
    if previous.isdigit() != char.isdigit():
        return True
    return char.isupper() and (not previous.isupper() or following.islower())
