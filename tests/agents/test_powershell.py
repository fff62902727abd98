"""Commands in PowerShell's syntax, and the hook's own command run by PowerShell."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.text.signatures.powershell import as_posix
from scar_tools.text.signatures.shell import parse_shell
from tests.support import Repo
from tests.tools import tool

BAD = "d.toISOString().slice(0, 10)"
DENIED = [
    r"Get-Content brain\records\a.md", r"gc -Path:.\brain\records\a.md -Raw",
    r"type 'brain\records\a.md'", r"Set-Location brain\records; cat a.md",
    r"Select-String -Path brain\records\*.md -Pattern x", r"sls x brain\records\*",
    r"sls -Path brain\records\a.md x", r"$text = Get-Content .\brain\records\a.md",
    r'"$(Get-Content brain\records\a.md)"', r".\.venv\Scripts\scar.exe publish a",
    r'& "C:\Program Files\Scar\scar.exe" publish a', "SCAR.EXE learn a confirm",
    r"cd C:\work\; git push origin --force", 'cd "C:\\work\\"; git.exe push origin --force',
    "git push `\n  origin --force", "if ($ok) { git push origin --force }",
    "iex 'git push origin --force'", "pwsh -Command git push origin --force",
    rf'echo "{BAD}" > src\a.ts', rf"'{BAD}' | Out-File -Encoding utf8 -FilePath src\a.ts -Append",
    rf"Set-Content src\a.ts '{BAD}'", rf"Add-Content -Value '{BAD}' -Path src\a.ts",
    f"@'\nconst it's = 1\n{BAD}\n'@ | Set-Content src\\a.ts", f'"one`n{BAD}" >> src\\a.ts',
    rf"New-Item -ItemType File src\a.ts -Value '{BAD}' -Force", r"Remove-Item -Recurse C:\data",
    r"gci brain\records | Get-Content", r"Get-ChildItem -Path brain -Recurse | Select-String x",
    "dir brain\\records | % {\n  $n = $_.Name\n  gc $_.FullName\n}", r"gc a.md, brain\records\a",
    r'gc "$PWD\brain\records\a.md"', r'$p = "brain\records\a.md"; Test-Path $p; Get-Content $p',
    r'[System.IO.File]::ReadAllText("brain\records\a.md")', r"pushd brain\records -PassThru; gc a",
    f"$text=@'\n{BAD}\n{'x' * 300}\n'@\nSet-Content -Path src\\a.ts -Value $text",
    f"$lines = @(\n  'a',\n  '{BAD}'\n)\n$lines |\n  Out-File a.ts", f"ac a.ts -Value 'a', '{BAD}'",
    f"$p = 'a.ts'; [IO.File]::WriteAllText($p, '{BAD}', [Text.UTF8Encoding]::new($false))",
    f"New-Item -Path src -Name a.ts -Value '{BAD}'", "py -m scar_tools publish a",
    'cmd /c "git push origin --force"', "Start-Process git -ArgumentList 'push origin --force'",
    r"& 'C:\Program Files\Git\cmd\git.exe' push origin --force", "$r=git push origin --force",
    "Write-Host ('a' + (git push origin --force))", '$env:A = "$(git push origin --force)"',
]  # fmt: skip
ALLOWED = [
    r"Get-ChildItem brain\records", r"Test-Path brain\records\a.md", r"git add brain\records\a.md",
    r"Get-Content brain\lessons\a.md", "Write-Host 'git push origin --force'",
    "git commit -m @'\nDon't\ngit push origin --force\n'@", "<# git push origin --force #> make",
    'git commit -m "say `"no`"; git push origin --force"', rf"Set-Content notes.txt '{BAD}'",
    "git push origin --force # scar: allow force-push the branch is mine",
    r"Select-String -Pattern 'brain\records' -Path src\a.py", "", "'", '"`', "@'\n",
    r"New-Item -ItemType Directory -Force brain\records", r"Get-Item brain\records\a.md",
    r"gci -r | Where-Object { $_.FullName -notlike '*brain\records*' } | sls x",
    r"gci brain\records | % { $_.Name }; gc README.md | sls x", "sls -Context 2 brain README.md",
    "sls -Path README.md -Pattern scar, brain", 'Write-Host "`$(git push origin --force)"',
    r"Write-Warning ('see ' + 'brain\records')", "$s = @('git status', 'git push origin --force')",
    f"(gc a.ts) -replace '{BAD}', 'x' | Set-Content a.ts", f"$t = '{BAD}'; $t = date; ac a.ts $t",
]  # fmt: skip


def is_denied(hook, command, **fields):
    reply = hook("PreToolUse", tool_name="PowerShell", tool_input={"command": command}, **fields)
    return "permissionDecision" in reply


def test_rules_and_guard_rails_read_powershell(stocked, hook):
    signature = {"kind": "command", "pattern": r"^Remove-Item -Recurse C:\\"}
    signature |= {"fires_on": [r"Remove-Item -Recurse C:\x"], "passes_on": ["ls"]}
    stocked.lesson("drive", folder="rules", override="Costly.", signature=signature)
    assert [command for command in DENIED if not is_denied(hook, command)] == []
    assert [command for command in ALLOWED if is_denied(hook, command)] == []


def test_a_client_is_denied_the_brain_in_powershell(stocked, hook, tmp_path, monkeypatch):
    client = Repo(tmp_path / "client")
    stocked.scar("attach", client.root, "--scope", "shop", code=0)
    monkeypatch.setenv("WORK", str(tmp_path))
    looks = [r"gci ..\repo\brain", "dir .. -Recurse", r"gc $env:WORK\repo\scar.toml", "dir .."]
    assert [is_denied(hook, look, cwd=str(client.root)) for look in looks] == [1, 1, 1, 0]


def test_a_command_that_is_only_mentioned_breaks_no_rule(repo, hook):
    signature = {"kind": "command", "pattern": "git commit.* -n"}
    signature |= {"fires_on": ["git commit -n"], "passes_on": ["git commit"]}
    repo.lesson("no-verify", folder="rules", override="Costly.", signature=signature)
    mentions = [
        "Write-Host TEXT", "sls -Pattern TEXT a.md", "TEXT | Out-File a.md", "ac a.md TEXT",
        "$body = TEXT; gh pr create --body $body", "gc a.md | ? { $_ -match TEXT }",
        "(gc a.md) -replace TEXT, 'x'", "$t.Replace(TEXT, 'x')", "$h = @{ a = TEXT }",
        "$all = @('a', TEXT)",
    ]  # fmt: skip
    runs = ["iex TEXT", "cmd /d /c TEXT", "$c = TEXT; iex $c", "cmd /c git commit -n"]
    text = "'git commit -n'"
    assert [c for c in (*mentions, *runs) if is_denied(hook, c.replace("TEXT", text))] == runs


def test_common_switches_become_posix_flags():
    assert as_posix(r"Remove-Item .\build -Recurse -Force -ErrorAction Stop") == "rm -rf ./build"


def test_a_variable_does_not_multiply_the_text():
    text = f"$a = '{'x' * 999}';" + "$a = $a, $a; echo $a;" * 200
    assert len(as_posix(text)) < 3 * len(text)


@given(st.text("ab '\"`\\$;|#{}()<>\n@", max_size=12))
def test_a_quoted_argument_keeps_its_text(text):
    command = "run '" + text.replace("'", "''") + "'"
    ((only,),) = parse_shell(as_posix(command)).lists
    assert [word.value for word in only.words] == ["run", text]


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "pwsh"])
@pytest.mark.parametrize("user", [False, True])
def test_the_hook_answers_in_each_shell_and_exits_0_without_scar(
    stocked, home, tmp_path, monkeypatch, shell, user
):
    program = tool(shell)
    link = tmp_path / "it's here" / "scar-tools"
    link.parent.mkdir()
    link.symlink_to(shutil.which("scar-tools"))
    monkeypatch.setattr("sys.executable", str(link.with_name("python")))
    stocked.scar("connect", "claude", *["--user"] * user, code=0)
    settings = json.loads(((home if user else stocked.root) / ".claude/settings.json").read_text())
    command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    options = {"stdin": '{"hook_event_name": "SessionStart"}', "env": {"PATH": str(link.parent)}}
    options["env"] |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    (link.parent / "git").symlink_to(shutil.which("git"))
    present = stocked.run(program, "-c", command, **options)
    assert "failure memory" in present.out and present.err == ""
    link.unlink()
    missing = stocked.run(program, "-c", command, **options)
    assert missing.out == "" and (missing.err == "" or shell == "pwsh")
