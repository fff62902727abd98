import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.curation.training import linear, trials
from scar_tools.curation.training.learner import Example
from scar_tools.curation.training.noise_filter import NoiseFilter
from scar_tools.curation.training.trials import folds, shuffled


def data(seed, label, size=120, lessons=10):
    """`label` is given the random source, the features and the lesson's number."""
    chance = random.Random(seed)
    quirks = [chance.random() for _ in range(lessons)]
    examples = []
    for number in range(size):
        lesson = chance.randrange(lessons)
        features = {"a": chance.random(), "b": chance.random(), "quirk": quirks[lesson]}
        examples.append(Example(f"l{lesson}", f"{number:04}", features, label(chance, features)))
    return examples


def passes(examples, seed=0):
    assert not trials.shortfall(NoiseFilter(), examples, seed)
    return trials.run_trial(NoiseFilter(), examples, seed).passed


def test_random_labels_pass_at_most_5_times_in_100():
    def labels(seed):
        share = (0.3, 0.5, 0.7)[seed % 3]
        return data(seed, lambda chance, _: chance.random() < share)

    assert sum(passes(labels(seed), seed) for seed in range(100)) <= 5


def test_labels_dealt_at_random_to_a_few_whole_lessons_pass_at_most_5_times_in_100():
    def labels(seed):
        noisy = {f"l{n}" for n in random.Random(-seed - 1).sample(range(8), 4)}
        examples = data(seed, lambda *_: False, lessons=8)
        return [example._replace(answer=example.lesson in noisy) for example in examples]

    assert sum(passes(labels(seed), seed) for seed in range(1000, 1100)) <= 5


def test_a_signal_with_a_tenth_of_its_labels_wrong_passes():
    def label(chance, features):
        return (features["a"] > 0.6) != (chance.random() < 0.1)

    assert all(passes(data(seed, label, size=200), seed) for seed in range(10))


def test_knowing_only_which_lessons_are_noisy_does_not_pass():
    def own_feature(example):
        number = int(example.lesson[1:])
        return example._replace(given={example.lesson: 1.0}, answer=number % 2 == 0)

    examples = list(map(own_feature, data(0, lambda *_: False, size=200)))
    assert NoiseFilter().scores(NoiseFilter().fit(examples), examples) == [1.0] * 200
    assert not passes(examples)


def test_a_signal_that_has_since_turned_round_does_not_pass():
    examples = data(0, lambda _, features: features["a"] > 0.5, size=200)
    turned = [e._replace(answer=not e.answer) for e in examples[120:]]
    assert passes(examples) and not passes(examples[:120] + turned)


def test_a_gain_that_shuffled_labels_also_give_does_not_pass():
    class Blind(NoiseFilter):
        def fit(self, examples, seed=0):
            return super().fit([e._replace(answer=e.given["a"] > 0.5) for e in examples])

    trial = trials.run_trial(Blind(), data(0, lambda _, features: features["a"] > 0.5), 0)
    assert trial.over_rule.low > 0 and not trial.passed


def test_a_seed_settles_the_whole_run():
    examples = data(0, lambda chance, features: features["a"] > chance.random())
    one, again, other = (trials.run_trial(NoiseFilter(), examples, seed) for seed in (1, 1, 2))
    assert one == again != other


def test_many_wins_on_one_lesson_are_not_many_pieces_of_evidence():
    wins = [1.0] * 40 + [0.0] * 40
    together = trials.gain(["a"] * 40 + list("bcdefghi") * 5, wins, [1.0] * 80, 0)
    apart = trials.gain(list(map(str, range(80))), wins, [1.0] * 80, 0)
    assert together.mean == apart.mean == 0.5
    assert together.low == 0 and 0.35 < apart.low < 0.42


@given(
    st.lists(st.tuples(st.sampled_from("abcdefg"), st.sampled_from(["", *"12345"]))), st.integers()
)
def test_nothing_leaks_across_a_split(rows, seed):
    examples = [Example(lesson, at, number, True) for number, (lesson, at) in enumerate(rows)]
    found = folds(examples, seed)
    for train, test in found:
        assert not {e.lesson for e in train} & {e.lesson for e in test}
        assert all(old.at <= new.at for old in train for new in test if new.at)
    tested = [e.given for fold in found for e in fold.test]
    assert len(tested) == len(set(tested))


def test_the_newest_lessons_are_held_out_first():
    examples = [Example(f"l{n}", "", n, True, f"2026-01-0{n}") for n in range(1, 9)]
    assert {e.lesson for e in folds(examples, 0)[0].test} == {"l7", "l8"}


def test_shuffling_moves_only_the_answers():
    examples = [Example("l", "", n, n) for n in range(20)]
    mixed = shuffled(examples, 0)
    assert [e.given for e in mixed] == sorted(e.answer for e in mixed) != [e.answer for e in mixed]


@pytest.mark.parametrize(
    ("examples", "said"),
    [
        (data(0, lambda *_: True, size=99), "has 99 examples of 10 lessons, and needs 100"),
        (data(0, lambda *_: True, lessons=7), "of 7 lessons, and needs 100 examples of 8"),
        (data(0, lambda *_: True), "has 120 noisy results and 0 useful ones, and needs 15 of each"),
        (
            [Example(f"l{n // 12}", f"{n:03}", {}, n % 2) for n in range(120)],
            "has 48 examples of 4 lessons to hold out, and needs 30 examples of 5 lessons",
        ),
    ],
)
def test_a_shortfall_says_what_there_is_and_what_is_needed(examples, said):
    assert said in trials.shortfall(NoiseFilter(), examples, 0)


def test_the_regression_finds_known_odds_whatever_the_scale():
    rows = [{"x": x, "twin": x, "fixed": 7.0} for x in (1000.0, 3000.0) for _ in range(1000)]
    labels = [n < 200 for n in range(1000)] + [n < 900 for n in range(1000)]
    model = linear.fit(rows, labels)
    slope = model.terms["x"].weight + model.terms["twin"].weight
    assert model.bias + slope * 1000 == pytest.approx(-1.386, abs=0.03)
    assert model.bias + slope * 3000 == pytest.approx(2.197, abs=0.03)
    assert model.terms["fixed"] == (0, 7, 7)
