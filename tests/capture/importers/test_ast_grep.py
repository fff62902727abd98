"""Importing an ast-grep project and exporting one, with the real command as the judge."""

import json
import subprocess
import sysconfig

import pytest

from tests.support import Repo

PROJECT = {
    "sgconfig.yml": "ruleDirs: [lint]\nutilDirs: [shared]\ntestConfigs: [{testDir: cases}]\n",
    "shared/calls.yml": """\
id: loader
language: python
rule: {pattern: $F($$$)}
constraints: {F: {regex: ^load}}
""",
    "shared/with.yml": """\
id: call-with
language: python
arguments: [ARG]
rule: {kind: call, has: {kind: argument_list, has: {matches: ARG}}}
""",
    "lint/python/two.yaml": """\
id: no-eval
language: Python
message: Évaluer runs any code. Use literal_eval instead.
files: ['src/*.py', {glob: TOP.py, caseInsensitive: true}]
ignores: ['src/old/**']
rule: {pattern: eval($X), inside: {kind: module, stopBy: end}}
fix: literal_eval($X)
---
id: only-loaders
language: python
rule: {kind: call, not: {matches: loader}, matches: {call-with: {ARG: {kind: integer}}}}
""",
    "cases/eval.yml": """\
id: no-eval
valid: [evaluate(x)]
invalid: ["é = eval(a)\\nb = eval(c)\\n"]
---
id: only-loaders
valid: [load(1)]
invalid: [save(1)]
""",
    "cases/__snapshots__/no-eval-snapshot.yml": "id: no-eval\nsnapshots: {}\n",
}
CODE = "eval(a)\nload(1)\nsave(2)\nsave(b)\n"
FILES = ("top.py", "other.py", "src/a.py", "src/deep/b.py", "src/old/c.py", "lib/src/d.py")


def ast_grep(folder, *words):
    program = f"{sysconfig.get_path('scripts')}/ast-grep"
    return subprocess.run([program, *words], cwd=folder, capture_output=True, encoding="utf-8")


def its_hits(folder):
    rows = json.loads(ast_grep(folder, "scan", "--json").stdout)
    return {
        (r["ruleId"], r["file"].replace("\\", "/"), r["range"]["start"]["line"] + 1) for r in rows
    }


def our_hits(repo):
    return {(hit["id"], hit["path"], hit["line"]) for hit in repo.json("scan", ".")["hits"]}


@pytest.fixture
def source(tmp_path):
    source = Repo(tmp_path / "source")
    for path, text in (PROJECT | dict.fromkeys(FILES, CODE)).items():
        source.write(path, text)
    return source


def test_imported_rules_hit_what_ast_grep_hits_and_so_does_their_export(repo, source):
    for path in FILES:
        repo.write(path, CODE)
    report = repo.json("import", source.root, code=0)
    assert (report["skipped"], report["warnings"]) == ([], [])
    lesson = repo.brain().lesson("no-eval")
    assert (lesson.title, lesson.action) == ("Évaluer runs any code", "Use literal_eval instead.")
    assert (lesson.signature.fix, lesson.signature.passes_on) == (
        "literal_eval($X)",
        ("evaluate(x)",),
    )
    assert our_hits(repo) == its_hits(source.root) != set()
    assert len(repo.json("import", source.root)["unchanged"]) == 2

    repo.scar("export", "--format", "ast-grep", "--out", ".", "--private", code=0)
    tested = ast_grep(repo.root, "test")
    assert tested.returncode == 0 and "2 passed" in tested.stdout, tested.stdout + tested.stderr
    assert its_hits(repo.root) == our_hits(repo)
    assert repo.json("import", ".")["created"] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_project_saved_on_windows_reads_the_same(repo, source, encoding):
    for path, text in PROJECT.items():
        source.write(path, text.replace("\n", "\r\n").encode(encoding))
    assert len(repo.json("import", source.root / "sgconfig.yml", code=0)["created"]) == 2
    assert repo.brain().lesson("no-eval").signature.fires_on == ("é = eval(a)\nb = eval(c)",)


