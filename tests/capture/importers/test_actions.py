import json

import pytest

from scar_tools.capture.importers.formats import (
    decisions,
    lessons_md,
    mulch,
    postmortems,
    solutions,
)
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.headings import role_of


def lesson_of(body):
    return solutions.read(Document(f"---\nproblem_type: bug\n---\n# Totals\n\n{body}", "a.md"))[
        0
    ].lesson


@pytest.mark.parametrize(
    ("body", "action"),
    [
        (
            "## Solution\n\nRound late.\n\n## Prevention\n\n- Test with odd cents.",
            "Round late. Test with odd cents.",
        ),
        ("## Solution\n\nRound late.\n\n## Rule\n\nKeep whole cents.", "Keep whole cents."),
        (
            "## Rules\n\n- Round the total.\n- It was a float.\n- Test with odd cents.",
            "Round the total. Test with odd cents.",
        ),
        ("## Lessons\n\nThe last report covered how tills should round.", ""),
        (
            "## Fix\n\nAfter the alarm, we opened a call to assess, mitigate the loss, and log it.",
            "",
        ),
        (
            "## 教訓\n\n- **丸めは最後の一度だけ。** 行ごとに丸めていた。合計で丸める必要がある。",
            "丸めは最後の一度だけ。 行ごとに丸めていた。 合計で丸める必要がある。",
        ),
        ("## 教训\n\n- 合计时再取整\n- 必须测试奇数金额", "合计时再取整; 必须测试奇数金额"),
        ("## 教训\n\n### 做得好的地方\n\n- 使用日志很快定位了问题", ""),
        ("## Regel\n\nAvrund summen etter siste vare.", "Avrund summen etter siste vare."),
        ("## 教训\n\n- `docs/rounding.md`\n- 合计时再取整", "合计时再取整"),
        ("## Fix\n\nPass strings and cast in SQL.", "Pass strings and cast in SQL."),
        ("## Fix\n\nAdded a guard.\n\nIt requires the whole history.\n\n## Cause\n\nA tag.", ""),
        ("## Rule\n\n> Each till must have:\n> - a drawer", "Each till must have: a drawer"),
        ("## Lessons\n\n### 5.1 Round once for each basket", "Round once for each basket"),
        ("## Timeline\n\n- **Fix attempt 1:** Round each line.", ""),
        ("## Status\n\n- **Lint rule:** In progress", ""),
        (
            "## Rule\n\nFloats drift. So never trust one.\n\n## How to apply\n\nUse cents.",
            "Use cents.",
        ),
        (
            "## Problem\n\nDrift.\n\n## Corrective actions\n\n| Action |\n|-|\n| Round the sum |",
            "Round the sum",
        ),
        ("**Симптом**: касса зависла.\n\n**Причина**: диск полон.", ""),
        (
            "**Симптом**: сбой.\n\n**Причина**: диск.\n\n**Лечение**: чистить диск.",
            "Лечение: чистить диск.",
        ),
        ("## 修复\n\n合计时再取整。\n\n另外必须更新文档。", "合计时再取整。 另外必须更新文档。"),
        ("## 教训\n\n- 位置: `a/b.go:3`\n- 合计时再取整", "合计时再取整"),
        ("## Rules\n\n- Round the sum.\n- Round the sum.", "Round the sum."),
        (
            "## Lesson 1\n\nSee the till.\n\n### Cause\n\nIt must.\n\n### Rule\n\nRound the sum.",
            "Round the sum.",
        ),
        ("## Fix\n\n[![Open in a browser](a.svg)](https://example.com)", ""),
        ("## Fix\n\n(Replace with real content)", ""),
        ("## Quy tắc\n\n- Làm tròn một lần ở cuối", "Làm tròn một lần ở cuối"),
        ("## Solution\n\nIt was a float. Use a decimal for money.", "Use a decimal for money."),
        ("## Solution\n\nRun this:\n\n```sh\n$ make clean\n```", "Run this: `make clean`"),
        ("## Solution\n\n```sh\nmake clean\n```", "Run `make clean`"),
        ("## Solution\n\n```sh\n# Empty the cache\nrm -r out\n```", "Empty the cache: `rm -r out`"),
        (
            "## Fix\n\nCheck both ends:\n\n- the till\n- the bank",
            "Check both ends: the till; the bank",
        ),
        ("## Fix\n\n> [!TIP]\n> Round once, at the end.", "Round once, at the end."),
        ("## Fix\n\nAdd the following:\n\n```py\na = 1\nb = 2\n```", ""),
        ("## Fix\n\nVerify:\n\n- the till is open", "Verify: the till is open"),
        ("**Fix:** `make clean`", "Use `make clean`"),
        ("## Fix\n\n```py\n# Round once per basket\na = 1\nb = 2\n```", "Round once per basket"),
        ("It drifted. How to apply: round at the end.", "Round at the end."),
        ("## Solution\n\nApplied to: text.ts, number.ts", ""),
        ("## What didn't work\n\n- Round each line twice.", ""),
        ("## Steps to reproduce\n\n1. Open the basket.", ""),
        ("## Prevention\n\nWrite your ideas here.", ""),
    ],
)
def test_an_action_is_advice_or_empty(body, action):
    assert lesson_of(body).action == action


