"""What a hand edit adds to a public repository's brain, and `scar publish` would take out."""

import contextlib
from collections.abc import Iterable, Iterator

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import MAX_FILE_BYTES
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, Finding
from scar_tools.git.changes import Addition
from scar_tools.git.repository import Git
from scar_tools.text.decode import Undecodable, decode, unix_lines

_FIX = "take it out, or keep it in a record with `scar record`"


def hidden_text(on_disk: Brain, git: Git, additions: Iterable[Addition]) -> Iterator[Finding]:
    """Only added lines count, since the others are public already."""
    top = f"{Git(on_disk.project.root).prefix}{on_disk.layout.brain}"
    folders = (f"{top}/records/", f"{top}/lessons/", f"{top}/rules/")
    files = [a for a in additions if a.path.startswith(folders) and a.path.endswith(".md")]
    if not files:
        return
    from scar_tools.brain.access.public_form import left_out
    from scar_tools.brain.writing.committed import committed_ids

    public = committed_ids(on_disk)
    for addition in files:
        added, blob = addition.lines(), addition.diffs[0].blob
        if added == {} or not (data := blob and git.blob(blob, MAX_FILE_BYTES)):
            continue
        is_record = addition.path.startswith(folders[0])
        with contextlib.suppress(Malformed, Undecodable):  # which lint reports
            found = dict(left_out(on_disk, unix_lines(decode(data)), public, is_record=is_record))
            for line, what in found.items():
                if added is None or line in added:
                    problem = f"this repository is public, and this line adds {what}"
                    yield Finding(addition.path, line, "leak.hidden-text", ERROR, problem, _FIX)
