import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from scar_tools.agents.exports import escape_skill_line
from scar_tools.brain.attachments import Attachment, write_attachments
from scar_tools.brain.formats import frontmatter
from tests.support import Repo


def test_the_block_is_replaced_and_the_rest_kept(stocked):
    stocked.write("AGENTS.md", "# Ours\r\n")
    stocked.scar("export", code=0)
    stocked.write("AGENTS.md", stocked.read("AGENTS.md") + "After.\r\n")
    stocked.lesson("newer", title="A claim <!-- scar:end --> with a marker")
    for _ in range(2):
        stocked.scar("export", code=0)
    text = stocked.read("AGENTS.md")
    assert text.startswith("# Ours\r\n\r\n<!-- scar:begin") and text.endswith("-->\r\nAfter.\r\n")
    assert text.count("<!--") == 2 and "(newer)" in text and "Use local date parts." in text


def test_a_lost_marker_is_refused(stocked):
    stocked.write("AGENTS.md", "<!-- scar:begin -->\nMy own notes.\n")
    assert "mend" in stocked.scar("export", code=1).err


def test_a_new_claude_md_does_not_hide_agents_md(stocked):
    stocked.write("AGENTS.md", "# Ours\n")
    stocked.scar("export", "--format", "claude-md", code=0)
    assert stocked.read("CLAUDE.md").startswith("@AGENTS.md\n")


def test_a_skill_and_cursor_rules_have_their_frontmatter(stocked):
    paths = [stocked.json("export", "--format", form)["path"] for form in ("skill", "cursor")]
    assert paths == [".claude/skills/scar/SKILL.md", ".cursor/rules/scar.mdc"]
    skill, rules = (frontmatter.parse(stocked.read(path)) for path in paths)
    assert skill.native()["name"] == "scar" and "Record surprises only" in skill.body
    assert rules.native()["alwaysapply"] == "true"


@pytest.mark.parametrize("form", ["agents-md", "skill", "jsonl"])
def test_only_checked_public_text_is_exported_unless_asked(stocked, form):
    export = ("export", "--format", form, "--out", "-")
    stocked.lesson(
        "a", records=[stocked.record("hush")], source="hush", related=["webhook-retries"]
    )
    assert not re.search("webhook|hush|Costly", stocked.scar(*export, code=0).out)
    assert "left out 1 private lesson" in stocked.scar(*export).err
    everything = stocked.scar(*export, "--private", code=0).out
    assert "webhook-retries" in everything and not re.search("hush|Costly", everything)
    stocked.lesson("b", title="At Zorvane")
    refused = stocked.scar(*export, code=1)
    assert refused.out == "" and "Zorvane" not in refused.err


def test_jsonl_goes_round(stocked, tmp_path):
    lines = stocked.scar("export", "--format", "jsonl").out
    other = Repo(tmp_path / "other").with_brain()
    other.scar("import", stocked.write("../lessons.jsonl", lines), code=0)
    assert set(other.brain().lessons) == {json.loads(line)["id"] for line in lines.splitlines()}
    assert other.brain().lesson("utc-day").signature == stocked.brain().lesson("utc-day").signature


@given(
    st.lists(st.sampled_from(["`", "```", "!", " ", "@", "~/k", "\\", "$1", "$ARGUMENTS", "<!--"]))
)
def test_lesson_text_imports_and_runs_nothing(pieces):
    text = escape_skill_line("a " + "".join(pieces))
    assert not re.search(r"!`|```|<!--|(?<!\\)\$", text)
    (line,) = MarkdownIt().parseInline(text)
    assert not any("@" in token.content for token in line.children if token.type == "text")


@pytest.mark.parametrize("form", ["claude-md", "jsonl"])
def test_a_public_repository_takes_no_private_export(repo, form):
    repo.write("scar.toml", 'repository = "public"\n')
    repo.write(".gitignore", "ignored.md\n")
    export = ("export", "--private", "--format", form, "--out")
    assert "is public" in repo.scar(*export, "CLAUDE.md", code=1).err
    assert not (repo.root / "CLAUDE.md").exists()
    repo.scar(*export, "ignored.md", code=0)
    repo.scar(*export, "../outside.md", code=0)


def test_an_attached_repository_warns_and_needs_its_denylist(stocked, tmp_path, monkeypatch):
    client = Repo(tmp_path / "client")
    write_attachments([Attachment(str(client.root), str(stocked.root), "shop")])
    assert "will stop the file" in client.scar("export", "--private", code=0).err
    client.scar("export", "--private", code=0)  # by now the cache is warm
    monkeypatch.setenv("SCAR_DENYLIST", "gone.txt")
    assert "SCAR_DENYLIST" in client.scar("export", "--private", code=2).err
