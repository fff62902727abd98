"""Inbox items that came from a commit: their diffs, their printed keys and their fixed wording."""

import re

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import (
    HEADING,
    FixExtract,
    change_section,
    commit_incident,
    read_changes,
)
from scar_tools.capture.inbox.fingerprints import KEY_PREFIX
from scar_tools.capture.inbox.items import Item
from scar_tools.errors import ScarError
from scar_tools.git.repository import Git
from scar_tools.text.ids import slug

# What Scar itself writes into an item or its record, which says nothing about the failure.
_BOILERPLATE = (
    r"(?m)^- (?:Commit|Reverts|Fixes): .*|^- Files:(?:\n  - .*)*|^Stated reason:$|^Command: .*"
    r"|^The message says no more\.$|^Feedback on the lesson .*|^Reproduced:"
    r"|^(?i:revert(?:ed|s)?|back out|(?:hot|bug ?)?fix(?:e[sd])?)\b(?:\([^)\n]*\))?"
    r"|^(?:`.*`|A command) exited with -?\d+|^Tests failed:|(?: and \d+ more)? failed(?=: |$)"
    r"|\bAssertionError\b"
)


def without_boilerplate(text: str) -> str:
    return re.sub(_BOILERPLATE, "", words_of(text))


def words_of(text: str) -> str:
    """Return a sighting's text without its diff."""
    return text.partition(f"\n\n{HEADING}\n\n```")[0]


def printed_key(item: Item) -> str:
    return KEY_PREFIX + item.key if item.latest.value("commit") else item.key


def incidents_of(item: Item) -> set[str]:
    """Return the names of the item's incident, as `incidents` gives them for a record."""
    seen = item.latest
    fixes = (identity for change in read_changes(seen.text) for identity in change.identities)
    return {slug(seen.value("incident")), commit_incident(seen.value("commit")), *fixes} - {""}


def change_of(brain: Brain, item: Item) -> FixExtract | None:
    """Return the diff that the item keeps, or else its commit's, if git can still give it."""
    seen = item.latest
    if not re.fullmatch("[0-9a-f]{40,64}", commit := seen.value("commit")):
        return None
    if kept := read_changes(seen.text[len(words_of(seen.text)) :]):
        return kept[0]
    from scar_tools.brain.writing.fix_records import read_fixes

    # A shared file is anyone's to write, so it cannot send Scar to another folder.
    folder = (seen.local and seen.value("repository")) or brain.project.code_root
    try:
        return read_fixes(brain.project, Git(folder), [commit]).get(commit)
    except (ScarError, OSError):
        return None


def with_change(brain: Brain, item: Item) -> Item:
    """Return the item with its commit's diff in its text, whether or not it keeps one."""
    if not (change := change_of(brain, item)):
        return item
    old, (first, *others) = item.latest, item.parts
    new = old._replace(text=f"{words_of(old.text)}\n\n{change_section(change)}")
    return item._replace(
        sightings=[new if seen is old else seen for seen in item.sightings],
        parts=[first._replace(sightings=[*first.sightings[:-1], new]), *others],
    )
