"""With the real model, fetched once into the hub client's cache."""

import shutil
import sys
from pathlib import Path

import pytest

from scar_tools.errors import ScarError
from scar_tools.recall.encoder import install
from scar_tools.recall.encoder import model as encoder
from scar_tools.recall.recaller import Recaller
from tests.recall.lessons import LESSONS, ROLLOVER, ids

PARAPHRASE = "shoppers get billed two times for a single payment"
MODEL = ".scar/local/models/encoder/model.onnx"


@pytest.fixture(scope="session")
def model():
    try:
        return Path(install.fetch())
    except ScarError as error:
        pytest.skip(str(error))


@pytest.fixture
def encoded(five, model):
    five.scar("encoder", "install", model, code=0)
    return five


@pytest.fixture
def embedded(monkeypatch):
    """One item for each lesson that was embedded."""
    seen, pack = [], encoder.pack
    monkeypatch.setattr(encoder, "pack", lambda embedding: seen.append(1) or pack(embedding))
    return seen


def test_the_stock_model_is_fetched_by_name_and_finds_a_paraphrase(five, model):
    assert five.json("encoder", "install")["installed"]
    assert ids(five, PARAPHRASE, "--no-encoder") == []
    assert ids(five, PARAPHRASE) == ["webhook-retries"]
    assert ids(five, ROLLOVER) == ["utc-rollover"]
    assert ids(five, "mojibake") == ["csv-accents"]
    assert ids(five, "tune the gain of the quadcopter's roll controller") == []
    assert "similarity 0." in five.scar("recall", PARAPHRASE, "--explain").out
    assert "models" not in five.git("status", "--porcelain", "-uall").out


def test_the_encoder_never_answers_alone(encoded):
    encoded.write("scar.toml", "format = 1\n[recall]\nencoder_floor = 0\n")
    assert ids(encoded, "shoppers get billed two times for a single purchase") == []
    assert ids(encoded, PARAPHRASE, "--tag", "dates") == []


def test_a_lesson_is_embedded_once_and_again_only_when_its_text_changes(encoded, model, embedded):
    shutil.rmtree(encoded.root / ".git/scar/cache")
    encoded.scar("encoder", "install", model, code=0)
    encoded.lesson("index-lock", visibility="private", **LESSONS["index-lock"])
    ids(encoded, PARAPHRASE)
    assert embedded == []
    encoded.lesson("index-lock", **LESSONS["index-lock"] | {"action": "Wait for the night."})
    ids(encoded, PARAPHRASE), ids(encoded, PARAPHRASE)
    assert embedded == [1]


def test_an_impatient_recall_uses_keywords_until_it_has_caught_up(encoded, embedded):
    (encoded.private / "vectors.sqlite").write_bytes(b"damaged" * 99)
    recaller = Recaller(encoded.brain(), max_to_embed=2)
    assert [recaller.recall(ROLLOVER).encoder for _ in "123"] == [False, False, True]
    assert len(embedded) == len(LESSONS)


@pytest.mark.parametrize("fault", ["damaged", "missing", "folder missing", "no library"])
def test_a_faulty_encoder_gives_keywords_and_one_warning(encoded, fault, monkeypatch):
    batch = f'{{"query": "{ROLLOVER}"}}\n' * 3
    expected = encoded.scar("recall", "--batch", "-", "--no-encoder", stdin=batch).out
    if fault == "damaged":
        encoded.write(MODEL, "not a model")
    elif fault == "missing":
        (encoded.path(MODEL)).unlink()
    elif fault == "folder missing":
        shutil.rmtree(encoded.private / "models")
    else:
        monkeypatch.setitem(sys.modules, "scar_tools.recall.encoder.vectors", None)
    result = encoded.scar("recall", "--batch", "-", stdin=batch, code=0)
    assert result.out == expected
    assert len(result.err.splitlines()) == 1
    assert "using keywords alone" in result.err


def test_a_bad_folder_leaves_the_installed_encoder_alone(encoded, model, tmp_path):
    assert "is not a folder" in encoded.scar("encoder", "install", "nowhere", code=2).err
    assert "must hold" in encoded.scar("encoder", "install", tmp_path, code=2).err
    shutil.copy(model / "tokenizer.json", tmp_path)
    (tmp_path / "model.onnx").write_text("not a model")
    assert "does not work" in encoded.scar("encoder", "install", tmp_path, code=2).err
    assert ids(encoded, PARAPHRASE) == ["webhook-retries"]


def test_it_can_be_switched_off_or_removed_without_a_warning(encoded):
    encoded.write("scar.toml", "format = 1\n[recall]\nencoder = false\n")
    assert encoded.scar("recall", PARAPHRASE) == (0, "", "")
    encoded.write("scar.toml", "format = 1\n")
    encoded.scar("encoder", "remove", code=0)
    assert encoded.scar("recall", PARAPHRASE) == (0, "", "")


def test_offline_the_error_names_the_way_round(five, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    result = five.run("scar", "encoder", "install", env=offline, check=False)
    assert result.code == 2
    assert "scar encoder install FOLDER" in result.err
    assert five.scar("recall", ROLLOVER).err == ""


def test_onnxruntime_starts_no_telemetry(encoded, tmp_path):
    """Its uploader begins by saving a device id in the user's cache folder."""
    home = tmp_path / "home"
    home.mkdir()
    env = {"HOME": str(home), "XDG_CACHE_HOME": str(home), "ORT_DISABLE_TELEMETRY": "0", "CI": ""}
    assert "webhook-retries" in encoded.run("scar", "recall", PARAPHRASE, env=env).out
    assert list(home.iterdir()) == []
