"""Print a record with placeholders for private terms, addresses, hosts and paths.

Without --with it is the record's own wording. The leak gate allows no 20 of those words in a row,
so a longer passage has marked gaps. Nothing is written or published. Scar knows only the names on
the denylist, so read the account before you pass it on.
"""

import argparse

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.cli.model_options import add_model, chosen_model
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.curation.distill.anonymise import GAP, anonymise
from scar_tools.progress import warn

EXAMPLE = """
scar anonymise 2026-02-14-booking-control
scar anonymise 2026-02-14-booking-control --with "claude -p"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", metavar="RECORD", help="a record's id or path")
    add_model(parser, "have this shell command reword it; it is given only the placeholders")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    account = anonymise(VisibleRecords(open_audience(args)), args.record, chosen_model(args))
    if account.abridged:
        warn(
            f"words were left out at each {GAP}: whole, this would repeat 20 or more of the "
            "record's words in a row, which the gates refuse in public text"
        )
    if account.abridged or not args.command:
        warn(
            "this is still the record's own wording, with any name that is not on the denylist; "
            "reword it, by hand or through --with, before you publish it"
        )
    return Output(account._asdict(), account.text)
