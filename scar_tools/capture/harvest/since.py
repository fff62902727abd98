"""Parsing `--since`. git accepts any words as a date, so a typo would silently find nothing."""

import datetime
import re
import time
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.git.commits import CommitRange, commit_times
from scar_tools.git.log import Commit
from scar_tools.git.repository import Git
from scar_tools.text.dates import parse_date, parse_time

_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "year": 365.25}


class Since(NamedTuple):
    time: int = 0
    commits: frozenset[str] | None = None  # those after a revision, whatever their dates

    def has(self, commit: Commit) -> bool:
        return commit.committed >= self.time if self.commits is None else commit.id in self.commits


def parse_since(git: Git, text: str) -> Since:
    """A date, an age such as `6 months` or `30d`, or a revision."""
    if not text:
        return Since()
    if revision := git.commit(text):
        times = commit_times(git, CommitRange("HEAD", [revision]))
        return Since(min(times.values(), default=int(time.time())), frozenset(times))
    age = re.fullmatch(
        r"(\d{1,6})[ .]?([a-z]+?)s?(?:[ .]ago)?", text.lower().replace("yesterday", "1d")
    )
    if age and (days := [n for unit, n in _DAYS.items() if unit.startswith(age[2])]):
        return Since(int(time.time() - int(age[1]) * days[0] * 86400))
    try:
        moment = parse_time(text if re.match(r"[\d-]{10}[T ]\d", text) else parse_date(text))
    except ValueError as error:
        hint = "or give an age such as `6 months`, or a revision"
        raise ScarError(f"--since `{text}` {error}, {hint}") from None
    return Since(int(datetime.datetime.fromisoformat(moment).timestamp()))
