"""The coding agents that Scar connects to, one row each. No other module tests a harness's name.

Events and tools go by Claude Code's names throughout Scar. A row gives its own where they differ.
"""

from typing import Any, NamedTuple

TEXT, EVENT = "{text}", "{event}"  # what is filled in, in the form of a reply
Reply = dict[str, Any]

# The variables that tell Scar where the brain and the denylist are.
SCAR_VARIABLES = ("SCAR_ROOT", "SCAR_DENYLIST", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA")


def _nested(**fields: str) -> Reply:
    return {"hookSpecificOutput": {"hookEventName": EVENT, **fields}}


_CONTEXT = _nested(additionalContext=TEXT)
_DENY = {"permissionDecision": "deny", "permissionDecisionReason": TEXT}
_BLOCK = {"decision": "block", "reason": TEXT}


class Protocol(NamedTuple):
    """What a harness sends to a hook, and the replies that it takes."""

    events: dict[str, str]  # each event that Scar answers, with the matcher of the tools it needs
    event_names: dict[str, str]  # the harness's own name for an event
    tools: dict[str, str]  # Claude Code's name for one of the harness's tools
    context: Reply = _CONTEXT
    denial: Reply = _nested(**_DENY)
    question: Reply = _BLOCK  # at a stop
    new_task: Reply | None = None  # rewrites a subagent's task, where no later event shows it
    drops_context: tuple[str, ...] = ()  # text for these events waits for the next other one
    keeps_briefing: bool = False  # in a resumed session, where a new one would stand beside it
    output_frame: str = ""  # a pattern for a command's result, with groups `output` and `code`
    post_tool_means_success: bool = False  # a failed command gets an event other than PostToolUse
    cwd_is_workdir: bool = False  # a tool event's `cwd` is the command's, not the session's
    powershell_on_windows: bool = True  # for the tool that is called Bash here, and for hooks
    others_call: bool = False  # other harnesses run the hooks in this one's settings
    marker: str = ""  # a key of its payloads that tells it from the harness whose hooks it runs


class SettingsFile(NamedTuple):
    """A file that a harness reads. Its suffix tells its format."""

    in_repository: str
    in_home: str = ""  # empty if only a repository has it
    hides: str = ""  # the harness reads this file only if `in_repository` is missing


class OffSwitch(NamedTuple):
    """A setting that turns all of a harness's hooks off."""

    files: tuple[SettingsFile, ...]  # the first that has the key decides
    key: str  # with dots between nested keys
    off_when: bool


class Harness(NamedTuple):
    name: str  # on the command line
    title: str
    protocol: Protocol
    hooks_file: SettingsFile
    servers_file: SettingsFile
    server_fields: dict[str, Any]  # what a server's entry needs beside its command
    after_connect: str  # what the user has to do next
    # Which folders of a repository it takes settings from: "start" (the one that it is started
    # in), "above" (that one and those above it) or "top".
    reads: str = "start"
    hooks_from_main: bool = False  # in a linked worktree, it runs the main checkout's hooks
    by_default: bool = False  # `scar connect` with no name connects it
    servers_key: str = "mcpServers"
    servers_key_optional: bool = False  # a file without that key lists servers at its top
    command_is_list: bool = False  # a server's `command` holds its arguments too
    forwarded_key: str = ""  # a server gets only the variables that this key of its entry lists
    flat_hooks: bool = False  # the file has `"version": 1`, and an event lists handlers, not groups
    timeout: tuple[str, int] = ("timeout", 1)  # a handler's key, and the value for one second
    windows_command_key: str = ""  # a handler's key for the command to run on Windows
    allows_comments: bool = False  # and trailing commas, in its JSON files
    home_variable: tuple[str, str] = ("", "")  # a variable, and the folder of home that it moves
    project_variable: str = ""  # it names the project's folder
    off_switch: OffSwitch | None = None
    plugins_file: SettingsFile | None = None  # lists the plugins that are installed
    approval: str = ""  # advice from `scar doctor`, which cannot see whether a hook is approved


_SHELLS = "Bash|PowerShell"
_CLAUDE_SETTINGS = SettingsFile(".claude/settings.json", ".claude/settings.json")
_CLAUDE = Harness(
    name="claude",
    title="Claude Code",
    protocol=Protocol(
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": f"{_SHELLS}|Edit|MultiEdit|Write|NotebookEdit|Read|Grep|Glob|Agent",
            "PostToolUse": _SHELLS,
            "PostToolUseFailure": _SHELLS,
            "Stop": "",
            "SubagentStart": "",
        },
        event_names={},
        tools={},
        question=_CONTEXT,
        new_task=_nested(updatedInput=TEXT),
        post_tool_means_success=True,
        powershell_on_windows=False,
        others_call=True,
    ),
    hooks_file=_CLAUDE_SETTINGS,
    servers_file=SettingsFile(".mcp.json", ".claude.json"),
    server_fields={"type": "stdio"},
    after_connect="start a new session, trust the folder, and approve the `scar` server",
    by_default=True,
    home_variable=("CLAUDE_CONFIG_DIR", ".claude"),
    project_variable="CLAUDE_PROJECT_DIR",
    off_switch=OffSwitch(
        (SettingsFile(".claude/settings.local.json"), _CLAUDE_SETTINGS), "disableAllHooks", True
    ),
    plugins_file=SettingsFile("", ".claude/plugins/installed_plugins.json"),
)

