"""What a shell command would run, spelt out as lines for `command` signatures to match."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.text.signatures import programs
from scar_tools.text.signatures.shell import MAX_DEPTH, Script, ShellCommand, Word, parse_shell
from scar_tools.text.wording import squeezed

_MAX_SCRIPT_DEPTH = 8


class CommandViews(NamedTuple):
    """One command line, split into commands, pipelines and lists.

    A pattern is tried on pipelines or lists only if it holds their operator.
    Otherwise `git push.*--force` would fire on `git push && rm --force x`.
    """

    commands: list[str]
    pipelines: list[str]
    lists: list[str]
    printed: list[str]  # `echo` and `printf` with their arguments
    comments: list[str]

    def seen_by(self, pattern: str) -> list[str]:
        lines = self.commands
        if "\\|" in pattern or "[|]" in pattern:
            lines = lines + self.pipelines
        if "&&" in pattern or ";" in pattern or "\\|\\|" in pattern:
            lines = lines + self.lists
        if any(name in pattern for name in programs.PRINTERS):
            lines = lines + self.printed
        return lines

    def everything(self) -> list[str]:
        return [*self.commands, *self.pipelines, *self.lists, *self.printed]


class _Layered(NamedTuple):
    command: ShellCommand  # its `stdin` includes what is piped in
    layers: list[list[Word]]


def unwrap(text: str) -> CommandViews:
    found = CommandViews([], [], [], [], [])
    for script, lists in _read(text):
        found.comments.extend(script.comments)
        for commands, layered in zip(script.lists, lists, strict=True):
            spellings = [_add_command(*each, found) for each in layered]
            for pick in (0, -1):  # as typed, and with every wrapper off
                _add_joined(commands, [lines[pick] for lines in spellings], found)
    return CommandViews(*(list(dict.fromkeys(view)) for view in found))


def shells(text: str) -> Iterator[list[list[tuple[ShellCommand, list[Word]]]]]:
    """Yield the lists of the text, then of each script that it runs: bare commands and wrappers."""
    for _, lists in _read(text):
        yield [[_bare(*each) for each in layered] for layered in lists]


def _bare(command: ShellCommand, layers: list[list[Word]]) -> tuple[ShellCommand, list[Word]]:
    core = layers[-1]
    argument = programs.script_argument(core)
    bare = command._replace(words=core[: argument[0] if argument else None])
    return bare, command.words[: -len(core)]


def _read(text: str) -> Iterator[tuple[Script, list[list[_Layered]]]]:
    """Yield the parsed text, then each script that it runs, as with `sh -c` or `eval`."""
    # Each text is read once: `eval $(eval $(...))` offers the same ones over and over.
    seen, waiting = {text}, [text]
    for _ in range(_MAX_SCRIPT_DEPTH):
        inner = []
        for script in map(parse_shell, waiting):
            lists = [list(_layered(commands)) for commands in script.lists]
            yield script, lists
            for command, layers in (each for layered in lists for each in layered):
                inner += _scripts(layers[-1], command.stdin)
        waiting = [each for each in dict.fromkeys(inner) if each not in seen]
        seen.update(waiting)


def _layered(commands: list[ShellCommand]) -> Iterator[_Layered]:
    piped: list[str] = []
    for command in commands:
        stdin = command.stdin + (piped if command.joiner == "|" else [])
        layers = _layers(command.words)
        yield _Layered(command._replace(stdin=stdin), layers)
        piped = output(layers[-1], stdin)


def _scripts(words: list[Word], stdin: list[str]) -> list[str]:
    if argument := programs.script_argument(words):
        return [argument[1]]
    return stdin if programs.program(words) in (*programs.SHELLS, "ssh") else []


def _layers(words: list[Word]) -> list[list[Word]]:
    """Return the command, then what remains after each wrapper, such as `sudo`, is removed."""
    layers = [words]
    while len(layers) < MAX_DEPTH and not programs.script_argument(layers[-1]):
        if not (rest := programs.inner(layers[-1])):
            break
        layers.append(rest)
    return layers


def _add_command(command: ShellCommand, layers: list[list[Word]], found: CommandViews) -> list[str]:
    core = layers[-1]
    name = programs.program(core)
    argument = programs.script_argument(core)
    shown = core[: argument[0]] if argument else programs.without_text(core)
    tail = "".join(_redirect(operator, word) for operator, word in command.redirects)
    if name in programs.INTERPRETERS:
        tail += "".join(" " + squeezed(text) for text in command.stdin)
    if name in programs.PRINTERS:
        found.printed.extend(line + tail for line in _spell(core))
    lines = [line + tail for words in layers for line in _spell(words[: -len(core)] + shown)]
    found.commands.extend(lines)
    return lines


def output(words: list[Word], stdin: list[str]) -> list[str]:
    """Return the text that a command prints, for `echo`, `printf`, `cat` and `tee`."""
    name = programs.program(words)
    if name in programs.PRINTERS:
        printed = (word.value for word in words[1:] if word.raw not in ("-n", "-e"))
        return [" ".join(printed).replace("\\n", "\n")]
    return stdin if name in ("cat", "tee") else []


def _add_joined(commands: list[ShellCommand], lines: list[str], found: CommandViews) -> None:
    pipelines: list[list[str]] = []
    whole = []
    for command, line in zip(commands, lines, strict=True):
        if command.joiner == "|" and pipelines:
            pipelines[-1].append(line)
        else:
            pipelines.append([line])
        whole += ["; " if command.joiner == ";" else f" {command.joiner} ", line]
    found.pipelines.extend(" | ".join(stages) for stages in pipelines if len(stages) > 1)
    if len(pipelines) > 1:
        found.lists.append("".join(whole[1:]))


def _spell(words: list[Word]) -> tuple[str, str]:
    """Return the command as typed, and without the program's folder or needless quotes."""
    plain = [w.raw if w.raw == w.value or _needs_quotes(w.value) else w.value for w in words]
    if words and "=" not in plain[0] and plain[0] == words[0].value:
        plain[0] = programs.program(words)
    typed = " ".join(word.raw for word in words)
    return typed.replace("\n", " "), " ".join(plain).replace("\n", " ")


def _needs_quotes(value: str) -> bool:
    return not value or bool(re.search(r"[\s$`*?;&|<>~]", value))


def _redirect(operator: str, target: Word) -> str:
    gap = "" if operator.endswith(("&", "<<", "<<-")) else " "
    return f" {operator}{gap}{target.raw}"
