"""Spellings of a term that must be found, and look-alikes that must not be."""

import base64
import gzip
import html
import json
import quopri
from pathlib import Path
from urllib.parse import quote

import pytest

from scar_tools.privacy.denylist import Term
from scar_tools.privacy.scanner import CREDENTIALS, TERMS, Scanner

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
]
EVERY_TERM = Scanner([Term(text) for text in sorted({case["term"] for case in CASES})])


def b64(text, encoding="utf-8"):
    return base64.b64encode(text.encode(encoding)).decode()


FOUND = {
    "Işıkdağ Yapı": ["IŞIKDAĞ YAPI", "isikdag yapi", "isikdagYapi"],
    "İnciray": ["inciray", "INCIRAY", "i̇nciray", "ıncıray"],
    "Οδυσσεύς Νέφος": ["ΟΔΥΣΣΕΥΣ ΝΕΦΟΣ", "οδυσσευσ νεφοσ"],
    "Ёлкомаш": ["ЕЛКОМАШ", "в Ёлкомаше", "Ёлкoмaш"],
    "Вектра": ["у Вектра.", "ВЕКТРА_URL"],
    "Нордис": ["с Нордисом", "для Нордиса"],
    "Þórdæl Œuvre": ["Thordael Oeuvre", "ÞÓRDÆL ŒUVRE"],
    "Đặng Ħolt": ["dang holt", "DANG_HOLT"],
    "Müllbräu": ["Muellbraeu", "MULLBRAU", "MÃ¼llbrÃ¤u", "xn--mllbru-fua1q.de",
                 "M=C3=BCllbr=C3=A4u", "M\\303\\274llbr\\303\\244u", "M\\xc3\\xbcllbr\\xc3\\xa4u",
                 "M%FCllbr%E4u", "M\\u{fc}llbr\\u{e4}u", "M%u00FCllbr%u00E4u", "M&#xFC;llbr&#228;u",
                 "M&amp;uuml;llbr&amp;auml;u", "M%25C3%25BCllbr%25C3%25A4u",
                 "M\\\\u00fcllbr\\\\u00e4u",
                 "M\\U000000fcllbr\\N{LATIN SMALL LETTER A WITH DIAERESIS}u"],
    "한빛소프트랩": ["한빛소프트랩에서", "한빛 소프트랩", "\u1112\u1161\u11ab빛소프트랩"],
    "زرفان": ["شركة زَرْفان", "وزرفان", "زرفـــان"],
    "זורבן": ["בזורבן", "זוֹרְבָן"],
    "ज़ोरवेन": ["ज़ोरवेन में"],
    "ซอร์เวน": ["ที่ซอร์เวนล่ม"],
    "ゼルガノ": ["ぜるがの", "ゼル・ガノ", "株式会社ゼルガノ"],
    "𠮷野電装": ["\\ud842\\udfb7野電装"],
    "BlueKestrel": ["blue kestrel", "blue_kestrel", "BLUE-KESTREL", "mybluekestrel",
                    "Blue\nKestrel"],
    "blue_kestrel": ["BlueKestrel", "Blue Kestrel's", "blue::kestrel", "blue/kestrel"],
    "XKRCloud9": ["xkr cloud 9", "xkr_cloud_9", "XKR-Cloud9"],
    "Quillmarsh": ["Quill Marsh", "quill_marsh", "Q u i l l m a r s h", "Quill\nmarsh",
                   "Ⓠⓤⓘⓛⓛⓜⓐⓡⓢⓗ", "𝐐𝐮𝐢𝐥𝐥𝐦𝐚𝐫𝐬𝐡", "Quіllmаrsh", "Quill<wbr>marsh",
                   "Quill<!-- x -->marsh", "Quill=\nmarsh", "Quill\x1b[1mmarsh", "Quill\\\n  marsh",
                   "Q̷u̷i̷l̷l̷marsh", "Quill&shy;marsh", "Quill\u2060\ufe0fmarsh",
                   "[Quill](a.md)marsh", "Quill[.]marsh"],
    "Thrupp & Vane": ["Thrupp and Vane", "thrupp-vane", "ThruppAndVane", "Thrupp \\u0026 Vane",
                      "Thrupp%20%26%20Vane", "Thrupp &amp;amp; Vane", "Thrupp + Vane"],
    "Holt and Marr": ["Holt & Marr", "holt_and_marr"],
    "O'Varrel": ["OVarrel", "Oʼvarrel", "o_varrel", "O`Varrel"],
    "Kestrel Foundry": ["Kestrel Foundries"],
    "St. Orvin Bank": ["St Orvin Bank", "st. orvin bank", "St.\nOrvin Bank"],
    "Vexlor Inc": ["Vexlor, Inc.", "VEXLOR INC"],
    "J Dravenco": ["J. Dravenco"],
    "Ersio": ["Ersios", "ERSIO2", "v2ersio", "ErsioAPI", "APIErsio", "ERSIOClient", "ersioprod",
              "Ersio™", "C:\\ersio\\x", "Er-\nsio", "E.R.S.I.O.", "**Er**sio", "<b>Er</b>sio",
              "price*ersio", "_ersio_", "<td>a</td><td>ersio</td>", "\\tersio", "%20ersio",
              "\\u0022ersio\\u0022", "ersio3f9a8b7c6d5e4f3a",
              "a/ersio/3f9a8b7c6d5e4f3a3f9a8b7c6d5e4f3a3f9a8b7c", "loadErsioConfigV2FromS3Bucket",
              "Ersiо", "\x1b[31mersio\x1b[0m", "\\x1b[31mersio", b64("Ersio"), b64("ERSIO"),
              b"ersio".hex(), "45 72 73 69 6f", "0x45, 0x72, 0x73, 0x69, 0x6f", "Ersio²",
              '<a title="Ersio">x</a>'],
    "Acme": ["LIKE '%acme%'", "%ACME_HOME%", "x=ACME", "acme's"],
    "Tolvik": ["if tenant==tolvik", "t=" + b64("tolvik"), "/t/" + b64("tolvik"), "Tol\nvik"],
    "Holt's Yard": ["holt_yard", "Holts Yard"],
    "db7.kx.lan": ["db7。kx。lan", "db7.\nkx.lan", "db7[.]kx[.]lan"],
    "Norbeck Mills": ["  * Norbeck\n  * Mills\n  */", "Norbeck */\n/* Mills",
                      "<Strong>Norbeck</Strong> Mills", "Norbeck <x-y>Mills</x-y>",
                      'Norbeck<br class="a">Mills', "Norbeck <!-- a > b --> Mills"],
    # Terms that fuzzing showed did not match themselves.
    "Ma%C3%ABlle": ["Ma%C3%ABlle", "Maëlle"],
    "ab\u0e35\u0e48\u0e38cd": ["ab\u0e35\u0e48\u0e38cd"],
    "ab\0\u0301cd": ["ab\0\u0301cd"],
    "Nova": ["C:\\nova\\logs"],
    "KLX": ["KLX-204", "klx_db", "KLXs", "K.L.X.", "forKLX"],
    "10.20.30.41": ["at 10.20.30.41:80", "ip-10-20-30-41"],
    "Amber Queue": [
        "# the Amber\n# Queue job", "// the Amber\n// Queue job", "-- the Amber\n-- Queue job",
        "/* the Amber\n * Queue job */", "; Amber\n; Queue", "% Amber\n% Queue",
        "/// Amber\n/// Queue", "> > Amber\n> > Queue", "REM Amber\nREM Queue",
        "x = 1  # Amber\n       # Queue", "+Amber\n+Queue", "Amber  \nQueue", "Amber\\\nQueue",
        "Amber\rQueue", "Amber\tQueue", '"Amber "\n  "Queue"', '"Amber " + "Queue"',
        "[Amber][1] Queue", "[Amber](a_(b)) [Queue](c)", "Amber[^1] Queue", "`Amber` `Queue`",
        "~~Amber~~ Queue", '<a href="x>y">Amber</a> <i>Queue</i>', "Amber<br />\nQueue",
        "Amber\\nQueue", "Amber\\sQueue", "Amber Queues", "amber.queue", "Amber–Queue",
        "amber,queue", "&lt;b&gt;Amber&lt;/b&gt; Queue", "1. the Amber\n   Queue job",
        "Amber\u3000Queue", b64("Amber Queue", "utf-16-le"), b64(b64("to Amber Queue")),
        "=?UTF-8?Q?Amber_Queue?=",
        base64.urlsafe_b64encode(b"???>>>Amber Queue").decode().rstrip("="),
        "https://example.com/state/" + b64('{"tenant": "Amber Queue"}'),
        base64.encodebytes(b"x " * 27 + b"Amber Queue").decode().replace("\n", "\n  "),
        base64.b64encode(gzip.compress(b"for Amber Queue", mtime=0)).decode(),
    ],
}  # fmt: skip

