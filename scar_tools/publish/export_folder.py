"""Writing exported pages into a folder that people add their own files to."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from scar_tools.errors import ScarError
from scar_tools.files import when_closed, write_atomically
from scar_tools.publish.output import EXPORT_HEADING, MARKER, require_ours
from scar_tools.text.decode import decode_lossy


def write_pages(out: Path, pages: Mapping[str, str]) -> None:
    """Write the pages, and delete only those of an earlier export, which its marker lists."""
    require_ours(out, private=False)
    found = (file for file in (out / "index.md", *out.glob("lessons/*.md")) if file.is_file())
    present = {file.relative_to(out).as_posix(): decode_lossy(file.read_bytes()) for file in found}
    listed = _listed(out, present)
    ours = {path for path, text in present.items() if (_digest(text), path) in listed}
    wanted = {*pages, *(path for _, path in listed)}
    if edited := sorted(wanted.intersection(present) - ours):
        raise ScarError(
            f"{out / edited[0]} is not as Scar wrote it, so nothing was exported",
            "move your text to the lesson or to another page, and delete this one",
        )
    new = {(_digest(text), path) for path, text in pages.items()}
    _mark(out, listed | new)  # so that an export which is killed can be run again
    for path, text in pages.items():
        if present.get(path) != text:
            write_atomically(str(out / path), text.encode(), durable=False)
    for path in ours - pages.keys():
        when_closed((out / path).unlink)
    _mark(out, new)


def _listed(out: Path, present: Mapping[str, str]) -> set[tuple[str, str]]:
    """The digest and path of each exported page."""
    if not (out / MARKER).is_file():
        return set()
    marker = decode_lossy((out / MARKER).read_bytes())
    if marker.startswith(EXPORT_HEADING):
        return set(re.findall(r"(?m)^([0-9a-f]{12}) ([^\r\n]+)", marker))
    # Scar 0.1 kept no list, so its pages are told by their form.
    form = r'# Lessons learned\s|---\s+title: ".*"\s+---\s+# .*\s+.*`.+` · \w+ confidence'
    return {(_digest(text), path) for path, text in present.items() if re.match(form, text)}


def _mark(out: Path, listed: set[tuple[str, str]]) -> None:
    lines = (f"{digest} {path}" for digest, path in sorted(listed, key=lambda pair: pair[::-1]))
    write_atomically(str(out / MARKER), "\n".join([EXPORT_HEADING, *lines, ""]).encode())


def _digest(text: str) -> str:
    """Of the letters and digits, which line ends and a formatter leave as they are."""
    return hashlib.sha256(re.sub(r"[\W_]+", "", text).encode()).hexdigest()[:12]
