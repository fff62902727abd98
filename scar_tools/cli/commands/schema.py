"""Print the JSON Schema of a lesson's or a record's frontmatter, for an editor to complete from."""

import argparse
import json

from scar_tools.brain.formats.schema import lesson_schema, record_schema
from scar_tools.brain.project import NoBrain, find_project
from scar_tools.brain.settings.tables import CATEGORIES
from scar_tools.cli.options import add_json

EXAMPLE = """
scar schema lesson > .vscode/scar-lesson.schema.json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "kind", nargs="?", choices=("lesson", "record"), default="lesson", help="default: lesson"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    try:
        categories = find_project(args.root).settings.categories
    except NoBrain:
        categories = CATEGORIES
    schema = lesson_schema(categories) if args.kind == "lesson" else record_schema()
    print(json.dumps(schema, indent=2))
    return 0
