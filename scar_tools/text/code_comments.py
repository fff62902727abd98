"""Telling a source file's comments from its code, in any language that Pygments knows."""

import re
from functools import lru_cache


@lru_cache(maxsize=8)
def blank_comments(path: str, text: str) -> str:
    """The text with spaces in place of its comments and docstrings, so that nothing moves."""
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.token import Comment, String

    lexer = find_lexer_class_for_filename(path, text)
    if lexer is None:
        return text
    code = (Comment.Preproc, Comment.PreprocFile)
    return "".join(
        re.sub(".", " ", value)
        if (kind in Comment and kind not in code) or kind in String.Doc
        else value
        for kind, value in lexer(stripnl=False).get_tokens(text)
    )
