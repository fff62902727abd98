"""Gathering the denylist from every place that a term can be written."""

import contextlib
import os
import re

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.facts import RecordFacts
from scar_tools.brain.formats.paths import LOCAL, LOCAL_RECORDS, is_local
from scar_tools.brain.git_tree import GitTree
from scar_tools.brain.private_state import (
    alike_homes,
    had_denylist,
    make_state_folder,
    remember_denylist,
)
from scar_tools.brain.project import Project
from scar_tools.errors import Malformed, ScarError
from scar_tools.files import below, write_atomically
from scar_tools.git.repository import Git, find_top
from scar_tools.limits import DENYLIST_BYTES, TooLarge, read_within
from scar_tools.privacy.denylist import Term, parse_denylist, with_names
from scar_tools.text.decode import as_saved, decode, decode_lossy
from scar_tools.text.ids import scope_name

VARIABLE = "SCAR_DENYLIST"
LOCAL_LIST = f"{LOCAL}/denylist.txt"
_NAMED = f"{LOCAL}/named-denylists.txt"


def denylist_files(project: Project) -> dict[str, str]:
    """The path of each possible denylist file, by the name that findings give it."""
    names = (f"{project.settings.paths.brain}/denylist.txt", LOCAL_LIST)
    files = {name: project.location(name) for name in names}
    # Behind a link, or tracked, a list at the former place is not moved.
    if (former := os.path.normpath(os.path.join(project.root, LOCAL_LIST))) != files[LOCAL_LIST]:
        files[f"./{LOCAL_LIST}"] = former
    for home in alike_homes(project.local):
        files[f"../{os.path.basename(home)}/denylist.txt"] = os.path.join(home, "denylist.txt")
    named = _named_now()
    if named:
        files[f"${VARIABLE}"] = named
    earlier = (path for path in _remembered(project) if path != named)
    return files | {f"${VARIABLE} ({number})": path for number, path in enumerate(earlier, 1)}


def _named_now() -> str:
    named = os.environ.get(VARIABLE)
    return os.path.abspath(os.path.expanduser(named)) if named else ""


def _remembered(project: Project) -> list[str]:
    """The files that the variable has named. A git client may be started without it."""
    data = _on_disk(_NAMED, project.location(_NAMED)) or b""
    return list(filter(None, map(str.strip, as_saved(data, any_bytes=True).text.splitlines())))


def _require_named(project: Project) -> None:
    """Refuse if a named list has gone, unless the variable names another in its place."""
    named, known = _named_now(), _remembered(project)
    present = list(filter(os.path.isfile, known))
    if named and not os.path.exists(named):
        raise ScarError(f"{VARIABLE} names a file that does not exist", "correct it, or unset it")
    if not named and present != known:
        raise ScarError(
            f"a denylist that {VARIABLE} named has gone, so its names cannot be looked for",
            f"put it back, name its new place, or take it out of {project.location(_NAMED)}",
        )
    # A workflow writes its list anew for each job, and deletes it.
    is_for_a_job = (job := os.environ.get("RUNNER_TEMP")) and below(named, job) is not None
    if os.path.isfile(named) and named not in known and not is_for_a_job:
        with contextlib.suppress(ScarError):  # the home is read-only
            make_state_folder(project.local)
            lines = "".join(f"{path}\n" for path in (*present, named))
            write_atomically(project.location(_NAMED), os.fsencode(lines))
    if (data := _on_disk(_NAMED, project.location(_NAMED))) is not None or not named:
        _refuse_if_gone(project, "named", _NAMED, data)


def gather_terms(brain: Brain) -> list[Term]:
    """All denylist terms. Raises ScarError for a missing or unreadable list, to fail closed."""
    own = brain.layout.denylist
    _require_named(brain.project)
    lists = {name: _on_disk(name, path) for name, path in denylist_files(brain.project).items()}
    in_git = _in_git(brain)
    present = lists[own] is not None or (in_git and brain.tree.kind != "work")
    if not present and not brain.settings.public_repository:
        raise ScarError(_why_missing(brain, bool(in_git)))
    texts = [(name, data) for name, data in lists.items() if data]
    label = f"the {'committed' if brain.tree.kind == 'commit' else 'staged'} {own}"
    texts += [(label, data) for data in in_git if data != lists[own]]
    terms = [term for name, data in texts for term in _parsed(name, data)]
    records = list(brain.record_files.values())
    if brain.tree.kind != "work" and os.path.isdir(brain.project.location(LOCAL_RECORDS)):
        on_disk = Brain(brain.project, cache=brain.cache).record_files
        records += (facts for path, facts in on_disk.items() if is_local(path))
    terms += [term for record in records if record.private_terms for term in record_terms(record)]
    _refuse_if_gone(brain.project, "local", LOCAL_LIST, lists[LOCAL_LIST])
    # A public repository may keep an ignored list in the brain, or move its terms to another.
    if brain.settings.public_repository and not in_git and (lists[own] is not None or not terms):
        _refuse_if_gone(brain.project, "ignored", own, lists[own])
    first = {term._replace(origin=""): term for term in reversed(terms)}
    return list(reversed(first.values()))


