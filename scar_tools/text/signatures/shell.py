"""Splitting shell text into simple commands, without running or expanding any of it.

An unclosed quote or bracket runs to the end of the text. `shlex` knows neither here-documents nor
substitutions. ast-grep's Bash grammar loses the command after a placeholder, as in
`git add <files>`, and reports no error.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.errors import ScarError

MAX_DEPTH = 24
_MOST_STEPS = 200_000  # more than any example that fits in a lesson's frontmatter takes

_OPERATOR = r"&&|\|\||\|&|[;&|\n()]"
_REDIRECT = r"[0-9]{0,4}(?:<<<|<<-?|>>|>[&|]|<[&>]|[<>](?!\())|&>>?"
_TOKEN = rf"(?:[ \t\r]|\\\r?\n)*(?:(#[^\n]*)|({_REDIRECT})|({_OPERATOR}))?"
_BARE = r"""[^ \t\r\n;&|()<>'"\\$`]+"""
_QUOTED = r"""[^"\\$`]+"""


class Word(NamedTuple):
    raw: str  # as typed
    value: str  # with quotes and escapes taken off


class ShellCommand(NamedTuple):
    words: list[Word]
    redirects: list[tuple[str, Word]]
    stdin: list[str]  # here-documents and here-strings
    joiner: str  # the operator that ties it to the command before
    subshells: tuple[int, ...] = ()  # where each bracket around it opens


class Script(NamedTuple):
    """`lists` has the commands of each substitution, and last those of the text itself."""

    lists: list[list[ShellCommand]]
    comments: list[str]


def parse_shell(text: str) -> Script:
    """Raises ScarError only for a text of so many words that reading it would take seconds."""
    script = Script([], [])
    _ShellReader(text, script, 0, iter(range(_MOST_STEPS, 0, -1))).read_list(nested=False)
    return script


class _ShellReader:
    def __init__(self, text: str, script: Script, depth: int, steps: Iterator[int]) -> None:
        self.text = text
        self.script = script
        self.depth = depth
        self.steps = steps
        self.at = 0
        self.heredocs: list[tuple[ShellCommand, Word]] = []

    def read_list(self, nested: bool) -> None:
        """Read commands up to the end, or if `nested` up to the bracket that closes them."""
        commands = [ShellCommand([], [], [], "")]
        brackets: list[int] = []
        while self.at < len(self.text):
            comment, redirect, operator = self._take(_TOKEN).groups()
            if comment:
                self.script.comments.append(comment)
            elif redirect:
                self._redirect(commands[-1], redirect)
            elif operator == ")" and nested and not brackets:
                break
            elif operator:
                if operator == "(":
                    brackets.append(self.at)
                elif operator == ")":
                    del brackets[-1:]
                self._separate(commands, operator)
                commands[-1] = commands[-1]._replace(subshells=tuple(brackets[:MAX_DEPTH]))
            elif (word := self._word()).raw:
                commands[-1].words.append(word)
        self.script.lists.append([each for each in commands if each.words or each.redirects])

    def _separate(self, commands: list[ShellCommand], operator: str) -> None:
        if operator == "\n":
            self._read_heredocs()
        joiner = {"\n": ";", "(": ";", ")": ";", "|&": "|"}.get(operator, operator)
        if commands[-1].words or commands[-1].redirects:
            commands.append(ShellCommand([], [], [], joiner))
        elif joiner != ";":
            commands[-1] = ShellCommand([], [], [], joiner)

    def _redirect(self, command: ShellCommand, operator: str) -> None:
        self._take(r"[ \t]*")
        target = self._word()
        if operator.endswith("<<<"):
            command.stdin.append(target.value)
            return
        command.redirects.append((operator, target))
        if "<<" in operator and not target.value.isdigit():  # `1 << 2` is arithmetic
            self.heredocs.append((command, target))

    def _read_heredocs(self) -> None:
        waiting, self.heredocs = self.heredocs, []
        for command, marker in waiting:
            lines, end = [], marker.value
            while self.at < len(self.text):
                start, self.at = self.at, self.text.find("\n", self.at) + 1 or len(self.text)
                if (line := self.text[start : self.at]).strip() == end:
                    break
                lines.append(line)
            command.stdin.append(body := "".join(lines))
            if marker.raw == end and self.depth < MAX_DEPTH and ("$(" in body or "`" in body):
                _ShellReader(body, self.script, self.depth + 1, self.steps)._quoted(closed=False)

    def _word(self) -> Word:
        start = self.at
        parts = []
        while self.at < len(self.text):
            char, pair = self.text[self.at], self.text[self.at : self.at + 2]
            if char == "'":
                parts.append(self._take(r"'([^']*)'?").group(1))
            elif pair == "$'":
                body = self._take(r"(?s)\$'((?:[^'\\]|\\.)*)'?").group(1)
                parts.append(body.replace("\\n", "\n").replace("\\t", "\t").replace("\\'", "'"))
            elif char == '"':
                self.at += 1
                parts.append(self._quoted(closed=True))
            elif char in "\\$`" or pair in ("<(", ">("):
                parts.append(self._special(quoted=False))
            elif char in " \t\r\n;&|()<>":
                break
            else:
                parts.append(self._take(_BARE).group())
        return Word(self.text[start : self.at], "".join(parts))

    def _quoted(self, closed: bool) -> str:
        """Read double-quoted text or a here-document. With `closed`, stop at the next `"`."""
        parts = []
        while self.at < len(self.text):
            char = self.text[self.at]
            if char == '"':
                self.at += 1
                if closed:
                    break
            elif char in "\\$`":
                parts.append(self._special(quoted=True))
            else:
                parts.append(self._take(_QUOTED).group())
        return "".join(parts)

    def _special(self, quoted: bool) -> str:
        """Read an escape, a lone `$`, or a substitution, whose commands are added to the script."""
        start = self.at
        if self.text[start] == "\\":
            escaped = self._take(r"(?s)\\(?:\r?\n|(.?))").group(1) or ""
            return "\\" + escaped if quoted and escaped not in '"\\$`' else escaped
        if self.text[start] == "`":
            body = self._take(r"(?s)`((?:[^`\\]|\\.)*)`?").group(1)
            if self.depth < MAX_DEPTH:
                _ShellReader(body, self.script, self.depth + 1, self.steps).read_list(nested=False)
        elif self.text.startswith("(", start + 1):
            self.at += 2
            if self.depth < MAX_DEPTH:
                self.depth += 1
                self.read_list(nested=True)
                self.depth -= 1
        else:
            self.at += 1
        return self.text[start : self.at]

    def _take(self, pattern: str) -> re.Match[str]:
        if not next(self.steps, 0):
            raise ScarError("the shell command has too many words, so it was not looked at")
        match = re.compile(pattern).match(self.text, self.at)
        assert match, "callers have seen the first character"
        self.at = match.end()
        return match
