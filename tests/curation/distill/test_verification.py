"""What `verified` and `fix_verified` mean, with the fix's commit and without it."""

import re

import pytest

from scar_tools.brain.formats.editing import edited, render
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.verification import fix_verdicts
from scar_tools.curation.distill.shapes import KINDS, shapes
from scar_tools.text.signatures.proof import prove
from tests.curation.distill.test_from_a_fix import WORDS, answered, fix, teach

FILLER = "".join(f"    step({n})\n" for n in range(30))
OTHER = 'def other():\n    """\n' + "    Private words.\n" * 20 + '    """\n\n\n'
GUARDED = f"import db\n\n\n{OTHER}def save(row):\n%s{FILLER}    db.write(row)\n\n\n{OTHER}"
UNGUARDED = (
    "{pattern: db.write($X), inside: {kind: function_definition, stopBy: end, "
    "not: {has: {pattern: validate($X), stopBy: end}}}}"
)


def lose_the_commit(repo):
    """As after a squash, in a clone that never had the branch."""
    for record in repo.records():
        text = re.sub(r"(?m)^commit \w+", f"commit {'0' * 40}", repo.read(record.path))
        repo.write(record.path, text)


def verdict(repo, name="check"):
    shown = repo.json("show", name)
    return shown["verified"], shown["fix_verified"]


def test_a_rule_that_looks_at_the_whole_function_outlasts_a_squash(repo):
    fix(repo, GUARDED % "", GUARDED % "    validate(row)\n")
    assert teach(repo, "--id", "check", "--rule", UNGUARDED, code=0)["verified"]
    check = repo.brain().lesson("check").signature
    assert (check.language, "validate(row)" in check.passes_on[0]) == ("python", True)
    assert "Private words" not in repo.records()[0].body + "".join(check.fires_on)
    lose_the_commit(repo)
    assert verdict(repo) == (True, False)


def test_a_record_without_a_check_keeps_the_function_and_the_class_around_it(repo):
    other = "".join(f"  void m{n}() {{\n    secret({n});\n  }}\n" for n in range(9))
    text = f"class Till {{\n{other}  void save() {{\n%s{FILLER.replace(')', ');')}  }}\n{other}}}\n"
    fix(repo, text % "    flush();\n", text % "    flush(true);\n", "Till.java")
    record = repo.json("record", "--commit", "HEAD", "--cause", "It was lazy.")["id"]
    lose_the_commit(repo)
    inside = {"kind": "class_declaration", "stopBy": "end"}
    rule = {
        "pattern": "flush()",
        "inside": {"regex": r"step\(29\)", "stopBy": "end", "inside": inside},
    }
    repo.lesson("check", records=[record], signature={"language": "java", "rule": rule})
    assert verdict(repo)[0] and "secret(3)" not in repo.records()[0].body


def test_a_rule_that_looks_beyond_the_function_gets_the_whole_file_kept(repo):
    fix(repo, GUARDED % "    db.open()\n", GUARDED % "    db.open(1)\n")
    rule = "{pattern: db.open(), inside: {stopBy: end, follows: {pattern: import db, stopBy: end}}}"
    teach(repo, "--id", "check", "--rule", rule, code=0)
    lose_the_commit(repo)
    assert verdict(repo)[0]


def test_a_match_in_a_few_lines_that_the_file_does_not_have_is_refused(repo):
    text = 'HELP = """\n' + "Words.\n" * 20 + "%s\n" + "Words.\n" * 20 + '"""\n'
    fix(repo, text % "load(a)", text % "load(a, b)")
    (finding,) = teach(repo, "--rule", "{pattern: load($A)}", code=1)["findings"]
    assert finding["code"] == "distill.misses-before"


def test_a_refusal_shows_the_syntax_tree_of_the_place_without_its_secrets(repo):
    text = 'def f():\n    return get(Zorvane, password="hunter22"%s)\n'
    fix(repo, text % "", text % ", timeout=1")
    said = repo.scar("teach", "--commit", "HEAD", *WORDS, "--rule", "pattern: put($$$)", code=1).err
    assert "inside block < function_definition < module:\n    return_statement\n" in said
    assert "function: identifier `get`" in said and "keyword_argument" in said
    assert "Zorvane" not in said and "hunter22" not in said


