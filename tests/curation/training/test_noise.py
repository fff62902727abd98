"""Through real recalls: a result that shares only a passing word with the task is noise."""

import json
import random
import shutil

import pytest

from scar_tools.brain import logs
from scar_tools.curation.training.noise_filter import NoiseFilter
from scar_tools.recall import ledger
from scar_tools.recall.recaller import Recaller
from tests.support import Repo

MODEL = ".scar/local/models/noise.json"
LESSONS = 10


def task(number, weak):
    return f"gasket{number} valve{number} " + (
        "piston lever" if weak else f"pump{number} leak{number}"
    )


def teach(repo, number, **fields):
    repo.lesson(f"l{number}", title=task(number, weak=False), **fields)


def live(repo, is_noise, rounds=12):
    for number in range(LESSONS):
        teach(repo, number)
    recaller = Recaller(repo.brain(), watch=False)
    project = recaller.brain.project
    for turn in range(rounds * LESSONS):
        weak, number = turn // LESSONS % 2 == 0, turn % LESSONS
        ledger.record_answer(project, recaller.recall(task(number, weak)), "cli")
        outcome = "noise" if is_noise(weak) else "help"
        logs.append(project, "outcomes", {"lesson": f"l{number}", "outcome": outcome, "via": "cli"})
    return repo


@pytest.fixture(scope="module")
def promoted(tmp_path_factory):
    repo = live(Repo(tmp_path_factory.mktemp("noise")).with_brain(), lambda weak: weak)
    assert shown(repo, task(1, weak=True)) == ["l1"]
    assert repo.json("train", "noise", code=0)["models"][0]["promoted"]
    return repo


@pytest.fixture
def trained(promoted, tmp_path):
    return promoted.copy(tmp_path / "copy")


def shown(repo, text):
    return [result["id"] for result in repo.json("recall", text, code=0)["results"]]


def state(repo):
    return next(model for model in repo.json("status")["models"] if model["name"] == "noise")


def test_a_planted_signal_mutes_noise_even_of_a_new_lesson_and_says_so(trained):
    teach(trained, 77)
    assert shown(trained, task(77, weak=False)) == ["l77"]
    answer = trained.json("recall", task(77, weak=True))
    assert (answer["results"], answer["muted"]) == ([], ["l77"])
    assert "Muted: l77" in trained.scar("recall", task(77, weak=True), "--explain").out
    assert [part.id for part in list(ledger.read(trained.brain().project))[-1].muted] == ["l77"]
    assert "models" not in trained.git("status", "--porcelain", "-uall").out


def test_it_mutes_for_hooks_too(trained):
    def hook(prompt):
        payload = {
            "hook_event_name": "UserPromptSubmit",
            "prompt": prompt,
            "cwd": str(trained.root),
        }
        return trained.scar("hook", "claude", stdin=json.dumps(payload)).out

    assert "gasket1" in hook(task(1, weak=False)) and hook(task(2, weak=True)) == ""


def test_a_long_lived_recaller_notices_a_revert(trained):
    recaller = Recaller(trained.brain())
    assert not recaller.recall(task(1, weak=True)).results
    trained.scar("train", "--revert", "noise", code=0)
    assert recaller.recall(task(1, weak=True)).results
    assert (state(trained)["decides"], state(trained)["state"]) == ("rule", "reverted")


def test_a_rule_and_a_lesson_asked_for_by_name_are_never_muted(trained):
    teach(trained, 77, folder="rules", override="urgent")
    assert shown(trained, task(77, weak=True)) == ["l77"]
    assert shown(trained, "l3") == ["l3"]


def test_status_shows_what_decides_and_by_what_margin(trained):
    assert state(trained)["over_rule"]["mean"] == 0.5
    assert "the model is used: balanced accuracy +0.500, 95%" in trained.scar("status").out


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-40],
        lambda text: "[]",
        lambda text: "[" * 100_000,
        lambda text: text.replace('"format": 1', '"format": 2'),
        lambda text: text.replace('"bias": ', '"bias": NaN, "was": '),
        lambda text: text.replace('"bias": ', '"bias": "1", "was": '),
        lambda text: text.replace('"terms": {', '"terms": {"x": [1], '),
    ],
)
def test_a_broken_model_leaves_the_rule_to_decide_and_upkeep_mends_it(trained, damage):
    trained.write(MODEL, damage(trained.read(MODEL)))
    assert shown(trained, task(1, weak=True)) == ["l1"]
    assert state(trained)["state"] == "broken"
    trained.scar("upkeep", "--only", "retrain", "--apply", code=0)
    assert shown(trained, task(1, weak=True)) == []


def test_random_labels_are_not_promoted_and_end_an_earlier_models_turn(trained):
    shutil.rmtree(trained.private / "logs")
    (verdict,) = trained.json("train", "noise")["models"]
    assert (verdict["promoted"], verdict["decides"]) == (False, "model")
    kept, chance = trained.read(MODEL), random.Random(0)
    (trained.path(MODEL)).unlink()
    live(trained, lambda _: chance.random() < 0.5).write(MODEL, kept)
    (verdict,) = trained.json("train", "noise", code=0)["models"]
    assert not verdict["promoted"] and "did not clearly beat the heuristic" in verdict["reason"]
    assert shown(trained, task(1, weak=True)) == ["l1"] and state(trained)["state"] == "rejected"


def test_a_vote_labels_the_recall_of_its_task_once(repo):
    teach(repo, 1)
    repo.scar("learn", "l1", "noise", code=0)
    shown(repo, task(1, weak=True)), shown(repo, task(1, weak=False))
    repo.scar("learn", "l1", "noise", "--task", task(1, weak=True), code=0)
    repo.scar("learn", "l1", "help", code=0)
    late = {"lesson": "l1", "outcome": "noise", "via": "cli", "at": "2999-01-01T00:00:00Z"}
    agent = {"lesson": "l1", "outcome": "noise", "via": "mcp"}
    logs.append(repo.brain().project, "outcomes", late, agent, agent | {"at": "soon"})
    examples = NoiseFilter().examples(repo.brain())
    assert [(e.given["matched_words"], e.answer) for e in examples] == [(2, True), (4, False)]
