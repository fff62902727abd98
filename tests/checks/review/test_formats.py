import json
import re
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from scar_tools.checks.review import markdown
from scar_tools.checks.review.formats import FORMATS
from scar_tools.text.wording import table
from tests.checks.review.story import BAD, ID, branch, earned, move_by_hand
from tests.support import STORIES, Repo

HOSTILE = "<img src=x> [a](http://e.test) | `b` @team 50% {0} \x1b[2J\n::error::no ##[error]no"
PARSER = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])


def outputs(repo):
    repo.commit()
    return {name: repo.scar("review", "--base=main", "--format", name).out for name in FORMATS}


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("hostile")).with_brain()
    earned(repo, title=HOSTILE, action=HOSTILE)
    branch(repo)
    move_by_hand(repo)
    repo.write("::a, b%.ts", BAD)
    repo.commit(HOSTILE)
    return outputs(repo)


def test_the_terminal_gets_no_control_codes_or_workflow_commands(hostile):
    assert "<img src=x>" in hostile["text"]
    assert not re.search(r"\x1b|^\s*::|##\[", hostile["text"], re.MULTILINE)


def test_markdown_holds_only_our_own_markup(hostile):
    page = PARSER.render(hostile["markdown"])
    assert "&lt;img src=x&gt; [a](http://e.test) | `b` @\u200bteam" in page
    ours = {"h2", "h3", "p", "pre", "strong", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(re.findall(r"<(\w+)", page)) == ours


@given(st.text("ab1 \\`*_[]()<>&;|~$#!:/.@-=+", min_size=1))
def test_any_text_comes_out_of_a_table_cell_as_it_went_in(text):
    tokens = PARSER.parse(table([markdown.text(f"x{text}x")], []))
    (cell,) = (token.children for token in tokens if token.type == "inline")
    assert [(t.type, t.content.replace("\u200b", "")) for t in cell] == [("text", f"x{text}x")]


def test_annotations_are_one_escaped_line_each(hostile):
    error, notice = hostile["github"].splitlines()
    assert error.startswith("::error file=%3A%3Aa%2C b%25.ts,line=1,title=scan.rule::<img")
    assert "50%25" in error and notice.startswith(f"::notice title=Promotion of {ID}::")


def test_sarif_has_what_github_requires(hostile):
    log = json.loads(hostile["sarif"])
    (run,) = log["runs"]
    (rule,), (result,) = run["tool"]["driver"]["rules"], run["results"]
    assert log["version"] == "2.1.0" and result["ruleId"] == rule["id"] == f"scan.rule/{ID}"
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    region = result["locations"][0]["physicalLocation"]["region"]
    assert set(region) == {"startLine", "startColumn", "endLine", "endColumn"}
    assert re.fullmatch(r"\w+:1", result["partialFingerprints"]["scarFinding/v1"])
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w%.]+", uri) and unquote(uri) == "::a, b%.ts"
    assert r"\[a\](http" in result["message"]["text"] and "{{0}}" in result["message"]["text"]


def test_no_format_holds_a_term_or_a_records_words(repo):
    happened, cause, _ = STORIES[0]
    repo.record("quillon-outage", private_terms=["Brindlemoor"])
    earned(repo, visibility="private", title=happened, action="Ask Zorvane, and Brindlemoor.")
    branch(repo)
    (repo.root / "brain/records/quillon-outage.md").unlink()
    repo.write("brain/denylist.txt", "")
    repo.record("marrow-crash", date="the day of the marrow crash")
    repo.lesson("zorvane-login", visibility="private", records=["quillon-outage"])
    repo.scar("promote", ID, "--override", f"{cause}!", code=0)
    repo.write("zorvane/a.ts", f"{BAD}// scar: allow {ID} {cause}\n{BAD}")
    repo.commit("Ship it for BRINDLEMOOR")
    for name, output in outputs(repo).items():
        assert ID in output, name
        for secret in ("zorvane", "brindlemoor", "quillon", "marrow", happened, cause):
            assert secret.lower() not in output.lower(), name
