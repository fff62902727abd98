"""Adding a term to a denylist, and leaving every other line as it is."""

import os
import re
from typing import NamedTuple

from scar_tools.brain.access.denylists import gather_terms, readable_terms
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import LOCAL
from scar_tools.brain.private_state import make_state_folder, remember_denylist
from scar_tools.brain.writing.writer import Writer
from scar_tools.errors import Refusal, ScarError
from scar_tools.files import write_atomically
from scar_tools.limits import DENYLIST_BYTES, read_within
from scar_tools.privacy.denylist import EXACT_CASE, EXACT_CASE_MARK, Term, parse_denylist, scope_of
from scar_tools.text.decode import Saved, as_saved, decode, encodable, line_end
from scar_tools.text.ids import scope_name


class Listed(NamedTuple):
    terms: list[Term]  # what its line stands for
    path: str
    line: int
    changed: bool
    allows: bool  # it is listed elsewhere too, so this line allows it in its scope
    owners: list[str]  # the scopes that may use a term which was given none


def add_term(brain: Brain, text: str, scope: str, *, exact_case: bool) -> Listed:
    """List a term under `scope`. If it is there already, only its `exact_case` is set."""
    terms = _terms_of(text, exact_case)
    term, project = terms[0], brain.project
    path = f"{LOCAL}/denylist.txt" if brain.settings.public_repository else brain.layout.denylist
    same = [t for t in readable_terms(brain) if t.text.casefold() == term.text.casefold()]
    allows = bool(scope) and any(scope_name(t.scope) != scope for t in same)
    loosens = exact_case and not all(t.exact_case for t in same)
    if Audience(brain).restricted and (allows or loosens):
        raise Refusal("that is listed already", "change it from the brain's own repository")
    owners = (
        [] if scope else sorted({scope_name(t.scope) for t in same if t.scope and not t.implied})
    )
    if not scope and project.scope and project.scope in (*owners, scope_name(term.text)):
        raise Refusal(
            f"that is a name of the scope {project.scope}, so it would not be stopped here",
            f"give --scope {project.scope} or, from the brain, take it out of that scope",
        )
    owners = [] if Audience(brain).restricted else owners
    if brain.settings.public_repository:
        if not os.path.exists(project.location(path)):
            gather_terms(brain)  # refuses if a list has gone, which a new one would hide
        make_state_folder(project.local)
    with Writer(brain).change():
        location = os.path.realpath(project.location(path))
        saved = _read(location, path)
        new, line = _with_term(saved.text, text.strip(), term, scope)
        if new != saved.text:
            write_atomically(location, saved.encode(new))
    if brain.settings.public_repository:
        remember_denylist(project.root, project.local, True)
    return Listed(terms, path, line, new != saved.text, allows, owners)


def _terms_of(text: str, exact_case: bool) -> list[Term]:
    if len(text.splitlines()) > 1 or encodable(text) != text:
        raise ScarError("a term is one line of text", "give one at a time")
    terms, problems = parse_denylist(f"{text}  {EXACT_CASE}" if exact_case else text, "")
    if problems:
        raise ScarError(problems[0][1])
    if not terms or scope_of(text) is not None or not text.strip().endswith(terms[0].text):
        raise ScarError(
            "a denylist would read that as a comment, a scope or an empty line",
            "leave out the `#` or the brackets; a term matches whatever its punctuation",
        )
    if exact_case and terms[0].regex:
        raise ScarError("--exact-case is not for a `re:` pattern", "start the pattern with (?-i)")
    return terms


def _read(location: str, path: str) -> Saved:
    try:
        data = read_within(location, DENYLIST_BYTES, path)
    except FileNotFoundError:
        if path.startswith(LOCAL):
            return as_saved(b"")
        raise ScarError(f"{path} is missing", "restore it, or create it, even empty") from None
    decode(data, path)  # for an error that says where
    return as_saved(data)


def _with_term(text: str, written: str, term: Term, scope: str) -> tuple[str, int]:
    """The list with the term under `scope`, and the number of its line."""
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)
    end, mark = line_end(text), f"  {EXACT_CASE}" if term.exact_case else ""
    current, after, found = "", None if scope else 0, 0
    for index, line in enumerate(lines):
        heading = scope_of(line)
        current = current if heading is None else scope_name(heading)
        if current != scope:
            continue
        listed = parse_denylist(line, "")[0]
        if listed or heading is not None or (after == index and line.startswith("#")):
            after = index + 1
        if listed and listed[0].regex == term.regex and _same(listed[0], term):
            found = found or index + 1
            if listed[0].exact_case != term.exact_case:
                rest = re.sub(rf"\s*{EXACT_CASE_MARK}", "", line).rstrip()
                lines[index] = rest.replace(listed[0].text, term.text, 1) + mark + end
    if found:
        return "".join(lines), found
    if lines and not lines[-1].endswith(("\r", "\n")):
        lines[-1] += end
    if after is None:
        lines += [end] * bool(lines) + [f"[{scope}]{end}"]
        after = len(lines)
    lines.insert(after, written + mark + end)
    return "".join(lines), after + 1


def _same(listed: Term, term: Term) -> bool:
    if term.regex or (listed.exact_case and term.exact_case):
        return listed.text == term.text
    return listed.text.casefold() == term.text.casefold()
