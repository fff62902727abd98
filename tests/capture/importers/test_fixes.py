import pytest

from tests.capture.importers.samples import ERRORS, FIXED, fixed_bug
from tests.support import Repo

PATH = "docs/solutions/day.md"


def test_plain_import_counts_and_with_fixes_cites(repo):
    commit = fixed_bug(repo, {PATH: FIXED})
    assert "1 lesson could cite a fix commit" in repo.scar("import", "docs", code=0).out
    plan = repo.json("import", "docs", "--with-fixes", "--dry-run")
    assert not repo.brain().records
    report = repo.json("import", "docs", "--with-fixes")
    (row,) = report["fixes"]
    assert report == plan and row["commit"] == commit
    record = repo.brain().record(row["record"])
    assert record.complete and "-today = utcnow().date()" in record.body
    assert repo.brain().lesson("day").records == (record.id,)
    again = repo.json("import", "docs", "--with-fixes")
    assert again["fixes"] == again["created"] == []


def test_the_citation_outlives_a_change_of_source_or_scope_and_allows_publishing(repo):
    fixed_bug(repo, {PATH: FIXED})
    (row,) = repo.json("import", "docs", "--with-fixes", "--public")["fixes"]
    repo.write(PATH, FIXED + "\nMore.\n")
    assert len(repo.json("import", "docs", "--public", "--scope", "one")["updated"]) == 1
    lesson = repo.brain().lesson("day")
    assert lesson.public and lesson.records == (row["record"],)
    assert repo.codes("check") == []


def test_the_lines_that_the_lesson_mentions_get_into_a_full_extract(repo):
    others = {f"src/{n}.py": "".join(f"x = {k}\n" for k in range(50)) for n in range(8)}
    others["src/z.py"] = "y = 1\n" * 40 + "local_day()\n"
    for name in others:
        repo.write(name, "old = 0\n" * 4)
    fixed_bug(repo, {PATH: FIXED + "See `local_day`.\n", **others})
    (row,) = repo.json("import", "docs", "--with-fixes")["fixes"]
    assert "+local_day()" in repo.brain().record(row["record"]).body


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ({f"src/{n}.py": "x = 1\n" for n in range(21)}, "Fix the local date"),
        ({"src/big.py": "x = 1\n" * 700}, "Fix the local date"),
        ({f"docs/solutions/{n}.md": FIXED + str(n) for n in range(3)}, "Fix the local date"),
        ({}, "feat: add a calendar"),
        ({}, "Fix the logo"),
    ],
)
def test_a_sweeping_or_unrelated_commit_is_no_evidence(repo, others, message):
    fixed_bug(repo, {PATH: FIXED, **others}, message)
    assert repo.json("import", "docs", "--with-fixes")["fixes"] == []


@pytest.mark.parametrize(
    ("words", "linked"),
    [("Fixed in {}.", True), ("Fixed by PR #7.", True), ("Introduced in {}.", False)],
)
def test_a_later_lesson_may_name_its_fix(repo, tmp_path, words, linked):
    source = Repo(tmp_path / "source")
    commit = fixed_bug(source, {}, "Use the local date (#7)")
    source.write(PATH, FIXED + words.format(commit[:20]))
    source.commit("Write it up")
    rows = repo.json("import", source.root, "--with-fixes")["fixes"]
    assert [row["commit"] for row in rows] == [commit] * linked


def test_a_moved_lesson_keeps_the_commit_that_it_arrived_in(repo):
    commit = fixed_bug(repo, {PATH: FIXED})
    repo.git("mv", PATH, "docs/solutions/däy.md")
    repo.commit("Move it")
    assert [row["commit"] for row in repo.json("import", "docs")["fixes"]] == [commit]


def test_an_entrys_own_record_and_its_fix_are_one_incident(repo):
    first, _, _ = ERRORS.partition("---")
    entry = first.replace("### Error", "### Root cause\nA long lock in day.py.\n\n### Error")
    repo.write(".learnings/ERRORS.md", "# Errors\n")
    fixed_bug(repo, {".learnings/ERRORS.md": entry})
    (row,) = repo.json("import", ".learnings", "--with-fixes")["fixes"]
    assert len(repo.brain().lesson(row["id"]).records) == 2
    assert repo.brain().evidence(row["id"]).recurrence == 1
    repo.write(".learnings/ERRORS.md", entry.replace("high", "low"))
    assert repo.json("import", ".learnings")["updated"]
    assert repo.brain().evidence(row["id"]).recurrence == 1


def test_a_lesson_that_shares_a_name_with_its_new_fix_record_needs_a_yes(repo):
    fixed_bug(repo, {PATH: FIXED + "See `tenant_ledger`.\n", "src/a.py": "tenant_ledger = 1\n"})
    assert "tenant_ledger" in repo.scar("import", "docs", "--with-fixes", "--public", code=0).err
    assert not repo.brain().lesson("day").public
    repo.scar("import", "docs", "--public", "--yes", code=0)
    assert repo.brain().lesson("day").public


def test_the_preview_knows_the_record_of_a_fix_before_anything_is_written(repo):
    fixed_bug(repo, {PATH: FIXED + "See `tenant_ledger`.\n", "src/a.py": "tenant_ledger = 1\n"})
    plan = repo.json("import", "docs", "--with-fixes", "--public", "--dry-run")
    (fix,) = plan["fixes"]
    shared = {"id": "day", "kind": "identifier", "text": "tenant_ledger", "record": fix["record"]}
    assert shared in plan["shared"] and not repo.brain().lessons
    assert repo.json("import", "docs", "--with-fixes", "--public", "--yes") == plan


def second_lesson(repo, commit, more=""):
    text = "---\ntitle: Bookings end early\nproblem_type: bug\n---\n"
    repo.write("docs/solutions/end.md", f"{text}Fixed in {commit}. {more}\n")


def test_a_lesson_is_compared_with_the_record_that_its_fix_has_already(repo):
    commit = fixed_bug(repo, {PATH: FIXED})
    repo.scar("import", "docs", "--with-fixes", code=0)
    (record,) = repo.records()
    repo.write(record.path, repo.read(record.path).replace("title: ", "title: tenant_ledger ", 1))
    second_lesson(repo, commit, "See `tenant_ledger`.")
    repo.scar("import", "docs", "--with-fixes", "--public", code=0)
    assert not repo.brain().lesson("end").public


def test_a_fix_keeps_its_one_record_when_an_import_changes_its_scope(repo):
    commit = fixed_bug(repo, {PATH: FIXED})
    repo.scar("import", "docs", "--with-fixes", code=0)
    second_lesson(repo, commit)
    repo.scar("import", "docs", "--with-fixes", "--scope", "one", code=0)
    (record,) = repo.records()
    assert repo.brain().lesson("end").records == (record.id,)
