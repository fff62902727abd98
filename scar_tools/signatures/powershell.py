"""PowerShell text in POSIX syntax, so that one reader serves the rules and the guard rails."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

_SINGLE, _DOUBLE = r"'(?:[^']|'')*+'?", r'"(?:[^"`]|""|`.)*+"?'
_HERE = r"""@(?P<quote>['"])[ \t]*\r?\n(?P<body>.*?)(?:\r?\n(?P=quote)@|\Z)"""
_PART = rf"""{_SINGLE}|{_DOUBLE}|`[^\r\n]?|\$\{{[^}}\n]*+\}}?|[^\s;|&(){{}}>'"`$]++|\$"""
_TOKEN = (
    r"(?s)(?P<gap>`\r?\n|<#.*?(?:#>|\Z)|[^\S\n]+)|(?P<comment>#[^\n]*)"
    r"|(?P<redirect>[\d*]?>>?(?:&\d)?)|(?P<end>&&|\|\||[$@]?[({]|[;|&\n)}])"
    rf"|{_HERE}|(?:{_PART})++"
)
_ESCAPES = {"n": "\n", "t": "\t", "r": ""}
# The POSIX program that does a cmdlet's job, with the cmdlet's names.
_PROGRAMS = {
    name: program
    for program, names in {
        "cd": "set-location sl chdir cd",
        "pushd": "push-location pushd",
        "popd": "pop-location popd",
        "cat": "get-content gc type cat",
        "ls": "get-childitem gci dir ls",
        "grep": "select-string sls",
        "echo": "write-output write-host write echo",
        "tee": "set-content out-file tee-object new-item ni",
        "tee -a": "add-content ac",
        "test": "test-path",
        "rm": "remove-item ri del",
        "cp": "copy-item cpi copy",
        "eval": "invoke-expression iex",
    }.items()
    for name in names.split()
}
_FLAGS = {"recurse": "-R", "append": "-a", "force": "-f", "pattern": "-e"}
_PATH_OPTIONS = ("path", "literalpath", "filepath", "destination", "command")
_IGNORED_OPTIONS = ("encoding", "itemtype", "erroraction", "width", "depth")  # they take a value


class _Word(NamedTuple):
    value: str
    quoted: bool
    posix: str


def as_posix(text: str, translate: bool = True) -> str:
    """The same commands, quoted for `sh`.

    With `translate`, paths get forward slashes, and common cmdlets become POSIX programs.
    """
    done: list[str] = []
    words: list[_Word] = []
    redirects: list[str] = []
    for token in re.finditer(_TOKEN, text + "\n"):
        end = token["end"] or token["comment"]
        if token["gap"] or (end == "&" and not words):  # the latter is the call operator
            continue
        if token["redirect"]:
            redirects.append(token["redirect"].lstrip("*"))
        elif not end:
            word = _word(token, translate)
            is_target = redirects[-1:] and redirects[-1].endswith(">")
            redirects.append(word.posix) if is_target else words.append(word)
        else:
            command = _translated(words) if translate else [word.posix for word in words]
            done += [*command, *redirects, ";" if end[-1] in "(){}" and token["end"] else end]
            words, redirects = [], []
    return " ".join([*done, *(word.posix for word in words)]).strip()


def _word(token: re.Match[str], translate: bool) -> _Word:
    if token["quote"]:
        return _Word(token["body"], True, shlex.quote(token["body"]))
    values, spellings = [], []
    for part in re.findall(f"(?s){_PART}", token[0]):
        if part[0] == "'":
            value = part[1:].removesuffix("'").replace("''", "'")
            spelling = "'" + value.replace("'", "'\\''") + "'"
        elif part[0] in '"`':
            body = part[1:].removesuffix('"').replace('""', '"') if part[0] == '"' else part
            value = re.sub(r"(?s)`(.?)", lambda found: _ESCAPES.get(found[1], found[1]), body)
            spelling = '"' + re.sub(r'["\\`]', r"\\\g<0>", value) + '"'
        else:
            value = part.replace("\\", "/") if translate else part
            spelling = re.sub(r"[\\<]", r"\\\g<0>", value)
        values.append(value)
        spellings.append(spelling)
    posix = "".join(spellings)
    if translate:
        posix = re.sub(r"(?i)(\$\{?)env:", r"\1", posix)
    return _Word("".join(values), token[0][0] in "'\"", posix)


def _translated(words: list[_Word]) -> list[str]:
    if len(words) > 2 and words[0].posix[0] == "$" and words[1].value == "=":
        name = words[0].posix.strip("${}")
        if len(words) == 3 and (words[2].quoted or words[2].posix[0] == "$"):
            return [f"{name}={words[2].posix}"]
        words = words[2:]  # a command whose output is kept
    if not words:
        return []
    first, *rest = words
    if first.quoted and not rest:
        return ["echo", first.posix]
    name = re.sub(r"(?i)\.(?:exe|cmd|bat)$", "", first.value.replace("\\", "/"))
    if not (program := _PROGRAMS.get(name.lower())):
        return [shlex.quote(name.lower()), *(word.posix for word in rest)]
    options = dict[str, str]()
    arguments = list(_arguments(rest, options))
    if program.startswith("tee"):  # the path comes first, and then the text
        operands = [word for word in arguments if word[0] != "-"]
        text = options.get("value") or options.get("inputobject") or "".join(operands[1:2])
        flags = ["-a"] * ("-a" in arguments)
        return [*(["echo", text, "|"] if text else []), program, *flags, *operands[:1]]
    if program == "grep" and "path" in options and "-e" not in arguments:
        arguments.remove(options["path"])
        arguments.append(options["path"])
    return [program, *arguments]


def _arguments(words: list[_Word], options: dict[str, str]) -> Iterator[str]:
    """A cmdlet's arguments as POSIX ones. The values of its named parameters go in `options`."""
    waiting = ""
    for word in words:
        named = None if word.quoted else re.fullmatch(r"(?s)-(\w+)(?::(.+))?", word.posix)
        key, value = (named[1].lower(), named[2]) if named else (waiting, word.posix)
        waiting = key if value is None else ""
        if key in (*_PATH_OPTIONS, *_IGNORED_OPTIONS, "value", "inputobject"):
            if value is not None:
                options["path" if key in _PATH_OPTIONS else key] = value
                yield from [value] * (key in _PATH_OPTIONS)
        else:
            yield _FLAGS.get(key, word.posix) if named else word.posix
