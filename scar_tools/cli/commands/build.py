"""Build the lesson site from the public lessons and rules. Every file must pass the leak gate."""

import argparse
import gc
import os
from pathlib import Path

from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output, emit, gate_result
from scar_tools.errors import ScarError
from scar_tools.progress import warn
from scar_tools.text.wording import plural

EXAMPLE = """
scar build
scar build --out public
scar build --private --out /srv/intranet/lessons
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="DIR", type=Path, help="the output folder (default: paths.out, _site)"
    )
    parser.add_argument(
        "--private",
        action="store_true",
        help="for an intranet: add private lessons, and by default build into the private state",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    from scar_tools.publish.earlier_site import note_earlier_site
    from scar_tools.publish.intranet import Intranet
    from scar_tools.publish.mkdocs.build import build_site
    from scar_tools.publish.publication import GatesFailed, Publication

    # Rendering makes millions of short-lived tokens and almost no cycles.
    gc.set_threshold(100_000)
    brain, out = open_audience(args).brain, args.out and args.out.expanduser()
    try:
        publication = Intranet(brain) if args.private else Publication(brain)
        built = build_site(publication, out)
    except ScarError as error:
        if isinstance(error, GatesFailed):  # as text, the error's message lists them
            emit(args, Output(gate_result(error.findings).data))
        note_earlier_site(
            error, brain, out or Path(brain.project.location(brain.settings.paths.out))
        )
        raise
    if not built.url and built.lessons + built.rules and not args.private:
        warn(
            f"{brain.settings.paths.site_config} has no site_url, so the sitemap is empty and "
            "the feed and llms.txt have only relative addresses"
        )
    if (lessons := publication.view.lessons) and not any(lesson.created for lesson in lessons):
        warn("no lesson on the site has a `created` date, so strict readers will refuse feed.xml")
    counts = f"{plural(built.lessons, 'lesson')} and {plural(built.rules, 'rule')}"
    return Output(
        {"lessons": built.lessons, "rules": built.rules, "out": str(built.out)},
        f"Built {counts} into {str(built.out).removeprefix(os.getcwd() + os.sep)}"
        + ". It holds private lessons: serve it only behind your own sign-in." * args.private,
    )
