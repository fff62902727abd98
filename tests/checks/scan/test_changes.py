"""Which hits a change brings in, and what a scan of a very large file costs."""

import pytest

from scar_tools.text.signatures import structure

WAIVER = "# scar: allow no-eval it is our own text\n"
BAD = "eval(text)\n"


@pytest.fixture
def ruled(repo):
    for name in ("eval", "exec"):
        signature = {"pattern": rf"\b{name}\(", "fires_on": [f"{name}(x)"], "passes_on": ["x"]}
        repo.lesson(f"no-{name}", folder="rules", override="Once", signature=signature)
    return repo


def blocked(repo):
    repo.git("add", "-A")
    return [(h["id"], h["line"]) for h in repo.json("scan", "--staged")["hits"] if not h["waived"]]


@pytest.mark.parametrize(
    ("after", "lines"),
    [
        (f"{BAD}a = 1\n{BAD}b = 2\n{BAD}", [3]),
        (f"{BAD}a = 1\n# scar: allow no-eval\n{BAD}b = 2\n{BAD}", [4]),
        (f"{BAD}a = 1\n{WAIVER}c = 3\n{BAD}b = 2\n{BAD}", [5]),
        (f"{BAD}a = 1\n# scar: allow no-eval another reason\n{BAD}b = 2\n{BAD}", []),
        (f"{BAD}a = 1\nb = 2\n{BAD}", []),
    ],
)
def test_a_hit_that_loses_its_waiver_is_new(ruled, after, lines):
    ruled.write("a.py", f"{BAD}a = 1\n{WAIVER}{BAD}b = 2\n{BAD}")
    ruled.commit()
    ruled.write("a.py", after)
    assert blocked(ruled) == [("no-eval", line) for line in lines]


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("no-eval, no-exec", ["no-eval", "no-exec"]),
        ("no-eval and no-exec", ["no-eval", "no-exec"]),
        ("no-eval,no-exec: our own text", []),
        ("no-eval no-exec our own text", []),
        ("no-eval, trusted", ["no-exec"]),
    ],
)
def test_a_waiver_may_list_ids_and_still_needs_a_reason(ruled, words, left):
    ruled.write("a.py", f"eval(exec(x))  # scar: allow {words}\n")
    assert blocked(ruled) == [(name, 1) for name in left]


def test_a_waiver_may_be_typed_with_no_break_spaces(ruled):
    ruled.write("a.py", f" {WAIVER}".replace(" ", "\u00a0") + BAD)
    assert blocked(ruled) == []


@pytest.mark.parametrize(
    ("after", "lines"),
    [
        (f"if a:\n    {BAD}    {WAIVER}    eval(more)\n", []),
        (f"if a:\n    {BAD}    eval(more)\n", [3]),
        (f"{BAD}if a:\n    {BAD}{WAIVER}eval(more)\n", [3]),
    ],
)
def test_old_code_may_be_indented_but_not_copied_or_lose_its_waiver(ruled, after, lines):
    ruled.write("a.py", f"{BAD}{WAIVER}eval(more)\n"), ruled.commit()
    ruled.write("a.py", after)
    assert blocked(ruled) == [("no-eval", line) for line in lines]


def test_a_hit_that_the_indentation_makes_is_new(ruled):
    ruled.lesson("tabs", signature={"pattern": r"^\t", "fires_on": ["\tx"], "passes_on": ["x"]})
    ruled.write("a.py", "if a:\n    b()\n"), ruled.commit()
    ruled.write("a.py", "if a:\n\tb()\n")
    assert blocked(ruled) == [("tabs", 2)]


def test_a_rename_is_followed_past_gits_limit(ruled):
    ruled.git("config", "diff.renameLimit", "2")
    texts = {n: "".join(f"v{n}_{line} = {n * line}\n" for line in range(9)) + BAD for n in range(5)}
    files = [ruled.write(f"m{n}.js", text) for n, text in texts.items()]
    ruled.commit()
    for n, file in enumerate(files):
        file.unlink()
        ruled.write(f"m{n}.ts", "// typed\n" + texts[n])
    assert blocked(ruled) == []


def test_a_file_that_is_too_large_to_parse_is_named_and_still_searched(ruled, monkeypatch):
    ruled.lesson("tree", signature={"kind": "ast", "language": "js", "pattern": "eval($X)"})
    ruled.write("a.js", "f(); " * 20 + BAD)
    assert ruled.codes("scan", severity="warning") == ["scan.lesson"]
    monkeypatch.setattr(structure, "MAX_TOKENS", 50)
    ruled.write("a.js", "g(); " * 20 + BAD)  # the result for the same content is kept
    assert ruled.codes("scan", severity="warning") == ["scan.file-skipped"]
    assert ruled.codes("scan") == ["scan.rule"]


def test_lines_of_matches_are_those_that_ast_grep_gives():
    text = "f(1);f(é);f(f(2,\n3));\n\n" + "f(4);" * 30 + "\ng();f(\n5\n)\n"
    tree = structure.parse(text, "javascript")
    nodes = tree.find_all(pattern="f($$$)")
    spans = [node.range() for node in nodes]
    expected = [(span.start.line + 1, span.end.line + 1) for span in spans]
    assert len(expected) == 35
    assert [span[:2] for span in structure.line_spans(nodes)] == expected
