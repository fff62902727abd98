"""The flags with which a command hands text to a model's own command line."""

import argparse
import math

from scar_tools.curation.distill.model_command import DEFAULT_SECONDS, ModelCommand
from scar_tools.errors import ScarError


def add_model(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--with", dest="command", metavar="COMMAND", help=purpose)
    parser.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help=f"how long COMMAND may take each time (default: {DEFAULT_SECONDS:g})",
    )


def chosen_model(args: argparse.Namespace) -> ModelCommand | None:
    """The --with command, if any. Only a flag names it, so a cloned brain can run nothing."""
    if args.command is None:
        return None
    if not args.command.strip():
        raise ScarError("--with needs a command that reads stdin, such as 'claude -p'")
    if not 0 < args.timeout < math.inf:
        raise ScarError("--timeout must be a number of seconds above 0")
    return ModelCommand(args.command, args.timeout)