CLEAN = {
    "Ersio": ["v<b>ersio</b>n", "v`ersio`n", "v&shy;ersio&shy;n", "%76ersio%6E", "conv-\nersion",
              "ers io", "v\u200bersio\u200bn", "VERSIONS", "Versión", "ersion", "v~~ersio~~n",
              "v[ersio](a.md)n", "Zk9Qx2Lm/ersio+Vb7Tq1Xw8Rn3Kd5Yh0Jc6Fp4Gs9Ua2Me7Bz1Wt",
              b64("a version")],
    "Sum": ["r\\u00e9sum\\u00e9", "r&eacute;sum&eacute;", "r%C3%A9sum%C3%A9", "re\u0301sume\u0301",
            "sums"],
    "Amp": ["a &amp; b"],
    "Tim": ["three times", "t i m"],
    "Anet": ["a net", "planet", "a, net"],
    "Seton": ["is set\non the host", "set on"],
    "Altera": ["ALTER A TABLE"],
    "Together": ["to get her"],
    "Station Nine": ["workstation nine"],
    "Signal Process": ["signal processing"],
    "Blue Action": ["title: it went blue\naction: retry"],
    "Well": ["we'll"],
    "Ace": ["commit 4f9ace1b07", "a.c.e"],
    "Cop": ["сор"],
    "リコー": ["リコール"],
    "バスト": ["パスト", "ハ\u309aスト", "バスト\u3099"],
    "가나": ["가난", "\u1100\u1161\u1102\u1161\u11ab"],
    "岚骁": ["山岚。骁勇", "山岚，骁勇"],
    "pgmain-07": ["pgmain-071", "pgmain-08"],
    "10.20.30.41": ["110.20.30.41", "10.20.30.415", "102.0.30.41"],
    "amber.queue": ["It was amber. Queue depth rose."],
    "Amber Queue": [
        "amber!\nQueue", "amber; queue", "amber: queue", "amber, queue", "**amber.** Queue",
        "amber… Queue", "## Status amber\nQueue depth", "is amber\n## Queue", "* amber\n* Queue",
        "+ amber\n+ Queue", "1. amber\n2. Queue", "> amber\n>\n> Queue", "> - amber\n> - Queue",
        "# amber\n#\n# Queue", "amber\r\n\r\nQueue", "amber\n---\nQueue", "|amber|queue|",
        "| a | amber |\n| queue | b |", "<td>amber</td><td>queue</td>",
        "<li>amber</li>\n<li>queue</li>", "amber<br><br>queue", '["amber","queue"]', "amber queued",
        "amber\\n\\nQueue", "- [ ] amber\n- [ ] queue", "amber <HOST> queue", "• amber\n• queue",
        "amber_queueing",
    ],
}  # fmt: skip


