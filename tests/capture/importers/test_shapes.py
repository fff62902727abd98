import pytest

from scar_tools.capture.importers.entry import Entry, Skip
from scar_tools.capture.importers.formats import lessons_md, solutions
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.headings import is_field_name, role_of
from scar_tools.capture.importers.syntaxes import as_markdown
from scar_tools.capture.importers.tags import Spellings
from tests.capture.importers.samples import write

LOG = "".join(
    f"## {title}\n\n- **Seen**: It broke.\n- **Cause**: A stale key.\n- **Fix**: {fix}\n\n"
    for title, fix in [("Slow login", "Cache the keys."), ("Lost mail", "Retry the send.")]
)


def titles(found):
    return [one.lesson.title for one in found if isinstance(one, Entry)]


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        ("Blameless root cause", "cause"),
        ("Analysis of the underlying causes", "cause"),
        ("Detection and recovery", "fix"),
        ("Medium-term improvements", "follow-up"),
        ("Engineering takeaways", "lesson"),
        ("Adoption rule", "rule"),
        ("障害の原因", "cause"),
        ("Time to recovery", ""),
        ("Retries cause duplicates", ""),
        ("Component rules", ""),
    ],
)
def test_a_heading_has_the_role_of_what_it_is_about(heading, role):
    assert role_of(heading) == role


def test_a_title_that_ends_like_a_part_is_still_a_title():
    assert not is_field_name("Timezone problem") and not is_field_name("CORS fix")


def test_a_section_with_the_parts_of_its_neighbours_is_one_entry():
    text = "".join(
        f"## {title}\n\n- **Observed:** It is slow.\n- **Verdict reached:** It is normal.\n\n"
        for title in ("Cold start", "First query")
    )
    assert titles(lessons_md.read(Document(text, "lessons.md"))) == ["Cold start", "First query"]


def test_a_log_of_failures_is_known_by_its_shape():
    assert lessons_md.detect(Document(LOG, "notes/bugs.md"))
    assert not lessons_md.detect(Document(LOG + "## Install\n\nA.\n\n" * 3, "notes/guide.md"))


def test_a_file_of_patterns_among_solutions_gives_a_lesson_for_each():
    found = solutions.read(Document(f"# Patterns\n\n{LOG}", "docs/solutions/our-patterns.md"))
    assert titles(found) == ["Slow login", "Lost mail"]


def test_a_file_about_one_thing_stays_whole_and_its_readme_is_an_index(repo, tmp_path):
    story = "# The cache outlives a forced deploy\n\nIt did.\n\n## Takeaway\n\nClear the cache.\n"
    files = {"lessons-learned/cache.md": story, "lessons-learned/README.md": "- Keep it short.\n"}
    done = repo.json("import", write(tmp_path / "in", files))
    assert [row["reason"] for row in done["skipped"]] == ["an index"]
    (lesson,) = repo.brain().all_lessons()
    assert (lesson.title, lesson.action) == (story[2:].split("\n")[0], "Clear the cache.")


def test_text_between_entries_is_reported():
    found = lessons_md.read(Document("Mostly from the move.\n\n- Pin the locale.\n", "lessons.md"))
    assert found[0] == Skip("Mostly from the move", "text around the entries")


def test_a_headings_anchor_is_not_its_text():
    assert as_markdown("## Slow login {#slow}\n", ".md") == "## Slow login\n"


def test_topics_that_differ_in_spelling_are_one():
    topics = Spellings(["optimization", "ui-behavior"], ["performance", "performance-issues"])
    given = ["Optimisations", "UI behaviour", "performance_issue"]
    assert list(map(topics.of, given)) == ["optimization", "ui-behavior", "performance"]


def test_an_article_stays_whole_unless_it_is_mostly_entries():
    snags = "## Snags\n\n" + LOG.replace("## ", "### ")
    design = "## Design\n\n### Proxy\n\n" + "It stands before the queue. " * 20
    found = lessons_md.read(
        Document(f"# Signing in\n\n{design}\n\n{snags}", "lessons-learned/in.md")
    )
    assert titles(found) == ["Signing in"] and "stale key" in found[0].lesson.body
    found = lessons_md.read(Document(f"# Signing in\n\n{snags}", "lessons-learned/in.md"))
    assert titles(found) == ["Slow login", "Lost mail"]


