"""List what a program may rely on, one fact a line, so that two versions can be compared.

At a release, `python -m tests.release.surface` adds its facts to `tests/fixtures/released.txt`.
"""

import argparse
import asyncio
import os
import re
import tempfile
from pathlib import Path

import yaml
from mcp import Client

from scar_tools.agents.server import make_server
from scar_tools.agents.tools import Tools
from scar_tools.cli.parser import command_parser
from scar_tools.cli.table import COMMANDS
from scar_tools.publish.plugin import ScarOptions
from tests.release import faults, reports
from tests.support import PROJECT, Repo

RELEASED = Path(__file__).parents[1] / "fixtures/released.txt"


def commands(_folder):
    for name in COMMANDS:
        yield from _arguments(name, command_parser(name))


def _arguments(command, parser):
    """A fact is either something offered, or a limit that a later version may not tighten."""
    yield command
    required = [action for action in parser._actions if action.required]
    yield from (f"{command} requires at most {n} arguments" for n in range(len(required), 3))
    positionals = [action for action in parser._actions if not action.option_strings]
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield from _arguments(f"{command} {name}", subparser)
            continue
        for name in action.option_strings or [f"argument {positionals.index(action) + 1}"]:
            if action.nargs in (0, "?", "*", argparse.REMAINDER):
                yield f"{command} {name}"
            if action.nargs != 0:
                yield f"{command} {name} VALUE"
            if action.nargs in ("*", "+", argparse.REMAINDER):
                yield f"{command} {name} VALUE VALUE"
            yield from (f"{command} {name} {choice}" for choice in action.choices or ())


def json_keys(folder):
    for label, document in reports.documents(folder):
        yield from _shape(f"{label} $", document)


def _shape(path, value):
    """Each path in a JSON value, with its type unless it is null."""
    kinds = {dict: "object", list: "array", str: "string", bool: "boolean"}
    yield path if value is None else f"{path} {kinds.get(type(value), 'number')}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _shape(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _shape(f"{path}[]", item)


def codes(folder):
    return (finding["code"] for finding in faults.findings(folder))


def settings(_folder):
    """From the reference page, which another test holds to the code."""
    for section in (PROJECT / "docs/settings.md").read_text("utf-8").split("\n## ")[1:]:
        table = re.match(r"`\[(.+)\]`", section)
        for key in re.findall(r"(?m)^\| `(\w+)`", section):
            yield f"{table[1]}.{key}" if table else key


def integrations(_folder):
    for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8")):
        yield from (f"hook {hook['id']} at {stage}" for stage in hook["stages"])
    action = yaml.safe_load((PROJECT / "action.yml").read_text("utf-8"))
    for part in ("inputs", "outputs"):
        yield from (f"action {part}.{name}" for name in action[part])
    if not any(declared.get("required") for declared in action["inputs"].values()):
        yield "action requires no input"
    yield from (f"mkdocs option {name}" for name in ScarOptions())


def mcp(folder):
    repo = reports.stocked(folder / "brain")

    async def ask():
        async with Client(make_server(Tools(None, str(repo.root)))) as client:
            evidence = await client.call_tool("scar_evidence", {"id": "no-shell"})
            return (await client.list_tools()).tools, evidence.structured_content

    tools, evidence = asyncio.run(ask())
    yield from _shape("scar_evidence $", evidence)
    for tool in tools:
        required = tool.input_schema.get("required", ())
        yield tool.name
        yield from (f"{tool.name} requires at most {n} arguments" for n in range(len(required), 5))
        for name, schema in tool.input_schema.get("properties", {}).items():
            for choice in schema.get("anyOf", [schema]):
                yield f"{tool.name} {name} {choice['type']}"
            if name not in required:
                yield f"{tool.name} {name} is optional"


def site(folder):
    repo = reports.stocked(folder / "brain")
    yield from _shape("build $", repo.json("build", code=0))
    out = repo.root / "_site"
    yield from _shape("lessons.json $", yaml.safe_load((out / "lessons.json").read_bytes()))
    pages = (page for page in out.rglob("*") if page.suffix in (".html", ".xml", ".txt"))
    yield from (f"/{page.relative_to(out).as_posix()}" for page in pages)


PARTS = [commands, json_keys, codes, settings, integrations, mcp, site]


def facts(part, folder):
    return {f"{part.__name__}: {fact}" for fact in part(folder)}


def released():
    return set(RELEASED.read_text("utf-8").splitlines())


def _record():
    found = released()
    for part in PARTS:
        with tempfile.TemporaryDirectory() as folder:
            home = Repo(Path(folder, "user"))
            config = home.write("gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
            os.environ.update(GIT_CONFIG_GLOBAL=str(config))
            for name in ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "PRE_COMMIT_HOME"):
                os.environ[name] = str(home.root / name)
            found |= facts(part, Path(folder))
    RELEASED.write_text("".join(f"{fact}\n" for fact in sorted(found)), "utf-8")


if __name__ == "__main__":
    _record()
