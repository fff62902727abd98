"""Lint for included brains: each copy is the one that `scar include` made for its pin."""

from collections.abc import Iterator

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.fields import text_of
from scar_tools.brain.layout import CHECKSUMS, is_litter
from scar_tools.brain.references import where_to_change
from scar_tools.brain.settings.load import FILE
from scar_tools.brain.settings.tables import RULES_FORMAT
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.ids import qualified


def copies(brain: Brain) -> Iterator[Finding]:
    layout, includes = brain.layout, brain.settings.includes
    if includes and brain.settings.general.format < RULES_FORMAT:
        problem = "Scar 0.1 would skip the included rules"
        fix = f"set `format = {RULES_FORMAT}`, so that it asks to be upgraded"
        yield Finding(FILE, 1, "lint.old-format", ERROR, problem, fix)
    present, expected = layout.folder("included"), _expected(brain)
    whole = {name for name, include in includes.items() if expected[name][0] == include.commit}
    for name in includes.keys() - whole:
        problem = f"the copy of `{name}` is missing, or is not of the commit that is pinned here"
        fix = f"restore or `git add` {layout.copy_of(name)}, or run `scar include --update {name}`"
        yield Finding(FILE, 1, "lint.included-missing", ERROR, problem, fix)
    wanted = {path: stored for name in whole for path, stored in expected[name][1].items()}
    facts = brain.lesson_files
    intact = {
        path for path, stored in wanted.items() if path in facts and facts[path].checksum == stored
    }
    intact.update(f"{layout.copy_of(name)}/{CHECKSUMS}" for name in includes)
    for path in (present.keys() | wanted.keys()) - intact:
        if (name := layout.included(path)) in whole and not is_litter(path):
            done = "added" if path not in wanted else "edited" if path in present else "deleted"
            problem = f"this file of the included brain `{name}` was {done} here"
            fix = f"undo that, and {where_to_change(brain.settings, name)}"
            yield Finding(path, 1, "lint.included-edited", ERROR, problem, fix)
        elif name not in includes and not is_litter(path):
            problem = f"nothing reads this folder, as {FILE} does not include it"
            fix = "run `scar include SOURCE`, or delete it"
            yield Finding(
                layout.copy_of(name).rstrip("/"), 1, "lint.stray-file", ERROR, problem, fix
            )


def _expected(brain: Brain) -> dict[str, tuple[str | None, dict[str, str]]]:
    """For each included brain, the commit of its copy and the checksum of each path."""

    def read(name: str) -> tuple[str | None, dict[str, str]]:
        folder = brain.layout.copy_of(name)
        try:
            text = text_of(brain.tree.read(f"{folder}/{CHECKSUMS}")) if keys[name] else ""
        except Malformed:
            text = ""
        (_, _, commit), *rows = (line.partition(" ") for line in text.strip().split("\n"))
        return commit or None, {f"{folder}/{path}": stored for stored, _, path in rows}

    layout = brain.layout
    paths = {name: f"{layout.copy_of(name)}/{CHECKSUMS}" for name in brain.settings.includes}
    keys = {name: layout.folder("included").get(path, "") for name, path in paths.items()}
    return brain.each("checksums", layout.brain, keys, read) if keys else {}


def skips(brain: Brain) -> Iterator[Finding]:
    for name, include in brain.settings.includes.items():
        for skipped in include.skip:
            if not brain.resolve(qualified(name, skipped)):
                problem = f"`{name}` has no lesson `{skipped}` to skip"
                yield Finding(
                    FILE, 1, "lint.unknown-skip", WARNING, problem, "correct it, or remove it"
                )