def test_a_comment_and_a_readme_verify_nothing(repo):
    repo.write("README.md", "Use int(x).\n")
    repo.write("pay.sql", "-- as int(x)\nSELECT floor(x);\n")
    repo.commit()
    repo.write("README.md", "Round.\n")
    repo.write("pay.sql", "SELECT round(x);\n")
    repo.commit()
    result = teach(repo, "--pattern", r"int\(x\)", code=0)
    assert not result["verified"] and "only on a comment" in result["findings"][0]["message"]


def test_a_match_far_along_an_added_line_counts(repo):
    fix(repo, "run(c, shell=True)\n", f"run('{'word ' * 300}', shell=True)\n")
    assert teach(repo, "--pattern", "shell=True", code=1)["findings"][0]["code"].endswith("after")
    record = repo.json("record", "--commit", "HEAD", "--cause", "It split words.")["id"]
    repo.lesson("check", records=[record], signature="shell=True")
    lose_the_commit(repo)
    assert not verdict(repo)[0]


@pytest.mark.parametrize("mode", ["LITERAL", "ICASE"])
def test_gits_settings_for_paths_do_not_hide_the_fix(repo, monkeypatch, mode):
    fix(repo, "x = int(a)\n", "x = round(a)\n")
    monkeypatch.setenv(f"GIT_{mode}_PATHSPECS", "1")
    assert teach(repo, "--pattern", r"int\(", code=0)["verified"]


def test_a_script_in_a_page_is_verified_and_gives_examples_without_its_tags(repo):
    page = '<p>Hi</p>\n<script lang="ts">\nfunction f(a) {\n  return %s(a)\n}\n</script>\n'
    fix(repo, page % "floor", page % "round", "Price.vue")
    rule = "{pattern: floor($X), inside: {kind: function_declaration, stopBy: end}}"
    teach(repo, "--id", "check", "--rule", rule, "--fix", "round($X)", code=0)
    check = repo.brain().lesson("check").signature
    assert check.fires_on == ("function f(a) {\n  return floor(a)\n}",)
    lose_the_commit(repo)
    assert verdict(repo) == (True, True)


def test_a_fix_in_utf_16_is_read(repo):
    fix(repo, *(f"exit\r\nClear {how}\r\n".encode("utf-16") for how in ("-All", "-One")), "a.ps1")
    teach(repo, "--id", "check", "--pattern", "Clear -All$", code=0)
    lose_the_commit(repo)
    assert verdict(repo)[0]


@pytest.mark.parametrize(
    ("flags", "hits"), [((), ["twin.pyi"]), (("--path", "**"), ["NOTES.md", "twin.pyi"])]
)
def test_a_check_covers_its_fixs_languages_unless_told_otherwise(repo, flags, hits):
    for name in ("NOTES.md", "twin.pyi"):
        repo.write(name, "mktemp()\n")
    fix(repo, "name = mktemp()\n", "name = mkstemp()\n")
    result = teach(repo, "--pattern", r"mktemp\(", *flags, code=0)
    assert [hit["path"] for hit in result["hits"]] == hits
    assert repo.brain().lesson(result["id"]).paths == ()


@pytest.mark.parametrize(
    ("after", "rewrite", "same"),
    [
        ("x = round(a)  # nearest\nlog(x)\n", "round($X)", True),
        ("x = round(\n    a,\n)\n", "round($X)", True),
        ("x = round(a) + 1\n", "round($X)", False),
        ("x = math.round(a)\n", "round($X)", False),
        ("x = round(a, 2)\n", "round($X)", False),
    ],
)
def test_a_rewrite_is_compared_with_the_fix_at_the_matched_place(repo, after, rewrite, same):
    fix(repo, "x = int(a)\n", after)
    result = teach(repo, "--rule", "pattern: int($X)", "--fix", rewrite, code=0)
    assert (result["verified"], result["fix_verified"]) == (True, same)
    assert [f["code"] for f in result["findings"]] == ["distill.fix-differs"] * (not same)


def test_a_rewrite_that_names_a_local_of_the_fixed_file_is_refused(repo):
    text = f"def f(a, places):\n{FILLER}    return %s\n"
    fix(repo, text % "int(a)", text % "places.round(a)")
    result = teach(repo, "--rule", "pattern: int($X)", "--fix", "places.round($X)", code=1)
    assert "names `places`" in result["findings"][0]["message"]


