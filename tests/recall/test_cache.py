import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scar_tools.brain import cache
from scar_tools.brain.brain import Brain
from scar_tools.recall import update
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.work import ChangedFile, Work
from tests.recall.lessons import LESSONS, ROLLOVER, ids


def database(repo):
    return Path(repo.brain().cache.file("recall.sqlite"))


@pytest.fixture
def analysed(monkeypatch):
    """The ids of the lessons that were indexed."""
    seen, analyse = [], update.analyse
    monkeypatch.setattr(update, "analyse", lambda lesson: seen.append(lesson.id) or analyse(lesson))
    # A file written within the last clock tick is read again, which would blur the counts.
    monkeypatch.setattr("scar_tools.brain.trees.time.time_ns", lambda: 1 << 62)
    return seen


def test_only_a_changed_lesson_is_indexed_again(five, analysed):
    ids(five, "mojibake")
    analysed.clear()
    five.outcome("index-lock", "help")
    five.lesson("csv-accents", **LESSONS["csv-accents"] | {"triggers": ["tofu boxes", "glyphs"]})
    assert (ids(five, "mojibake"), ids(five, "tofu")) == ([], ["csv-accents"])
    assert analysed == ["csv-accents"]


def test_another_version_starts_its_own_index(five, analysed, monkeypatch):
    ids(five, "mojibake")
    monkeypatch.setattr(cache, "_code_stamp", lambda: 1)
    assert ids(five, "mojibake") == ["csv-accents"]
    assert len(analysed) == 2 * len(LESSONS)


def test_an_edit_that_keeps_size_and_time_is_noticed(five):
    path = five.root / "brain/lessons/csv-accents.md"
    os.utime(path, (1, 1))
    ids(five, "mojibake")
    path.write_bytes(path.read_bytes().replace(b"mojibake", b"gibberis"))
    os.utime(path, (1, 1))
    assert ids(five, "mojibake") == []


def test_a_branch_switch_is_noticed(five):
    five.commit()
    five.git("switch", "-qc", "other")
    five.git("rm", "-q", "brain/lessons/csv-accents.md")
    five.commit()
    assert ids(five, "mojibake") == []
    five.git("switch", "-q", "main")
    assert ids(five, "mojibake") == ["csv-accents"]


def test_a_long_lived_recaller_sees_lessons_outcomes_and_settings_change(five):
    recaller = Recaller(five.brain())
    assert recaller.recall("quokka").results == []
    five.lesson("quokka-x"), five.lesson("quokka-y"), five.outcome("quokka-y", "help")
    five.write("scar.toml", "format = 1\n[recall]\nlimit = 1\n")
    shutil.rmtree(five.root / ".git/scar")
    assert [result.card.id for result in recaller.recall("quokka").results] == ["quokka-y"]


def test_any_run_of_edits_ends_at_the_answers_of_a_fresh_index(repo):
    chance, texts = random.Random(3), list(LESSONS.values())
    task = "last day has passed; schema migration; duplicate invoice; mojibake; stale CDN"
    for _ in range(25):
        name = chance.choice("abcdef")
        for path in repo.root.glob(f"brain/*/{name}.md"):
            path.unlink()
        if chance.random() < 0.75:
            repo.lesson(name, folder=chance.choice(["lessons", "rules"]), **chance.choice(texts))
        updated = repo.json("recall", task, "--explain", "--limit", 9)
    shutil.rmtree(repo.root / ".git/scar/cache")
    assert updated["results"]
    assert updated == repo.json("recall", task, "--explain", "--limit", 9)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 50,
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: data.replace(b"Build the day key", b"Break the day key"),
    ],
)
def test_a_damaged_index_is_rebuilt(five, damage, analysed):
    expected = five.scar("recall", ROLLOVER)
    path = database(five)
    path.write_bytes(damage(path.read_bytes()))
    assert five.scar("recall", ROLLOVER) == five.scar("recall", ROLLOVER) == expected
    assert len(analysed) == 2 * len(LESSONS)


@pytest.mark.parametrize("blocked", ["folder", "file"])
def test_recall_works_where_no_cache_can_be_written(five, blocked):
    if blocked == "folder":
        five.write(".git/scar", "a file where the folder would go")
    else:
        database(five).mkdir()
    result = five.scar("recall", ROLLOVER, code=0)
    assert "utc-rollover" in result.out
    assert result.err == ""


def test_a_process_that_dies_in_mid_write_leaves_a_usable_index(five):
    ids(five, "mojibake")
    five.lesson("csv-accents", title="Tofu boxes", body=" ".join(f"w{n}" for n in range(3000)))
    script = """
import os
from scar_tools.cli.main import main
from scar_tools.recall import update
save = update._Change.save
def die(change):
    change._store._db.execute("PRAGMA cache_size = 1")  # so that pages reach the file early
    save(change)
    os._exit(9)
update._Change.save = die
main(["recall", "tofu"])
"""
    assert five.run(sys.executable, "-c", script, check=False).code == 9
    assert list(five.root.glob(".git/scar/cache/*-journal"))
    assert (ids(five, "tofu"), ids(five, "mojibake")) == (["csv-accents"], [])


def test_processes_that_start_together_all_answer(five):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    running = [
        subprocess.Popen(["scar", "recall", ROLLOVER], cwd=five.root, **pipes) for _ in "1234"
    ]
    expected = five.scar("recall", ROLLOVER).out
    assert [process.communicate() for process in running] == [(expected, "")] * 4


@pytest.mark.parametrize(
    "work",
    [
        ROLLOVER,
        "csv-accents",
        "thanks",
        Work("Tidy up", [ChangedFile.between("net/a.py", "", ROLLOVER)]),
        *(Work(files=[ChangedFile.between("a.py", "", str(one))]) for one in LESSONS.values()),
    ],
)
def test_a_commit_gets_the_same_answer_with_an_index_and_with_none(five, work):
    five.lesson("proxy", title="Quartz options reach `net/old.py`", paths=["net/"])
    five.commit()
    project, head = five.brain().project, five.git("rev-parse", "HEAD").out.strip()

    def answer():
        recaller = Recaller(Brain.in_git(project, head), watch=False, encoder=False)
        return recaller.recall(work, explain=True)

    stored = Path(five.brain().cache.file("git-recall.sqlite"))
    without = answer()
    assert not stored.exists() and bool(without.results) == (work != "thanks")
    Recaller(Brain.in_git(project), encoder=False).prepare()
    assert stored.exists() and answer() == without
