"""Failures that Scar foresees. The command line prints their text and exits with their code."""

import os
import sys

# Set by `scar doctor` for the Scar that it starts, which then adds its error to stderr as JSON.
REPORT_ERRORS = "_SCAR_REPORT_ERRORS"


def join_message(problem: str, fix: str = "", hint: str = "") -> str:
    return "; ".join(part for part in (problem, fix, hint) if part)


class ScarError(Exception):
    """Scar could not run. The fields are a Finding's, and `str` joins them for printing.

    Each line given to `add_note` is printed below the message.
    """

    exit_code = 2

    def __init__(self, problem: str, fix: str = "", hint: str = "", *, path: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix
        self.hint = hint
        self.path = path

    @property
    def located_problem(self) -> str:
        return f"{self.path}: {self.problem}" if self.path else self.problem

    def __str__(self) -> str:
        message = join_message(self.located_problem, self.fix, self.hint)
        return "\n".join([message, *getattr(self, "__notes__", ())])


class Refusal(ScarError):
    """Scar understood the request and declines it."""

    exit_code = 1


def describe(error: BaseException) -> str:
    """The message for any exception. A bug's text may quote a private file, so it is left out."""
    if isinstance(error, ScarError):
        return str(error)
    if isinstance(error, OSError):
        reason = str(error.strerror or error)
        return f"{error.filename}: {reason}" if error.filename else reason
    names = sys.getfilesystemencoding()
    if isinstance(error, UnicodeEncodeError) and names != "utf-8":
        return f"this locale's encoding, {names}, cannot spell a file's name; set PYTHONUTF8=1"
    import traceback

    if os.environ.get("SCAR_DEBUG"):
        traceback.print_exception(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return f"a bug in Scar: {type(error).__name__} at {place}; SCAR_DEBUG=1 shows the traceback"


def report_to_doctor(problem: str, fix: str = "") -> None:
    """If `scar doctor` started this process, write the error for `reported_error` to read."""
    if os.environ.get(REPORT_ERRORS):
        import json

        print(REPORT_ERRORS, json.dumps([problem, fix]), file=sys.stderr)


def reported_error(stderr: str) -> ScarError | None:
    """The error that a child process gave to `report_to_doctor`, if any."""
    import json

    for line in stderr.splitlines():
        name, _, fields = line.partition(" ")
        if name == REPORT_ERRORS:
            return ScarError(*json.loads(fields))
    return None


class Malformed(ScarError):
    """A file that cannot be parsed. `code` is that of the lint finding, without `lint.`."""

    def __init__(self, code: str, line: int, problem: str, fix: str = "") -> None:
        super().__init__(problem, fix)
        self.code = code
        self.line = line
