"""A private brain stays out of what is packaged from its repository."""

import json
import tomllib

import pytest

from tests.install.helpers import failures
from tests.tools import tool

pytestmark = pytest.mark.usefixtures("unproven")
HATCH = '[build-system]\nbuild-backend = "hatchling.build"\n'


@pytest.mark.parametrize(
    ("name", "text", "excluded"),
    [
        ("Cargo.toml", '[package]\r\nname = "a" # mine\r\n\r\n[dependencies]\r\n', '["/brain/"]'),
        ("Cargo.toml", '[package]\nname = "a"\nexclude = ["ci"]\n', '["ci", "/brain/"]'),
        ("pyproject.toml", HATCH, '{"sdist": {"exclude": ["/brain/"]}}'),
        ("pyproject.toml", f'[tool.a]\n{HATCH}[tool.hatch.version]\npath = "a"\n', '["/brain/"]'),
        ("pyproject.toml", f'{HATCH}[tool.hatch.build]\nexclude = ["ci"]\n', '["ci", "/brain/"]'),
        ("pyproject.toml", '[build-system]\nbuild-backend = "flit_core.buildapi"', '["brain/"]'),
    ],
)
def test_init_adds_the_brain_to_a_manifests_exclusions_once(plain, name, text, excluded):
    plain.write(name, text)
    plain.scar("init", "--no-workflows", code=0)
    edited = plain.read(name)
    assert excluded in json.dumps(tomllib.loads(edited))
    assert all(line in edited for line in text.splitlines(True) if "exclude" not in line)
    assert plain.json("init", "--no-workflows")["changes"] == []


def test_npm_and_an_archive_leave_it_out_even_if_the_package_comes_later(plain):
    plain.scar("init", "--no-workflows", code=0)
    plain.record("outage")
    plain.scar("check", code=0)
    plain.write("package.json", '{"name": "widget", "version": "1.0.0"}')
    plain.commit()
    packed = plain.run(tool("npm"), "pack", "--offline", "--dry-run", "--json").out
    plain.git("archive", "-o", ".git/all.tar", "HEAD")
    archived = plain.run("tar", "tf", ".git/all.tar").out
    for names in (packed, archived):
        assert "app.py" in names and "denylist" not in names and "outage" not in names


def test_doctor_sees_a_manifest_that_came_later(plain):
    plain.scar("init", "--no-workflows", code=0)
    assert "packages" not in failures(plain)
    plain.write("pyproject.toml", HATCH)
    assert "scar init" in failures(plain)["packages"]


def test_the_commit_that_adds_a_manifest_waits_for_its_exclusion(plain):
    plain.scar("init", "--no-workflows", code=0)
    plain.write("pyproject.toml", '[build-system]\nbuild-backend = "maturin"\n')
    plain.write("Cargo.toml", '[package]\nname = "a"\npublish = false\n')
    for codes in (["leak.packaged-brain"], []):
        plain.git("add", "-A")
        assert [
            f["code"] for f in json.loads(plain.scar("check", "--json", "--hook").out)["findings"]
        ] == codes
        plain.scar("init", "--no-workflows", code=0)


def test_a_public_repositorys_manifest_is_left_alone(plain):
    plain.write("pyproject.toml", HATCH)
    plain.scar("init", "--public-repo", "--no-workflows", code=0)
    assert plain.read("pyproject.toml") == HATCH