def test_a_lesson_without_advice_has_a_summary():
    lesson = lesson_of("## Solution\n\nChanged the total to a decimal.")
    assert (lesson.action, lesson.summary) == ("", "Changed the total to a decimal.")


def test_recall_labels_a_summary_apart_from_advice(repo):
    repo.write("in/a.md", "---\nproblem_type: bug\n---\n# Totals drift\n\nThe sum was a float.\n")
    repo.scar("import", "in", code=0)
    text = repo.scar("recall", "totals drift", code=0).out
    assert "About: The sum was a float." in text and "Do:" not in text


def test_a_lead_in_is_no_mechanism():
    assert (
        lesson_of("## Root cause\n\nThe old code looked like this:\n\n```\nx\n```").mechanism == ""
    )


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        ("What were the root causes?", "cause"),
        ("Why does this happen?", "cause"),
        ("Most likely cause", "cause"),
        ("How did we recover?", "fix"),
        ("Temporary workaround", "fix"),
        ("How do we prevent it next time?", "prevention"),
        ("What Didn't Go So Well?", "shortfall"),
        ("What can be improved?", "shortfall"),
        ("What went well?", "praise"),
        ("What we tried", "tried"),
        ("What allowed this to happen?", "cause"),
        ("5 Whys", "cause"),
        ("Корневая причина", "cause"),
        ("Details of the fix", "fix"),
        ("Analysis (root cause)", "cause"),
        ("Analyse des causes racines", "cause"),
        ("The line that changed the diagnosis", ""),
        ("Decision log", "timeline"),
        ("Why does the printer lose its margin settings?", ""),
    ],
)
def test_a_heading_is_known_by_what_it_asks(heading, role):
    assert role_of(heading) == role


def test_action_items_come_before_complaints_even_in_a_table():
    text = (
        "# Outage 2026-01-02\n\n## Lessons learned\n\n### What went wrong\n\n- Nobody looked.\n\n"
        "## Action items\n\n| Action item | Owner |\n|-|-|\n| Alert on a full disk | ops |\n"
    )
    assert postmortems.read(Document(text, "a.md"))[0].lesson.action == "Alert on a full disk"


def test_an_item_under_what_not_to_do_is_not_advice_to_do_it():
    text = "# Lessons\n\n## Don't\n\n- Share a cursor\n- Global state\n- Never sleep in tests\n"
    assert [found.lesson.action for found in lessons_md.read(Document(text, "lessons.md"))] == [
        "Do not share a cursor",
        "Avoid: Global state",
        "Never sleep in tests",
    ]


@pytest.mark.parametrize(
    ("reason", "is_mechanism"),
    [("A float cannot hold a cent exactly.", True), ("The new helper is tidy and quick.", False)],
)
def test_why_a_fix_works_is_a_mechanism_only_if_it_says_what_goes_wrong(reason, is_mechanism):
    assert lesson_of(f"## Why this works\n\n{reason}").mechanism == reason * is_mechanism


