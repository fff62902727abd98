"""Failures that Scar foresees. The command line prints their text and exits with their code."""


class ScarError(Exception):
    """Scar could not run. The message names the cause and, where there is one, the fix."""

    exit_code = 2


class Refusal(ScarError):
    """Scar understood the request and declines it."""

    exit_code = 1
