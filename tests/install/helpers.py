import os
import shutil
import subprocess

from tests.support import Repo

# In pieces, so that this file holds no credential.
TOKEN = "ghp" + "_" + "Xk29fLq81ZmT4vRb7Nc0" + "Wd5Hy3Ju6Ps8EaG1"
BARE_PATH = {"PATH": os.pathsep.join([os.path.dirname(shutil.which("git")), os.defpath])}


def snapshot(repo):
    """Every file of the work tree and of the hooks folder, with git's settings."""
    files = {}
    for path in repo.root.rglob("*"):
        name = path.relative_to(repo.root).as_posix()
        in_git = name.startswith(".git/") and not name.startswith((".git/hooks/", ".git/config"))
        if not in_git and not path.is_dir() and ".scar/" not in name:
            mode = os.access(path, os.X_OK)
            files[name] = os.readlink(path) if path.is_symlink() else (path.read_bytes(), mode)
    return files


def without_brain(files):
    return {n: v for n, v in files.items() if "brain/" not in n and not n.endswith("scar.toml")}


def commit(repo, message="Change", **options):
    """Commit everything through the hooks. The result's `out` is all that was said."""
    repo.git("add", "-A")
    return said(repo.git("commit", "-m", message, check=False, **options))


def said(result):
    return result._replace(out=result.out + result.err)


def script(repo, path, text):
    repo.write(path, text).chmod(0o755)


def clone(repo, folder, *options):
    subprocess.run(["git", "clone", "-q", *options, repo.root, folder], check=True)
    return Repo(folder)


def add_remote(repo):
    remote = repo.root.with_name("remote.git")
    repo.git("init", "-q", "--bare", str(remote))
    repo.git("remote", "add", "origin", str(remote))


def failures(repo, **options):
    checks = repo.json("doctor", **options)["checks"]
    return {c["name"]: f"{c['detail']}; {c['fix']}" for c in checks if not c["ok"]}
