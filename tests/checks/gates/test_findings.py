"""The parts of findings and errors: joined for printing, and masked one by one."""

import pytest

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, Check, CheckState, Finding


def test_the_parts_are_joined_into_the_one_json_message():
    finding = Finding("a.md", 2, "lint.x", ERROR, "is wrong", "mend it", "did you mean `b`?")
    assert finding.with_note("old").as_json() == {
        "path": "a.md",
        "line": 2,
        "code": "lint.x",
        "severity": "error",
        "message": "is wrong; mend it; did you mean `b`? (old)",
    }
    assert str(ScarError("is wrong", hint="try b", path="a.md")) == "a.md: is wrong; try b"


def test_an_unproven_check_has_not_passed():
    check = Check("hook", CheckState.UNPROVEN, "offline")
    assert check.as_json() == {"name": "hook", "ok": False, "detail": "offline", "fix": ""}


@pytest.fixture
def leaks(repo):
    repo.write("brain/denylist.txt", "Zorvane\n")
    return LeakCheck(repo.brain())


def test_every_part_of_a_finding_is_masked(leaks):
    text = "see `zorvane-outage`"
    (masked,) = leaks.masked([Finding("a.md", 1, "lint.x", ERROR, text, text, text, (text,))])
    assert masked.message.count("see `[redacted]`") == 4


def test_an_error_loses_the_whole_file_name_and_keeps_its_cause(leaks):
    error = ScarError("could not read brain/zorvane-outage.md: denied", "ask Zorvane")
    with pytest.raises(ScarError), leaks.masking_errors("docs/Zorvane board notes.pdf"):
        raise error
    assert str(error) == "docs/[redacted]: could not read brain/[redacted]: denied; ask [redacted]"
