"""Real fine-tuning of the real model, on a team that has code names for its infrastructure."""

import random
from itertools import product
from pathlib import Path

import pytest

from scar_tools.brain import logs
from scar_tools.recall.encoder import install, locations
from scar_tools.text.ids import slug
from tests.support import Repo

pytestmark = [pytest.mark.torch, pytest.mark.timeout(1800)]

CODE_NAMES = {
    "walrus": "database deadlock",
    "tulip": "expired certificate",
    "banjo": "memory leak",
    "glacier": "timezone mistake",
}
PLACES = ("oslo", "lima", "cairo", "tokyo", "quito")
PRODUCTS = ("billing", "payroll", "shipping", "podcast")
SERVICES = [f"{place}{n} {kind}{n}" for n, (place, kind) in enumerate(product(PLACES, PRODUCTS))]
TASKS = ("{} {} again", "{}: look into {}", "{} hit by {} overnight", "{} shows {}", "fix {} {}")
TUNED = ".scar/local/models/encoder/tuned/model.onnx"


def build(folder, planted):
    """Keywords find a service's four lessons. Only the code name says which of them is meant."""
    repo, chance = Repo(folder).with_brain(), random.Random(1)
    events = []
    for service in SERVICES:
        for code_name, fault in CODE_NAMES.items():
            name = slug(f"{service} {fault}")
            repo.lesson(name, origin="imported", triggers=None, tags=[service])
            for task in TASKS:
                events.append({"lesson": name, "task": task.format(service, code_name)})
        if not planted:
            names = chance.sample([event["lesson"] for event in events[-20:]], 20)
            events[-20:] = [e | {"lesson": n} for e, n in zip(events[-20:], names, strict=True)]
    for number, event in enumerate(chance.sample(events, len(events))):
        at = f"2026-03-01T09:{number // 60:02}:{number % 60:02}.000000Z"
        logs.append(repo.brain().project, "outcomes", event | {"outcome": "help", "at": at})
    repo.scar("encoder", "install", install.fetch(), code=0)
    return repo


def right_answers(repo):
    """Of twelve tasks in new words."""
    return sum(
        [r["id"] for r in repo.json("recall", f"{service} has {code_name} trouble")["results"]][:1]
        == [slug(f"{service} {fault}")]
        for service in SERVICES[:3]
        for code_name, fault in CODE_NAMES.items()
    )


def test_a_planted_signal_promotes_the_encoder_and_recall_learns_the_code_names(tmp_path):
    repo = build(tmp_path, planted=True)
    before, untracked = right_answers(repo), repo.git("status", "--porcelain", "-uall").out
    (verdict,) = repo.json("train", "encoder", code=0)["models"]
    assert verdict["promoted"], verdict
    assert before <= 6 and right_answers(repo) >= 11
    stock = Path(locations.encoder_folder(repo.brain().project), "model.onnx")
    assert (repo.path(TUNED)).stat().st_size == pytest.approx(stock.stat().st_size, rel=0.01)
    assert repo.git("status", "--porcelain", "-uall").out == untracked
    assert not (repo.private / "training").exists()

    code = "import sys; from scar_tools.cli.main import main; sys.modules['torch'] = None; main()"
    found = repo.run(
        "python", "-c", code, "recall", "oslo0 billing0 has banjo trouble", "--limit", "1"
    )
    assert "billing0-memory-leak" in found.out

    sound = (repo.path(TUNED)).read_bytes()
    repo.write(TUNED, sound[:-1000])
    assert right_answers(repo) == before
    repo.write(TUNED, sound)
    assert right_answers(repo) >= 11
    repo.scar("train", "--revert", "encoder", code=0)
    assert right_answers(repo) == before and not (repo.path(TUNED)).exists()


def test_random_labels_do_not_promote_the_encoder(tmp_path):
    repo = build(tmp_path, planted=False)
    (verdict,) = repo.json("train", "encoder", code=0)["models"]
    assert verdict["held_out"] >= 30 and not verdict["promoted"]
    assert not (repo.path(TUNED)).exists()


def test_one_seed_gives_one_file(tmp_path):
    from scar_tools.curation.training.encoder.pairs import Triple
    from scar_tools.curation.training.encoder.tuning import fine_tune

    repo = Repo(tmp_path / "repo").with_brain()
    repo.scar("encoder", "install", install.fetch(), code=0)
    stock = locations.encoder_folder(repo.brain().project)
    triples = [Triple("walrus", "a deadlock", "a leak", ("a", "b"), ("a",))]
    for name in "ab":
        fine_tune(stock, str(tmp_path / name), triples, seed=0)
    one, other, old = (Path(tmp_path, f, "model.onnx").read_bytes() for f in ("a", "b", stock))
    assert one == other != old
