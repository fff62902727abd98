import itertools
import random

import pytest
from rank_bm25 import BM25Okapi

from scar_tools.brain.formats.model import Lesson
from scar_tools.recall import keywords
from scar_tools.recall.index import IndexedLesson
from scar_tools.recall.query import parse
from scar_tools.recall.selection import Selector
from scar_tools.recall.unsaved_index import UnsavedIndex
from tests.recall.lessons import LESSONS, ROLLOVER, ids

CHATTER = ["thanks!", "ok, carry on", "looks good to me", "what do you think?", "", "?!", "go"]


def search_of(task, lessons):
    index = UnsavedIndex(lessons)
    return keywords.Search(parse(task), index, {n: one.length for n, one in index.roster.items()})


def both_scores(bodies, task):
    """Each body's coverage, and its score from rank-bm25, which is told only k1 and b."""
    search = search_of(task, [Lesson(f"l{n}", "", body=body) for n, body in enumerate(bodies)])
    oracle = BM25Okapi([body.split() for body in bodies], k1=keywords.LEAST_K1, b=keywords.B)
    ours = [search.match(number + 1).coverage for number in range(len(bodies))]
    return ours, list(oracle.get_scores(task.split()))


def test_repeats_and_length_change_a_score_as_they_do_in_rank_bm25():
    bodies = ["kiwi kiwi plum", "kiwi fig fig fig fig yam", "kiwi " * 9, "kiwi", *["fig yam"] * 6]
    ours, theirs = both_scores(bodies, "kiwi")
    assert [s / max(ours) for s in ours] == pytest.approx([s / max(theirs) for s in theirs])


def test_rarer_words_count_for_more_as_they_do_in_rank_bm25():
    bodies = ["plum"] * 2 + ["yam"] * 8 + ["kiwi"] + ["fig"] * 4 + ["oat"] * 15
    ours, theirs = both_scores(bodies, "kiwi plum fig yam")
    for (a, x), (b, y) in itertools.combinations(zip(ours, theirs, strict=True), 2):
        assert (a > b, a < b) == (x > y, x < y)


def test_tasks_of_several_words_are_ranked_much_as_rank_bm25_ranks_them():
    chance = random.Random(0)
    words = ["".join(letters) for letters in itertools.product("bdfkz", "aou", "bkmpx")]
    zipf = [1 / rank for rank in range(12, len(words) + 12)]
    bodies = [" ".join(chance.choices(words, zipf, k=chance.randint(4, 14))) for _ in range(80)]
    agree = []
    for _ in range(30):
        scores = zip(*both_scores(bodies, " ".join(chance.sample(words, 4))), strict=True)
        matches = [pair for pair in scores if any(pair)]
        assert all(map(all, matches))
        agree += [(a > b) == (x > y) for (a, x), (b, y) in itertools.combinations(matches, 2)]
    # Scar's IDF is flatter, so lessons with close scores may change places.
    assert sum(agree) / len(agree) > 0.9


@pytest.mark.parametrize("others", [0, 4, 120])
def test_a_task_finds_its_lesson_and_chatter_nothing_at_any_size(repo, others):
    repo.lesson("utc-rollover", **LESSONS["utc-rollover"])
    for n in range(others):
        repo.lesson(f"other-{n}", **list(LESSONS.values())[1 + n % 4])
    assert ids(repo, ROLLOVER) == ["utc-rollover"]
    assert ids(repo, "get the UTC date out of a timestamp for the heading") == ["utc-rollover"]
    for text in [*CHATTER, "tune the gain of the quadcopter's roll controller"]:
        assert repo.scar("recall", text, code=0).out == "", text


def test_a_small_brain_forgives_a_task_the_words_that_it_has_never_seen(five):
    task = "let librarians download overdue loans by branch as a"
    assert ids(five, f"{task} CSV for spreadsheets") == ["csv-accents"]
    assert ids(five, f"{task} printable report") == []


def test_an_unseen_word_counts_against_a_task_more_as_the_brain_grows():
    def coverage(task, filler):
        lessons = [Lesson("a", "", title="kiwi plum"), Lesson("b", "", body="fig " * filler)]
        return search_of(task, lessons).match(1).coverage

    def kept(filler):
        return coverage("kiwi plum yam oat rye", filler) / coverage("kiwi plum", filler)

    assert 1 > kept(1) > kept(2000) > kept(100_000) > 0.5
    # In a tiny brain, a word that no lesson has costs less than one that another lesson has.
    assert coverage("kiwi plum yam", 1) > coverage("kiwi plum fig", 1)
    assert coverage("kiwi plum yam", 100_000) < coverage("kiwi plum fig", 100_000)


def test_a_remark_about_the_calendar_is_not_a_task(five):
    assert ids(five, "that is it for today") == []
    assert ids(five, "today") == ["utc-rollover"]


def test_an_empty_brain_is_silent(repo):
    assert repo.json("recall", ROLLOVER)["results"] == []
    assert "no lessons" in repo.scar("recall", ROLLOVER, "--explain").out


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("mojibake", "csv-accents"),
        ("\x1b[1;31mpostgres\x1b[0m", "index-lock"),
        ("Stale script", "stale-assets"),
        ("idempotency", "webhook-retries"),
        ("toISOString", "utc-rollover"),
        ("to_iso_string", "utc-rollover"),
        ("fix the Postgres locks", "index-lock"),
    ],
)
def test_a_word_or_two_find_the_lesson_that_they_single_out(five, search, found):
    assert ids(five, search) == [found]


