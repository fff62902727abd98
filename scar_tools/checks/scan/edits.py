"""Scanning a change that is not made yet. An agent's hook runs this, so it needs no git."""

from collections.abc import Sequence

from scar_tools.checks.scan.scanner import Hit, Scan


def scan_edits(scan: Scan, edits: Sequence[tuple[str, str, str]]) -> list[Hit]:
    """The new hits of a change that is given as each file's path, old text and new text."""
    after = [hit for path, _, new in edits for hit in scan.file(path, new)]
    if not after:
        return []
    from scar_tools.text.signatures.new_hits import new_hits

    before = [hit for path, old, _ in edits for hit in scan.file(path, old)]
    return scan.hits(new_hits(before, after))
