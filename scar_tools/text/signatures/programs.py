"""Which programs run their arguments as commands, and which treat them as text."""

import re
from itertools import pairwise

from scar_tools.text.signatures.shell import Word

SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "su"))
PRINTERS = frozenset(("echo", "printf"))
INTERPRETERS = frozenset(
    ("psql", "mysql", "mariadb", "sqlite3", "duckdb", "mongosh", "redis-cli")
) | frozenset(("python", "python3", "node", "ruby", "perl", "php"))

_KEYWORDS = frozenset(("!", "{", "if", "then", "elif", "else", "while", "until", "do"))
_CONTAINER = "-e -u -v -w -p --env --env-file --name --user --volume --workdir --network"
# A program that runs another: its options that take a value, and how many operands come first.
_WRAPPERS = {
    "builtin": ("", 0),
    "busybox": ("", 0),
    "command": ("", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "exec": ("-a", 0),
    "flock": ("-w -E --timeout", 1),
    "ionice": ("-c -n", 0),
    "nice": ("-n --adjustment", 0),
    "nohup": ("", 0),
    "npx": ("-p --package", 0),
    "setsid": ("", 0),
    "ssh": ("-b -c -D -E -F -i -J -l -L -o -p -R", 1),
    "stdbuf": ("-i -o -e", 0),
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", 0),
    "time": ("-f -o", 0),
    "timeout": ("-k -s --kill-after --signal", 1),
    "watch": ("-n --interval", 0),
    "xargs": ("-a -d -E -I -L -n -P -s", 0),
    "bundle exec": ("", 0),
    "docker exec": (_CONTAINER, 1),
    "docker run": (_CONTAINER, 1),
    "kubectl exec": ("-c -n --container --namespace", 1),
    "poetry run": ("", 0),
    "uv run": ("-p --python --with --extra --group --project", 0),
}
_JOINS_ARGUMENTS = frozenset(("ssh", "watch", "env"))
_SEARCHERS = frozenset(("grep", "egrep", "fgrep", "rg", "ag", "ack", "sed", "awk", "jq"))
_TAKES_PROSE = frozenset(("scar", "scar-tools", "logger", "say", "notify-send"))
_TEXT_OPTIONS = ("--message", "--body", "--title", "--notes", "--note", "--description", "--grep")
_SHORT_TEXT_OPTIONS = {
    "git": r"-[a-zA-Z]*?m|-[SG]",
    "gh": r"-[btn]",
    "glab": r"-[dmt]",
    "hg": r"-m",
    "jj": r"-m",
    "svn": r"-m",
}
_HIDDEN = Word('"…"', '"…"')


def program(words: list[Word]) -> str:
    return words[0].value.rpartition("/")[2] if words else ""


def inner(words: list[Word]) -> list[Word]:
    """Return the command inside a wrapper such as `sudo` or `X=1`, or an empty list."""
    if not words:
        return []
    if words[0].raw in _KEYWORDS or re.match(r"[A-Za-z_]\w*\+?=", words[0].raw):
        return words[1:]
    name = program(words)
    values = [word.value for word in words]
    if name == "find":
        flags = (at for at, value in enumerate(values) if value in ("-exec", "-execdir", "-ok"))
        return words[next(flags, len(words)) + 1 :]
    if name == "command" and values[1:2] in (["-v"], ["-V"]):
        return []
    for at, key in enumerate((name, " ".join([name, *values[1:2]])), 1):
        if key in _WRAPPERS:
            return words[_skip_options(values, at, *_WRAPPERS[key]) :]
    return []


def _skip_options(values: list[str], at: int, valued: str, operands: int) -> int:
    options = valued.split()
    while at < len(values):
        value = values[at]
        if value.startswith("-"):
            ends_cluster = len(value) == 3 and f"-{value[2]}" in options  # as in `sudo -Eu root`
            at += 2 if value in options or ends_cluster else 1
        elif operands:
            at, operands = at + 1, operands - 1
        else:
            break
    return at


def script_argument(words: list[Word]) -> tuple[int, str] | None:
    """Return the index and text of a script passed as an argument, as in `sh -c TEXT`."""
    name = program(words)
    if name == "eval" and words[1:]:
        return 1, " ".join(word.value for word in words[1:])
    if name in _JOINS_ARGUMENTS and (rest := inner(words)):
        first = rest[0].value.split()
        if len(first) > 1 and not (name == "env" and "=" in first[0]):
            return len(words) - len(rest), " ".join(word.value for word in rest)
    if re.fullmatch(r"(?i)(?:pwsh|powershell)(?:\.exe)?", name):
        for at, word in enumerate(words[:-1], 1):
            if word.value.lower() in ("-c", "-command"):
                from scar_tools.text.signatures.powershell import as_posix

                return at, as_posix(" ".join(word.value for word in words[at:]))
    if name in SHELLS:
        seen_flag = False
        for at, word in enumerate(words):
            if seen_flag and not word.value.startswith("-"):
                return at, word.value
            seen_flag = seen_flag or bool(re.fullmatch(r"-(?=\w*c)\w+|--command", word.value))
    return None


def without_text(words: list[Word]) -> list[Word]:
    """Return the command with its free-text arguments, such as a commit message, blanked."""
    name = program(words)
    if name in PRINTERS:
        return [words[0], *(w if re.fullmatch("-[neE]+", w.raw) else _HIDDEN for w in words[1:])]
    if name in _SEARCHERS | _TAKES_PROSE or (name == "git" and "grep" in (w.raw for w in words)):
        return [words[0], *(word if word.raw == word.value else _HIDDEN for word in words[1:])]
    options = "|".join(filter(None, (*_TEXT_OPTIONS, _SHORT_TEXT_OPTIONS.get(name))))
    shown = words[:1]
    for before, word in pairwise(words):
        if word.raw == word.value:
            shown.append(word)
        elif re.fullmatch(options, before.raw):
            shown.append(_HIDDEN)
        elif joined := re.match(rf"(?:{options})=?(?=\$?['\"])", word.raw):
            shown.append(Word(joined.group() + _HIDDEN.raw, joined.group() + _HIDDEN.raw))
        else:
            shown.append(word)
    return shown
