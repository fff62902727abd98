"""Failures that Scar foresees. The command line prints their text and exits with their code."""

import os


class ScarError(Exception):
    """Scar could not run. The message names the cause and, where there is one, the fix."""

    exit_code = 2


class Refusal(ScarError):
    """Scar understood the request and declines it."""

    exit_code = 1


def describe(error: BaseException) -> str:
    """What went wrong. A bug's own text can quote a private file, so only its place is given."""
    if isinstance(error, ScarError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: " * bool(error.filename) + str(error.strerror or error)
    import traceback

    if os.environ.get("SCAR_DEBUG"):
        traceback.print_exception(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return f"a bug in Scar: {type(error).__name__} at {place}; SCAR_DEBUG=1 shows the traceback"


class Malformed(ScarError):
    """A file that cannot be read at all. `code` is that of the lint finding, less its gate."""

    def __init__(self, code: str, line: int, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.line = line
