import pytest

from scar_tools.access.links import drop_links
from scar_tools.publish.markup import render_body, render_line

HIDDEN = {"secret-one"}
URLS = {"open-one": "../open-one/"}


@pytest.mark.parametrize(
    "link",
    [
        "[Its title](secret-one.md)",
        "[Its title](../lessons/sub/Secret_One.MD#fix)",
        '[Its *title*](<Secret One.md> "Its title")',
        "[Its title](secret%20one.md)",
        "[Its title](secret&#45;one.md)",
        "[Its title](secret-one)",
        "[Its title](../secret-one/)",
        "[Its\n  title](secret-one.md)",
        "[Its title](\nsecret-one.md)",
        "[`Its [title]`](secret-one.md)",
        "![Its title](secret-one.md)",
        "[Its title](https://example.com/blob/main/brain/records/secret-one.md)",
        "<https://example.com/lessons/secret-one/>",
        "[[secret-one]]",
        "[[Secret One|Its title]]",
    ],
)
def test_a_link_to_a_hidden_id_goes_with_its_words(link):
    assert drop_links(f"See {link}, now.\n", HIDDEN) == "See (unpublished), now.\n"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("[Title][1] x\n\n[1]: secret-one.md\n", "(unpublished) x\n\n"),
        ("x\n\n[unused]: secret-one.md\n", "x\n\n"),
        ("> - [Its\n>   title](secret-one.md)\n", "> - (unpublished)\n"),
        ("| a |\n|---|\n| [x\\|y](secret-one.md) |\n", "| a |\n|---|\n| (unpublished) |\n"),
        ("[a](open-one.md),[[secret-one]]", "[a](open-one.md),(unpublished)"),
        ("[a](open-one.md)[b](secret-one.md)", "[a](open-one.md)(unpublished)"),
    ],
)
def test_links_are_dropped_in_every_kind_of_block(text, left):
    assert drop_links(text, HIDDEN) == left


@pytest.mark.parametrize(
    "text",
    [
        "```\nhandlers[name](secret-one)\n```\n",
        "`table[key](secret-one)` and [a](open-one.md) and [b](a(1).md)",
        "[docs](https://example.com/secret-one)",
    ],
)
def test_code_and_other_links_are_left_alone(text):
    assert drop_links(text, HIDDEN) == text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("[a](../x/Open_One.md#fix)", '<a href="../open-one/#fix">a</a>'),
        ("[a](../../src/app.py)", "a"),
        ("[a](//example.com/x) [b](ftp://example.com)", "a b"),
        ("![a](https://example.com/a.png)", '<a href="https://example.com/a.png">Image: a</a>'),
        ("![](local.png)", "Image"),
        (
            "[![a](https://example.com/a.png)](https://example.com)",
            '<a href="https://example.com">Image: a</a>',
        ),
        ("<b>a</b><!-- b -->", "&lt;b&gt;a&lt;/b&gt;&lt;!-- b --&gt;"),
    ],
)
def test_a_link_leads_somewhere_real_or_is_text(text, html):
    assert render_body(text, "Title", URLS).html == f"<p>{html}</p>\n"


def test_headings_sit_under_the_title_with_ids_of_their_own():
    body = render_body("# Title\n\n### Evidence\n\n##### Deep\n\n# Fix\n\n# Fix\n", "Title", {})
    assert body.html.split("\n")[:4] == [
        '<h2 id="evidence_2">Evidence</h2>',
        '<h3 id="deep">Deep</h3>',
        '<h2 id="fix">Fix</h2>',
        '<h2 id="fix_2">Fix</h2>',
    ]


def test_a_field_keeps_its_stars_and_underscores():
    assert render_line("*.ts, *.js, __init__ and `a<b`", {}) == (
        "*.ts, *.js, __init__ and <code>a&lt;b</code>"
    )


def test_code_is_coloured_and_escaped():
    html = render_body("```python\nif a < 1: pass\n```", "", {}).html
    assert '<span class="k">if</span> a &lt; <span class="m">1</span>' in html


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("See https://example.com/o/r/blob/main/brain/records/quokka.md.", "See (unpublished)."),
        ('See <a class="x" href="quokka.md">Quokka</a>.', "See (unpublished)."),
        ("See.[^1]\n\n[^1]: [Quokka](quokka.md).\n", "See.[^1]\n\n"),
        ("See [Quokka](../records/deleted-since.md).", "See (unpublished)."),
        ("See [Quokka](../inbox/key/sighting.md).", "See (unpublished)."),
        ("See https://example.com/docs/quokka.md and [x](docs/records/a.md).", None),
    ],
)
def test_every_way_to_link_to_a_private_file_is_dropped(text, left):
    assert drop_links(text, {"quokka"}) == (left or text)
