"""Adding lines to an ignore file, and taking them out again."""

import re
from pathlib import Path

from scar_tools.install.edits.plan import CREATED, EditPlan, insert_lines


def add_rules(changes: EditPlan, file: Path, lines: str) -> None:
    rules = changes.read(file)
    if rules is None:
        changes.create(file, CREATED + lines)
    else:  # with no final line break, go first, or a later `>>` would extend our line
        at = len(rules) if rules.endswith("\n") else 0
        changes.edit(file, lambda old: insert_lines(old, at, lines))


def remove_rules(changes: EditPlan, file: Path, lines: str) -> None:
    pattern = re.escape(lines).replace("\\\n", r"\r?\n")
    changes.edit(file, lambda text: re.sub(pattern, "", text))
    changes.delete_if_only(file, CREATED)
