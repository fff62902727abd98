"""Failed tests, as their runners report them."""

import re
from collections.abc import Callable
from itertools import takewhile

from scar_tools.capture.detect.output import Detection, excerpt, matching

Failed = dict[str, int]  # each failed test, and the line where its report starts

_FAILED_SUMMARY = (
    r"^[= ]*(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)* in [\d.]+ ?s"
    r"|^[= ]*(?:\d+ \w+, )*[1-9]\d* failed(?:, \d+ \w+)*[= ]*$"
    r"|^\s*(?:Tests?|Test Suites|Test Files):? +(?:\d+ \w+, )*[1-9]\d* failed"
    r"|^test result: FAILED|^FAIL(?:$|\s+\S)|^FAILED \((?:failures|errors)=|^\s+[1-9]\d* failing$"
    r"|^\d+ (?:examples?|tests?|runs?), (?:\d+ assertions, )?[1-9]\d* failures?|^[#ℹ] fail [1-9]"
    r"|\bTests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])|^[1-9]\d* tests? failed"
    r"|^(?i:tests?) (?:failed|FAILED)\b(?!:? 0)"
)
_PASSED_SUMMARY = (
    r"^[= ]*\d+ passed(?:, \d+ \w+)*(?: in [\d.]+ ?s|[= ]*$)|^\s*Tests:? +(?:\d+ \w+, )*\d+ passed"
    r"|^test result: ok|^ok\s+\S+\s+(?:[\d.]+s|\(cached\))|^PASS$"
    r"|^Ran \d+ tests? in |^\s+\d+ passing"
    r"|^\d+ (?:examples?|tests?), 0 failures|^[#ℹ] fail 0"
)
_COUNTS_FAILURES = (
    r"(?i)(?<![\w.])[1-9]\d* (?:tests? |specs? )?fail(?:ed|ing|ures?)?\b"
    r"|\bfail(?:ed|ures?)?:? +[1-9]\d*(?:$|[,.])|\bErrors: [1-9]|\d assertions.* [1-9]\d* errors"
)
_TOOK = r"(?: +[(\[][<\d. ]+m?s[)\]])?$"
_MARKED = (
    r"^(?:\[ERROR\] )?(\S+)(?: --)? +Time elapsed.*<<< (?:FAILURE|ERROR)|^\s+\d+ - (\S+) \([A-Z]"
    rf"|^\s*(?:[✖✗✘×]|\[ *FAIL(?:ED)? *\]|\(fail\)|Failed(?= \S+ \[)) +(\S.*?){_TOOK}"
    rf"|^(\w.*?)[ .]+FAILED{_TOOK}"
)
_NO_TEST = r"^BUILD |failing tests:|\d+ (?:tests?|problems?)\b|following tests|^test result"
_REASON = (
    r"^\s+\S+_test\.go:\d+: (.+)|^(?:\./)?\S+\.go:\d+:\d+: (.+)"
    r"|^\s*((?:[\w.]*(?:Error|Exception)\b|panic: |assertion |called `|expect\(|Expected).*)"
)


def _pytest(lines: list[str]) -> Failed:
    reports = matching(lines, r"^_+ (?:ERROR (?:at \w+ of|collecting) )?(\w.*?) _+$")
    listed = matching(lines, r"^(?:FAILED|ERROR) (\S+\.py(?:::\S+)?)|^(\S+\.py::\S+) FAILED")
    ran = listed or any(line.startswith("E   ") for line in lines)
    starts = (
        {re.sub(r"^[^[]*/", "", match[1]): at for at, match in reversed(reports)} if ran else {}
    )
    names = {_without_file(match[1] or match[2]): at for at, match in listed}
    return {name: starts.get(name, at) for name, at in names.items()} or starts


def _without_file(node: str) -> str:
    return node.partition("::")[2].replace("::", ".") or node.rpartition("/")[2]


def _jest(lines: list[str]) -> Failed:
    found = matching(lines, r"^ {0,2}● (?!Console$|Validation Warning|Deprecation)(\S.*)")
    ran = found and matching(lines, r"^ ?FAIL |^Test(?:s| Suites): +\d+ failed|^\s+expect\(")
    return {match[1]: at for at, match in reversed(found)} if ran else {}


def _go(lines: list[str]) -> Failed:
    failed = {match[1]: at for at, match in matching(lines, r"^\s*--- FAIL: (\S+)")}
    if not failed:
        return {}
    for at, match in matching(lines, r"^=== RUN +(\S+)"):  # with -v, a test's words come first
        if match[1] in failed:
            failed[match[1]] = at
    parents = {name.rpartition("/")[0] for name in failed}
    return {name: at for name, at in failed.items() if name not in parents}


