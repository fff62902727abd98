"""A change of several files is whole or undone, and overwrites only what it read."""

import pytest

from scar_tools.brain import journal
from scar_tools.brain.writing.writer import Writer

ONE, TWO = "brain/lessons/one.md", "brain/lessons/two.md"


@pytest.fixture
def before(repo):
    return {path: repo.lesson(path[-6:-3]).read_bytes() for path in (ONE, TWO)}


def stored(repo):
    files = sorted(repo.path("brain/lessons").glob("*.md"))
    return {f"brain/lessons/{file.name}": file.read_bytes() for file in files}


def kill_a_change(repo, monkeypatch):
    writer = Writer(repo.brain())
    with monkeypatch.context() as patch:
        patch.setattr(journal, "_keep", lambda *_: None)  # so that the journal stays
        with writer.change():
            writer.edit(ONE, {"aliases": ["one"]}, to="brain/lessons/new.md")
            writer.remove(TWO)


def test_the_next_command_undoes_a_killed_change(repo, before, monkeypatch):
    kill_a_change(repo, monkeypatch)
    assert stored(repo) != before
    assert "interrupted" in repo.scar("list", code=0).err
    assert stored(repo) == before
    assert not repo.scar("list").err


def test_a_killed_change_stays_once_a_person_has_built_on_it(repo, before, monkeypatch):
    kill_a_change(repo, monkeypatch)
    repo.write("brain/lessons/new.md", repo.read("brain/lessons/new.md") + "Mine.\n")
    left = stored(repo)
    assert repo.brain().resolve("one") == "new"
    assert stored(repo) == left


def test_a_journal_reaches_nothing_outside_the_brain(repo, before):
    project, code = repo.brain().project, repo.write("app.py", "x")
    journal._keep(project, [journal._Step("app.py", b"y", b"x")])
    repo.brain()
    assert code.read_text() == "x"


def test_a_failed_inner_change_takes_back_only_its_own_writes(repo, before):
    writer = Writer(repo.brain())
    with writer.change():
        writer.edit(ONE, {"action": "Keep this."})
        with pytest.raises(KeyError), writer.change():
            writer.edit(ONE, {"action": "Drop this."})
            writer.remove(TWO)
            raise KeyError
    assert repo.brain().lesson("one").action == "Keep this."
    assert stored(repo)[TWO] == before[TWO]


@pytest.mark.parametrize(
    "write",
    [
        lambda writer: writer.edit(ONE, {"action": "Do the other."}),
        lambda writer: writer.edit(ONE, body="Other."),
        lambda writer: writer.edit(ONE, to="brain/rules/one.md"),
        lambda writer: writer.edit(TWO, {"action": "Do both."}, absorbs=ONE),
    ],
)
def test_a_file_that_changed_since_it_was_read_is_left_alone(repo, before, write):
    brain = repo.brain()
    brain.lesson("one")
    repo.lesson("one", action="Do mine.")
    theirs = stored(repo)
    with pytest.raises(journal.Changed):
        write(Writer(brain))
    assert stored(repo) == theirs


def test_edits_of_different_keys_are_both_kept(repo, before):
    brain = repo.brain()
    brain.lesson("one")
    repo.lesson("one", action="Do mine.")
    Writer(brain).edit(ONE, {"mechanism": "It is late."})
    lesson = repo.brain().lesson("one")
    assert (lesson.action, lesson.mechanism) == ("Do mine.", "It is late.")
