import json
import shutil
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.agents.harnesses import HARNESSES
from scar_tools.install.agents.doctor import checks
from scar_tools.install.edits.json_file import added, removed, without_comments
from tests.support import PROJECT, Repo

SETTINGS = """\ufeff{\r
\t"permissions": {"allow": ["Bash(ls)"]},\r
\t"hooks": {\r
\t\t"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "théirs"}]}]\r
\t}\r
}"""
THEIRS = {
    ".claude/settings.json": SETTINGS,
    ".mcp.json": '{"mcpServers":{"other":{"command":"x"}}}\n',
    ".codex/config.toml": '# mine\nmodel = "m"  # why\n\n[mcp_servers.other]\ncommand = "x"',
}


def failing(repo):
    return {check.name: check.detail for check in checks(repo.brain().project) if not check.ok}


def test_connect_merges_once_and_disconnect_restores_every_byte(repo):
    for path, text in THEIRS.items():
        repo.write(path, text)
    repo.commit()
    assert len(repo.json("connect")["changes"]) == 4
    assert repo.json("connect")["changes"] == []
    settings = json.loads(repo.read(".claude/settings.json")[1:])
    assert [len(settings["hooks"][name]) for name in ("PreToolUse", "SessionStart")] == [2, 1]
    assert set(tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]) == {"other", "scar"}
    assert "/scar-tools" not in repo.git("diff").out
    repo.scar("disconnect", code=0)
    assert repo.git("status", "--porcelain", "--ignored").out == ""


def test_disconnect_keeps_what_was_added_since(repo):
    repo.scar("connect", code=0)
    repo.write(".codex/config.toml", repo.read(".codex/config.toml") + "\n[tui]\ntheme = 'x'\n")
    settings = json.loads(repo.read(".claude/settings.json"))
    settings["hooks"]["SessionStart"][0]["hooks"].append({"command": "mine"})
    repo.write(".claude/settings.json", json.dumps(settings))
    repo.scar("disconnect", code=0)
    kept = {"hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}]}}
    assert json.loads(repo.read(".claude/settings.json")) == kept
    assert tomllib.loads(repo.read(".codex/config.toml")) == {"tui": {"theme": "x"}}


@pytest.mark.parametrize(
    "text", ["{,}", "[]", '{"mcpServers": []}', "{}\v", "[" * 9999], ids=range(5)
)
def test_settings_that_cannot_be_read_are_left_alone(repo, text):
    repo.write(".mcp.json", text)
    assert ".mcp.json was left alone" in repo.scar("connect", "claude", code=2).err
    assert repo.read(".mcp.json") == text and not (repo.root / ".claude").exists()


def test_user_settings_leave_the_repository_untouched(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    repo.commit()
    repo.scar("connect", "codex", "--user", code=0)
    assert repo.git("status", "--porcelain", "--ignored").out == ""
    server = tomllib.loads((tmp_path / "codex/config.toml").read_text())["mcp_servers"]["scar"]
    assert shutil.which(server["command"], path="")


def agent_faults(repo, folder=""):
    found = repo.json("doctor", cwd=folder)["checks"]
    return [c["name"] for c in found if not c["ok"] and c["name"].startswith(tuple(HARNESSES))]


@pytest.mark.parametrize("name", HARNESSES)
def test_each_agent_is_connected_proved_and_disconnected(repo, home, name):
    repo.commit()
    for flags in ([], ["--user"]):
        assert repo.json("connect", name, *flags)["changes"]
        assert repo.json("connect", name, *flags)["changes"] == []
    found = list(checks(repo.brain().project))
    assert {check.detail for check in found} == {"answers the probe"}
    assert {check.name.split()[0] for check in found} == {name}
    for flags in ([], ["--user"]):
        repo.scar("disconnect", *flags, code=0)
    assert repo.git("status", "--porcelain").out == ""
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_doctor_judges_the_folder_that_it_is_run_in(repo, home):
    repo.scar("connect", code=0)
    assert agent_faults(repo, "brain") == ["claude in this folder"]
    repo.scar("connect", "claude", "--user", code=0)
    assert agent_faults(repo, "brain") == []


def test_doctor_sees_the_plugin_while_it_is_turned_on(repo, home):
    installed = {"plugins": {"scar@scar-tools": [{"installPath": str(PROJECT / "plugin")}]}}
    (home / ".claude/plugins").mkdir(parents=True)
    (home / ".claude/plugins/installed_plugins.json").write_text(json.dumps(installed))
    repo.scar("connect", "claude", code=0)
    for enabled, faults in ((True, []), (False, ["claude in this folder"])):
        settings = {"enabledPlugins": {"scar@scar-tools": enabled}}
        (home / ".claude/settings.json").write_text(json.dumps(settings))
        assert agent_faults(repo, "brain") == faults


def test_a_brain_in_a_sub_folder_is_connected_at_the_top_too(tmp_path, home):
    repo = Repo(tmp_path / "repo")
    (repo.root / "kb").mkdir()
    repo.scar("init", "--root", "kb", code=0)
    repo.commit()
    changed = {change["path"] for change in repo.json("connect", "claude", cwd="kb")["changes"]}
    assert {".claude/settings.json", "../.claude/settings.json"} < changed
    assert agent_faults(repo) == []
    repo.scar("disconnect", code=0)
    assert repo.git("status", "--porcelain").out == ""


def test_connect_leaves_old_entries_and_names_the_step_that_renews_them(repo):
    command = "command -v scar-tools >/dev/null && scar-tools hook claude || true"
    matcher = "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|Read|Grep|Glob"
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command, "timeout": 7}]}
    repo.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [group]}}))
    repo.write(".codex/config.toml", '[mcp_servers.scar]\ncommand = "scar-tools"\nargs = ["mcp"]\n')
    assert failing(repo)["codex MCP server"] == "is not given XDG_CONFIG_HOME, XDG_DATA_HOME"
    assert "`scar disconnect claude`, then" in repo.scar("connect", code=0).err
    assert json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"] == [group]
    repo.scar("disconnect", code=0)
    for _ in range(2):
        assert "renew" not in repo.scar("connect", code=0).err
    (group,) = json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert group["matcher"] == f"{matcher}|Agent"
    assert group["hooks"][0]["command"].endswith("; exit 0")
    assert "codex MCP server" not in failing(repo)
    repo.scar("disconnect", code=0)
    assert not (repo.root / ".codex").exists()


