"""Everything that a release offered is still offered. Never remove a line to make this pass."""

import pytest

from tests.release import surface


@pytest.mark.parametrize("part", surface.PARTS, ids=lambda part: part.__name__)
def test_nothing_that_was_released_is_gone(part, tmp_path):
    promised = {fact for fact in surface.released() if fact.startswith(f"{part.__name__}: ")}
    offered = surface.facts(part, tmp_path)
    # A key that was null promised no type.
    offered |= {fact.rpartition(" ")[0] for fact in offered if " $" in fact}
    assert promised
    assert sorted(promised - offered) == []


def test_every_released_fact_is_compared():
    names = {fact.partition(":")[0] for fact in surface.released()}
    assert names == {part.__name__ for part in surface.PARTS}
