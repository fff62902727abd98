import pytest

from scar_tools.capture.importers.entry import Skip
from scar_tools.capture.importers.formats import solutions
from scar_tools.capture.importers.markdown import frontmatter
from scar_tools.capture.importers.markdown.document import Document

SOLUTION = """---
module: Billing
date: "2026-03-04"
problem_type: logic_error
symptoms:
  - `total()` is a cent short
  - fails with: rounding mismatch
  - seen in PR #39
root_cause: logic_error
severity: high  # asked for by support
tags: [money, rounding]
---
# Totals are a cent short

## Root Cause

Each line is rounded before the lines are added up.

```sh
## Solution
```

---

## Solution

Add the exact amounts first, and round once at the end:

```python
round(sum(lines), 2)
```
"""


def lesson_of(text, path="logic-errors/short-totals.md"):
    (entry,) = solutions.read(Document(text, path))
    assert entry.record is None
    return entry.lesson


def test_fields_come_from_the_text():
    lesson = lesson_of(SOLUTION)
    assert lesson.title == "Totals are a cent short"
    assert lesson.mechanism == "Each line is rounded before the lines are added up."
    assert lesson.action == "Add the exact amounts first, and round once at the end"
    assert lesson.triggers == (
        "`total()` is a cent short",
        "fails with: rounding mismatch",
        "seen in PR #39",
    )
    assert (lesson.topic, lesson.tags) == ("logic-error", ("money", "rounding"))
    assert (lesson.created, lesson.origin, lesson.confidence) == ("2026-03-04", "imported", None)


def test_the_body_and_every_other_value_are_kept():
    body = lesson_of(SOLUTION).body
    assert body.startswith(SOLUTION.split("---\n", 2)[2])
    assert body.endswith("- root_cause: logic_error\n- severity: high")


def test_nothing_is_invented():
    lesson = lesson_of("---\nproblem_type: ui_bug\n---\nIt flickers.\n", "2026-01-02-dark_mode.md")
    assert (lesson.title, lesson.created) == ("Dark mode", "2026-01-02")
    assert (lesson.action, lesson.mechanism, lesson.triggers) == ("", "", ())


def test_triggers_fall_back_on_the_body():
    text = (
        "# Pin it\n\n**Date:** 4 March 2026\n\n## When to Apply\n\n- adding a tool\n- editing CI\n"
    )
    lesson = lesson_of(text)
    assert (lesson.triggers, lesson.created) == (("adding a tool", "editing CI"), "2026-03-04")


def test_a_stale_solution_is_retired():
    assert lesson_of(SOLUTION.replace("module:", "status: Stale\nmodule:")).status == "retired"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no text"),
        ("---\ndate: YYYY-MM-DD\nmodule: x\n---\nText", "a template"),
        ("# Patterns\n\n*No patterns documented yet.*\n", "placeholder"),
        ('---\ntitle: Forms\n---\nimport { A } from "b"\n', "MDX"),
    ],
)
def test_what_is_no_solution_is_skipped(text, reason):
    (skip,) = solutions.read(Document(text, "a.md"))
    assert isinstance(skip, Skip) and reason in skip.reason


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("key: no", ["no"]),
        ("KEY: 1.10", ["1.10"]),
        ("key: a: b", ["a: b"]),
        ("key: lines with # in them", ["lines with # in them"]),
        ("key: 'it''s' # why", ["it's"]),
        ('key: "quoted" and more', ['"quoted" and more']),
        (r'key: "\bword\.\b"', [r"\bword\.\b"]),
        ("key: [a, 'b, c']  # why", ["a", "b, c"]),
        ("key: [@scope/pkg, c#]", ["@scope/pkg", "c#"]),
        ("key: [WIP] Parser", ["[WIP] Parser"]),
        ("key:\n- one\n\n- two\n  wraps", ["one", "two wraps"]),
        ("key:\n\t- tabbed", ["tabbed"]),
        ("key: |\n  one\n  two", ["one\ntwo"]),
        ("key: one\nkey: two", ["one", "two"]),
        ("key:\n  inner: 1\n  other: 2", ["inner: 1", "other: 2"]),
        ("key: &a [*a, *a]", ["&a [*a, *a]"]),
    ],
)
def test_frontmatter_is_read_as_it_was_meant(written, values):
    assert frontmatter.split(f"\n---\n{written}\n---\nBody") == ({"key": values}, "Body")


def test_a_missing_fence_loses_nothing():
    fields = {"a": ["1"], "b": ["2"], "c": ["3"]}
    assert frontmatter.split("a: 1\nb: 2\nc: 3\n---\nBody") == (fields, "Body")
    unclosed = "---\na: 1\nb: 2\nc: 3\n\n# Title\n\nText\n\n---\nMore"
    assert frontmatter.split(unclosed) == (fields, "# Title\n\nText\n\n---\nMore")
    assert frontmatter.split("---\nJust a rule\n---\nText") == ({}, "---\nJust a rule\n---\nText")
