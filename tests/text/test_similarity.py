import itertools

from hypothesis import given
from hypothesis import strategies as st

from scar_tools.text.similarity import alike, similarity


@given(
    st.lists(st.frozensets(st.sampled_from("abcdefghij")), max_size=12),
    st.sampled_from([0, 0.3, 0.5, 0.8, 0.9, 1]),
)
def test_alike_finds_the_same_pairs_as_comparing_them_all(sets, threshold):
    pairs = itertools.combinations(range(len(sets)), 2)
    expected = [(a, b) for a, b in pairs if similarity(sets[a], sets[b]) >= threshold]
    assert sorted(alike(sets, threshold)) == expected
