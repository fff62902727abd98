import pytest

from scar_tools.capture.importers.entry import Entry
from scar_tools.capture.importers.formats import lessons_md
from scar_tools.capture.importers.markdown.document import Document

LAYOUTS = {
    "bullets": "# Lessons\n\nThis file is a log.\n\n- Pin the locale.\n- Quote paths.\n",
    "numbered": "1. Pin the locale.\n2. Quote paths.\n",
    "bold bullets": "## Shell\n\n- **Pin the locale.** It varies.\n- **Quote paths.** Yes.\n",
    "long heading": "## Seed lessons from the first week\n\n- **Pin the locale.** A.\n"
    "- **Quote paths.** B.\n",
    "days": "## 2026-01-02\n\n- Pin the locale.\n\n## 2026-01-03\n\n- Quote paths.\n",
    "dated lines": "# Lessons\n\n2026-01-02 | Pin the locale\n2026-01-03 | Quote paths\n",
    "paragraphs": "# Lessons\n\nPin the locale. It differs.\n\nQuote paths. They hold spaces.\n",
    "headings": "## Pin the locale\n\nIt differs.\n\n```\n## no\n```\n\n## Quote paths\n\nYes.\n",
    "underlined": "Pin the locale\n------\n\nIt differs.\n\nQuote paths\n------\n\nSpaces.\n",
    "groups": "## Aktiv\n\n### 2026-01-02 — Pin the locale\n\n**Regel:** A.\n\n## Archiv\n\n"
    "### 2025-01-02 — Release\n\n#### Lesson 2: Quote paths\n\n**Regel:** B.\n",
    "sub-headings": "## Pin the locale\n\n### Problem\nA.\n\n### Rule\nB.\n\n"
    "## Quote paths\n\n### Problem\nC.\n\n### Rule\nD.\n",
    "own parts": "## Pin the locale\n\n### Problem\nA.\n\n### What we did about it\nB.\n\n"
    "### Rule\nC.\n\n## Quote paths\n\n### Problem\nD.\n\n**Fix:** E.\n",
    "table": "| Date | Mistake | Rule |\n|---|---|---|\n| 2026-01-02 | x | Pin the locale |\n"
    "| | | |\n| 2026-01-03 | y | Quote paths |\n",
    "tables": "## Pin the locale\n\n| 項目 | 內容 |\n|---|---|\n| **教訓** | 甲 |\n\n"
    "## Quote paths\n\n| 項目 | 內容 |\n|---|---|\n| **情況** | 乙 |\n| **教訓** | 丙 |\n",
    "labels": "# Lessons\n\n**Mistake:** A.\n\n**Rule:** Pin the locale.\n\n"
    "**Mistake:** B.\n\n**Rule:** Quote paths.\n",
    "own labels": "## Pin the locale\n\nTrigger: A.\n\nPast failure: B.\n\nRule: C.\n\n"
    "## 2026-01-02\n\nTrigger: D.\n\nLast time: E.\n\nRule: Quote paths.\n",
    "labelled bullets": "## 2026-01-02\n\n- Mistake: A.\n- Rule: Pin the locale.\n"
    "- Mistake: B.\n- Rule: Quote paths.\n",
    "side fields": "## 2026-01-02\n\n- **Mistake**: A.\n- **Pattern**: B.\n"
    "- **Rule**: Pin the locale.\n\n"
    "- **Mistake**: C.\n- **Pattern**: D.\n- **Rule**: Quote paths.\n",
    "own fields": "## 2026-01-02\n\n- Seen in: A.\n- Rule: Pin the locale.\n"
    "- Seen in: B.\n- Rule: Quote paths.\n",
    "front and back matter": "## Purpose\n\nWhat we know.\n\n## Lesson Index\n\n- One\n- Two\n\n"
    "## Pin the locale\n\nA.\n\n## Quote paths\n\nB.\n\n## Changelog\n\n- Began it.\n",
    "nested labels": "## Shell\n\n- Mistake: A.\n  - Rule: Pin the locale.\n"
    "- Mistake: B.\n  - Rule: Quote paths.\n",
    "log": "# L\n\n**Append format**:\n\n```\n- YYYY-MM-DD\n```\n\n## Seen\n\n- 2026-01-02 · a\n"
    "  LESSON: Pin the locale.\n  EVIDENCE: b\n- 2026-01-03 · c\n  LESSON: Quote paths.\n",
    "with a template": "## Format\n\n- Date first\n\n## [YYYY-MM-DD] Title\n\n**Rule:** [what]\n\n"
    "## Entries\n\n- Pin the locale.\n- Quote paths.\n- TBD\n",
}


def entries(text, path="lessons.md"):
    return [found for found in lessons_md.read(Document(text, path)) if isinstance(found, Entry)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_its_two_lessons(layout):
    found = entries(LAYOUTS[layout])
    assert [entry.lesson.title for entry in found] == ["Pin the locale", "Quote paths"]
    assert all(entry.lesson.action or entry.lesson.summary for entry in found)


def test_an_entry_takes_the_date_of_its_group():
    assert [e.lesson.created for e in entries(LAYOUTS["groups"])] == ["2026-01-02", "2025-01-02"]


def test_a_field_without_a_role_stays_with_its_entry():
    _, second = entries(LAYOUTS["side fields"])
    assert second.lesson.body == "- **Mistake**: C.\n- **Pattern**: D.\n- **Rule**: Quote paths."


def test_an_entry_with_an_id_and_a_date_is_not_cut_up():
    text = "## LL-8: Clocks\n\n**Date**: 2026-01-02\n\n### Terms\n\n- A\n- B\n\n### Tools\n\n- C\n"
    assert [e.lesson.title for e in entries(text + "\n## Other\n\nD.\n")] == [
        "LL-8: Clocks",
        "Other",
    ]


@pytest.mark.parametrize(
    ("line", "count"),
    [("Always quote paths.", 1), ("> Failed commands", 0), ("## All\n\n(none yet — soon)", 0)],
)
def test_a_file_of_one_line_is_a_lesson_only_if_it_advises(line, count):
    assert len(entries(f"# Lessons\n\n{line}\n")) == count


def test_a_story_with_a_cause_is_also_a_record():
    (entry,) = entries("## 2026-03-12: 줄바꿈\n\n- **증상**: 갑\n- **원인**: 을\n- **해결**: 병\n")
    assert (entry.record.happened, entry.record.cause, entry.record.fix) == ("갑", "을", "병")
    assert (entry.lesson.title, entry.lesson.action) == ("줄바꿈", "병")


def test_a_file_that_is_one_lesson():
    (entry,) = entries(
        "# Pin the locale\n\nSorting differs.\n\nSo set it.\n", "lessons-learned/a.md"
    )
    assert entry.lesson.body == "Sorting differs.\n\nSo set it."


def test_instructions_for_the_file_are_not_lessons():
    text = "# Lessons\n\nAdd an entry when:\n\n- It happened twice.\n\n## Entries\n\n(none yet)\n"
    assert entries(text) == []
