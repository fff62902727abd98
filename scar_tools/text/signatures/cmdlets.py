"""The POSIX command that does the job of a PowerShell one."""

import re
import shlex
from itertools import dropwhile
from typing import NamedTuple

# Each POSIX program, with the names of the cmdlets and .NET methods that are like it.
_PROGRAMS = {
    name: program
    for program, names in {
        "cd": "set-location sl chdir cd",
        "pushd": "push-location pushd",
        "popd": "pop-location popd",
        "cat": "get-content gc type cat file::readalltext file::readalllines",
        "ls": "get-childitem gci dir ls",
        "grep": "select-string sls",
        "echo": "write-output write-host write-warning write-error write echo throw",
        "tee": "set-content out-file tee-object new-item ni file::writealltext file::writealllines",
        "tee -a": "add-content ac file::appendalltext",
        "test": "test-path get-item gi resolve-path split-path where-object where ?",
        "mkdir": "md",
        "rm": "remove-item ri del rm",
        "cp": "copy-item cpi copy",
        "mv": "move-item mi move",
        "eval": "invoke-expression iex start-process",
    }.items()
    for name in names.split()
}
# The parameters that take a value. Any other is taken for a switch.
_PATHS = ("path", "literalpath", "filepath")
_TEXTS = ("value", "inputobject", "object", "command", "argumentlist")
_OTHERS = (
    "destination pattern filter include exclude context tail head totalcount depth encoding width"
    " itemtype type erroraction ea foregroundcolor workingdirectory windowstyle"
)
_VALUED = frozenset((*_PATHS, *_TEXTS, *_OTHERS.split()))
_OPERATOR = r"(?i)[+=]|-[ci]?(?:not)?(?:eq|ne|like|match|contains|in|replace|split|join)"
_METHOD = r"(?:\$\w+)?(?:\.\w+)+"


class Word(NamedTuple):
    value: str  # of the first item, with quotes and escapes taken off
    quoted: bool
    items: list[str]  # quoted for `sh`; several, if commas joined them


def is_file_method(word: str) -> bool:
    return "::" in word and _name(word) in _PROGRAMS


def typed_command(words: list[Word]) -> list[str]:
    """The command with its own names, less the sentences that it only prints, seeks or writes."""
    takes_text = "".join(posix_command(words, {})[:1]) in ("echo", "grep", "test")
    return [
        ",".join(word.items)
        for word in words
        if not (takes_text and word.quoted and re.search(r"\s", "".join(word.items)))
    ]


def posix_command(words: list[Word], variables: dict[str, Word]) -> list[str]:
    """A listing leaves its path in the variable `_`, for the rest of its pipeline to read."""
    if not words:
        return []
    first, *rest = words
    if first.quoted and not rest:
        return ["echo", _lines(first.items)]
    has_operator = any(re.fullmatch(_OPERATOR, word.value) for word in words[:2])
    if has_operator or re.fullmatch(_METHOD, first.value):  # an expression runs no program
        return ["test", *(word.items[0] for word in words if "$(" in word.items[0])]
    if _name(first.value) == "cmd":
        return ["eval", *(",".join(w.items) for w in dropwhile(lambda w: w.value[:1] == "/", rest))]
    if not (program := _PROGRAMS.get(name := _name(first.value))):
        shortest = name.rpartition("/")[2] if " " in name else name
        return [shlex.quote(shortest), *(",".join(word.items) for word in rest)]
    if "::" in name:  # commas part a method's arguments
        rest = [Word("", True, [item]) for word in rest for item in word.items]
    valued = _VALUED | {"name"} if program == "tee" else _VALUED  # to a listing, it is a switch
    named, operands, switches = _parameters(rest, valued)
    pattern = named.get("pattern") or (operands.pop(0) if program == "grep" and operands else [])
    paths = _first_of(named, _PATHS)
    if program in ("echo", "eval"):
        given = [item for items in (paths, *operands, _first_of(named, _TEXTS)) for item in items]
        return [program, *given]
    paths = paths or (operands.pop(0) if operands else [])
    if program.startswith("tee"):
        text = _first_of(named, _TEXTS) or next(iter(operands), [])
        if "directory" in "".join(_first_of(named, ("itemtype", "type"))).lower():
            return ["mkdir", *paths]
        path = "/".join([*paths[:1], *named.get("name", [])[:1]])
        printed = ["echo", _lines(text), "|"] if text else []
        return [*printed, program, *(["-a"] if "-append" in switches else []), path]
    if program in ("cat", "grep") and not paths and "_" in variables:
        paths = variables["_"].items
    elif program == "ls" and paths:
        variables["_"] = Word("", True, paths[:1])
    others = [item for items in (*operands, named.get("destination", [])) for item in items]
    return [program, *_flags(program, switches), *pattern[:1], *paths, *others]


def _name(word: str) -> str:
    name = re.sub(r"^\[(?:system\.)?io\.file\]", "file", word.lower().replace("\\", "/"))
    return re.sub(r"\.(?:exe|cmd|bat)$", "", name)


def _parameters(
    words: list[Word], valued: frozenset[str]
) -> tuple[dict[str, list[str]], list[list[str]], set[str]]:
    """A cmdlet's named values, its other values, and its switches."""
    named, operands, switches = dict[str, list[str]](), list[list[str]](), set[str]()
    waiting = ""
    for word in words:
        if word.quoted or not (found := re.fullmatch(r"(?s)-(\w+)(?::(.+))?", word.items[0])):
            if waiting:
                named[waiting] = word.items
            else:
                operands.append(word.items)
            waiting = ""
        elif (key := found[1].lower()) not in valued:
            switches.add(f"-{key}")
        elif found[2]:
            named[key] = [found[2], *word.items[1:]]
        else:
            waiting = key
    return named, operands, switches


def _first_of(named: dict[str, list[str]], keys: tuple[str, ...]) -> list[str]:
    return next((named[key] for key in keys if key in named), [])


def _lines(items: list[str]) -> str:
    """One word that has each item on a line of its own."""
    return "'\n'".join(items)


def _flags(program: str, switches: set[str]) -> list[str]:
    recursive = any("-recurse".startswith(switch) for switch in switches) or "-rf" in switches
    if program == "ls":
        return ["-R"] if recursive else []
    letters = "r" * recursive + "f" * bool(switches & {"-force", "-fo", "-f", "-rf"})
    return [f"-{letters}"] if letters and program in ("rm", "cp") else []
