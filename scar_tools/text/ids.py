"""Ids, and finding the one that was meant."""

import os
import re
import unicodedata
from collections.abc import Iterable

_NOT_ASCII_WORD = re.compile("[^a-z0-9]+")


def slug(text: str) -> str:
    """Lower case, with each run of anything but letters and digits as one hyphen."""
    if text.isascii():
        return _NOT_ASCII_WORD.sub("-", text.lower()).strip("-")
    # macOS hands out decomposed names, and some scripts spell their vowels with marks.
    text = unicodedata.normalize("NFC", text.lower())
    kept = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text)
    return "-".join(kept.split())


def path_id(path: str) -> str:
    """The id of a file, or of a reference written as a file name or path."""
    name = path.rpartition("/")[2]
    return slug(name[:-3] if name.lower().endswith(".md") else name)


def qualified(brain: str, name: str) -> str:
    """The id of a lesson of an included brain, `NAME/ID`; without a brain, the id as it is."""
    return f"{brain}/{name}" if brain else name


def as_file_name(name: str) -> str:
    """An id as one part of a path. No slug has two hyphens in a row, so none is taken twice."""
    return name.replace("/", "--")


def with_prefix(reference: str, known: Iterable[str]) -> list[str]:
    """The known ids that start with `reference`, with or without their brain's name.

    A file name or a path is never a prefix.
    """
    prefix = "" if reference.lower().endswith(".md") else "/".join(map(slug, reference.split("/")))
    fit = (name for name in known if prefix and f"/{prefix}" in f"/{name}")
    return sorted(name for name in fit if "/" in prefix or path_id(name).startswith(prefix))


def scope_name(text: str) -> str:
    """Scopes are compared in this form, wherever they were written."""
    return slug(text) or text.strip()


def short_slug(text: str, length: int = 60) -> str:
    """A slug that is fit for a file name: cut at a word, and never a Windows device name."""
    name = slug(text)
    if len(name) > length:
        name = name[: length + 1].rpartition("-")[0] or name[:length]
    return f"{name}-1" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name) else name


def random_suffix(length: int = 8) -> str:
    return os.urandom(length).hex()[:length]


def nearest(word: str, known: Iterable[str]) -> str:
    """The known word that `word` is most likely a slip for, or an empty string."""
    import difflib

    return "".join(difflib.get_close_matches(word, sorted(known), n=1))


def suggestion(word: str, known: Iterable[str]) -> str:
    """A `hint` that names the known word closest to `word`; empty when none is close."""
    match = nearest(word, known)
    return f"did you mean `{match}`?" if match else ""
