"""What a release offered is still offered, or the changelog gives its upgrade step.

Never remove a line of `released.txt` to make this pass.
"""

import pytest

from tests.release import surface
from tests.release.upgrading import unexplained
from tests.support import PROJECT


@pytest.mark.parametrize("part", surface.PARTS, ids=lambda part: part.__name__)
def test_nothing_that_was_released_is_gone_without_a_step(part, tmp_path):
    promised = {fact for fact in surface.released() if fact.startswith(f"{part.__name__}: ")}
    offered = surface.facts(part, tmp_path)
    # A key that was null promised no type.
    offered |= {fact.rpartition(" ")[0] for fact in offered if " $" in fact}
    assert promised
    assert unexplained(promised - offered, (PROJECT / "CHANGELOG.md").read_text("utf-8")) == []


def test_every_released_fact_is_compared():
    names = {fact.partition(":")[0] for fact in surface.released()}
    assert names == {part.__name__ for part in surface.PARTS}


@pytest.mark.parametrize(
    ("section", "left"),
    [
        ("Upgrading\n\n- Removed: `scar list --all`,\n  `show $.rule`. Use `index`.", []),
        ("Upgrading\n\n- Removed: `list`. Use `index`.", ["json_keys"]),
        ("Upgrading\n\n- Removed: `list --a`, `show $.ru`. Do so.", ["commands", "json_keys"]),
        ("Upgrading\n\n- Removed: `list`, `show`.\n- Other news.", ["commands", "json_keys"]),
        ("Upgrading\n\n- Run `list` and `show`. Then commit.", ["commands", "json_keys"]),
        ("What you gain\n\n- Removed: `list`, `show`. Use `index`.", ["commands", "json_keys"]),
    ],
)
def test_a_name_may_go_only_with_its_upgrade_step(section, left):
    gone = {"commands: list --all", "json_keys: show $.rule.id string"}
    assert [fact.partition(":")[0] for fact in unexplained(gone, f"### {section}\n")] == left