def test_a_bullet_that_stands_for_another_file_is_no_lesson():
    text = "- [locale](shell/locale.md) — Pin the locale in every script.\n- Quote paths.\n"
    assert titles(lessons_md.read(Document(text, "lessons.md"))) == ["Quote paths"]


def test_a_cause_of_one_word_is_only_a_category():
    text = "---\ncause: insight\n---\n## Context\n\nIt hung.\n\n## Lesson\n\nSet a limit.\n"
    (entry,) = lessons_md.read(Document(text, "lessons-learned/2026-01-02-hang.md"))
    assert (entry.record, entry.lesson.action) == (None, "Set a limit.")


def test_an_articles_own_header_is_not_its_advice_and_frontmatter_names_it():
    sections = "".join(f"## Part {n}\n\n### Notes\n\nIt varies.\n\n" for n in "ab")
    text = f"---\nname: Mocks and their types\n---\n**Purpose**: Keep it handy.\n\n{sections}"
    (entry,) = lessons_md.read(Document(text, "lessons-learned/card.md"))
    assert (entry.lesson.title, entry.lesson.action) == ("Mocks and their types", "")


def test_a_label_that_introduces_steps_keeps_them():
    text = "## Mail\n\n**Rule:** When a client must edit it:\n\n1. Ship a default: a file.\n"
    (entry,) = lessons_md.read(Document(text, "lessons.md"))
    assert entry.lesson.action.endswith("Ship a default: a file.")


def test_a_file_with_a_sentence_for_its_title_is_one_lesson_despite_dated_additions():
    text = (
        "# A green run on a stale build proves nothing\n\n## What happened (2026-01-02)\n\n"
        "It passed.\n\n## The rules\n\n- Rebuild before the run.\n- Read the log.\n\n"
        "## Again on 2026-02-03\n\nIt passed again.\n"
    )
    (entry,) = lessons_md.read(Document(text, "docs/lessons/stale.md"))
    assert entry.lesson.action == "Rebuild before the run. Read the log."


@pytest.mark.parametrize(
    ("items", "count"),
    [
        (["**Name**: in lower case", "**Length**: 64 at most"], 1),
        (["Pin the locale.", "Quote every path."], 2),
    ],
)
def test_bullets_under_a_topic_are_entries_only_if_they_stand_alone(items, count):
    text = "## Columns\n\n" + "".join(f"- {item}\n" for item in items)
    assert len(titles(lessons_md.read(Document(text, "lessons.md")))) == count


def test_the_rows_of_an_index_are_reported_and_are_no_lessons():
    text = f"| Case | Symptom |\n|---|---|\n| [1](#slow-login) | It is slow |\n\n{LOG}"
    found = lessons_md.read(Document(text, "lessons.md"))
    assert isinstance(found[0], Skip) and titles(found) == ["Slow login", "Lost mail"]


@pytest.mark.parametrize(("failures", "lessons"), [(2, 5), (1, 1)])
def test_a_folder_named_lessons_is_read_whole_if_enough_of_it_tells_of_failures(
    repo, tmp_path, failures, lessons
):
    texts = ["## Cause\n\nA stale key.\n"] * failures + ["Keys expire.\n"] * (5 - failures)
    files = {f"lessons/{n}.md": f"# Key {'abcde'[n]}\n\n{text}" for n, text in enumerate(texts)}
    repo.scar("import", write(tmp_path / "in", files), code=0)
    assert len(repo.brain().lessons) == lessons


def test_toml_frontmatter_is_read():
    text = '+++\ntitle = "Keys expire"\ndate = "2026-01-02"\n+++\n\n## Rule\n\nRenew the key.\n'
    (entry,) = lessons_md.read(Document(text, "learnings/a.md"))
    assert (entry.lesson.title, entry.lesson.created) == ("Keys expire", "2026-01-02")


