"""Saying, when a build fails, that what an earlier one wrote still holds a listed term."""

import contextlib
import os
from pathlib import Path

from scar_tools.brain.access.denylists import readable_terms
from scar_tools.brain.brain import Brain
from scar_tools.errors import ScarError
from scar_tools.limits import SCANNED_BYTES, read_within
from scar_tools.privacy.scanner import TERMS, Scanner
from scar_tools.publish.output import MARKER, built_files


def note_earlier_site(error: ScarError, brain: Brain, out: Path, mount: str = "") -> None:
    """Add a note to the error if the site in `out` is Scar's, or mounts it, and holds a term."""
    mark = out / mount / ("lessons.json" if mount else MARKER)
    terms = readable_terms(brain)
    scanner = Scanner(terms)
    if terms and mark.is_file() and _holds_a_term(scanner, out):
        place = scanner.mask_path(str(out).removeprefix(os.getcwd() + os.sep))
        error.add_note(
            f"The site that was built earlier, in {place}, still holds a listed term. "
            "Do not deploy it; if it is online, take it down until a build passes."
        )


def _holds_a_term(scanner: Scanner, out: Path) -> bool:
    for path, file in built_files(out):
        if path != MARKER and not path.startswith("assets/"):  # where the theme's files are
            with contextlib.suppress(OSError, ScarError):
                data = read_within(file, SCANNED_BYTES)
                if scanner.scan(path, TERMS) or scanner.scan_bytes(data, TERMS):
                    return True
    return False
