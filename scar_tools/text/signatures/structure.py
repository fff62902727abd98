"""Parsing code with ast-grep, and choosing the grammar for a file."""

import re
from functools import cache
from itertools import islice
from typing import Any

from scar_tools.text import globs
from scar_tools.text.decode import encodable
from scar_tools.text.signatures.model import BadPattern, Signature
from scar_tools.text.signatures.sources import NOTEBOOK, PAGES, extension_of

# ast-grep panics on a name that it does not know, so only these ever reach it.
EXTENSIONS = {
    "bash": ("sh", "bash", "bats", "ksh", "zsh"),
    "c": ("c", "h"),
    "cpp": ("cc", "cpp", "cxx", "c++", "cu", "h", "hh", "hpp", "hxx", "ino"),
    "csharp": ("cs",),
    "css": ("css", "scss"),
    "dart": ("dart",),
    "elixir": ("ex", "exs"),
    "go": ("go",),
    "haskell": ("hs",),
    "hcl": ("hcl", "tf", "tfvars"),
    "html": ("html", "htm", "xhtml"),
    "java": ("java",),
    "javascript": ("js", "jsx", "mjs", "cjs"),
    "json": ("json",),
    "kotlin": ("kt", "kts"),
    "lua": ("lua",),
    "markdown": ("md", "markdown"),
    "nix": ("nix",),
    "php": ("php",),
    "python": ("py", "pyi", "pyw"),
    "ruby": ("rb", "rake", "gemspec"),
    "rust": ("rs",),
    "scala": ("scala", "sc", "sbt"),
    "solidity": ("sol",),
    "swift": ("swift",),
    "tsx": ("tsx",),
    "typescript": ("ts", "mts", "cts"),
    "yaml": ("yml", "yaml"),
    "zig": ("zig",),
}
_LANGUAGES = {end: name for name, ends in reversed(EXTENSIONS.items()) for end in ends}
_OTHER_NAMES = {"c#": "csharp", "golang": "go", "shell": "bash", "terraform": "hcl"}
_SCRIPTS = ("javascript", "typescript", "tsx")
# A syntax tree takes up to 300 bytes for each word or punctuation mark of its file.
MAX_TOKENS = 1_000_000
METAVARIABLE = r"\$+[A-Z_][A-Z0-9_]*|\$\$\$"


def known_language(name: str) -> str:
    """The language that a name or a file extension stands for. Empty if it has no grammar."""
    name = name.strip().lower()
    return name if name in EXTENSIONS else _OTHER_NAMES.get(name) or _LANGUAGES.get(name, "")


def language_named(name: str) -> str:
    if language := known_language(name):
        return language
    fault = "ast-grep does not know this `language`" if name.strip() else "`language` is missing"
    raise BadPattern(f"{fault}; use one of {', '.join(EXTENSIONS)}, or `kind: regex`")


def grammar_for(path: str, signature: Signature, own: str = "") -> str:
    """Return the grammar to parse a file with, or "" if the signature does not apply to it.

    `own` is the language of a script in the file, or the one that its `#!` line names.
    """
    language, extension = language_named(signature.language), extension_of(path)
    if own == language or (not own and extension in EXTENSIONS[language]):
        return language
    file_language = own or _LANGUAGES.get(extension, "")
    if {file_language, language} == {"typescript", "tsx"}:
        return file_language
    if signature.paths and file_language in _SCRIPTS and language in _SCRIPTS:
        return file_language
    if own or (extension and may_hold(path, language)):
        return ""
    # `src/**` does not make a README Python, but `bin/*` or `*.bzl` names files that are.
    choices = (choice.lower() for glob in signature.paths for choice in globs.expand(glob))
    named = any(not extension or choice.endswith(f".{extension}") for choice in choices)
    return language if named else ""


def may_hold(path: str, language: str) -> bool:
    """Whether only its content can tell if a file has code in this language."""
    extension = extension_of(path)
    return extension in ("", NOTEBOOK) or (extension in PAGES and language in _SCRIPTS)


def is_too_large(text: str) -> bool:
    """Whether a text has over MAX_TOKENS words, punctuation marks and line ends."""
    tokens = re.finditer(r"\w+|[^ \t]", text)
    return len(text) > MAX_TOKENS and any(islice(tokens, MAX_TOKENS, None))


def parse(text: str, language: str) -> Any:
    from ast_grep_py import SgRoot

    return SgRoot(encodable(text), language).root()


def syntax_errors(tree: Any) -> int:
    """Count the places that do not parse, and those where the parser supplied a missing token."""
    return len(tree.find_all(kind="ERROR")) + sum(
        not node.is_named() or "identifier" in node.kind() for node in tree.find_all(regex=r"\A\z")
    )


def is_spoilt(before: str, after: str, language: str) -> bool:
    """Whether an edit has added a syntax error."""
    errors = syntax_errors(parse(after, language))
    return errors > 0 and errors > syntax_errors(parse(before, language))


def line_spans(nodes: list[Any]) -> list[tuple[int, int, str]]:
    """Return the first line, last line and text of each node. They are in the order of the text."""
    codes = (node.text().removesuffix("\n") for node in nodes)
    return [
        (line, line + code.count("\n"), code)
        for line, code in zip(_first_lines(nodes), codes, strict=True)
    ]


def _first_lines(nodes: list[Any]) -> list[int]:
    """Return the line that each node starts on. The nodes are in the order of the text.

    ast-grep walks back to the start of the line for each position that it gives, which is slow in
    a minified file. So it is not asked about a node between two others of one line.
    """
    line_of = cache(lambda at: int(nodes[at].range().start.line) + 1)

    def between(first: int, last: int) -> list[int]:
        if line_of(first) == line_of(last):
            return [line_of(first)] * (last - first + 1)
        middle = (first + last) // 2
        return between(first, middle) + between(middle + 1, last)

    return between(0, len(nodes) - 1) if nodes else []
