"""A file as checks read it: its text, and the scripts in it that have a language of their own."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scar_tools.text.decode import decode_lossy, split_mark

SNIFFED_BYTES = 8000  # as git does
PAGES = ("vue", "svelte", "astro", "html", "htm", "xhtml")
NOTEBOOK = "ipynb"

_INTERPRETERS = {
    "bash": "sh|bash|dash|ash|ksh|zsh|bats",
    "javascript": "node|nodejs|bun|zx",
    "python": "python|pypy|uv",
    "typescript": "deno|ts-node|tsx",
    **{name: name for name in ("elixir", "lua", "php", "ruby", "scala", "swift")},
}
# Every part may end with the text, so a tag that is never closed is read once.
_SCRIPT = (
    r"(?is)<!--.*?(?:-->|\Z)"
    r"""|<script(?=[\s>])((?>"[^"]*"?|'[^']*'?|[^"'>])*+)>?(?:(?<=/>)|(.*?)(?:</script|\Z))"""
)
_SCRIPT_TYPES = {
    "typescript": "(text/)?(ts|typescript)",
    "tsx": "tsx",
    "javascript": r"|module|jsx?|\w+/(babel|jsx|(java|ecma)script)",
}
_STRING = r'"(?>[^"\\]|\\.)*+"'
_NOTEBOOK_JSON = r'\A\s*\{|"cell_type"\s*:'
_CELL_SOURCE = rf'"source"\s*:\s*(\[(?>\s*{_STRING}\s*,?)*+\s*\]|{_STRING})'
# What `scar export` writes: a block of Markdown, a lesson on each line, or an ast-grep project.
EXPORTED_YAML = "# Written by `scar export`"
_EXPORTED_BLOCK = r"(?ms)^<!-- scar:begin\b(?:(?!^<!-- scar:begin).)*?^<!-- scar:end -->"
_EXPORTED_LESSON = r'(?m)^\{"scar": \d+, "layer": .*'


class Script(NamedTuple):
    """A part of a source's text. With no `language`, the file's name decides."""

    language: str
    text: str
    start: int = 0


class Source(NamedTuple):
    text: str  # with `\n` line ends
    scripts: Sequence[Script]
    file_lines: Sequence[int] = ()  # the file's line for each of the text's, where they differ
    fault: str = ""  # why its scripts could not be found


def is_text(data: bytes) -> bool:
    return b"\0" not in data[:SNIFFED_BYTES] or split_mark(data)[1] != "utf-8"


def text_of(data: bytes) -> str:
    """Empty for a binary file. Patterns are mostly ASCII, which an older encoding keeps."""
    return decode_lossy(data) if is_text(data) else ""


def extension_of(path: str) -> str:
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return extension.lower() if dot else ""


def read_source(path: str, text: str) -> Source:
    extension, text = extension_of(path), text.replace("\r\n", "\n")
    if extension == NOTEBOOK:
        return _notebook(text)
    if extension in PAGES:
        return Source(text, [Script("", text), *_scripts(text)])
    if extension in ("", "md", "mdc", "mdx", "txt") and "<!-- scar:begin" in text:
        text = re.sub(_EXPORTED_BLOCK, _blank, text)
    elif extension in ("yml", "yaml") and text.startswith(EXPORTED_YAML):
        text = ""
    elif text.startswith('{"scar": '):
        text = re.sub(_EXPORTED_LESSON, _blank, text)
    return Source(text, [Script("" if extension else _interpreted(text), text)])


def _blank(match: re.Match[str]) -> str:
    """Spaces for the match, so that all else stays where it was."""
    return re.sub(".", " ", match[0])


def _interpreted(text: str) -> str:
    """The language that a `#!` line names."""
    line = text[:200].partition("\n")[0] if text.startswith("#!") else ""
    for word in line.split():
        program = word.rpartition("/")[2].lstrip("#!").rstrip("0123456789.")
        for language, programs in _INTERPRETERS.items():
            if program in programs.split("|"):
                return language
    return ""


def _scripts(page: str) -> Iterator[Script]:
    for element in re.finditer(_SCRIPT, page):
        if element[2]:
            given = dict(re.findall(r"""\s(lang|type)\s*=\s*["']?([\w/+-]+)""", element[1].lower()))
            named = given.get("lang") or given.get("type", "")
            for language, types in _SCRIPT_TYPES.items():
                if re.fullmatch(types, named):
                    yield Script(language, element[2], element.start(2))


def _notebook(text: str) -> Source:
    """The notebook's JSON, with the code of each cell in place of the strings that hold it."""
    if not re.search(_NOTEBOOK_JSON, text):  # a cell alone, as an agent writes one
        return Source(text, [_cell("python", text, 0)])
    try:
        language, cells = _code_cells(text)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Source(text, [], fault="it is not a valid notebook")
    parts, scripts, file_lines = [], [], [1]
    done, length, line = 0, 0, 1
    for source in re.finditer(_CELL_SOURCE, text):
        strings = list(re.compile(_STRING).finditer(text, *source.span(1)))
        pieces = [json.loads(string[0]).replace("\r\n", "\n") for string in strings]
        if (code := "".join(pieces)) not in cells or not code:
            continue
        between = text[done : source.start(1)]
        file_lines += range(line + 1, line + between.count("\n") + 1)
        line, done, at_start = line + between.count("\n"), source.start(1), True
        for string, piece in zip(strings, pieces, strict=True):
            line, done = line + text.count("\n", done, string.start()), string.start()
            file_lines += [line] * (at_start + piece.count("\n") - piece.endswith("\n"))
            at_start = piece.endswith("\n")
        file_lines += [line] * (1 + at_start)
        scripts.append(_cell(language, code, length + len(between) + 1))
        parts.append(f"{between}\n{code}\n")
        length, done = length + len(parts[-1]), strings[-1].end()
    file_lines += range(line + 1, line + text.count("\n", done) + 1)
    return Source("".join(parts) + text[done:], scripts, file_lines)


def _code_cells(text: str) -> tuple[str, set[str]]:
    """A notebook's language, and the code of its cells."""
    notebook = json.loads(text)
    about = notebook.get("metadata", {})
    kernel = about.get("kernelspec", {})
    named = about.get("language_info", {}).get("name") or kernel.get("language")
    cells = (cell["source"] for cell in notebook["cells"] if cell.get("cell_type") == "code")
    language = (named or "python").lower().rstrip("0123456789. ")  # as in `python3` and `C++17`
    language = language.replace("ipython", "python")
    return language, {"".join(cell).replace("\r\n", "\n") for cell in cells}


def _cell(language: str, code: str, start: int) -> Script:
    if language == "python":  # IPython's `%time` and `!ls` would derail the parser
        code = re.sub(r"(?m)^[ \t]*(?:%%?[a-z]\w*|!(?!=).*)", _blank, code)
    return Script(language, code, start)
