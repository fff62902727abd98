"""The docs agree with the product."""

import contextlib
import io
import itertools
import re
import shlex
import shutil

import pytest
import references
import yaml

from scar_tools.cli.parser import command_parser
from scar_tools.cli.table import COMMANDS
from scar_tools.text.ids import slug
from scar_tools.text.markdown import sections
from tests.support import PROJECT, Repo

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
EACH_PAGE = pytest.mark.parametrize(
    "page",
    [*PAGES, PROJECT / "benchmarks/README.md", PROJECT / "CHANGELOG.md"],
    ids=lambda page: page.relative_to(PROJECT).as_posix(),
)
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES if page.name != "commands.md")


def test_the_generated_references_are_current():
    stale = [p.name for p, text in references.pages().items() if p.read_text("utf-8") != text]
    assert stale == [], "run `make docs`"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_command_and_hook_id_is_in_the_manual():
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    names = [*(f"scar {name}" for name in COMMANDS), *(hook["id"] for hook in hooks)]
    assert [name for name in names if name not in MANUAL] == []


def test_every_released_finding_code_is_in_the_reference():
    released = (PROJECT / "tests/fixtures/released.txt").read_text("utf-8")
    listed = re.findall(r"`(\w+\.[\w-]+)`", (PROJECT / "docs/output.md").read_text("utf-8"))
    known = re.compile("|".join(re.escape(code).replace("KEY", ".+") for code in listed))
    codes = re.findall(r"(?m)^codes: (.+)", released)
    assert codes
    assert [code for code in codes if not known.fullmatch(code)] == []


@EACH_PAGE
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = sections(target.read_text("utf-8"))
            assert anchor in {slug(re.sub("['.]", "", h.title)) for h in headings}, anchor


@EACH_PAGE
def test_the_commands_that_a_page_shows_are_accepted(page):
    """`commands.md` holds the examples of every `--help`, so this covers those too."""
    blocks = re.findall(r"(?ms)^```(?:sh|console|bash)\n(.*?)^```", page.read_text("utf-8"))
    script = "\n".join(blocks).replace("\\\n", " ")
    for line in re.findall(r"(?m)(?:^(?:\$ )?|\| |&& )scar(?:-tools)? ([a-z].*)", script):
        every = shlex.split(line, comments=True)
        words = list(itertools.takewhile(lambda word: not re.match(r"\d?[<>]|\||&&", word), every))
        with contextlib.redirect_stderr(io.StringIO()) as said:
            try:
                command_parser(words[0]).parse_args(words[1:])
            except SystemExit as stop:
                assert not stop.code, f"scar {line}\n{said.getvalue()}"


@pytest.mark.skipif(not shutil.which("sh"), reason="the README is for a POSIX shell")
def test_the_readmes_start_runs_as_written(tmp_path):
    start = next(s.text for s in sections(PAGES[0].read_text("utf-8")) if "two minutes" in s.title)
    _install, *steps = re.findall(r"(?ms)^```sh\n(.*?)^```", start)
    shown = re.findall(r"(?ms)^```text\n(.*?)^```", start)
    repo = Repo(tmp_path)
    printed = repo.run("sh", "-ec", "".join(steps)).out
    assert [text for text in shown if text not in printed] == []
    assert repo.read("refund.py") == "back = round(amount * 100)\n"
    assert "Do: Use round()" in printed
    assert list(repo.root.glob("_site/lessons/*/index.html"))
    assert repo.git("status", "--porcelain").out == ""


def test_the_examples_of_the_formats_pass_the_gates_and_the_schemas(repo):
    import jsonschema

    page = (PROJECT / "docs/lessons.md").read_text("utf-8")
    record, lesson, outcome = re.findall(r"(?ms)^```(?:markdown|json)\n(.*?)^```", page)
    repo.write("brain/records/r.md", record)
    repo.write("brain/lessons/a.md", lesson)
    repo.write("brain/outcomes/a/1.json", outcome)
    assert repo.scar("check") == (0, "", "")
    for kind, text in (("record", record), ("lesson", lesson)):
        fields = yaml.load(text.split("---")[1], yaml.BaseLoader)
        schema = repo.json("schema", kind)
        jsonschema.validate(fields, schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(fields | {"titel": "A slip"}, schema)
