import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.capture.importers.entry import Entry
from scar_tools.capture.importers.formats import jsonl
from scar_tools.capture.importers.formats.table import FORMATS
from scar_tools.capture.importers.markdown.document import Document
from tests.capture.importers.samples import (
    ERRORS,
    LANDMINE,
    LESSONS,
    POSTMORTEM,
    REPOSITORY,
    SOLUTION,
    write,
)
from tests.support import Repo

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


@pytest.fixture
def source(tmp_path):
    return tmp_path / "source"


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def bring(repo, source, files, *flags):
    return repo.json("import", write(source, files), *flags, code=0)


def counts(report):
    """With `created` as the new ones only. It has every update too, and is checked for that."""
    assert all(row in report["created"] for row in report["updated"])
    new = [row for row in report["created"] if row not in report["updated"]]
    return {name: len(rows) for name, rows in (report | {"created": new}).items() if rows}


def test_a_repository_imports_passes_the_gates_and_imports_again_as_no_change(repo, source):
    before = snapshot(write(source, REPOSITORY))
    plan = repo.json("import", source, "--dry-run")
    assert not repo.brain().lessons
    report = repo.json("import", source)
    assert report == plan and snapshot(source) == before
    assert {row["source"] for row in report["created"]} == set(REPOSITORY)
    assert repo.codes("check") == []
    brain = repo.brain()
    assert (len(brain.lessons), len(brain.records)) == (11, 5)
    assert not any(lesson.public for lesson in brain.all_lessons())
    assert brain.lesson("unchecked-preconditions").members == ("port-already-taken",)
    (cited,) = brain.lesson("port-already-taken").records
    assert brain.record(cited).complete and brain.evidence("port-already-taken").confidence == 30
    written = snapshot(repo.root / "brain")
    assert not any(str(source.parent).encode() in data for data, _ in written.values())
    again = repo.json("import", source)
    assert (again["created"], again["unchanged"]) == ([], report["created"])
    assert snapshot(repo.root / "brain") == written


def test_one_bad_file_costs_only_itself(repo, source):
    bad = {
        "binary.md": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
        "empty.md": "",
        "huge.md": SOLUTION + "word " * 220_000,
        "merge.md": SOLUTION + "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n",
    }
    report = bring(repo, source, {**bad, "good.md": SOLUTION}, "--format", "solutions")
    assert [row["id"] for row in report["created"]] == ["good"]
    reasons = {row["source"]: row["reason"] for row in report["skipped"]}
    for name, cause in zip(bad, ("binary", "no text", "1 MiB", "conflict marker"), strict=True):
        assert cause in reasons[name]


def test_a_changed_source_updates_its_import(repo, source):
    bring(repo, source, {"a.md": SOLUTION})
    path = "brain/lessons/a.md"
    repo.write(path, repo.read(path).replace("\n", " \r\n"))  # no edit
    for word in ("receipt", "ledger"):
        changed = SOLUTION.replace("card", word).replace("symptoms", "notes")
        assert counts(bring(repo, source, {"a.md": changed})) == {"updated": 1}
        lesson = repo.brain().lesson("a")
        assert word in lesson.title and lesson.triggers == ()


def test_three_lists_account_for_a_changed_an_edited_and_an_untouched_source(repo, source):
    bring(repo, source, {f"{name}.md": SOLUTION + name for name in "abc"})
    repo.write("brain/lessons/b.md", repo.read("brain/lessons/b.md") + "Mine.\n")
    changed = {f"{name}.md": f"{SOLUTION}{name} and more" for name in "ab"}
    summary = repo.scar("import", write(source, changed), "--dry-run").out.splitlines()[-1]
    assert summary == "Would create nothing; 1 updated; 1 unchanged; 1 skipped."
    report = bring(repo, source, {})
    lists = [[row["source"] for row in report[key]] for key in ("created", "skipped", "unchanged")]
    assert lists == [["a.md"], ["b.md"], ["c.md"]]


@pytest.mark.parametrize("edit", ["\nMy note.\n", None])
def test_an_edited_import_is_reported_and_kept(repo, source, edit):
    bring(repo, source, {"a.md": SOLUTION})
    text = repo.read("brain/lessons/a.md")
    text = text + edit if edit else text.replace("title:", "title: [broken")
    repo.write("brain/lessons/a.md", text)
    assert counts(bring(repo, source, {})) == {"unchanged": 1}
    report = bring(repo, source, {"a.md": SOLUTION + "More.\n"})
    assert counts(report) == {"skipped": 1} and "edited" in report["skipped"][0]["reason"]
    assert repo.read("brain/lessons/a.md") == text


