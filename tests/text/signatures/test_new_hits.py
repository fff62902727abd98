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
