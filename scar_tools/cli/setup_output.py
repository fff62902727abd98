"""The text and JSON of what `init`, `attach`, `uninstall` and `doctor` did and saw."""

from collections.abc import Iterable, Iterator, Sequence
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


def change_lines(changes: Iterable[PlannedChange], notes: Iterable[str]) -> Iterator[str]:
    for action, path in changes:
        yield f"  {paint(f'{action:<9}', 'dim')}{printable(path.removesuffix('.gitkeep'))}"
    for note in notes:
        yield f"\n{printable(note)}"


def trial_lines(checks: Sequence[Check]) -> Iterator[str]:
    width = max((len(check.name) for check in checks), default=0)
    for check in checks:
        name, ok, detail, fix = check.name, check.ok, check.detail, check.fix
        mark = paint("ok  ", "green") if ok else paint("FAIL", "red")
        yield f"  {mark}  {name:<{width}}  {printable(detail, lines=False)}"
        if fix:
            yield f"{'':{width + 10}}{'tip' if ok else 'fix'}: {printable(fix, lines=False)}"


def proof_lines(checks: Sequence[Check]) -> Iterator[str]:
    if all(check.ok for check in checks):
        yield paint("\nThe gates are active: a trial run of each git hook reached Scar.", "green")
    elif all(check.state is not CheckState.FAILED for check in checks):
        yield paint(
            "\nThe hooks are installed but not proven; take the gates as not active.", "yellow"
        )
    else:
        yield paint("\nThe gates are not active.", "red")
    yield from trial_lines(checks)
