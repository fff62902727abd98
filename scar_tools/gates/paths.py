"""Checking any files or folders as public text."""

import os
from collections.abc import Iterable, Iterator

from scar_tools.brain.leaks import LeakCheck
from scar_tools.errors import ScarError
from scar_tools.findings import Finding


def check_paths(check: LeakCheck, paths: Iterable[str]) -> list[Finding]:
    """Links are followed, as most publishers follow them. What cannot be read is an error."""
    findings = []
    for given in paths:
        # What is above an absolute path is this machine's business, and will not be published.
        above = os.path.dirname(os.path.normpath(given)) if os.path.isabs(given) else os.curdir
        try:
            for location in _files(given, set()):
                with open(location, "rb") as file:
                    name = os.path.relpath(location, above).replace(os.sep, "/")
                    findings += check.file(name, file.read())
        except OSError as error:
            place = check.scanner.mask_path(str(error.filename or given).replace(os.sep, "/"))
            raise ScarError(f"could not read {place}: {error.strerror}") from None
    return check.masked(sorted(set(findings)))


def _files(path: str, seen: set[str]) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
    elif (real := os.path.realpath(path)) not in seen:
        seen.add(real)
        for name in sorted(set(os.listdir(path)) - {".git"}):
            yield from _files(os.path.join(path, name), seen)