_CODEX_CONFIG = SettingsFile(".codex/config.toml", ".codex/config.toml")
_CODEX = Harness(
    name="codex",
    title="Codex",
    protocol=Protocol(
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": "Bash|apply_patch",
            "PostToolUse": "Bash",
            "Stop": "",
            "SubagentStart": "",
        },
        event_names={},
        tools={},
        cwd_is_workdir=True,
    ),
    hooks_file=SettingsFile(".codex/hooks.json", ".codex/hooks.json"),
    servers_file=_CODEX_CONFIG,
    server_fields={},
    after_connect="trust the project, then approve each hook in /hooks, or it skips them",
    reads="above",
    hooks_from_main=True,
    by_default=True,
    servers_key="mcp_servers",
    forwarded_key="env_vars",
    windows_command_key="commandWindows",
    home_variable=("CODEX_HOME", ".codex"),
    off_switch=OffSwitch((_CODEX_CONFIG,), "features.hooks", False),
    approval="approve it in /hooks",
)

# Copilot in VS Code reads the same files, and its payloads cannot always be told from the CLI's.
# So this row has the tools of both, and a reply has the CLI's flat form and VS Code's nested one.
_COPILOT = Harness(
    name="copilot",
    title="Copilot",
    protocol=Protocol(
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": "Bash|Edit|Write|Read|Grep|Glob",
            "PostToolUse": "Bash",
            "PreCompact": "",
            "Stop": "",
            "SubagentStart": "",
        },
        event_names={},
        tools={
            "run_in_terminal": "Bash",
            "create_file": "Write",
            "insert_edit_into_file": "Edit",
            "replace_string_in_file": "Edit",
            "multi_replace_string_in_file": "MultiEdit",
            "read_file": "Read",
            "grep_search": "Grep",
        },
        context={"additionalContext": TEXT, **_CONTEXT},
        denial={**_DENY, **_nested(**_DENY)},
        question={**_BLOCK, **_nested(**_BLOCK)},
        drops_context=("PreCompact",),
        output_frame=r"(?P<output>.*)<[^<>]*with exit code (?P<code>-?\d+)>\s*",
        marker="timestamp",
    ),
    hooks_file=SettingsFile(".github/hooks/scar.json", ".copilot/hooks/scar.json"),
    servers_file=SettingsFile(".mcp.json", ".copilot/mcp-config.json", hides=".github/mcp.json"),
    server_fields={"type": "stdio"},
    after_connect="start a new session, and trust the folder",
    reads="top",
    servers_key_optional=True,
    flat_hooks=True,
    timeout=("timeoutSec", 1),
    home_variable=("COPILOT_HOME", ".copilot"),
    off_switch=OffSwitch(
        (
            SettingsFile(".github/copilot/settings.local.json"),
            SettingsFile(".github/copilot/settings.json", ".copilot/settings.json"),
        ),
        "disableAllHooks",
        True,
    ),
)

