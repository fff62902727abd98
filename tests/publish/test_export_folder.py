"""A Markdown export changes only the pages that an export wrote."""

import pytest

from scar_tools.publish.output import MARKER

EXPORT = ("export", "--format", "markdown", "--out", "docs")


@pytest.mark.parametrize("from_an_earlier_release", [False, True])
def test_peoples_pages_stay_and_a_withdrawn_lessons_page_goes(repo, from_an_earlier_release):
    repo.lesson("kept"), repo.lesson("withdrawn")
    repo.scar(*EXPORT, code=0)
    if from_an_earlier_release:
        repo.write(f"docs/{MARKER}", "Scar built this folder.\n")
    theirs = [repo.write(path, "Ours.\n") for path in ("docs/about.md", "docs/lessons/how.md")]
    repo.lesson("withdrawn", visibility="private")
    repo.scar(*EXPORT, code=0)
    assert all(file.exists() for file in theirs)
    assert sorted(file.name for file in repo.path("docs/lessons").iterdir()) == [
        "how.md",
        "kept.md",
    ]
    assert "withdrawn" not in repo.read(f"docs/{MARKER}")


def test_an_edited_page_is_not_overwritten_but_other_line_ends_are_no_edit(repo):
    repo.lesson("kept")
    repo.scar(*EXPORT, code=0)
    page = repo.read("docs/lessons/kept.md")
    repo.write("docs/lessons/kept.md", page.replace("\n", "\r\n"))
    repo.scar(*EXPORT, code=0)
    repo.write("docs/lessons/kept.md", f"{page}A remark.\n")
    assert "kept.md is not as Scar wrote it" in repo.scar(*EXPORT, code=2).err
    assert "A remark." in repo.read("docs/lessons/kept.md")
