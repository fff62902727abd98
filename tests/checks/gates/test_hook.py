"""The one commit hook judges what its caller meant, under the real pre-commit and prek."""

import sys

import pytest
import yaml

from scar_tools.install.hooks.manager import HOOKS, SINGLE_GATES
from scar_tools.install.hooks.precommit_config import entry
from tests.install.helpers import commit, said
from tests.support import Repo

BAD = "eval(text)\n"
SIGNATURE = {"pattern": r"\beval\(", "fires_on": [BAD], "passes_on": ["parse(text)"]}
IN_COMMIT = {"GIT_INDEX_FILE": ".git/index", "PRE_COMMIT": "1"}


def rule(repo, name="no-eval", folder="rules", **fields):
    told = {"mechanism": "It runs any text.", "override": "Once", "signature": SIGNATURE}
    repo.lesson(name, folder=folder, **told | fields)


@pytest.fixture
def ruled(repo):
    """A rule, and old code that breaks it."""
    rule(repo)
    repo.write("old.py", BAD)
    repo.write("good.py", "pass\n")
    repo.commit("Start")
    return repo


def configure(repo, hooks=HOOKS[:1]):
    repo.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [entry(hooks, "", None)]}))
    repo.commit("Hooks")


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_each_way_of_running_it(ruled, runner):
    configure(ruled)
    ruled.git("switch", "-qc", "feature")
    ruled.write("-new.py", BAD)
    ruled.write("brain/lessons/broken.md", "---\ntitle: [\n---\n")
    ruled.commit("Past the hooks")

    def blamed(*flags):
        done = said(ruled.run(runner, "run", *flags, check=False))
        found = {name for name in ("old.py", "-new.py", "broken.md") if f"{name}:" in done.out}
        assert bool(done.code) == bool(found), done.out
        return found

    assert blamed("--all-files") == {"old.py", "-new.py", "broken.md"}
    assert blamed("--from-ref", "main", "--to-ref", "HEAD") == {"-new.py", "broken.md"}
    ruled.git("switch", "-q", "main")
    assert blamed("--from-ref", "main", "--to-ref", "feature") == {"-new.py", "broken.md"}
    assert blamed("--files", "old.py") == {"old.py"}
    assert blamed("--files", "good.py") == set()
    ruled.write("old.py", BAD + "more = 1\n")
    ruled.git("add", "-A")
    assert blamed() == set()


def test_the_single_gates_see_files_too(ruled, monkeypatch):
    ruled.write("brain/lessons/broken.md", "no frontmatter")
    ruled.lesson("proud", confidence=0.9, body="At Zorvane.")
    ruled.commit()
    monkeypatch.setenv("PRE_COMMIT", "1")
    tracked = ruled.git("ls-files").out.split()
    for hook in SINGLE_GATES:
        gate = hook.words[0]
        assert "scar init" in ruled.scar(gate, "--staged", code=2).err  # it passes no names
        assert f"[{gate}." in ruled.scar(*hook.words, *tracked, code=1).out
        ruled.git("restore", ".")


def test_a_good_commit_is_quiet_and_a_blocked_one_explains(ruled):
    rule(ruled, "no-exec", "lessons", override=None, signature={"pattern": r"\bexec\("})
    ruled.scar("init", code=0)
    lines = commit(ruled).out.split("\n")
    ours = lines[next(n for n, line in enumerate(lines) if line.startswith("scar...")) :]
    assert [line[:6] for line in ours if line] == ["scar..", "- hook", "- dura"]

    ruled.write("new.py", "exec(text)\n")
    assert "[scan.lesson]" in (warned := commit(ruled)).out and warned.code == 0
    ruled.write("new.py", BAD)
    blocked = commit(ruled)
    parts = ("No eval", "It runs any text.", "Take the safer route.", "scar: allow no-eval REASON")
    assert blocked.code == 1 and all(part in blocked.out for part in parts)


def test_a_merge_is_stopped_for_what_it_brings_together_and_not_for_old_code(ruled):
    ruled.scar("init", code=0)
    ruled.commit("Hooks")
    for branch, text in (("harmless", "Fine."), ("named", "At Quillon.")):
        ruled.git("switch", "-qc", branch, "main")
        ruled.write(f"{branch}.py", BAD)
        ruled.lesson(branch, body=text)
        ruled.commit()
    ruled.git("switch", "-q", "main")
    ruled.write("brain/denylist.txt", "Quillon\n")
    ruled.commit()
    ruled.git("merge", "--no-edit", "harmless")
    stopped = said(ruled.git("merge", "--no-edit", "named", check=False))
    assert stopped.code and "[leak.term]" in stopped.out and "scan.rule" not in stopped.out


