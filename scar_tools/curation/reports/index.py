"""The Markdown index of a brain: a table each for rules, lessons, meta lessons and strengths."""

import posixpath
from collections.abc import Callable
from urllib.parse import quote

from scar_tools.brain.formats.paths import DRAFTS
from scar_tools.curation.reports.report_data import RatedLesson, ReportData
from scar_tools.text.wording import inline, table

Columns = dict[str, Callable[[RatedLesson], object]]

_CATEGORY: Columns = {"Category": lambda entry: entry.lesson.category}
_VISIBILITY: Columns = {"Visibility": lambda entry: entry.lesson.visibility}
_EVIDENCE: Columns = {
    "Confidence": lambda entry: f"{entry.evidence.confidence / 100} {entry.evidence.label}",
    "Tier": lambda entry: entry.evidence.tier,
    "Records": lambda entry: entry.evidence.recurrence,
    "Confirmed": lambda entry: entry.evidence.confirmations,
    "Refuted": lambda entry: entry.evidence.disconfirmations,
}


def _helped(entry: RatedLesson) -> str:
    votes, share = entry.evidence.votes, entry.evidence.help_share
    rated = votes["help"] + votes["noise"] + votes["harm"]
    return "not rated yet" if share is None else f"{share:.0%} ({votes['help']} of {rated})"


# By JSON key: the heading, and the columns after the id and the title.
SECTIONS: dict[str, tuple[str, Columns]] = {
    "rules": ("Rules", _CATEGORY | _EVIDENCE),
    "lessons": ("Lessons", _CATEGORY | _EVIDENCE),
    "meta_lessons": (
        "Meta lessons",
        _CATEGORY | {"Members": lambda entry: ", ".join(entry.lesson.members)} | _EVIDENCE,
    ),
    "strengths": ("Strengths", {"Helped": _helped}),
    "retired": ("Retired", _CATEGORY),
}


def sections(report: ReportData) -> dict[str, list[RatedLesson]]:
    """The lessons of each section. Local drafts are left out, since an index is committed."""
    found: dict[str, list[RatedLesson]] = {key: [] for key in SECTIONS}
    drafts = {name for name, e in report.entries.items() if e.lesson.path.startswith(DRAFTS)}
    for name, (lesson, evidence) in report.entries.items():
        key = {"meta": "meta_lessons", "strength": "strengths"}.get(lesson.kind, "lessons")
        key = "retired" if lesson.status != "active" else "rules" if lesson.is_rule else key
        members = tuple(m for m in lesson.members if report.brain.resolve(m) not in drafts)
        if name not in drafts:
            found[key].append(RatedLesson(lesson._replace(members=members), evidence))
    return found


def markdown(report: ReportData) -> str:
    """The index. Its links are relative to the brain's folder, to be saved there."""

    def row(entry: RatedLesson, columns: Columns) -> list[object]:
        target = quote(posixpath.relpath(entry.lesson.path, report.brain.layout.brain))
        title = inline(entry.lesson.title) + (
            " (provisional)" if entry.evidence.provisional else ""
        )
        return [f"[{entry.lesson.id}]({target})", title, *(f(entry) for f in columns.values())]

    blocks = []
    for key, entries in sections(report).items():
        heading, columns = SECTIONS[key][0], SECTIONS[key][1] | _VISIBILITY
        if entries:
            rows = [row(entry, columns) for entry in entries]
            blocks += [f"## {heading}", table(["Id", "Title", *columns], rows)]
    return "\n\n".join(["# Index", *(blocks or ["No lessons yet."])])
