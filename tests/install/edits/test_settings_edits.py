"""Scar's entry goes into pre-commit's settings, and out again, however they are laid out."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from scar_tools.errors import ScarError
from scar_tools.install.hooks.manager import HOOKS, STAGES
from scar_tools.install.hooks.precommit_config import entry, with_entry, without_entry
from scar_tools.install.source import InstallSource

REPOS = [
    "repos: []\n",
    "repos: []  # none yet\n",
    "repos:\n- repo: meta\n  hooks: [{id: identity}]\n",
    "repos:\n    -   repo: meta  # a-b\n        hooks:\n            -   id: identity\n    # last\n",
    "repos:\n  -\n    repo: local\n    hooks:\n      - id: x\n        entry: |\n          # é\n\n",
    "repos: [{repo: meta, hooks: [{id: identity}]}]\n",
    "repos: [\n  {repo: meta, hooks: []},  # one\n]\n",
    '"repos":\n  - &scar {repo: meta, hooks: []}\n  - *scar\n',
]
CI = [
    "",
    "ci: {}\n",
    "ci:\n  autofix_prs: no\n",
    "ci:\n  skip: []\n",
    "ci:\n  skip:\n  - mypy # x\n",
]
CI += ["ci: {skip: [mypy, 'ruff']}\n"]
TYPES = ["", "default_install_hook_types: [pre-push]\n", "default_stages: [manual]\n"]
TYPES += ["default_install_hook_types:\n  - pre-commit\n\n"]
parts = st.tuples(*map(st.sampled_from, (REPOS, CI, TYPES, ["", "# note\n\n"])))


@settings(max_examples=40)
@given(parts.flatmap(st.permutations), st.sampled_from(["", "---\n"]), st.booleans(), st.booleans())
def test_taking_it_out_gives_back_every_character(pieces, start, crlf, remote):
    text = (start + "".join(pieces)).replace("\n", "\r\n" if crlf else "\n")
    new = entry(HOOKS, "", InstallSource("https://example.com/s", "1.10") if remote else None)
    hosted = "ci:" in text
    merged = with_entry(text, new, STAGES, hosted=hosted)
    old, config = yaml.safe_load(text), yaml.safe_load(merged)
    assert config["repos"] == [*old["repos"], new]
    assert set(config["default_install_hook_types"]) == set(STAGES)
    assert not hosted or {hook.id for hook in HOOKS} <= set(config["ci"]["skip"])
    assert merged.count("\n") == merged.count("\r\n") or not crlf
    assert without_entry(merged, "") == text


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "fail_fast: true\n"])
def test_settings_with_no_repos_yet(text):
    merged = with_entry(text, entry(HOOKS, "", None), STAGES, hosted=False)
    assert len(yaml.safe_load(merged)["repos"]) == 1 and without_entry(merged, "") == text


def test_other_hooks_do_not_begin_to_run_at_the_new_stages():
    merged = with_entry(REPOS[2], entry(HOOKS, "", None), STAGES, hosted=False)
    assert yaml.safe_load(merged)["default_stages"] == ["pre-commit", "manual"]


def test_two_brains_keep_their_own_entries():
    one = with_entry(REPOS[0], entry(HOOKS[:4], "a/", None), STAGES[:1], hosted=True)
    both = with_entry(one, entry(HOOKS[:4], "b/", None), STAGES[:1], hosted=True)
    assert without_entry(both, "b/") == one
    assert without_entry(one, "a/") == REPOS[0]


def test_a_layout_that_cannot_be_edited_is_refused():
    with pytest.raises(ScarError, match="cannot edit safely"):
        with_entry("x: &x\n  repos: []\n<<: *x\n", entry(HOOKS[:1], "", None), STAGES[:1], False)
