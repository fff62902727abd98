"""Whether a tool's output or a person's message tells of a failure.

These functions are pure, and run on every prompt and tool result of an agent. So plain words are
looked for first, and a pattern is compiled, or a module imported, only when it could match.
"""

import re
from collections.abc import Callable, Sequence

from scar_tools.brain.settings.tables import DetectSettings
from scar_tools.capture.detect.output import Detection, excerpt, plain_lines, shortened, unframed
from scar_tools.errors import ScarError

Finder = Callable[[list[str]], Detection | None]

_HINTS = (
    *("fail", "err", "fatal", "critical", "exception", "traceback", "panic", "roll", "migrat"),
    *("not ok", "not found", "segmentation", ".go:", "***", "dirty", "deadline", "reverting", "●"),
    *("cannot", "can't", "could not", "couldn't", "unable to", "no such", "denied", "refused"),
    *("undefined", "unbound", "unknown", "unexpected", "invalid", "missing", "abort", "already"),
    *(
        "unrecogni",
        "terminate",
        "conflict",
        "too many",
        "oops",
        "no space",
        ": not ",
        "\ne: ",
        *"✖✘×❌",
    ),
)
_STATUS_OR_RULE = r"(?:4(?:[0-3]\d|51)|5[0-3]\d)\b(?<![\w.].{3})|:\d+: [A-Z]{1,4}\d"
# A hang-up, Ctrl-C, a closed pipe or `kill`: as a shell reports it, as Python does, and on Windows.
_STOPPED = (129, 130, 141, 143, -1, -2, -13, -15, 0xC000013A)
_SHORT_MESSAGE = 3  # lines


def in_output(
    text: str,
    settings: DetectSettings,
    exit_code: int | None = None,
    command: str = "",
    expected: str = "",
) -> Detection | None:
    """Return the failure that best explains the output, trying the `expected` trigger first.

    After exit code 0, a line that merely says "error" is not a failure. After any other code there
    is one even if nothing in the output is recognised. Raises ScarError for a bad user's pattern.
    """
    if exit_code is None and text.startswith("Exit code "):
        first, _, rest = text.partition("\n")
        if re.fullmatch(r"-?\d{1,10}", first[10:].strip()):
            exit_code, text = int(first[10:]), rest
    text = shortened(text)
    if exit_code in _STOPPED or not (exit_code or settings.patterns or _may_have_failed(text)):
        return None
    from scar_tools.capture.detect import ignored

    if command and ignored.is_ignored_command(command, exit_code):
        return None
    printed = plain_lines(text)
    lines = _without(ignored.without_own_output(printed), settings.ignore)
    found = _recognised(lines, settings, exit_code, expected, command)
    if not found and exit_code and len(lines) == len(printed):
        found = _unexplained(lines, command, exit_code)
    if not found or found.title.startswith("KeyboardInterrupt"):
        return None
    if ignored.is_outage(found.title if found.trigger == "test" else found.excerpt):
        return None
    return found._replace(command=command, exit_code=exit_code)


def in_message(text: str, settings: DetectSettings, trigger: str = "user") -> Detection | None:
    """Detect a person's correction or, for the trigger `self`, an agent's admission of a mistake.

    For the trigger `manual`, any text counts.
    """
    from scar_tools.capture.detect import corrections

    find = corrections.admission if trigger == "self" else corrections.correction
    if trigger == "manual":
        return corrections.said(trigger, words) if (words := corrections.opening(text)) else None
    if not (settings.corrections or find(text)):
        return None
    from scar_tools.capture.detect.ignored import without_own_output

    lines = without_own_output(plain_lines(corrections.own_words(text)))
    words = "\n".join(_without(lines, settings.ignore)).strip()
    if _matches(words.split("\n"), settings.corrections, "corrections"):
        return corrections.said(trigger, words)
    return find(words)


