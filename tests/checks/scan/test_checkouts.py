"""Checks hold where the brain or its settings are not on disk as git has them."""

import json

import pytest

from scar_tools.brain.subfolders import add_to_list

PURGE = {"pattern": r"purge\(", "fires_on": ["purge(a)"], "passes_on": ["keep(a)"]}


@pytest.fixture
def ruled(repo):
    repo.lesson("no-purge", folder="rules", override="Once", signature=PURGE)
    repo.write("src/a.py", "purge(a)\n")
    repo.commit()
    return repo


def is_denied(repo):
    write = {"tool_name": "Write", "tool_input": {"file_path": "src/b.py", "content": "purge(b)"}}
    event = json.dumps({"hook_event_name": "PreToolUse", "session_id": "s", **write})
    return '"deny"' in repo.scar("hook", "claude", stdin=event).out


def test_a_sparse_checkout_has_the_rules_of_the_index(ruled):
    ruled.git("sparse-checkout", "set", "src")
    assert ruled.codes("scan") == ["scan.rule"] and is_denied(ruled)


def test_a_sparse_checkout_may_lack_the_settings_too(ruled):
    ruled.write("kb/scar.toml", 'format = 1\ncovers = "repository"\n')
    ruled.git("mv", "brain", "kb/brain"), ruled.git("rm", "-q", "scar.toml"), ruled.commit()
    add_to_list(str(ruled.root), "kb/")
    ruled.git("sparse-checkout", "set", "src")
    assert "git sparse-checkout add kb/" in ruled.scar("scan", code=2).err
    assert is_denied(ruled)


@pytest.mark.parametrize("edit", ["[recall\n", "format = 99\n"])
def test_a_staged_check_uses_the_staged_settings(ruled, edit):
    ruled.write("src/b.py", "purge(b)\n"), ruled.git("add", "src")
    ruled.write("scar.toml", edit)
    ruled.scar("check", "--staged", code=0)
    assert ruled.codes("scan", "--staged") == ["scan.rule"]
    ruled.git("add", "scar.toml")
    ruled.scar("check", "--staged", code=2)


@pytest.mark.parametrize("form", ["agents-md", "cursor", "skill", "jsonl"])
def test_no_check_fires_on_an_export(repo, form):
    repo.lesson("a", folder="rules", override="Once", action="Never call purge().", signature=PURGE)
    out = ["--out", "lessons.jsonl"] if form == "jsonl" else []
    repo.scar("export", "--format", form, *out, code=0)
    assert repo.git("grep", "--untracked", "-l", "purge()", "--", ":!brain").out
    assert repo.json("scan")["hits"] == []
