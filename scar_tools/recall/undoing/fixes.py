"""The fixes and reverts that records hold."""

import re
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import read_hunks
from scar_tools.brain.formats.paths import MAX_FILE_BYTES
from scar_tools.errors import Malformed
from scar_tools.recall.undoing.edits import Edit, edits_of

# A hook has no time for the Markdown parser. No row of an extract starts with a backtick.
_EXTRACT = r"(?s)\n```+diff\ncommit ([0-9a-f]{7,64})\n(.*?)\n```"
_REVERT = r"(?im)^(?:- Reverts: |This reverts commit |title: \W*(?:\S+: )?(?:revert|back ?out)\b)"


class RecordedFix(NamedTuple):
    commit: str
    is_revert: bool
    edits: list[Edit]


def fixes_in(brain: Brain, record: str) -> list[RecordedFix]:
    """The fixes in the record at this path. Lint reports one that cannot be read."""
    try:
        data = brain.tree.read(record, MAX_FILE_BYTES)
    except Malformed:
        return []
    text = data.decode("utf-8", "replace").replace("\r\n", "\n")
    is_revert = bool(re.search(_REVERT, text))
    return [
        RecordedFix(commit, is_revert, list(edits_of(read_hunks(extract.split("\n")))))
        for commit, extract in re.findall(_EXTRACT, text)
    ]
