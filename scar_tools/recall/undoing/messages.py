"""What a commit's message shows that its author knows of an earlier commit."""

import re

from scar_tools.git.log import Commit
from scar_tools.git.reverts import is_undoing

_SAYS_SO = r"(?i)\b(?:revert|undo|undid|back(?:s|ed|ing)? ?out|roll(?:s|ed|ing)?[ -]?back)"
_SAYS_FIX = r"(?i)\b(?:hot|bug)?fix"
_SAYS_REMOVAL = r"(?i)remov|drop|delet"
_PREFIX = r"^(?:\[[^\]]*\]\s*|[\w/.,-]+(?:\([^)]*\))?!?: ){1,3}"  # such as `fix(api): `
_STEM = 5
_COMMON_STEMS = """
about added addin after again befor build chang chore clean compl featu fixed fixes fixin from
imple impro merge refac remov shoul suppo tests their there updat using where which while witho
"""


def says_it_undoes(commit: Commit) -> bool:
    return is_undoing(commit) or bool(re.search(_SAYS_SO, commit.subject))


def cites(commit: Commit, id: str, subject: str) -> bool:
    """Whether its message names the earlier commit with this id, or its pull request."""
    names = [id[:7], *(rf"{number}\b" for number in re.findall(r"#\d+", subject))]
    return bool(re.search("|".join(names), commit.message))


def topics(text: str) -> set[str]:
    """Its ticket ids, and the stems of its less common words."""
    words = re.findall(rf"[^\W\d_]{{{_STEM},}}", text.lower())
    stems = {word[:_STEM] for word in words}.difference(_COMMON_STEMS.split())
    return stems.union(re.findall(r"\b[a-z]+-\d+\b|#\d+", text.lower()))


def takes_up(commit: Commit, subject: str, is_revert: bool) -> bool:
    """Whether it lands what a revert took out, or fixes or discusses what a fix was about.

    Any other subject may share the fix's words only because it is about the same code.
    A bot words each bump alike, and knows nothing of the last one.
    """
    if commit.author.endswith("[bot]"):
        return False
    earlier = topics(_without_prefix(subject))
    own = _without_prefix(commit.subject)
    if is_revert and earlier & topics(own):
        return True
    passages = re.split(r"\n[ \t]*(?:\n|[-*] )", commit.body)
    passages += [own] if re.search(_SAYS_FIX, commit.subject) else []
    return any(len(earlier & topics(passage)) > 1 for passage in passages)


def says_it_removes(commit: Commit) -> bool:
    return bool(re.match(_SAYS_REMOVAL, _without_prefix(commit.subject)))


def _without_prefix(subject: str) -> str:
    return re.sub(_PREFIX, "", subject)
