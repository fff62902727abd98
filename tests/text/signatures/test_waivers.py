import pytest

from scar_tools.text.signatures.files import FileScanner
from scar_tools.text.signatures.model import Signature

ALLOW = "scar: allow x it is safe"
SCANNER = FileScanner({"x": Signature("regex", r"\bhit\b")})


def reasons(text):
    return [h.waiver and h.waiver.reason for h in SCANNER.scan("a", text.replace("W", ALLOW))]


@pytest.mark.parametrize(
    "comment",
    [
        "# W\n# and more\n#",
        "// first\n// W\n// eslint-disable-next-line",
        "/*\n * W\n * and more\n */",
        "/*\n  W\n\n  and more\n*/",
        "/* W */\n/* more */",
        "<!--\n  W\n-->",
        "-- W\n-- more",
        "@* W *@",
        "{# W #}",
        "{#- W -#}",
        "{* W *}",
        "{{! W }}",
        "{{!-- W --}}",
        "{{-- W --}}",
        "{{- /* W */ -}}",
        "<%# W %>",
        "<%-- W --%>",
        "<#-- W -->",
        "<?php /* W */ ?>",
        "{% # W %}",
        "{% comment %} W {% endcomment %}",
        "{% comment %}\nW\n{% endcomment %}",
        "-# W",
        "//- W",
    ],
)
def test_a_comment_waives_the_line_below_it_and_no_other(comment):
    assert reasons(f"hit\n{comment}\nhit\nhit\n") == [None, "it is safe", None]


@pytest.mark.parametrize(
    "text",
    [
        "a = f(\n    b, hit\n)  # W",
        "# W\na = f(\n    g(\n        hit,\n    ),\n)",
        "a = f(  # W\n    hit\n)",
        "a = hit(\n    b\n).c(\n    d\n)  # W",
        "// W\na = f(\n  b,\n).c(hit)",
        "if hit(\n    b\n):  # W\n    c()",
        "a\n  .hit()\n  .b(); // W",
        "// W\nconst a =\n  b +\n  hit;",
        "// W\nconst a = {\n  b: hit,\n};",
        "f(() => {\n  hit();\n}); // W",
        "if (hit) {\n  // W\n  b();\n}",
        "<!-- W -->\n<div\n  a\n  hit\n>",
    ],
)
def test_a_waiver_holds_for_a_statement_that_was_split(text):
    assert reasons(f"hit\n{text}\nhit\n") == [None, "it is safe", None]


@pytest.mark.parametrize(
    "text",
    [
        "# W\ndef f():\n    hit",
        "// W\nf(() => {\n  hit();\n});",
        "if hit:\n    b()  # W",
        "a = [\n    hit,\n    b,  # W\n    c,\n]",
        "f(\n    b\n)  # W\nhit",
        "// W\n#define A\nhit",
        "/* W */\nb(); /* more */\nhit",
        "{# W #}\n{{ b }}\nhit",
        "# W\na = [\n" + "    b,\n" * 50 + "    hit,\n]",
    ],
)
def test_a_waiver_does_not_reach_other_code(text):
    assert reasons(text) == [None]


def test_a_waiver_that_opens_a_block_serves_the_hit_below_it():
    assert reasons("if (hit) {\n  // W\n  hit();\n}") == [None, "it is safe"]