def in_either(text: str, settings: DetectSettings) -> Detection | None:
    """Detect a failure in text that could be either a tool's output or a person's message."""
    if text[:4096].strip().count("\n") < _SHORT_MESSAGE:
        return in_message(text, settings) or in_output(text, settings)
    return in_output(text, settings) or in_message(text, settings)


def in_text(
    text: str, settings: DetectSettings, kind: str, exit_code: int | None, command: str
) -> Detection | None:
    """The failure or correction in `text`. `kind` is a trigger, "output", or empty if unknown."""
    if kind in ("user", "self", "manual"):
        return in_message(text, settings, kind)
    if not (kind or command) and exit_code is None:
        return in_either(text, settings)
    return in_output(text, settings, exit_code, command, "" if kind == "output" else kind)


def _may_have_failed(text: str) -> bool:
    lowered = f"\n{text.lower()}"
    return any(hint in lowered for hint in _HINTS) or bool(re.search(_STATUS_OR_RULE, text))


def _recognised(
    lines: list[str], settings: DetectSettings, exit_code: int | None, expected: str, command: str
) -> Detection | None:
    from scar_tools.capture.detect import diagnostics, errors, test_runners

    printed, lines = lines, unframed(lines)
    finders: list[tuple[str, Finder]] = [
        ("migration", errors.failed_migration),
        ("deployment", errors.rollback),
        ("error", errors.traceback),
        ("api", errors.http_error),
        ("", lambda lines: _by_pattern(lines, settings.patterns, expected)),
        ("error", lambda lines: diagnostics.failing_line(lines, bool(exit_code), command)),
    ]
    if exit_code == 0:
        finders = [finder for finder in finders if finder[0] != "error"]
    finders.sort(key=lambda finder: not expected or finder[0] != expected)
    if found := test_runners.failed_tests(lines):
        return found
    rest = test_runners.after_passing_tests(lines)
    found = next(filter(None, (find(rest) for _, find in finders)), None)
    return found or (_by_pattern(printed, settings.patterns, expected) if rest != printed else None)


def _unexplained(lines: list[str], command: str, exit_code: int) -> Detection:
    from scar_tools.capture.detect.diagnostics import is_stock

    said = list(filter(None, map(str.strip, reversed(lines[-50:]))))
    last = next((line for line in said if not is_stock(line)), "".join(said[:1]))
    name = command.strip().partition("\n")[0]
    name = f"`{name}`" if 0 < len(name) <= 200 else "A command"
    title = f"{name} exited with {exit_code}" + (f": {last}" if last else "")
    return Detection(
        "error", title, excerpt(lines, len(lines), 15), f"{name} {last} code {exit_code}"
    )


def _by_pattern(lines: list[str], patterns: Sequence[str], trigger: str) -> Detection | None:
    for at in _matches(lines, patterns, "patterns")[:1]:
        return Detection(trigger or "error", lines[at].strip(), excerpt(lines, at), lines[at])
    return None


def _without(lines: list[str], patterns: Sequence[str]) -> list[str]:
    ignored = set(_matches(lines, patterns, "ignore"))
    return [line for at, line in enumerate(lines) if at not in ignored] if ignored else lines


def _matches(lines: list[str], patterns: Sequence[str], setting: str) -> list[int]:
    """Return the indexes of the lines on which a match of a user's pattern starts."""
    if not patterns:
        return []
    from scar_tools.text.signatures.model import BadPattern
    from scar_tools.text.signatures.regex import compile_regex, encode, line_spans

    data, found = encode("\n".join(lines)), set[int]()
    for number, pattern in enumerate(patterns, 1):
        try:
            regex = compile_regex(pattern or "()")
            if regex.search(b""):
                raise BadPattern("the pattern matches empty text; make it more exact")
        except BadPattern as error:
            raise ScarError(f"scar.toml: `detect.{setting}`, number {number}: {error}") from None
        found.update(first - 1 for first, *_ in line_spans(regex, data))
    return sorted(found)
