"""Print the rules, lessons, meta lessons and strengths as Markdown tables.

Private lessons are listed too, so this is for the brain's own readers; `scar build` makes the
public site.
"""

import argparse

from scar_tools.cli.lesson_output import entry_json, open_report_data
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output
from scar_tools.curation.reports import index
from scar_tools.text.terminal import printable

EXAMPLE = """
scar index
scar index > brain/index.md
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    report = open_report_data(args)
    return Output(
        lambda: {key: list(map(entry_json, rows)) for key, rows in index.sections(report).items()},
        lambda: printable(index.markdown(report)),
    )