def _cargo(lines: list[str]) -> Failed:
    failed = {match[1]: at for at, match in matching(lines, r"^test (.+) \.\.\. FAILED$")}
    return failed | {match[1]: at for at, match in matching(lines, r"^---- (.+) stdout ----$")}


def _others(lines: list[str]) -> Failed:
    """unittest, TAP, Vitest and RSpec."""
    pattern = (
        r"^(?:FAIL|ERROR): (test\w*) \(|^\s*not ok \d+ (?:- )?(?!.*# (?i:todo|skip))(.+)"
        r"|^FAILED:? (test\w+)|^(test\w+)[ .]+FAILED$"
        r"|^ FAIL +\S+ > (.+)|^rspec \S+ # (.+)"
    )
    return {match[match.lastindex or 0]: at for at, match in matching(lines, pattern)}


def _any_runner(lines: list[str]) -> Failed:
    """In a run that counts failures: the numbered reports, or else the names marked as failed."""
    counts = matching(lines, _COUNTS_FAILURES)
    if not counts or not matching(lines, r"(?i)\b(?:tests?|specs?|pass(?:ed|ing)?|assertions)\b"):
        return {}
    numbered = matching(lines, r"^ {0,2}\d+\) (\S.*)")
    # Mocha also numbers failures as they happen, without their suites.
    numbered = [found for found in numbered if found[0] > counts[0][0]] or numbered
    if numbered:
        return {_numbered_name(match[1], lines[at + 1 : at + 9]): at for at, match in numbered}
    marked = [(at, m) for at, m in matching(lines, _MARKED) if not re.search(_NO_TEST, m[0])]
    return {match[match.lastindex or 0]: at for at, match in reversed(marked)}


def _numbered_name(first: str, below: list[str]) -> str:
    """A test's name may go on over the next lines, up to a colon. Its line number is left out."""
    parts = [first]
    if re.fullmatch(r"(?:Failure|Error):", first):
        parts = below[:1]
    elif not first.endswith(":"):
        nested = list(takewhile(lambda line: re.match(r" {7,}\S", line), below))
        ends = [place for place, line in enumerate(nested) if line.endswith(":")]
        parts += nested[: ends[0] + 1] if ends else []
    name = " ".join(part.strip() for part in parts)
    return re.sub(r"(?: \[\S+:\d+\])?:$|:\d+:\d+| ─+$", "", name)


_RUNNERS: tuple[Callable[[list[str]], Failed], ...] = (
    *(_pytest, _jest, _go, _cargo, _others),
    _any_runner,
)


def failed_tests(lines: list[str]) -> Detection | None:
    """Return one detection for a test run, identified by the failed tests and the first reason."""
    failed = next(filter(None, (runner(lines) for runner in _RUNNERS)), None)
    if not failed:
        return _unnamed(lines)
    names = sorted(failed)
    start = failed[names[0]]
    end = min([at for at in failed.values() if at > start] + [start + 400])
    at, reason = _reason(lines, start, end)
    others = f" and {len(names) - 1} more" if names[1:] else ""
    title = f"{names[0]}{others} failed" + (f": {reason}" if reason else "")
    text = excerpt(lines, at, min(at - start, 15), min(end - at - 1, 10))
    listing = "\n\nAlso failed: " + ", ".join(names[1:20]) if others else ""
    without_parameters = sorted({name.partition("[")[0] for name in names})
    return Detection("test", title, text + listing, reason, "\n".join(without_parameters))


def _reason(lines: list[str], start: int, end: int) -> tuple[int, str]:
    report = lines[start:end]
    if report[0].startswith(("FAILED ", "ERROR ")):
        return start, report[0].partition(" - ")[2]
    raised = matching(report, r"^E {2,}(\S.*)")
    if raised and raised[0][1][1].startswith('File "'):  # a syntax error gives its place first
        raised = matching(report, r"^E {2,}(\w+Error\b.*)") or raised
    for at, match in (raised or matching(report, _REASON))[:1]:
        return start + at, match[match.lastindex or 0]
    for at, _ in matching(report[:-1], r"^thread .* panicked at |^ {0,2}● ")[:1]:
        return start + at, next(filter(None, map(str.strip, report[at + 1 :])), "")
    return start, ""


def _unnamed(lines: list[str]) -> Detection | None:
    """Detect a run whose summary reports a failure but names no test."""
    for end, _ in matching(lines, _FAILED_SUMMARY)[-1:]:
        at, reason = _reason(lines, max(0, end - 200), end + 1)
        reason, at = (reason, at) if reason else (lines[end].strip("= "), end)
        return Detection("test", f"Tests failed: {reason}", excerpt(lines, at, 8), reason)
    return None


def after_passing_tests(lines: list[str]) -> list[str]:
    """Return the lines after the last passing summary, since tests print errors on purpose."""
    passed = matching(lines, _PASSED_SUMMARY)
    return lines[passed[-1][0] + 1 :] if passed else lines
