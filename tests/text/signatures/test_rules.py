"""ast-grep's rule language in a signature: reading it, its faults, and the files that it skips."""

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.schema import lesson_schema
from scar_tools.text.signatures import needs, queries, structure
from scar_tools.text.signatures.matcher import Matcher
from scar_tools.text.signatures.model import Signature, edited
from scar_tools.text.signatures.proof import _finder

HEAD = """\
---
title: A request without a timeout can hang
visibility: private
origin: manual
action: Pass a timeout.
triggers: [call a service, fetch a page]
signature:
  kind: ast
  language: python
"""
WHOLE = """\
  rule:
    pattern: requests.$M($$$ARGS)
    not: {has: {stopBy: end, matches: has-Timeout}}
    inside: {kind: expression_statement, nthChild: {position: 1, reverse: true}}
  constraints: {M: {regex: ^(get|post)$}}
  utils:
    has-Timeout: {kind: keyword_argument, has: {field: name, regex: ^timeout$}}
  transform:
    VERB: {convert: {source: $M, toCase: upperCase}}
    NAME: {replace: {source: $VERB, replace: ^x, by: ''}}
    REST: {rewrite: {source: $$$ARGS, rewriters: [none]}}
  rewriters: [{id: none, rule: {kind: integer}, fix: None}]
  fix: requests.request("$NAME", $REST, timeout=10)
  fires_on: ['requests.get(url, 0)']
  passes_on: ['requests.get(url, timeout=1)', 'requests.head(url)']
"""


def rewritten(signature, text):
    return edited(text, [match.edit for match in _finder(signature)(text)])


def read(signature):
    return read_lesson("brain/lessons/a.md", f"{HEAD}{signature}---\n".encode(), False, ())


def test_every_key_is_read_proven_written_back_and_in_the_schema():
    found = read(WHOLE)
    signature = found.lesson.signature
    assert (found.findings, found.proven) == ([], True)
    assert rewritten(signature, "requests.get(u, 0)") == (
        'requests.request("GET", u, None, timeout=10)'
    )
    text = render({"title": "A", "visibility": "private", "signature": signature._asdict()})
    assert read_lesson("a.md", text.encode(), False, ()).lesson.signature == signature
    written = yaml.safe_load(text.strip("-\n"))
    jsonschema.validate(written, lesson_schema())
    written["signature"]["rule"]["not"]["has"]["stopby"] = "end"
    assert not jsonschema.Draft7Validator(lesson_schema()).is_valid(written)


def test_a_misspelt_key_is_reported_on_its_own_line():
    (finding,) = read(WHOLE.replace("stopBy", "stopby")).findings
    assert (finding.line, finding.code) == (12, "lint.signature-invalid")
    assert "`rule.not.has.stopby`" in finding.message
    assert "did you mean `stopBy`?" in finding.message


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("pattern: f($A)\nconstraint: {A: {regex: a}}", "did you mean `constraints`?"),
        ("pattern: f($A)\nrule: {kind: call}", "both `pattern` and `rule`"),
        ("rule: f(secret)", "`rule` must be a mapping"),
        ("rule: {any: {kind: call}}", "`rule.any` must be a list"),
        ("rule: {kind: call, has: {kind: call, stopBy: never}}", "`rule.has.stopBy` must be"),
        ("rule: {kind: call, stopBy: end}", "`rule.stopBy` is not a key"),
        ("rule: {kind: call, has: {stopBy: end}}", "`rule.has` is empty"),
        ("rule: {all: [{kind: call}, {kind: secret}]}", "`rule.all[2].kind` is not a kind"),
        ("rule: {kind: call, has: {field: secret, kind: call}}", "`rule.has.field` is not"),
        ("rule: {kind: call, regex: (secret}", "`rule.regex` is not a valid"),
        ("rule: {kind: call, nthChild: secret}", "`rule.nthChild` must be a number"),
        ("rule: {pattern: {selector: call}}", "`rule.pattern` has no `context`"),
        ("rule: {kind: call, not: {pattern: secret((}}", "`rule.not.pattern` opens a bracket"),
        (
            "rule: {matches: u}\nutils: {u: {kind: call, has: {matches: v}}}",
            "`utils.u.has.matches`",
        ),
        ("rule: {matches: u()}\nutils: {u(): {kind: call}}", "a name that ast-grep refuses"),
        ("pattern: f($$$A)\nconstraints: {A: {regex: a}}", "`constraints.A` has no effect"),
        ("pattern: f($A)\nconstraints: {B: {regex: a}}", "`constraints` uses $B"),
        ("pattern: f($A)\ntransform: {B: secret}", "`transform` is refused"),
        ("pattern: f($A)\nfix: {expandEnd: {regex: a}}", "`fix` has no `template`"),
    ],
)
def test_a_malformed_rule_is_an_error_that_names_the_place(keys, said):
    findings = read("".join(f"  {line}\n" for line in keys.split("\n"))).findings
    (error,) = (finding for finding in findings if finding.severity == "error")
    assert error.code == "lint.signature-invalid"
    assert said in error.message
    assert "secret" not in error.message


