import pytest

from tests.capture.importers.samples import POSTMORTEM, write

ADVICE = "Close the port before a restart."
FILES = {
    "KNOWN_ISSUES.md": f"# Known issues\n\n## Port busy\n\n**Workaround:** {ADVICE}\n",
    "troubleshooting.md": f"# Help\n\n**Port busy**\n\n{ADVICE}\n\n**Getting help**\n\nAsk us.\n",
    "common-errors.md": f"<details>\n<summary>Port busy</summary>\n\n{ADVICE}\n\n</details>\n",
    "AGENTS.md": f"## Layout\n\n- Keep it flat.\n\n## Gotchas\n\n- **Port busy**: {ADVICE}\n",
    "rules/io.mdc": f"---\nglobs: '*'\n---\nUse tabs.\n\n# Pitfalls\n\n## Port busy\n\n{ADVICE}\n",
    "gotchas.mdx": 'import { A } from "b"\n\n<Accordion title="Port busy">\n'
    f"    {ADVICE}\n</Accordion>\n",
    "gotchas.qmd": f"---\ntitle: Tips\n---\n## Port busy\n\n::: {{.callout-tip}}\n{ADVICE}\n:::\n",
    "pitfalls.md": f"## Port busy\n\n!!! warning\n\n    {ADVICE}\n",
    "gotchas.rst": f"Gotchas\n=======\n\nPort busy\n---------\n\n.. note:: {ADVICE}\n",
}
DECISION = """# 7. Keep sessions in files

## Status

{}

## Decision

Store each session in a file.

## Why it was rejected

Two hosts could not share the files.
"""


def imported(repo, tmp_path, files):
    report = repo.json("import", write(tmp_path / "in", files), code=0)
    return repo.brain().all_lessons(), report


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_its_one_lesson(repo, tmp_path, name):
    (lesson,), _ = imported(repo, tmp_path, {name: FILES[name]})
    assert lesson.title == "Port busy" and lesson.action.endswith(ADVICE)
    assert not repo.brain().records


def test_restructured_text_reads_no_other_file(repo, tmp_path):
    write(tmp_path, {"secret.txt": "Hidden words."})
    text = FILES["gotchas.rst"] + (
        f"\n.. include:: {tmp_path}/secret.txt\n\n.. raw:: html\n   :file: {tmp_path}/secret.txt\n"
        "\nCall :func:`~close`, as `the guide`_ says::\n\n    close()\n\n"
        ".. _the guide: https://example.com/a\n"
    )
    (lesson,), _ = imported(repo, tmp_path, {"gotchas.rst": text})
    assert "Hidden" not in lesson.body and "secret" not in lesson.body
    assert (
        "Call `close`, as [the guide](https://example.com/a) says:\n\n```\nclose()" in lesson.body
    )


def test_what_scar_exported_is_not_imported_back(repo, tmp_path):
    text = "<!-- scar:begin x -->\n## Lessons\n\n- Pin the locale.\n<!-- scar:end -->\n"
    lessons, report = imported(repo, tmp_path, {"CLAUDE.md": text})
    assert not lessons and "no section of gotchas" in report["skipped"][0]["reason"]


@pytest.mark.parametrize(
    ("status", "ending"),
    [
        ("Rejected", "it was rejected."),
        ("Accepted\n\nSuperseded by [ADR 9](9.md)", "it was superseded by ADR 9."),
        ("~~Accepted~~ **Deprecated**", "it was deprecated."),
    ],
)
def test_an_ended_decision_advises_against_itself(repo, tmp_path, status, ending):
    (lesson,), _ = imported(repo, tmp_path, {"adr/7.md": DECISION.format(status)})
    assert lesson.action.startswith("Do not") and lesson.action.endswith(ending)
    assert lesson.mechanism == "Two hosts could not share the files."


@pytest.mark.parametrize("status", ["Accepted; supersedes ADR 3", "Rejected | Accepted | Proposed"])
def test_a_decision_in_force_is_skipped(repo, tmp_path, status):
    lessons, report = imported(repo, tmp_path, {"adr/7.md": DECISION.format(status)})
    assert not lessons and len(report["skipped"]) == 1


def test_a_templates_words_that_were_left_standing_are_not_advice(repo, tmp_path):
    prompt = "Think hard about the wider picture and be kind to each other."
    files = {
        "postmortems/template.md": f"# Title\n\n## Lessons Learned\n\n{prompt}\n",
        "postmortems/a.md": POSTMORTEM.replace("Learned\n", f"Learned\n\n{prompt}\n"),
    }
    (lesson,), _ = imported(repo, tmp_path, files)
    assert lesson.action.startswith("Alert on certificates") and prompt not in lesson.body


def test_links_keep_their_addresses_and_an_index_of_them_is_skipped(repo, tmp_path):
    text = (
        "- Purge as the [guide][1] says, not `a[1]`.\n- [[Notes#Spool|The spool]]\n"
        "- [Labels](labels.md) (2026-01-02)\n\n[1]: https://example.com/purge\n"
    )
    (lesson,), _ = imported(repo, tmp_path, {"lessons.md": text})
    assert lesson.action == "Purge as the guide says, not `a[1]`."
    assert "[guide](https://example.com/purge)" in lesson.body
