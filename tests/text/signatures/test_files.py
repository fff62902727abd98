import json

import pytest

from scar_tools.text.signatures.files import FileScanner
from scar_tools.text.signatures.model import Signature


def lines(signature, path, content):
    scanner = FileScanner({"x": signature})
    hits = scanner.scan(path, content) if scanner.reads(path) else []
    assert all(hit.source.startswith(hit.code, hit.start) for hit in hits)
    return [hit.line for hit in hits]


def call(language, *paths):
    return Signature("ast", "purge($X)", language, paths)


PAGE = """<p>purge(a), isn't it</p>
<!-- <script>purge(b)</script> -->
<script src="a.js" /><SCRIPT>purge(c)
// purge(d)
</SCRIPT>
<script setup lang="ts" generic="T extends Array<U>">
const e = purge(<T>f)
</script>
<script type="text/template">purge(g)</script>
<script type=module>purge(h)</script>
"""


@pytest.mark.parametrize("path", ["a.vue", "a.svelte", "a.HTML"])
def test_the_scripts_of_a_page_are_read_in_their_own_language(path):
    assert lines(call("javascript"), path, PAGE) == [3, 10]
    assert lines(call("typescript"), path, PAGE) == [7]
    assert lines(call("javascript", "*.{vue,svelte,HTML}"), path, PAGE) == [3, 7, 10]
    assert lines(call("python"), path, PAGE) == []


CELLS = [
    {"cell_type": "markdown", "source": ["purge(a)"]},
    {"cell_type": "code", "source": ["%time b = (\n", "!ls 'x\n", 'purge("é")\n'], "outputs": []},
    {"cell_type": "code", "source": []},
    {"cell_type": "code", "source": "# scar: allow x it is a copy\npurge(c)\npurge(d)"},
    {"cell_type": "code", "source": ["pur", "ge(e)"], "outputs": [{"text": ["purge(f)"]}]},
]


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebooks_hits_are_at_the_lines_of_its_file(indent):
    text = json.dumps({"cells": CELLS}, indent=indent)

    def at(*parts):
        return [text[: text.index(part)].count("\n") + 1 for part in parts]

    assert lines(call("python"), "a.ipynb", text) == at("\\u00e9", "(c)", "(d)", '"pur"')
    assert lines(Signature("regex", r'^purge\("é"\)$|\(f\)'), "a.ipynb", text) == at("\\u", "(f)")
    assert lines(call("ruby"), "a.ipynb", text) == []
    hits = FileScanner({"x": call("python")}).scan("a.ipynb", text)
    assert [hit.waived for hit in hits] == [False, True, False, False]


def notebook(language):
    return json.dumps({"cells": CELLS[4:], "metadata": {"kernelspec": {"language": language}}})


@pytest.mark.parametrize(
    "text",
    ['{"cells": [\n<<<<<<< ours\n"purge(a)"', f"Saved:\n{notebook('python')}", notebook("R")],
)
def test_a_notebook_that_cannot_be_parsed_is_named_and_searched_as_text(text):
    scanner = FileScanner({"x": Signature("regex", "purge"), "y": call("python")})
    assert {hit.name for hit in scanner.scan("a.ipynb", text)} == {"x"}
    assert list(scanner.unread) == ["a.ipynb"]


def test_a_regex_needs_no_grammar():
    scanner = FileScanner({"x": Signature("regex", "purge")})
    assert scanner.scan("a.ipynb", notebook("R")) and not scanner.unread


@pytest.mark.parametrize(("named", "language"), [("Python3", "python"), ("JS", "javascript")])
def test_a_notebooks_language_may_go_by_another_name(named, language):
    assert lines(call(language), "a.ipynb", notebook(named)) == [1]


@pytest.mark.parametrize(
    ("first_line", "language"),
    [
        ("#!/usr/bin/python3.12 -u", "python"),
        ("#! /usr/bin/env -S uv run --script", "python"),
        ("#!/usr/bin/env node\r", "javascript"),
        ("#!/usr/bin/env perl", None),
        ("# python", None),
    ],
)
def test_a_file_without_an_extension_has_its_interpreters_language(first_line, language):
    for each in ("python", "javascript"):
        found = lines(call(each), "v1.0/tool", f"{first_line}\npurge(a)\n")
        assert found == ([2] if each == language else [])


def test_braces_may_name_an_unknown_extension():
    assert lines(call("python", "*.{bzl,star}"), "a.star", "purge(a)") == [1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_is_followed(encoding):
    assert lines(call("python"), "a.py", "é = 1\r\npurge(a)\r\n".encode(encoding)) == [2]


def test_an_exported_block_hides_nothing_outside_it_or_in_code():
    text = "purge\n<!-- scar:begin -->\npurge\n<!-- scar:end -->\npurge\n<!-- scar:begin -->\npurge"
    assert lines(Signature("regex", "purge"), "AGENTS.md", text) == [1, 5, 7]
    assert lines(Signature("regex", "purge"), "a.py", text) == [1, 3, 5, 7]