def test_entries_are_followed_through_a_changing_file(repo, source):
    bring(repo, source, {"lessons.md": LESSONS, ".learnings/ERRORS.md": ERRORS})
    lessons = LESSONS.replace("- Run", "- Pin the locale.\n- Always run")
    first = "## [ERR-20260301-001] third\n\n**Logged**: 2026-03-01\n\n### Summary\nDisk full.\n\n"
    errors = first + ERRORS.replace("an expired token", "an expired token again")
    report = bring(repo, source, {"lessons.md": lessons, ".learnings/ERRORS.md": errors})
    assert counts(report) == {"created": 2, "updated": 2, "unchanged": 3}
    assert {row["id"][:21] for row in report["updated"]} == {
        "2026-03-01-the-deploy",
        "run-the-formatter-bef",
    }


def test_an_export_is_known_under_any_name(repo, source):
    write(source, {"out.json": '{"scar": 1.0, "id": "a", "title": "Pin the locale"}\n'})
    assert [row["id"] for row in repo.json("import", source / "out.json")["created"]] == ["a"]


def test_two_folders_with_one_file_name_do_not_touch_each_other(repo, tmp_path):
    repo.lesson("a")
    own = repo.read("brain/lessons/a.md")
    for word in ("card", "wallet"):
        report = bring(repo, tmp_path / word / "docs", {"a.md": SOLUTION.replace("card", word)})
        assert counts(report) == {"created": 1}
    assert len(repo.brain().lessons) == 3 and repo.read("brain/lessons/a.md") == own


def test_the_same_file_is_known_by_another_path_and_after_a_move(repo, source):
    bring(repo, source, {"docs/a.md": SOLUTION})
    assert counts(repo.json("import", source / "docs/a.md")) == {"unchanged": 1}
    (source / "docs").rename(source / "notes")
    assert counts(repo.json("import", source)) == {"updated": 1}
    assert counts(bring(repo, source, {"notes/a.md": SOLUTION + "More."})) == {"updated": 1}
    assert repo.brain().lesson("a").source == "notes/a.md"


def test_a_teammates_clone_updates_the_same_import(repo, tmp_path):
    repo.write("docs/a.md", SOLUTION)
    assert counts(repo.json("import", "."))["created"] == 1
    clone = Repo(shutil.copytree(repo.root, tmp_path / "clone"))
    clone.write("docs/a.md", SOLUTION + "More.")
    assert counts(clone.json("import", "docs")) == {"updated": 1}
    assert "part of this brain" in clone.scar("import", "brain/lessons", code=2).err


def test_public_publishes_only_what_passes_the_leak_check(repo, source):
    files = {
        "clean.md": SOLUTION,
        "text.md": SOLUTION + "Seen at Zorvane.",
        "zorvane-billing.md": SOLUTION + "One.",
        "zorvane/folder.md": SOLUTION + "Two.",
    }
    for flags in (["--dry-run"], []):
        report = bring(repo, source, files, "--public", *flags)
        assert counts(report) == {"created": 4, "kept_private": 3}
    assert [lesson.id for lesson in repo.brain().all_lessons() if lesson.public] == ["clean"]
    assert repo.codes("check") == []
    assert counts(bring(repo, source, {}, "--public")) == {"unchanged": 4, "kept_private": 3}


def test_new_text_is_published_only_when_asked_and_only_when_clean(repo, source):
    bring(repo, source, {"a.md": SOLUTION})
    assert counts(bring(repo, source, {}, "--public")) == {"updated": 1}
    assert counts(bring(repo, source, {})) == {"unchanged": 1}
    report = bring(repo, source, {"a.md": SOLUTION + "Seen at Zorvane."})
    assert "--public" in report["skipped"][0]["reason"] and repo.brain().lesson("a").public
    assert counts(bring(repo, source, {}, "--public")) == {"updated": 1, "kept_private": 1}
    assert not repo.brain().lesson("a").public


def test_a_source_that_was_moved_and_edited_updates_its_lesson(repo, source):
    bring(repo, source, {"a.md": SOLUTION})
    (source / "a.md").unlink()
    assert counts(bring(repo, source, {"old/b.md": SOLUTION + "Quote it."})) == {"updated": 1}
    assert repo.brain().lesson("a").source == "old/b.md"
    bring(repo, source, {"c.md": SOLUTION + "A copy."})
    assert len(repo.brain().lessons) == 2


def test_a_value_that_is_left_out_of_an_exported_lesson_is_named(repo, source):
    row = '{"scar": 1, "id": "a", "title": "Pin it", "created": "01/03/2026", "owner": "ops"}'
    warnings = bring(repo, source, {"a.jsonl": row})["warnings"]
    assert [warning["reason"].split()[0] for warning in warnings] == ["`created`", "`owner`"]


def test_a_lesson_that_repeats_its_record_stays_private(repo, source):
    long = POSTMORTEM.replace(
        "they expire", "they expire, " + " ".join(f"step{n}" for n in range(25))
    )
    assert counts(bring(repo, source, {"a.md": long}, "--public", "--yes"))["kept_private"] == 1
    assert repo.codes("check") == []