def test_flags_and_edits_add_to_a_check_that_came_on_stdin(repo):
    fix(repo, "x = int(a)\n", "x = round(a)\n")
    draft = render({"signature": {"rule": {"pattern": "int($X)"}}})
    teach(repo, "--id", "check", "--file", "-", "--fix", "abs($X)", stdin=draft, code=0)
    assert repo.json("edit", "check", "--fix", "round($X)", code=0)["fix_verified"]
    rule = "{rule: {pattern: $F($X)}, constraints: {F: {regex: ^int$}}}"
    assert repo.json("edit", "check", "--rule", rule, code=0)["fix_verified"]
    repo.scar("edit", "check", "--no-fix", code=0)
    assert verdict(repo) == (True, False)
    assert "not a mapping" in repo.scar("edit", "check", "--rule", "int($X)", code=1).err


def test_each_cited_fix_has_its_own_verdict_and_an_unrelated_one_is_refused(repo):
    fix(repo, "x = int(a)\n", "x = round(a)\n")
    first = teach(repo, "--id", "check", "--pattern", r"int\(", code=0)["record"]
    fix(repo, "PORT = 8808\n", "PORT = 8080\n", "net.py", "Use the usual port")
    cite = ("--commit", "HEAD", "--cite", "check", "--mechanism", "Digits were swapped.")
    assert "no evidence for `check`" in repo.scar("teach", *cite, code=1).err
    assert len(repo.records()) == 1
    second = repo.json("record", "--commit", "HEAD", "--cause", "Digits were swapped.")["id"]
    assert "no evidence for `check`" in repo.scar("distill", "--cite", "check", second, code=1).err
    assert repo.brain().evidence("check").recurrence == 1
    path = repo.brain().lessons["check"].path
    repo.write(path, edited(repo.read(path), {"records": [first, second]}))
    verdicts = {one.record: one.verified for one in fix_verdicts(repo.brain(), "check")}
    assert verdicts == {first: True, second: False}


@pytest.mark.parametrize("recorded_first", [False, True])
def test_a_heading_in_the_commits_message_does_not_replace_the_cause(repo, recorded_first):
    fix(repo, "a\n", "b\n", message="Fix it\n\nIt broke.\n\n## Root cause\nN/A\n")
    if recorded_first:
        repo.scar("record", "--commit", "HEAD", code=0)
    teach(repo, code=0)
    assert repo.records()[0].cause == WORDS[2]


def test_the_template_offers_the_rewrite_and_the_shapes_of_the_fixs_language(repo):
    fix(repo, "package p\nvar x = trunc(a * 100)\n", "package p\nvar x = round(a * 100)\n", "a.go")
    text = answered(repo, " Truncating loses a cent")
    assert "{language: go, rule: {pattern: 'trunc($$$A)', inside:" in text and "About half" in text
    text = text.replace("# signature: {", "signature: {", 1)
    assert repo.json("teach", "--commit", "HEAD", stdin=text, code=0)["fix_verified"]


@pytest.mark.parametrize("language", KINDS)
def test_each_shape_finds_its_mistake_in_each_language(language):
    around = {
        "python": "def f():\n    %s\n",
        "ruby": "def f\n  %s\nend\n",
        "lua": "function f()\n  %s\nend\n",
        **dict.fromkeys(("c", "cpp"), "void f() { %s; }"),
        **dict.fromkeys(("java", "csharp"), "class C { void f() { %s; } }"),
        **dict.fromkeys(("go", "swift"), "func f() { %s }\n"),
        "kotlin": "fun f() { %s }",
        "rust": "fn f() { %s; }",
        "scala": "def f() = { %s }",
    }.get(language, "function f() { %s; }")
    for about, line in shapes(language, "wrong"):
        check = read_lesson("a.md", f"---\n{line}\n---\n".encode(), False, ()).lesson.signature
        assert prove(check._replace(fires_on=(around % "wrong(a)",))).problems == (), about


def test_a_promotion_shows_a_fix_that_was_cited_later(repo):
    fix(repo, "x = int(a)\n", "x = round(a)\n")
    teach(repo, "--id", "check", "--pattern", r"int\(", code=0)
    fix(repo, "y = int(b)\n", "y = round(b)\n", "refund.py", "Round a refund")
    repo.scar("teach", "--commit", "HEAD", "--cite", "check", "--mechanism", "It cuts.", code=0)
    case = repo.json("promote", "check", "--override", "Twice", code=0)
    assert [one["verified"] for one in case["fixes"]] == [True, True]
