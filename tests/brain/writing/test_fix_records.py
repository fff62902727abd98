import pytest

from scar_tools.brain.formats.change import read_changes
from scar_tools.brain.writing.fix_records import read_fix, recorded_fixes
from scar_tools.brain.writing.records import record_incident
from scar_tools.brain.writing.writer import Writer
from scar_tools.errors import ScarError
from tests.support import Repo

BEFORE = "import io\n\n\ndef decode(content):\n    return [content]\n"
AFTER = BEFORE.replace("[content]", "[content] if content else []")


@pytest.fixture
def fixed(repo):
    repo.write("src/chunks.py", BEFORE)
    repo.commit("Add the chunker")
    repo.write("src/chunks.py", AFTER)
    repo.write("tests/test_chunks.py", "def test_empty():\n    assert decode('') == []\n")
    repo.write("CHANGES.md", "- No empty chunks.\n")
    repo.commit("Never yield an empty chunk\n\nIt ended the stream.\n\nSigned-off-by: A <a@b.c>")
    return repo


def read(repo, revision="HEAD", **options):
    return read_fix(repo.brain().project, revision, **options)


def stored(repo, fix, **words):
    written = record_incident(Writer(repo.brain()), fix.account(**words))
    return repo.brain().record(written.id)


def test_a_record_keeps_the_message_the_files_the_code_and_its_origin(fixed):
    fix = read(fixed)
    record = stored(fixed, fix, cause="Empty input was passed through.")
    assert record.complete
    assert (record.title, record.happened) == ("Never yield an empty chunk", "It ended the stream.")
    (change,) = read_changes(record.body)
    assert change == fix.change
    assert change.files == ("src/chunks.py", "tests/test_chunks.py", "CHANGES.md")
    assert change.introduced_by.endswith(" Add the chunker")
    assert [hunk.changed("-") for hunk in change.hunks] == [["    return [content]"]]
    assert recorded_fixes(fixed.brain())[change.identities[0]] == [record.id]


def test_spaces_that_an_editor_adds_leave_the_fix_readable(fixed):
    fix = read(fixed)
    (change,) = read_changes(
        fix.account().body.replace("\n", "  \n").replace("```diff", "``` diff")
    )
    assert (change[:5], change.hunks[0].path) == (fix.change[:5], "src/chunks.py")


def test_one_fix_is_one_incident_after_a_rebase_and_in_other_words(fixed):
    first = stored(fixed, read(fixed), cause="Empty input was passed through.")
    fixed.git("switch", "-qc", "other", "HEAD~")
    fixed.write("src/chunks.py", "import os\n" + BEFORE)
    fixed.commit("Import more")
    fixed.write("src/chunks.py", "import os\n" + AFTER)
    fixed.commit("Downloads were cut short")
    second = stored(fixed, read(fixed), cause="Consumers saw a terminator.", incident="outage-7")
    fixed.lesson("chunks", records=[first.id, second.id])
    assert fixed.brain().evidence("chunks").recurrence == 1


def test_a_fix_is_known_after_a_conflict_changed_its_lines(fixed):
    before = read(fixed).change.identities
    fixed.write("src/chunks.py", AFTER.replace("else []", "else list()"))
    fixed.git("commit", "-qa", "--amend", "--no-edit")
    after = read(fixed).change.identities
    assert (before[0] == after[0], before[1] == after[1]) == (False, True)


def test_the_same_lines_in_another_file_are_another_fix(fixed):
    first = read(fixed).change.identities
    fixed.write("src/text.py", BEFORE)
    fixed.commit()
    fixed.write("src/text.py", AFTER)
    fixed.commit("Never yield an empty chunk")
    assert not set(first) & set(read(fixed).change.identities)


def test_the_same_repair_of_another_place_in_one_file_is_another_fix(repo, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2026-02-14T09:00:00Z")
    for text in (BEFORE * 2, AFTER + BEFORE, AFTER * 2):
        repo.write("chunks.py", text)
        repo.commit("Fix it")
    assert not set(read(repo, "HEAD~").change.identities) & set(read(repo).change.identities)


def test_a_partial_clone_can_record_a_fix(fixed, tmp_path):
    fixed.git("config", "uploadpack.allowFilter", "true")
    fixed.git("clone", "-q", "--filter=blob:none", fixed.root.as_uri(), str(tmp_path / "partial"))
    assert read(Repo(tmp_path / "partial")).change.hunks == read(fixed).change.hunks


def test_a_merge_is_the_fix_that_it_brought_in(fixed):
    fix = read(fixed)
    fixed.git("switch", "-qc", "trunk", "HEAD~")
    fixed.git("merge", "-q", "--no-ff", "--no-edit", "main")
    merged = read(fixed)
    assert (merged.title, merged.change.hunks) == (fix.title, fix.change.hunks)
    assert merged.change.identities[0] == fix.change.identities[0]


def test_a_first_commit_and_a_rename_are_read(fixed):
    first = read(fixed, "HEAD~").change
    assert (first.introduced_by, "src/chunks.py" in first.files) == ("", True)
    fixed.git("mv", "src/chunks.py", "src/é [1].py")
    fixed.write("src/é [1].py", AFTER.replace("import io", "import os"))
    fixed.commit()
    change = read(fixed).change
    assert [(h.path, h.changed("+")) for h in change.hunks] == [("src/é [1].py", ["import os"])]
    assert change.introduced_by.endswith("Add the chunker")


def test_a_huge_commit_is_bounded_and_keeps_what_is_wanted(repo):
    for value in ("old", "new"):
        for number in range(30):
            repo.write(f"m{number}.py", "".join(f"v{n} = {value}({number})\n" for n in range(200)))
        repo.commit()
    change = read(repo, wanted=lambda hunk: "-v150 = old(29)" in hunk.rows).change
    rows = [row for hunk in change.hunks for row in hunk.rows]
    assert len(rows) <= 660
    assert {"-v150 = old(29)", "+v150 = new(29)"} <= set(rows)
    assert (
        change.left_out
        == f"{12_000 - sum(row[0] != ' ' for row in rows):,} changed lines, 10 file names"
    )


def test_credentials_stay_out_of_the_extract(repo):
    key_line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 2
    repo.write("db.py", f'password = "hunter2"\nKEY = """\n{key_line}\n"""\n```\n')
    repo.write(".env", "DB=swordfish\n")
    repo.commit()
    repo.write("db.py", f'password = load()\nKEY = """\n{key_line}\n"""\n```\n')
    repo.write(".env", "DB=marlin\n")
    repo.commit()
    record = stored(repo, read(repo), cause="It was written in the code.")
    assert not [word for word in ("hunter2", "MIIE", "swordfish", "marlin") if word in record.body]
    assert read_changes(record.body)[0].hunks[0].rows[::5] == ('-password = "REDACTED"', " ```")


def test_a_shallow_clone_says_what_it_lacks(fixed, tmp_path):
    fixed.write("src/chunks.py", AFTER.replace("import io", "import os"))
    fixed.commit()
    fixed.git("clone", "-q", "--depth=2", fixed.root.as_uri(), str(tmp_path / "shallow"))
    clone = Repo(tmp_path / "shallow")
    assert read(clone).change.introduced_by == ""
    with pytest.raises(ScarError, match="shallow clone lacks the code before"):
        read(clone, "HEAD~")


@pytest.mark.parametrize("revision", ["nothing", "--all", "HEAD~..HEAD", "HEAD:src", ""])
def test_what_is_not_one_commit_is_an_error(fixed, revision):
    with pytest.raises(ScarError, match="knows no commit"):
        read(fixed, revision)
