"""Nothing is timed here, but the benchmarks must keep up with the commands."""

import json
import shlex
import subprocess
import sys

from benchmarks.commands import CASES
from scar_tools.cli.parser import command_parser
from scar_tools.cli.table import COMMANDS
from tests.support import PROJECT


def test_every_command_is_timed_or_says_where_it_is():
    assert sorted(CASES) == sorted(COMMANDS)


def test_each_timed_command_line_is_one_that_scar_takes():
    for command, cases in CASES.items():
        for case in cases if isinstance(cases, list) else ():
            assert command_parser(command).parse_args(shlex.split(case.arguments))


def test_recall_is_scored_on_a_corpus(repo):
    lesson = "---\nproblem_type: bug\n---\n# Webhook retries charge twice\n\nSend a key.\n"
    repo.write("corpus/shop/docs/solutions/retry.md", lesson)
    query = {
        "kind": "task",
        "query": "webhook retries",
        "relevant": ["shop/docs/solutions/retry.md"],
    }
    repo.write("queries.jsonl", json.dumps(query))
    given = repo.root / "corpus", repo.root / "queries.jsonl"
    command = [sys.executable, "-m", "benchmarks.recall_quality", *given]
    said = subprocess.check_output(command, cwd=PROJECT, text=True)
    assert [line.split()[-3] for line in said.splitlines()] == ["1.000"] * 4
