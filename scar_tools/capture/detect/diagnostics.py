"""Finding the line that says what failed, in the output of any tool.

Tools share a few conventions. They label a line as an error, or word it as a complaint. Around it
they print stock lines: counts, a child's exit code, advice. Below it they may put a cause or a
detail. So the failure is the first labelled line that is not stock or, if all are stock, the last
run of complaints. A detail is added when the line alone would fit many different failures.
"""

import re
from collections.abc import Iterator

from scar_tools.capture.detect.output import Detection, excerpt, matching

_NOTHING_FAILED = (
    r"(?i)\b(?:0|no|zero|without|not|never)(?: \w+){0,2} (?:fail\w*|errors?|roll\w* ?back)"
    r"|\b(?:fail\w*|errors?)\"?(?:[:=] ?| )(?:0|null|none|false|\[\])(?![\w.])"
)
_NOT_A_REPORT = (
    r"^[^:]*\?$|^\s*(?:[✓✔√]|#(?!#\[)|//|--?[a-zA-Z]|--- PASS|=== RUN|ok\b|PASS)|\bPASSED\b"
    r"|\.\.\. ok$"
    r"|^\s*(?i:if|when|should|how|why|what|can(?!['’]t)|could(?! not)|would|let['’]?s"
    r"|(?:do|does|did|is|are) (?:we|you|i|it|the|this)|(?:we|you|it) (?:should|could|need|must)"
    r"|i (?:want|need|would)|(?:please )?(?:add|write|make|handle|return|document|implement) "
    r"(?:an?|the|it|docs|tests?|HTTP|sure))\b"
    r"|^\s.*[;,{]$|^\s+(?:return|raise|throw|assert|await|const|let)\b"
)
# What some tools put before every line of a message, and not only before its first.
_GUTTER = r"^(?:[a-z][\w-]* (?:ERR!|error(?! [A-Z]*\d| at | in | near ))|\[(?i:error)\])(?: |$)"
_PLACE = r"\S*\w(?:\.\w+|file)(?::\[?\d+(?:[:,]\d+)*\]?|\(\d+(?:,\d+)*\))"
_LABEL = (
    rf"{_GUTTER}|^\s*(?:##\[error\]|::error\b|(?i:error|fatal)(?:\[[\w/-]+\]| [A-Z]*\d+"
    r"(?: \(\w+\))?)?: +\S)|^[eE]: \S|^\W{1,3}\[?(?i:error)[\]:]|^\s*[✖✘×❌] +[^\d\s]"
    r"|^\s*\S+(?::\d+|\(\d+,\d+\)|\)| ):? ?(?:- )?(?i:(?:fatal |syntax |parse )?error)"
    r"(?::| [A-Z]+\d)"
    r"|^\S+(?::\d+|\(\d+,\d+\)):? (?:- )?(?:fatal )?error\b|^\S+\.go:\d+:\d+: \S"
    r"|^\s+\d+:\d+ +(?:error|✖) +\S|^\S+:\d+:\d+: (?:[A-Z]{1,4}\d{3,4}|[EF]:) |^error [A-Z]"
    r"|^(?:[\[(]?[\d:.,TZ+/ -]{8,40}[\])]? ?|==\d+==)?(?:\[[^\]]{1,40}\] *|[\w.]+ - ){0,2}"
    r"\[?(?:ERROR|FATAL|CRITICAL)\b[\]: ]+\S|\blevel\"?[=:] ?\"?(?:error|fatal)\b|^\S+: \*\*\* "
    r"|^[\w./+-]+: (?i:(?:fatal )?error)\b|^\s*\S.{0,200}: (?:fatal )?error: \S"
    r"|^(?:\W )?(?:[A-Z]\w+ ){0,2}(?:[Ee]rror|ERROR)(?: (?:at|in|near|on|from) .{1,200}?| \(.*\))?"
    r":(?: |$)|^\w+ aborted!$|^terminate called |^CONFLICT \(|^Oops! "
    r"|: command not found$|\bSegmentation fault\b|^(?:\[\w+\] )?(?:BUILD FAIL|FAILURE: )"
    r"|^(?i:build|compilation) failed\b|^[A-Z]\w+(?:Error|Exception)$"
)
_LABEL_HINTS = (  # a line without one of these is not worth matching
    *("err", "fatal", "critical", "fault", "fail", "exception", "abort", "terminate", "conflict"),
    *("oops", "not found", "***", "e: ", ".go:", ".py:", ".rb:", *"✖✘×❌"),
)
_COMPLAINT = (
    r"(?i)\b(?:can(?:not|['’]t)|could(?: not|n['’]t)|unable to|fail(?:ed|ure|s)|error|no such"
    r"|(?:is|are|was|does|did)(?: not|n['’]t)|not (?:found|in|an?|\w+ed)|no \w+(?: \w+){0,3} "
    r"(?:found|specified)|un(?:defined|known|bound|expected|resolved|recogni[sz]ed"
    r"|supported|declared)"
    r"|denied|refused|invalid|illegal|missing|multiple definition|duplicate|conflict|timed out"
    r"|already (?:in use|exists)|too (?:many|large|long)|out of memory|no space|requires|expected"
    r"|must be|bad|broken|unterminated)\b(?![./=-]\w)"
)
_NOT_THE_FAILURE = (
    r"(?i)^\W*(?:= )?(?:note|help|hint|tip|info|debug|usage|notice)\b(?!.*\berror:)"
    r"|^(?:(?!error).){0,200}?(?:\bwarn(?:ing)?(?:\[\w+\])?(?:[:\]]| {2}| [A-Z]+\d)|: note:"
    r"|(?-i:\b(?:INFO|DEBUG|WARN(?:ING)?)\b)(?!\] BUILD FAIL))|^\w+ (?:warn|info)\b"
    r"|^\s*(?:\d+ *[|│]|at \S+ ?[(:]|at \S+$|from \S+:\d)|^\s+\S+:\d+:in "
    r"|^(?:[$+] |checking |> \S+@\S+ )"
)
_ADVICE = (
    r"(?i)^\W*(?:see|try|run|re-?run|use|visit|please|refer|consult|get more|read more|learn more"
    r"|for (?:more|further|a full|details|help)|to (?:see|fix|learn|get|re-?run)|if you"
    r"|you (?:can|may)"
    r"|after correcting|did you mean)\b|\blog of this run\b|^\W*(?:\[help \d\]|https?://\S+$)"
)
# A line that only passes on the failure of another program, or of the lines above it.
_RELAY = (
    r"(?i)\bexit(?:ed)?(?: with)?(?: non-zero)?(?: exit)?[ -](?:code|status|value):? ?\(?-?\d+"
    r"(?: \(.*)?\W*$|\bdid not run successfully|^error: [\w-]+-failed$|\blinker command failed"
    r"|\breturned (?:\d+ exit status|(?:a non-zero code:|status) \d+)|\*\*\* \[.*\] Error \d"
    r"|\bdue to (?:\w+ ){0,2}errors?\b|^\W*command (?:failed|sh -c|\S*cmd.exe)\b|didn't exit succ"
    r"|^(?:errno|syscall|path|cwd|location|workspace) \S+$|^code \w+$"
    r"|\bcompilation (?:aborted|term)"
    r"|^lifecycle script\b|\bsubcommand failed|\bsubprocess-exited-with-error|^failing tests:"
    r"|\btoo many warnings"
)
_STOCK = (
    "a aborted aborting above all an and are at below build building by check checked checks "
    "child code command compilation compile compiling complete completed configuring details "
    "during encountered err error errors exception execution exit exiting fail failed failure "
    "failures fatal file files fixable following for found generated had has have in incomplete "
    "is job make mode ms not now occurred of on one oops output problem problems process project "
    "reason recoverable run running s script see some something source status step stop stopped "
    "strict task terminated the there to total warning warnings was went were what while with "
    "wrong "
)
_STOCK_WORDS = frozenset(_STOCK.split())
# These tell that a program failed, though not how.
_VERDICT = (
    r"(?i)^\W*(?:found )?[1-9]\d* (?:\w+ \()?(?:[1-9]\d* )?errors?\b|\bcompilation (?:ab|err)"
    r"|^abort(?:ed|ing)\b|(?-i:\S FAILED\b)(?!.*: 0$)|\btoo many warnings"
)
_NAMED_COMPLAINT = rf"^(?:[\w./+-]+|{_PLACE}): "
_OPENING_COMPLAINT = r"^(?:\w+ )?(?i:can(?:not|['’]t)|could(?: not|n['’]t)|unable to|failed to) "
_SPECIFIC = r"[`'\"‘“]\S|\w[_./\\@]\w|\w: \S|[a-z][A-Z]|[a-z] +[A-Z]{2}|\d"
_MARKER = r"^[\s|│╵·]*+[-~ ]*(?:\^[~^]*|~{2,})"
_WHERE = rf"^\W*(?:(?:on|at|in|with) \S+(?: line \d.*|,)?|{_PLACE}:?|\d+: .*|\w+: v?[\d.]+|)$"
_CAUSE = r"^\s*(?:(?i:caused by|because|reason|cause):|> |[├╰]─▶ |--- stderr)"
_SENTENCE = r"[A-Z]\w* .*[\".]|\"\w"
_DETAIL_LINES = 14
_CAUSE_LINES = 80