def test_they_are_promoted_together(repo, source):
    source.write("lint/bare.yml", "id: bare\nlanguage: go\nrule: {pattern: panic($X)}\n")
    repo.scar("import", source.root, code=0)
    repo.scar("promote", "no-eval", "bare", "--override", "From CI", code=1)
    assert not any(facts.is_rule for facts in repo.brain().lessons.values())
    result = repo.scar("promote", "--tag", "ast-grep", "--override", "From CI", "--json", code=0)
    assert [rule["id"] for rule in json.loads(result.out)["rules"]] == ["no-eval", "only-loaders"]
    assert "not proven: bare" in result.err


def test_many_that_are_promoted_together_get_a_row_each(repo):
    for name in "abcd":
        check = {"pattern": rf"bad_{name}\(", "fires_on": [f"bad_{name}()"], "passes_on": ["x"]}
        repo.lesson(name, tags=["lint"], signature=check)
    repo.write("app.py", "bad_c()\n")
    repo.commit()
    out = repo.scar("promote", "--tag", "lint", "--override", "From CI", code=0).out
    rows = [line for line in out.splitlines() if line.startswith("| `")]
    assert [row[3] for row in rows] == list("cabd") and rows[0].endswith("| 1 | 1 |")
    assert out.count("From CI") == 1 and len(out.splitlines()) < 15


def test_what_cannot_be_kept_is_reported_and_the_rest_arrives(repo, source):
    rule = (
        "id: %s\nlanguage: %s\nrule: {matches: 'f(...)'}\nutils: {'f(...)': {pattern: f($X)%s}}\n"
    )
    source.write("lint/odd.yml", rule % ("odd", "js", ", stopby: end") + "fix: g($Y)\n")
    source.write("cases/odd.yml", "id: odd\nvalid: [f(1)]\ninvalid: [f(2)]\n")
    source.write("lint/vue.yml", rule % ("vue", "vue", ""))
    source.write("lint/broken.yml", "id: [\n")
    source.write("lint/deep.yml", "[" * 100_000)
    source.write("lint/loop.yml", "id: loop\nlanguage: c\nrule: &r {not: *r}\n")
    report = repo.json("import", source.root)
    assert sorted(row["source"][5:-4] for row in report["skipped"]) == [
        "broken",
        "deep",
        "loop",
        "vue",
    ]
    said = "\n".join(row["reason"] for row in report["warnings"])
    assert "stopby" in said and "1 test case" in said and "`fix` was left out" in said
    assert repo.brain().lesson("odd").signature.utils == {"f": {"pattern": "f($X)"}}


def test_an_export_has_only_what_is_public_and_replaces_only_its_own_files(repo):
    check = {"kind": "ast", "language": "c", "pattern": "gets($X)"}
    check |= {"fires_on": ["void f() { gets(a); }"], "passes_on": ["void f() { g(a); }"]}
    for name in ("open", "soon-closed"):
        repo.lesson(name, signature=check)
    repo.lesson("closed", signature=check, visibility="private")
    repo.lesson("text", signature="gets")
    repo.lesson("any-node", signature={"language": "c", "rule": {"regex": "^gets$"}})
    repo.write("out/rules/mine.yml", "id: mine\nlanguage: c\nrule: {kind: goto_statement}\n")
    export = ("export", "--format", "ast-grep", "--out", "out")
    said = repo.scar(*export, code=0).err
    assert "left out text:" in said and "left out any-node:" in said
    repo.lesson("soon-closed", signature=check, visibility="private")
    repo.scar(*export, code=0)
    names = sorted(path.stem for path in repo.root.glob("out/**/*.yml"))
    assert names == ["mine", "open", "open-snapshot", "open-test", "sgconfig"]
    assert ast_grep(repo.root / "out", "test").returncode == 0
    repo.lesson("mine", signature=check)
    assert "is not from `scar export`" in repo.scar(*export, code=1).err
    repo.lesson("open", signature=check | {"passes_on": ["zorvane();"]})
    assert "orvane" not in repo.scar(*export[:-1], "other", code=1).err
    assert not (repo.root / "other").exists()
