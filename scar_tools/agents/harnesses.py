"""The coding agents that Scar connects to, one row each. No other module tests a harness's name."""

from typing import NamedTuple


class SettingsFile(NamedTuple):
    """A JSON or TOML file, by its suffix."""

    in_repository: str
    in_home: str = ""  # empty if only a repository has it


class OffSwitch(NamedTuple):
    """A setting that turns all of a harness's hooks off."""

    files: tuple[SettingsFile, ...]  # the first that has the key decides
    key: str  # with dots between nested keys
    off_when: bool


class Harness(NamedTuple):
    name: str  # on the command line
    title: str
    events: dict[str, str]  # each event that Scar answers, with the matcher of the tools it needs
    hooks_file: SettingsFile
    servers_file: SettingsFile
    servers_key: str  # the key of the MCP servers in that file
    after_connect: str  # what the user has to do next
    server_fields: dict[str, str]  # what a server's entry needs beside `command` and `args`
    home_variable: str = ""  # if set, it names the folder that holds the user's files
    project_variable: str = ""  # the harness sets it to the project's folder
    windows_command_key: str = ""  # a hook's key for the command to run on Windows
    off_switch: OffSwitch | None = None
    post_tool_means_success: bool = False  # a failed command gets an event other than PostToolUse
    stop_takes_context: bool = False  # otherwise a question at a stop is a `decision` to block it
    approval: str = ""  # advice from `scar doctor`, which cannot see whether a hook is approved


_SHELLS = "Bash|PowerShell"
_CLAUDE_SETTINGS = SettingsFile(".claude/settings.json", ".claude/settings.json")
_CODEX_CONFIG = SettingsFile(".codex/config.toml", ".codex/config.toml")
_ROWS = (
    Harness(
        name="claude",
        title="Claude Code",
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": f"{_SHELLS}|Edit|MultiEdit|Write|NotebookEdit|Read|Grep|Glob",
            "PostToolUse": _SHELLS,
            "PostToolUseFailure": _SHELLS,
            "Stop": "",
        },
        hooks_file=_CLAUDE_SETTINGS,
        servers_file=SettingsFile(".mcp.json", ".claude.json"),
        servers_key="mcpServers",
        after_connect="start a new session, trust the folder, and approve the `scar` server",
        server_fields={"type": "stdio"},
        home_variable="CLAUDE_CONFIG_DIR",
        project_variable="CLAUDE_PROJECT_DIR",
        off_switch=OffSwitch(
            (SettingsFile(".claude/settings.local.json"), _CLAUDE_SETTINGS), "disableAllHooks", True
        ),
        post_tool_means_success=True,
        stop_takes_context=True,
    ),
    Harness(
        name="codex",
        title="Codex",
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": "Bash|apply_patch",
            "PostToolUse": "Bash",
            "Stop": "",
        },
        hooks_file=SettingsFile(".codex/hooks.json", ".codex/hooks.json"),
        servers_file=_CODEX_CONFIG,
        servers_key="mcp_servers",
        after_connect="trust the project, then approve each hook in /hooks, or it skips them",
        server_fields={},
        home_variable="CODEX_HOME",
        windows_command_key="commandWindows",
        off_switch=OffSwitch((_CODEX_CONFIG,), "features.hooks", False),
        approval="approve it in /hooks",
    ),
)
HARNESSES = {row.name: row for row in _ROWS}


def listed(pattern: str = "{title}") -> str:
    """Every harness, for a help text: `pattern` filled in from each row, as "a, b or c"."""
    *others, last = (pattern.format_map(row._asdict()) for row in _ROWS)
    return f"{', '.join(others)} or {last}"
