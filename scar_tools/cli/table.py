"""Every command, by job. A command's module is imported only when it runs."""

from scar_tools.checks.gates.table import BRAIN_GATES_IN_WORDS, GATES

GROUPS: dict[str, dict[str, str]] = {
    "Every day": {
        "teach": "write a lesson and its check, from a fix or by hand",
        "recall": "find the lessons that bear on a task",
        "list": "list the lessons, or the records",
        "show": "show a lesson with its evidence, or a record",
        "edit": "edit, rename or retire a lesson",
        "learn": "record how a lesson turned out",
        "inbox": "go through what was noticed",
        "status": "sum up the brain and what waits",
    },
    "Set up": {
        "init": "set this repository up: brain, site and git hooks",
        "import": "bring in lessons and postmortems that you already have",
        "attach": "let this brain serve another repository",
        "doctor": "prove that the git hooks and the agents' hooks fire",
        "uninstall": "take out the hooks and generated configuration; keep the brain",
    },
    "Write down": {
        "record": "write a private record of a failure",
        "run": "run a command, and notice if it fails",
        "detect": "notice failures in tool output or a message",
        "harvest": "find reverts and quick fixes in git history",
        "distill": "turn records into lessons",
        "anonymise": "print a record without its client's details",
    },
    "Check": {
        "check": f"run {BRAIN_GATES_IN_WORDS} without changing anything",
        **{name: gate.summary for name, gate in GATES.items()},
        "deny": "add a term to the denylist, and say where it already stands",
    },
    "Enforce": {
        "promote": "make a lesson a rule",
        "demote": "make a rule a lesson again",
        "review": "report what a branch does to the brain",
    },
    "Publish": {
        "publish": "preview a lesson's public form, then make it public",
        "build": "build the site",
        "serve": "look at the site on this machine",
    },
    "Coding agents": {
        "connect": "connect a coding agent",
        "disconnect": "undo `connect`",
        "export": "write lessons for AGENTS.md, a skill, Cursor or another tool",
        "cost": "total the tokens that Scar put into contexts",
        "mcp": "run the MCP server",
        "hook": "answer one hook call of an agent",
    },
    "Look after": {
        "index": "print the table of lessons",
        "digest": "print the monthly review",
        "upkeep": "propose merges, retirements and other repairs",
        "bench": "score recall against this brain's own queries",
        "encoder": "install the model that finds paraphrases",
        "train": "train small models, and keep those that beat the heuristic",
    },
    "Editors and shells": {
        "schema": "print the JSON Schema of a lesson or a record",
        "completion": "print a completion script for a shell",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}


def module_name(command: str) -> str:
    return f"scar_tools.cli.commands.{'import_' if command == 'import' else command}"
