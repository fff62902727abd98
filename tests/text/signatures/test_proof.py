import pytest

from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.proof import prove
from scar_tools.text.signatures.structure import EXTENSIONS


def codes(signature):
    return [code.removeprefix("lint.signature-") for code, _ in prove(signature).problems]


@pytest.mark.parametrize(
    ("kind", "language", "pattern", "fires", "passes"),
    [
        ("regex", "", r"verify\s*=\s*False", "get(u, verify=False)", "get(u)"),
        ("regex", "", r"^import pdb$", "x\r\nimport pdb\r\n", "# import pdb"),
        ("regex", "", "pdb\n", "import pdb", "import os"),
        ("regex", "", "do not edit the file", "# do not edit the file", "# edit"),
        ("regex", "", r"[ \t]+$", "x = 1 ", "x = 1"),
        ("ast", "Python", "eval($X)", "y = eval(\n  x)", "'eval(x)'"),
        ("ast", "ts", "$A == $B", "a == b", "a === b"),
        ("ast", "go", "fmt.Println($$$)", "func f() { fmt.Println(1, 2) }", "log.Println(1)"),
        ("ast", "c", "gets($B)", "int main() { gets(line); }", "fgets(line, 9, stdin);"),
        ("command", "", r"^git push .*--force( |$)", "sudo git push --force", "git push"),
    ],
)
def test_good_examples_prove_a_signature(kind, language, pattern, fires, passes):
    assert prove(Signature(kind, pattern, language, (), (fires,), (passes,))) == (True, ())


@pytest.mark.parametrize("examples", [{}, {"fires_on": ("pdb",)}, {"passes_on": ("x",)}])
def test_missing_examples_leave_it_unproven_without_a_problem(examples):
    assert prove(Signature("regex", "pdb", **examples)) == (False, ())


def test_each_failed_example_is_named_by_number():
    proof = prove(Signature("regex", "pdb", "", (), ("pdb", "secret"), ("ipdb",)))
    assert not proof.proven
    first, second = (message for _, message in proof.problems)
    assert "`fires_on` example 2" in first and "secret" not in first
    assert "`passes_on` example 1" in second


@pytest.mark.parametrize(
    ("kind", "language", "pattern", "code"),
    [
        ("regex", "", "foo(", "invalid"),
        ("regex", "", r"(?<!x)foo", "invalid"),
        ("regex", "", r"(a)\1", "invalid"),
        ("regex", "", "\bfoo", "invalid"),
        ("regex", "", " ", "invalid"),
        ("regex", "", "(a{1000}){1000}", "invalid"),
        ("glob", "", "foo", "invalid"),
        ("ast", "cobol", "foo()", "invalid"),
        ("ast", "", "foo()", "invalid"),
        ("ast", "python", "a()\nb()", "invalid"),
        ("ast", "python", "f('\ud800')", "invalid"),
        ("regex", "", "Look for code that slices an ISO date", "prose"),
        ("regex", "", "any call to eval (with user input", "prose"),
        ("command", "", "never push to main", "prose"),
        ("ast", "python", "avoid using print in the library", "prose"),
        ("regex", "", ".*", "broad"),
        ("regex", "", r"\w+", "broad"),
        ("regex", "", "foo|", "broad"),
        ("regex", "", "e", "broad"),
        ("command", "", r"\S+ \S+", "broad"),
        ("ast", "python", "$A", "broad"),
        ("ast", "js", "$F($$$ARGS)", "broad"),
    ],
)
def test_a_useless_pattern_is_a_problem_and_prints_nothing(kind, language, pattern, code, capfd):
    assert codes(Signature(kind, pattern, language)) == [code]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "pattern", ["DROP TABLE IF EXISTS", "from os import system", "git push origin main --force"]
)
def test_code_made_of_words_is_not_prose(pattern):
    assert codes(Signature("regex", pattern)) == []


@pytest.mark.parametrize("language", EXTENSIONS)
def test_ast_grep_knows_every_language_offered(language, capfd):
    assert set(codes(Signature("ast", "name", language))) <= {"invalid"}
    assert capfd.readouterr().err == ""
