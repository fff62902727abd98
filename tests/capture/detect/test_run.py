import contextlib
import os
import signal
import subprocess
import sys

import pytest

from tests.support import Repo

RUN = (sys.executable, "-m", "scar_tools", "run", "--")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


def python(code):
    return *RUN, sys.executable, "-S", "-c", code


def start(repo, argv, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(argv, cwd=repo.root, **pipes | options)


def titles(repo):
    return [item["title"] for item in repo.json("inbox")["items"]]


def test_bytes_and_the_exit_code_pass_through(repo):
    data = bytes(range(256)) * 4000
    code = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read());"
    code += "sys.stderr.buffer.write(b'Error: no \\xff cheese\\r\\n'); sys.exit(7)"
    process = start(repo, python(code))
    assert process.communicate(data) == (data, b"Error: no \xff cheese\r\n")
    assert process.returncode == 7
    assert titles(repo) == ["Error: no \ufffd cheese"]


def test_real_pytest_twice_is_one_item(repo):
    repo.write("test_a.py", "def test_a(tmp_path):\n    assert tmp_path == object()\n")
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    for _ in range(2):
        assert repo.run(*RUN, sys.executable, "-m", "pytest", check=False, env=env).code == 1
    assert [(i["trigger"], i["count"]) for i in repo.json("inbox")["items"]] == [("test", 2)]


@pytest.mark.parametrize(
    "files",
    [{}, {"scar.toml": "not toml ["}, {"scar.toml": "format = 1", ".scar": "a file in the way"}],
)
def test_the_command_does_not_depend_on_the_brain(tmp_path, files):
    repo = Repo(tmp_path / "bare")
    for path, text in files.items():
        repo.write(path, text)
    assert repo.run(*python("print('Error: x'); raise SystemExit(3)"), check=False) == (
        3,
        "Error: x\n",
        "",
    )


def test_the_commands_flags_are_its_own(repo):
    flags = "--help", "--", "--root", "--json"
    assert repo.run(*python("import sys; print(*sys.argv[1:])"), *flags).out.split() == list(flags)
    assert repo.run(*RUN, "no-such-program", check=False).code == 127
    assert not titles(repo)


def test_streams_that_go_to_one_place_keep_their_order(repo):
    code = "import os\nfor n in range(500): os.write(1 + n % 2, b'%d ' % n)"
    out, _ = start(repo, python(code), stderr=subprocess.STDOUT).communicate()
    assert list(map(int, out.split())) == list(range(500))


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_output_is_live_and_a_signal_reaches_the_command(repo, number):
    code = f"import os, signal, time; signal.signal({number:d}, lambda *_: os._exit(9));"
    process = start(
        repo, python(code + "os.write(1, b'up'); time.sleep(60)"), start_new_session=True
    )
    assert process.stdout.read(2) == b"up"
    process.send_signal(number)
    process.communicate()
    assert process.returncode == 9
    assert not titles(repo)


@posix
def test_a_closed_reader_ends_the_command_by_the_same_signal(repo):
    with start(repo, (*RUN, "yes")) as process:
        process.stdout.read(2)
        process.stdout.close()
        assert process.wait() == -signal.SIGPIPE
        assert process.stderr.read() == b""


@posix
def test_what_is_left_running_neither_holds_it_up_nor_loses_output(repo):
    echo = [sys.executable, "-c", "import os; os.write(1, os.read(0, 99))"]
    process = start(repo, python(f"import subprocess; subprocess.Popen({echo}, stdin=0, stdout=1)"))
    assert process.wait(30) == 0
    assert process.communicate(b"later\n")[0] == b"later\n"


@posix
def test_at_a_terminal_the_command_has_one(repo):
    screen, terminal = os.openpty()
    code = "import os; print(os.isatty(1), os.isatty(2)); raise SystemExit(1)"
    process = start(repo, python(code), stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as file:
        while data := file.read(999):
            shown += data
    assert process.wait() == 1
    assert shown.startswith(b"True True\r\nscar: noted")
