"""Private state has one home, which each clone finds and which earlier releases' state moves to."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Repo

PUBLIC = 'format = 1\nrepository = "public"\n'
LESSON = "---\ntitle: Localco pays twice\norigin: manual\naction: Use a key.\n---\n"
FILES = {
    "denylist.txt": "Localco\n[shop]\nVexlor\n",
    "lessons/twice.md": LESSON,
    "logs/ledger-2026-01.jsonl": '\n{"at": "2026-01-01"}',
    "models/deep/er/model.bin": "weights",
}


def fill(folder, files=FILES):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)


def first_release(repo):
    fill(repo.root / ".scar", {".gitignore": "*\n", "cache/0123-facts": "Localco pays twice"})
    fill(repo.root / ".scar/local")


def second_release(repo):
    fill(repo.root / ".scar", {".gitignore": "*\n", "had-local-denylist": ""})
    fill(repo.root / ".git/scar", {"had-local-denylist": ""})
    fill(repo.root / ".git/scar/local")
    (repo.root / ".scar/local").symlink_to("../.git/scar/local")


def second_release_without_links(repo):
    first_release(repo)
    fill(repo.root / ".scar/local", {".copied": "token"})
    fill(repo.root / ".git/scar/local", FILES | {"logs/ledger-2026-01.jsonl": "\n"})


@pytest.fixture
def bare(tmp_path):
    """A public repository that no Scar has run in."""
    repo = Repo(tmp_path / "project")
    repo.write("scar.toml", PUBLIC)
    repo.commit()
    return repo


@pytest.fixture
def used(bare):
    fill(bare.private)
    assert stops(bare, "Localco")
    bare.git("reset", "-q", "--hard")
    return bare


def stored(repo, cwd=None):
    top = Path(repo.json("status", cwd=cwd)["private_state"])
    own = ("repository.json", "alike.txt", "had-local-denylist", "write.lock")
    files = (p for p in top.rglob("*") if p.is_file() and p.name not in own)
    return {p.relative_to(top).as_posix(): p.read_text() for p in files if p.suffix != ".scar-tmp"}


def stops(repo, name, **options):
    repo.write("app.py", f"client = '{name}'\n")
    repo.git("add", "app.py")
    return repo.codes("leak", "--staged", **options) == ["leak.term"]


def clone(source, target, *options):
    subprocess.run(["git", "clone", "-q", *options, source, target], check=True)
    return Repo(target)


@pytest.mark.parametrize("release", [first_release, second_release, second_release_without_links])
def test_a_releases_state_moves_out_of_the_clone(bare, release):
    release(bare)
    assert stored(bare) == FILES and not os.path.lexists(bare.root / ".scar/local")
    assert [path.name for path in (bare.root / ".scar").iterdir()] == [".gitignore"]
    assert not (bare.root / ".git/scar/local").exists()
    assert bare.private.is_relative_to(os.environ["XDG_DATA_HOME"])
    bare.git("clean", "-xdff")
    assert stops(bare, "Localco")


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("release", "other_device"), [(first_release, True), (second_release, False)]
)
def test_a_move_that_is_killed_at_any_step_is_finished_later(
    bare, monkeypatch, release, other_device
):
    def dying(name):
        def call(*args, **options):
            steps.append(name)
            if len(steps) > allowed:
                raise Killed
            if other_device and name == "rename":
                raise OSError(errno.EXDEV, "another device")
            return real[name](*args, **options)

        return call

    names = ("rename", "replace", "unlink", "rmdir", "link")
    real = {name: getattr(os, name) for name in names}
    for allowed in range(200):
        for folder in (bare.root / ".git/scar", bare.root / ".scar", os.environ["XDG_DATA_HOME"]):
            shutil.rmtree(folder, ignore_errors=True)
        release(bare)
        steps = []
        with monkeypatch.context() as patch:
            for name in names:
                patch.setattr(os, name, dying(name))
            with pytest.raises(Killed):
                bare.brain()
                raise Killed
        assert stored(bare) == FILES and not os.path.lexists(bare.root / ".scar/local")
        if len(steps) <= allowed:
            break
    assert 10 < allowed < 199


def test_processes_that_start_together_all_see_everything(bare):
    fill(bare.root / ".scar/local", {f"inbox/{number}/a.md": "x" for number in range(200)})
    code = (
        "import glob; from scar_tools.brain.project import find_project;"
        "print(len(glob.glob(find_project().local + '/inbox/*/a.md')))"
    )
    command = [sys.executable, "-c", code]
    started = [subprocess.Popen(command, cwd=bare.root, stdout=subprocess.PIPE) for _ in range(4)]
    assert [int(process.communicate()[0]) for process in started] == [200] * 4


def test_another_clones_state_is_joined(used, tmp_path):
    other = clone(used.root, tmp_path / "other")
    theirs = {
        "denylist.txt": "Quillmarsh\r\n[bank]\r\nThrupp".encode("utf-16"),
        "logs/ledger-2026-01.jsonl": '{"at": "2026-01-02"}',
        "lessons/twice.md": LESSON + "Another.\n",
    }
    fill(other.root / ".scar/local", theirs)
    now = stored(other)
    assert now["denylist.txt"] == "Localco\nQuillmarsh\n[shop]\nVexlor\n[bank]\nThrupp\n"
    assert now["logs/ledger-2026-01.jsonl"].count("2026-01-0") == 2
    assert len(used.brain().lessons) == 2 and stored(used) == now


def test_a_linked_worktree_moves_the_main_checkouts_state(bare, tmp_path):
    first_release(bare)
    bare.git("worktree", "add", "-q", tmp_path / "linked")
    assert stored(Repo(tmp_path / "linked")) == FILES == stored(bare)


def test_a_new_clone_finds_it_even_if_shallow_or_rewritten(used, tmp_path):
    used.commit()
    remote = tmp_path / "remote.git"
    used.git("clone", "-q", "--bare", ".", remote)
    assert stored(clone(remote, tmp_path / "full")) == FILES
    assert stored(clone(remote.as_uri(), tmp_path / "shallow", "--depth=1")) == FILES
    used.git("checkout", "-q", "--orphan", "rewritten")
    used.commit("Start again")
    used.git("push", "-qf", remote, "rewritten:main")
    shutil.rmtree(used.root)
    assert stored(clone(remote, tmp_path / "rewritten")) == FILES


def test_a_fork_shares_it_and_a_project_of_another_name_gets_only_the_denylist(used, tmp_path):
    used.git("remote", "add", "origin", "https://example.com/team/app")
    used.scar("list", code=0)
    for name, expected in {"app": FILES, "shop": {"denylist.txt": FILES["denylist.txt"]}}.items():
        other = clone(used.root, tmp_path / name)
        other.git("remote", "set-url", "origin", f"https://example.com/me/{name}.git")
        assert stored(other) == expected


@pytest.mark.parametrize(("name", "options"), [("renamed", []), ("app", ["--depth=1"])])
def test_a_name_listed_later_counts_in_each_clone_that_may_be_the_project(
    used, tmp_path, name, options
):
    used.git("remote", "add", "origin", "https://example.com/team/app")
    used.commit()
    used.scar("list", code=0)
    fork = clone(used.root.as_uri(), tmp_path / "fork", *options)
    fork.git("remote", "set-url", "origin", f"git@example.com:me/{name}.git")
    fork.scar("deny", "Vexlor", code=0)
    used.scar("deny", "Thrupp", code=0)
    assert fork.private != used.private
    assert stops(used, "Vexlor") and stops(fork, "Thrupp")


def test_another_repository_at_the_same_path_does_not(used):
    shutil.rmtree(used.root)
    other = Repo(used.root)
    other.write("scar.toml", PUBLIC)
    other.commit("Another project")
    assert stored(other) == {}


def test_ssh_and_https_are_one_remote_and_homes_that_meet_are_joined(tmp_path):
    urls = {
        "Localco": "git@example.com:Team/app.git",
        "Vexlor": "https://me:x@example.com/team/app",
    }
    repos = [Repo(tmp_path / name) for name in "ab"]
    for repo, (name, url) in zip(repos, urls.items(), strict=True):
        repo.write("scar.toml", PUBLIC)
        repo.scar("deny", name, code=0)
        repo.git("remote", "add", "origin", url)
        repo.scar("list", code=0)
    assert all(stops(repo, name) for repo in repos for name in urls)
    assert "me:x" not in (repos[0].private / "repository.json").read_text()


def test_brains_in_folders_are_kept_apart_and_keep_their_state_when_moved(used):
    for folder in ("a/b", "a++b"):
        used.write(f"{folder}/scar.toml", PUBLIC)
        fill(used.root / folder / ".scar/local", {"denylist.txt": f"Client{len(folder)}\n"})
        used.scar("list", cwd=folder, code=0)
    used.commit()
    used.git("mv", "a/b", "c")
    assert stored(used, "c") == {"denylist.txt": "Client3\n"}
    assert stored(used, "a++b") == {"denylist.txt": "Client4\n"} and stored(used) == FILES
    used.git("mv", "c", "d"), used.git("mv", "a++b", "e")
    assert set(stored(used, "d")["denylist.txt"].split()) == {"Client3", "Client4"}


def test_state_that_an_earlier_release_left_under_the_brains_old_folder_is_found(bare):
    fill(bare.root / ".git/scar/brains/docs++kb/local")
    assert stored(bare) == FILES


def test_a_relative_link_to_a_shared_denylist_still_leads_there(bare, tmp_path):
    (bare.root / ".scar/local").mkdir(parents=True)
    (bare.root / ".scar/local/denylist.txt").symlink_to("../../../names.txt")
    fill(tmp_path, {"names.txt": "Localco\n"})
    assert stops(bare, "Localco")
    fill(tmp_path, {"names.txt": "Quillmarsh\n"})
    assert stops(bare, "Quillmarsh")


def test_files_that_git_tracks_or_that_are_behind_another_link_stay(bare, tmp_path):
    fill(bare.root / ".scar/local")
    bare.commit()
    assert stored(bare) == {} and bare.git("status", "--porcelain").out == ""
    bare.git("rm", "-rq", ".scar")
    fill(tmp_path / "mine")
    (bare.root / ".scar").mkdir()
    (bare.root / ".scar/local").symlink_to(tmp_path / "mine")
    assert stops(bare, "Localco") and (tmp_path / "mine/lessons/twice.md").exists()


def test_without_a_repository_or_a_data_directory_the_files_stay_where_they_are(bare):
    first_release(bare)
    Path(os.environ["XDG_DATA_HOME"]).write_text("a file in the way")
    assert stops(bare, "Localco") and stored(bare) == FILES
    shutil.rmtree(bare.root / ".git")
    assert stored(bare) == FILES and bare.private == bare.root / ".scar/local"


def test_a_git_client_with_another_data_directory_uses_the_same_home(used, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "other"))
    used.git("remote", "add", "origin", "https://example.com/app")
    assert stops(used, "Localco")


@pytest.mark.parametrize("lost", ["denylist.txt", ""])
def test_a_denylist_that_has_gone_stops_the_commit_until_it_is_emptied(used, lost):
    used.run("rm", "-r", used.private / lost)
    assert "has gone" in used.scar("leak", "--staged", code=2).err
    used.scar("init", "--no-workflows")
    used.scar("deny", "Quillmarsh", code=2)
    used.git("clean", "-xdf")
    used.scar("leak", "--staged", code=2)
    used.write(".scar/local/denylist.txt", "")
    used.scar("leak", "--staged", code=0)


def test_an_ignored_list_in_the_brain_is_missed_after_git_clean(bare):
    bare.write("brain/denylist.txt", "Quillmarsh\n")
    bare.write(".git/info/exclude", "denylist.txt\n")
    assert stops(bare, "Quillmarsh")
    bare.git("clean", "-xdf")
    assert "brain/denylist.txt has gone" in bare.scar("leak", "--staged", code=2).err


def test_a_named_denylist_counts_without_the_variable(bare, monkeypatch, tmp_path):
    fill(tmp_path, {"names.txt": "Localco\n", "job/names.txt": "Vexlor\n"})
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path / "job"))
    for name in ("names.txt", "job/names.txt"):
        monkeypatch.setenv("SCAR_DENYLIST", str(tmp_path / name))
        assert stops(bare, "Localco")
    monkeypatch.delenv("SCAR_DENYLIST")
    assert stops(bare, "Localco") and not stops(bare, "Vexlor")
    (tmp_path / "names.txt").unlink()
    assert "has gone" in bare.scar("leak", "--staged", code=2).err
    shutil.rmtree(bare.private)
    assert "has gone" in bare.scar("leak", "--staged", code=2).err


def test_worktrees_that_deny_at_once_lose_no_term(used, tmp_path):
    used.git("worktree", "add", "-q", tmp_path / "linked")
    names = [f"Quillmarsh{letter}" for letter in "abcd"]
    started = [
        subprocess.Popen(["scar", "deny", name], cwd=folder, stdout=subprocess.DEVNULL)
        for name, folder in zip(names, [used.root, tmp_path / "linked"] * 2, strict=True)
    ]
    assert [process.wait() for process in started] == [0] * 4
    assert set(names) <= set(stored(used)["denylist.txt"].split())
