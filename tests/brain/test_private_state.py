"""Private state lives in the git directory, and `.scar/local/` keeps working."""

import errno
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from scar_tools.brain import state_moves
from tests.support import Repo

LESSON = "---\ntitle: Localco pays twice\norigin: manual\naction: Use a key.\n---\n"
FILES = {
    "denylist.txt": "Localco\n[shop]\nVexlor\n",
    "lessons/twice.md": LESSON,
    "logs/ledger-2026-01.jsonl": '\n{"at": "2026-01-01"}',
    "models/deep/er/model.bin": "weights",
}


@pytest.fixture
def old(tmp_path):
    """A public repository as the first release left it."""
    repo = Repo(tmp_path / "old")
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    repo.write(".scar/.gitignore", "*\n")
    repo.write(".scar/cache/0123-facts", "Localco pays twice")
    for name, text in FILES.items():
        repo.write(f".scar/local/{name}", text)
    repo.commit()
    return repo


def stored(repo, folder=".scar/local"):
    top = (repo.root / folder).resolve()
    return {p.relative_to(top).as_posix(): p.read_text() for p in top.rglob("*") if p.is_file()}


def stops(repo, name, **options):
    repo.write("app.py", f"client = '{name}'\n")
    repo.git("add", "app.py")
    return repo.codes("leak", "--staged", **options) == ["leak.term"]


def test_git_clean_loses_nothing_and_the_working_tree_has_no_private_text(old):
    old.scar("index", code=0)
    with tarfile.open(old.root.parent / "all.tar", "w") as archive:
        archive.add(old.root, filter=lambda member: None if ".git/" in member.name else member)
    assert b"Localco" not in (old.root.parent / "all.tar").read_bytes()
    old.git("clean", "-xdff")
    assert stops(old, "Localco")
    assert stored(old) == FILES == stored(old, ".git/scar/local")


def test_what_a_script_writes_after_git_clean_joins_what_was_there(old):
    old.scar("index", code=0)
    old.git("clean", "-xdf")
    old.write(".scar/local/denylist.txt", "Quillmarsh\r\n[bank]\r\nThrupp".encode("utf-16"))
    old.write(".scar/local/logs/ledger-2026-01.jsonl", '{"at": "2026-01-02"}')
    old.write(".scar/local/lessons/twice.md", LESSON + "Newer.\n")
    assert stops(old, "Quillmarsh")
    now = stored(old)
    assert now["denylist.txt"] == "Localco\nQuillmarsh\n[shop]\nVexlor\n[bank]\nThrupp\n"
    assert now["logs/ledger-2026-01.jsonl"].count("2026-01-0") == 2
    assert now["lessons/twice.md"].endswith("Newer.\n")
    assert [text for name, text in now.items() if name.startswith("replaced/")] == [LESSON]


def test_an_edit_by_rename_is_safe_at_once(old):
    old.scar("index", code=0)
    old.write(".scar/local/new", "Quillmarsh\n").replace(old.root / ".scar/local/denylist.txt")
    old.git("clean", "-xdf")
    assert stops(old, "Quillmarsh") and not stops(old, "Localco")


class Killed(BaseException):
    pass


@pytest.mark.parametrize("other_device", [False, True])
def test_a_move_that_is_killed_at_any_step_is_finished_later(old, monkeypatch, other_device):
    def dying(name):
        def call(*args, **options):
            steps.append(name)
            if len(steps) > allowed:
                raise Killed
            if other_device and name == "rename":
                raise OSError(errno.EXDEV, "another device")
            return real[name](*args, **options)

        return call

    names = ("rename", "replace", "unlink", "rmdir", "mkdir", "symlink", "link")
    real = {name: getattr(os, name) for name in names}
    for allowed in range(200):
        shutil.rmtree(old.root / ".git/scar", ignore_errors=True)
        shutil.rmtree(old.root / ".scar")
        for name, text in FILES.items():
            old.write(f".scar/local/{name}", text)
        steps = []
        with monkeypatch.context() as patch:
            for name in names:
                patch.setattr(os, name, dying(name))
            with pytest.raises(Killed):
                old.brain()
                raise Killed
        old.brain()
        assert {n: t for n, t in stored(old).items() if not n.endswith(".scar-tmp")} == FILES
        assert (old.root / ".scar/local").is_symlink()
        if len(steps) <= allowed:
            break
    assert 10 < allowed < 199


def test_processes_that_start_together_all_see_everything(old):
    for number in range(200):
        old.write(f".scar/local/inbox/{number}/a.md", "x")
    code = (
        "import os; from scar_tools.brain.project import find_project;"
        "print(sum(len(names) for _, _, names in os.walk(find_project().local)))"
    )
    command = [sys.executable, "-c", code]
    started = [subprocess.Popen(command, cwd=old.root, stdout=subprocess.PIPE) for _ in range(4)]
    assert [int(process.communicate()[0]) for process in started] == [204] * 4


def test_a_linked_worktree_moves_and_shares_the_main_checkouts_state(old, tmp_path):
    old.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    assert stops(linked, "Localco")
    assert stored(linked) == stored(old) == FILES
    old.git("worktree", "move", linked.root, tmp_path / "old/inner")
    moved = Repo(tmp_path / "old/inner")
    assert stops(moved, "Localco") and stored(moved) == FILES
    old.git("worktree", "remove", "--force", moved.root)
    assert stored(old) == FILES


