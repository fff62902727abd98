"""The GitHub workflows: they are valid, and their shell steps do what they say."""

import pytest
import yaml

from scar_tools.install.hooks import probe
from tests.tools import tool

SOURCE = "https://example.com/a/scar.git@v1"


@pytest.fixture(autouse=True)
def _offline(monkeypatch, unproven):
    monkeypatch.setattr(probe, "reachable", lambda *_: False)


def workflow(repo, name):
    return yaml.safe_load(repo.read(f".github/workflows/scar-{name}.yml"))


def run_step(repo, name, **env):
    steps = workflow(repo, "pages")["jobs"]["build"]["steps"]
    step = next(step for step in steps if step.get("name", "").startswith(name))
    return repo.run(tool("bash"), "-e", "-c", step["run"], env=step["env"] | env).out


def test_none_is_written_unless_it_is_asked_for(plain):
    assert "--source" in plain.scar("init", "--pages", code=2).err
    plain.scar("init", code=0)
    assert not (plain.root / ".github").exists()
    plain.scar("init", "--source", SOURCE, code=0)
    assert [path.name for path in plain.root.glob(".github/*/*")] == ["scar-review.yml"]


@pytest.mark.parametrize("flags", [[], ["--public-repo", "--root", "a b"]])
def test_they_are_valid_and_pages_is_off(plain, flags):
    plain.scar("init", "--source", SOURCE, "--pages", *flags, code=0)
    pages, review = sorted((plain.root / ".github/workflows").iterdir())
    assert list(yaml.safe_load(pages.read_text())[True]) == ["workflow_dispatch"]
    plain.run(tool("actionlint"), pages, review)


def test_each_brain_has_a_check_of_its_own_name(plain):
    for root, file, name in (
        (".", "review", "Scar review"),
        ("kb", "review-kb", "Scar review (kb)"),
    ):
        assert f'"{name}"' in plain.scar("init", "--root", root, "--source", SOURCE).out
        assert workflow(plain, file)["jobs"]["review"]["name"] == name


def test_a_source_that_no_runner_can_reach_is_not_written_in_silence(plain):
    assert "no review workflow" in plain.scar("init", "--source", "/no/scar@v1").out
    assert not (plain.root / ".github/workflows/scar-review.yml").exists()
    said = plain.scar("init", "--root", "kb", "--source", "git@example.com:a/scar.git@v1").out
    assert "no SSH key" in said


def test_pages_gives_the_site_its_address_once(plain):
    plain.scar("init", "--source", SOURCE, "--pages", code=0)
    for address in ("https://team.example/lessons", "https://other.example"):
        run_step(plain, "Give the site", SITE_URL=address)
    assert yaml.safe_load(plain.read("mkdocs.yml"))["site_url"] == "https://team.example/lessons/"
