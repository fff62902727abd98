"""The GitHub workflows: they are valid, and their shell steps do what they say."""

import pytest
import yaml

from scar_tools.install.hooks import probe
from scar_tools.install.source import parse_source
from tests.install.helpers import script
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


@pytest.mark.parametrize("flags", [[], ["--public-repo", "--root", "a b", "--source", SOURCE]])
def test_they_are_valid_and_pages_is_off(plain, flags):
    plain.scar("init", *flags, code=0)
    files = sorted((plain.root / ".github/workflows").iterdir())
    assert len(files) == 1 + bool(flags)
    assert list(yaml.safe_load(files[0].read_text())[True]) == ["workflow_dispatch"]
    plain.run(tool("actionlint"), *files)


def test_each_brain_has_a_check_of_its_own_name(plain):
    for root, file, name in (
        (".", "review", "Scar review"),
        ("kb", "review-kb", "Scar review (kb)"),
    ):
        assert f'"{name}"' in plain.scar("init", "--root", root, "--source", SOURCE).out
        assert workflow(plain, file)["jobs"]["review"]["name"] == name


def test_a_source_that_no_runner_can_reach_is_not_written_in_silence(plain):
    assert "no review workflow" in plain.scar("init", "--source", "/no/scar@v1").out
    assert "/no/scar" not in plain.read(".github/workflows/scar-pages.yml")
    assert not (plain.root / ".github/workflows/scar-review.yml").exists()
    said = plain.scar("init", "--root", "kb", "--source", "git@example.com:a/scar.git@v1").out
    assert "no SSH key" in said


def test_pages_installs_any_source_that_comes_later(plain):
    plain.scar("init", code=0)
    # Reading the settings needs the real Python; pip is only asked what it would be given.
    real = tool("python")
    script(plain, "bin/python", f'#!/bin/sh\n[ "$2" = -m ] && exec echo "$6"\nexec {real} "$@"\n')
    path = f"{plain.root / 'bin'}:{tool('bash').parent}"
    for source in (SOURCE, "git@example.com:a/scar.git@v1", "example.com:/a/scar@v1", "/a/scar@v1"):
        plain.write("scar.toml", f'source = "{source}"\n')
        assert run_step(plain, "Install", PATH=path).strip() == parse_source(source).requirement()


def test_pages_gives_the_site_its_address_once(plain):
    plain.scar("init", code=0)
    for address in ("https://team.example/lessons", "https://other.example"):
        run_step(plain, "Give the site", SITE_URL=address)
    assert yaml.safe_load(plain.read("mkdocs.yml"))["site_url"] == "https://team.example/lessons/"
