import pytest

from scar_tools.text.signatures.files import FileScanner
from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.new_hits import new_hits

CALL = Signature("ast", "purge($$$)", "python")
PIECE = Signature("regex", "force=True")
OPENING = Signature("regex", r"purge\(")


def new_lines(signature, old, new):
    scanner = FileScanner({"x": signature})
    return [hit.line for hit in new_hits(scanner.scan("a.py", old), scanner.scan("a.py", new))]


@pytest.mark.parametrize("signature", [CALL, PIECE, OPENING, Signature("regex", "purge.*")])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a = purge('b',force=True)", 'a = purge(\n    "b",\n    force=True,\n)'),
        ("purge(u'b', .5, 0XFF, 1., force=True)", 'purge("b", 0.5, 0xFF, 1.0, force=True)'),
        ("a = purge(b, force=True)", "renamed = purge(b, force=True)"),
    ],
)
def test_layout_and_nearby_edits_make_no_hit(signature, old, new):
    assert new_lines(signature, old, new) == []


@pytest.mark.parametrize("signature", [CALL, PIECE, OPENING])
def test_removing_one_hit_does_not_pay_for_another(signature):
    old = "a = purge(b, force=True)\nc = 1\n"
    assert new_lines(signature, old, "c = 1\nd = purge(e, force=True)\n") == [2]


@pytest.mark.parametrize("signature", [CALL, OPENING])
def test_a_call_with_another_argument_is_new(signature):
    assert new_lines(signature, "purge(tmp)", "purge(home)") == [1]


@pytest.mark.parametrize("signature", [CALL, PIECE, OPENING])
def test_two_hits_on_a_line_count_as_two(signature):
    one = "purge(force=True)"
    assert new_lines(signature, f"{one}; {one}", f"{one}\n{one}") == []
    assert new_lines(signature, one, f"{one}; {one}") == [1]


def test_an_edit_makes_a_wrapped_call_new_but_not_the_function_around_it():
    assert new_lines(CALL, "purge(\n    a,\n)", "purge(\n    b,\n)") == [1]
    function = Signature("ast", "def $F($A=[]):\n    $$$", "python")
    old = "def f(\n    a=[]\n):\n    b()\n"
    assert new_lines(function, old, old.replace("b()", "c()")) == []
    assert new_lines(function, old, old.replace("a=", "c=")) == [1]


def test_a_string_is_not_a_name():
    assert new_lines(CALL, "purge('a')", "purge(a)") == [1]


def test_of_equal_hits_the_copy_is_the_new_one():
    assert new_lines(CALL, "a\nb\npurge()\nc\n", "a\npurge()\nb\npurge()\nc\n") == [2]


@pytest.mark.parametrize("signature", [CALL, PIECE, OPENING])
@pytest.mark.parametrize(
    "call",
    [
        "purge(rows, {}, force=True)",
        "purge(\n        rows,\n        {},\n        force=True,\n    )",
    ],
)
def test_a_hit_that_resembles_a_fixed_one_is_new(signature, call):
    code = "def f():\n    {}\n    return\ndef g():\n    {}\n    return\n"
    old, new = code.format(call.format("a"), "pass"), code.format("pass", call.format("b"))
    assert len(new_lines(signature, old, new)) == 1
    assert new_lines(signature, old, code.format("pass", "purge(rows,a,force=True)")) == []


def test_a_block_with_the_header_of_a_fixed_one_is_new():
    swallows = Signature("ast", "try:\n    $$$\nexcept:\n    pass", "python")
    code = "def f(x):\n    {}\ndef g(x):\n    {}\n"
    block = "try:\n        {}()\n    except:\n        pass"
    old = code.format(block.format("a"), "b()")
    assert new_lines(swallows, old, code.format("a()", block.format("b"))) == [4]
    assert new_lines(swallows, old, code.format(block.format("c"), "b()")) == []


@pytest.mark.parametrize("old", ["purge(() => {\n  a()\n})", "purge(b)\n  .then(a())\n  .done()"])
def test_a_callback_or_a_chained_call_is_no_body(old):
    either = {"any": [{"pattern": "purge(() => $B)"}, {"pattern": "$X.done()"}]}
    scanner = FileScanner({"x": Signature("ast", "", "javascript", rule=either)})
    assert new_hits(scanner.scan("a.js", old), scanner.scan("a.js", old.replace("a()", "c()")))
