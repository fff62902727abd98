"""Every command, by job. A command's module is imported only when it runs."""

from scar_tools.checks.gates.table import BRAIN_GATES_IN_WORDS, GATES

GROUPS: dict[str, dict[str, str]] = {
    "Set up": {
        "init": "set this repository up: brain, site and git hooks",
        "import": "bring in lessons and postmortems that you already have",
        "connect": "connect a coding agent",
        "doctor": "prove that the git hooks and the agents' hooks fire",
        "include": "pin another brain, and commit a copy of its lessons and rules",
        "attach": "let this brain serve another repository",
        "disconnect": "undo `connect`",
        "uninstall": "take out the hooks and generated configuration; keep the brain",
        "encoder": "install the model that finds paraphrases",
        "schema": "print the JSON Schema of a lesson or a record",
        "completion": "print a completion script for a shell",
    },
    "Write": {
        "teach": "write a lesson and its check, from a fix or by hand",
        "edit": "edit, rename or retire a lesson",
        "inbox": "go through what was noticed",
        "record": "write a private record of a failure",
        "run": "run a command, and notice if it fails",
        "detect": "notice failures in tool output or a message",
        "harvest": "find reverts and quick fixes in git history",
        "distill": "turn records into lessons",
        "anonymise": "print a record without its client's details",
    },
    "Use": {
        "recall": "find the lessons that bear on a task",
        "show": "show a lesson with its evidence, or a record",
        "learn": "record how a lesson turned out",
        "status": "sum up the brain and what waits",
        "list": "list the lessons, or the records",
        "index": "print the table of lessons",
        "digest": "print the monthly review",
        "cost": "total the tokens that Scar put into contexts",
        "upkeep": "propose merges, retirements and other repairs",
        "bench": "score recall against this brain's own queries",
        "train": "train small models, and keep those that beat the heuristic",
        "mcp": "run the MCP server",
        "hook": "answer one hook call of an agent",
    },
    "Enforce": {
        "check": f"run {BRAIN_GATES_IN_WORDS} without changing anything",
        "promote": "make a lesson a rule",
        "review": "report what a branch does to the brain",
        **{name: gate.summary for name, gate in GATES.items()},
        "deny": "add a term to the denylist, and say where it already stands",
        "demote": "make a rule a lesson again",
    },
    "Publish": {
        "publish": "preview a lesson's public form, then make it public",
        "build": "build the site",
        "serve": "look at the site on this machine",
        "export": "write lessons for AGENTS.md, a skill, Cursor or another tool",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
# What `scar --help` shows without --all.
DAILY = {
    *("init", "import", "connect", "doctor"),
    *("teach", "edit", "inbox"),
    *("recall", "show", "learn", "status"),
    *("check", "promote", "review"),
    *("publish", "build"),
}


def module_name(command: str) -> str:
    return f"scar_tools.cli.commands.{'import_' if command == 'import' else command}"
