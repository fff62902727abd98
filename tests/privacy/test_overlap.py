"""Runs of words shared with private prose."""

import os
import random
import subprocess
import sys
from array import array

import pytest

from scar_tools.privacy.overlap import PRIVATE_STEP, PUBLIC_STEP, fingerprints, shared_runs

SENTENCE = """the café's nightly export read every row twice because two workers held one lease
and neither of them ever checked who owned it"""
WORDS = SENTENCE.split()
PROSE = "At first nobody noticed. " + " ".join(WORDS) + ". Then it was fixed."


def share_a_fingerprint(one, other):
    public, private = fingerprints(one, PUBLIC_STEP), fingerprints(other, PRIVATE_STEP)
    return bool(set(array("I", public)) & set(array("I", private)))


def test_twenty_words_are_a_run_and_nineteen_are_not():
    assert shared_runs("Title\n\nSo " + " ".join(WORDS[:20]), ["other", PROSE]) == [(3, 1)]
    assert shared_runs("So " + " ".join(WORDS[:19]), [PROSE]) == []


@pytest.mark.parametrize(
    "text",
    [
        " ".join(WORDS).upper().replace("É'", "E’"),
        "\r\n> ".join(WORDS),
        ", ".join(f"**{word}**" for word in WORDS),
        " ".join(f"[{word}](https://example.com/a)" for word in WORDS),
        "&nbsp;".join(f'<span class="n">{word}</span>' for word in WORDS),
        "\n".join(f"{number}. {word}" for number, word in enumerate(WORDS, 1)),
    ],
)
def test_case_punctuation_wraps_and_markup_are_ignored(text):
    assert shared_runs(text, [PROSE]) == [(1, 0)]
    assert share_a_fingerprint(text, PROSE)


def test_each_character_is_a_word_in_scripts_without_spaces():
    prose = "夜间导出任务把每一行都读了两次，因为两个进程持有同一个租约。"
    quoted = "注意：" + prose[:10] + "\n" + prose[10:22]
    assert shared_runs(quoted, [prose]) == [(1, 0)]
    assert share_a_fingerprint(quoted, prose)
    assert shared_runs(prose[:19], [prose]) == []


def test_a_shared_run_always_shares_a_fingerprint():
    seeded = random.Random(5)

    def words(count, kinds):
        return [f"w{seeded.randrange(kinds)}" for _ in range(count)]

    for kinds in (2, 5, 500) * 150:
        run = words(20, kinds)
        one, other = (
            " ".join(words(seeded.randrange(30), kinds) + run + words(seeded.randrange(30), kinds))
            for _ in range(2)
        )
        assert share_a_fingerprint(one, other)
    assert not share_a_fingerprint(" ".join(words(500, 500)), " ".join(words(500, 500)))


def test_fingerprints_are_the_same_in_another_process():
    program = f"from scar_tools.privacy.overlap import *; print(fingerprints({PROSE!a}, 3).hex())"
    environment = os.environ | {"PYTHONHASHSEED": "12"}
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, env=environment)
    assert printed.strip() == fingerprints(PROSE, 3).hex() != ""