_GEMINI_SETTINGS = SettingsFile(".gemini/settings.json", ".gemini/settings.json")
_GEMINI_ACTS = "run_shell_command|write_file|replace"
_GEMINI = Harness(
    name="gemini",
    title="Gemini CLI",
    protocol=Protocol(
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": f"{_GEMINI_ACTS}|read_file|grep_search|glob|invoke_agent",
            "PostToolUse": _GEMINI_ACTS,
            "Stop": "",
        },
        event_names={
            "UserPromptSubmit": "BeforeAgent",
            "PreToolUse": "BeforeTool",
            "PostToolUse": "AfterTool",
            "Stop": "AfterAgent",
        },
        tools={
            "run_shell_command": "Bash",
            "write_file": "Write",
            "replace": "Edit",
            "read_file": "Read",
            "grep_search": "Grep",
            "glob": "Glob",
            "invoke_agent": "Agent",
        },
        denial={"decision": "deny", "reason": TEXT},
        new_task=_nested(tool_input=TEXT),
        drops_context=("PreToolUse",),
        output_frame=r"(?:<\w+>\n)?Output: (?:\(empty\))?(?P<output>.*?)"
        r"(?:\n(?:Exit Code|Signal): (?P<code>-?\d+))?"
        r"(?:\nProcess Group PGID: \d+)?(?:\n</\w+>)?",
    ),
    hooks_file=_GEMINI_SETTINGS,
    servers_file=_GEMINI_SETTINGS,
    server_fields={},
    after_connect="start a new session, and trust the folder",
    timeout=("timeout", 1000),
    allows_comments=True,
    home_variable=("GEMINI_CLI_HOME", ""),
    off_switch=OffSwitch((_GEMINI_SETTINGS,), "hooksConfig.enabled", False),
)

# It has no command hooks. Scar writes it a plugin that sends these events.
_OPENCODE = Harness(
    name="opencode",
    title="OpenCode",
    protocol=Protocol(
        events=dict.fromkeys(
            ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact"), ""
        ),
        event_names={},
        tools={name.lower(): name for name in ("Bash", "Write", "Edit", "Read", "Grep", "Glob")},
        drops_context=("PreToolUse", "PreCompact"),
        keeps_briefing=True,
    ),
    hooks_file=SettingsFile(".opencode/plugins/scar.js", ".config/opencode/plugins/scar.js"),
    servers_file=SettingsFile("opencode.json", ".config/opencode/opencode.json"),
    server_fields={"type": "local"},
    after_connect="start it again",
    reads="above",
    servers_key="mcp",
    command_is_list=True,
    allows_comments=True,
    home_variable=("XDG_CONFIG_HOME", ".config"),
)

_CURSOR_EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "Shell|Write|Read|Grep",
    "PostToolUse": "",  # any tool's result can carry the reminder for the prompt
    "PostToolUseFailure": "Shell",
    "PreCompact": "",
    "Stop": "",
}
_CURSOR = Harness(
    name="cursor",
    title="Cursor",
    protocol=Protocol(
        events=_CURSOR_EVENTS,
        event_names={name: name[0].lower() + name[1:] for name in _CURSOR_EVENTS}
        | {"UserPromptSubmit": "beforeSubmitPrompt"},
        tools={"Shell": "Bash"},
        context={"additional_context": TEXT},
        denial={"permission": "deny", "agent_message": TEXT, "user_message": TEXT},
        question={"followup_message": TEXT},
        drops_context=("UserPromptSubmit", "PreToolUse", "PostToolUseFailure", "PreCompact"),
    ),
    hooks_file=SettingsFile(".cursor/hooks.json", ".cursor/hooks.json"),
    servers_file=SettingsFile(".cursor/mcp.json", ".cursor/mcp.json"),
    # It does not start a server in the project's folder.
    server_fields={"type": "stdio", "env": {"CURSOR_PROJECT_DIR": "${workspaceFolder}"}},
    after_connect="open the folder again, and turn the `scar` server on in its settings",
    flat_hooks=True,
    project_variable="CURSOR_PROJECT_DIR",
)

HARNESSES = {row.name: row for row in (_CLAUDE, _CODEX, _COPILOT, _GEMINI, _OPENCODE, _CURSOR)}


def listed(pattern: str = "{title}") -> str:
    """Every harness, for a help text: `pattern` filled in from each row, as "a, b or c"."""
    *others, last = (pattern.format_map(row._asdict()) for row in HARNESSES.values())
    return f"{', '.join(others)} or {last}"
