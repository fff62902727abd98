"""The two brains that a review compares, and what became of each lesson between them."""

import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scar_tools.brain.access.denylists import lenient_terms, record_terms
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.git_tree import GitTree
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.checks.gates.cap import former_self
from scar_tools.errors import Malformed, ScarError
from scar_tools.git.changes import StagedChange
from scar_tools.git.commits import UNSHALLOW, is_shallow, merge_bases
from scar_tools.git.repository import Git, GitError
from scar_tools.privacy.denylist import Term
from scar_tools.text.signatures.model import Signature

# Each setting that bears on eligibility, and how to pick the stricter of two values.
THRESHOLDS = {
    ("promotion", "min_recurrence"): max,
    ("promotion", "min_confirmations"): max,
    ("promotion", "min_confirmers"): max,
    ("promotion", "max_refuted"): min,
    ("evidence", "same_record"): min,
}


class Sides(NamedTuple):
    """In an attached repository the commits are its own, and all three brains are the one."""

    git: Git
    bases: list[str]  # the merge base; rarely, several
    commit: str
    change: StagedChange
    base: Brain
    tip: Brain  # as the base branch has it now
    head: Brain  # under the strictest thresholds of any side
    proposed: Settings  # as the head's scar.toml has them
    base_terms: list[Term]  # of the merge base, and of the base branch as it is now

    @property
    def code(self) -> Git:
        """The same repository, from the folder of the code that the head's brain covers."""
        return Git(self.head.project.code_root)


def open_sides(project: Project, reference: str) -> Sides:
    git = whole_history(project.code_root if project.scope else project.root)
    try:
        bases, commit = merge_bases(git, reference), git.commit("HEAD")
        if commit in bases:
            problem = f"there is nothing to review: `{reference}` has every commit of HEAD"
            raise ScarError(problem, "commit on a branch, or name an earlier base")
    except ScarError as error:
        if project.unattached:
            error.add_note("`review` reads the brain's history, unless you `scar attach` this one")
        raise
    change = StagedChange(git, bases, commit)
    if project.scope:
        brain = Brain(project)
        return Sides(git, bases, commit, change, brain, brain, brain, brain.settings, [])
    head = Brain.in_git(project, commit)
    if not head.tree.files(FILE):
        raise ScarError(f"HEAD has no {FILE}, and a review reads only commits", "commit it first")
    # The base branch may have raised a threshold, or added a term, since the merge base.
    earlier = [_brain_at(head, git, c) for c in dict.fromkeys([*bases, git.commit(reference)])]
    settings = _strictest(head.settings, [brain.settings for brain in earlier])
    strict = Brain(head.project._replace(settings=settings), head.tree, head.cache)
    # The head's records are parsed first, since the gates need their text. The cache gives the
    # others' facts.
    _ = strict.record_files
    terms = [term for brain in earlier for term in committed_terms(brain, "the base's ")]
    return Sides(git, bases, commit, change, earlier[0], earlier[-1], strict, head.settings, terms)


def whole_history(folder: str) -> Git:
    git = Git(folder)
    if is_shallow(git):
        raise ScarError("this is a shallow clone, and a review needs its history", UNSHALLOW)
    return git


def committed_terms(brain: Brain, label: str = "") -> list[Term]:
    """One commit's denylist terms. Faulty lines are skipped: the change may be fixing them."""
    path = brain.layout.denylist
    terms = [term for record in brain.record_files.values() for term in record_terms(record)]
    if path not in brain.tree.files(path):
        return terms
    try:
        data = brain.tree.read(path)
    except Malformed:
        return terms
    return lenient_terms(data, label + path) + terms


def _brain_at(head: Brain, git: Git, commit: str) -> Brain:
    try:
        return Brain.in_git(head.project, commit, head.cache)
    except GitError:
        raise
    except ScarError:  # its scar.toml is broken, so the default thresholds stand in
        settings = Settings()
        settings.paths = head.settings.paths
        tree = GitTree(git, [settings.paths.brain], commit)
        return Brain(head.project._replace(settings=settings), tree, head.cache)


def _strictest(own: Settings, others: Sequence[Settings]) -> Settings:
    strict = copy.deepcopy(own)
    for (table, key), stricter in THRESHOLDS.items():
        values = [getattr(settings.tables[table], key) for settings in (own, *others)]
        setattr(strict.tables[table], key, stricter(values))
    strict.review.fail_on = tuple(code for one in (own, *others) for code in one.review.fail_on)
    return strict


class Pair(NamedTuple):
    """One lesson before and after. `lesson` is the later of the two that exists."""

    old: Lesson | None
    new: Lesson | None
    lesson: Lesson
    changes: tuple[str, ...]

    @property
    def enforced(self) -> tuple[bool, bool]:
        """Whether it is a rule in force before, and after."""
        sides = self.old, self.new
        old, new = (bool(one and one.is_rule and one.status != "retired") for one in sides)
        return old, new


def compare(base: Brain, head: Brain) -> list[Pair]:
    pairs = []
    # A file that no longer parses is a lint error, not a deletion.
    kept = {facts.id for facts in head.lesson_files.values()}
    for name, facts in head.lessons.items():
        was = former_self(facts, head, base)
        kept.add(was.id if was else name)
        if was and base.layout.lessons[was.path] == head.layout.lessons.get(was.path):
            continue
        if facts.included and was == facts:  # `skip` has changed for another lesson
            continue
        old, new = base.lesson(was.id) if was else None, head.lesson(name)
        if facts.included and old == new:  # only its evidence has changed
            continue
        pairs.append(Pair(old, new, new, tuple(_changes(old, new)) or ("changed",)))
    for name in base.lessons.keys() - kept:
        old = base.lesson(name)
        pairs.append(Pair(old, None, old, ("merged" if name in head.aliases else "deleted",)))
    return sorted(pairs, key=lambda pair: (not pair.lesson.is_rule, pair.lesson.id))


def definition(signature: Signature) -> Signature:
    """The check without its examples, which do not change what it does."""
    return signature._replace(fires_on=(), passes_on=())


def _changes(old: Lesson | None, new: Lesson) -> Iterator[str]:
    if old is None:
        yield "added"
    elif old.id != new.id:
        yield "renamed"
    if new.is_rule != bool(old and old.is_rule):
        yield "promoted" if new.is_rule else "demoted"
    if new.public != bool(old and old.public):
        yield "made-public" if new.public else "made-private"
    if old is None:
        return
    if new.status == "retired" != old.status:
        yield "retired"
        old = old._replace(status=new.status)
    unchanged = old._replace(
        id=new.id, path=new.path, is_rule=new.is_rule, visibility=new.visibility
    )
    if old.is_rule != new.is_rule:
        unchanged = unchanged._replace(override=new.override)
    if unchanged != new:
        yield "changed"
