"""The gates count as active only if no other tool is set to replace the hooks."""

import json
import re

import pytest

from scar_tools.install.hooks.owners import Owners
from scar_tools.install.repository import Repository
from tests.install.helpers import commit, failures, script
from tests.support import Repo

SCRIPT = "#!/bin/sh\nmake lint\n"


def owners(repo, files):
    for name, text in files.items():
        repo.write(name, text)
    return [owner.path for owner in Owners(Repository(repo.root)).at("pre-commit")]


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": '{"name": "a", "gitHooks": {"pre-commit": "lint-staged"}}'},
        {"apps/web/package.json": '{"a-hooks": {\r\n "keep": true,\r\n "commit-msg": "x"}}'},
        {"composer.json": '{"extra": {"hooks": {"pre-push": ["phpunit"]}}}'},
        {".simple-git-hooks.cjs": "module.exports = {\n  'pre-commit': 'lint',\n}\n"},
        {"captainhook.json": '{"pre-commit": {"enabled": true}}'},
        {".overcommit.yml": "PreCommit:\n  RuboCop:\n    enabled: true\n"},
        {"pyproject.toml": '[tool.some.hooks]\n# ours\npre-commit = "ruff check"\n'},
        {"hk.pkl": 'hooks {\n  ["pre-commit"] {\n  }\n}\n'},
        {"web/.husky/pre-commit": SCRIPT},
        {"ci/git/pre-commit": SCRIPT, "Makefile": "init:\n\tgit config core.hooksPath ci/git\n"},
        {"tools/pre-commit": SCRIPT, "build.gradle": "from 'tools/pre-commit'\ninto '.git/hooks'"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_file_that_installs_hooks_is_found(plain, files):
    assert owners(plain, files) == [next(iter(files))]


def test_other_mentions_of_hooks_are_not_taken_for_one(plain):
    files = {
        "package.json": '{"scripts": {"hooks": "a", "pre-commit": "b"}, "react-hooks": "1"}',
        "pyproject.toml": '[tool.hatch.build.hooks]\n[tool.poetry.group]\npre-commit = "^4"\n',
        "Makefile": "hooks:\n\tpre-commit install\n\npre-commit:\n\tpre-commit run -a\n",
        ".gitlab-ci.yml": "# run the hooks\npre-commit:\n  script: [make]\n",
        ".pre-commit-config.yaml": "repos:\n- hooks:\n  - {id: a, stages: [pre-commit]}\n",
        "brain/lessons/slow-git-hooks.md": "Ours were:\n\npre-commit: lint\n",
        "src/hooks.js": "const hooks = {preCommit: flush}\n",
        "contrib/hooks/pre-commit": SCRIPT,
        "README.md": "Copy contrib/hooks/pre-commit to .git/hooks\n",
        "examples/a/.husky/pre-commit": SCRIPT,
    }
    assert owners(plain, files) == []


def test_the_lines_that_init_gives_make_the_gates_outlast_an_install(plain):
    def install(hooks):
        plain.write("package.json", json.dumps({"simple-git-hooks": hooks}))
        for stage, line in hooks.items():
            script(plain, f".git/hooks/{stage}", f"#!/bin/sh\n{line}\n")

    install({"pre-commit": "echo theirs ran"})
    done = plain.json("init")
    assert (
        not done["active"] and "`simple-git-hooks` in package.json" in done["checks"][0]["detail"]
    )
    first, merge = (re.search("`(.+)`", check["fix"])[1] for check in done["checks"])
    install({"pre-commit": f"{first} echo theirs ran", "pre-merge-commit": merge})
    assert failures(plain) == {}
    assert "theirs ran" in commit(plain).out
    plain.write("brain/lessons/broken.md", "no frontmatter\n")
    assert commit(plain).code == 1


def test_a_brain_in_a_submodule_does_not_gate_the_repository_around_it(plain, tmp_path):
    shared = Repo(tmp_path / "shared").with_brain()
    shared.commit()
    plain.git("submodule", "add", "-q", str(shared.root), "shared")
    done = plain.json("init", "--root", "shared")
    assert [check["name"] for check in done["checks"] if not check["ok"]] == ["this repository"]
