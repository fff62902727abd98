"""The browser's ranking, run in node, against Python's."""

import json
import random
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from scar_tools.recall.answer import Rating
from scar_tools.recall.browser_index import browser_index
from scar_tools.recall.recaller import Recaller
from scar_tools.text.tokens import count_tokens
from scar_tools.text.words import terms
from tests.recall.lessons import LESSONS, ROLLOVER
from tests.support import PROJECT

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node")
ODD = [
    "Größe naïve İstanbul ΟΔΟΣ",
    "数据库连接池abc データベース 한국어 ภาษาไทย",
    "it’s 𝒜b 😀 ½ हिन्दी",
]


def node(expression, data):
    script = (
        "const rank = require(process.argv[1]);"
        "const data = JSON.parse(require('fs').readFileSync(0, 'utf8'));"
        "const ranker = data.index && rank.load(data.index);"
        f"console.log(JSON.stringify({expression}))"
    )
    argv = ["node", "-e", script, PROJECT / "scar_tools/publish/assets/rank.js"]
    return json.loads(subprocess.check_output(argv, input=json.dumps(data).encode()))


def rated(brain):
    for lesson in brain.all_lessons():
        e = brain.evidence(lesson.id)
        yield lesson, Rating(e.confidence, e.rank_weight, e.recurrence, e.provisional)


def test_terms_and_token_counts_agree_on_the_standard_librarys_vocabulary():
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    text = " ".join(file.read_text("utf-8", "replace") for file in files)
    words = sorted(set(re.findall(r"[\w']+", text))) + ODD
    assert len(words) > 20_000
    got = node("data.map((word) => [rank.terms(word), rank.countTokens(word)])", words)
    assert got == [[terms(word), count_tokens(word)] for word in words]


def test_the_browser_gives_the_answers_of_recall(five):
    chance = random.Random(1)
    words = " ".join([json.dumps(LESSONS), *ODD, "go fine thanks quokka marble"]).split()

    def text(most):
        return " ".join(chance.choices(words, k=chance.randint(1, most)))

    for n in range(130):
        status = "retired" if n % 20 == 0 else "active"
        fields = {"title": text(8), "triggers": [text(3), text(3)], "tools": [text(1)]}
        five.lesson(f"l{n}", text(60), mechanism=text(90), status=status, **fields)
        five.outcome(f"l{n}", chance.choice(["help", "harm", "confirm", "irrelevant"]))
    tasks = [text(most) for most in (2, 4, 12, 70) for _ in range(50)]
    tasks += [
        ROLLOVER,
        "",
        "thanks",
        "quadcopter",
        "L7.md",
        "\x1b[31mmojibake",
        "the " * 500 + ROLLOVER,
    ]
    asked = [(task, chance.choice([1000, 1000, 400, 150, 30])) for task in tasks]
    data = {"index": browser_index(rated(five.brain())), "asked": asked}
    answers = node("data.asked.map(([task, budget]) => ranker.recall(task, {budget}))", data)
    recaller = Recaller(five.brain(), watch=False)
    assert len({answer["silence"] for answer in answers}) == 5
    for (task, budget), got in zip(asked, answers, strict=True):
        want = recaller.recall(task, budget=budget, explain=True)
        for group in ("results", "cut", "near"):
            assert [(hit["id"], hit["matched"], hit["score"]) for hit in got[group]] == [
                (r.card.id, r.matched, pytest.approx(r.score)) for r in getattr(want, group)
            ], task
        assert [got[key] for key in ("tokens", "unknown", "silence")] == [
            want.tokens,
            want.unknown,
            want.silence,
        ]


def test_the_search_box_has_no_floor_and_completes_the_last_word(five):
    typed = ["webh", "migrati", "busy postg", "paint the proxy statue marble white", "webh ", ""]
    data = {"index": browser_index(rated(five.brain())), "typed": typed}
    assert node("data.typed.map((text) => ranker.search(text)[0]?.id)", data) == [
        *("webhook-retries", "index-lock", "index-lock", "stale-assets"),
        *(None, None),
    ]


def test_the_index_ignores_order_and_unpublished_keys(five):
    pairs = list(rated(five.brain()))
    secret = {"source": "zorvane.md", "scope": "zorvane", "records": ("zorvane",), "path": "z"}
    changed = [(lesson._replace(**secret), rating) for lesson, rating in reversed(pairs)]
    assert json.dumps(browser_index(changed)) == json.dumps(browser_index(pairs))
