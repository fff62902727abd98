"""What a person is shown, and what is held back, before a lesson becomes public."""

import sys
from unittest import mock

import pytest

from scar_tools.brain.formats.record import record_body
from tests.support import Repo

TRIGGERS = ("--trigger", "retry a batch", "--trigger", "rerun a job")
ACTION = "Key acq_payouts in Postgres, as in Project Kestrel. Brindlewick agreed. Then retry."
CAUSE = (
    "The nightly worker lost its lease while it was still writing rows, so a second worker "
    "started the same batch and every merchant in it was paid a second time."
)
OTHER = (
    "Support first heard of it from a merchant who rang on the next morning to ask why two "
    "identical transfers had arrived within one minute of each other."
)
POSTMORTEM = f"""# Postmortem: merchants were paid twice

Date: 2026-03-01

## Summary

{OTHER}

## Root cause

{CAUSE}

## Resolution

We reversed the transfers.

## Lessons learned

- Always renew the lease before each write.
"""


def with_record(repo):
    happened = "Brindlewick saw acq_payouts in Postgres pay twice during Project Kestrel."
    repo.record("2026-02-14-paid-twice", record_body(happened, "Then no key.", "Added one."))


def details(rows):
    return [(row["kind"], row["text"]) for row in rows]


EXPECTED = [("identifier", "acq_payouts"), ("name", "Brindlewick"), ("name", "Kestrel")]


def test_teach_shows_what_any_record_shares_and_asks_at_a_terminal(repo):
    with_record(repo)
    teach = ("teach", "Retries pay twice", "--action", ACTION, *TRIGGERS, "--public")
    assert details(repo.json(*teach, "--id", "a", "--yes")["shared"]) == EXPECTED
    assert "saved as private" in repo.scar(*teach, "--mechanism", "Unasked.", "--id", "c").err
    with mock.patch("scar_tools.cli.preview_output.can_ask", lambda: True):
        another = (*teach, "--mechanism", "No key.", "--id", "b")
        assert "Brindlewick" in repo.scar(*another, stdin="n\n", code=0).err
    assert [name for name, facts in repo.brain().lessons.items() if facts.public] == ["a"]
    assert details(repo.json("publish", "b", "--dry-run")["shared"]) == EXPECTED


def test_import_shows_the_same_and_asks_at_a_terminal(repo, tmp_path):
    with_record(repo)
    notes = tmp_path / "LESSONS.md"
    notes.write_text(f"# Lessons learned\n\n## Retries pay twice\n\n{ACTION}\n")
    assert details(repo.json("import", notes, "--public", "--dry-run")["shared"]) == EXPECTED
    with mock.patch("scar_tools.cli.preview_output.can_ask", lambda: True):
        assert "Brindlewick" in repo.scar("import", notes, "--public", stdin="n\n", code=0).err
    assert "--yes" in repo.scar("import", notes, "--public", stdin="y\n", code=0).err
    assert [facts.public for facts in repo.brain().lessons.values()] == [False]
    assert "acq_payouts" in repo.scar("import", notes, "--public", "--yes", code=0).out


def test_without_a_yes_import_keeps_private_only_the_lessons_that_the_preview_lists(repo, tmp_path):
    with_record(repo)
    notes, plain = tmp_path / "LESSONS.md", "## Pin the locale\n\nAlways pin the locale in tests.\n"
    notes.write_text(f"# Lessons learned\n\n## Retries pay twice\n\n{ACTION}\n\n{plain}")
    repo.scar("import", notes, "--public", code=0)
    public = {name: facts.public for name, facts in repo.brain().lessons.items()}
    assert public == {"retries-pay-twice": False, "pin-the-locale": True}
    notes.write_text(f"{notes.read_text()}\nSee `acq_payouts` too.\n")
    assert "pass --yes" in repo.scar("import", notes, "--public").out
    assert "acq_payouts" not in repo.brain().lesson("pin-the-locale").body


def test_import_asks_about_a_lesson_that_only_an_updated_record_lets_through(repo, tmp_path):
    source = Repo(tmp_path / "source")
    source.write("scar.toml", "")
    source.lesson("rerun", f"{CAUSE} See acq_payouts.", records=["twice"])
    for cause in (f"{CAUSE} In acq_payouts.", "A lost lease, in acq_payouts."):
        source.record("twice", record_body("Paid twice.", cause, "A key."))
        repo.scar("import", source.root, "--public")
        assert not repo.brain().lesson("rerun").public


def test_the_preview_shows_a_name_that_only_the_id_keeps(repo):
    with_record(repo)
    repo.lesson("brindlewick-retries", title="Retries", triggers=["pay again", "rerun a job"])
    shown = repo.json("publish", "brindlewick-retries", "--dry-run")
    assert details(shown["shared"]) == [("name", "Brindlewick")]


