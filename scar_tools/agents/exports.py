"""Lessons from the public view, as files for harnesses without hooks and for other tools."""

import os
import re
from collections.abc import Callable
from importlib import resources
from typing import NamedTuple

from scar_tools.agents.briefing import GUIDE, BriefingLesson, assemble, is_general
from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.public_view import PublicView, view_of
from scar_tools.brain.brain import Brain
from scar_tools.capture.importers.formats.jsonl import dump
from scar_tools.errors import Refusal
from scar_tools.text.decode import line_end
from scar_tools.text.tokens import count_tokens

BEGIN = "<!-- scar:begin (written by `scar export`; edits in this block are lost) -->"
END = "<!-- scar:end -->"
_SKILL_HEAD = """\
---
name: scar
description: Use the team's failure memory. Use it before planning a code change, after a failure \
that was a surprise, and when a task that showed lessons is done.
---
"""
_CURSOR_HEAD = "---\ndescription: Lessons from this team's past failures\nalwaysApply: true\n---\n"


def escape_line(line: str) -> str:
    """`line`, changed so that it imports no file, runs no command and opens or ends no comment."""
    parts = re.split(r"(`[^`]+`)", re.sub("`{2,}", "`", line))
    parts[::2] = map(_outside_code, parts[::2])
    text = "".join(parts).replace("``", "` `").replace("!`", "! `")
    return text.replace("<!--", "<! --").replace("-->", "-- >")


def escape_skill_line(line: str) -> str:
    """Also escapes `$ARGUMENTS`, `$1` and `${NAME}`, which a skill would have filled in."""
    return re.sub(r"\\*\$(?=ARGUMENTS|\d|\{)", r"\\$", escape_line(line))


def _outside_code(text: str) -> str:
    # A stray backtick, or a backslash before one, would move the edges of the code spans.
    text = re.sub(r"\\$", r"\\ ", text.replace("`", "'"))
    return " ".join(f"`{word}`" if "@" in word else word for word in text.split(" "))


class Target(NamedTuple):
    path: str  # from the repository's root
    head: str = ""  # what a new file starts with
    clean: Callable[[str], str] = escape_line


TARGETS = {
    "agents-md": Target("AGENTS.md"),
    "claude-md": Target("CLAUDE.md"),
    "skill": Target(".claude/skills/scar/SKILL.md", _SKILL_HEAD, escape_skill_line),
    "codex-skill": Target(".agents/skills/scar/SKILL.md", _SKILL_HEAD, escape_skill_line),
    "cursor": Target(".cursor/rules/scar.mdc", _CURSOR_HEAD),
}
FORMATS = (*TARGETS, "jsonl")


def exported(brain: Brain, form: str, private: bool) -> list[str]:
    """JSON lines, or the one marked block. Unless `private`, they have passed the leak check."""
    view = view_of(brain, private)
    if form == "jsonl":
        parts = [dump(lesson.as_lesson()) + "\n" for lesson in view.lessons]
    else:
        parts = [f"{BEGIN}\n{_instructions(view, form, brain.settings.budgets.kernel)}\n{END}\n"]
    if not private:
        refuse_leaks(brain, *parts)
    return parts


def refuse_leaks(brain: Brain, *texts: str) -> None:
    check = LeakCheck(brain)
    found = [f for text in texts for f in check.file("export", text.encode(), built=True)]
    if found := check.masked(found):
        reasons = "; ".join(dict.fromkeys(finding.message for finding in found))
        raise Refusal(f"the export {reasons}. `scar leak` names the lessons")


def _instructions(view: PublicView, form: str, budget: int) -> str:
    lessons = [
        BriefingLesson(
            id=lesson.id,
            title=lesson.title,
            action=lesson.action,
            is_rule=lesson.is_rule,
            general=is_general(lesson.as_lesson()),
            confidence=lesson.evidence.confidence,
            weight=lesson.evidence.rank_weight,
            provisional=lesson.evidence.provisional,
        )
        for lesson in view.lessons
        if not lesson.retired
    ]
    guide = f"## Lessons from past failures\n\n{GUIDE}"
    if form.endswith("skill"):  # it is loaded on demand, so its guide is not counted in the budget
        guide = resources.files(__package__).joinpath("skill.md").read_text("utf-8").strip()
        budget += count_tokens(guide)
    return assemble(lessons, budget, guide, TARGETS[form].clean).text


def merged(path: str, present: str, block: str, form: str) -> str:
    """A file's text with the block in place of the old one, or after what is there."""
    newline = line_end(present)
    block = block.replace("\n", newline)
    marks = list(re.finditer(r"(?m)^<!-- scar:(begin|end)\b.*-->[ \t]*(?:\r?\n|\Z)", present))
    if [mark[1] for mark in marks] == ["begin", "end"]:
        return present[: marks[0].start()] + block + present[marks[1].end() :]
    if marks:
        raise Refusal(f"{path} must have one `scar:begin` line, then one `scar:end`", "mend them")
    if present.strip():
        return present + newline * (1 if present.endswith("\n") else 2) + block
    folder, name = os.path.split(path)
    # Claude Code reads AGENTS.md only while there is no CLAUDE.md.
    hides = name == "CLAUDE.md" and os.path.exists(os.path.join(folder, "AGENTS.md"))
    return TARGETS[form].head + ("@AGENTS.md\n\n" if hides else "") + block
