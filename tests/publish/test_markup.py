import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it.parser_inline import ParserInline

from scar_tools.brain.access.links import drop_links
from scar_tools.publish.markup import render_body, render_line
from scar_tools.text.comments import without_comments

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
        "[[secret-one#Its heading|Its title]]",
        "![[lessons/secret-one.md]]",
        "https://example.com/team/lessons/secret-one/#fix",
        "www.example.com/lessons/secret-one/index.html",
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
        ("<b>a</b>", "&lt;b&gt;a&lt;/b&gt;"),
        ("[[Open One]]", '<a href="../open-one/">Open One</a>'),
        ("[[open-one#A & b|it]]", '<a href="../open-one/#a--b">it</a>'),
        ("[[#The fix]]", '<a href="#the-fix">The fix</a>'),
        ("if [[ -f x ]] or [[1, 2]]", "if [[ -f x ]] or [[1, 2]]"),
        ("At www.example.com.", 'At <a href="http://www.example.com">www.example.com</a>.'),
        ("app.py and setup.sh", "app.py and setup.sh"),
        ("<kbd>Ctrl</kbd><BR/>c", "<kbd>Ctrl</kbd><br>\nc"),
        ("<kbd onclick=x>a</kbd><br a>", "&lt;kbd onclick=x&gt;a&lt;/kbd&gt;&lt;br a&gt;"),
    ],
)
def test_a_link_leads_somewhere_real_or_is_text(text, html):
    assert render_body(text, "Title", URLS).html == f"<p>{html}</p>\n"


def test_headings_sit_under_the_title_with_ids_of_their_own():
    body = render_body("# Title\n\n### Evidence\n\n##### Deep\n\n# Fix\n\n# Fix\n", "Title", {})
    assert body.html.split("\n")[:4] == [
        '<h2 id="evidence">Evidence</h2>',
        '<h3 id="deep">Deep</h3>',
        '<h2 id="fix">Fix</h2>',
        '<h2 id="fix-1">Fix</h2>',
    ]
    assert (body.free("evidence"), body.free("check")) == ("evidence_", "check")


@pytest.mark.parametrize(
    ("heading", "name"),
    [("Stop & purge", "stop--purge"), ("`a_b()` v1.2?", "a_b-v12"), ("Größe 日本", "größe-日本")],
)
def test_a_heading_has_the_id_that_github_gives_it(heading, name):
    assert render_body(f"## {heading}", "", {}).headings[0].id == name


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("> [!WARNING]\n> a", 'scar-medium"><p class="scar-callout-title">Warning</p><p>a</p>'),
        ("> [!faq]- Why `b`\n> a", 'title">Why <code>b</code></p><p>a</p>'),
        ("- [x] a", '<input type="checkbox" disabled aria-label="Done" checked> a'),
        ("a[^n]\n\n[^n]: b", '<li id="fn1" class="footnote-item"><p>b'),
        ("<details><summary>a</summary>b</details>", "<details><summary>a</summary>b</details>"),
        ("<details>\n\n- a\n</details>\n\nb", "<li>a</li></ul></details><p>b</p>"),
        ("> <details>\n> a\n\nb", "<p>a</p></details></blockquote><p>b</p>"),
        ("<details ontoggle=x>\n\n</details>", "ontoggle=x&gt;</p>&lt;/details&gt;"),
        ("`<details>` a", "<code>&lt;details&gt;</code> a"),
    ],
)
def test_blocks_render_as_on_github_and_in_obsidian(text, html):
    assert html in str(render_body(text, "", {}).html).replace("\n", "")


