"""One line on the work that waits, for `scar status` and the start of a conversation."""

from scar_tools.text.wording import plural


def waiting_line(items: int, records: int) -> str:
    """Return the counts of inbox items and of uncited records, or an empty string for none."""
    parts = (
        items and f"{plural(items, 'inbox item')} (scar inbox)",
        records and f"{plural(records, 'record')} that no lesson cites (scar distill)",
    )
    return "; ".join(part for part in parts if part)
