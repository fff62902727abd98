"""Reverts, in the spellings of git, the forges, Phabricator, Mercurial and people."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.git.history import History, without_pr_number
from scar_tools.git.log import Commit

_VERB = re.compile(
    r"(?:\[[^\]]*\] ?|[\w/.-]+(?:\([^)]*\))?!?: |[^\w\s\"'] ?){0,3}?"
    r"(?:(?:partial(?:ly)?|fully|temporarily) )?"
    r"(?:(?P<revert>revert(?:s|ed|ing)?|back(?:ed)? ?out)|(?P<again>re-?appl(?:y|ied)|re-?land)"
    r"|roll(?:ed)? ?back|undo)(?:(?P<typed>(?:\([^)]*\))?!?:| D\d+:) *| +)(?P<rest>.+)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"(?:of |commit )?[\"“'‘`](.+)[\"”'’`](?:\W.*)?", re.IGNORECASE)
_NAMED = re.compile(
    r"(?:this reverts commit|reverts commit|original commit changeset:|backed out changeset)"
    r"\s+([0-9a-f]{7,64})\b",
    re.IGNORECASE,
)
_ID = re.compile(r"\b[0-9a-f]{7,64}\b")
# Unquoted words after the verb may describe a revert, or a feature such as a revert button.
_UNDOES = re.compile(
    r"(the|to|back|my|all|last|previous|recent|accidental\w*|commits?|changes?|part|PR|#\d+)\b"
    r"|.*\b(to|changes?|commit|upgrade|update|bump|migration|because|broke|breaks|caus\w+)\b|.* — ",
    re.IGNORECASE,
)
_FEATURE = re.compile(
    r"(to \w+ )?(button|dialog|modal|menu|action|option|feature|command|endpoint|api|flow|ui|icon"
    r"|link|support|is|now|should|fails?|does)\b",
    re.IGNORECASE,
)


class Revert(NamedTuple):
    commit: Commit
    target: Commit | None
    subject: str  # of what was reverted, as far as it is known
    target_id: str  # may name a commit that this repository does not have


def find_reverts(history: History) -> tuple[list[Revert], list[Revert]]:
    """The reverts in effect, and those that were undone. Undoing a revert is not a failure."""
    reverts: dict[str, Revert] = {}
    latest: dict[str, str] = {}  # by the subject that was first reverted
    undone: set[str] = set()
    for commit in history.commits:
        found = None if commit.is_merge else _as_revert(commit, history)
        if found is None:
            undone.update(_restored(commit, history, reverts))
            continue
        original, undo_count = _unwrapped(commit.subject)
        if found.target and found.target.id in reverts:
            undone.add(found.target.id)
        elif undo_count % 2 == 0 and undo_count > 0:
            undone.add(latest.get(original, ""))
        else:
            reverts[commit.id] = found
            latest[original] = latest[_unwrapped(found.subject or commit.subject)[0]] = commit.id
    in_effect = [revert for id, revert in reverts.items() if id not in undone]
    return in_effect, [revert for id, revert in reverts.items() if id in undone]


def is_undoing(commit: Commit) -> bool:
    """Whether its message reads as a revert or as the undoing of one."""
    return _unwrapped(commit.subject)[1] > 0 or bool(reverted_ids(commit))


def reverted_ids(commit: Commit) -> list[str]:
    """The ids, in lower case and perhaps shortened, that its message says it reverts."""
    message = f"{commit.subject}\n{commit.body}".lower()
    return _NAMED.findall(message) if "reverts" in message or " changeset" in message else []


def _as_revert(commit: Commit, history: History) -> Revert | None:
    verb = _VERB.fullmatch(commit.subject[:300])
    ids = reverted_ids(commit)
    if verb is None:
        # A squashed branch lists reverts of its own commits, which never reached this history.
        target = history.by_id(ids[0]) if ids and not re.search(r"(?m)^\* ", commit.body) else None
        return Revert(commit, target, target.subject, target.id) if target else None
    quoted = _QUOTED.fullmatch(without_pr_number(verb["rest"]))
    subject = quoted[1] if quoted else without_pr_number(verb["rest"])
    named = filter(None, map(history.by_id, [*ids, *_ID.findall(verb["rest"])]))
    target = next(named, None) or history.by_subject(subject, commit)
    if verb["again"]:
        return Revert(commit, target, subject, "")
    free_words = not (quoted or verb["typed"] or ids or target)
    if free_words and _FEATURE.match(subject):
        return None
    target = target or next(_exactly_undone(commit, history), None)
    if target:
        return Revert(commit, target, target.subject, target.id)
    if ids or (verb["revert"] and (not free_words or _UNDOES.match(subject))):
        return Revert(commit, None, subject if quoted else "", "".join(ids[:1]))
    return None


def _unwrapped(subject: str) -> tuple[str, int]:
    """The innermost subject, and how often it was undone: `Reapply "x"` is twice."""
    undo_count = 0
    while verb := _VERB.fullmatch(subject[:300]):
        quoted = _QUOTED.fullmatch(without_pr_number(verb["rest"]))
        if undo_count and not quoted and not verb["typed"]:
            break
        subject = quoted[1] if quoted else verb["rest"]
        undo_count += 2 if verb["again"] else 1
    return without_pr_number(subject), undo_count


def _exactly_undone(commit: Commit, history: History) -> Iterator[Commit]:
    """The commits whose change to a file this one reverses exactly, most files first."""
    pairs = ((change, history.previous(change, commit)) for change in commit.changes)
    exact = [made[0] for change, made in pairs if made and made[1].before == change.after]
    by_id = {earlier.id: earlier for earlier in exact}
    return (by_id[id] for id, _ in Counter(earlier.id for earlier in exact).most_common())


def _restored(commit: Commit, history: History, reverts: dict[str, Revert]) -> list[str]:
    """The revert that this commit undoes without saying so, as a cherry-pick does."""
    made = history.previous(commit.changes[0], commit) if commit.changes and reverts else None
    if made is None or made[0].id not in reverts:
        return []
    opposite = {(change.path, change.after, change.before) for change in made[0].changes}
    done = {(change.path, change.before, change.after) for change in commit.changes}
    return [made[0].id] if opposite <= done else []