def _refuse_if_gone(project: Project, kind: str, name: str, data: bytes | None) -> None:
    """git cannot say that an untracked list was deleted, so each is remembered until emptied."""
    if data is not None:
        has_terms = bool(re.search(r"(?m)^\s*[^\s#]", decode_lossy(data)))
        remember_denylist(project.root, project.local, has_terms, kind)
    elif had_denylist(project.root, project.local, kind):
        raise ScarError(
            f"the denylist {project.location(name)} has gone, so its names cannot be looked for",
            "put it back or, if you meant to drop it, create it as an empty file",
        )


def readable_terms(brain: Brain) -> list[Term]:
    """The terms that can still be read when `gather_terms` fails. For masking only."""
    lists: list[bytes] = []
    for name, path in denylist_files(brain.project).items():
        with contextlib.suppress(ScarError):
            lists.append(_on_disk(name, path) or b"")
    with contextlib.suppress(ScarError):
        lists += _in_git(brain)
    terms = [term for data in lists for term in lenient_terms(data)]
    return terms + [term for record in brain.record_files.values() for term in record_terms(record)]


def lenient_terms(data: bytes, name: str = "") -> list[Term]:
    """Return the terms of a list in any likely encoding, skipping invalid lines."""
    from scar_tools.privacy.extraction import possible_texts

    found = (term for text in possible_texts(data) for term in parse_denylist(text, name)[0])
    return list(dict.fromkeys(found))


def record_terms(record: RecordFacts) -> list[Term]:
    # A record's file name is private, so the origin gives its date instead.
    origin = f"`private_terms` of a record{' of ' + record.date if record.date else ''}"
    terms = (Term(text, False, record.scope, origin, implied=True) for text in record.private_terms)
    return [name for term in terms for name in with_names(term)]


def foreign_terms(terms: list[Term], scope: str) -> list[Term]:
    """The terms that a repository of `scope` may not use.

    Its own are those of its scope, and an unscoped one that is the scope's name. Only a line of
    a denylist also allows a name that is listed elsewhere.
    """
    own = {term for term in terms if (term.scope or scope_name(term.text)) == scope}
    listed = {term.text.casefold() for term in own if not term.implied}
    return [term for term in terms if term not in own and term.text.casefold() not in listed]


def _on_disk(name: str, path: str) -> bytes | None:
    try:
        return read_within(path, DENYLIST_BYTES, f"the denylist {name}")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise ScarError(f"could not read the denylist {name}: {error.strerror}") from None


def _in_git(brain: Brain) -> list[bytes]:
    path = brain.layout.denylist
    if isinstance(brain.tree, GitTree):
        try:
            return [brain.tree.read(path, DENYLIST_BYTES)] if path in brain.tree.files(path) else []
        except Malformed as error:
            raise ScarError(f"{path} {error.problem}", error.fix) from None
    if find_top(brain.project.root) is None:
        return []
    git = Git(brain.project.root)
    staged = (e for e in git.staged([git.prefix + path], conflicts=True) if e.mode != "160000")
    found = [git.blob(entry.oid, DENYLIST_BYTES) for entry in staged]
    if None in found:
        raise TooLarge(f"the staged {path}", DENYLIST_BYTES)
    return [data or b"" for data in found]


def _why_missing(brain: Brain, staged: bool) -> str:
    path, folder = brain.layout.denylist, brain.layout.brain
    if not staged:
        return f"{path} is missing, so the leak gate cannot run; create it, even empty"
    if Git(brain.project.root).config("core.sparseCheckout") == "true":
        return f"this sparse checkout leaves out {folder}/; run `git sparse-checkout add {folder}`"
    return f"{path} is missing, so the leak gate cannot run; `git restore {path}` brings it back"


def _parsed(name: str, data: bytes) -> list[Term]:
    terms, problems = parse_denylist(decode(data, name), name)
    if problems:
        raise ScarError("\n".join(f"{name}:{line}: {message}" for line, message in problems))
    return [term._replace(scope=scope_name(term.scope)) if term.scope else term for term in terms]