@pytest.mark.parametrize(
    ("text", "mechanism"),
    [
        ("## Cause\n\nNo deploy was near.\n\nRoot cause: a full disk.", "Root cause: a full disk."),
        ("## Rule\n\nUse one file.\n\n## Why it works\n\nNo reader can miss it.", ""),
        ("**Decision:** Use one file.\n\n**Rationale:** It costs less.", ""),
    ],
)
def test_a_mechanism_is_the_cause_and_not_evidence_or_praise(text, mechanism):
    (entry,) = lessons_md.read(
        Document(f"# One file holds all of the state\n\n{text}", "learnings/a.md")
    )
    assert entry.lesson.mechanism == mechanism


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("## Problem\n\n1. Trip the breaker.\n2. Reset it.\n\n## Fix\n\nIt has a delay.", ""),
        ("## Lesson\n\n- The status is clear\n- Restart count visible\n- Logs are kept", ""),
        ("## Lesson\n\nEach file has to live in one place.", "Each file has to live in one place."),
    ],
)
def test_steps_of_the_failure_and_noun_phrases_are_no_advice(text, action):
    (entry,) = lessons_md.read(Document(f"# Breaker\n\n{text}", "learnings/2026-01-02-breaker.md"))
    assert entry.lesson.action == action


@pytest.mark.parametrize(
    "text", ["Both proxy→target the same host.", "No migration of the table is required."]
)
def test_an_arrow_inside_a_name_and_a_denied_need_are_no_advice(text):
    (entry,) = lessons_md.read(Document(f"## Hosts\n\n**Fix:** {text}\n", "lessons.md"))
    assert entry.lesson.action == ""


def test_a_heading_is_known_by_its_translation():
    assert role_of("6. 如何避免（Prevention）") == "prevention"


@pytest.mark.parametrize("marker", ["1.", "- [ ]"])
def test_steps_stay_with_their_heading(marker):
    text = f"## Releases\n\n{marker} Pin the locale.\n{marker} Quote every path.\n"
    assert titles(lessons_md.read(Document(text, "lessons.md"))) == ["Releases"]


def test_a_table_above_sections_stays_with_its_heading():
    table = "| Word | Type |\n|-|-|\n| `no` | boolean |\n| `~` | null |\n"
    text = f"## Coercion\n\n{table}\n### Quote every country code\n\nNorway is false.\n"
    found = lessons_md.read(Document(text, "lessons.md"))
    assert titles(found) == ["Coercion", "Quote every country code"]


def test_in_a_log_a_section_that_says_nothing_is_reported():
    text = LOG + LOG.replace("## ", "## Again: ") + "## Owners\n\nThe platform team.\n"
    *entries, last = lessons_md.read(Document(text, "lessons.md"))
    assert (len(titles(entries)), last) == (4, Skip("Owners", "text around the entries"))


def test_frontmatter_is_not_repeated_in_the_action():
    text = "---\ntitle: Keys must be renewed\n---\nRenew the key before it expires.\n"
    (entry,) = lessons_md.read(Document(text, "learnings/keys.md"))
    assert entry.lesson.action == "Keys must be renewed. Renew the key before it expires."


def test_a_title_that_states_a_need_is_advice_if_the_text_has_none():
    text = "## Signing in needs a terminal\n\nIt hung in CI.\n\nNo prompt was shown.\n"
    (entry,) = lessons_md.read(Document(text, "lessons.md"))
    assert entry.lesson.action == "Signing in needs a terminal."


def test_the_steps_of_a_cause_are_not_an_articles_advice():
    text = (
        "# Phantom images\n\n## Summary\n\nIt broke.\n\n## Cause\n\nIt led the tool to:\n\n"
        "1. Create a new entry for the image\n\n## Fix\n\nRenamed it.\n\n## Notes\n\nIt is rare.\n"
    )
    assert lessons_md.read(Document(text, "learnings/a.md"))[0].lesson.action == ""


@pytest.mark.parametrize("folder", ["pitfalls", "mistakes", "lessons_learnt", "known-issues"])
def test_a_folder_has_any_name_that_a_file_of_lessons_may_have(folder):
    assert lessons_md.detect(Document("# Keys expire\n\nRenew them.", f"docs/{folder}/keys.md"))


