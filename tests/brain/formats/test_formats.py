"""Files as people save them, and the faults that must be named."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.brain.access.public_view import PublicLesson
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import UNPUBLISHED_KEYS, Lesson
from scar_tools.brain.formats.record import read_record
from scar_tools.brain.settings.tables import CATEGORIES
from scar_tools.errors import Malformed
from scar_tools.text.dates import parse_date
from scar_tools.text.ids import path_id

CLEAN = """---
title: Dates roll over at café closing time
visibility: public
origin: manual
action: Use local dates.
triggers: [compare dates, last day]
confidence: 0.7
category: wrong-framing
created: 2026-02-14
---
Some text.
"""


def read(text):
    data = text.encode() if isinstance(text, str) else text
    return read_lesson("brain/lessons/a.md", data, False, CATEGORIES)


def with_line(line):
    return CLEAN.replace("created: 2026-02-14", line)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n").replace("text.  ", "text."),
        "\n \n" + CLEAN,
        CLEAN.replace("visibility: public", "Visibility: PUBLIC  # on purpose"),
        CLEAN.replace("[compare dates, last day]", "compare dates, last day"),
        CLEAN.replace("[compare dates, last day]", "\n- compare dates\n-\n- last day"),
        CLEAN.replace("0.7", "0,7"),
        CLEAN.replace("0.7", "70 %"),
        CLEAN.replace("0.7", "High"),
        CLEAN.replace("wrong-framing", "Wrong Framing"),
        CLEAN.replace("2026-02-14", "Feb 14th, 2026"),
        CLEAN.replace("created:", "override: null\ncreated:"),
    ],
)
def test_the_same_result_as_a_clean_file(saved):
    result = read(saved)
    assert (result.lesson, result.findings) == (read(CLEAN).lesson, [])
    assert result.lesson.public and result.lesson.confidence == 70


def test_scalars_stay_text():
    assert read(with_line("tags: [no, 1.10, 0123, 12:30]")).lesson.tags == (
        "no",
        "1.10",
        "0123",
        "12:30",
    )


@pytest.mark.parametrize(
    ("saved", "code", "line", "advice"),
    [
        (with_line("VISIBILITY: private"), "duplicate-key", 9, "keep one"),
        (with_line("tags: &a [x]"), "yaml-alias", 9, "quote"),
        (with_line("tags: *a"), "yaml-alias", 9, "quote"),
        (with_line("<<: {visibility: public}"), "yaml-alias", 9, "merge"),
        (with_line("mechanism: this: that"), "invalid-yaml", 9, "`mechanism` in single quotes"),
        (with_line("tags:\n  - `code` first"), "invalid-yaml", 10, "`tags` in single quotes"),
        (with_line('mechanism: "never ends\ntags: x'), "invalid-yaml", 9, "`mechanism`"),
        (with_line("tags:\n\t- a"), "invalid-yaml", 10, "spaces"),
        (with_line("status:active"), "invalid-yaml", 9, "space after the colon"),
        (with_line("mechanism: !!python/object x"), "invalid-yaml", 9, "quote"),
        (with_line("mechanism: a\x07"), "invalid-yaml", 9, "control character"),
        (with_line("tags: " + "[" * 64 + "]" * 64), "too-deep", 9, "64 levels"),
        (with_line("tags: " + "[" * 5000), "too-deep", 9, "64 levels"),
        (with_line("mechanism: " + "x" * 270000), "too-large", 1, "256 KiB"),
        (with_line("<<<<<<< HEAD\na: b\n=======\n>>>>>>> x"), "conflict-marker", 9, "merge"),
        (CLEAN + "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n", "conflict-marker", 12, "merge"),
        (CLEAN.replace("---\nSome", "Some"), "no-closing-fence", 1, "close it"),
        ("---\nvisibility:public\n---\n", "invalid-yaml", 2, "space after"),
        ("# Only a body\n", "no-frontmatter", 1, "---"),
        (CLEAN.encode("cp1252"), "undecodable", 2, "UTF-8"),
        (CLEAN.replace("é", "e").encode("utf-16-le"), "undecodable", 1, "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_that_cannot_be_read_says_where_and_how_to_fix_it(saved, code, line, advice):
    with pytest.raises(Malformed) as caught:
        read(saved)
    assert (caught.value.code, caught.value.line) == (code, line)
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("saved", "code", "severity", "advice"),
    [
        (with_line("mechanism: see PR #39"), "cut-value", "warning", "quotes"),
        (with_line("tags:\n  - fix # 12"), "cut-value", "warning", "quotes"),
        (with_line("trigers: a"), "unknown-key", "warning", "`triggers`"),
        (with_line("created: 01/02/2026"), "invalid-date", "error", "ambiguous"),
        (with_line("created: 2026-02-30"), "invalid-date", "error", "calendar"),
        (with_line("tags:\n  - this: that"), "wrong-type", "error", "quotes"),
        (with_line("kind: meta"), "missing-members", "error", "list"),
        (with_line("signature: '.*'"), "signature-broad", "error", ""),
        (with_line("signature: {kind: regex}"), "signature-invalid", "error", "`pattern`"),
        (CLEAN.replace("public", "public?"), "invalid-visibility", "error", "public or private"),
        (CLEAN.replace("visibility: public\n", ""), "missing-visibility", "error", "private"),
        (CLEAN.replace("0.7", "certain"), "invalid-confidence", "error", "0.1 to 0.9"),
        (CLEAN.replace("last day", "Compare Dates"), "few-triggers", "error", "two or more"),
        (CLEAN.replace("wrong-framing", "wrong-frame"), "invalid-category", "error", "did you"),
        (CLEAN.replace("manual", "distilled\nmechanism: m"), "missing-records", "error", "cite"),
        (
            CLEAN.replace("manual\naction: Use local dates.", "imported"),
            "missing-action",
            "warning",
            "",
        ),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_fault_in_one_value(saved, code, severity, advice):
    result = read(saved)
    (finding,) = result.findings
    assert (finding.code, finding.severity) == (f"lint.{code}", severity)
    assert advice in finding.message
    assert result.lesson.public == ("visibility" not in code)


def test_conflict_markers_in_a_code_block_are_content():
    assert not read(CLEAN + "```\n<<<<<<< HEAD\n=======\n>>>>>>> x\n```\n").findings


def test_a_single_example_is_not_split_at_its_commas():
    signature = "signature:\n  pattern: 'slice\\(0, 10'\n  fires_on: slice(0, 10)\n  passes_on: x()"
    assert read(with_line(signature)).proven


@pytest.mark.parametrize(
    ("body", "complete"),
    [
        ("## What happened\na\n## Cause\nb\n## Fix\nc", True),
        ("# T\n### WHAT HAPPENED?\na\n### **Why It Happened:**\nb\n### Behavioral Change\nc", True),
        ("## 1. Problem\na\n## 2. Root cause\n### Deeper\nb\n\nResolution\n---\nc", True),
        ("## What happened\na\n## Cause\n<!-- why? -->\n## Fix\nc", False),
        ("## What happened\na\n## Cause\n### Empty\n## Fix\nc", False),
        ("## What happened\na\n```\n## Cause\nb\n```\n## Fix\nc", False),
    ],
)
def test_a_record_counts_only_with_three_sections(body, complete):
    result = read_record("r.md", f"---\ntitle: T\ndate: 2026-02-14\n---\n{body}".encode())
    assert (result.record.complete, not result.findings) == (complete, complete)


@pytest.mark.parametrize(
    "text",
    [
        *("2026/2/14", "2026.02.14", "20260214", "14.02.2026", "2/14/2026", "14-Feb-2026"),
        *("Saturday, 14th of February 2026", "2026-02-14T23:30:00-05:00", "2026年2月14日"),
        *("2026-02-14 09:30", "2026‑02‑14", "Feb. 14, 2026 at 9:30 pm"),
    ],
)
def test_date_spellings(text):
    assert parse_date(text) == "2026-02-14"


def test_ids():
    assert path_id("a/b/Retry  Storm_(v1.2).MD") == "retry-storm-v1-2"
    assert path_id("Cafe\u0301.md") == path_id("Café.md") == "café"


@given(st.text("-:#[]{}'\"|>&*!?%@`, \n\r\tab\u2028\x85é", max_size=40))
def test_any_frontmatter_is_read_or_refused_with_a_line_of_the_file(text):
    saved = f"---\ntitle: {text}\ntags: {text}\n---\n"
    try:
        lines = [finding.line for finding in read(saved).findings]
    except Malformed as error:
        lines = [error.line]
    assert lines and all(1 <= line <= len(saved.splitlines()) for line in lines)


def test_a_no_break_space_is_named_as_the_fault():
    with pytest.raises(Malformed, match="no-break space") as caught:
        read_record("a.md", "---\ntitle: A\ndate:\xa02026-02-14\nscope: b\n---\n".encode())
    assert caught.value.line == 3


def test_the_site_gets_no_key_that_the_leak_check_passes_over():
    assert set(PublicLesson._fields) & set(UNPUBLISHED_KEYS) == set()


def test_unpublished_keys_are_blanked_and_the_rest_are_kept():
    given = {"records": ("r",), "source": "a.md", "scope": "x", "override": "y", "imported": "z"}
    kept = Lesson("id", "id.md", title="Title", tags=("tag",))
    assert kept._replace(**given).without_unpublished() == kept
