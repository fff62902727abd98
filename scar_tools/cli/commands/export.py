"""Write the public lessons as a block for AGENTS.md or CLAUDE.md, a skill, Cursor rules, or data.

A second run replaces the block and keeps the rest of the file. JSON lines go to stdout.
"""

import argparse
import os

from scar_tools.agents.exports import END, FORMATS, TARGETS, exported, merged
from scar_tools.brain.project import Project
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import print_json
from scar_tools.edits.user_file import UserFile
from scar_tools.errors import Refusal
from scar_tools.files import below, write_atomically
from scar_tools.git.repository import Git, find_top
from scar_tools.git.worktree import is_ignored
from scar_tools.progress import warn
from scar_tools.text.wording import plural

EXAMPLE = """
scar export --format agents-md
scar export --format skill
scar export --format jsonl --private > lessons.jsonl
"""
_CODEX_READS = 32 * 1024


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="agents-md", help="default: agents-md")
    parser.add_argument(
        "--out", metavar="FILE", help="write here, not to the usual file; - is stdout"
    )
    parser.add_argument(
        "--private", action="store_true", help="include private lessons, with no leak check"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    audience = open_audience(args)
    brain = audience.brain
    if broken := len(brain.unreadable()):
        warn(f"left out {plural(broken, 'unreadable file')}; run `scar lint` in the brain")
    text = exported(brain, args.format, args.private)
    private = sum(not facts.public for facts in audience.lessons.values())
    if private and not args.private and not audience.restricted:
        warn(f"left out {plural(private, 'private lesson')}; --private includes them")
    if args.out == "-" or (args.format == "jsonl" and not args.out):
        if args.json and args.format != "jsonl":
            print_json({"text": text})
        else:
            print(text, end="")
        return 0
    root, path = brain.project.code_root, args.out or TARGETS[args.format].path
    location = args.out or os.path.join(root, path)
    if args.private:
        _mind_the_place(brain.project, location)
    if args.format == "jsonl":
        write_atomically(location, text.encode())
    else:
        _write_block(UserFile(location, None if args.out else root), text, args.format)
    if args.json:
        print_json({"path": path})
    else:
        print(path)
    return 0


def _mind_the_place(project: Project, location: str) -> None:
    """Private lessons in a file that git would take are one commit from other people's eyes."""
    top, location = find_top(project.code_root), os.path.realpath(location)
    if not top or not below(location, top):
        return
    if not (project.scope or project.settings.public_repository):
        return
    if is_ignored(Git(top), location):
        return
    if not project.scope:
        raise Refusal("this repository is public; give --out a file outside it, or one git ignores")
    warn("this puts private lessons in the attached repository; do not commit the file")


def _write_block(file: UserFile, block: str, form: str) -> None:
    text = merged(file.path, file.text, block, form)
    if text != file.text:
        file.write(text)
    if form == "agents-md" and text.encode().index(END.encode()) > _CODEX_READS:
        warn("Codex reads only the first 32 KiB of AGENTS.md; move the block nearer the top")