def test_sections_that_mostly_describe_are_one_article_whatever_its_title():
    names = [
        "Where the spool keeps its jobs",
        "How a job gets to the printer",
        "What we tried first",
    ]
    text = "# Spool learnings\n\n" + "".join(f"## {n}\n\n{'It is so. ' * 20}\n\n" for n in names)
    assert titles(lessons_md.read(Document(text, "learnings/spool.md"))) == ["Spool learnings"]


def test_whole_incidents_under_a_long_title_are_an_entry_each():
    log = LOG.replace("Seen", "Problem")
    text = f"# Two things that broke on the day of the move\n\n{log}"
    found = lessons_md.read(Document(text, "pitfalls/move.md"))
    assert titles(found) == ["Slow login", "Lost mail"]


def test_incidents_under_a_summary_are_an_entry_each():
    log = "".join(LOG.replace("## ", f"## {day} ") for day in ("Monday:", "Friday:"))
    text = f"# Till troubles\n\n## TL;DR\n\nKeys go stale.\n\n{log}"
    assert len(titles(lessons_md.read(Document(text, "gotchas/till.md")))) == 4


def test_a_file_named_for_the_lessons_of_one_subject_is_an_article():
    tries = "".join(
        f"### Try {n}\n\n- **Idea:** A cable.\n- **Outcome:** No.\n\n" for n in (1, 2, 3)
    )
    text = f"# The printer\n\n## Tries\n\n{tries}## Status\n\nIt is open.\n"
    found = lessons_md.read(Document(text, "docs/LESSONS-LEARNED-printer.md"))
    assert titles(found) == ["The printer"]


def test_a_section_with_text_of_its_own_keeps_sections_that_do_not_stand_alone():
    text = f"## Versions\n\n{'Each till has a version. ' * 8}\n\n### How it works\n\nIt counts up."
    assert titles(lessons_md.read(Document(text, "gotchas.md"))) == ["Versions"]


def test_a_link_above_the_title_does_not_hide_it():
    text = "[Back](index.md)\n\n# Keys expire daily\n\n## Rule\n\nRenew the key.\n"
    (entry,) = lessons_md.read(Document(text, "learnings/keys.md"))
    assert entry.lesson.title == "Keys expire daily" and "index.md" in entry.lesson.body


@pytest.mark.parametrize(
    ("text", "path", "is_lesson"),
    [
        ("Renew the key.", ".claude/lessons/keys.md", True),
        ("---\nseverity: high\n---\nRenew the key.", "docs/lessons/keys.md", True),
        ("Renew the key.", ".agents/lessons/keys.md", True),
        ("Renew the key.", "docs/lessons/keys.md", False),
    ],
)
def test_an_agents_lessons_and_those_with_a_severity_are_no_course(text, path, is_lesson):
    assert lessons_md.detect(Document(text, path)) == is_lesson


@pytest.mark.parametrize(("folder", "is_lesson"), [("12-gotchas", True), ("k8s-gotchas", False)])
def test_a_project_whose_name_ends_like_a_folder_of_lessons_is_not_one(folder, is_lesson):
    assert lessons_md.detect(Document("# Changes\n\nNone.", f"{folder}/CHANGES.md")) == is_lesson


def test_around_incidents_the_background_is_no_lesson_and_a_closing_note_is_one():
    note = "## Habits\n\n- Check the keys each day.\n- Watch the mail queue.\n"
    text = f"## Background\n\nBoth must be fixed.\n\n{LOG}{note}"
    found = lessons_md.read(Document(text, "lessons.md"))
    assert titles(found) == ["Slow login", "Lost mail", "Habits"]


def test_a_folder_of_lessons_that_the_user_names_is_no_course(repo, tmp_path):
    files = {f"lessons/{name}.md": f"# Key {name}\n\nRenew key {name}.\n" for name in "abc"}
    write(tmp_path / "in", files)
    assert repo.json("import", tmp_path / "in")["created"] == []
    assert len(repo.json("import", tmp_path / "in" / "lessons")["created"]) == 3


def test_how_to_apply_comes_before_the_lesson_in_any_language():
    text = "## Licenças\n\n**Lição:** a licença é por livro.\n\n**Como aplicar:** Ler a página."
    (entry,) = lessons_md.read(Document(text, "lessons.md"))
    assert entry.lesson.action == "Ler a página."
