"""Finding the date in other tools' text."""

import datetime
import re

_NUMERIC = re.compile(r"(?<!\d)((?:19|20)\d\d)([-/.年]?) ?(\d\d?)(?:\2|月) ?(\d\d?)(?!\d)")


def date_in(*texts: str) -> str:
    """The first whole, unambiguous date in any of `texts`, or nothing."""
    for text in texts:
        for match in _NUMERIC.finditer(text):
            try:
                return datetime.date(int(match[1]), int(match[3]), int(match[4])).isoformat()
            except ValueError:
                continue
    return ""
