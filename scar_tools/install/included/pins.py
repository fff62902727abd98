"""Adding, moving and removing an included brain's pin, together with its copy."""

import contextlib
import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.included import checksums_text
from scar_tools.brain.layout import CHECKSUMS
from scar_tools.brain.private_state import make_state_folder, worktree_folder
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE, Settings, read_settings
from scar_tools.brain.writing.stored_format import with_rules_format
from scar_tools.brain.writing.writer import Writer
from scar_tools.errors import Refusal, ScarError
from scar_tools.files import replace_folder, write_atomically
from scar_tools.git.fetching import is_path, split_revision
from scar_tools.git.identity import address_of
from scar_tools.install.edits import toml_file
from scar_tools.install.included.copy import Copy, make_copy
from scar_tools.install.included.source import fetched
from scar_tools.text.decode import as_saved
from scar_tools.text.ids import short_slug, slug, suggestion


class Pin(NamedTuple):
    name: str
    source: str
    rev: str


def new_pin(project: Project, typed: str, name: str | None) -> Pin:
    """The pin for `SOURCE[@REV]`. A relative path is stored as seen from the brain's root."""
    source, revision = split_revision(typed.strip())
    if source and is_path(source) and not os.path.isabs(source) and not source.startswith("-"):
        source = Path(os.path.relpath(os.path.realpath(source), project.root)).as_posix()
    address, includes = address_of(source, project.root), project.settings.includes
    known = [n for n, one in includes.items() if address_of(one.source, project.root) == address]
    if name is not None:
        if not name or short_slug(name) != name.lower().replace("_", "-"):
            raise ScarError("--as takes a short name of letters, digits and hyphens")
        return Pin(slug(name), source, revision)
    last = re.split(r"[/\\:]", re.sub(r"[/\\]?(\.git)?[/\\]*$", "", address))[-1]
    name = known[0] if known else short_slug(last) or "shared"
    if name in includes and not known:
        raise Refusal(f"`{name}` is the name of another included brain", "choose one with --as")
    return Pin(name, source, revision)


def stored_pin(project: Project, name: str) -> Pin:
    includes = project.settings.includes
    if not (found := includes.get(slug(name))):
        raise ScarError(f"no included brain is named `{name}`", hint=suggestion(name, includes))
    return Pin(slug(name), found.source, found.rev)


def include(project: Project, pins: list[Pin]) -> dict[str, Counter[str]]:
    """Fetch and pin each brain, and count what each left behind. All are read before any write."""
    made: list[tuple[Pin, str, Copy]] = []
    for pin in pins:
        with fetched(project, pin.source, pin.rev) as (source, commit):
            made.append((pin, commit, make_copy(source, Brain(project), pin.name)))
    for pin, commit, copy in made:
        checksums = {CHECKSUMS: checksums_text(commit, copy.files).encode()}
        table = {"source": pin.source, "rev": pin.rev, "commit": commit}
        _change(project, pin.name, table, copy.files | checksums)
    return {pin.name: copy.left_behind for pin, _, copy in made}


def remove(project: Project, name: str) -> None:
    """Take out the pin and the copy. The votes on its lessons stay."""
    _change(project, name, {}, {})


def _change(project: Project, name: str, table: dict[str, str], files: Mapping[str, bytes]) -> None:
    """The new copy is made aside, and takes the old one's place in the last step."""
    brain = Brain(project)
    folder = Path(project.location(brain.layout.copy_of(name)))
    if folder.resolve() != Path(project.root, brain.layout.copy_of(name)):
        raise ScarError(f"{brain.layout.copy_of(name)} is behind a symbolic link", "replace that")
    settings = os.path.realpath(project.location(FILE))
    scratch = make_state_folder(worktree_folder(project.root, "tmp"))
    with Writer(brain).change(), contextlib.ExitStack() as stack:
        old = read_settings(project.root).data
        saved = as_saved(old)
        new = saved.encode(_with_table(saved.text, name, table))
        folder.parent.mkdir(parents=True, exist_ok=True)
        is_near = os.stat(scratch).st_dev == folder.parent.stat().st_dev  # or it cannot be renamed
        aside = Path(tempfile.mkdtemp(dir=scratch if is_near else project.root), "copy")
        stack.callback(shutil.rmtree, aside.parent, ignore_errors=True)
        aside.mkdir()
        for path, data in files.items():
            write_atomically(str(aside / path), data, new=True, durable=False)
        try:
            write_atomically(settings, new, scratch=scratch)
            replace_folder(str(folder), str(aside))
        except BaseException:
            write_atomically(settings, old, scratch=scratch)
            raise
    with contextlib.suppress(OSError):  # unless they are empty
        folder.rmdir()
        folder.parent.rmdir()


def _with_table(text: str, name: str, table: dict[str, str]) -> str:
    """The settings with these keys under `[include.NAME]`, or without that table if none."""
    document: Any = tomlkit.parse(text)
    parent = next((key for key in document if key.lower() == "include"), "include")
    key = next((key for key in document.get(parent, ()) if slug(key) == name), "")
    if not table:
        text = toml_file.delete_table(text, parent, key)
    elif not key:
        table = {key: value for key, value in table.items() if value}
        text = with_rules_format(toml_file.add_table(text, parent, name, table))
    else:
        stored = document[parent][key]
        stored.update({key: value for key, value in table.items() if value or key in stored})
        text = with_rules_format(toml_file.with_line_ends(tomlkit.dumps(document), text))
    Settings(text.encode())  # an inline table cannot be added to, which this reports
    return text
