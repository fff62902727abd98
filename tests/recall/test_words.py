import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.text.tokens import clip, count_tokens
from scar_tools.text.words import terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Retries retried", ["retri", "retri"]),
        ("toISOString", ["to", "iso", "string", "toisostr"]),
        ("MAX_SIZE __init__", ["max", "size", "maxsiz", "init"]),
        ("URLs", ["url"]),
        ("the user’s café", ["the", "user", "cafe"]),
        ("Größe ＡＢ", ["gross", "ab"]),
        ("连接池abc 锁", ["连接", "接池", "abc", "锁"]),
        ("データ", ["デー", "ータ"]),
        ("हिन्दी Привет", ["हिन्दी", "привет"]),
        ("f" * 41, []),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


def test_an_identifier_meets_its_other_spellings():
    assert terms("maxRetryCount") == terms("max_retry_count") == terms("MAX_RETRY_COUNT")


def test_code_and_other_scripts_cost_more_than_a_token_in_four_characters():
    assert count_tokens("") == 0
    assert count_tokens("a[i]=f(x);") == 10
    assert count_tokens("数据库连接") >= 5


@given(st.text(), st.text())
def test_the_costs_of_parts_cover_the_cost_of_the_whole(first, second):
    whole = f"{first};{second}"
    assert count_tokens(first) + count_tokens(f";{second}") >= count_tokens(whole) >= len(whole) / 4


@given(st.text(), st.integers(0, 30))
def test_clip_keeps_to_its_budget(text, budget):
    assert count_tokens(clip(text, budget)) <= budget
    assert text.startswith(clip(text, budget).removesuffix("…"))


def test_clip_cuts_between_words():
    assert clip("one two three four five six", 5) == "one two three…"
