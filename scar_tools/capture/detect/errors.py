"""Failures other than tests: migrations, rollbacks, tracebacks and HTTP statuses."""

import re

from scar_tools.capture.detect.diagnostics import described, failing_line, is_stock, reports
from scar_tools.capture.detect.output import Detection, excerpt, matching

_MIGRATION = (
    r"(?i)\bmigrat(?:e|ions?)\b.{0,120}\b(?:failed|aborted|cancell?ed|errored)\b"
    r"|\b(?:failed|unable|could not|cannot"
    r"|error(?::| while| during| in| (?=(?:apply|runn|execut)ing)))"
    r" ?(?:\w+ ){0,3}migrat(?:e|ions?|ing)\b(?![/\\.]\w)"
    r"|\bmigration ?(?:error|exception)\b|\bdirty database version"
    r"|^[\w.]*(?:alembic\.util\.exc|migrations\.exceptions)\.\w+:|^FAILED: .*\b(?:revision|heads?)"
)
_MIGRATING = r"^\s*Applying \w+\.\d{4}\w+\.\.\.(?! OK| FAKED)|\bRunning upgrade .*->"
_ROLLBACK = (
    r"(?i)(?<!transaction )(?<!transaction was )(?<!be )\broll(?:ing|ed)[ -]back\b"
    r"(?! (?:the )?transaction)"
    r"|\brollback (?:to \S|of \S|(?:was |has been |is )?(?:a success|complete|initiated|triggered|"
    r"started|succe|failed|in progress))|\b(?:initiating|triggering|starting|performing|automatic) "
    r"(?:an? )?rollback|_?ROLLBACK_(?:IN_PROGRESS|COMPLETE|FAILED)"
    r"|\b(?:deploy(?:ment)?|rollout|upgrade|release)(?: \S+){0,3} failed\b"
    r"|^\W*rollback: (?!no|skip|disabled|enabled|true|false)\w+ \w"
    r"|exceeded its progress deadline|\breverting to (?:the )?(?:previous|last)"
)
_PHRASES = (
    "Bad Request|Unauthorized|Payment Required|Forbidden|Not Found|Method Not Allowed|Conflict|Gone"
    "|Not Acceptable|Request Timeout|Precondition|(?:Payload|Content) Too|Unsupported Media"
    "|Unprocessable|Too Many Requests|Internal Server Error|Not Implemented|Bad Gateway"
    "|Service Unavailable|Gateway Time-?out|Client Error|Server Error"
)
_HTTP = (
    r"(?i)(?:\bHTTP(?:/[\d.]+\"?| ?Error| status(?: code)?)?:? "
    r"|\bstatus(?:[ _]?code)?\"?(?:[:=] ?| of | )"
    r"|\breturned error: |\b(?:responded with|API error:?|got(?= an? \d+ (?:from|on|error)\b)|"
    r"(?:API|server|request|endpoint) returned) (?:an? )?"
    r"|\b(?-i:GET|POST|PUT|PATCH|DELETE|HEAD) (?:/|http)\S* (?:-> |=> |- |returned )?"
    rf"|(?<![\w.:/-])(?<!\(\")(?=\d{{3}}[ :(-]+(?:{_PHRASES})))([45]\d\d)\b(?![.,]\d| ?ms\b)"
)
_REQUEST = r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) (?:/|http)[^\s\"]*|\bhttps?://[^\s\"']+"
_EXCEPTION = (
    r"^(?:Uncaught |Unhandled exception\. |Exception in thread \".*?\" |PHP Fatal error: +)?"
    r"(?:[\w$]+(?:\.|::))*\w*(?:Error|Exception)(?: \[\w+\])?: \S|^panic: |^fatal error: "
    r"|^Exception in thread \"|^\S+\.rb:\d+:in .*\([\w:]+\)$"
)


def failed_migration(lines: list[str]) -> Detection | None:
    for at, line in reports(lines, ("migrat", "dirty", "alembic", "failed: "), _MIGRATION):
        cause = traceback(lines[at + 1 : at + 12]) or failing_line(lines[at + 1 : at + 12])
        identity = f"{line} {cause.identity}" if cause else line
        return Detection("migration", line, excerpt(lines, at), identity)
    for at, _ in matching(lines, _MIGRATING)[-1:]:
        cause = traceback([re.sub(r"^.*\.\.\.", "", lines[at]), *lines[at + 1 :]])
        if cause or lines[at].endswith("FAILED"):
            cause = cause or Detection("", lines[at].strip(), "", lines[at])
            text = f"{lines[at]}\n{cause.excerpt}".strip()
            return Detection("migration", f"Migration failed: {cause.title}", text, cause.identity)
    return None


def rollback(lines: list[str]) -> Detection | None:
    for at, line in reports(lines, ("roll", "failed", "deadline", "reverting"), _ROLLBACK):
        return Detection("deployment", line, excerpt(lines, at, 6, 8), line)
    return None


def traceback(lines: list[str]) -> Detection | None:
    """Detect the exception that ended a program. An HTTP client's gets the trigger `api`."""
    found = _python(lines) or _rust(lines) or _thrown(lines)
    if found and is_stock(found.title):  # it passes on the failure of another program
        start = next((at for at, line in enumerate(lines) if "Traceback (most" in line), 0)
        found = failing_line(lines[:start], failed=True) or found
    return found._replace(trigger="api") if found and http_error([found.title]) else found


def _python(lines: list[str]) -> Detection | None:
    for start, match in matching(lines, r"Traceback \(most recent call last\):$")[-1:]:
        margin, function = match.start(), ""  # a log may put a prefix before each line
        if not "".join(lines[start + 1 : start + 2])[margin:].startswith("  File"):
            if lines[start][:margin].isspace():
                return None  # an example in a docstring
            margin = 0
        for at in range(start + 1, len(lines)):
            line = lines[at][margin:]
            if line.startswith("  File "):
                function = line.rpartition(", in ")[2] if ", in " in line else ""
            elif re.match(r"[A-Za-z_][\w.]*(?:: |$)", line):
                text = excerpt(lines, at, min(at - start, 20), 1)
                return Detection("error", line, text, f"{line} {function}")
        if lines[start] == match[0]:  # the output was cut short
            return Detection("error", match[0], excerpt(lines, start, 0), excerpt(lines, start, 0))
    return None


def _rust(lines: list[str]) -> Detection | None:
    for at, match in matching(lines, r"^thread '.*?'(?: \(\d+\))? panicked at (.*)")[:1]:
        reason = "".join(lines[at + 1 : at + 2]) if match[1].endswith(":") else match[1]
        return Detection("error", f"panic: {reason}", excerpt(lines, at, 0), reason)
    return None


def _thrown(lines: list[str]) -> Detection | None:
    for at, line in reports(lines, ("error", "exception", "panic"), _EXCEPTION):
        if not is_stock(line):
            return described(lines, at)
    return None


def http_error(lines: list[str]) -> Detection | None:
    """Detect the first 5xx status, or else the first 4xx. Requests for a favicon are ignored."""
    statuses = [(at, m[1]) for at, line in enumerate(lines) if (m := _status(line))]
    for at, status in sorted(statuses, key=lambda found: found[1] < "500"):
        if "favicon" not in lines[at] and any(reports([lines[at]], ("",), _HTTP)):
            line = lines[at].strip("< ")
            requests = re.findall(_REQUEST, line)
            if line.startswith("HTTP/"):  # curl -v has shown the request before
                sent = matching(lines[max(0, at - 30) : at], f"^> ({_REQUEST})")
                requests = [match[1] for _, match in sent[-1:]]
                line = " ".join([*requests, line])
            identity = f"HTTP {status} {requests[0] if requests else line}"
            return Detection("api", line, excerpt(lines, at), identity)
    return None


def _status(line: str) -> re.Match[str] | None:
    return re.search(_HTTP, line) if re.search(r"\b[45][0-3]\d\b|451", line) else None