def reports(lines: list[str], hints: tuple[str, ...], pattern: str) -> Iterator[tuple[int, str]]:
    """Yield the matching lines, except questions, denials and the names of passing tests."""
    for at, line in enumerate(lines):
        if (
            any(map(line.lower().__contains__, hints))
            and re.search(pattern, line)
            and not re.search(_NOT_A_REPORT, line)
            and re.search(pattern, re.sub(_NOTHING_FAILED, "", line))
        ):
            yield at, line.strip()


def failing_line(lines: list[str], failed: bool = False, command: str = "") -> Detection | None:
    """Detect the line that says what failed.

    `failed`: the exit code was not 0. `command`: what printed the text, if that is known.
    """
    stock = []
    for at, line in reports(lines, _LABEL_HINTS, _LABEL):
        if not _is_aside(lines, at):
            if not is_stock(line) or (line.endswith(":") and _place_only(line)):
                return described(lines, at)
            stock.append(at)
    verdicts = [at for at, _ in reports(lines, ("error", "abort", "failed", "too m"), _VERDICT)]
    complaint = _last_complaint(lines)
    if complaint is not None and (
        failed or stock or verdicts or _is_last(lines, complaint, command)
    ):
        return described(lines, complaint)
    for at in (stock or verdicts)[:1]:
        ends = not stock or not (_cause(lines, at) or _detail(lines, at))
        above = _explanation(lines, at) if ends else None
        return described(lines, at if above is None else above)
    return None