def test_a_server_that_two_agents_share_stays_until_both_are_disconnected(repo):
    for name in ("claude", "copilot"):
        repo.scar("connect", name, code=0)
    repo.scar("disconnect", "claude", code=0)
    assert "scar" in repo.read(".mcp.json")
    repo.scar("disconnect", "copilot", code=0)
    assert not (repo.root / ".mcp.json").exists()


def test_copilot_keeps_the_servers_that_a_new_file_would_hide(repo):
    repo.write(".github/mcp.json", THEIRS[".mcp.json"])
    repo.scar("connect", "copilot", code=0)
    assert set(json.loads(repo.read(".github/mcp.json"))["mcpServers"]) == {"other", "scar"}
    assert not (repo.root / ".mcp.json").exists()
    repo.scar("connect", "claude", code=0)
    repo.scar("disconnect", code=0)
    assert repo.read(".github/mcp.json") == THEIRS[".mcp.json"]


def test_copilot_keeps_servers_that_are_listed_at_the_top_of_the_file(repo):
    repo.write(".mcp.json", text := '{"other": {"command": "x"}}')
    repo.scar("connect", "copilot", code=0)
    assert set(json.loads(repo.read(".mcp.json"))) == {"other", "scar"}
    repo.scar("disconnect", code=0)
    assert repo.read(".mcp.json") == text


def test_a_server_without_hooks_is_judged_with_the_other_settings(repo, home):
    server = json.dumps({"mcpServers": {"scar": {"command": "scar-tools", "args": ["mcp"]}}})
    for path in (".mcp.json", ".cursor/mcp.json"):
        repo.write(path, server)
    assert {name.split()[0] for name in failing(repo)} == {"claude"}
    repo.scar("connect", "claude", "--user", code=0)
    (home / ".claude.json").unlink()
    assert failing(repo) == {}


def test_codex_in_a_linked_worktree_needs_the_hooks_in_the_main_checkout(repo, home, tmp_path):
    repo.commit()
    repo.git("worktree", "add", tree := tmp_path / "tree")
    repo.scar("connect", "codex", cwd=tree, code=0)
    assert agent_faults(repo, tree) == ["codex in this folder"]
    repo.scar("connect", "codex", code=0)
    assert agent_faults(repo, tree) == []


def test_the_first_releases_user_hooks_are_reported_until_they_are_renewed(repo, home):
    def doubled():
        return "is told things twice" in {check.detail for check in checks(repo.brain().project)}

    old = {
        "command": "command -v /old/scar-tools >/dev/null && /old/scar-tools hook claude || true"
    }
    matcher = "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|Read|Grep|Glob"
    group = {"matcher": matcher, "hooks": [old, {"command": "theirs"}]}
    (file := home / ".claude/settings.json").parent.mkdir()
    file.write_text(json.dumps({"hooks": {"PreToolUse": [group]}}))
    repo.scar("connect", "claude", code=0)
    assert doubled()
    repo.scar("disconnect", "claude", "--user", code=0)
    repo.scar("connect", "claude", "--user", code=0)
    assert failing(repo) == {} and not doubled()
    assert json.loads(file.read_text())["hooks"]["PreToolUse"][0]["matcher"] == matcher


@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  "url": "http://a/*b*/" // why\n}\n',
        '{\n  /* a, b */ "hooks": {\n    // none yet\n  },\n  "mcpServers": {"x": {} /* y */\n}\n}',
        '{\n  "mcpServers": {\n    "x": {"args": ["a,]",],}, // why\n  },\n}\n',
    ],
)
def test_comments_in_settings_survive(repo, text):
    repo.write(".gemini/settings.json", text)
    repo.scar("connect", "gemini", code=0)
    assert repo.json("connect", "gemini")["changes"] == []
    repo.scar("disconnect", "gemini", code=0)
    assert repo.read(".gemini/settings.json").split() == text.split()


