"""Each scoring weight has a case that it moves, in the direction for which it exists."""

import pytest

from scar_tools.recall import code_match, keywords, reminders, selection
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.work import ChangedFile, Work
from tests.recall.lessons import LESSONS

LESSON = "webhook-retries"
WORDS = "the provider sends an event with an idempotency key"
CODE = [ChangedFile("pay.py", {1: "retried.webhook(customer, idempotency_key, get_event_id())"})]
FILLER = " ".join(f"filler{n}" for n in range(40))
TASK, DIFF, BOTH = Work(WORDS), Work(files=CODE), Work("charge the customer once", CODE)
RAISES, LOWERS = 1, -1


@pytest.fixture
def recall(five):
    five.lesson(LESSON, **LESSONS[LESSON], body="Support refunded the money. " * 10)
    return Recaller(five.brain()).recall


def score(answer):
    (found,) = (r for r in (*answer.results, *answer.muted, *answer.near) if r.card.id == LESSON)
    return found.score


def without(weights, place):
    return (*weights[:place], 0.0, *weights[place + 1 :])


# The module, the weight, a value that turns it off, the work, and the weight's effect.
WEIGHTS = [
    (keywords, "LEAST_K1", 0.0, TASK, LOWERS),
    (keywords, "B", 0.0, TASK, LOWERS),  # this lesson is the longest
    (keywords, "HEADLINE_SHARE", 0.0, Work("the customer was charged twice by us"), RAISES),
    (keywords, "PADDING", 0.0, TASK, LOWERS),
    (keywords, "LEAST_UNSEEN", 1.0, Work(f"{WORDS} from the quadcopter"), RAISES),
    (keywords, "WINDOW_DISCOUNT", 0.0, Work(f"{WORDS} {FILLER}"), RAISES),
    (keywords, "TRIGGER_BONUS", 0.0, Work("find the duplicate invoice"), RAISES),
    (keywords, "PHRASE_SLACK", 0, Work("find the duplicate draft invoice"), RAISES),
    (keywords, "CONTEXT_BONUS", 0.0, Work(f"{WORDS} in stripe"), RAISES),
    (keywords, "HEADLINE_BONUS", 0.0, Work("customer"), RAISES),
    (keywords, "NAME_BONUS", 0.0, Work(LESSON), RAISES),
    (code_match, "PASSAGE_PADDING", 0.0, DIFF, LOWERS),
    (code_match, "PASSAGE_POWER", 1.0, DIFF, RAISES),
    (code_match, "SUBJECT_PADDING", 1e-9, DIFF, LOWERS),
    *(
        (reminders, "CODE_WEIGHTS", without(reminders.CODE_WEIGHTS, place), DIFF, RAISES)
        for place in (0, 1, 2, 4)
    ),
    *(
        (reminders, "WITH_TASK_WEIGHTS", without(reminders.WITH_TASK_WEIGHTS, place), BOTH, RAISES)
        for place in (0, 3)
    ),
    (reminders, "TASK_WEIGHT", 0.0, BOTH, RAISES),
    (reminders, "SMALL_BRAIN_BOOST", 0.0, DIFF, RAISES),
    (reminders, "SMALL_BRAIN_QUOTED", 0.0, DIFF, RAISES),
    (reminders, "STEP_BOOST", 1.0, DIFF._replace(is_step=True), RAISES),
]
UNASKED_WEIGHTS = [
    (reminders, "PROMPT_RISE", 0.0, TASK, LOWERS),
    (reminders, "ERROR_RISE", 0.0, TASK._replace(failed=True), LOWERS),
    (reminders, "CHORE_SHARE", 1.0, Work(f"fix a typo where {WORDS}"), LOWERS),
]


@pytest.mark.parametrize(("weights", "unasked"), [(WEIGHTS, False), (UNASKED_WEIGHTS, True)])
def test_each_weight_moves_its_case(recall, weights, unasked):
    wrong = []
    for module, name, off, work, direction in weights:
        with_it = score(recall(work, unasked=unasked, explain=True))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(module, name, off)
            change = with_it - score(recall(work, unasked=unasked, explain=True))
        if change * direction <= 0:
            wrong.append((name, off, change))
    assert wrong == []


def test_a_repeat_counts_for_more_in_a_brain_of_long_lessons():
    def gain_from_a_repeat(length):
        gain = keywords.gain_function({0: length})
        return gain(2 << 1, length) / gain(1 << 1, length)

    assert gain_from_a_repeat(20) == pytest.approx(4 / 3)
    assert gain_from_a_repeat(keywords.LONG_LESSON) == pytest.approx(8 / 5)


def test_a_word_of_the_only_lesson_is_no_stop_word():
    assert keywords.idf("kiwi", having=1, lessons=1) > 0 == keywords.idf("kiwi", 100, 100)


def test_an_everyday_trigger_counts_for_less(five):
    five.lesson("plain", triggers=["file"]), five.lesson("rare", triggers=["kiwi"])
    answer = Recaller(five.brain()).recall("put the kiwi in a file", explain=True)
    bonus = {r.card.id: r.features["trigger"] for r in (*answer.results, *answer.near)}
    assert 0 < bonus["plain"] < bonus["rare"]


def test_a_change_that_is_asked_about_needs_less_than_a_reminder(five, recall):
    relevance = score(recall(DIFF))
    five.write("scar.toml", f"format = 1\n[recall]\nreminder_floor = {1.2 * relevance:.3f}\n")
    assert recall(DIFF).results and not recall(DIFF, unasked=True).results


def test_a_second_reminder_must_be_nearly_as_good_as_the_first(five, recall, monkeypatch):
    five.lesson("weaker", title="A webhook for a deleted customer crashes the worker")
    five.write("scar.toml", "format = 1\n[recall]\nreminder_floor = 0.1\n")
    assert len(recall(DIFF, unasked=True).results) == 1
    monkeypatch.setattr(selection, "NEARLY_AS_GOOD", 0.0)
    assert len(recall(DIFF, unasked=True).results) == 2


def test_a_path_alone_is_no_match(recall):
    def work(line):
        return Work(files=[ChangedFile("webhook/retried_customer_payments.py", {1: line})])

    assert not recall(work("total = round(total, 2)"), unasked=True).results
    assert recall(work("charge(idempotency_key, twice)"), unasked=True).results
