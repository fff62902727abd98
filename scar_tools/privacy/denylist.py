"""Read a denylist. Nothing here, errors included, ever repeats a term."""

import re
from typing import Any, NamedTuple

from scar_tools.privacy.folding import squeeze

_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
# A pattern that fires on most of these would block every text, and so protect none.
_ORDINARY = ("the", "Retry with a limit.", "a job ran twice", "Fix it", "We lost 2 of those")


class Term(NamedTuple):
    """A name that must not become public. `origin` says where it is listed and is safe to print."""

    text: str
    regex: bool = False
    scope: str = ""
    origin: str = ""


def parse_denylist(text: str, source: str) -> tuple[list[Term], list[tuple[int, str]]]:
    """The terms of a denylist, and a line number and message for each line that cannot be used."""
    terms, problems, scope = [], [], ""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, written in enumerate(lines, 1):
        line = _without_comment(written)
        if not line:
            continue
        if line.startswith("[") and line.endswith("]") and line.count("[") == 1:
            scope = line[1:-1].strip().lower()
            continue
        regex = line[:3].lower() == "re:"
        term = Term(line[3:].strip() if regex else line, regex, scope, f"{source}:{number}")
        if problem := _problem(term):
            problems.append((number, problem))
        else:
            terms.append(term)
    return terms, problems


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
    """A `#` first, or after a space, starts a comment. `C# Guild` and `Unit #4` stay.

    In doubt it is a comment: the shorter term finds all that the longer would. Not so a pattern.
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
