"""Writing an export to a file, unless that could publish private lessons."""

import os
from collections.abc import Mapping
from pathlib import Path

from scar_tools.agents.exports import END, TARGETS, merged
from scar_tools.brain.project import Project
from scar_tools.errors import Refusal
from scar_tools.files import below, write_atomically
from scar_tools.git.repository import Git, find_top
from scar_tools.git.worktree import is_ignored
from scar_tools.install.edits.plan import EditPlan, read_text
from scar_tools.progress import warn
from scar_tools.text.signatures.sources import EXPORTED_YAML

_CODEX_READS = 32 * 1024


def write_export(project: Project, text: str, form: str, out: str | None, private: bool) -> str:
    """Write `text` to `out`, or to the format's usual file, and return that path."""
    root, path = project.code_root, out or TARGETS[form].path
    location = out or os.path.join(root, path)
    if private:
        _refuse_committable(project, location)
    if form == "jsonl":
        write_atomically(location, text.encode())
    else:
        _write_block(EditPlan(None if out else Path(root)), location, text, form)
    return path


def write_folder(project: Project, files: Mapping[str, str], out: Path, private: bool) -> None:
    """Write an ast-grep project. Of what was there, only an earlier export's files change."""
    folders = ("rules", "rule-tests", "rule-tests/__snapshots__")
    present = [*out.glob("sgconfig.yml"), *(p for f in folders for p in (out / f).glob("*.yml"))]
    ours = {path for path in present if path.read_bytes().startswith(EXPORTED_YAML.encode())}
    new = {out / name: text for name, text in files.items()}
    if taken := next((path for path in new if path.exists() and path not in ours), None):
        raise Refusal(f"{taken} is not from `scar export`", "choose another folder with --out")
    if private:
        _refuse_committable(project, str(max(new, key=lambda path: len(path.parts))))
    for folder in folders:  # ast-grep fails if one is missing
        (out / folder).mkdir(parents=True, exist_ok=True)
    for path, text in new.items():
        write_atomically(str(path), text.encode())
    for path in ours - new.keys():  # its lesson may have become private
        path.unlink()


def _refuse_committable(project: Project, location: str) -> None:
    """Refuse a file that git would track in a public repository; warn in an attached one."""
    top, location = find_top(project.code_root), os.path.realpath(location)
    if not top or not below(location, top):
        return
    if not (project.scope or project.settings.public_repository):
        return
    if is_ignored(Git(top), location):
        return
    if not project.scope:
        raise Refusal(
            "this repository is public", "give --out a file outside it, or one git ignores"
        )
    warn("this puts private lessons in the attached repository, whose hook will stop the file")


def _write_block(changes: EditPlan, location: str, block: str, form: str) -> None:
    text = merged(location, read_text(location), block, form)
    changes.replace(Path(location), text)
    changes.apply()
    if form == "agents-md" and text.encode().index(END.encode()) > _CODEX_READS:
        warn("Codex reads only the first 32 KiB of AGENTS.md; move the block nearer the top")
