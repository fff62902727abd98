"""The public pages as plain Markdown, built by the real Zensical."""

import re

import pytest
from markupsafe import Markup

from scar_tools.install import zensical
from scar_tools.publish.markdown_writer import block_markdown
from scar_tools.publish.markup import body_tokens, render_body
from tests.publish import sample
from tests.publish.sample import contents

MOUNTED = "site_name: Own\nplugins:\n  - search\n  - scar:\n      mount: learned\n"
ZENSICAL = """\
site_name: Own
docs_dir: docs
site_dir: public
theme: {font: false}
markdown_extensions: [attr_list, footnotes, tables, pymdownx.snippets, pymdownx.superfences]
"""


def test_zensical_builds_the_export_with_nothing_private_and_nothing_that_runs(project):
    body = '[a](https://example.com){onclick="ran"}\n\n```\n--8<-- "brain/denylist.txt"\n```\n'
    project.lesson("includes", body)
    sample.write(project.root, {"docs/index.md": "# Own\n", "own.yml": ZENSICAL})
    project.scar("export", "--format", "markdown", "--out", "docs/learned", code=0)
    project.run("zensical", "build", "--strict", "--config-file", "own.yml")
    project.scar("leak", "docs/learned", "public/learned", code=0)
    built = contents(project.root / "public")
    rule = built["learned/lessons/utc-day/index.html"].decode()
    assert "<table>" in rule and 'frozen-clock/">freeze the clock' in rule
    pages = b"".join(data for name, data in built.items() if name.endswith(".html"))
    assert not re.search(
        rb"(?i)zorvane|quokka|pangolin|<script>window|<img src=x|<a [^>]*onclick", pages
    )


@pytest.mark.parametrize(
    "text",
    [
        "a_b *c* **d** `e` `` f`g `` [h](https://example.com/(i)) \\*j\\* __init__ <k> &amp; {l}",
        "1\\. a\n\n\\# b\n\n\\- c",
        "3. a\n   - b\n\n     ```sh\n     c\n     ```\n4. d\n\n> e\n>\n> f",
        "| a | b |\n|-|-|\n| `c\\|d` | e<br>f |",
        "a[^n]\n\n[^n]: b\n\n    c",
        "- [x] a\n- [ ] b",
    ],
)
def test_the_written_markdown_says_what_its_source_said(text):
    def shown(source):
        html = re.sub("</?p>", "", str(render_body(source, "", {}).html))
        return re.findall("<[^>]*>", html), Markup(html).striptags().split()

    source = text.replace("(i)", "%28i%29")
    assert shown(block_markdown(body_tokens(source, "", {}))) == shown(source)


def test_an_export_drops_a_withdrawn_lesson_and_never_replaces_other_files(repo):
    export = ("export", "--format", "markdown", "--out")
    repo.lesson("once-public")
    repo.scar(*export, "docs/learned", code=0)
    repo.lesson("once-public", visibility="private")
    repo.scar(*export, "docs/learned", code=0)
    assert "once-public" not in str(contents(repo.root / "docs"))
    for refused in (["docs"], ["brain/lessons"], ["-"], ["elsewhere", "--private"]):
        repo.scar(*export, *refused, code=2)


@pytest.mark.parametrize(
    ("files", "states"),
    [
        ({"mkdocs.yml": MOUNTED, "docs/requirements.txt": "zensical==0.1"}, [False]),
        ({"zensical.toml": '[project.plugins.scar]\nmount = "learned"\n'}, [False]),
        ({"mkdocs.yml": "plugins: [scar]", "Makefile": "docs:\n\tzensical build"}, [True]),
        ({"mkdocs.yml": MOUNTED}, [True]),  # it is only installed
        ({"mkdocs.yml": "plugins: [scar]"}, []),
        ({"mkdocs.yml": "plugins:\n  - search\n# - scar", "zensical.toml": ""}, []),
    ],
)
def test_doctor_warns_of_zensical_with_the_plugin(repo, files, states):
    sample.write(repo.root, files)
    assert [check.ok for check in zensical.checks(repo.brain().project)] == states
