"""Dates as people write them, and the clock."""

import datetime
import re

from scar_tools.text.wording import squeezed

_MONTHS = "january february march april may june july august september october november december"
_TIME = r"(?:(?:t|,? +(?:at +)?)\d{1,2}:?\d\d.*)?"
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +"
_ORDINAL = r"(?:st|nd|rd|th|\.)?"
_FORMS = (
    r"(?P<y>\d{4}) ?[-/.年년] ?(?P<m>\d\d?|[a-z]{3,9}) ?[-/.月월] ?(?P<d>\d\d?)[.日일]?",
    r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)",
    r"(?P<d>\d\d?)" + _ORDINAL + r"(?: of)?[-/ ]?(?P<m>[a-z]{3,9})\.?,?[-/ ]?(?P<y>\d{4})",
    r"(?P<m>[a-z]{3,9})\.?[-/ ](?P<d>\d\d?)" + _ORDINAL + r",?[-/ ](?P<y>\d{4})",
    r"(?P<a>\d\d?)[-/.] ?(?P<b>\d\d?)[-/.] ?(?P<y>\d{4})",
)


def parse_date(text: str) -> str:
    """`YYYY-MM-DD` for any unambiguous spelling; otherwise a ValueError that says why not."""
    if len(text) == 10 and text[4] == text[7] == "-" and text.replace("-", "").isdecimal():
        return _real(int(text[:4]), int(text[5:7] or 0), int(text[8:]))
    cleaned = re.sub(_WEEKDAY, "", re.sub("[\u2010-\u2015]", "-", squeezed(text.lower())))
    for form in _FORMS:
        if match := re.fullmatch(form + _TIME, cleaned):
            parts = match.groupdict()
            month, day = _month_and_day(parts)
            return _real(int(parts["y"]), month, day)
    raise ValueError("is not a date; write it as YYYY-MM-DD")


def _month_and_day(parts: dict[str, str]) -> tuple[int, int]:
    if "a" in parts:
        low, high = sorted((int(parts["a"]), int(parts["b"])))
        if low != high and high <= 12:
            raise ValueError("is ambiguous, day first or month first; write it as YYYY-MM-DD")
        return low, high
    if parts["m"].isdecimal():
        return int(parts["m"]), int(parts["d"])
    named = (
        number for number, name in enumerate(_MONTHS.split(), 1) if name.startswith(parts["m"])
    )
    return next(named, 0), int(parts["d"])


def _real(year: int, month: int, day: int) -> str:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        raise ValueError("is not a day of the calendar; write it as YYYY-MM-DD") from None


def parse_time(text: str) -> str:
    """An ISO time in the form that `now` gives, which sorts as text. No zone means UTC."""
    moment = datetime.datetime.fromisoformat(text.strip().upper())
    try:
        return _format(moment.astimezone(datetime.UTC) if moment.tzinfo else moment)
    except OverflowError as error:
        raise ValueError(str(error)) from None


def now() -> str:
    """The time in UTC, such as `2026-02-14T09:30:05.000000Z`."""
    return _format(datetime.datetime.now(datetime.UTC))


def _format(moment: datetime.datetime) -> str:
    return moment.isoformat("T", "microseconds").removesuffix("+00:00") + "Z"


def today(offset: int = 0) -> str:
    """The UTC date, `offset` days from now."""
    return (datetime.datetime.now(datetime.UTC).date() + datetime.timedelta(offset)).isoformat()


def local_today() -> str:
    """Return today's date in the local time zone."""
    return datetime.date.today().isoformat()


def file_stamp(at: str) -> str:
    """`20260214T093005Z`, for a time that `now` gave."""
    return at[:19].replace("-", "").replace(":", "") + "Z"
