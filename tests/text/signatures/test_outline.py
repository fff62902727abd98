"""Leaving statements out of Python source changes no match and no rewrite."""

import textwrap
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from scar_tools.text.signatures import matcher, tree_search
from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.outline import STATEMENT, outline

LONG = "def long(a):\n" + "    a += 1\n" * 30
PIECES = [
    "f(1)\n",
    "# f(2)\n",
    "def g():\n    lock()\n",
    "@wrap\nasync def h(\n    a=f(3),\n) -> int:  # it's\n    lock()\n    f(a,\n      b)\n",
    "def cut():\n    a = [\n1]\n    lock()\n    f(4)\n",
    'def text():\n    return """\ndef no():\n    f(5)\n\'"""\n',
    'a = """\ndef no():\n    pass\n"""; f(6)\n',
    "def noted():\n    a = '#' + \\\n'\"\"\"'\n# low\n\n    lock()\n    # deep\n",
    "if a:\n    def inner():\n        lock()\n    f(7)\n",
    "def outer():\n    def inner(): lock()\n    f('é')\n",
    "def tabbed():\n\tlock()\n\tf(8)\n",
    "class One: f(9)\n",
    "def tried():\n    lock()\n    try:\n        a = 1\n    # no\n    except E:\n        f(10)\n",
    "def bracket():\n    a = [\n    f(11),\n    lock(),\n    ]\n    f(12)\n",
    "def first(a=lock()):\n    @wrap\n    def inner():\n        a = 1\n        f(13)\n    f(14)\n",
    "def closed():\n    a = [\n        1,\n]\n    f(16)\n",
    "def product():\n    a = (\n    b\n    @ f(17)\n    )\n",
    "def ends():\n    f(15)\n    lock()\n",
]
BLOCKS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)
CLASSES = BLOCKS.map(lambda body: f"class A(B):  # a\n{textwrap.indent(LONG + body, '    ')}")
SOURCES = st.lists(BLOCKS | CLASSES, max_size=3).map(lambda parts: LONG.join(["", *parts, ""]))
KINDS = ["function_definition", "class_definition", "module", "block", "comment", "if_statement"]
KINDS += ["expression_statement", "try_statement", "list", "decorated_definition"]
LOCK = {"has": {"stopBy": "end", "pattern": "lock()"}}
NEAR = st.builds(
    lambda key, kind, more, stop: {key: {"kind": kind, **more, "stopBy": stop}},
    st.sampled_from(["inside", "inside", "follows", "precedes", "has"]),
    st.sampled_from(KINDS),
    st.sampled_from([{}, LOCK, {"regex": "lock|def g"}, {"nthChild": 2}]),
    st.sampled_from(["neighbor", "end", "end"]),
)
OWN = st.sampled_from(
    [
        {"pattern": "f($$$A)"},
        {"kind": "expression_statement", "has": {"pattern": "f($$$A)"}},
        {"kind": "except_clause"},
        {"kind": "decorator", "regex": "wrap"},
        {"kind": "comment", "regex": "deep|low"},
        {"kind": "function_definition", **LOCK},
        {"kind": "class_definition", "regex": "class A", "not": LOCK},
    ]
)
OTHER = Signature("ast", "f(7)", "python")
RULES = st.builds(
    lambda own, near: {"all": [own, *near]},
    OWN,
    st.lists(NEAR | NEAR.map(lambda rule: {"not": rule}), max_size=1),
)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(SOURCES, RULES)
def test_matches_are_those_of_the_whole_source(source, rule):
    def found(small):
        signature = Signature("ast", "", "python", rule=rule, fix="g(\n  $$$A)")
        with mock.patch.object(tree_search, "_SMALL", small):
            return list(matcher.Matcher({"x": signature, "y": OTHER}).by_structure("a.py", source))

    assert found(0) == found(len(source))


def test_only_wanted_statements_are_kept_on_their_lines():
    source = f"{LONG}class A:\n{textwrap.indent(LONG, '  ')}  def b(self):\n    a = 1\n    f()\n"
    text = outline(source, [source.rindex("f()")], lambda code: STATEMENT * ("f()" in code)).text
    assert text.split() == ["class", "A:", "def", "b(self):", "f()"]
    assert text.split("\n").index("    f()") == source.split("\n").index("    f()")
