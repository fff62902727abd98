"""What a shell command would run, spelt out as lines for `command` signatures to match."""

import re
from typing import NamedTuple

from scar_tools.signatures import programs
from scar_tools.signatures.shell import MAX_DEPTH, Command, Word, parse_shell

_MAX_SCRIPT_DEPTH = 8


class Unwrapped(NamedTuple):
    """The views of one command line. A pattern sees the wider ones only if it asks for them.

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


def unwrap(text: str) -> Unwrapped:
    found = Unwrapped([], [], [], [], [])
    # Each text is read once: `eval $(eval $(...))` offers the same ones over and over.
    seen, waiting = {text}, [text]
    for _ in range(_MAX_SCRIPT_DEPTH):
        inner = [script for each in waiting for script in _add_script(each, found)]
        waiting = [script for script in dict.fromkeys(inner) if script not in seen]
        seen.update(waiting)
    return Unwrapped(*(list(dict.fromkeys(view)) for view in found))


def _add_script(text: str, found: Unwrapped) -> list[str]:
    """Add a text's commands to `found`, and give the shell texts that they run in turn."""
    script, inner = parse_shell(text), []
    found.comments.extend(script.comments)
    for commands in script.lists:
        spellings = []
        piped: list[str] = []
        for command in commands:
            stdin = command.stdin + (piped if command.joiner == "|" else [])
            layers = _layers(command.words)
            spellings.append(_add_command(command, layers, stdin, found))
            inner += _scripts(layers[-1], stdin)
            piped = _output(layers[-1], stdin)
        for pick in (0, -1):  # as typed, and with every wrapper off
            _add_joined(commands, [lines[pick] for lines in spellings], found)
    return inner


def _scripts(words: list[Word], stdin: list[str]) -> list[str]:
    if argument := programs.script_argument(words):
        return [argument[1]]
    return stdin if programs.program(words) in (*programs.SHELLS, "ssh") else []


def _layers(words: list[Word]) -> list[list[Word]]:
    """The command, then what remains as each wrapper comes off."""
    layers = [words]
    while len(layers) < MAX_DEPTH and not programs.script_argument(layers[-1]):
        if not (rest := programs.inner(layers[-1])):
            break
        layers.append(rest)
    return layers


def _add_command(
    command: Command, layers: list[list[Word]], stdin: list[str], found: Unwrapped
) -> list[str]:
    core = layers[-1]
    name = programs.program(core)
    argument = programs.script_argument(core)
    shown = core[: argument[0]] if argument else programs.without_text(core)
    tail = "".join(_redirect(operator, word) for operator, word in command.redirects)
    if name in programs.INTERPRETERS:
        tail += "".join(" " + " ".join(text.split()) for text in stdin)
    if name in programs.PRINTERS:
        found.printed.extend(line + tail for line in _spell(core))
    lines = [line + tail for words in layers for line in _spell(words[: -len(core)] + shown)]
    found.commands.extend(lines)
    return lines


def _output(words: list[Word], stdin: list[str]) -> list[str]:
    """The text that a command passes down a pipe, where that is plain from reading it."""
    name = programs.program(words)
    if name in programs.PRINTERS:
        printed = (word.value for word in words[1:] if word.raw not in ("-n", "-e"))
        return [" ".join(printed).replace("\\n", "\n")]
    return stdin if name in ("cat", "tee") else []


def _add_joined(commands: list[Command], lines: list[str], found: Unwrapped) -> None:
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
    """As typed, and without the program's folder or any quotes that change nothing."""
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
