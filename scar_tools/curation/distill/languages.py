"""The languages of a fix, which a check that is taught from it covers."""

import re
from collections import Counter
from collections.abc import Iterable

from scar_tools.brain.formats.change import Hunk
from scar_tools.text.file_roles import role
from scar_tools.text.signatures.sources import NOTEBOOK, PAGES, extension_of, read_source
from scar_tools.text.signatures.structure import EXTENSIONS

# Extensions of files that hold the same code, where a grammar's own list does not say so.
_FAMILIES = (
    (*EXTENSIONS["javascript"], *EXTENSIONS["typescript"], "tsx", *PAGES),
    (*EXTENSIONS["python"], NOTEBOOK),
    ("ps1", "psm1"),
    *EXTENSIONS.values(),
)


def language_globs(paths: Iterable[str]) -> tuple[str, ...]:
    """Globs for all the files that are in the same languages as these."""
    return tuple(dict.fromkeys(map(_glob, paths)))


def _glob(path: str) -> str:
    name, extension = path.rpartition("/")[2], extension_of(path)
    if family := next((family for family in _FAMILIES if extension in family), ()):
        return f"*.{{{','.join(family)}}}" if family[1:] else f"*.{extension}"
    own = f"*.{name.rpartition('.')[2]}" if extension else name
    return own[0] + re.sub(r"[][{}*!]", "?", own[1:])


def grammar_of(hunks: Iterable[Hunk]) -> str:
    """The language of most of the code that a fix changed, if ast-grep knows any of them."""
    counts: Counter[tuple[int, str]] = Counter()
    for hunk in hunks:
        scripts = read_source(hunk.path, hunk.text("+")).scripts
        own = next((script.language for script in scripts if script.language), "")
        extension = extension_of(hunk.path)
        if name := own or next((n for n, known in EXTENSIONS.items() if extension in known), ""):
            counts[role(hunk.path), name] += sum(row[0] != " " for row in hunk.rows)
    return min(counts, key=lambda key: (key[0], -counts[key]), default=(0, ""))[1]
