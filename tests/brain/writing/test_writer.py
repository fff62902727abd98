"""The write path: edits touch only their own lines, and nothing is lost."""

import errno
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import edited, render
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer
from scar_tools.errors import Refusal, ScarError

PATH = "brain/lessons/a.md"
FIELDS = {"title": "T", "origin": "manual", "action": "Do.", "triggers": ["a", "b"]}


@given(st.text(min_size=1), st.lists(st.text(min_size=1), min_size=1, max_size=4))
def test_any_value_reads_back_as_written(text, items):
    fields = {"title": text, "tags": items, "signature": {"pattern": text, "fires_on": items}}
    assert frontmatter.parse(render(fields, "Body")).native() == fields


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("A:  x  # why\nb: y\n", {"a": "z"}, "A:  z  # why\nb: y\n"),
        ('é: "é"\na: "x"\n', {"a": "z"}, 'é: "é"\na: "z"\n'),
        ("a: x\n# last\n", {"b": "y: z"}, "a: x\n# last\nb: 'y: z'\n"),
        ("a: x\nb:\n  - 1\n  - 2\n# keep\nc: z\n", {"b": None}, "a: x\n# keep\nc: z\n"),
        (
            "a:\n- x  # one\n# keep\nb: y\n",
            {"a": ["x", "z"]},
            "a:\n- x  # one\n- z\n# keep\nb: y\n",
        ),
        ("a: [ x ]  # one\n", {"a": ["x", "p, q"]}, "a: [ x, 'p, q' ]  # one\n"),
        ("a: x, z\n", {"a": ["x", "z", "w"]}, "a: [x, z, w]\n"),
        ("a: >\n  long\n  text\nb: y\n", {"a": "z"}, "a: z\nb: y\n"),
        ("a:\nb: y\n", {"a": ["z"]}, "a: [z]\nb: y\n"),
        ("  a: x\n", {"b": "z"}, "  a: x\n  b: z\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_changes_only_its_own_lines(before, changes, after, newline):
    before, after = (
        f"\n---\n{text}---\na: body".replace("\n", newline) for text in (before, after)
    )
    assert edited(before, changes) == after


def test_an_edit_that_would_damage_another_key_is_refused():
    with pytest.raises(Refusal, match="by hand"):
        edited("---\n{a: x, b: y}\n---\n", {"a": None})


def test_an_edit_keeps_permissions_and_old_faults_but_adds_none(repo):
    repo.lesson("a", action=None).chmod(0o640)
    mode = (repo.root / PATH).stat().st_mode
    Writer(repo.brain()).edit(PATH, extend={"tags": ["x"]})
    assert (repo.root / PATH).stat().st_mode == mode
    before = repo.read(PATH)
    with pytest.raises(Rejected, match=r"lint\.unknown-record"):
        Writer(repo.brain()).edit(PATH, extend={"records": ["made-up"]})
    assert repo.read(PATH) == before and "tags: [x]" in before


def test_making_a_leaking_lesson_public_is_refused(repo):
    repo.lesson("a", body="At Zorvane", visibility="private")
    with pytest.raises(Rejected, match=r"leak\.term"):
        Writer(repo.brain()).edit(PATH, {"visibility": "public"})


def test_a_writer_knows_the_terms_of_a_record_that_it_has_just_written(repo):
    writer = Writer(repo.brain())
    writer.add_lesson(FIELDS | {"visibility": "public"})
    writer.add_record({"title": "R", "private_terms": ["Quillmarsh"]}, "")
    with pytest.raises(Rejected, match=r"leak\.term"):
        writer.add_lesson(FIELDS | {"visibility": "public"}, "At Quillmarsh")


def test_a_move_never_overwrites(repo):
    repo.lesson("a")
    other = repo.write("brain/rules/a.md", "mine")
    with pytest.raises(Refusal, match="exists already"):
        Writer(repo.brain()).edit(PATH, to="brain/rules/a.md")
    assert other.read_text() == "mine" and (repo.root / PATH).exists()


def test_a_public_repository_keeps_private_lessons_local_until_published(repo):
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    writer = Writer(repo.brain())
    draft = writer.add_lesson(FIELDS | {"visibility": "private"})
    assert draft.path == ".scar/local/lessons/t.md" and "t" in repo.brain().lessons
    assert ".scar" not in repo.git("status", "--porcelain").out
    assert writer.edit(draft.path, {"visibility": "public"}).path == "brain/lessons/t.md"
    assert not (repo.root / draft.path).exists()
    record = writer.add_record({"title": "R"}, "At Zorvane")
    with pytest.raises(Rejected, match=r"leak\.term"):
        writer.edit(record.path, to="brain/records/r.md")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_nothing_is_written_through_a_linked_folder(repo):
    (repo.root / "site").mkdir()
    (repo.root / "brain/records").symlink_to("../site")
    with pytest.raises(ScarError, match="symbolic link"):
        Writer(repo.brain()).add_record({"title": "R"}, "")
    assert not list((repo.root / "site").iterdir())


def test_a_full_disk_is_named_and_leaves_the_old_file(repo, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = repo.lesson("a", confidence="high").read_bytes()
    repo.scar("check")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left on device" in repo.scar("cap", code=2).err
    assert (repo.root / PATH).read_bytes() == before
    assert not list(repo.root.rglob("*.scar-tmp"))


def test_a_kill_in_mid_write_leaves_the_old_file_and_nothing_for_git(repo):
    repo.lesson("a", confidence="high")
    repo.commit()
    repo.scar("check")
    program = "import os; os.fsync = os._exit; from scar_tools.cli.main import main; main(['cap'])"
    assert repo.run(sys.executable, "-c", program, check=False).out == ""
    assert list(repo.root.glob(".git/scar/tmp/*.scar-tmp"))
    assert repo.git("status", "--porcelain").out == ""
    assert "lowered" in repo.scar("cap").out


def test_edits_made_at_once_all_survive(repo):
    repo.lesson("a")
    program = (
        "import sys; from scar_tools.brain import brain, project\n"
        "from scar_tools.brain.writing import writer\n"
        "own = writer.Writer(brain.Brain(project.find_project()))\n"
        f"own.edit('{PATH}', extend={{'tags': sys.argv[1:]}})"
    )
    tags = [f"t{n}" for n in range(6)]
    running = [
        subprocess.Popen([sys.executable, "-c", program, tag], cwd=repo.root) for tag in tags
    ]
    assert [process.wait() for process in running] == [0] * 6
    assert sorted(repo.brain().lesson("a").tags) == tags


def test_two_writers_with_one_title_both_keep_their_lesson(repo):
    fields = {"title": "Same", "visibility": "private", "origin": "manual", "triggers": ["a", "b"]}
    writers = [Writer(repo.brain()), Writer(repo.brain())]
    assert not any(writer.is_taken("same") for writer in writers)
    for writer, action in zip(writers, ("One.", "Two."), strict=True):
        writer.add_lesson(fields | {"action": action})
    assert sorted(lesson.action for lesson in repo.brain().all_lessons()) == ["One.", "Two."]
