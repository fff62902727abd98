import math
import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from scar_tools.text.clusters import best_matches, clusters

STALE = "The proxy served stale thumbnails after each deploy"
ALSO_STALE = "After a deploy the proxy served stale thumbnails"
TWICE = "Invoices were mailed twice when a webhook retried"


def every_score(sets):
    counts = Counter(term for terms in sets for term in terms)

    def mass(terms):
        return sum((1 + math.log((len(sets) + 20) / (counts[t] + 20))) ** 2 for t in terms)

    return {
        (i, j): mass(a & b) / math.sqrt(mass(a) * mass(b))
        for j, b in enumerate(sets)
        for i, a in enumerate(sets[:j])
        if a & b
    }


@given(
    st.lists(st.frozensets(st.sampled_from([f"w{n}" for n in range(12)])), max_size=25),
    st.sampled_from([0.2, 0.5, 0.8, 1.0]),
)
def test_the_index_finds_what_comparing_everything_would(sets, threshold):
    half = len(sets) // 2
    close = (pair for pair, score in every_score(sets).items() if score >= threshold - 1e-9)
    found = best_matches(sets[half:], sets[:half], threshold, limit=half)
    pairs = {(match.place, j) for j, matches in enumerate(found, half) for match in matches}
    assert pairs == {(i, j) for i, j in close if i < half <= j}


def test_a_few_texts():
    assert clusters([STALE, ALSO_STALE], 0.8) == [[0, 1]]
    assert clusters([STALE, TWICE, ALSO_STALE, ""], 0.8) == [[0, 2], [1], [3]]
    found = best_matches([ALSO_STALE, "unrelated"], [TWICE, STALE], 0.5)
    assert [[match.place for match in matches] for matches in found] == [[1], []]


def test_a_chain_does_not_join_its_ends():
    chain = [frozenset(f"w{n}" for n in range(start, start + 10)) for start in range(12)]
    assert not any(0 in group and 11 in group for group in clusters(chain, 0.8))


def test_twins_are_found_even_when_no_word_is_rare():
    chance = random.Random(1)
    words = [f"w{n}" for n in range(40)]
    sets = [frozenset(chance.sample(words, 12)) for _ in range(900)]
    groups = clusters(sets + sets[-20:], 0.99)
    assert sum(len(group) == 2 for group in groups) == 20
