import shutil

import pytest

from scar_tools.brain.attachments import Attachment, write_attachments
from tests.agents.test_teach_tool import LESSON, call
from tests.support import Repo

LINES = "".join(f"line {number}\n" for number in range(30))


class Code(Repo):
    """A repository whose commits are an hour apart, unless they are told otherwise."""

    clock = 1_767_225_600  # 2026-01-01

    def change(self, message, text=None, path="app.py", days=0):
        self.clock += 3600 + days * 86400
        self.write(path, f"{message} at {self.clock}\n" if text is None else text)
        date = f"{self.clock} +0000"
        self.git("add", "-A")
        self.git(
            "commit", "-qm", message, env={"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        )
        return self.git("rev-parse", "HEAD").out.strip()


@pytest.fixture
def code(tmp_path):
    code = Code(tmp_path / "code")
    code.change("Start", LINES)
    return code


def found(repo, code, *flags):
    return repo.json("harvest", "--repo", code.root, *flags, code=0)["created"]


def test_a_revert_is_filed_once_with_both_commits_its_files_and_its_reason(repo, code):
    target = code.change("Cache prices", path="prices é.py")
    code.git("revert", "--no-commit", target)
    reason = "Prices went stale.\n\nSigned-off-by: A <a@example.com>"
    revert = code.commit(f'Revert "Cache prices"\n\nThis reverts commit {target}.\n\n{reason}')
    assert len(found(repo, code, "--dry-run")) == 1 and not repo.brain().tree.files(
        ".scar/local/inbox"
    )
    (item,) = found(repo, code)
    assert (item["commit"], item["target"], item["files"]) == (revert, target, ["prices é.py"])
    assert item["reason"] == "Prices went stale."
    (path,) = repo.brain().tree.files(".scar/local/inbox")
    assert all(part in repo.read(path) for part in (revert, target, "prices é.py", "went stale"))
    assert repo.codes("check") == []
    code.git("commit", "-q", "--amend", "--no-edit", env={"GIT_COMMITTER_DATE": "1900000000 +0000"})
    assert found(repo, code) == [] and len(repo.brain().tree.files(".scar/local/inbox")) == 1


def test_every_spelling_is_found_and_a_feature_called_revert_is_not(repo, code):
    reverts = [
        'Revert "Add one"',
        'Revert "Add two" (#12)',
        "revert(ui): drop the sticky header",
        "Revert D123: Add three",
        'Back out "Add four"',
        "fix(db): revert the driver upgrade",
        'Revert "Never in this history"\n\nThis reverts commit 0123456789abcdef.',
    ]
    features = [
        "Add a revert button",
        "Revert button is now red",
        "feat: revert dialog asks first",
        "fix: empty selection reverts to home",
        "Undo stack for the editor",
        "Squashed (#3)\n\n* Revert x\n\nThis reverts commit 0123456789abcdef.",
    ]
    added = [code.change(f"Add {name}") for name in ("one", "two", "three", "four")]
    for number, message in enumerate(reverts + features):
        code.change(message, path=f"{number}.py")
    items = found(repo, code)
    assert [item["subject"] for item in items] == [message.split("\n")[0] for message in reverts]
    assert [item["target"] for item in items][:6] == [*added[:2], "", *added[2:], ""]
    assert {item["reason"] for item in items} == {""}


@pytest.mark.parametrize(
    "undoing",
    [
        'Reapply "Cache prices"',
        'Revert "Revert "Cache prices""',
        'Back out "Revert D1: Cache prices"',
        "Second try\n\nThis reverts commit {}.",
    ],
)
def test_a_revert_that_was_undone_is_skipped(repo, code, undoing):
    code.change("Cache prices")
    revert = code.change('Revert "Cache prices"')
    code.change(undoing.format(revert))
    result = repo.json("harvest", "--repo", code.root)
    assert result["created"] == [] and [row["commit"] for row in result["skipped"]] == [revert]


def test_a_change_that_is_reverted_again_is_filed_once(repo, code):
    for message in ("Cache", 'Revert "Cache"', 'Reapply "Cache"', 'Revert "Reapply "Cache""'):
        last = code.change(message)
    assert [item["commit"] for item in found(repo, code)] == [last]


def test_content_shows_what_was_reverted_and_what_came_back(repo, code):
    target = code.change("Cache prices", "cached\n")
    code.change("Roll back caching", LINES)
    assert [item["target"] for item in found(repo, code, "--dry-run")] == [target]
    code.change("Cache prices after all", "cached\n")
    assert found(repo, code) == []


@pytest.mark.parametrize(
    ("message", "line", "days", "filed"),
    [
        ("Fix the total", "line 5 total", 0, True),
        ("fix(cart): round once", "line 5 total", 1, True),
        ("Fix the header", "line 20", 0, False),
        ("Fix the total", "line 5 total", 30, False),
        ("Fix a typo", "line 5 total", 0, False),
        ("Extend the total", "line 5 total", 0, False),
        ("Guard the header\n\nFixes: {} (total)", "line 20", 30, True),
        ("Guard the header\n\nA regression from #7.", "line 20", 30, True),
        ("Guard the header\n\nFixes #7", "line 20", 30, False),
    ],
)
def test_a_fix_names_a_recent_commit_or_rewrites_its_lines(repo, code, message, line, days, filed):
    faulty = LINES.replace("line 5", "line 5 total")
    target = code.change("Add the total (#7)", faulty)
    code.change(message.format(target[:12]), faulty.replace(line, "mended"), days=days)
    assert [(i["kind"], i["target"]) for i in found(repo, code)] == [("fix", target)] * filed


def test_since_takes_a_date_an_age_or_a_revision(repo, code):
    old = code.change("Add old")
    code.change('Revert "Add something"')
    code.git("tag", "v1")
    code.change(f'Revert "Add old"\n\nThis reverts commit {old}.', days=200)
    for since in ("1 March 2026", "v1"):
        (item,) = found(repo, code, "--dry-run", "--since", since)
        assert item["target_subject"] == "Add old"
    assert len(found(repo, code, "--dry-run", "--since", "50 years ago")) == 2
    refused = repo.scar("harvest", "--repo", code.root, "--since", "soonish", code=2)
    assert "--since `soonish`" in refused.err


def test_the_brains_own_history_and_no_history(repo, tmp_path):
    assert "nothing new" in repo.scar("harvest", "--repo", Repo(tmp_path / "new").root, code=0).out
    assert "not a folder" in repo.scar("harvest", "--repo", "missing", code=2).err
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    repo.commit(f'Revert "Use {token}"\n\n<<<<<<< {token}')
    result = repo.scar("harvest", code=0)
    (path,) = repo.brain().tree.files(".scar/local/inbox")
    assert "Filed 1 revert" in result.out and token not in result.out + repo.read(path)


def test_an_attached_repository_gives_its_scope(repo, code):
    code.change('Revert "Add one"')
    write_attachments([Attachment(str(code.root), str(repo.root), "shop")])
    found(repo, code)
    (path,) = repo.brain().tree.files(".scar/local/inbox")
    assert "scope: shop" in repo.read(path)


ACCOUNT = ("--cause", "Empty input was passed through.", "--fix", "Return nothing.")


def fix_with_test(code, message, faulty="line 5"):
    code.write("tests/test_app.py", f"def test_{code.clock}(): ...\n")
    return code.change(message, code.read("app.py").replace(f"{faulty}\n", "mended\n"), days=200)


@pytest.mark.parametrize(
    ("message", "filed"),
    [
        ("Fix the empty total", True),
        ("Fix the empty total and add a regression test", True),
        ("Guard the empty total\n\nWith a regression test.", True),
        ("Fix the tests", False),
        ("Extend the total", False),
    ],
)
def test_a_fix_of_old_code_counts_if_it_comes_with_a_test(repo, code, message, filed):
    fix = fix_with_test(code, message)
    assert [item["commit"] for item in found(repo, code)] == [fix] * filed


@pytest.mark.parametrize("kept", [1, 20])
def test_the_diff_reaches_the_record_and_the_printed_key_is_no_commit(
    repo, code, kept, monkeypatch
):
    monkeypatch.setattr("scar_tools.capture.harvest.harvester._MOST_DIFFS", kept)
    fix = fix_with_test(code, "Fix the empty total")
    fix_with_test(code, "Fix the header", "line 25")
    key = repo.scar("harvest", "--repo", code.root, code=0).out.split()[0]
    assert key.startswith("item_") and key in repo.scar("inbox", code=0).out
    assert "-line 5\n+mended" in repo.scar("inbox", "show", key.removeprefix("item_")).out
    if kept > 1:
        shutil.rmtree(code.root)
    record = repo.read(repo.json("inbox", "accept", key, *ACCOUNT)["path"])
    assert record.count("-line 5\n+mended") == 1 and f"commit {fix}" in record


@pytest.mark.parametrize("how", ["harvest", "released harvest", "other words"])
def test_a_fix_that_a_teammate_recorded_is_not_filed_again(repo, code, how):
    fix = fix_with_test(code, "Fix the empty total")
    if how == "released harvest":
        happened = f"- Commit: {fix[:12]}\n- Fixes: a commit not identified"
        repo.scar("record", "--title", "Total", "--happened", happened, *ACCOUNT, code=0)
    else:
        repo.json("inbox", "accept", found(repo, code)[0]["key"], *ACCOUNT)
        shutil.rmtree(repo.brain().project.location(".scar/local/inbox"))
    if how == "other words":
        code.git("commit", "-q", "--amend", "--reset-author", "-m", "Fix totals (#9)")
    result = repo.json("harvest", "--repo", code.root)
    assert (len(result["created"]), len(result["unchanged"])) == (0, 1)


def test_a_partial_clone_gets_a_warning(repo, code, tmp_path):
    fix_with_test(code, "Fix the empty total")
    code.git("config", "uploadpack.allowFilter", "true")
    code.git("clone", "-qn", "--filter=blob:none", code.root.as_uri(), str(tmp_path / "part"))
    result = repo.scar("harvest", "--repo", tmp_path / "part", code=0)
    assert "this clone is partial" in result.err and "1 fix" in result.out


def test_unrelated_reverts_do_not_share_a_brief(repo, code):
    causes = {"Cache sessions": "Logins survived.", "Batch emails": "The relay throttles bursts."}
    for subject in causes:
        code.change(subject, path=f"src/{subject[0]}.py")
        code.git("revert", "--no-edit", "HEAD")
    for item in found(repo, code):
        cause = causes[item["target_subject"]]
        repo.json("inbox", "accept", item["key"], "--cause", cause, "--fix", cause)
    assert [len(brief["records"]) for brief in repo.json("distill")["briefs"]] == [1, 1]


@pytest.mark.parametrize("harvest_first", [True, False])
def test_teaching_a_fix_leaves_no_item_for_it(repo, harvest_first):
    repo.write("app.py", LINES)
    repo.commit("Start")
    repo.write("app.py", LINES.replace("line 5", "mended"))
    repo.commit("Fix the empty total")
    if harvest_first:
        assert repo.json("harvest")["created"]
    call(repo, **LESSON, commit="HEAD")
    assert repo.json("harvest")["created"] == [] == repo.json("inbox")["items"]


def test_security_fixes_are_filed_once_and_bumps_are_not(repo, code):
    code.git("switch", "-qc", "private")
    code.change("Refuse hosts that only end alike", path="hosts.py")
    code.git("switch", "-q", "main")
    code.git("merge", "-q", "--no-ff", "-m", "Merge commit from fork", "private")
    merge = code.git("rev-parse", "HEAD").out.strip()
    named = code.change("Limit the parts of a form\n\nSee CVE-2026-12345.", path="forms.py")
    code.change("Bump yaml from 5.3 to 5.4\n\nFixes CVE-2026-11111.", path="setup.py")
    code.change("Describe CVE-2026-12345", path="docs/security.md")
    items = {item["commit"]: item for item in found(repo, code)}
    assert items.keys() == {merge, named} and found(repo, code) == []
    assert items[merge]["subject"] == "Merge commit from fork: Refuse hosts that only end alike"
    assert items[merge]["files"] == ["hosts.py"]
    assert {item["commit"] for item in repo.json("inbox")["items"]} == {merge, named}
    assert f"commit {merge[:10]}" in repo.scar("inbox").out


PARTS = ("--mechanism", "Two callers share it.", "--action", "Make one for each caller.")
PARTS += ("--title", "A shared pool mixes up mail", "--trigger", "send mail, share a pool")


@pytest.mark.parametrize("named", [("item_{}",), ("--commit", "item_{}"), ("--commit", "{}")])
def test_teach_takes_a_harvested_items_key(code, named):
    code.with_brain().commit()
    code.git("revert", "--no-edit", code.change("Share a pool", "pool = shared_pool()\n"))
    (item,) = code.json("harvest")["created"]
    code.scar("teach", *(word.format(item["key"]) for word in named), *PARTS, code=0)
    (record,) = code.records()
    assert f"commit {item['commit']}" in record.body and code.json("inbox")["items"] == []
    assert [lesson.records for lesson in code.brain().all_lessons()] == [(record.id,)]


def test_teach_takes_an_item_with_no_commit_and_refuses_an_unknown_key(repo):
    key = repo.json("inbox", "add", "Mail went to the wrong people under load")["key"]
    assert "no inbox item" in repo.scar("teach", "item_0000", *PARTS, code=1).err
    repo.scar("teach", key, *PARTS, code=0)
    (record,) = repo.records()
    assert "wrong people" in record.happened and repo.json("inbox")["items"] == []


def test_a_first_run_counts_a_copied_commit_as_skipped_and_not_as_filed(repo, code):
    for text in ("one\n", "two\n"):
        code.clock = Code.clock + 3600
        code.change('Revert "Cache prices"', text)
    done = repo.json("harvest", "--repo", code.root, "--dry-run", code=0)
    assert (len(done["created"]), done["unchanged"]) == (1, [])
    assert [row["reason"] for row in done["skipped"]] == ["a copy of another commit"]
