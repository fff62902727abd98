"""What a trial run of a hook needs from git: a scratch repository, and command lines."""

from scar_tools.git.repository import Git

INIT_COMMAND = ("git", "init", "-q", "--template=")


def reach_command(url: str) -> list[str]:
    """A command that succeeds if the repository at `url` answers."""
    return ["git", "ls-remote", "--", url, "HEAD"]


def hook_command(hook: str, arguments: list[str]) -> list[str]:
    """A command that starts a hook as git does. A shell alias does that on Windows too."""
    return ["git", "-c", 'alias.scar-probe=!sh -c \'"$0" "$@"\'', "scar-probe", hook, *arguments]


def stage_all(git: Git) -> None:
    git.run("-c", "core.safecrlf=false", "add", "--force", ".")


def commit_index(git: Git) -> str:
    """Make a first commit without running hooks, and return its id."""
    for role in ("AUTHOR", "COMMITTER"):
        git.env |= {f"GIT_{role}_NAME": "Scar", f"GIT_{role}_EMAIL": "scar@example.com"}
    commit = git.text("commit-tree", "--no-gpg-sign", "-m", "Probe", git.text("write-tree"))
    git.run("-c", "core.hooksPath=none", "update-ref", "HEAD", commit)
    return commit
