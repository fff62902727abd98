"""Print the monthly review: the top, less needed and voted down lessons, with commands for each."""

import argparse
from typing import Any

from scar_tools.cli.lesson_output import entry_json, open_report_data
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output
from scar_tools.curation.reports.digest import LONGEST_LIST, TOPICS, Digest, markdown, review
from scar_tools.curation.reports.report_data import rates
from scar_tools.text.terminal import printable

EXAMPLE = """
scar digest
scar digest --month last
scar digest --month 2026-02
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--month",
        nargs="?",
        const="this",
        help="a calendar month instead of the last 30 days: YYYY-MM, last, or by itself this one",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    digest = review(open_report_data(args), args.month)
    return Output(lambda: _as_json(digest), lambda: printable(markdown(digest)))


def _as_json(digest: Digest) -> dict[str, Any]:
    activity = digest.activity
    topics = {
        key: [
            entry_json(row.entry)
            | {"period_votes": row.votes, "recalls": row.recalls}
            | {"commands": list(TOPICS[key].commands_for(row).values())}
            for row in (rows[:LONGEST_LIST] if key == "top" else rows)
        ]
        for key, rows in digest.topics.items()
    }
    return {
        "from": digest.period.first,
        "to": digest.period.last,
        "new_records": len(activity.records),
        "new_lessons": len(activity.lessons),
        "recalls": activity.recalls.total(),
        "outcomes": activity.outcomes,
        "rates": {rate.name: rate.as_json() for rate in rates(activity.outcomes)},
        **topics,
    }
