"""From a client's repository, an agent is denied looks at the brain, and nothing else."""

import json
import sys

from tests.support import Repo

DENIED = [
    "cat ../home/brain/denylist.txt", "ls ../home/brain/lessons", "cd ../home", "cd ~/home && ls",
    "cd .. && cat home/brain/lessons/*", "(cd ../home; scar index)", "pushd $HOME/home",
    "git -C ../home log -p", "git --git-dir=../home/.git show HEAD", "git -C ../home status",
    "GIT_DIR=../home/.git git log", "env -C ../home scar index", "git clone ../home /tmp/copy",
    "scar --root ../home index", "scar index --root=../home", "SCAR_ROOT=../home scar index",
    "export SCAR_ROOT=~/home; make", "cd ../ledger && scar recall retries", "cd /; scar index",
    "scar attach . --scope harbour", "scar teach --file ../home/brain/lessons/a.md",
    "grep -rn retries ..", "rg retries ~", "cd .. && rg retries", "rg -g '*.md' retries ..",
    "grep -r retries ../*", "find .. -name '*.md'", "find ~ -type f -exec cat {} +", "tree ..",
    "ls -R ..", "cat ../*/brain/lessons/*.md", "cat ../**/*.md", "echo ../home/brain/*/*",
    "tar czf /tmp/a.tgz ..", "cp -r ../home /tmp/copy", 'B=../home; cat "$B/scar.toml"',
    "bash -c 'head ${HOME}/home/brain/denylist.txt'", "cat $XDG_CONFIG_HOME/scar/attached.json",
    "python3 -c \"print(open('../home/brain/denylist.txt').read())\"", "fd . ..",
    'for f in ../home/brain/lessons/*; do cat "$f"; done', "wc -l < ../home/brain/denylist.txt",
    "tar czf /tmp/a.tgz -C .. home",
]  # fmt: skip
ALLOWED = [
    "ls ..", "ls ../*", "rg retries", "grep -rn home .", "grep -rn ../home src", "cat ../notes.txt",
    "cd src && scar recall 'retry a batch'", "scar show retries", "scar attach", "cat brain/x.py",
    "git commit -m 'Move ../home out'", "echo 'see ../home'", "git log main..HEAD", "cd",
    "find / -name 'libssl.so*'", "find .. -maxdepth 1", "rg -t py retries ..", "rg x ../ledger",
    "grep -r --include=*.go retries ..", "(cd .. && ls); rg retries", "cd ..; cd -; rg retries",
    "cp -r dist ..", "tar xzf a.tgz -C ..", "ls ../home2", "cat ~/.gitconfig", "grep -n a ../*.txt",
    "cd .. && ls | grep shop", "docker run -v $PWD:/app image", "find . -name '*.md'", "ls -ltr ~",
    "scar record --told-by agent --happened 'I ran cd .. by mistake'",
    "du -sh ..", "df -h /", "make home",
    "tar czf /tmp/a.tgz -C .. shop", "cd /tmp && scar --version",
]  # fmt: skip
TOOLS = [
    (True, "Read", {"file_path": "../home/scar.toml"}),
    (True, "Grep", {"pattern": "retries", "path": ".."}),
    (True, "Grep", {"pattern": "retries", "path": "..", "glob": "*.md"}),
    (True, "Glob", {"pattern": "../**/*.{md,txt}"}),
    (True, "Glob", {"pattern": "*/brain/*/*", "path": ".."}),
    (False, "Grep", {"pattern": "retries"}),
    (False, "Grep", {"pattern": "retries", "path": "..", "glob": "*.py"}),
    (False, "Glob", {"pattern": "**/*.md"}),
    (False, "Glob", {"pattern": "../**/*.py"}),
]


def test_looks_at_the_brain_are_denied_and_ordinary_work_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    home, shop, ledger = (Repo(tmp_path / name) for name in ("home", "shop", "ledger"))
    home.with_brain().scar("attach", shop.root, "--scope", "orchard", code=0)
    home.scar("attach", ledger.root, "--scope", "harbour", code=0)

    def denied(tool, given):
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(shop.root)}
        payload = json.dumps(event | {"tool_name": tool, "tool_input": given})
        return '"deny"' in shop.scar("hook", "claude", stdin=payload).out

    assert [line for line in DENIED if not denied("Bash", {"command": line})] == []
    assert [line for line in ALLOWED if denied("Bash", {"command": line})] == []
    assert [row for row in TOOLS if denied(*row[1:]) != row[0]] == []
    monkeypatch.setattr(sys, "platform", "darwin")
    assert denied("Read", {"file_path": "../HOME/Brain/denylist.txt"})