def pairs(table):
    return [(term, text) for term, texts in table.items() for text in texts]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_case(case):
    assert bool(EVERY_TERM.scan(case["text"])) == (case["expect"] == "block")


@pytest.mark.parametrize(("term", "text"), pairs(FOUND))
def test_spelling_is_found_and_masked(term, text):
    scanner = Scanner([Term(term)])
    assert scanner.scan(text, TERMS)
    masked = scanner.mask(f"Before.\n\n{text}\n\nAfter.", codes=TERMS)
    assert masked.startswith("Before.\n\n") and masked.endswith("\n\nAfter.")
    assert not scanner.scan(masked, TERMS)


@pytest.mark.parametrize(("term", "text"), pairs(CLEAN))
def test_look_alike_passes_as_written_and_as_built(term, text):
    scanner = Scanner([Term(term)])
    page = f"<!doctype html><pre>{html.escape(text)}</pre>"
    for form in (text, json.dumps({"text": text}), page):
        assert scanner.scan(form, TERMS) == []


ENCODINGS = [
    quote,
    json.dumps,
    b64,
    lambda text: text.encode().hex(),
    lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: quopri.encodestring(text.encode()).decode(),
]


@pytest.mark.parametrize("outer", ENCODINGS)
@pytest.mark.parametrize("inner", ENCODINGS)
def test_any_two_encodings_are_undone(inner, outer):
    for text in ("from Maëlle Dravenço today", "在岚骁栎科技上"):
        assert EVERY_TERM.scan(outer(inner(text)))
    assert not EVERY_TERM.scan(outer(inner("a naïve version of the façade")))


def test_a_pages_own_tags_are_not_terms_but_its_content_is():
    scanner = Scanner([Term("Meta"), Term("Content"), Term("Nav"), Term("Ersio")])
    page = (
        '<!doctype html>\n<meta name="a" content="b"><nav class="md-nav scar-meta md-meta">{}</nav>'
    )
    assert scanner.scan(page.format("")) == []
    for inside in ("Meta", '<img alt="md-meta">', '<i class="meta-logo">', "<ersio>"):
        assert len(scanner.scan(page.format(inside))) == 1, inside


def test_pages_that_share_blocks_are_each_judged_whole():
    scanner = Scanner([Term("Ersio"), Term("Amber Queue")])
    page = "<!doctype html>\n<div>Menu</div>\n<p>Fine.</p>\n<p>{}</p>"
    leaks = [
        '<span class="tag">ersio</span><span class="tag">retries</span>',
        '<span class="n">amber</span><span class="o">.</span><span class="n">queue</span>',
    ]
    assert scanner.scan(page.format("Fine.")) == []
    for leak in leaks * 2:
        assert scanner.scan(page.format(leak), CREDENTIALS) == []
        assert [hit.line for hit in scanner.scan(page.format(leak))] == [4]
