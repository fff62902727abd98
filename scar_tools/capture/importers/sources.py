"""Telling which files under a path are inputs, and which format each is in."""

import os
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice
from math import ceil
from typing import NamedTuple

from scar_tools.capture.importers.formats import agent_files, lessons_md, postmortems
from scar_tools.capture.importers.formats.table import BY_NAME, FORMATS, Format
from scar_tools.capture.importers.markdown.dates import date_in
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.prose import stem
from scar_tools.capture.importers.source_files import JSON_LINES, File, size_problem, walk
from scar_tools.capture.importers.syntaxes import SUFFIXES
from scar_tools.errors import ScarError
from scar_tools.progress import progress
from scar_tools.text.decode import encodable

_UNKNOWN = "in no format that Scar knows"
_OTHER_KIND = "a kind of file that Scar does not read"
_LICENCE = "a licence or a system file"
NO_INPUT = (_UNKNOWN, _OTHER_KIND, _LICENCE, agent_files.NO_GOTCHAS)
_HINT = re.compile(f"{lessons_md.NAMES}|{postmortems.NAMES}", re.IGNORECASE)
_NEVER_INPUT = re.compile(r"(licen[cs]e|copying)(-\w+)?|\._.*", re.IGNORECASE)
_TEMPLATE = re.compile(
    r"(.*[-_ .])?template|(.*(mortem|incident|report|adr|rca)[-_ .])?template([-_ .]+\w+){1,3}",
    re.IGNORECASE,
)
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".adoc", ".asciidoc", ".org", ".wiki")
_LESSONS = BY_NAME["lessons-md"]
_HEAD = 64 * 1024
A_TEMPLATE = "a template"
_INDEX = re.compile(r"readme|_?index|summary|toc", re.IGNORECASE)
_INSTRUCTIONS = re.compile(r"schema|contributing|changelog|skill", re.IGNORECASE)


class SourceFile(NamedTuple):
    """A file and its format. Without a format, the file's `problem` says why."""

    file: File
    format: Format | None
    path: str = ""  # with the last folders of the target, which tell what kind of file it is


def find(
    target: str, forced: Format | None = None, exclude: Collection[str] = ()
) -> list[SourceFile]:
    """Every input under `target`, in a fixed order. `exclude` has folders not to enter."""
    if os.path.isfile(target):
        file = File(encodable(os.path.basename(target)), os.path.realpath(target))
        above = _last_folders(os.path.dirname(file.location))
        format = forced or _detect(file, above) or _json_lines(file)
        unknown = _left(file, f"{_UNKNOWN}; try --format")
        return [SourceFile(file, format, above + file.path) if format else unknown]
    if not os.path.isdir(target):
        raise ScarError(f"{target} is not a file or a folder", "name what there is to import")
    above = _last_folders(target)
    formats = [forced] if forced else FORMATS
    every = sorted(walk(target, exclude))
    is_repository = os.path.exists(os.path.join(target, ".git"))
    files = [file for file in every if file.problem or _may_be(file, formats)]
    detected = {file: _detect(file, above) for file in progress(files, "Looking")}
    if forced:
        chosen = _forced(detected, forced, above, is_repository)
    else:
        chosen = _with_neighbours(detected, above)
    # A repository's code and data are not worth reporting.
    inputs = (f for f in every if chosen.get(f) or not is_repository or _is_document(f))
    # Beside other files of lessons, or several postmortems, a README only describes them.
    for file in _indexes(chosen, _LESSONS, beside=1):
        detected[file] = None
    for file in _indexes(detected, BY_NAME["postmortems"], beside=4):
        if not date_in(above + _folder(file)):  # a dated folder holds one incident
            detected[file] = None
    return [_source(file, chosen.get(file), detected.get(file), forced, above) for file in inputs]


def importable(root: str, exclude: Collection[str] = ()) -> dict[str, int]:
    """How many files of each format a quick look finds: likely names, near the top of `root`."""
    nearby = islice(walk(root, exclude, depth=4), 50_000)
    likely = (file for file in nearby if _may_be(file, FORMATS) and _is_likely(file.path))
    detected = ((file, _detect(file, "")) for file in islice(likely, 1_000))
    sources = (_source(file, format, format, None, "") for file, format in detected)
    return dict(Counter(source.format.name for source in sources if source.format))


