"""Users' regular expressions. They run on RE2, whose time is linear whatever the pattern."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from scar_tools.text.signatures.model import BadPattern, Edit

# $1, ${1}, $name, ${name}, \1 or \g<name>. With its first character doubled, one is plain text.
_GROUP = r"(\$(?=\$)|\\(?=\\))?(\$(\d+|\w+)|\$\{(\w+)\}|\\(\d+)|\\g<(\w+)>)"


def encode(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def compile_regex(pattern: str, *, groups: bool = False) -> Any:
    """Compile an RE2 expression over bytes, in which `^` and `$` match at each line."""
    import re2

    try:
        return re2.compile(_source(pattern), _options(groups))
    except re2.error as error:
        detail = error.args[0]
        reason = detail.decode("utf-8", "replace") if isinstance(detail, bytes) else str(detail)
        # RE2 quotes the pattern after a colon, and messages may reach a public log.
        reason = reason.partition(": ")[0]
        fix = "put a backslash before any of ( ) [ ] * + ? that is meant literally"
        if "perl operator" in reason or "escape sequence" in reason or "named capture" in reason:
            fix = r"RE2 has no look-around, back-references or \Z, so write it without them"
        raise BadPattern(f"the pattern is not a valid RE2 expression ({reason}); {fix}") from None


def line_spans(regex: Any, data: bytes) -> Iterator[tuple[int, int, str]]:
    """Yield each match's first line, last line and text, less white space at its ends."""
    line, counted = 1, 0
    for match in _matches(regex, data):
        start, end = match.span()
        found = data[start:end]
        if core := found.strip():
            start += len(found) - len(found.lstrip())
        line += data.count(b"\n", counted, start)
        counted = start
        yield line, line + core.count(b"\n"), core.decode("utf-8", "replace")


def edits(regex: Any, data: bytes, template: str) -> Iterator[Edit]:
    """Yield the rewrite of each match of `line_spans`. The expression must keep its groups."""
    characters = counted = 0
    for match in _matches(regex, data):
        characters += len(data[counted : match.start()].decode("utf-8", "ignore"))
        counted = match.start()
        end = characters + len(match[0].decode("utf-8", "ignore"))
        groups = {str(n): text for n, text in enumerate((match[0], *match.groups()))}
        groups |= {name.decode(): text for name, text in match.groupdict().items()}
        yield Edit(characters, end, _filled(template, groups))


def _filled(template: str, groups: dict[str, bytes | None]) -> str:
    def value(reference: re.Match[str]) -> str:
        name = next(filter(None, reference.groups()[2:]))
        if name in groups:
            return (
                reference[2] if reference[1] else (groups[name] or b"").decode("utf-8", "replace")
            )
        if name.isdigit() and reference[1]:
            return reference[2]
        if name.isdigit() or reference[6]:
            raise BadPattern(
                "the `fix` uses a group that the pattern lacks; for a plain $1 write $$1"
            )
        return reference[0]  # the language's own, such as ${HOME}

    return re.sub(_GROUP, value, template)


def _matches(regex: Any, data: bytes) -> Iterator[Any]:
    past_last_line = len(data) if data[-1:] in (b"", b"\n") else -1
    return (match for match in regex.finditer(data) if match.start() != past_last_line)


class RegexSet:
    """Many expressions, tried in one pass over the text for the literals that each needs."""

    def __init__(self, patterns: Sequence[str]) -> None:
        import re2

        self.broken: list[str] = []
        self._patterns: list[str] = []
        self._filter = re2.Filter()
        options = _options()
        for pattern in patterns:
            try:
                self._filter.Add(_source(pattern), options)
            except (re2.error, BadPattern):
                self.broken.append(pattern)
            else:
                self._patterns.append(pattern)
        self._filtered = bool(self._patterns)
        try:
            if self._filtered:
                self._filter.Compile()
        except re2.error:  # more literals than its memory holds: try each expression in turn
            self._filtered = False

    def candidates(self, data: bytes) -> Iterator[tuple[str, Any]]:
        """Yield each pattern that may match `data`, with its compiled form."""
        everything = range(len(self._patterns))
        possible = self._filter.Match(data, potential=True) if self._filtered else everything
        for index in possible or ():
            yield self._patterns[index], self._filter.re(index)


def _source(pattern: str) -> bytes:
    # A YAML block scalar ends in a line break that its writer did not mean.
    source = pattern.rstrip("\r\n")
    if not source:
        raise BadPattern("the check has no pattern; add `pattern`")
    return b"(?m)" + encode(source)


def _options(groups: bool = False) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = not groups
    return options
