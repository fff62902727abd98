"""Write the references and the Claude Code plugin from the code: `make docs`."""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from scar_tools.agents.harnesses import HARNESSES
from scar_tools.brain.settings.load import Settings
from scar_tools.brain.settings.tables import IncludeSettings
from scar_tools.cli.parser import command_parser
from scar_tools.cli.table import GROUPS
from scar_tools.install.agents.entries import SERVER, hook_entry, server_entry
from scar_tools.install.agents.settings_paths import PLUGIN, AgentFiles

DOCS = Path(__file__).resolve().parents[1] / "docs"
NOTICE = "<!-- Generated from the code by `make docs`. -->"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("%%", "%")


def _spelling(action: argparse.Action) -> str:
    value = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
    if not action.option_strings:
        return f"{value}..." if action.nargs in ("*", "+", "...") else str(value)
    return ", ".join(action.option_strings) + ("" if action.nargs == 0 else f" {value}")


def _arguments(parser: argparse.ArgumentParser) -> Iterator[str]:
    rows, inner = [], []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            inner = [(choice, action.choices[choice.dest]) for choice in action._choices_actions]
        elif action.dest not in ("help", "root") and action.help != argparse.SUPPRESS:
            rows.append(f"| `{_cell(_spelling(action))}` | {_cell(action.help or '')} |")
    if rows:
        yield "\n".join(["| Argument | Meaning |", "|---|---|", *rows])
    for choice, subparser in inner:
        yield f"**`{choice.dest}`**: {choice.help}"
        yield from _arguments(subparser)


def _paragraphs(description: str) -> Iterator[str]:
    for paragraph in description.strip().split("\n\n"):
        yield f"```text\n{paragraph}\n```" if "\n  " in f"\n{paragraph}" else paragraph


def commands() -> Iterator[str]:
    yield "# Commands"
    yield NOTICE
    yield (
        "`scar` and `scar-tools` are the same program. Exit 0 is fine, 1 is findings or a "
        "refusal, and 2 is\ncould not run. Results go to stdout; progress and warnings go to "
        "stderr. Nothing prompts without a\nterminal, and `NO_COLOR` turns colour off. Every "
        "command takes `--root DIR`, the folder with\n`scar.toml`; the default is `SCAR_ROOT`, "
        "else the nearest one above."
    )
    for group, names in GROUPS.items():
        yield f"## {group}"
        for name in names:
            with mock.patch.dict(os.environ, COLUMNS="92"):
                parser = command_parser(name)
            yield f"### scar {name}"
            yield from _paragraphs(parser.description or "")
            yield from _arguments(parser)
            examples = [line[2:] for line in (parser.epilog or "").split("\n")[1:]]
            yield "\n".join(["```sh", *examples, "```"])


def settings() -> Iterator[str]:
    yield "# Settings"
    yield NOTICE
    yield (
        "`scar.toml` marks the root of a brain. Every key is optional, and `scar init` writes no "
        "default into\nit, so that defaults can improve. An unknown key is a warning. No setting "
        "makes Scar run a command, and only\n`scar include` reaches a network for one."
    )
    defaults = Settings()
    tables = {f"`[{name}]`": table for name, table in defaults.tables.items()}
    tables["`[include.NAME]`"] = IncludeSettings()
    for heading, table in {"Top level": defaults.general, **tables}.items():
        yield f"## {heading}"
        rows = [
            f"| `{key}` | `{_cell(json.dumps(declared.default))}` | {_cell(declared.doc)} |"
            for key, declared in table.declared().items()
        ]
        yield "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows])
    yield "Its `skip` lists the ids that [do not apply here](sharing.md#opting-out), and why."


def plugin() -> dict[Path, str]:
    files = AgentFiles(HARNESSES["claude"], str(DOCS.parent / "plugin"), PLUGIN)
    hooks = {event: [hook_entry(files, event)] for event in files.harness.protocol.events}
    made = {
        files.hooks_file: {"hooks": hooks},
        files.servers_file: {files.harness.servers_key: {SERVER: server_entry(files)}},
    }
    return {Path(path): json.dumps(data, indent=2) + "\n" for path, data in made.items()}


def pages() -> dict[Path, str]:
    made = {"commands.md": commands(), "settings.md": settings()}
    return {DOCS / name: "\n\n".join(blocks) + "\n" for name, blocks in made.items()} | plugin()


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
