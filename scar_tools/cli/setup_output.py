"""Printing what `init`, `attach`, `uninstall` and `doctor` did and saw."""

from collections.abc import Iterable, Sequence
from typing import Any

from scar_tools.cli.output import paint
from scar_tools.findings import Check, CheckState
from scar_tools.install.edits.plan import PlannedChange
from scar_tools.text.terminal import printable


def as_json(
    changes: Iterable[PlannedChange], notes: list[str], checks: Iterable[Check]
) -> dict[str, Any]:
    return {
        "changes": [change._asdict() for change in changes],
        "notes": notes,
        "checks": [check.as_json() for check in checks],
    }


def print_changes(changes: Iterable[PlannedChange], notes: Iterable[str]) -> None:
    for action, path in changes:
        print(f"  {paint(f'{action:<9}', 'dim')}{printable(path.removesuffix('.gitkeep'))}")
    for note in notes:
        print(f"\n{printable(note)}")


def print_checks(checks: Sequence[Check]) -> None:
    width = max((len(check.name) for check in checks), default=0)
    for check in checks:
        name, ok, detail, fix = check.name, check.ok, check.detail, check.fix
        mark = paint("ok  ", "green") if ok else paint("FAIL", "red")
        print(f"  {mark}  {name:<{width}}  {printable(detail, lines=False)}")
        if fix:
            print(f"{'':{width + 10}}{'tip' if ok else 'fix'}: {printable(fix, lines=False)}")


def print_proof(checks: Sequence[Check]) -> None:
    if all(check.ok for check in checks):
        print(paint("\nThe gates are active: a trial run of each git hook reached Scar.", "green"))
    elif all(check.state is not CheckState.FAILED for check in checks):
        print(
            paint(
                "\nThe hooks are installed but not proven; take the gates as not active.", "yellow"
            )
        )
    else:
        print(paint("\nThe gates are not active.", "red"))
    print_checks(checks)