def _indexes(formats: dict[File, Format | None], kind: Format, beside: int) -> list[File]:
    """The READMEs of a format that have at least `beside` other files of it in their folder."""
    files = [file for file, format in formats.items() if format is kind]
    indexes = {file: _folder(file) for file in files if _INDEX.fullmatch(stem(file.path))}
    return [
        index
        for index, folder in indexes.items()
        if sum(file.path.startswith(folder) for file in files) > beside
    ]


def _folder(file: File) -> str:
    return file.path[: file.path.rfind("/") + 1]


def _may_be(file: File, formats: Collection[Format]) -> bool:
    suffix = file.suffix
    fits = any(suffix in format.suffixes for format in formats)
    return fits and not _NEVER_INPUT.fullmatch(stem(file.path))


def _is_document(file: File) -> bool:
    prose = file.suffix in (*SUFFIXES, *JSON_LINES, *_DOCUMENTS)
    return bool(file.problem) or prose or bool(_HINT.search(stem(file.path)))


def _head(file: File) -> str:
    """Return the start of a file, to detect its format. `_left` or the reader reports an error."""
    try:
        return file.content[:_HEAD]
    except (ScarError, RecursionError):
        return ""


def _is_likely(path: str) -> bool:
    is_named = _HINT.search(path) or agent_files.is_agent_file(path)
    return bool(is_named) or any(format.home(path) for format in FORMATS)


def _last_folders(folder: str) -> str:
    """Return the target's last folder names, which hint at a format, as `docs/solutions` does."""
    return "/".join(os.path.realpath(folder).split(os.sep)[-2:]) + "/"


def _detect(file: File, above: str) -> Format | None:
    path = above + file.path
    if file.problem or (file.suffix in ("", ".txt") and not _HINT.search(path)):
        return None
    head = Document(_head(file), path)
    return next((f for f in FORMATS if file.suffix in f.suffixes and f.detect(head)), None)


def _json_lines(file: File) -> Format | None:
    """Detect a JSON Lines format in a file that was named directly, whatever its suffix."""
    head = Document(_head(file), "")
    return next((f for f in FORMATS if f.suffixes == JSON_LINES and f.detect(head)), None)


def _with_neighbours(detected: dict[File, Format | None], above: str) -> dict[File, Format | None]:
    """Give a file of no clear format the format of the tool whose folder it is in."""
    homes = Counter((found, found.home(above + f.path)) for f, found in detected.items() if found)
    folders = Counter(_LESSONS.home(above + file.path) for file in detected)
    chosen = dict(detected)
    for file, found in detected.items():
        for format in FORMATS if found in (None, _LESSONS) else ():
            home = format.home(above + file.path)
            only_its_own = format.folder.startswith(r"\.")
            least = 1
            if format is _LESSONS:  # it may hold a course, unless it is what the user named
                least = 0 if above.endswith(home) else max(2, ceil(folders[home] / 4))
            if home and _takes(format, file) and (only_its_own or homes[format, home] >= least):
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
    file: File, format: Format | None, detected: Format | None, forced: Format | None, above: str
) -> SourceFile:
    """`detected` is the format that the file shows by itself, whatever lies around it."""
    name = stem(file.path) if file.suffix not in JSON_LINES else ""  # a domain may be "agents"
    is_agents = name and agent_files.is_agent_file(file.path)
    if file.problem:
        return SourceFile(file, None)
    if format is None and not _may_be(file, FORMATS):
        return _left(file, _LICENCE if _NEVER_INPUT.fullmatch(name) else _OTHER_KIND)
    if format is None and forced:
        return _left(file, f"not in the {forced.name} format")
    if is_agents and not (format and (format is detected or format.name == "lessons-md")):
        return _left(file, agent_files.NO_GOTCHAS)
    if format is None:
        return _left(file, _UNKNOWN)
    if _TEMPLATE.fullmatch(name) and not date_in(_head(file)[:2000]):
        return _left(file, A_TEMPLATE)
    if _INDEX.fullmatch(name) and format is not detected:
        return _left(file, "an index")
    if _INSTRUCTIONS.fullmatch(name) and (name.isupper() or format is not detected):
        return _left(file, "instructions, not an entry")
    return SourceFile(file, format, above + file.path)


def _left(file: File, reason: str) -> SourceFile:
    return SourceFile(File(file.path, file.location, size_problem(file.location) or reason), None)
