"""What a commit or a tag says besides its files: its message, and who made it."""

import os
import re
from typing import NamedTuple

from scar_tools.git.repository import Git

_SCISSORS = b" ------------------------ >8 ------------------------"
_AUTOMATIC_MARKS = rb"(?m)^([#;@!$%^&|:])\r?$"
_SIGNATURE = re.compile(rb"(?s)-----BEGIN ([A-Z ]+)-----.*?-----END \1-----")


class Described(NamedTuple):
    message: bytes  # with that of a signed tag which the commit merges
    people: dict[str, bytes]  # the name and address of the author, committer or tagger
    target: str  # of a tag


def described(git: Git, oid: str) -> Described:
    """The parts of a commit or a tag as they are stored, with no mailmap applied."""
    header, _, message = (git.blob(oid) or b"").partition(b"\n\n")
    fields = [field.partition(b" ") for field in re.split(rb"\n(?! )", header)]
    people, target = {}, ""
    for key, _, value in fields:
        if key in (b"author", b"committer", b"tagger"):
            people[key.decode()] = value.rpartition(b">")[0] + b">"
        elif key == b"object":
            target = value.decode()
        elif key in (b"mergetag", b"tag"):
            message += b"\n\n" + _SIGNATURE.sub(b"", value)
    return Described(message, people, target)


def object_type(git: Git, reference: str) -> tuple[str, str]:
    """The id that `reference` names, and one of commit, tag, tree and blob."""
    oid = git.text("rev-parse", "--verify", "--end-of-options", reference)
    return oid, git.text("cat-file", "-t", oid)


def all_refs(git: Git) -> list[tuple[str, str, str]]:
    """The name, object id and object type of each ref."""
    rows = git.text("for-each-ref", "--format=%(refname) %(objectname) %(objecttype)").split("\n")
    return [(name, oid, kind) for name, oid, kind in (row.split(" ") for row in rows if row)]


def read_as_stored(git: Git) -> None:
    """Make `git` ignore `git replace`, as a push does."""
    git.close()
    git.env["GIT_NO_REPLACE_OBJECTS"] = "1"


def next_people(git: Git) -> dict[str, bytes]:
    """The author and committer of a commit made now, less any that git does not know."""
    roles = ("author", "committer")
    known = {role: git.run("var", f"GIT_{role.upper()}_IDENT", ok=(0, 128)) for role in roles}
    return {role: who.rpartition(b">")[0] + b">" for role, who in known.items() if who}


def kept_part(git: Git, message: bytes) -> bytes:
    """A commit-msg hook's input, with blank lines for those that git is sure to strip.

    A hook is not told the cleanup mode, which a flag can set, so git's template is read for it.
    """
    if os.environ.get("GIT_EDITOR") == ":":  # how git says that there was no editor, so no template
        return message
    mark = _comment_mark(git, message)
    if not mark:
        return message
    bare = re.compile(rb"(?m)^%s\r?$" % re.escape(mark))
    above, *below = re.split(rb"(?m)^%s\r?\n" % re.escape(mark + _SCISSORS), message, maxsplit=1)
    # In scissors mode git's status is below the line. Under --verbose alone, it is above.
    scissors_mode = below and bare.search(below[0]) and not bare.search(above)
    if scissors_mode and not below[0].startswith(mark):  # the writer pasted that line
        above, scissors_mode = message, False
    mode = git.config("commit.cleanup") or "default"
    if scissors_mode or mode not in ("default", "strip") or b"' will be kept; " in above:
        return above
    return b"\n".join(b"" if line.startswith(mark) else line for line in above.split(b"\n"))


def _comment_mark(git: Git, message: bytes) -> bytes:
    """What starts a comment in this message; empty if that is not known."""
    names = r"^core\.comment(char|string)$"
    if re.search(r"(?im) auto$", git.text("config", "--get-regexp", names, ok=(0, 1))):
        # git chose one that starts no line of the message, and its template has it on a line alone.
        alone = re.findall(_AUTOMATIC_MARKS, message)
        return alone[-1] if alone else b""
    return git.run("stripspace", "--comment-lines", input=b"\n").rstrip(b"\n")
