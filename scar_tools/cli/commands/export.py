"""Write the public lessons as a block for AGENTS.md or CLAUDE.md, a skill, Cursor rules, or data.

A second run replaces the block and keeps the rest of the file. JSON lines go to stdout.
`markdown` writes the site's pages into the folder --out, for another site generator,
and `ast-grep` the `ast` checks, as a project with its rules and tests.
"""

import argparse
import sys
from pathlib import Path

from scar_tools.agents.exports import FORMATS, exported
from scar_tools.brain.brain import Brain
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.errors import ScarError
from scar_tools.install.export_files import write_export, write_folder
from scar_tools.progress import warn
from scar_tools.text.wording import plural

EXAMPLE = """
scar export --format agents-md
scar export --format skill
scar export --format markdown --out docs/lessons
scar export --format ast-grep --out .
scar export --format jsonl --private > lessons.jsonl
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=(*FORMATS, "markdown", "ast-grep"),
        default="agents-md",
        help="default: agents-md",
    )
    parser.add_argument(
        "--out", metavar="FILE", help="write here, not to the usual file; - is stdout"
    )
    parser.add_argument(
        "--private", action="store_true", help="include private lessons, with no leak gate"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    brain = audience.brain
    if args.format == "markdown":
        return _export_pages(brain, args)
    if broken := len(brain.unreadable()):
        warn(f"left out {plural(broken, 'unreadable file')}; run `scar lint` in the brain")
    private = sum(not facts.public for facts in audience.lessons.values())
    if private and not args.private and not audience.restricted:
        warn(f"left out {plural(private, 'private lesson')}; --private includes them")
    if args.format == "ast-grep":
        return _export_checks(brain, args)
    parts = exported(brain, args.format, args.private)
    if args.format == "jsonl" and args.out in (None, "", "-"):
        sys.stdout.writelines(parts)  # JSON already, so --json changes nothing
        return Output()
    text = "".join(parts)
    if args.out == "-":
        return Output({"text": text}, text.removesuffix("\n"))
    path = write_export(brain.project, text, args.format, args.out, args.private)
    return Output({"path": path}, path)


def _export_checks(brain: Brain, args: argparse.Namespace) -> Output:
    from scar_tools.agents.ast_grep_export import ast_grep_project

    if args.out in (None, "", "-"):
        raise ScarError("--format ast-grep writes a folder", "name it, as in --out .")
    files, left_out = ast_grep_project(brain, args.private)
    write_folder(brain.project, files, Path(args.out).expanduser(), args.private)
    for reason, names in left_out.items():
        more = f" and {len(names) - 3} more" if names[3:] else ""
        warn(f"left out {', '.join(names[:3])}{more}: {reason}")
    return Output({"path": args.out}, args.out)


def _export_pages(brain: Brain, args: argparse.Namespace) -> Output:
    from scar_tools.publish.earlier_site import note_earlier_site
    from scar_tools.publish.markdown_export import export_markdown
    from scar_tools.publish.publication import Publication

    if args.private:
        raise ScarError("--format markdown is for a public site", "leave out --private")
    if args.out in (None, "", "-"):
        raise ScarError("--format markdown writes a folder", "name it, as in --out docs/lessons")
    out = Path(args.out).expanduser()
    try:
        export_markdown(Publication(brain), out)
    except ScarError as error:
        note_earlier_site(error, brain, out)
        raise
    return Output({"path": args.out}, args.out)