@pytest.mark.parametrize(
    ("utils", "ends"),
    [
        ("{u: {any: [{kind: integer}, {has: {matches: u}}]}}", True),
        ("{u: {any: [{kind: integer}, {has: {follows: {matches: v}}}]}, v: {matches: u}}", True),
        ("{u: {has: {inside: {matches: u}}}}", False),
        ("{u: {has: {matches: v}}, v: {inside: {matches: u}}}", False),
        ("{u: {any: [{follows: {matches: u}}, {precedes: {matches: u}}]}}", False),
        ("{u: {nthChild: {position: 1, ofRule: {matches: u}}}}", False),
        ("{u: {not: {matches: u}}}", False),
    ],
)
def test_a_utility_may_recur_only_if_it_ends(utils, ends):
    found = read(f"  rule: {{kind: call, matches: u}}\n  utils: {utils}\n  passes_on: [f(a)]\n")
    assert ["without end" in finding.message for finding in found.findings] == [True] * (not ends)


def test_a_recursive_utility_can_follow_a_very_deep_tree():
    utils = {"u": {"any": [{"kind": "integer"}, {"has": {"matches": "u"}}]}}
    signature = Signature("ast", "", "python", rule={"kind": "module", "matches": "u"}, utils=utils)
    found = Matcher({"x": signature}).by_structure("a.py", "1" + " + a" * 10_000)
    assert [match.line for match in found] == [1]


@pytest.mark.parametrize(
    ("language", "path", "pattern", "code", "lines"),
    [
        ("c", "a.c", "f($X)", "void g() {\n h(f(a)); }", [2]),
        ("go", "a.go", "a.f($X)", "func g() {\n a.f(b) }", [2]),
        ("css", "a.css", "color: red", "a {\n color: red;\n color: blue }", [2]),
        ("solidity", "a.sol", "tx.origin", "contract A { function f() {\n g(tx.origin); } }", [2]),
        ("dart", "a.dart", "print($X)", "void f() {\n print(a); }", [2]),
        ("php", "a.php", "f($_GET[$K])", "<?php\nf($a[1]);\nf($_GET[1]);\nf($b[$_GET]);", [3]),
    ],
)
def test_a_pattern_means_in_a_rule_what_its_writer_meant(language, path, pattern, code, lines):
    signature = Signature("ast", "", language, rule={"any": [{"pattern": pattern}]})
    found = Matcher({"x": signature}).by_structure(path, code)
    assert [match.line for match in found] == lines


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("pattern: f($A)\nfix: g($B)", "`fix` uses $B, which the rule does not bind"),
        ("pattern: f($$$A)\nfix: g($A)", "`fix` uses $A"),
        ("pattern: f($A)\nfix: f(g($A))", "example 1 still fires"),
        ("pattern: f($A)\nfix: g($A", "example 1 does not parse"),
        ("pattern: f($A)\nfix: g(path)", "names `path`, a local"),
        ("pattern: f($A)\nfix: g($A, wait=limit)", "names `limit`, a local"),
        ("pattern: f($A)\nfix: conn.g($A)", "names `conn`, a local"),
        ("pattern: f($A)\nfix: os.g($A, self.limit, key=len, wait=LIMIT)", ""),
        ("pattern: f($A)\nfix: g(item for item in $A)", ""),
        ("pattern: f($A)\nfix: g($A, sys)", ""),
    ],
)
def test_a_rewrite_is_proven_on_the_examples(keys, said):
    examples = 'fires_on: ["import sys\\ndef run(path, conn):\\n  return f(path)"]\npasses_on: [x]'
    found = read("".join(f"  {line}\n" for line in f"{keys}\n{examples}".split("\n")))
    assert found.proven
    assert [(f.code, said in f.message) for f in found.findings] == (
        [("lint.signature-fix", True)] if said else []
    )


