"""Telling which files under a path are inputs, and which format each is in."""

import os
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.importers.files import File, head_of, size_problem, walk
from scar_tools.importers.formats import lessons_md, postmortems
from scar_tools.importers.formats.table import BY_NAME, FORMATS, JSON_LINES, Format
from scar_tools.importers.markdown.prose import date_in, stem
from scar_tools.progress import progress
from scar_tools.text.decode import encodable

UNKNOWN = "in no format that Scar knows"
_HINT = re.compile(f"{lessons_md.NAMES}|{postmortems.NAMES}", re.IGNORECASE)
_NEVER_INPUT = re.compile(r"(licen[cs]e|copying)(-\w+)?|\._.*", re.IGNORECASE)
_TEMPLATE = re.compile(r"(.*[-_ .])?template|template[-_ ]\w+", re.IGNORECASE)
_INDEX = re.compile(r"readme|_?index|summary|toc", re.IGNORECASE)
_INSTRUCTIONS = re.compile(r"schema|contributing|changelog|claude|agents|skill", re.IGNORECASE)


class SourceFile(NamedTuple):
    """A file and its format. Without a format, the file's `problem` says why."""

    file: File
    format: Format | None


def find(
    target: str, forced: Format | None = None, exclude: Collection[str] = ()
) -> list[SourceFile]:
    """Every input under `target`, in a fixed order. `exclude` has folders not to enter."""
    if os.path.isfile(target):
        file = File(encodable(os.path.basename(target)), os.path.realpath(target))
        above = _last_folders(os.path.dirname(file.location))
        format = forced or _detect(file, above) or _json_lines(file)
        return [SourceFile(file, format) if format else _left(file, f"{UNKNOWN}; try --format")]
    if not os.path.isdir(target):
        raise ScarError(f"{target} is not a file or a folder", "name what there is to import")
    above = _last_folders(target)
    formats = [forced] if forced else FORMATS
    files = sorted(f for f in walk(target, exclude) if f.problem or _may_be(f, formats))
    detected = {file: _detect(file, above) for file in progress(files, "Looking")}
    if forced:
        chosen = _forced(detected, forced, above, os.path.exists(os.path.join(target, ".git")))
    else:
        chosen = _with_neighbours(detected, above)
    # Scripts and data often have no extension either, and are not worth reporting.
    inputs = (f for f in files if chosen[f] or f.problem or f.suffix not in ("", ".txt"))
    return [_source(file, chosen[file], detected[file], forced) for file in inputs]


def importable(root: str, exclude: Collection[str] = ()) -> dict[str, int]:
    """How many files of each format a quick look finds: likely names, near the top of `root`."""
    nearby = islice(walk(root, exclude, depth=4), 50_000)
    likely = (file for file in nearby if _may_be(file, FORMATS) and _is_likely(file.path))
    detected = ((file, _detect(file, "")) for file in islice(likely, 1_000))
    sources = (_source(file, format, format, None) for file, format in detected)
    return dict(Counter(source.format.name for source in sources if source.format))


def _may_be(file: File, formats: Collection[Format]) -> bool:
    suffix = file.suffix
    fits = any(suffix in format.suffixes for format in formats)
    return fits and not _NEVER_INPUT.fullmatch(stem(file.path))


def _is_likely(path: str) -> bool:
    return bool(_HINT.search(path)) or any(format.home(path) for format in FORMATS)


def _last_folders(folder: str) -> str:
    """Return the target's last folder names, which hint at a format, as `docs/solutions` does."""
    return "/".join(os.path.realpath(folder).split(os.sep)[-2:]) + "/"


def _detect(file: File, above: str) -> Format | None:
    path = above + file.path
    if file.problem or (file.suffix in ("", ".txt") and not _HINT.search(path)):
        return None
    text = head_of(file.location)
    return next((f for f in FORMATS if file.suffix in f.suffixes and f.detect(text, path)), None)


def _json_lines(file: File) -> Format | None:
    """Detect a JSON Lines format in a file that was named directly, whatever its suffix."""
    text = head_of(file.location)
    return next((f for f in FORMATS if f.suffixes == JSON_LINES and f.detect(text, "")), None)


def _with_neighbours(detected: dict[File, Format | None], above: str) -> dict[File, Format | None]:
    """Give a file of no clear format the format of the tool whose folder it is in."""
    homes = {(format, format.home(above + f.path)) for f, format in detected.items() if format}
    chosen = dict(detected)
    for file, found in detected.items():
        for format in FORMATS if found in (None, BY_NAME["lessons-md"]) else ():
            home = format.home(above + file.path)
            only_its_own = format.folder.startswith(r"\.")
            if home and _takes(format, file) and (only_its_own or (format, home) in homes):
                chosen[file] = format if only_its_own or not found else found
                break
    return chosen


def _forced(
    detected: dict[File, Format | None], forced: Format, above: str, is_repository: bool
) -> dict[File, Format | None]:
    """Apply `--format` to every file or, in a mixed target, to those that look like that format."""
    own = {f for f in detected if _takes(forced, f) and forced.home(above + f.path)}
    has_more = is_repository or any(forced.home(file.path) for file in own)
    own |= {file for file, format in detected.items() if format is forced}
    if not has_more:
        own |= {file for file in detected if _takes(forced, file)}
    return {file: forced if file in own else None for file in detected}


def _takes(format: Format, file: File) -> bool:
    return file.suffix in format.suffixes and file.suffix != ""


def _source(
    file: File, format: Format | None, detected: Format | None, forced: Format | None
) -> SourceFile:
    name = stem(file.path) if file.suffix not in JSON_LINES else ""  # a domain may be "agents"
    if file.problem:
        return SourceFile(file, None)
    if format is None:
        return _left(file, f"not in the {forced.name} format" if forced else UNKNOWN)
    if _TEMPLATE.fullmatch(name) and not date_in(head_of(file.location)[:2000]):
        return _left(file, "a template")
    if _INDEX.fullmatch(name) and format is not detected:
        return _left(file, "an index")
    if _INSTRUCTIONS.fullmatch(name) and (name.isupper() or format is not detected):
        return _left(file, "instructions, not an entry")
    return SourceFile(file, format)


def _left(file: File, reason: str) -> SourceFile:
    return SourceFile(file._replace(problem=size_problem(file.location) or reason), None)
