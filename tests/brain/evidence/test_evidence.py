import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.brain.evidence.levels import advice
from scar_tools.brain.evidence.score import Basis, assess, independent
from scar_tools.brain.evidence.votes import CHANNELS, OUTCOMES, Outcome, tally
from scar_tools.brain.settings.tables import EvidenceSettings, PromotionSettings

POLICY, BAR = EvidenceSettings(), PromotionSettings()


def votes(*specs):
    """Each is `outcome [author [day [via]]]`; by default every vote has its own author."""
    made = []
    for n, spec in enumerate(specs):
        given = spec.split()
        outcome, author, day, via = given + ["", f"p{n}", "10", "cli"][len(given) :]
        made.append(Outcome(f"2026-03-{day}T09:00:{n:02d}.000000Z", "f", outcome, author, via))
    return made


def judged(*specs, bar=BAR, **basis):
    return assess(Basis(tally=tally(votes(*specs), POLICY), **basis), POLICY, bar)


@pytest.mark.parametrize(
    ("specs", "basis", "ceiling"),
    [
        ((), {}, 30),
        ((), {"recurrence": 1}, 30),
        ((), {"recurrence": 2}, 50),
        ((), {"recurrence": 3}, 70),
        ((), {"recurrence": 9, "proven": True}, 90),
        ((), {"recurrence": 1, "proven": True}, 50),
        (("help", "help"), {"recurrence": 2}, 70),
        (("help", "help", "harm"), {"recurrence": 2}, 50),
        (("help", "help"), {"recurrence": 1, "proven": True}, 60),
        (("help", "confirm"), {"recurrence": 1, "proven": True}, 60),
        (("confirm", "confirm"), {"recurrence": 1, "proven": True}, 70),
        (("confirm",), {"manual": True}, 60),
        (("confirm",), {}, 30),
        (("confirm a 10 mcp",), {"manual": True}, 30),
    ],
)
def test_ceiling(specs, basis, ceiling):
    assert judged(*specs, **basis).ceiling == ceiling


@pytest.mark.parametrize(
    ("specs", "newest", "confidence"),
    [
        (("healed",), "", 60),
        (("healed a", "healed a"), "", 60),
        (("healed",) * 9, "", 10),
        ([f"healed {n} 10 hook" for n in range(9)], "", 30),
        (("irrelevant",), "", 10),
        (("irrelevant",), "2026-03-09", 10),
        (("irrelevant",), "2026-03-10", 70),
        (("healed a 10", "help b 11"), "", 70),
        (("help b 11", "healed a 11"), "", 70),
        (("help b 11", "healed a 12"), "", 60),
        (("irrelevant a 10", "confirm b 11"), "", 70),
    ],
)
def test_confidence_fades_until_the_failure_recurs(specs, newest, confidence):
    assert judged(*specs, recurrence=3, newest_record=newest).confidence == confidence


@pytest.mark.parametrize(
    ("specs", "weight"),
    [
        (("help", "noise", "harm"), 85),
        (("help",) * 9, 130),
        (("harm",) * 9 + ("help",), 65),
        (("help a", "help a"), 105),
        (("help a 10", "help a 11"), 110),
        (("help a", "harm a"), 85),
        (("harm a 10 cli", "help a 10 mcp"), 85),
        (("help a 10 mcp", "harm a 10 hook"), 85),
        (("dismiss", "healed", "confirm", "nonsense"), 100),
    ],
)
def test_weight(specs, weight):
    assert judged(*specs).weight == weight


def test_eligibility():
    assert judged("confirm a 10", "confirm a 11", recurrence=3).eligible
    assert not judged("confirm a", "confirm a", recurrence=3).eligible
    assert not judged("confirm", "confirm", recurrence=2).eligible
    assert judged(*["confirm"] * 4, "refute", recurrence=3).eligible
    assert not judged(*["confirm"] * 3, "refute", recurrence=3).eligible
    two_people = PromotionSettings({"min_confirmers": 2})
    assert not judged("confirm a 10", "confirm a 11", recurrence=3, bar=two_people).eligible


def test_only_an_earned_rule_is_boosted():
    guess = judged(is_rule=True, overridden=True)
    earned = judged("confirm", "confirm", recurrence=3, is_rule=True, overridden=True)
    assert (guess.provisional, guess.rank_weight) == (True, 1.0)
    assert (earned.provisional, earned.rank_weight) == (False, 1.15)


def test_advice():
    worded = [advice(n) for n in (20, 30, 40, 60, 70)]
    assert worded == ["", "be aware", "take care", "take care", "follow"]


def test_records_count_once_by_incident_or_wording_and_links_chain():
    story = "the export job on {} wrote every invoice twice because a webhook retried after timeout"
    first, again = (set(), story.format("Monday 3")), ({"inc-1"}, story.format("Friday 14"))
    linked, other = (
        ({"inc-1"}, "cookies vanished in Safari"),
        (set(), "the disk filled with archives"),
    )
    assert independent([first, again], 0.8) == 1
    assert independent([first, linked], 0.8) == 2
    assert independent([first, linked, other, again], 0.8) == 2


def outcome_lists(channels=CHANNELS):
    return st.lists(
        st.builds(
            Outcome,
            at=st.sampled_from([f"2026-03-0{d}T0{h}:00:00.000000Z" for d in "1234" for h in "12"]),
            name=st.uuids().map(str),
            outcome=st.sampled_from(OUTCOMES),
            author=st.sampled_from("abc"),
            via=st.sampled_from(channels),
        ),
        max_size=40,
    )


@given(st.data(), outcome_lists())
def test_any_order_of_merging_gives_the_same_numbers(data, outcomes):
    assert tally(data.draw(st.permutations(outcomes)), POLICY) == tally(outcomes, POLICY)


@given(outcome_lists(), st.integers(0, 6), st.booleans(), st.booleans())
def test_all_bounds_hold(outcomes, records, proven, manual):
    basis = Basis(records, "", proven, manual, tally=tally(outcomes, POLICY))
    evidence = assess(basis, POLICY, BAR)
    assert 10 <= evidence.confidence <= evidence.ceiling <= 90
    assert 60 <= evidence.weight <= 130


@given(outcome_lists(("mcp", "hook")), st.integers(0, 1), st.booleans(), st.booleans())
def test_agents_neither_make_a_single_record_high_nor_silence_it(outcomes, records, proven, manual):
    basis = Basis(records, "", proven, manual, tally=tally(outcomes, POLICY))
    evidence = assess(basis, POLICY, BAR)
    assert evidence.label != "high" and evidence.confidence >= 30 and not evidence.eligible