@pytest.mark.parametrize(
    ("fix", "after"),
    [
        (r"$2 \1 ${name} \g<name> $name", "é b a b b b!"),
        (r"$$1 \\1 ${HOME} \n$0", r"é $1 \1 ${HOME} \na=b!"),
        ("", "é !"),
    ],
)
def test_a_regex_rewrite_takes_the_patterns_groups(fix, after):
    assert rewritten(Signature("regex", r"(\w)=(?P<name>\w)", fix=fix), "é a=b!") == after


def seeded(examples):
    return settings(derandomize=True, max_examples=examples, deadline=None, database=None)


PIECES = [
    *("a", "b.c(a)", "b .\\\n c (a, 1)", "(b # c\n).c(a)", "(b. # x\n c)(a)", "f(x=1)", "f()"),
    *("f('a b')", r"f('x\n')", "not a", "a is not b", "a == a", "[a for a in b]", "ab.cd(ba)"),
    *("lambda: f(a, # b\n 1)", "await f(a)", "b.c", "f(b.c, f(a))", "f (a)"),
]
PATTERNS = [
    *("$A.c($$$)", "b.c($A)", "f($$$, 1)", "f($A)", "f(x=$A)", "f('a b')", r"f('a\n')", "not $A"),
    *("$A is not $B", "$A == $A", "await $A", "$A.$B", "b.c", "f()", "[$A for $A in $B]"),
]
ATOMS = st.one_of(
    st.builds(lambda text: {"pattern": text}, st.sampled_from(PATTERNS)),
    st.builds(
        lambda text, selector, how: {
            "pattern": {"context": f"g({text}, z)", "strictness": how} | selector
        },
        st.sampled_from(["b.c", "not a.c"]),
        st.sampled_from([{}, {"selector": "attribute"}]),
        st.sampled_from(["cst", "smart", "ast", "relaxed", "signature", "template"]),
    ),
    st.sampled_from(
        [{"kind": "call"}, {"regex": "^(ab|f)$"}, {"regex": "(?i)B"}, {"matches": "u"}]
    ),
)
RULES = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds(
            lambda key, some: {key: some},
            st.sampled_from(["all", "any"]),
            st.lists(inner, min_size=1, max_size=2),
        ),
        st.builds(lambda rule: {"not": rule}, inner),
        st.builds(
            lambda key, rule, stop: {key: rule | {"stopBy": stop}},
            st.sampled_from(["has", "inside", "follows", "precedes"]),
            inner,
            st.one_of(st.just("end"), ATOMS),
        ),
    ),
    max_leaves=3,
)
TREES = {code: structure.parse(code, "python") for code in (*PIECES, "a\nf()", "f()\nb.c")}


@seeded(300)
@given(RULES)
def test_no_file_is_skipped_that_the_rule_would_match(rule):
    utils = {"u": {"any": [{"pattern": "$A.c"}, {"kind": "call", "has": {"matches": "u"}}]}}
    signature = Signature(
        "ast", "", "python", rule=rule, utils=utils, constraints={"A": {"regex": "a|b"}}
    )
    if "'matches'" not in str(rule):
        constraints = (
            signature.constraints if "$A" in str(rule) and "not" not in str(rule) else None
        )
        signature = signature._replace(utils=None, constraints=constraints)
    matcher = Matcher(
        {"x": signature, "other": Signature("ast", "", "python", rule={"kind": "yield"})}
    )
    for code, tree in TREES.items():
        expected = [
            node.text().removesuffix("\n") for node in queries.find(tree, signature.rule_keys)
        ]
        assert [match.code for match in matcher.by_structure("a.py", code)] == expected


@seeded(300)
@given(st.lists(st.sampled_from([*"abc|()?*+.^$", r"\.", r"\w", "[ab]", "{0,1}", "(?:", "(?i)"])))
def test_a_regex_needs_only_text_that_all_its_matches_hold(tokens):
    source = "".join(tokens)
    rule = {"kind": "string_content", "regex": source}
    need = needs.need_of(Signature("ast", "", "python", rule=rule))
    for text in ("a", "b", "ab", "AB", "ac", "a.c", "abbc", "cab", "z"):
        try:
            matches = structure.parse(f"'{text}'", "python").find(**rule)
        except RuntimeError:
            return
        assert not matches or needs.is_met(need, needs.Sieve([need]).found(text))


def test_a_file_without_what_a_rule_needs_is_not_parsed(monkeypatch):
    matcher = Matcher({"x": read(WHOLE).lesson.signature})
    assert not list(matcher.by_structure("a.py", "requests.get"))
    monkeypatch.setattr(structure, "parse", None)
    assert not list(matcher.by_structure("a.py", "requests.head(url)\n"))
    assert not list(matcher.by_structure("a.py", "session.get(url)\n"))