def test_the_steps_of_a_problem_stay_together_and_a_bare_listing_is_skipped():
    text = (
        "# Troubleshooting\n\n"
        "## Receipts not printing\n\n- Check the cable.\n- Restart the till.\n\n"
        "## Drawer stuck\n\n### Check the key\n\nTurn it to the left.\n\n"
        "## `no such module`\n\nIt was built for another release.\n\n```sh\nmake clean\n```\n\n"
        "## Sample settings\n\n```ini\nport = 1\nhost = till\nmode = test\n```\n"
    )
    *found, skipped = lessons_md.read(Document(text, "troubleshooting.md"))
    assert {one.lesson.title: one.lesson.action for one in found} == {
        "Receipts not printing": "Check the cable. Restart the till.",
        "Drawer stuck": "Turn it to the left.",
        "`no such module`": "Run `make clean`",
    }
    assert skipped.key == "Sample settings" and "only code" in skipped.reason


def test_a_file_of_long_titled_bullets_in_a_lessons_folder_is_many_lessons():
    story = "The till lost a cent that day. " * 14
    bullets = "".join(f"- **Round the {x} once, at the very end.** {story}\n" for x in "abc")
    text = f"# Money\n\nOn rounding.\n\nIndexed elsewhere.\n\n{bullets}"
    found = lessons_md.read(Document(text, "tasks/lessons/money.md"))
    assert [hasattr(one, "lesson") for one in found] == [False, False, True, True, True]


def test_a_title_that_says_rejected_does_not_reverse_the_advice():
    text = "# Polling rejected\n\nStatus: rejected\n\n## Decision\n\nPoll the till."
    action = decisions.read(Document(text, "adr/1.md"))[0].lesson.action
    assert action == 'Do not adopt the decision "Polling": it was rejected.'


def test_a_colour_code_that_json_spells_is_dropped():
    row = json.dumps({"type": "convention", "content": "\x1b[32mLog in UTC.\x1b[0m"})
    assert mulch.read(Document(row, "logs.jsonl"))[0].lesson.action == "Log in UTC."


@pytest.mark.parametrize(
    ("more", "action"),
    [
        ("", ""),
        ("## Problem\n\nIt drifted.", "Open the basket in the till."),
        ("## Limits\n\nNever round twice.", "Open the basket in the till."),
    ],
)
def test_a_step_of_a_plan_is_no_action_unless_something_failed_or_is_forbidden(more, action):
    plan = "## Wave 1\n\nOpen the basket in the till.\n\n## Wave 2\n\nIt is next.\n\n## Files\n\n"
    assert lesson_of(f"{plan}Two.\n\n{more}").action == action


def test_a_mechanism_ends_where_its_fix_is_labelled():
    body = "## Root cause\n\nThe total was a float.\n\n**Fix:** It is a decimal now."
    assert lesson_of(body).mechanism == "The total was a float."


def test_what_went_wrong_in_the_response_is_no_mechanism():
    text = (
        "# Till outage\n\nDate: 2026-03-01\n\n## Summary\n\nThe till stopped.\n\n"
        "## Lessons learnt\n\n### What went wrong\n\nIt took an hour because nobody was paged.\n\n"
        "## Action items\n\n- Page whoever is on call.\n"
    )
    lesson = postmortems.read(Document(text, "postmortems/till.md"))[0].lesson
    assert (lesson.action, lesson.mechanism) == ("Page whoever is on call.", "")


@pytest.mark.parametrize("width", range(15, 30))
def test_a_date_near_the_start_is_read_whole_or_not_at_all(width):
    text = f"# Round late\n\n{'x' * width} 2026-07-20\n\nAlways round the total once, at the end.\n"
    (entry,) = lessons_md.read(Document(text, "docs/lessons-learned/round-late.md"))
    assert entry.lesson.created == ("2026-07-20" if width < 22 else "")
