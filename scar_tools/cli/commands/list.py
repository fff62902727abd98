"""List the lessons and rules, or the records, one on each line.

With words, it lists those whose id, title or tags have them all. `scar recall` searches by task.
"""

import argparse
from typing import Any

from scar_tools.cli.columns import columns
from scar_tools.cli.lesson_output import entry_json, open_report_data
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output, paint
from scar_tools.cli.record_output import record_rows
from scar_tools.curation.reports.report_data import RatedLesson
from scar_tools.text.terminal import printable

EXAMPLE = """
scar list
scar list webhook
scar list --records
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="a word to look for")
    parser.add_argument("--records", action="store_true", help="list records, newest first")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    report, noun = open_report_data(args), "records" if args.records else "lessons"

    def wanted(*texts: str) -> bool:
        return all(word.casefold() in " ".join(texts).casefold() for word in args.words)

    rows: list[dict[str, Any]]
    if args.records:
        rows = [row for row in record_rows(report.visible) if wanted(row["id"], row["title"])]
        notes = [row["date"] + ("" if row["lessons"] else ", no lesson") for row in rows]
    else:
        entries = sorted(report.entries.values(), key=lambda e: (not e.active, e.lesson.id))
        entries = [e for e in entries if wanted(e.lesson.id, e.lesson.title, *e.lesson.tags)]
        rows = list(map(entry_json if args.json else _named, entries))
        notes = list(map(_marks, entries))
    cells = (
        [
            printable(row["id"], lines=False),
            f"{printable(row['title'], lines=False)} " + paint(f"({note.strip(', ')})", "dim"),
        ]
        for row, note in zip(rows, notes, strict=True)
    )
    start = "`scar teach --commit REV` makes one from a fix"
    nothing = f"No {noun} have those words." if args.words else f"No {noun} yet; {start}."
    return Output({noun: rows}, lambda: "\n".join(columns(cells)) or nothing)


def _named(entry: RatedLesson) -> dict[str, Any]:
    return {"id": entry.lesson.id, "title": entry.lesson.title}


def _marks(entry: RatedLesson) -> str:
    lesson = entry.lesson
    kind = "rule" if lesson.is_rule else "" if lesson.kind == "lesson" else lesson.kind
    state = entry.evidence.label if entry.active else "retired"
    return ", ".join(filter(None, (kind, state, (lesson.public and "public") or "")))