def test_a_commit_is_judged_whole_and_once_whatever_names_it_is_given(ruled, monkeypatch):
    for name in "abc":
        ruled.write(f"{name}.py", BAD if name == "c" else "pass\n")
    ruled.git("add", "-A")
    for name, value in IN_COMMIT.items():
        monkeypatch.setenv(name, value)
    for _ in range(2):
        assert "c.py:1" in ruled.scar("check", "--hook", "a.py", code=1).out
        assert ruled.scar("check", "--hook", "b.py", code=1).out == ""
    assert "old.py:1" in ruled.scar("check", "--hook", "scar.toml", "old.py", code=1).out


def test_it_masks_terms_and_checks_the_code_of_a_public_repository(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "public")
    repo.write("scar.toml", 'repository = "public"\n')
    monkeypatch.setenv("SCAR_DENYLIST", str(repo.write("../terms.txt", "Zorvane\n")))
    rule(repo)
    start = repo.commit()
    repo.write("zorvane/pay.py", BAD + "client = 'Zorvane'\n")
    repo.commit()
    by_name = repo.scar("check", "--hook", "zorvane/pay.py", code=1).out
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", start)
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    for out in (by_name, repo.scar("check", "--hook", code=1).out):
        assert "[leak.term]" in out and "[scan.rule]" in out and "zorvane" not in out.lower()


@pytest.mark.parametrize("covers", ["repository", "folder"])
def test_a_brain_in_a_sub_folder_covers_what_it_says(tmp_path, covers):
    top = Repo(tmp_path / "top")
    inner = Repo(top.root)
    inner.root = top.root / "kb"
    if covers == "folder":  # as an earlier release wrote it
        inner.with_brain()
    told = top.scar("init", "--root", "kb", code=0).out + top.scar("doctor", "--root", "kb").out
    assert told.count("only the code under kb/") == (2 if covers == "folder" else 0)
    rule(inner, signature=SIGNATURE | {"paths": ["src/*.py", "*.md"]})
    top.write("src/outer.py", BAD)
    inner.write("src/inner.py", BAD)
    blocked = [line.partition(":")[0] for line in commit(top).out.split("\n") if "error" in line]
    assert blocked == ["src/outer.py" if covers == "repository" else "kb/src/inner.py"]
    assert top.scar("show", "no-eval", cwd="src").code == (0 if covers == "repository" else 2)


def test_named_files_leave_the_others_alone(ruled):
    ruled.lesson("proud", confidence=0.9)
    ruled.commit()
    ruled.lesson("untracked", body="At Zorvane.")
    assert ruled.scar("check", "--hook", "good.py", code=0).out == ""
    assert "0.9" in ruled.read("brain/lessons/proud.md")
    out = ruled.scar("check", "--hook", "scar.toml", code=1).out
    assert "[cap." in out and "untracked" not in out
    assert "0.9" not in ruled.read("brain/lessons/proud.md")


def test_records_behind_a_clean_filter_are_read_as_they_are_checked_out(repo):
    code = "import base64, sys; base64.{}(sys.stdin.buffer, sys.stdout.buffer)"
    repo.git("config", "filter.crypt.clean", f"'{sys.executable}' -c '{code.format('encode')}'")
    repo.write(".gitattributes", "brain/records/* filter=crypt\nbrain/denylist.txt filter=crypt\n")
    repo.lesson("dates", body="At Zorvane.", records=[repo.record("r")])
    repo.git("add", "-A")
    assert "lint.no-frontmatter" in repo.codes("check", "--staged"), "it is not unlocked yet"
    repo.git("config", "filter.crypt.smudge", f"'{sys.executable}' -c '{code.format('decode')}'")
    assert repo.codes("check", "--staged") == ["leak.term"]


def test_cap_claims_no_edit_that_pre_commit_may_roll_back(repo):
    repo.lesson("proud", confidence=0.3)
    configure(repo)
    repo.run("pre-commit", "install")
    repo.lesson("proud", confidence=0.9)
    repo.git("add", "-A")
    repo.lesson("proud", confidence=0.9, action="An unstaged edit.")
    blocked = said(repo.git("commit", "-m", "Partly", check=False))
    assert blocked.code == 1 and "lowered" not in blocked.out and "run `scar cap`" in blocked.out
    repo.scar("cap", code=1)
    assert commit(repo).code == 0 and "An unstaged edit." in repo.read("brain/lessons/proud.md")
