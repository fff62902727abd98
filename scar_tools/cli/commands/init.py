"""Set this repository up: a brain, a site and the git hooks. Safe to run again."""

import argparse
from pathlib import Path

from scar_tools.git import Git
from scar_tools.install.skeleton import write_skeleton

EXAMPLE = """
scar init
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--public-repo", action="store_true", help="every commit is publication")
    parser.add_argument("--source", metavar="URL@REV", default="", help="where Scar comes from")


def run(args: argparse.Namespace) -> int:
    root = Path(args.root or Git(".").top)
    for name in write_skeleton(root, args.public_repo, args.source):
        print("created", name)
    return 0
