"""What `init` writes, and that `uninstall` is its way back."""

import socket
import tomllib

import pytest
import yaml

from scar_tools.install.hooks import precommit, probe
from scar_tools.install.hooks.manager import HOOKS, SINGLE_GATES
from scar_tools.install.source import parse_source
from tests.install.helpers import commit, script, snapshot, without_brain
from tests.support import PROJECT, Repo

THEIRS = """\
# Our hooks
repos:
-   repo: local   # in-house
    hooks:
    -   id: theirs
        name: theirs
        entry: echo their hook ran
        language: system
        verbose: true

# the end"""


def test_first_commit_passes_and_a_leak_does_not(tmp_path):
    repo = Repo(tmp_path / "new")
    assert "The gates are active" in repo.scar("init", code=0).out
    assert tomllib.loads(repo.read("scar.toml")) == {"format": 1}
    assert commit(repo).code == 0
    for name in repo.git("ls-files").out.split():
        assert str(tmp_path) not in repo.read(name) and "/bin/scar" not in repo.read(name)

    repo.write("brain/denylist.txt", "Zorvane\n")
    repo.lesson("dates", body="Seen at Zorvane.", confidence="high")
    blocked = commit(repo)
    assert blocked.code == 1 and "leak.term" in blocked.out and "Zorvane" not in blocked.out
    assert "confidence: low" in repo.read("brain/lessons/dates.md")

    repo.lesson("dates", colour="red")
    warned = commit(repo)
    assert warned.code == 0 and "warning" in warned.out
    assert repo.git("status", "--porcelain").out == ""


def test_it_merges_is_safe_twice_and_can_be_undone(plain):
    plain.write(".pre-commit-config.yaml", THEIRS.replace("\n", "\r\n"))
    plain.write(".gitignore", b"\xef\xbb\xbf# caf\xe9\n*.log")
    script(plain, ".git/hooks/pre-commit", "#!/bin/sh\necho ran >> .git/log\n")
    plain.commit()
    before = snapshot(plain)
    done = plain.json("init")
    hook = {"action": "changed", "path": ".git/hooks/pre-commit"}
    assert done["active"] and hook in done["changes"]
    assert not (plain.root / ".git/log").exists(), "the trial run starts nobody else's hook"
    after = snapshot(plain)
    assert plain.json("init")["changes"] == [] and snapshot(plain) == after

    done = commit(plain)
    assert done.code == 0 and "their hook ran" in done.out and "hook id: scar\n" in done.out
    assert plain.read(".git/log") == "ran\n"
    plain.lesson("kept")
    plain.scar("connect", "claude", code=0)
    assert hook in plain.json("uninstall", code=0)["changes"]
    assert without_brain(snapshot(plain)) == before
    assert plain.json("show", "kept")["id"] == "kept"
    assert plain.json("uninstall")["changes"] == []


def test_uninstall_keeps_what_people_wrote_since(plain, unproven, monkeypatch):
    monkeypatch.setattr(probe, "reachable", lambda *_: False)
    plain.scar("init", code=0)
    plain.write("scar.toml", 'source = "https://example.com/scar.git@v1"\n')
    plain.scar("init", "--pages", code=0)
    theirs = "      - {id: mine, name: mine, entry: 'true', language: system}\n"
    for name, more in {
        ".pre-commit-config.yaml": theirs,
        ".gitignore": "*.log\n",
        "site/index.md": "Welcome.\n",
        ".github/workflows/scar-pages.yml": "# ours now\n",
    }.items():
        plain.write(name, plain.read(name) + more)
    assert "scar-pages.yml was edited" in plain.scar("uninstall", code=0).out
    (repo,) = yaml.safe_load(plain.read(".pre-commit-config.yaml"))["repos"]
    assert [hook["id"] for hook in repo["hooks"]] == ["mine"]
    assert (plain.root / ".git/hooks/pre-commit").exists()
    assert "*.log" in plain.read(".gitignore") and "_site" not in plain.read(".gitignore")
    assert "Welcome" in plain.read("site/index.md")


def test_uninstall_leaves_no_hook_that_wants_the_deleted_settings(plain, unproven):
    plain.scar("init", code=0)
    plain.run("pre-commit", "install")
    plain.scar("uninstall", code=0)
    assert commit(plain).code == 0


@pytest.mark.parametrize(
    ("name", "text", "paths"),
    [
        (".gitignore", "/site\n", {"pages": "scar-site"}),
        ("site/index.html", "", {"pages": "scar-site"}),
        ("mkdocs.yaml", "", {"pages": "scar-site", "site_config": "scar-mkdocs.yml"}),
        ("brain/__init__.py", "", {"brain": "scar-brain"}),
        ("_config.yml", "", {"out": "_scar-site"}),
    ],
)
def test_names_that_are_taken_are_left_alone(plain, unproven, name, text, paths):
    plain.write(name, text)
    plain.scar("init", code=0)
    assert tomllib.loads(plain.read("scar.toml"))["paths"] == paths
    assert plain.read(name).startswith(text)
    plain.git("add", "-A")
    assert plain.scar("check", "--staged", code=0).out == ""


