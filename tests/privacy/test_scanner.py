"""The denylist, hits, masks and files."""

import bz2
import gzip
import io
import lzma
import random
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scar_tools.errors import ScarError
from scar_tools.privacy import extraction
from scar_tools.privacy.denylist import Term, parse_denylist
from scar_tools.privacy.scanner import CREDENTIALS, TERMS, Scanner

LISTED = "Zorvane\nErsio\nMaëlle Dravenço\nゼルガノ電装\nНордис\nKLX\nre:\\bINC-\\d{4}\\b\n"
SCANNER = Scanner(parse_denylist(LISTED, "list")[0])


def zipped(name, data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


def test_denylist_comments_scopes_and_patterns():
    text = "\ufeff# note\r\nC# Guild  # a client\r\n\r\n[ Shop ]\r\nUnit #4\r\nre: INC-[0-9]+\r\n"
    assert parse_denylist(text, "d") == (
        [
            Term("C# Guild", False, "", "d:2"),
            Term("Unit #4", False, "shop", "d:5"),
            Term("INC-[0-9]+", True, "shop", "d:6"),
        ],
        [],
    )


@pytest.mark.parametrize(
    "line",
    [
        "re:(zorv",
        "re:zorv|",
        "re:zorv|.",
        "re:zorv|\\w+",
        "re:",
        "***",
        "<<<<<<< zorv",
        "re:(?=zorv)",
    ],
)
def test_unusable_line_is_reported_without_being_quoted(line, capfd):
    terms, problems = parse_denylist(f"Ersio\n{line}\n", "d")
    assert [term.text for term in terms] == ["Ersio"]
    assert [number for number, _ in problems] == [2]
    assert "zorv" not in problems[0][1] + "".join(capfd.readouterr())


def test_a_plain_scan_imports_no_heavy_module():
    program = (
        "import sys; from scar_tools.privacy import denylist, scanner\n"
        "scanner.Scanner(denylist.parse_denylist('Ersio', 'd')[0]).scan_bytes(b'Ersio')\n"
        "print({'re2', 'zipfile', 'dataclasses', 'html'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_hit_gives_the_line_and_the_origin_but_not_the_term():
    hits = SCANNER.scan(
        "a\\nb &amp; ß\r\n\n<b>c</b> Zor%76ane zorvane\nok\nMaelle\nDravenco inc‑2041"
    )
    assert [(hit.line, hit.reveal) for hit in hits] == [
        (3, "Zor%76ane"),
        (5, "Maelle\nDravenco"),
        (6, "inc‑2041"),
    ]
    assert "list:1" in hits[0].message and "zor" not in hits[0].message.lower()


def test_codes_choose_what_is_looked_for():
    text = "Zorvane md@vexlor.io"
    assert [len(SCANNER.scan(text, codes)) for codes in (TERMS, CREDENTIALS)] == [1, 0]


def test_thousands_of_terms():
    seeded = random.Random(1)
    names = ["".join(seeded.choices("bcdfgklmnprstvz", k=9)) for _ in range(5000)]
    hits = Scanner(map(Term, names)).scan("\n\n".join(names[::50]))
    assert [hit.reveal for hit in hits] == names[::50]


def test_spellings_share_a_placeholder():
    masked = SCANNER.mask("ZORVANE_URL, %20%5A%6F%72vane, Ersio", lambda code, key: f"<{len(key)}>")
    assert masked == "<7>_URL, %20<7>, <5>"


def test_a_placeholder_that_is_itself_listed_is_not_used():
    assert Scanner([Term("Redacted")]).mask("a Redacted b") == "a […] b"


@pytest.mark.parametrize(
    ("path", "masked"),
    [
        ("lessons/zorvane-retry.md", "lessons/[redacted]"),
        ("a/maelle/dravenco/b.md", "a/[redacted]/[redacted]/b.md"),
        ("a\\ersio\\b.md", "a\\[redacted]\\b.md"),
        ("lessons/pin-the-version.md", "lessons/pin-the-version.md"),
    ],
)
def test_mask_path(path, masked):
    assert SCANNER.mask_path(path) == masked


PARTS = ["Zor", "vane", "Ersio", "v", "n", "s", " ", "\n", "%", "%45", "\\", "\\u0045", "&amp;",
         "&#69;", "<b>", "</b>", "*", "ß", "\u0301", "\ud800", "ﬁ", "RXJzaW8=", "=", "](", ")",
         "ゼルガノ", "電装", "@", "INC-2041", "о"]  # fmt: skip


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARTS) | st.characters(), max_size=14).map("".join))
def test_masked_text_scans_clean_and_a_term_beside_anything_is_found(text):
    masked = SCANNER.mask(text + "\n\nKept.")
    assert masked.endswith("Kept.") and SCANNER.scan(masked) == []
    assert "Dravenço" in SCANNER.scan(f"{text} ok\n\nMaëlle Dravenço")[-1].reveal


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Maëlle Dravenço", name) for name in ("utf-8-sig", "cp1252", "mac-roman")]
    + [("Maëlle Dravenço", f"utf-{name}") for name in ("16", "16-le", "16-be", "32", "32-be")]
    + [("ゼルガノ電装", "cp932"), ("ゼルガノ電装", "utf-16-le"), ("Нордис", "cp1251"), ("KLX",
       "utf-16-le")],
)  # fmt: skip
def test_any_encoding_gives_one_hit_on_the_right_line(text, encoding):
    assert [hit.line for hit in SCANNER.scan_bytes(f"one\nat {text}\n".encode(encoding))] == [2]


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped("a.gz", gzip.compress(data))],
)
def test_archives_are_opened(pack):
    assert SCANNER.scan_bytes(pack(b"<loc>/%45rsio/</loc>"))
    assert not SCANNER.scan_bytes(pack(b"<loc>/version/</loc>"))


def test_names_in_an_archive_are_checked():
    assert SCANNER.scan_bytes(zipped("ersio/a.txt", b"fine"))


def test_what_cannot_be_opened_is_an_error(monkeypatch):
    monkeypatch.setattr(extraction, "LARGEST", 1000)
    nested = b"x"
    for _ in range(6):
        nested = gzip.compress(nested)
    cut = gzip.compress(b"some text")[:-9]
    for data in (
        gzip.compress(bytes(2000)),
        nested,
        cut,
        b"PK\x03\x04 not a zip",
        b"7z\xbc\xaf\x27\x1c",
    ):
        with pytest.raises(ScarError, match="cannot be checked"):
            SCANNER.scan_bytes(data)


def test_binary_files_give_their_strings_and_no_chance_hits():
    junk = random.Random(3).randbytes(400_000)
    assert Scanner([Term("KLX"), Term("Ab"), Term("Nova")]).scan_bytes(junk) == []
    for string in (
        b"Zorvane",
        b"Author\0Ersio",
        b"Made for KLX by the team",
        "Zorvane".encode("utf-16-be"),
    ):
        assert SCANNER.scan_bytes(junk[:5000] + b"\0" + string + b"\0" + junk[:5000]), string