def test_a_copied_checkout_has_state_of_its_own(old, tmp_path):
    old.scar("index", code=0)
    copy = Repo(shutil.copytree(old.root, tmp_path / "copy", symlinks=True))
    copy.write(".scar/local/denylist.txt", "Quillmarsh\n")
    assert stops(copy, "Quillmarsh") and stored(old) == FILES


def test_brains_in_folders_are_kept_apart_and_take_their_state_when_moved(old):
    for folder in ("a/b", "a++b", "local"):
        old.write(f"{folder}/scar.toml", "format = 1\n")
        old.write(f"{folder}/.scar/local/note", folder)
        old.scar("index", cwd=folder)
    (old.root / "a/b").rename(old.root / "a/c")
    old.scar("index", cwd="a/c")
    old.commit()
    old.git("clean", "-xdf")
    for folder, note in (("a/c", "a/b"), ("a++b", "a++b"), ("local", "local")):
        old.scar("index", cwd=folder)
        assert stored(old, f"{folder}/.scar/local") == {"note": note}


def test_a_relative_link_to_a_shared_denylist_still_leads_there(old, tmp_path):
    (tmp_path / "names.txt").write_text("Quillmarsh\n")
    (old.root / ".scar/local/denylist.txt").unlink()
    (old.root / ".scar/local/denylist.txt").symlink_to("../../../names.txt")
    assert stops(old, "Quillmarsh")


def test_without_a_repository_the_files_stay_where_they_are(old):
    shutil.rmtree(old.root / ".git")
    old.scar("show", "twice", code=0)
    assert not (old.root / ".scar/local").is_symlink() and stored(old) == FILES


def test_without_symbolic_links_a_copy_restores_the_folder(old, monkeypatch):
    def refuse(*args, **options):
        raise PermissionError(errno.EPERM, "no links here")

    with monkeypatch.context() as patch:
        patch.setattr(os, "symlink", refuse)
        patch.setattr(state_moves.atexit, "register", lambda *args: None)
        old.scar("show", "twice", code=0)
        old.write(".scar/local/denylist.txt", "Quillmarsh\n")
        (old.root / ".scar/local/lessons/twice.md").unlink()
        assert stops(old, "Quillmarsh")
        old.git("clean", "-xdf")
        assert stops(old, "Quillmarsh") and not stops(old, "Localco")
        assert old.read(".scar/local/denylist.txt") == "Quillmarsh\n"
    assert stops(old, "Quillmarsh") and (old.root / ".scar/local").is_symlink()
    assert set(stored(old)) == set(FILES) - {"lessons/twice.md"}


@pytest.mark.parametrize("lost", [".scar/local/denylist.txt", ".git/scar"])
def test_a_denylist_that_has_gone_stops_the_commit_until_it_is_emptied(old, lost):
    old.scar("index", code=0)
    old.run("rm", "-r", lost)
    assert "has gone" in old.scar("leak", "--staged", code=2).err
    old.scar("init", "--no-workflows")
    old.scar("deny", "Quillmarsh", code=2)
    old.git("clean", "-xdf", "-e", ".scar" if lost == ".git/scar" else "nothing")
    old.scar("leak", "--staged", code=2)
    old.write(".scar/local/denylist.txt", "")
    old.scar("leak", "--staged", code=0)
    old.run("rm", ".scar/local/denylist.txt")
    old.scar("leak", "--staged", code=0)


def test_an_ignored_list_in_the_brain_is_missed_after_git_clean(old):
    old.write(".scar/local/denylist.txt", "# none\n")
    old.write("brain/denylist.txt", "Quillmarsh\n")
    old.write(".git/info/exclude", "denylist.txt\n")
    assert stops(old, "Quillmarsh")
    old.git("clean", "-xdf")
    assert "brain/denylist.txt was here" in old.scar("leak", "--staged", code=2).err


def test_doctor_fails_where_a_package_would_hold_the_state_and_init_mends_it(old):
    def check():
        return next(c for c in old.json("doctor")["checks"] if c["name"] == "private state")

    assert check()["ok"] and check()["fix"]
    old.write("pyproject.toml", 'build-backend = "hatchling.build"')
    assert not check()["ok"]
    assert "leak.packaged-state" in old.codes("leak", "--staged", severity="warning")
    old.scar("init", "--no-workflows")
    assert old.codes("leak", "--staged", severity="warning") == []
    assert check()["ok"] and "\n.scar/\n" in old.read(".gitignore")
    assert "still in .git/scar/local" in old.scar("uninstall", code=0).out
    assert "\n.scar/\n" in old.read(".gitignore") and stored(old)["denylist.txt"]


def test_a_worktree_that_cannot_have_a_link_uses_the_home(old, tmp_path, monkeypatch):
    old.scar("index", code=0)
    old.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.write(".scar/local/.copied", "from another machine")
    monkeypatch.setattr(os, "symlink", lambda *args, **options: None)
    assert stops(linked, "Localco") and stored(old) == FILES


def test_a_mounted_folder_keeps_its_files(old, monkeypatch):
    monkeypatch.setattr(os.path, "ismount", lambda path: path.endswith(".scar/local"))
    monkeypatch.setattr(state_moves.atexit, "register", lambda *args: None)
    assert stops(old, "Localco") and not (old.root / ".scar/local").is_symlink()
    assert FILES.items() <= stored(old).items() and stored(old, ".git/scar/local") == FILES
