"""The flags with which `teach` and `edit` give the parts of a check."""

import argparse
from typing import Any

from scar_tools.brain.formats.editing import edited
from scar_tools.curation.distill.given_checks import rule_parts, stated_check, with_check
from scar_tools.text.signatures.model import KINDS


def add_check_flags(parser: argparse.ArgumentParser) -> None:
    add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    either("--pattern", help="the pattern of a check that recognises the mistake")
    either("--rule", metavar="YAML", help="an ast-grep rule, in place of a pattern")
    add("--pattern-kind", choices=KINDS, help="default: regex")
    add("--language", help="the language of an ast check; default: that of its fix")
    add("--fix", metavar="TEXT", help="what `scan --fix` writes in place of a match")
    for flag, text in (("--fires-on", "must match"), ("--passes-on", "must not match")):
        add(flag, action="append", metavar="CODE", help=f"an example that it {text}; repeatable")


def check_parts(args: argparse.Namespace) -> dict[str, Any]:
    """The keys that the flags set. An empty `fix` deletes the match."""
    given = {key: getattr(args, key) for key in ("pattern", "language", "fires_on", "passes_on")}
    parts = {key: value for key, value in ({"kind": args.pattern_kind} | given).items() if value}
    rule = {} if args.rule is None else rule_parts(args.rule)
    return rule | parts | ({} if args.fix is None else {"fix": args.fix})


def with_flags(text: str, args: argparse.Namespace) -> str:
    """A new lesson with the flags' check. `--path` limits a check, or else says where to remind."""
    text = with_check(text, check_parts(args))
    if not args.path:
        return text
    paths = {"paths": args.path}
    return with_check(text, paths) if stated_check(text) else edited(text, paths)