def test_a_generated_id_keeps_no_part_of_a_listed_name(repo):
    repo.write("brain/denylist.txt", "Quillmarsh Freight\n")
    title = "A nightly settlement retry paid all drivers of Quillmarsh Freight twice"
    made = repo.json("teach", title, "--action", "Use a key.", *TRIGGERS)["id"]
    assert made == "a-nightly-settlement-retry-paid-all-drivers-of-twice"


def test_check_warns_of_a_private_id_in_a_public_lessons_text(repo):
    with_record(repo)
    repo.lesson("race-condition", visibility="private")
    repo.lesson("quiet", "A race-condition.", records=["2026-02-14-paid-twice"])
    repo.lesson("path", "See ../records/2026-02-14-paid-twice.md.")
    repo.lesson("named", "See `race-condition`.", related=["race-condition"])
    found = [f for f in repo.json("check", code=0)["findings"] if f["code"] == "lint.private-id"]
    assert [f["path"] for f in found] == ["brain/lessons/named.md", "brain/lessons/path.md"]


def test_a_failed_build_says_that_the_old_site_holds_a_term(repo):
    repo.write("_site/.scar-site", "")
    repo.write("_site/index.html", "<p>Fine</p>")
    repo.lesson("retries", "As Zorvane does.")
    assert "_site" not in repo.scar("build", code=1).err
    repo.write("_site/lessons/retries/index.html", "<p>As Zorvane does.</p>")
    said = repo.scar("build", code=1).err
    assert "in _site, still holds" in said
    assert "Zorvane" not in said


def test_a_postmortems_lesson_may_repeat_only_the_words_that_a_person_saw(repo, tmp_path):
    (tmp_path / "postmortem.md").write_text(POSTMORTEM)
    repo.scar("import", tmp_path / "postmortem.md", "--public", code=0)
    (lesson,) = repo.brain().lessons.values()
    assert not lesson.public
    assert "--yes" in repo.scar("publish", lesson.id, code=1).err
    assert repo.json("publish", lesson.id, "--yes", code=0)["quoted_lines"]
    repo.commit()
    assert repo.codes("check") == repo.codes("check", "--staged") == []
    repo.write(lesson.path, repo.read(lesson.path) + "\nRenew it early.\n")
    assert repo.codes("check") == []
    repo.write(lesson.path, repo.read(lesson.path) + f"\n{OTHER}\n")
    assert set(repo.codes("check")) == {"leak.record-text"}


def test_any_other_lesson_that_repeats_its_record_is_refused(repo):
    cited = repo.record("paid", record_body("Paid twice.", CAUSE, "Renewed."))
    repo.lesson("copy", CAUSE, visibility="private", records=[cited])
    assert repo.codes("publish", "copy", "--yes", code=1) == ["leak.record-text"]


def test_a_postmortem_that_copies_an_earlier_one_can_be_published(repo, tmp_path):
    for name, day in (("first", "01"), ("second", "09")):
        (tmp_path / f"postmortem-{name}.md").write_text(POSTMORTEM.replace("03-01", f"03-{day}"))
        repo.scar("import", tmp_path / f"postmortem-{name}.md", code=0)
    first, second = repo.brain().lessons
    repo.scar("publish", first, "--yes", code=0)
    assert repo.codes("check") == []
    repo.record("secret", record_body("Paid twice.", CAUSE, "Renewed."))
    assert set(repo.codes("publish", second, "--yes", code=1)) == {"leak.record-text"}


@pytest.mark.parametrize("options", ["", ": {mount: lessons-learned}", None])
def test_the_plugin_and_the_export_say_that_the_old_site_holds_a_term(repo, options):
    repo.lesson("retry", "Brindlewick asked for it.")
    repo.write("docs/index.md", "# Home\n")
    settings = "site_name: Host\nsite_dir: out\ntheme: {name: material}"
    repo.write("host.yml", f"{settings}\nplugins:\n  - scar{options}\n")

    def build():
        if options is None:
            return repo.scar("export", "--format", "markdown", "--out", "out")
        return repo.run(sys.executable, "-m", "mkdocs", "build", "-f", "host.yml", check=False)

    assert build().code == 0
    repo.write("brain/denylist.txt", "Brindlewick\n")
    failed = build()
    assert failed.code and "in out, still holds a listed term" in failed.err


def test_the_preview_shows_a_line_of_code_in_which_a_name_was_masked(repo):
    body = record_body("It broke.", "```\nrate = lookup(fees, 2)  # Zorvane\n```", "Mend it.")
    repo.record("fees", body)
    example = "```\nrate = lookup(fees, 2)  # [redacted]\n```"
    repo.lesson("rates", example, records=["fees"], visibility="private")
    shared = repo.json("publish", "rates", "--dry-run")["shared"]
    assert [row["text"] for row in shared if row["kind"] == "code"] == ["rate = lookup(fees, 2) #"]
