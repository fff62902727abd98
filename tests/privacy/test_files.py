"""Names in the files that everyday tools write, and everyday text that stops nothing."""

import base64
import gzip
import io
import json
import random
import sqlite3
import sys
import zipfile
import zlib
from urllib.parse import quote

import pytest

from scar_tools.errors import ScarError
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.labelled_secrets import scrubbed
from scar_tools.privacy.scanner import Scanner

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SCANNER = Scanner([Term("Thrupp Haulage", origin="list:1")])
NOISE = random.Random(1).randbytes(3000)
TOKEN = "Vq7mK2xTz9RbW4nLc8Yh3PdG"


def zipped(text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", text)
    return buffer.getvalue()


def database(*words):
    db = sqlite3.connect(":memory:")
    db.execute('create table "a ""b" (owner, name, state)')
    db.execute('insert into "a ""b" values (?, ?, ?)', ("ann", " ".join(words), "open"))
    return db.serialize()


def sentence(*words):
    return f"<note>A long night at {' '.join(words)}, hour by hour.</note>"


def encoded(data):
    return b'<div data="' + base64.b64encode(data) + b'">'


def document(template):
    return lambda *words: zipped('<?xml version="1.0"?>' + template.format(*words))


FILES = {
    "slide": document('<a:p><a:t>{}</a:t><a:rPr b="1"/><a:br/><a:t>{}</a:t></a:p>'),
    "open document": document("<text:p><text:span>{}</text:span><text:s/>{}</text:p>"),
    "sheet": document('<si><r><t>{}</t></r><r><rPr><sz val="9"/></rPr><t> {}</t></r></si>'),
    "notebook": lambda a, b: json.dumps({"source": [f"At {a}\n", f"{b} too"]}, indent=1).encode(),
    "database": database,
    "zstandard": lambda *w: zstd.compress(b"first frame") + zstd.compress(sentence(*w).encode()),
    "zlib within": lambda *w: NOISE + zlib.compress(sentence(*w).encode(), wbits=9) + NOISE,
    "gzip within": lambda *w: NOISE + gzip.compress(sentence(*w).encode()),
    "bare, encoded": lambda *w: encoded(zlib.compress(quote(sentence(*w)).encode(), wbits=-15)),
    "zip, encoded": lambda *w: encoded(zipped(sentence(*w) * 5)),
    "rich text": lambda a, b: rf"{{\rtf1 At {a[:2]}{{\b {a[2:]}}}\~{b}\par}}".encode(),
    "rich text, escaped": lambda a, b: (
        rf"{{\rtf1{{\uc0\u{ord(a[0])} }}\'{ord(a[1]):x}\u{ord(a[2])}\'3f{a[3:]} {b}}}".encode()
    ),
    "rich text, bookmark": lambda a, b: rf"{{\rtf1 {a} {{\*\bkmkstart x}}{b}\nestcell s}}".encode(),
    "rich text, author": lambda a, b: (
        rf"{{\rtf1{{\info{{\title x}}{{\author {a}\'20{b}}}{{\operator y}}}}z}}".encode()
    ),
    "stub of a PDF": lambda *w: f"%PDF-1.7\n{sentence(*w)}".encode(),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_name_is_found_and_another_passes(kind):
    assert {hit.code for hit in SCANNER.scan_bytes(FILES[kind]("Thrupp", "Haulage"))} == {
        "leak.term"
    }
    assert SCANNER.scan_bytes(FILES[kind]("Thrupp", "Bakery")) == []


def test_a_name_in_rich_text_is_reported_once_on_its_own_line():
    hits = SCANNER.scan_bytes(b"{\\rtf1\n\\pard\nAt Thrupp Haulage\\par}")
    assert [hit.line for hit in hits] == [3]


def test_paragraphs_stay_apart_and_a_pdf_that_hides_text_is_refused():
    apart = document("<a:p><a:t>{}</a:t></a:p><a:p><a:t>{}</a:t></a:p>")
    assert SCANNER.scan_bytes(apart("Thrupp", "Haulage")) == []
    with pytest.raises(ScarError, match="damaged"):
        SCANNER.scan_bytes(b"%PDF-1.7\n<</Filter/LZWDecode>>stream")


@pytest.mark.parametrize(
    ("innocent", "leak"),
    [
        (f'api_key = "pk_live_{TOKEN}"', f'api_key = "{TOKEN}"'),
        (f"NEXT_PUBLIC_MAPS_API_KEY={TOKEN}", f"NEXT_PUBLIC_MAPS_SECRET_KEY={TOKEN}"),
        ("mysql://app:orchard1@127.0.0.1/app", f"mysql://app:{TOKEN}@127.0.0.1/app"),
        ("amqp://app:app_dev@queue/", "amqp://app:orchard1@queue/"),
        ("MACs hmac-sha2-256-etm@openssh.com", "Ask aisha2@harbour.io"),
        ("    rails_admin (10.2.0.3)", "    db-primary (10.2.0.3)"),
        ("Upgraded the driver to 10.2.0.3", "Upgraded the driver on 10.2.0.3"),
        ("lib/derby-10.14.2.1.jar", "backup of 10.14.2.1."),
    ],
)
def test_what_only_looks_private_passes(innocent, leak):
    assert not SCANNER.scan(innocent) and SCANNER.scan(leak)


@pytest.mark.parametrize(
    "line",
    [
        "define('SMTP_PASS', '{}');",
        'ENV["DB_PASSWORD"] || "{}"',
        "- name: API_TOKEN\n+  value: {}",
        '<setting name="MailPassword" value="{}"/>',
        "<password>{}</password>",
        "CREATE USER a IDENTIFIED BY '{}';",
        '  password: str = "{}"',
        "   db_password: {}",
        "redis://:{}@localhost",
    ],
)
def test_a_password_in_code_is_scrubbed_however_weak(line):
    assert scrubbed(line.format("marmalade")) == line.format("REDACTED")


def test_the_verb_is_no_label():
    assert scrubbed('Always pass "utf-8" to open.') == 'Always pass "utf-8" to open.'
