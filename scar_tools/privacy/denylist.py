"""Read a denylist. Nothing here, errors included, ever repeats a term."""

import re
import unicodedata
from typing import Any, NamedTuple

from scar_tools.privacy.escapes import fully_unescaped
from scar_tools.privacy.folding import fold, is_invisible, squeeze
from scar_tools.privacy.typed_lines import names_in

# A comment, so that no other list changes its meaning, and an older Scar still blocks the term.
EXACT_CASE = "# scar: exact-case"
EXACT_CASE_MARK = r"#\s*(?i:scar:\s*exact[-_ ]?case)\b"
_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
# A pattern that fires on most of these would block every text, and so protect none.
_ORDINARY = ("the", "Retry with a limit.", "a job ran twice", "Fix it", "We lost 2 of those")
_WRITTEN_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj", "ð": "dh"}
_TO_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}


class Term(NamedTuple):
    """A name that must not become public. `origin` says where it is listed and is safe to print.

    An `implied` term is from a record or is part of a line, and cannot allow a name in its scope.
    """

    text: str
    regex: bool = False
    scope: str = ""
    origin: str = ""
    implied: bool = False
    exact_case: bool = False
    unclear: bool = False  # the names in its line could not be told from remarks


def parse_denylist(text: str, source: str) -> tuple[list[Term], list[tuple[int, str]]]:
    """The terms of a denylist, and a line number and message for each line that cannot be used."""
    terms, problems, scope = [], [], ""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, written in enumerate(lines, 1):
        line = _without_comment(written)
        if not line:
            continue
        if (heading := scope_of(line)) is not None:
            scope = heading
            if re.search("[,;]", scope):  # a list in brackets, and not meant as a scope
                terms += with_names(Term(line, False, "", f"{source}:{number}", unclear=True))
            continue
        regex = line[:3].lower() == "re:"
        term = Term(line[3:].strip() if regex else line, regex, scope, f"{source}:{number}")
        if problem := _problem(term):
            problems.append((number, problem))
        elif regex:
            terms.append(term)
        else:
            exact = "#" in written and re.search(EXACT_CASE_MARK, written)
            terms += with_names(term._replace(exact_case=bool(exact)))
    return terms, problems


def scope_of(written: str) -> str | None:
    """The scope that a `[scope]` line starts, or None for any other line."""
    line = _without_comment(written)
    is_heading = line.startswith("[") and line.endswith("]") and line.count("[") == 1
    return line[1:-1].strip().lower() if is_heading else None


def with_names(term: Term) -> list[Term]:
    """The term, and each name in it if it was typed as a list, as a row or with a remark."""
    names, unclear = names_in(term.text)
    parts = [term._replace(text=name, implied=True, unclear=False) for name in names]
    return [term._replace(unclear=unclear or term.unclear), *parts]


def compile_pattern(pattern: str) -> Any:
    """A case-insensitive RE2 pattern, or None if it is invalid. RE2's own errors would quote it."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.case_sensitive = False
    try:
        return re2.compile(f"(?m){pattern}", options)
    except (re2.error, UnicodeError):
        return None


def _without_comment(line: str) -> str:
    """Remove a comment: a `#` at the start or after a space. `C# Guild` and `Unit #4` stay.

    An unclear `#` starts a comment, since the shorter term matches all that the longer would.
    That does not hold for a pattern.
    """
    line = line.strip()
    if "#" not in line:
        return line
    after = r"(?!\S)" if line[:3].lower() == "re:" else r"(?!\d)"
    return re.split(rf"^#|\s\s#|\s#{after}", line)[0].strip()


def _problem(term: Term) -> str:
    if term.text.startswith(_CONFLICT_MARKERS):
        return "this line is a merge conflict marker; keep the terms of both sides and delete it"
    if not term.regex:
        if squeeze(term.text):
            return ""
        return "this term has no letter or digit; delete it, or write it as a `re:` pattern"
    pattern = compile_pattern(term.text)
    if pattern is None:
        return (
            "this `re:` pattern is not valid RE2; check its brackets, and use no "
            "look-around or back-reference"
        )
    if pattern.search("") or sum(bool(pattern.search(text)) for text in _ORDINARY) > 2:
        return "this `re:` pattern matches nearly any text; make it more specific"
    return ""


class Spelling(NamedTuple):
    """One spelling of a term, with its letters and digits as `squeeze` gives them."""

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
        forms += ["".join(map(_written_out, form)) for form in forms]
        if len(term) >= 4:
            forms.append(forms[0].translate(_TO_HIRAGANA))
    if len(term) >= 4 and term[-1] in "yY" and term[-2].lower() not in "aeiou":
        forms += [form[:-1] + "ies" for form in forms]
    # Composing can also reorder marks, so the term as typed is a spelling too.
    distinct = {squeeze(form): form for form in reversed([*forms, term])}
    return [Spelling(form, letters) for letters, form in distinct.items() if letters]


def _written_out(char: str) -> str:
    letters = _WRITTEN_OUT.get(char.lower(), char)
    return letters.capitalize() if char.isupper() else letters


def word_breaks(text: str) -> dict[int, str]:
    """Return the punctuation at each word break of a term, by the number of letters before it."""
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
