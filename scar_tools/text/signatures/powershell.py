"""PowerShell text in POSIX syntax, so that one reader serves the rules and the guard rails."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.text.signatures.cmdlets import Word, is_file_method, posix_command, typed_command

_SINGLE, _DOUBLE = r"'(?>[^']|'')*+'?", r'"(?>[^"`]|""|`.)*+"?'
_HERE = r"""@(?P<quote>['"])[ \t]*\r?\n(?P<body>.*?)(?:\r?\n(?P=quote)@|\Z)"""
_PART = rf"""{_SINGLE}|{_DOUBLE}|`[^\r\n]?|\$\{{[^}}\n]*+\}}?|[^\s;|&(){{}}>'"`$,]++|\$"""
_TOKEN = (
    r"(?s)(?P<gap>`\r?\n|<#.*?(?:#>|\Z)|[^\S\n]+)|(?P<comment>#[^\n]*)|(?P<comma>,\s*)"
    r"|(?P<redirect>[\d*]?>>?(?:&\d)?)|(?:[$@](?=[({]))?(?P<end>&&|\|\||[;&\n(){}])"
    rf"|(?P<pipe>\|)\s*|(?P<target>(?:\[[\w.]+\])?\$[\w:]+)[ \t]*\+?=|{_HERE}|(?>{_PART})++"
)
_STRING_NEXT = re.compile(r"""\s*+@?['"]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": ""}
_LONGEST_PATH = 260


class _Statement(NamedTuple):
    target: str  # the variable that it is assigned to
    words: list[Word]
    redirects: list[str]
    end: str  # an operator, a bracket, a line break or a comment
    nested: bool  # it is inside brackets


def as_posix(text: str, translate: bool = True) -> str:
    """The same commands, quoted for `sh`.

    With `translate`, paths get forward slashes, common cmdlets become POSIX programs, and a
    variable that was set to a string is replaced by it.
    """
    done: list[str] = []
    variables: dict[str, Word] = {}
    for target, words, redirects, end, nested in _statements(text, translate):
        if not translate:
            command = typed_command(words)
        elif target and len(words) == 1 and (words[0].quoted or words[0].value[:1] == "$"):
            variables[target.lower()] = words[0]
            value = words[0].items[0]
            is_text = not target.lower().startswith("env:") and re.search(r"\s", value)
            command = ["echo", value] if is_text else [f"{target.rpartition(':')[2]}={value}"]
        else:
            command = posix_command([_looked_up(word, variables) for word in words], variables)
            variables.pop(target.lower(), None)
        done += [*command, *redirects, ";" if end in "(){}" else end]
        if end in (";", "\n", "&&", "||") and not nested:
            variables.pop("_", None)
    return " ".join(done).strip()


def _statements(text: str, translate: bool) -> Iterator[_Statement]:
    target, words, redirects, after_comma = "", list[Word](), list[str](), False
    brackets: list[bool] = []  # for each open one, whether it holds arguments and not commands
    for token in re.finditer(_TOKEN, text):
        end = token["end"] or token["pipe"] or token["comment"]
        if token["gap"] or (end == "&" and not words):  # the latter is the call operator
            continue
        if end in ("(", "{"):
            is_call = bool(words) and is_file_method(words[-1].value)
            holds_strings = end == "(" and _STRING_NEXT.match(text, token.end())
            brackets.append(translate and (is_call or bool((words or target) and holds_strings)))
        in_arguments = brackets[-1:] == [True]
        if end in (")", "}") and brackets:
            brackets.pop()
        if token["comma"]:
            after_comma = bool(words)
        elif token["redirect"]:
            redirects.append(token["redirect"].lstrip("*"))
        elif token["target"] and not words:
            target = token["target"].partition("$")[2]
        elif not end:
            word = _word(token, translate)
            if redirects and redirects[-1].endswith(">"):
                redirects.append(word.items[0])
            elif after_comma:
                words[-1].items.extend(word.items)
            else:
                words.append(word)
            after_comma = False
        elif not (in_arguments and end in "()\n"):
            yield _Statement(target, words, redirects, end, bool(brackets))
            target, words, redirects, after_comma = "", [], [], False
    yield _Statement(target, words, redirects, "\n", False)


def _word(token: re.Match[str], translate: bool) -> Word:
    if token["quote"]:
        return Word(token["body"], True, [shlex.quote(token["body"])])
    values, spellings = [], []
    for part in re.findall(f"(?s){_PART}", token[0]):
        if part[0] == "'":
            value = part[1:].removesuffix("'").replace("''", "'")
            spelling = "'" + value.replace("'", "'\\''") + "'"
        elif part[0] in '"`':
            body = part[1:].removesuffix('"').replace('""', '"') if part[0] == '"' else part
            value = re.sub(r"(?s)`(.?)", lambda found: _ESCAPES.get(found[1], found[1]), body)
            spelling = '"' + re.sub(r'(?s)`(.?)|["\\]', _escaped, body) + '"'
        else:
            value = part.replace("\\", "/") if translate else part
            spelling = re.sub(r"[\\<]", r"\\\g<0>", value)
        values.append(value)
        spellings.append(spelling)
    posix = "".join(spellings)
    if translate:
        posix = re.sub(r"(?i)(\$\{?)env:", r"\1", posix)
    return Word("".join(values), token[0][0] in "'\"", [posix])


def _escaped(found: re.Match[str]) -> str:
    """One of PowerShell's escapes, a quote or a backslash, as it is spelt in `sh`'s quotes."""
    character = found[0] if found[1] is None else _ESCAPES.get(found[1], found[1])
    return "\\" + character if character in ('"', "\\", "`", "$") else character


def _looked_up(word: Word, variables: dict[str, Word]) -> Word:
    """The word with each variable that is known replaced."""
    items = []
    for item in word.items:
        name = item[1:].lower().removesuffix(".fullname") if item[:1] == "$" else ""
        if known := variables.get(name):
            if sum(map(len, known.items)) > _LONGEST_PATH:
                del variables[name]  # long text is put in only once, so the result stays short
            if not word.items[1:]:
                return known
        items += known.items if known else [item]
    return word._replace(items=items)
