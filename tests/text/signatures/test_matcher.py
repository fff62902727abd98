import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scar_tools.text.signatures.files import FileScanner
from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.proof import tester as make_test
from scar_tools.text.signatures.waivers import Waivers, waiver_for


def spans(signature, text, path="a.py"):
    hits = FileScanner({"x": signature}).scan(path, text)
    return list(dict.fromkeys((hit.line, hit.end_line) for hit in hits))


def test_a_regex_reports_each_line_once_and_may_span_lines():
    assert spans(Signature("regex", "pdb"), "é\x0c\r\npdb pdb\n\npdb") == [(2, 2), (4, 4)]
    assert spans(Signature("regex", r"except:\s+pass"), "x\nexcept:\n  pass\n") == [(2, 3)]


def test_white_space_around_a_match_does_not_move_it():
    assert spans(Signature("regex", r"^\s*pdb\s*$"), "\n\n  pdb\n\n\n") == [(3, 3)]


@pytest.mark.parametrize(
    ("language", "paths", "read", "passed_over"),
    [
        ("python", (), ["a.py", "A.PY"], ["a.md", "py", "a.js"]),
        ("python", ("src/**",), ["src/a.py", "src/tool"], ["src/a.md", "a.py"]),
        ("python", ("*.bzl",), ["a.bzl"], ["a.py"]),
        ("typescript", (), ["a.ts", "a.tsx"], ["a.js"]),
        ("javascript", ("*.{js,ts}",), ["a.js", "a.ts"], ["a.py"]),
    ],
)
def test_an_ast_signature_reads_files_of_its_language(language, paths, read, passed_over):
    signature = Signature("ast", "eval($X)", language, paths)
    assert [path for path in read + passed_over if spans(signature, "eval(x)", path)] == read


def test_broken_signatures_are_named_and_the_rest_still_run(capfd):
    scanner = FileScanner(
        {
            "bad-regex": Signature("regex", "("),
            "bad-language": Signature("ast", "f()", "cobol"),
            "bad-ast": Signature("ast", "f()\nf()", "python"),
            "good": Signature("regex", r"f\("),
            "command": Signature("command", "f"),
        }
    )
    assert [match.name for match in scanner.scan("a.py", "f()")] == ["good"]
    assert scanner.matcher.broken == {"bad-regex", "bad-language", "bad-ast"}
    assert capfd.readouterr().err == ""


PATTERNS = ["ab", "(?i)AB", "É+k", "(?i)éK", r"\bk\b", "^a$", r"a\sb", r"\d", "[ab]{3}", "ab|^k"]
MANY = FileScanner({pattern: Signature("regex", pattern) for pattern in PATTERNS})


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text("abABéÉkK\u212a1 \n", max_size=12))
def test_many_at_once_agree_with_one_at_a_time(text):
    alone = {pattern for pattern in PATTERNS if make_test(Signature("regex", pattern))(text)}
    assert {match.name for match in MANY.scan("a", text)} == alone


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("hit()  # scar: allow my-id it is UTC", "it is UTC"),
        ("// scar: allow my-id: it is UTC\nhit()", "it is UTC"),
        ("  {/* Scar:allow My_Id - why */}\nhit()", "why"),
        ("<!-- scar: allow old-id why -->\nhit()", "why"),
        ("-- scar: allow my-id why\n-- scar: allow other no\nhit()", "why"),
        ("hit() # noqa scar: allow other no; scar: allow my-id why", "why"),
        (";; scar: allow my-id why\nhit()", "why"),
        ("hit()  # scar: allow my-id", ""),
        ("hit()  /* scar: allow my-id */ more()", ""),
        ("hit()  <!-- scar: allow my-id -->", ""),
        ("hit()  # scar: allow my-id-2 why", None),
        ("hit('scar: allow my-id why')", None),
        ("other()  # scar: allow my-id why\nhit()", None),
        ("# scar: allow my-id why\n\nhit()", None),
    ],
)
def test_which_comment_waives_a_hit_on_the_last_line(text, reason):
    lines, ids = text.split("\n"), {"my-id": "x", "old-id": "x"}
    waiver = waiver_for(Waivers(lines).around(len(lines), len(lines)), "x", ids)
    assert (waiver and waiver.reason) == reason
