"""Install or remove the encoder, which lets recall find a lesson by meaning as well as by words."""

import argparse
import sys

from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.errors import ScarError
from scar_tools.progress import warn
from scar_tools.recall.encoder import install, locations
from scar_tools.recall.recaller import Recaller
from scar_tools.text.wording import plural

EXAMPLE = """
scar encoder install
scar encoder install ~/models/all-MiniLM-L6-v2
scar encoder remove
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "remove"), help="what to do")
    parser.add_argument(
        "folder",
        nargs="?",
        help=f"install from this folder, instead of fetching {locations.HUB_NAME} (23 MB)",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    brain = audience.brain
    folder = locations.encoder_folder(brain.project)
    if args.action == "remove":
        if args.folder:
            raise ScarError("`scar encoder remove` takes no folder")
        install.remove(brain.project)
        said = "Recall uses keywords alone."
    else:
        fetching = args.folder in (None, locations.HUB_NAME)
        if fetching:
            print(f"Fetching {locations.HUB_NAME} (23 MB)", file=sys.stderr)
        install.install(brain.project, install.fetch() if fetching else args.folder)
        said = f"Installed the encoder in {folder}"
        if not brain.settings.recall.encoder:
            warn("recall will not use it while scar.toml has `recall.encoder = false`")
        elif Recaller(brain).prepare():
            said += f"; {plural(len(audience.lessons), 'lesson')} embedded"
        else:
            raise ScarError("the encoder was installed, but could not embed the lessons")
    return Output({"installed": args.action == "install", "folder": folder}, said)
