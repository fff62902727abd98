import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scar_tools.brain.formats.record import record_body
from scar_tools.curation.distill.anonymise import Placeholders, abridged
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.overlap import shared_runs
from scar_tools.privacy.scanner import Scanner
from tests.curation.distill.samples import asked, model

TERMS = [Term("Zorvane"), Term("Quillon Freight")]
LONG = (
    "Guests who opened the page after five in the afternoon on the last day of their stay found "
    "that the control for extending it had gone. Nobody saw any error because nothing threw, and "
    "support could not reproduce it during office hours since their clocks still agreed with UTC."
)


def fill(text):
    return Placeholders(Scanner(TERMS), TERMS).fill(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Quillon Freight, ZORVANE and quillon-freight", "[CLIENT-2], [CLIENT-1] and [CLIENT-2]"),
        ("Mail mira@zorvane.com, then ops@example.com.", "Mail [EMAIL-1], then [EMAIL-2]."),
        ("10.2.3.4, 8.8.4.4:53 and 10.2.3.4.", "[HOST-1], [HOST-2]:53 and [HOST-1]."),
        ("on db.zorvane.com and pg-prod-03", "on [HOST-1] and [HOST-2]"),
        ("Set password=hunter2.", "Set password=[SECRET-1]."),
        ("Set password=Tr0ub4dor9 first", "Set password=[SECRET-1] first"),
        ("on db01, with node18", "on [HOST-1], with node18"),
        ("api.eu-west-1.hotels.travel, 2001:db8::7334", "[HOST-2], [HOST-1]"),
        ("see https://wiki.hotels.net/a?b=1.", "see [URL-1]."),
        ("(/home/mira/billing/app.py:12)", "([PATH-1]:12)"),
        (
            "in /srv/billing and ~/work/x, then /srv/billing.",
            "in [PATH-1] and [PATH-2], then [PATH-1].",
        ),
        (r"at C:\Users\Mira Vo\app\x.cs today", "at [PATH-1] today"),
        (r"on \\filer\share\x.xlsx today", "on [PATH-1] today"),
        ("`src/zorvane/rates.ts` and clients/hotels/billing", "`[PATH-1]` and [PATH-2]"),
    ],
)
def test_placeholders(text, expected):
    assert fill(text) == expected
    assert not Scanner(TERMS).scan(expected)


def test_code_and_prose_stay():
    text = (
        "new Date().toISOString().slice(0, 10), os.path.join, console.info(x), user.id, Node.js, "
        "v1.2.3, and/or, 3/4, 14/02/2026, 17:00:05, std::vector, UTF-8, package.json, e.g. </div>"
    )
    assert fill(text) == text


@pytest.mark.parametrize(
    "happened",
    [LONG, "予約の最終日の夕方になると延長ボタンが画面から消えてしまい誰も気づかなかった"],
)
def test_the_account_passes_the_leak_check_and_nothing_is_written(repo, tmp_path, happened):
    body = record_body(happened, "Zorvane's host is in UTC.", "Tell Mira Vo at Harbour Inns.")
    repo.record(
        "r", body, title="Zorvane lost bookings", private_terms=["Mira Vo"], scope="harbour-inns"
    )
    repo.commit()
    result = repo.scar("anonymise", "brain/records/r.md", code=0)
    assert (
        "# [CLIENT-1] lost bookings" in result.out
        and "Tell [CLIENT-2] at [CLIENT-3]." in result.out
    )
    assert "[…]" in result.out and "left out at each […]" in result.err
    assert "own wording" in result.err and repo.scar("anonymise", "r").out == result.out
    (tmp_path / "account.md").write_text(result.out, encoding="utf-8")
    assert repo.codes("leak", tmp_path / "account.md") == []
    assert repo.git("status", "--porcelain").out == ""


def test_a_gap_ends_a_clause_and_spares_numbers_negations_and_code(repo):
    code = "```\n" + "call the thing " * 12 + "\n```"
    happened = (
        "The pool was sized for 4 workers, and was not raised with toMax, but it grew "
        "in the spring, so the database refused connections."
    )
    repo.record("r", record_body(f"{happened}\n\n{code}", "UTC", "Local"))
    out = repo.scar("anonymise", "r", code=0).out
    assert happened.replace("in the spring", "[…]") in out and code in out


def test_short_sections_are_whole_and_said_to_be_the_records_words(repo):
    parts = LONG.split()[:15], LONG.split()[15:30], LONG.split()[30:45]
    repo.record("r", record_body(*map(" ".join, parts)))
    result = repo.scar("anonymise", "r", code=0)
    assert all(" ".join(part) in result.out for part in parts)
    assert "own wording" in result.err and "left out" not in result.err


@given(
    st.lists(st.sampled_from([*LONG.split(), "a", "\n1.", "`x_y`", "ー", "①", "**"]), min_size=40)
)
@settings(max_examples=25)
def test_any_wording_can_be_abridged(words):
    text = " ".join(words)
    told = abridged(text, lambda told: bool(shared_runs(told, [text])))
    assert not shared_runs(told, [text])
    kept = re.split(r"\[…[a-z ]*\]", told)
    assert re.fullmatch("(?s)" + ".+".join(map(re.escape, kept)), text), "a gap is not marked"


def test_a_model_gets_the_whole_text_and_what_it_echoes_gets_gaps(repo, tmp_path):
    repo.record("r", record_body(LONG, "UTC", "Local"))
    result = repo.scar("anonymise", "r", "--with", model(tmp_path, "print(brief)"), code=0)
    assert LONG in asked(tmp_path)[0]
    assert "[…]" in result.out and "own wording" in result.err


def test_a_model_sees_only_placeholders_and_its_reply_is_checked(repo, tmp_path):
    repo.record("r", title="Zorvane lost bookings")
    command = model(tmp_path, "print('```\\nA hotel lost bookings.\\n```')")
    assert repo.scar("anonymise", "r", "--with", command, code=0).out == "A hotel lost bookings.\n"
    assert "[CLIENT-1] lost" in asked(tmp_path)[0] and "Zorvane" not in asked(tmp_path)[0]
    result = repo.scar("anonymise", "r", "--with", model(tmp_path, "print('At Zorvane')"), code=1)
    assert result.out == "" and "leak.term" in result.err and "Zorvane" not in result.err


def test_an_unknown_record_names_the_nearest(repo):
    repo.record("booking-control")
    assert "`booking-control`" in repo.scar("anonymise", "booking-contrl", code=1).err