PIECES = (
    "<details>|</details>|<summary>|</summary>|<kbd>|</kbd>|<br>|<script>|<!--|-->|%%|`|```|\n|\n\n|"
    '> |- |[!NOTE]|[[open-one]]|[^1]|: |[|](|)|javascript:x|# |a|"|    |*|https://example.com/'
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map("".join))
def test_any_body_gives_balanced_html_that_cannot_run(text):
    html = str(render_body(without_comments(text), "", URLS).html)
    closed = re.sub(r"<(br|hr|input)\b[^>]*>", "", html)
    for element in ElementTree.fromstring(f"<div>{closed}</div>").iter():
        assert element.tag != "script" and not element.get("href", "").startswith("javascript")
        assert set(element.attrib) <= {"class", "id", "href", "tabindex", "title"}


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a<!-- x -->b %%x%% c", "ab  c"),
        ("a\n<!-- x\n\n```\n\n    x -->\nb", "a\n\nb"),
        ("%%\nx\n\nx\n%%\n\nb", "\n\nb"),
        ("- a <!-- x\n  x --> b", "- a  b"),
        ("| a<!-- x --> | b |\n|-|-|\n", "| a | b |\n|-|-|\n"),
        ("a\n\n[//]: # (x)\n\nb", "a\n\n\n\nb"),
        ("a\n\n<!-- x\n\nx", "a\n\n"),
        ("a[^1]\n\n[^1]: b\n\n    c<!-- x -->", "a[^1]\n\n[^1]: b\n\n    c"),
        ("`<!-- a -->` \\<!-- b -->\n\n```\n<!-- c -->\n[//]: # (d)\n```\n", None),
        ("Open with <!-- and\n\na --> b, for %%i do %%i.\n\n5%% or 6%%.", None),
    ],
)
def test_comments_go_and_code_keeps_them(text, left):
    assert without_comments(text) == (left or text)


@pytest.mark.parametrize("unit", ["[", "![", "[a](", "[[]", "[^", "[[a"])
def test_unclosed_brackets_are_not_searched_again_and_again(unit, monkeypatch):
    calls, skip = [], ParserInline.skipToken
    monkeypatch.setattr(ParserInline, "skipToken", lambda *a: calls.append(1) or skip(*a))
    html = render_body(f"{unit * 1000} [a](open-one.md)", "", URLS).html
    assert '<a href="../open-one/">a</a>' in html and len(calls) < 3000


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
        ("See.[^1]\n\n[^1]: [Quokka](quokka.md).\n", "See.[^1]\n\n[^1]: (unpublished).\n"),
        ("a[^1]\n\n[^1]: b\n\n    [[quokka]]\n", "a[^1]\n\n[^1]: b\n\n    (unpublished)\n"),
        ("See [Quokka](../records/deleted-since.md).", "See (unpublished)."),
        ("See [Quokka](../inbox/key/sighting.md).", "See (unpublished)."),
        ("See https://example.com/docs/quokka.md and [x](docs/records/a.md).", None),
    ],
)
def test_every_way_to_link_to_a_private_file_is_dropped(text, left):
    assert drop_links(text, {"quokka"}) == (left or text)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ('!!! warning "Stop"\n    One.\n\n    **Two**', 'title">Stop</p><p>One.</p><p><strong>Two'),
        ("??? tip\n    One.", '<blockquote class="scar-callout scar-high"><p class='),
        ("<details open><summary>More</summary>\n\nOne.\n</details>", '<details open="">'),
        ("$$\na*b\n+ c*d\n$$", "<pre"),
        ("So $a*b + c*d$ holds.", "<code>$a*b + c*d$</code>"),
        ("From $5 *to* $9, in $A/$B.", "<p>From $5 <em>to</em> $9, in $A/$B.</p>"),
        ("`docs/open-one.md`", '<a href="../open-one/"><code>docs/open-one.md</code></a>'),
        ("`docs/other.md` `open-one`", "<p><code>docs/other.md</code> <code>open-one</code></p>"),
    ],
)
def test_notes_formulas_and_paths_read_properly(text, html):
    assert html in str(render_body(text, "", URLS).html).replace("\n", "")


def test_an_admonition_hides_no_comment_or_private_link():
    text = "!!! note\n\n    See [its title](secret-one.md).<!-- Ask first -->\n"
    assert drop_links(without_comments(text), HIDDEN) == "!!! note\n\n    See (unpublished).\n"


def test_a_value_has_starred_words_and_keeps_other_stars():
    shown = render_line("Say *which*, **`a` first**.", {})
    assert shown == "Say <em>which</em>, <strong><code>a</code> first</strong>."
    for text in ("*.ts and *.js", "*args and **kwargs", "a*b*c", "*test*.py", "src/**/x/*"):
        assert render_line(text, {}) == text


def test_the_contents_go_below_a_lone_top_heading():
    def listed(text):
        return "".join(heading.text for heading in render_body(text, "", {}).headings)

    assert listed("# A\n## B\n### C\n## D") == "ABD"
    assert listed("## A\n### B\n## C\n## D") == "ACD"