def is_stock(line: str) -> bool:
    """Whether a line would be the same for most failures of the tool that printed it."""
    text = re.sub(_GUTTER, "", line).strip()
    if re.search(_RELAY, text) or re.search(_ADVICE, text):
        return True
    text = re.sub(r"^\[\w+\] |^[\w./+-]+: (?=(?i:error|fatal))", "", text)
    return _STOCK_WORDS.issuperset(re.findall(r"[^\W\d]+", text.lower()))


def described(lines: list[str], at: int) -> Detection:
    """Return the failure that line `at` reports, with its cause or detail if it needs one."""
    line = " ".join(lines[at].strip(" |").split())
    below, detail = _cause(lines, at) or _detail(lines, at) or (at, "")
    title = f"{line.rstrip(' .:')}: {detail}" if detail else line
    identity = re.sub(rf"^\S+\.[a-z]+[:(]\d+|{_PLACE}", "", title)
    return Detection("error", title, excerpt(lines, at, 3, max(12, below - at + 2)), identity)


def _is_aside(lines: list[str], at: int) -> bool:
    """Whether a line is a warning, a note, a stack frame or quoted source code."""
    quoted = re.match(_MARKER, "".join(lines[at + 1 : at + 2]))
    return bool(quoted or re.search(_NOT_THE_FAILURE, re.sub(_GUTTER, "", lines[at])))


def _place_only(line: str) -> bool:
    return bool(re.search(_PLACE, line)) and not re.search(_RELAY, line)