def test_an_edited_plugin_script_is_left_alone(repo):
    repo.scar("connect", "opencode", code=0)
    edited = repo.read(path := ".opencode/plugins/scar.js") + "// mine\n"
    repo.write(path, edited)
    for command in ("connect", "disconnect"):
        assert "has edits" in repo.scar(command, "opencode", code=2).err
    assert repo.read(path) == edited


def test_broken_settings_without_scar_are_not_its_concern(repo):
    repo.write(".cursor/hooks.json", "{,")
    repo.write("opencode.json", '{"instructions": discard.md}')
    assert failing(repo) == {} and repo.json("disconnect")["changes"] == []


def test_doctor_proves_delivery_and_names_what_is_wrong(repo):
    repo.scar("connect", "claude", code=0)
    assert failing(repo) == {}
    assert repo.json("cost")["tokens"] == 0
    settings = json.loads(repo.read(".claude/settings.json"))
    hooks = settings["hooks"]
    del hooks["PostToolUse"]
    hooks["PreToolUse"][0]["matcher"] = "Bash"
    hooks["SessionStart"][0]["hooks"][0]["command"] = "scar-gone hook claude"
    hooks["UserPromptSubmit"][0]["hooks"][0]["command"] = "echo hi; scar hook claude"
    repo.write(".claude/settings.json", json.dumps(settings))
    repo.write(".mcp.json", '{"mcpServers": {"scar": {"command": "scar", "args": ["mpc"]}}}')
    found = failing(repo)
    assert len(found) == 5
    assert found["claude PostToolUse"] == "is not configured"
    assert "Edit, Write" in found["claude PreToolUse"]
    assert "scar-gone" in found["claude SessionStart"]
    assert "would drop" in found["claude UserPromptSubmit"]
    assert "no command `mpc`" in found["claude MCP server"]


def test_doctor_sees_what_keeps_a_working_hook_from_the_model(repo):
    repo.scar("connect", "claude", code=0)
    settings = json.loads(repo.read(".claude/settings.json"))
    hooks = settings["hooks"]
    hooks["SessionStart"][0]["matcher"] = "startup"
    hooks["UserPromptSubmit"][0]["hooks"][0] |= {"async": True, "args": 5}
    repo.write(".claude/settings.json", json.dumps(settings))
    repo.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    repo.write(".mcp.json", "")
    found = {check.name: check for check in checks(repo.brain().project) if not check.ok}
    assert found["claude hooks"].fix.endswith("settings.local.json")
    assert "compact" in found["claude SessionStart"].detail
    assert "async" in found["claude UserPromptSubmit"].detail


def test_doctor_gives_the_error_and_fix_of_the_scar_that_it_started(repo, tmp_path):
    repo.scar("connect", "claude", code=0)
    (tmp_path / "mcp.py").write_text("raise ImportError")
    (tmp_path / "scar.toml").write_text("[[[")
    servers = json.loads(repo.read(".mcp.json"))
    servers["mcpServers"]["scar"]["env"] = {"PYTHONPATH": str(tmp_path)}
    repo.write(".mcp.json", json.dumps(servers))
    settings = json.loads(repo.read(".claude/settings.json"))
    command = f"scar hook claude --root '{tmp_path.as_posix()}'"
    settings["hooks"]["SessionStart"][0]["hooks"] = [{"type": "command", "command": command}]
    repo.write(".claude/settings.json", json.dumps(settings))
    found = {check.name: check for check in checks(repo.brain().project) if not check.ok}
    assert found["claude SessionStart"].detail.startswith("failed open: scar.toml is not valid")
    assert found["claude MCP server"].detail == "gave no answer: the MCP SDK is missing"
    assert "`mcp` extra" in found["claude MCP server"].fix


JSON = st.recursive(
    st.none() | st.integers() | st.text('a"{}[],: ', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('b"}', max_size=2), inner),
    max_leaves=6,
)


@given(st.dictionaries(st.text("abc"), JSON, min_size=1), JSON, st.sampled_from([None, 0, 4, "\t"]))
def test_an_addition_is_undone_exactly(document, value, indent):
    text = json.dumps(document, indent=indent)
    grown = added(text, ("new", -1), value)
    assert json.loads(grown) == document | {"new": [value]}
    assert removed(grown, ("new", 0)) == text


@given(
    st.lists(st.sampled_from([" ", "\n", " // a,\n", "/* , */"]), min_size=3, max_size=3),
    st.booleans(),
)
def test_comments_and_trailing_commas_stay_valid(gaps, trailing):
    def read(text):
        return json.loads(without_comments(text))

    text = "".join(["{", gaps[0], '"a": 1', gaps[1], "," * trailing, gaps[2], "}"])
    grown = added(text, ("b",), 2)
    assert read(grown) == {"a": 1, "b": 2}
    assert read(removed(grown, ("a",))) == {"b": 2} and read(removed(grown, ("b",))) == {"a": 1}
