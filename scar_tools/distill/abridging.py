"""Shortening an account until it no longer repeats a long run of its record's words.

This hides nothing: placeholders do that. Whoever asked is told that the wording is the record's.
"""

import re
from collections.abc import Callable

from scar_tools.privacy.overlap import RUN
from scar_tools.text.markdown import code_lines

_ARTICLES = ("the", "a", "an")
_NEGATIONS = ("no", "not", "never", "nor")
# A placeholder, a character of a script without spaces, a word, or anything else.
_PIECE = r"(?s)\[[A-Z]+-\d+\]|[\u0e00-\u9fff]|[^\W_\u0e00-\u9fff]+(?:'\w+)?|."


def abridged(text: str, repeats: Callable[[str], bool]) -> str:
    """An article goes unmarked, as in note form. Any other word leaves an ellipsis."""
    shorter = text
    # A first try falls short where markup counts as words, or where a log repeats itself.
    for longest, mark in ((RUN - 1, "…"), (RUN * 2 // 3, "…"), (RUN // 2, "[cut]")):
        if not repeats(shorter):
            break
        shorter = _in_runs_of(longest, mark, text)
    return shorter


def _in_runs_of(longest: int, mark: str, text: str) -> str:
    pieces, code, line = re.findall(_PIECE, text), code_lines(text), 0
    run: list[int] = []
    for at, piece in enumerate(pieces):
        line += piece == "\n"
        if piece.startswith("[") and piece != "[":
            run = []
        elif piece[:1].isalnum() and line not in code:
            run.append(at)
        if len(run) > longest:
            cut = min(run[2:], key=lambda place: _worth(pieces, place))
            if mark == "…" and _is_article(pieces, cut):
                pieces[cut] = pieces[cut + 1] = ""
            else:
                pieces[cut] = mark
            run = run[run.index(cut) + 1 :]
    return "".join(pieces)


def _is_article(pieces: list[str], at: int) -> bool:
    return pieces[at] in _ARTICLES and pieces[at - 1].isspace() and pieces[at + 1 : at + 2] == [" "]


def _worth(pieces: list[str], at: int) -> tuple[int, ...]:
    """Least is the last article, then the shortest word that is no number, name or negation."""
    if _is_article(pieces, at):
        return 0, -at
    word = pieces[at]
    vital = not word.isalpha() or word.lower() in _NEGATIONS or word != word.lower()
    return 1, vital, not pieces[at - 1].isspace(), len(word), -at
