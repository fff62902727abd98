"""How the command line behaves as a program: help, mistakes, colour, pipes, signals, completion."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from scar_tools.cli.parser import command_parser
from scar_tools.cli.table import COMMANDS, DAILY

POSIX = pytest.mark.skipif(os.name == "nt", reason="needs POSIX terminals and signals")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_an_example(repo, command):
    text = repo.scar(command, "--help", code=0).out
    assert f"scar {command}" in text.partition("examples:")[2]
    assert all(action.help for action in command_parser(command)._actions if action.option_strings)


def test_the_overview_says_where_to_begin(repo):
    text = repo.scar(code=0).out
    assert "Begin with `scar init`" in text and "`scar help --all`" in text


@pytest.mark.parametrize("words", ["", "help", "--help", "help --all", "--help --all"])
def test_the_overview_has_the_daily_commands_or_all(repo, words):
    listed = re.findall(r"(?m)^  ([a-z]+)  ", repo.scar(*words.split(), code=0).out)
    assert sorted(listed) == sorted(COMMANDS if "--all" in words else DAILY)


def test_a_mistyped_command_or_flag_gets_the_nearest(repo):
    assert "did you mean `recall`?" in repo.scar("recal", code=2).err
    assert "did you mean `--staged`?" in repo.scar("check", "--stage", code=2).err


@POSIX
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals_and_respects_no_color(repo, env, coloured):
    repo.lesson("a", action=None)
    ours, theirs = os.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    subprocess.run(["scar", "lint"], cwd=repo.root, stdout=theirs, env=env)
    shown = os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert b"missing-action" in shown and (b"\x1b[" in shown) == coloured
    assert "\x1b[" not in repo.scar("lint").out


@POSIX
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["scar", "schema"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@POSIX
def test_ctrl_c_is_quiet(repo):
    os.mkfifo(repo.root / "slow")
    argv = ["scar", "record", "--file", "slow"]
    process = subprocess.Popen(argv, cwd=repo.root, stderr=subprocess.PIPE)
    with open(repo.root / "slow", "w"):  # this returns once Scar has opened it too
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rec", "recall record"),
        ("check --st", "--staged"),
        ("learn retry-", "retry-storm"),
        ("learn retry-storm h", "harm healed help"),
        ("export --format c", "claude-md codex-skill cursor"),
        ("inbox s", "share show split"),
        ("inbox accept 3f9a --ca", "--cause"),
        ("inbox add --lesson re", "retry-storm"),
        ("learn --note 'a b' retry-", "retry-storm"),
        ("teach --id re", ""),
        ("check --help --st", "--staged"),
        ("recall --limit many --exp", "--explain"),
        ("--root . che", "check"),
        ("record --file scar.t", "scar.toml"),
    ],
)
def test_bash_completes(repo, typed, offered):
    repo.lesson("retry-storm")
    script = (
        'eval "$(scar completion bash)"; COMP_LINE=$1; COMP_POINT=${#1}; '
        'registered=($(complete -p scar)); ${registered[-2]} scar; echo "${COMPREPLY[*]}"'
    )
    found = repo.run("bash", "-c", script, "bash", f"scar {typed}").out
    assert sorted(found.split()) == offered.split()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_name_that_the_locale_cannot_spell_is_no_bug(repo):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [sys.executable, "-m", "scar_tools", "teach"],
        input="---\ntitle: Café\naction: Stir.\ntriggers: [brew, pour]\n---\n".encode(),
        cwd=repo.root,
        env=os.environ | ascii_only,
        capture_output=True,
    )
    assert (done.returncode, repo.brain().lessons) == (2, {})
    assert b"set PYTHONUTF8=1" in done.stderr
