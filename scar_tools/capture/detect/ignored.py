"""Output that is not the project's failure: Scar's own, outages, and commands that show files."""

import re

from scar_tools.checks.gates.table import GATES

_OWN_LINE = (
    r"^(?:usage: )?scar(?:-tools)?(?: [a-z]+){0,2}(?::| \[)|^- hook id: scar"
    rf"|\[(?:{'|'.join(GATES)}|rule|review|signature|distill)\.[a-z-]+\]$"
    r"|^\[(?:follow|take care|be aware|doubtful)\] |^  (?:Do|Why): |^  \w[\w ]+ \S+; confidence "
    r"|^(?:Noted |Would note )?[0-9a-f]{12}\S* +\(?(?:\d+x|seen) |^item_[0-9a-f]{12} "
    r'|^\{"(?:findings|detected|groups|briefs|proposals)": |^\{"key": "[0-9a-f]{12}'
    r'|^\{"items": \[\{"key": |^\{"results": .*"confidence"|^\{".*"(?:recurrence|new_records)": '
    r'|^\{"(?:text": "# |hookSpecificOutput")|^(?:Provisional r|R)ule \S+ matches .*\. Do: '
)
# Reports, briefs and records hold free text, so one telltale line rules out the whole output.
_OWN_PAGE = (
    r"(?m)^(?:Recurrence  \d+ independent record|Sightings   \d+, |(?:- )?False-alarm rate\b"
    r"|# Brief \d+ of |## What happened$|\| Id \| Title \||Records +Confirmed +Refuted )"
)
_NO_NETWORK = (
    r"(?i)temporary failure in name resolution|network is (?:unreachable|down)|\bEAI_AGAIN\b"
    r"|\bENETUNREACH\b|ERR_INTERNET_DISCONNECTED|\boverloaded_error\b|\b529\b.{0,20}overloaded"
    r"|(?:(?:could not|couldn't|failed to|unable to) resolve(?: host(?:name)?)?|ENOTFOUND|lookup)"
    r":? '?(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|co)\b"
    r"|\b(?:upstream|provider|third.party|vendor|external|ISP)\b(?: \w+){0,2} (?:outage|is down)\b"
)
_UNAVAILABLE = (
    r"(?i)\bE?(?:429|50[0234]|52\d)\b|ETIMEDOUT|ECONNRESET|rate limit|unavailable|outage"
    r"|\bis down\b|bad gateway"
    # The project's own "Stripe handler" can time out too, so these need a host on their line.
    r"|^(?=.*\w\.(?:com|org|io|net|co)\b).*(?:timed? ?out|connection reset)|network timeout"
)
_SERVICES = (
    r"(?i)\b(?:github|gitlab|bitbucket|npmjs|yarnpkg|pypi|pythonhosted|crates|rubygems|golang"
    r"|maven|docker(?: ?hub|\.)|ghcr|debian|ubuntu|anthropic|openai|amazonaws|googleapis|cloudflare"
    r"|stripe|slack|twilio|sendgrid|huggingface)\b(?!\.com/\S+\.go|/)"
    r"|//registry\.|^npm (?:ERR!|error)"
)
# These show what a file or the history holds, which is not something that has just happened.
_VIEWERS = (
    "cat bat head tail less more sed awk grep egrep rg ag find fd ls tree wc sort uniq cut nl diff "
    "jq cd pwd echo printf man git:log git:show git:diff git:grep git:blame git:status"
)
# These answer "no" with exit code 1.
_QUESTIONS = "grep egrep rg ag diff cmp test [ which command type pgrep git:diff git:grep"


def without_own_output(lines: list[str]) -> list[str]:
    """Drop Scar's own output, which quotes failures that would otherwise be captured again."""
    if re.search(_OWN_PAGE, "\n".join(lines)):
        return []
    own = re.compile(_OWN_LINE).search
    return [line for line in lines if not own(line)]


def is_outage(text: str) -> bool:
    """Whether the network, or somebody else's well-known service, was down."""
    return any(
        re.search(_NO_NETWORK, line)
        or (re.search(_UNAVAILABLE, line) and re.search(_SERVICES, line))
        for line in text.split("\n")
    )


def is_ignored_command(command: str, exit_code: int | None) -> bool:
    """Whether a command only displays text, answers a question, or is Scar itself."""
    programs = _programs(command[:4000])
    if {"scar:run", "scar:detect"} & set(programs):
        return True  # it has filed the failure already
    if exit_code == 1 and programs and set(programs) <= {"cd", *_QUESTIONS.split()}:
        return True
    working = {program for program in programs if program not in _VIEWERS.split()}
    if working:
        return all(program.startswith("scar:") for program in working)
    return bool(programs) and not exit_code


def _programs(command: str) -> list[str]:
    """Return the programs that a command line runs, with the subcommand for git and Scar."""
    from scar_tools.text.signatures.programs import inner
    from scar_tools.text.signatures.shell import parse_shell

    found = []
    for words in (c.words for commands in parse_shell(command).lists for c in commands):
        while rest := words and inner(words):
            words = rest
        names = [word.value for word in words if word.value[:1] != "-"]
        if names[1:2] == ["scar_tools"]:  # python -m scar_tools
            names = names[1:]
        if names:
            name = re.sub(r"^.*[/\\]|(?:[-_]tools)?(?:\.exe)?$", "", names[0])
            found.append(f"{name}:{''.join(names[1:2])}" if name in ("git", "scar") else name)
    return found