def test_a_published_lesson_stays_up_when_its_new_text_would_repeat_its_record(repo, source):
    bring(repo, source, {"a.md": POSTMORTEM}, "--public")
    (name,) = repo.brain().lessons
    before = repo.brain().lesson(name)
    steps = " ".join(f"step{n}" for n in range(25))
    long = POSTMORTEM.replace("they expire", f"they expire, {steps}")
    (skipped,) = bring(repo, source, {"a.md": long}, "--public", "--yes")["skipped"]
    assert "stays as it was published" in skipped["reason"]
    assert before.public and repo.brain().lesson(name) == before


def test_a_public_repository_gets_no_incident_unasked(repo, source):
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    bring(repo, source, {"a.md": POSTMORTEM})
    assert [facts.path[:12] for facts in repo.brain().lessons.values()] == [".scar/local/"]
    assert [record.path[:12] for record in repo.records()] == [".scar/local/"]


def test_a_credential_reaches_neither_a_file_nor_its_name(repo, source):
    report = bring(repo, source, {"lessons.md": f"- Rotate {TOKEN} often.\n"})
    assert counts(report) == {"created": 1, "warnings": 1}
    (path,) = repo.brain().layout.lessons
    assert TOKEN[4:].lower() not in (path + repo.read(path) + str(report)).lower()
    changed = {"lessons.md": f"- Rotate {TOKEN} often. Always.\n"}
    assert counts(bring(repo, source, changed))["updated"] == 1


def test_a_pattern_that_scar_cannot_run_is_left_out(repo, source):
    report = bring(repo, source, {"a.md": LANDMINE.replace(r"\btime", "(?<=x)(time")})
    assert counts(report) == {"created": 1, "warnings": 1}
    lesson = repo.brain().lesson("a")
    assert lesson.signature is None and "(?<=x)(time" in lesson.body


def test_an_export_reads_back(repo, tmp_path, source):
    repo.lesson("one", "Body.", related=["two"], category="overconfidence", aliases=["uno"])
    repo.lesson(
        "two", signature={"pattern": "eval\\(", "fires_on": ["eval(x)"], "passes_on": ["x"]}
    )
    lessons = repo.brain().all_lessons()
    write(source, {"lessons.jsonl": "\n".join(map(jsonl.dump, lessons))})
    assert counts(repo.json("import", source)) == {"unchanged": 2}
    other = Repo(tmp_path / "other").with_brain()
    other.scar("import", source / "lessons.jsonl", "--public", code=0)
    back = [lesson._replace(origin="manual") for lesson in other.brain().all_lessons()]
    assert list(map(jsonl.dump, back)) == list(map(jsonl.dump, lessons))


def test_failure_memory_settings_never_make_promotion_easier(repo, source):
    settings = (
        "detection:\n  auto_detect: true\n  patterns: ['FAIL', 'panic(']\n"
        "thresholds:\n  eligibility_R: 5\n  eligibility_C: 1\n  false_positive_max: 0.1\n"
    )
    repo.write("scar.toml", "format = 1\n[promotion]\nmax_refuted = 0.15  # ours\n")
    files = {".openclaw/failure-memory.yaml": settings, ".claude/failure-memory.yaml": "x"}
    report = bring(repo, source, files)
    applied = [row["key"] for row in report["settings"] if row["applied"]]
    assert applied == ["detect.patterns", "promotion.min_recurrence"]
    now = repo.brain().settings
    assert (now.promotion.min_recurrence, now.promotion.min_confirmations) == (5, 2)
    assert now.detect.patterns == ("FAIL", r"panic\(") and "0.15  # ours" in repo.read("scar.toml")
    assert not any(row["applied"] for row in bring(repo, source, {})["settings"])


def test_the_text_report(repo, source):
    write(source, {"a.md": SOLUTION, "README.md": "# Hello"})
    assert repo.scar("import", source, "--dry-run", code=0).out.splitlines() == [
        "would create lesson a  (a.md)",
        "skipped: in no format that Scar knows",
        "  README.md",
        "Would create 1 lesson; 1 skipped.",
    ]
    assert "not a file or a folder" in repo.scar("import", "missing", code=2).err


@given(st.lists(st.sampled_from("\n".join(REPOSITORY.values()).split("\n")) | st.text(max_size=8)))
def test_no_text_breaks_a_reader_or_gives_an_entry_without_a_title(lines):
    text = "\n".join(lines).replace("\r", "").replace("\0", "")
    for format in FORMATS:
        for found in format.read(Document(text, "a.md")):
            assert (
                (found.lesson or found.record).title if isinstance(found, Entry) else found.reason
            )


def test_lessons_whose_source_is_now_one_entry_are_retired_with_a_word(repo, source):
    items = "- Pin the locale in every script.\n- Quote each path that a user gives.\n"
    bring(repo, source, {"lessons.md": items})
    told = "## Scripts broke on the new build machines\n\nThey differ.\n\nIt took a day.\n\n"
    warnings = bring(repo, source, {"lessons.md": told + items})["warnings"]
    states = sorted(lesson.status for lesson in repo.brain().all_lessons())
    assert states == ["active", "retired", "retired"]
    assert ["retired" in warning["reason"] for warning in warnings] == [True, True]