def test_a_word_that_every_lesson_has_is_a_stop_word(repo):
    for n in range(60):
        repo.lesson(f"l{n}", title=f"Acmeflow topic{n}", triggers=[f"alpha{n}", f"beta{n}"])
    assert ids(repo, "acmeflow") == []
    assert repo.json("recall", "alpha7 in acmeflow")["results"][0]["matched"] == ["alpha7"]


def test_a_brain_on_one_subject_still_answers_on_that_subject(repo):
    for n in range(60):
        repo.lesson(f"l{n:02}", **LESSONS["index-lock"])
    assert ids(repo, "write the schema migration for orders") == ["l00", "l01", "l02"]
    assert len(ids(repo, "postgres table", "--limit", 7)) == 7


def test_a_trigger_counts_as_a_phrase_only_when_its_words_stand_together(five):
    def bonus(task):
        answer = five.json("recall", task, "--explain")
        return max(r["features"]["trigger"] for r in answer["results"] + answer["near"])

    assert bonus("the duplicated draft invoices need removing") == keywords.TRIGGER_BONUS
    assert bonus("duplicate the sidebar widget layout theme colours for the invoice") == 0


def test_tools_help_a_match_but_do_not_make_one(five):
    answer = five.json("recall", "redesign the landing page with a stripe of colour", "--explain")
    assert answer["results"] == []
    assert answer["near"][0]["features"]["context"] == keywords.CONTEXT_BONUS


def test_a_task_is_found_inside_a_long_prompt(five):
    filler = " ".join(f"filler{n}" for n in range(60))
    task = "Excel garbles the accents in the CSV report that we export to spreadsheets: encoding?"
    assert ids(five, f"{filler} {task} {filler.replace('f', 'g')}") == ["csv-accents"]


def test_only_the_start_of_a_huge_query_is_read(five):
    assert ids(five, "the " * 500 + ROLLOVER) == []


def test_chinese_is_matched_by_bigrams(five):
    five.lesson("pool", title="数据库连接池耗尽导致请求超时", triggers=["连接池耗尽", "请求超时"])
    assert ids(five, "排查一下数据库连接池为什么会耗尽") == ["pool"]
    assert ids(five, "连接池") == ["pool"]
    assert ids(five, "今天天气很好") == []


@pytest.mark.parametrize(
    "name", ["2026-02-14-zq-17", "zq-17", "ZQ_17", "brain/lessons/2026-02-14-zq-17.md", "old-name"]
)
def test_an_id_finds_its_lesson(five, name):
    five.lesson("2026-02-14-zq-17", title="Unrelated", triggers=["aa", "bb"], aliases=["old-name"])
    assert ids(five, name)[0] == "2026-02-14-zq-17"


def test_weight_orders_results_but_never_decides_whether_to_answer(repo):
    for name in "abc":
        repo.lesson(name, **LESSONS["csv-accents"])
    task = "the export has garbled accents, says finance"
    score = repo.json("recall", task, "--explain")["results"][0]["features"]["keyword"]
    for author in "xyz":
        repo.outcome("a", "harm", author)
        repo.outcome("c", "help", author)
    repo.write("scar.toml", f"format = 1\n[recall]\nfloor = {score - 0.001}\n")
    assert ids(repo, task) == ["c", "b", "a"]
    repo.write("scar.toml", f"format = 1\n[recall]\nfloor = {score + 0.001}\n")
    assert ids(repo, task) == []


def test_an_earned_rule_gets_its_boost_and_a_provisional_one_does_not(repo):
    fields = LESSONS["index-lock"]
    repo.lesson("a-lesson", **fields)
    repo.lesson("b-guess", folder="rules", override="Urgent", **fields)
    repo.lesson("c-rule", folder="rules", records=[repo.record(f"r{n}") for n in "123"], **fields)
    for author in "xy":
        repo.outcome("c-rule", "confirm", author)
    rule, lesson, guess = repo.json("recall", "schema migration")["results"]
    assert [r["rule"] for r in (rule, lesson, guess)] == [True, False, True]
    assert [r["provisional"] for r in (rule, lesson, guess)] == [False, False, True]
    assert rule["score"] == pytest.approx(lesson["score"] * 1.15, abs=0.001)
    assert guess["score"] == lesson["score"]


def test_lessons_come_by_relevance_times_weight_and_then_by_id(repo):
    chance, names = random.Random(0), [f"l{n}" for n in range(12)]
    for name in names:
        repo.lesson(name)
        for author in "abc"[: chance.randrange(4)]:
            repo.outcome(name, chance.choice(["help", "noise"]), author)
    brain = repo.brain()
    weights = [brain.evidence(name).rank_weight for name in names]
    roster = {n: IndexedLesson(name, 1, "active", 0) for n, name in enumerate(names)}
    assert len(set(weights)) > 2
    for _ in range(50):
        relevance = {n: chance.randrange(-2, 9) / 8 for n in roster}
        order = sorted(roster, key=lambda n: (-round(relevance[n] * weights[n], 6), names[n]))
        assert [n for _, n in Selector(brain)._in_order(roster, relevance)] == order
