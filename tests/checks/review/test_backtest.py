import pytest

from scar_tools.checks.review.backtest import backtest
from scar_tools.checks.scan.scanner import Scan
from scar_tools.git.repository import Git
from tests.checks.review.story import BAD, GOOD, ID, lesson

FILLER = "".join(f"const line{n} = {n}\n" for n in range(20))


@pytest.fixture
def history(repo):
    lesson(repo)

    def commit(subject, **files):
        for name, text in files.items():
            repo.write(f"{name}.ts", text) if text else (repo.root / f"{name}.ts").unlink()
        return repo.commit(subject)

    return commit


def replay(repo, name=ID, commits=500):
    return backtest(Scan(repo.brain()), Git(str(repo.root)), commits)[name]


def fates(repo, name=ID):
    return {row.subject: row.later for row in replay(repo, name).stopped}


def test_each_commit_is_marked_with_what_became_of_it(repo, history):
    history("stays", a=BAD)
    history("fixed", b=FILLER + BAD)
    history("reverted", c=BAD + GOOD)
    repo.git("revert", "--no-edit", "HEAD")
    history("deleted", d=BAD * 2)
    history("waived", e=f"// scar: allow {ID} wanted\n{BAD}")
    history("rename", b="", f=FILLER + BAD)
    fix = history("fix\n\n\x01looks like a commit\ndiff --git a/x b/x", f=FILLER + GOOD, d="")
    result = replay(repo)
    assert fates(repo) == {
        "stays": "",
        "fixed": "fixed",
        "reverted": "reverted",
        "deleted": "deleted",
    }
    assert result.stopped[2].later_commit == fix and result.stopped[2].places == (("b.ts", 21),)
    assert (result.commits, result.hits, result.waived) == (8, (("a.ts", 1),), 1)
    assert [row.subject for row in replay(repo, commits=4).stopped] == ["deleted"]


def test_a_line_that_still_fires_was_not_fixed(repo, history):
    history("first", a=FILLER + BAD)
    history("reword", a=FILLER + BAD.replace("const", "let"))
    history("move", a=FILLER, b=BAD.replace("const", "let"))
    assert fates(repo) == {"first": ""}
    history("fix", b=GOOD)
    assert set(fates(repo).values()) == {"fixed"}


def test_of_two_equal_lines_only_one_is_fixed(repo, history):
    history("first", a=BAD + FILLER)
    history("second", a=BAD + FILLER + BAD)
    history("fix", a=BAD + FILLER + GOOD)
    assert fates(repo) == {"first": "", "second": "fixed"}


def test_a_parallel_branch_that_never_had_the_line_does_not_fix_it(repo, history):
    history("start", a=FILLER)
    repo.git("branch", "side")
    history("bad", a=FILLER + BAD)
    repo.git("switch", "-q", "side")
    history("side", a=FILLER.replace("line0", "first"))
    repo.git("merge", "-q", "--no-edit", "main")
    assert fates(repo) == {"bad": ""}


def test_an_ast_rule_is_replayed_on_whole_files(repo, history):
    repo.lesson("eval", signature={"kind": "ast", "language": "ts", "pattern": "eval($X)"})
    history("comment", a="/*\n*/\n")
    history("in a comment", a="/*\neval(x)\n*/\n")
    history("real", b="eval(\n  x\n)\n")
    history("fix", b="parse(\n  x\n)\n")
    assert fates(repo, "eval") == {"real": "fixed"}


def test_a_history_longer_than_one_read(repo, history):
    for n in range(3):
        history(f"big {n}", **{f"file{n}": f"// {n}\n" * 20000 + BAD})
    assert [row.places[0].line for row in replay(repo).stopped] == [20001] * 3


def test_a_line_that_a_merge_dropped_counts_as_fixed(repo, history):
    history("start", a=FILLER)
    repo.git("switch", "-qc", "side")
    history("bad", a=FILLER + BAD)
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "--no-ff", "-s", "ours", "side")
    assert [(row.later, row.later_commit) for row in replay(repo).stopped] == [("fixed", "")]


@pytest.mark.parametrize(("fixed", "replayed"), [(True, 8), (False, 4)])
def test_it_reaches_back_past_the_oldest_record(repo, history, monkeypatch, fixed, replayed):
    monkeypatch.setattr("scar_tools.checks.review.backtest.COMMITS", 2)
    lesson(repo, records=[repo.record("incident", date="2020-07-01")])
    for month in range(1, 9):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-0{month}-15T12:00:00Z")
        history(f"Month {month}", day=GOOD if month == 1 or (fixed and month == 8) else BAD)
    result = replay(repo, commits=None)
    assert result.commits == replayed
    assert [(row.subject, row.later) for row in result.stopped] == [("Month 2", "fixed")] * fixed
