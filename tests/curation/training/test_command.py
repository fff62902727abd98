"""`scar train` with too little to go on, and what the encoder would be trained on."""

import sys

import pytest

from scar_tools.curation.training.encoder.exam import Exam
from scar_tools.curation.training.encoder.pairs import pairs, triples


@pytest.fixture
def many(repo):
    for n in range(24):
        triggers = [f"gasket{n} symptom{m}" for m in range(9)]
        repo.lesson(f"l{n}", title=f"The gasket{n} of valve{n // 2} leaks", triggers=triggers)
    return repo


def lessons_of(repo):
    return {lesson.id: lesson for lesson in repo.brain().all_lessons()}


def test_too_little_data_is_counted_without_a_heavy_import_and_stores_nothing(repo):
    repo.lesson("retry-storm")
    done = repo.run(sys.executable, "-X", "importtime", "-m", "scar_tools", "train")
    assert "has 2 examples of 1 lesson, and needs 200 examples of 20 lessons" in done.out
    assert not any(name in done.err for name in ("numpy", "torch", "onnx"))
    assert not (repo.private / "models").exists()
    told = [(m["name"], m["promoted"], m["decides"]) for m in repo.json("train", code=0)["models"]]
    assert told == [(name, False, "rule") for name in ("noise", "false-alarm", "encoder")]
    assert "none trained" in repo.scar("status").out


def test_the_encoder_names_what_to_install_and_fails_only_when_asked_for(many, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    said = many.scar("train", "encoder", code=2).out
    assert "`train` extra" in said and "scar encoder install" in said
    assert "`train` extra" in many.scar("train", code=0).out


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        (["nois"], "noise"),
        (["noise", "--revert", "encoder"], "not both"),
        (["--seed", "x"], "whole number"),
    ],
)
def test_a_bad_request_is_refused(repo, argv, said):
    assert said in repo.run("scar", "train", *argv, check=False).err


def test_pairs_come_from_triggers_and_help_and_each_task_is_one_pair(repo):
    repo.lesson("a", triggers=["Shared words", "only a"])
    repo.lesson("b", triggers=["shared  words", "only b"])
    repo.lesson("old", status="retired")
    for outcome, task in (("help", "a real task"), ("noise", "another"), ("help", "")):
        repo.scar("learn", "b", outcome, "--task", task, code=0)
    assert {e.given: (e.answer, bool(e.at)) for e in pairs(repo.brain())} == {
        "Shared words": (("a", "b"), False),
        "only a": (("a",), False),
        "only b": (("b",), False),
        "a real task": (("b",), True),
    }


def test_hard_negatives_come_from_keywords_and_never_from_a_held_out_lesson(many):
    many.scar("learn", "l4", "help", "--task", "valve2 drips", code=0)
    many.scar("learn", "l6", "help", "--task", "valve3 drips", code=0)
    train = [e for e in pairs(many.brain()) if e.lesson != "l7"]
    found = list(triples(train, lessons_of(many), seed=0))
    assert {t.lessons for t in found if t.task == "valve2 drips"} == {("l4", "l5")}
    assert not any("l7" in t.lessons or "symptom" in t.right + t.wrong for t in found)


def test_the_exam_hides_the_held_out_triggers_and_some_lessons_whole(many, tmp_path):
    held = [e for e in pairs(many.brain()) if e.lesson in ("l1", "l2")]
    Exam(str(tmp_path / "exam"), lessons_of(many), held, many.brain().settings)
    texts = {path.stem: path.read_text() for path in (tmp_path / "exam").rglob("*.md")}
    assert "l1" not in texts and "symptom" not in texts["l2"] and "symptom" in texts["l3"]
