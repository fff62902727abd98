"""Telling a source file's comments from its code, in any language that Pygments knows."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any


@lru_cache(maxsize=8)
def blank_comments(path: str, text: str) -> str:
    """The text with spaces in place of its comments and docstrings, so that nothing moves."""
    from pygments.token import Comment, String

    if not (lexer := _lexer(path.rpartition("/")[2], text)):
        return text
    code = (Comment.Preproc, Comment.PreprocFile)
    return "".join(
        re.sub(".", " ", value)
        if (kind in Comment and kind not in code) or kind in String.Doc
        else value
        for kind, value in lexer(stripnl=False).get_tokens(text)
    )


def _lexer(name: str, text: str) -> Any:
    """Pygments' own search compiles every language's globs, so it is asked only to choose."""
    from pygments import lexers

    languages = [
        language
        for language, _, globs, _ in lexers.get_all_lexers(plugins=False)
        if any(glob[-1] in (name[-1:], "*", "]") and fnmatchcase(name, glob) for glob in globs)
    ]
    if len(languages) > 1:
        return lexers.find_lexer_class_for_filename(name, text)
    return lexers.find_lexer_class(languages[0]) if languages else None
