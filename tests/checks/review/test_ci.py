"""The scripts of the GitHub action and of the manual's GitLab job, run as their runners do."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from tests.checks.review.story import BAD, branch, lesson
from tests.support import PROJECT, Repo
from tests.tools import tool

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs bash")

# `gh api` for the comments of pull request 7, which it keeps in a file. A page holds one.
GH = """
import argparse, json, os, pathlib, subprocess, sys
parser = argparse.ArgumentParser()
for name in ("command", "path", "--method", "--field", "--jq"):
    parser.add_argument(name)
for name in ("--paginate", "--silent"):
    parser.add_argument(name, action="store_true")
args, store = parser.parse_args(), pathlib.Path(os.environ["COMMENTS"])
comments = json.loads(store.read_text())
assert (args.method == "PATCH") != (args.path == "repos/team/shop/issues/7/comments")
if not args.method:
    for page in comments if args.paginate else comments[:1]:
        subprocess.run(["jq", args.jq], input=json.dumps([page]), text=True, check=True)
    sys.exit()
body = pathlib.Path(args.field.removeprefix("body=@")).read_text("utf-8")
if os.environ["GH_TOKEN"] != "write" or len(body) > 65536:
    sys.exit("gh: refused")
if args.method == "POST":
    comments.append({"id": len(comments), "user": {"login": "github-actions[bot]"}})
comments[int(args.path.removeprefix("repos/team/shop/issues/comments/"))
         if args.method == "PATCH" else -1]["body"] = body
store.write_text(json.dumps(comments))
"""


def run_step(runner, name, **given):
    steps = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"]
    (step,) = (step for step in steps if step.get("id") == name)
    env = dict.fromkeys([*step["env"], "GITHUB_REF"], "")
    env |= {"ROOT": ".", "RUNNER_TEMP": str(runner.root / ".git"), **given}
    return runner.run("bash", "-eo", "pipefail", "-c", step["run"], env=env, check=False)


def review_step(runner, **given):
    """The step's result and its outputs."""
    files = {"GITHUB_OUTPUT": ".git/output", "GITHUB_STEP_SUMMARY": ".git/summary"}
    runner.write(".git/output", "")
    result = run_step(runner, "review", DEFAULT_BRANCH="main", **files, **given)
    return result, dict(line.split("=", 1) for line in runner.read(".git/output").splitlines())


def checkout(repo, folder):
    repo.git("clone", "-q", repo.root.as_uri(), str(folder))
    return Repo(folder)


@pytest.mark.parametrize("fetchable", [True, False])
def test_a_forced_push_is_reviewed_or_fails(repo, tmp_path, fetchable):
    lesson(repo, "rules", override="Once was enough")
    repo.commit("Rule")
    before = repo.commit("Replaced")
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.write("src/new.ts", BAD)
    repo.commit("Forced")
    runner = checkout(repo, tmp_path / "runner")
    done, outputs = review_step(runner, BEFORE_PUSH=before if fetchable else "1" * 40)
    assert (done.code, bool(outputs)) == ((1, True) if fetchable else (2, False))
    assert ("::error file=src/new.ts" if fetchable else "::error::This forced push") in done.out
    assert review_step(runner, BEFORE_PUSH="0" * 40)[0].code == 2


def test_a_push_to_a_branch_answers_for_that_branch_alone(repo, tmp_path):
    branch(repo)
    repo.write("ours.ts", BAD)
    before = repo.commit("Ours")
    repo.git("switch", "-q", "main")
    repo.write("theirs.ts", BAD)
    lesson(repo, "rules", override="Once was enough")
    repo.commit("Theirs")
    repo.git("switch", "-q", "change")
    repo.git("merge", "-q", "--no-edit", "main")
    runner = checkout(repo, tmp_path / "runner")
    done, first = review_step(runner, BEFORE_PUSH=before, GITHUB_REF="refs/heads/change")
    assert re.findall("::error file=([^,]*)", done.out) == ["ours.ts"]
    _, second = review_step(runner, BASE=before)
    assert "ours.ts" in Path(first["sarif"]).read_text() != Path(second["sarif"]).read_text()


def test_the_report_stays_in_one_comment(repo):
    tool("jq")
    gh = repo.write("bin/gh", f"#!{sys.executable}\n{GH}")
    gh.chmod(0o755)
    copied = {"id": 0, "user": {"login": "someone"}, "body": "<!-- Scar review of . -->\nMine"}
    store = repo.write("comments.json", json.dumps([copied]))
    env = {"PATH": f"{gh.parent}{os.pathsep}{os.environ['PATH']}", "COMMENTS": str(store)}
    env |= {"GITHUB_REPOSITORY": "team/shop", "PULL_REQUEST": "7", "GH_TOKEN": "write"}

    def post(report, **more):
        path = report and str(repo.write("report.md", report))
        done = run_step(repo, "comment", **env | {"REPORT": path, **more})
        assert done.code == 0 and ("::warning" in done.out) == ("GH_TOKEN" in more), done
        return [comment["body"].partition("\n")[2] for comment in json.loads(store.read_text())]

    assert post("Failed $(exit)") == ["Mine", "Failed $(exit)"]
    assert post("Passed") == post("Not posted", GH_TOKEN="read") == ["Mine", "Passed"]
    assert "could not run" in post("")[1]
    assert post("é row\n" * 20_000)[1].endswith("é row\n")
    assert post("Another brain", ROOT="kb")[2:] == ["Another brain"]


def test_the_manuals_gitlab_job_holds_a_fork_to_the_targets_rules(repo, tmp_path):
    repo.commit("Start")
    fork = checkout(repo, tmp_path / "fork")
    fork.write("a.ts", BAD)
    fork.commit()
    lesson(repo, "rules", override="Once was enough")
    repo.commit("Rule")
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "target.git"))
    page = (PROJECT / "docs/checks.md").read_text("utf-8")
    job = yaml.safe_load(re.search(r"(?ms)^scar:\n.*?(?=^```)", page)[0])["scar"]
    env = {"CI_MERGE_REQUEST_PROJECT_URL": (tmp_path / "target").as_uri()}
    env["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] = "main"
    runner = checkout(fork, tmp_path / "runner")
    done = runner.run("bash", "-ec", "\n".join(job["script"][1:]), env=env, check=False)
    assert done.code == 1 and "a.ts:1: error" in done.out
