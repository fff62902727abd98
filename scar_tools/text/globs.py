"""Path globs, matched a whole segment at a time."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import repeat

_MOST_ALTERNATIVES = 1024
# Each is tried on a glob whose braces have been multiplied out.
_MISTAKES = (
    (
        r"^\^|\$$|\||[*+]\\\.|\.\+|[@+?!]\(.*\)",
        "is read as a glob, not as a regular expression",
        "use `*`, `**` and `{a,b}`",
    ),
    (
        r"\{\w+\.\.\w+\}",
        "has a range in braces, which stays as it is",
        "write `[1-3]` or `{1,2,3}`",
    ),
    (
        r"(?<!\{)\{[^{}]*\}(?!\})",
        "has braces with no comma, which are part of the name",
        "drop them",
    ),
    (r"^[^}]*\{[^}]*$|^[^{]*\}|\[[^\]]*$", "has a brace or bracket without its pair", "close it"),
    (r"\[\^", "has `[^`, which does not negate", "write `[!`"),
    (
        r"(?:^|/)\.\.(?:/|$)|^~/|^[A-Za-z]:[/\\]|^/(?:home|Users)/",
        "leads out of the code's folder",
        "start it there",
    ),
    (
        r"^(?=.*/.).*(?:[^/]\*\*|\*\*[^/])",
        "has `**` inside a name, where it spans no folders",
        "write `**/*`",
    ),
    (r"[,;].*\*|\*.*[,;]|\*\S* \S*\*", "is a list, read as one glob", "give each as an item"),
    (r"^[\"'`].*[\"'`]$", "has quotation marks, which are part of the name", "drop them"),
)


def matches(path: str, globs: Iterable[str]) -> bool:
    """Whether a relative POSIX path is one that `globs` name, or lies under one.

    `*`, `?` and `[a-z]` stay inside a segment, `**` spans any number of them, and `{a,b}` is
    either. A glob with no inner slash matches at any depth. One that starts with `!` takes
    paths out again; if all do, every other path matches. No globs match nothing.
    """
    folder, _, name = path.rpartition("/")
    if name in ("", ".") and folder:
        return matches(folder, globs)
    wanted = unwanted = found = False
    for glob in globs:
        if glob.startswith("!"):
            if _names(glob[1:], folder, name):
                return False
            unwanted = True
        else:
            wanted = True
            found = found or _names(glob, folder, name)
    return found if wanted else unwanted


def mistake(glob: str) -> tuple[str, str] | None:
    """Why a glob is unlikely to match what its writer meant, and the fix; None if it is sound."""
    for choice in expand(glob.strip().removeprefix("!")[:500]):
        for pattern, problem, fix in _MISTAKES:
            if re.search(pattern, choice):
                return problem, fix
    return None


def _names(glob: str, folder: str, name: str) -> bool:
    return name not in ("", ".") and any(map(_fits, repeat(name), _in_folder(glob, folder)))


@lru_cache(maxsize=1 << 14)
def _in_folder(glob: str, folder: str) -> set[str]:
    """The segments of which a name in this folder must fit one."""
    parts, last = _parts(folder), set()
    for segments in _parse(glob):
        if _reached(segments, parts):
            return {"*"}
        if len(parts) in _reached(segments[:-1], (*parts, "")):
            last.add(segments[-1])
    return last


def _parts(path: str) -> tuple[str, ...]:
    return tuple(part for part in path.split("/") if part not in ("", "."))


@lru_cache(maxsize=4096)
def _parse(glob: str) -> tuple[tuple[str, ...], ...]:
    parsed = []
    for choice in expand(glob.strip().replace("\\", "/")):
        segments = _parts(choice)
        if choice:
            parsed.append(segments if "/" in choice.rstrip("/") else ("**", *segments))
    return tuple(parsed)


def expand(glob: str) -> list[str]:
    """Multiply out braces, innermost first. Braces with no comma are ordinary characters."""
    done: list[str] = []
    waiting = [glob]
    while waiting and len(done) < _MOST_ALTERNATIVES:
        text = waiting.pop()
        if group := _first_group(text):
            start, end = group
            choices = text[start + 1 : end].split(",")
            waiting += [text[:start] + choice.strip() + text[end + 1 :] for choice in choices]
        else:
            done.append(text)
    return done


def _first_group(text: str) -> tuple[int, int] | None:
    opened = []
    for at, char in enumerate(text):
        if char == "{":
            opened.append(at)
        elif char == "}" and opened and "," in text[(start := opened.pop()) : at]:
            return start, at
    return None


def _reached(segments: tuple[str, ...], parts: tuple[str, ...]) -> list[int]:
    """How many of the first parts the segments can match. All advance together: no retries."""
    reached = [0]
    for segment in segments:
        if segment == "**":
            reached = list(range(reached[0], len(parts)))
        else:
            reached = [at + 1 for at in reached if at < len(parts) and _fits(parts[at], segment)]
        if not reached:
            break
    return reached


def _fits(part: str, segment: str) -> bool:
    # Equality comes first so that a folder really named `[id]` can be written as it is.
    if part == segment:
        return True
    if "?" in segment or "[" in segment or "*" in segment[1:]:
        return fnmatchcase(part, segment)
    return segment[0] == "*" and part.endswith(segment[1:])
