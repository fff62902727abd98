import os

import pytest

from scar_tools.capture.importers import source_files, sources
from scar_tools.capture.importers.formats.table import BY_NAME
from tests.capture.importers.samples import POSTMORTEM, REPOSITORY, SOLUTION, write

BYSTANDERS = {
    "README.md": "# Shop\n\n## Summary\n\nIt sells things.\n",
    "course/lessons/lesson-1.md": "# Lesson 1: Variables\n\n- A name for a value\n",
    "docs/incident-response-guide.md": "# Incident guide\n\n## Timeline\n\nKeep one.\n",
    "game/scars/index.md": "# Scars\n\n- A cut over the left eye\n",
    "puzzles/solutions/day-1.md": "# Day 1\n\n## Solution\n\nAdd them.\n",
    "agents/learnings-researcher.md": "You search.\n\n- Read the index first\n",
    "data/events.jsonl": '{"type": "click"}\n',
}


def formats(folder, forced=None):
    found = sources.find(str(folder), BY_NAME.get(forced))
    return {s.file.path: s.format.name if s.format else s.file.problem for s in found}


def test_formats_are_told_by_content(tmp_path):
    moved = {"notes/a.md": SOLUTION, "notes/b.MD": POSTMORTEM, "node_modules/x/c.md": SOLUTION}
    found = formats(write(tmp_path, {**REPOSITORY, **BYSTANDERS, **moved, "LICENSE": "MIT"}))
    assert [found.pop(path) for path in REPOSITORY] == [
        *("learnings", "scar-registry", "scar-registry", "scar-registry", "scars", "mulch"),
        *("postmortems", "lessons-md", "solutions"),
    ]
    assert (found.pop("notes/a.md"), found.pop("notes/b.MD")) == ("solutions", "postmortems")
    assert "licence" in found.pop("LICENSE")
    assert found == dict.fromkeys(BYSTANDERS, "in no format that Scar knows")


def test_a_plain_file_takes_the_format_of_its_neighbours(tmp_path):
    names = ("plain.md", "README.md", "_template.md")
    write(tmp_path, {"solutions/a.md": SOLUTION, **{f"solutions/{n}": "# Text" for n in names}})
    assert formats(tmp_path / "solutions") == {
        "a.md": "solutions",
        "plain.md": "solutions",
        "README.md": "an index",
        "_template.md": "a template",
    }


def test_a_named_format_takes_a_whole_folder_but_not_a_whole_repository(tmp_path):
    write(tmp_path, {"notes/plain.md": "# Text"})
    assert formats(tmp_path, "solutions") == {"notes/plain.md": "solutions"}
    write(tmp_path, {"docs/solutions/plain.md": "# Text"})
    assert formats(tmp_path, "solutions") == {
        "docs/solutions/plain.md": "solutions",
        "notes/plain.md": "not in the solutions format",
    }


@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege")
def test_links_are_not_followed(tmp_path):
    write(tmp_path, {"outside/a.md": SOLUTION, "in/b.md": SOLUTION})
    (tmp_path / "in/a.md").symlink_to(tmp_path / "outside/a.md")
    (tmp_path / "in/loop").symlink_to(tmp_path)
    found = formats(tmp_path / "in")
    assert found.pop("a.md").startswith("a link") and found == {"b.md": "solutions"}


def test_a_quick_look_counts_files_by_format(tmp_path):
    counts = sources.importable(str(write(tmp_path, {**REPOSITORY, **BYSTANDERS})))
    assert counts.pop("scar-registry") == 3
    assert counts == dict.fromkeys(BY_NAME.keys() - {"scar-registry", "jsonl", "decisions"}, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\n"])
def test_files_as_people_save_them(tmp_path, encoding, ending):
    write(tmp_path, {"a.md": POSTMORTEM.replace("\n", ending).encode(encoding)})
    assert formats(tmp_path) == {"a.md": "postmortems"}
    assert source_files.text_of(str(tmp_path / "a.md")) == POSTMORTEM


def test_hard_spaces_and_colour_codes_are_dropped(tmp_path):
    write(tmp_path, {"a.md": "\x1b[1;31m" + POSTMORTEM.replace(" ", "\xa0") + "\x1b[0m"})
    assert source_files.text_of(str(tmp_path / "a.md")) == POSTMORTEM


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Don’t trust the café’s clock — it drifts", "cp1252"),
        ("不要在循环里查询数据库，先把需要的记录一次取出来", "gbk"),
        ("ループの中でデータベースに問い合わせないでください", "shift_jis"),
        ("Pin the locale in scripts →→ ✓✓ §§", "utf-8"),
    ],
)
def test_a_file_is_read_in_its_encoding_and_named_unless_unicode(repo, tmp_path, text, encoding):
    saved = f"- {text}\n\n```\ncopying 1%\b\b2%\n```\n" if encoding == "utf-8" else f"- {text}\n"
    done = repo.json("import", write(tmp_path / "in", {"lessons.md": saved.encode(encoding)}))
    assert [text in lesson.body for lesson in repo.brain().all_lessons()] == [True]
    assert [row["source"] for row in done["encodings"]] == ["lessons.md"] * (encoding != "utf-8")


def test_every_file_of_a_folder_is_accounted_for_but_not_a_repositorys_code(tmp_path):
    write(tmp_path, {"notes.docx": "x", "main.py": "x", "gotchas.html": "x"})
    unread = "a kind of file that Scar does not read"
    assert formats(tmp_path) == dict.fromkeys(["gotchas.html", "main.py", "notes.docx"], unread)
    (tmp_path / ".git").mkdir()
    assert list(formats(tmp_path)) == ["gotchas.html", "notes.docx"]