@pytest.mark.parametrize(
    ("name", "text", "flags", "words"),
    [
        (".pre-commit-config.yaml", "repos: [\n", [], "not valid YAML"),
        (".pre-commit-config.yaml", "repos: 3\n", [], "list under `repos`"),
        (".pre-commit-config.yaml", b"repos: [] # \xff", [], "UTF-8"),
        (".pre-commit-config.yaml", "repos:\r- repo: meta\r", [], "bare CR"),
        (".github", "a file", ["--source", "https://example.com/scar@v1"], "in the way"),
        ("scar.toml", 'repository = "private"\n', ["--public-repo"], "another `repository`"),
        ("app.py", "", ["--source", "scar-tools"], "git URL"),
        ("app.py", "", ["--source", "scar-tools@1.0"], "git URL"),
        ("app.py", "", ["--source", "git@example.com:team/scar.git"], "git URL"),
        ("app.py", "", ["--source", "ssh://git@example.com/team/scar"], "git URL"),
        ("app.py", "", ["--source", "https://me:pw@example.com/scar@v1"], "login"),
        ("app.py", "", ["--dry-run"], "would be set up"),
    ],
)
def test_a_refusal_changes_nothing(plain, name, text, flags, words):
    plain.write(name, text)
    before = snapshot(plain)
    result = plain.scar("init", *flags)
    assert words in result.out + result.err and bool(result.code) != ("--dry-run" in flags)
    assert snapshot(plain) == before


def test_a_link_out_of_the_repository_is_not_written_through(plain, tmp_path):
    (tmp_path / "shared").write_text("*.log\n")
    (plain.root / ".gitignore").symlink_to(tmp_path / "shared")
    assert "link out of this repository" in plain.scar("init", code=2).err
    assert (tmp_path / "shared").read_text() == "*.log\n"


def test_outside_git_there_is_a_clear_error(plain, tmp_path):
    assert "run `git init` first" in plain.scar("init", cwd=tmp_path, code=2).err


def test_from_a_sub_folder_it_sets_up_the_top_and_names_importable_files(plain, unproven):
    plain.write("docs/solutions/a.md", "---\ntitle: Dates\nproblem_type: bug\n---\nUse local.\n")
    assert "scar import ../.. --dry-run" in plain.scar("init", cwd="docs/solutions", code=0).out
    assert (plain.root / "scar.toml").exists()


def test_flags_are_added_to_settings_that_are_there(plain, unproven, tmp_path):
    plain.write("scar.toml", "# ours\nformat = 1\n\n[recall]  # tuned\n")
    source = f"{tmp_path.as_posix()}/absent@v1"
    plain.scar("init", "--source", source, code=0)
    assert (
        plain.read("scar.toml") == f'# ours\nformat = 1\nsource = "{source}"\n\n[recall]  # tuned\n'
    )


def test_a_source_that_never_answers_does_not_hang(plain, monkeypatch):
    monkeypatch.setattr(probe, "_REACH", 0.3)
    monkeypatch.setattr(precommit, "_CACHED_RUN", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"git://127.0.0.1:{silent.getsockname()[1]}/scar.git"
        assert "not proven" in plain.scar("init", "--source", f"{url}@1.10", code=0).out
    (repo,) = yaml.safe_load(plain.read(".pre-commit-config.yaml"))["repos"]
    assert (repo["repo"], repo["rev"]) == (url, "1.10")
    assert f"git+{url}@1.10" in plain.read(".github/workflows/scar-review.yml")


def test_a_source_in_cloned_settings_is_not_fetched(plain, monkeypatch):
    plain.write("scar.toml", 'source = "file:///absent/scar.git@v1"\n')
    for name in ("reachable", "in_scratch"):
        monkeypatch.setattr(probe, name, lambda *_: pytest.fail("the source was used"))
    assert "would fetch" in plain.scar("init", code=0).out


@pytest.mark.parametrize(
    ("given", "requirement"),
    [
        ("https://example.com/a/s.git@v1", "git+https://example.com/a/s.git@v1"),
        ("git+https://example.com/a/s@release/1", "git+https://example.com/a/s@release/1"),
        ("git@example.com:a/s.git@v1", "git+ssh://git@example.com/a/s.git@v1"),
    ],
)
def test_sources_as_pip_takes_them(given, requirement):
    assert parse_source(given).requirement() == requirement


def test_the_manifest_offers_every_hook(plain):
    manifest = PROJECT / ".pre-commit-hooks.yaml"
    plain.run("pre-commit", "validate-manifest", manifest)
    offered = [(h["id"], h["stages"], h["entry"]) for h in yaml.safe_load(manifest.read_text())]
    hooks = (*HOOKS, *SINGLE_GATES)
    assert offered == [(h.id, [h.stage], " ".join(["scar-tools", *h.words])) for h in hooks]
    guide = (PROJECT / "docs/setup.md").read_text("utf-8")
    assert all(f"`{hook.id}`" in guide for hook in hooks)
