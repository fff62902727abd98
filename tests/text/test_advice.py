import pytest

from scar_tools.text.advice import STATED, advises, strength


@pytest.mark.parametrize(
    "sentence",
    [
        "Pin the locale.",
        "Quote paths.",
        "Memoise the lookup.",
        "When a job is retried, reuse its key.",
        "Always flush before closing.",
        "Don't share a cursor.",
        "The lock must be released on every path.",
        "Nobody watched the disk; alert on its free space.",
        "Slow start-up: load the parser lazily.",
        "Test for missing imports.",
        "Lock the file and the folder.",
        "Ensure `debug` is off.",
        "Check that the port is free.",
        "If nothing arrives, confirm the queue has a reader.",
        "Use atomic writes for state.",
        "Sort results before you compare.",
        "Recheck quota before retrying.",
        "Parametrize slow tests.",
        "Rows are removed for you, but check for orphans.",
        "This can be solved by pinning the driver.",
    ],
)
def test_advice(sentence):
    assert strength(sentence) == STATED


@pytest.mark.parametrize(
    "sentence",
    [
        "Applied to: text.ts, number.ts",
        "Changed the comparison to be strict.",
        "Test files are kept beside the code.",
        "Test coverage: six cases.",
        "Cache keys collided after the upgrade.",
        "Calls to the gateway are slow.",
        "Close button on the card follows the same layout.",
        "We should have noticed sooner.",
        "It was clear that the lock must be the cause.",
        "The log says `you must retry`.",
        "Stage 2 lives in the parser.",
        "Trigger semantics, timing and focus only exist in a real client.",
        "Skip the lock and the build fails.",
        "Default `limit` badly undercounts.",
        "GET /orders in the new client.",
        "--force overrides.",
        "Merge queue retry callback pattern: it fires twice.",
        "Key findings from the audit:",
        "Search runs on the worker.",
        "Log files stay open for a day.",
        "Nothing is logged; debug builds use the console.",
        "Exit code 3 means that the disk is full.",
        "Release v2.1 with the new parser",
        "Check inserted before the validation.",
        "Ordinary code does not need the lock.",
        "Fix: `watch` spawns a child.",
        "Should we retry?",
        "Netlify Edge Blocking in China",
        "You should see a green tick.",
    ],
)
def test_history_and_description(sentence):
    assert not advises(sentence)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die Sperre muss vor dem Upload frei sein.", True),
        ("Die Sperre war nicht frei.", False),
        ("不要在循环里查询。", True),
        ("查询很慢。", False),
    ],
)
def test_other_languages_are_read_by_their_words_of_obligation(text, expected):
    assert advises(text) == expected
