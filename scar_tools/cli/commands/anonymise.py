"""Print a record with placeholders for private terms, addresses, hosts and paths.

The result has passed the leak check. Nothing is written or published. Scar knows only the names
on the denylist, so read the account before you pass it on.
"""

import argparse

from scar_tools.cli.asking import add_model, chosen_model
from scar_tools.cli.options import add_json, open_brain
from scar_tools.cli.output import print_json
from scar_tools.distill.anonymise import anonymise
from scar_tools.distill.sight import Sight
from scar_tools.progress import warn

EXAMPLE = """
scar anonymise 2026-02-14-booking-control
scar anonymise 2026-02-14-booking-control --with "claude -p"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", metavar="RECORD", help="a record's id or path")
    add_model(parser, "have this shell command reword it; it is given only the placeholders")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    account = anonymise(Sight(open_brain(args)), args.record, chosen_model(args))
    if account.abridged:
        warn(
            "this is the record's own wording, slightly abridged, and names that are not on the "
            "denylist are still in it; read it before you share it, or reword it with --with"
        )
    if args.json:
        print_json(account._asdict())
    else:
        print(account.text)
    return 0