def _last_complaint(lines: list[str]) -> int | None:
    """Return where the last run of complaints starts. A program stops soon after it fails."""
    start = None
    for at in range(len(lines) - 1, max(len(lines) - 200, 0) - 1, -1):
        line = lines[at]
        complains = any(reports([line], ("",), _COMPLAINT))
        if complains and not (is_stock(line) or _is_aside(lines, at)):
            start = at
        elif start is not None and not re.match(r"\s+\S|> ", line):
            break
    return start


def _is_last(lines: list[str], at: int, command: str) -> bool:
    """Whether a complaint is one that a program ends with, for when no exit code is known."""
    after = [line for line in lines[at + 1 :] if line and not (line[0].isspace() or is_stock(line))]
    if len(after) > 2 or lines[at].endswith(": 0"):
        return False
    if named := re.match(_NAMED_COMPLAINT, lines[at]):
        name = named[0].removesuffix(": ")  # a program or a place, and not a field such as "status"
        return name in command.split()[:2] or not name.isalpha() or lines[at].count(": ") > 1
    return bool(command and re.match(_OPENING_COMPLAINT, lines[at]))


def _explanation(lines: list[str], stock: int) -> int | None:
    """Return the line that a stock line follows from: the first that gives a place, or the last."""
    if re.search(r"(?i)(?:[1-9]\d*|many) warnings?", lines[stock]):  # they count as errors
        for at, _ in matching(lines[:stock], r"(?i)\bwarning\b\W+\w")[:1]:
            return at
    said = [at for at in range(max(0, stock - 200), stock) if not _is_aside(lines, at)]
    for at in said:
        if re.match(rf"{_PLACE}:? \S", lines[at]):
            return at
        if at and re.match(rf" *--> {_PLACE}", lines[at]) and not _is_aside(lines, at - 1):
            return at - 1
    return next((at for at in reversed(said[-10:]) if not is_stock(lines[at])), None)


def _cause(lines: list[str], at: int) -> tuple[int, str] | None:
    """Return the last of a chain of causes below line `at`, and its index."""
    found, announced = None, False
    for below in range(at + 1, min(len(lines), at + _CAUSE_LINES)):
        line = lines[below]
        if match := re.match(_CAUSE, line):
            if (not lines[below - 1] and line.startswith("> ")) or re.match(r"\s*> +\d+ \|", line):
                break  # the next step of a build, or quoted source code
            line, announced = line[match.end() :], True
        elif line[:1].strip() and not re.search(_NOT_THE_FAILURE, line):
            break
        if announced and line.strip():
            found, announced = found if is_stock(line) else (below, line.strip()), False
    return found


def _detail(lines: list[str], at: int) -> tuple[int, str] | None:
    """Return the line below `at` that tells this failure from others with the same first line."""
    gutter = re.match(_GUTTER, lines[at])
    head = re.sub(_GUTTER, "", lines[at])
    message = re.sub(rf"^.*?\b(?i:error|fatal)\b\S*|\S*(?:Error|Exception)\S*|{_PLACE}", "", head)
    announces = head.endswith((":", "!", "_error'")) or is_stock(head)
    if not announces and re.search(_SPECIFIC, message):
        return None
    block = lines[at + 1 : at + _DETAIL_LINES]
    if gutter:
        block = [re.sub(_GUTTER, "", line) for line in block]
    quoted = False
    for below, line in enumerate(block, at + 1):
        if marker := re.match(_MARKER, line):
            span = re.search(r"[~^]{2,}", marker[0])
            marked = block[below - at - 2][span.start() : span.end()] if span else ""
            if text := line[marker.end() :].strip() or marked.strip():
                return below, text
        elif re.match(_WHERE, line) or _is_aside(lines, below):
            quoted = quoted or (line[:1].isspace() and not line.lstrip().startswith("at "))
        elif not is_stock(line):
            inside = line[0].isspace() or (gutter and lines[below].startswith(gutter[0].strip()))
            follows = re.match(_SENTENCE if quoted else _OPENING_COMPLAINT, line)
            if re.search(_LABEL, line) or not (announces or inside or follows):
                break
            if announces or not gutter or re.search(rf"{_COMPLAINT}|^\s", line):
                continued = block[below - at : below - at + 1] if line.endswith(":") else []
                return below, " ".join(" ".join([line, *continued]).split())
    return None
