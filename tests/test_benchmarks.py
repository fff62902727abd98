"""The benchmarks are not run here, but they must keep up with the commands."""

import shlex

from benchmarks.commands import CASES
from scar_tools.cli.parser import command_parser
from scar_tools.cli.table import COMMANDS


def test_every_command_is_timed_or_says_where_it_is():
    assert sorted(CASES) == sorted(COMMANDS)


def test_each_timed_command_line_is_one_that_scar_takes():
    for command, cases in CASES.items():
        for case in cases if isinstance(cases, list) else ():
            assert command_parser(command).parse_args(shlex.split(case.arguments))
