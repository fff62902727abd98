"""The lessons and records of one tree. Everything is read on first use, and cached by file."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from scar_tools.brain import journal
from scar_tools.brain.cache import Cache, Run, digest
from scar_tools.brain.formats.facts import LessonFacts, RecordFacts
from scar_tools.brain.formats.paths import DRAFTS, LOCAL_RECORDS, STATE, is_local
from scar_tools.brain.layout import Layout
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.brain.trees import Tree, WorkTree, stat_key
from scar_tools.errors import Refusal
from scar_tools.findings import ERROR, Finding
from scar_tools.git.repository import Git, may_be_sparse
from scar_tools.limits import SCANNED_BYTES
from scar_tools.text.dates import today
from scar_tools.text.ids import path_id, qualified, slug

if TYPE_CHECKING:
    from scar_tools.brain.evidence.score import Evidence
    from scar_tools.brain.formats.model import Lesson, Record
    from scar_tools.brain.lesson_evidence import LessonHistory
    from scar_tools.brain.reader import Reader

T = TypeVar("T")


class Brain:
    """A snapshot: make a new one to see later edits, other than those of its own Writer."""

    def __init__(
        self, project: Project, tree: Tree | None = None, cache: Cache | None = None
    ) -> None:
        self.project = project
        self.settings = project.settings
        self.tree = tree or WorkTree(project)
        self.cache = cache or Cache(project.root)
        self._once: dict[object, Any] = {}
        self.as_read: dict[str, bytes] = {}  # what each parsed file held, for the Writer to compare
        if self.tree.kind == "work":
            journal.recover(project)

    @classmethod
    def in_git(cls, project: Project, commit: str = "", cache: Cache | None = None) -> "Brain":
        """The brain of the index or, given one, of a commit, under that tree's own settings."""
        from scar_tools.brain.git_tree import GitTree

        git = Git(project.root)
        tree = GitTree(git, _brain_paths(project.settings), commit)
        if tree.files(FILE) and (data := tree.read(FILE)) != project.settings.data:
            listed, project = (
                _brain_paths(project.settings),
                project.with_settings(Settings(data)),
            )
            if _brain_paths(project.settings) != listed:
                tree = GitTree(git, _brain_paths(project.settings), commit)
        return cls(project, tree, cache)

    @classmethod
    def to_read(cls, project: Project) -> "Brain":
        """The brain of the working copy or, if a sparse checkout leaves it out, of the index."""
        if may_be_sparse(project.root):
            from scar_tools.git.worktree import is_sparse

            git = Git(project.root)
            if is_sparse(git, git.prefix + project.settings.paths.brain):
                return cls.in_git(project)
        return cls(project)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.tree, self.settings)

    @cached_property
    def reader(self) -> "Reader":
        from scar_tools.brain.reader import Reader

        return Reader(self.layout, self.settings, self.as_read)

    @cached_property
    def history(self) -> "LessonHistory":
        from scar_tools.brain.lesson_evidence import LessonHistory

        return LessonHistory(self)

    def read(self, path: str, limit: int = SCANNED_BYTES) -> bytes:
        """`tree.read`, which need not ask git again for a file that has been parsed."""
        data = None if self.tree.kind == "work" else self.as_read.get(path)
        return self.tree.read(path, limit) if data is None or len(data) > limit else data

    def each(
        self,
        name: str,
        context: Any,
        keys: Mapping[str, Any],
        compute: Callable[[str], T],
        run: Run[T] = map,
    ) -> dict[str, T]:
        """`compute(key)` for each key, cached on disk under `name` and `compute`'s module.

        A commit reads the index's cache, and does not write to it.
        """
        name = _cache_name(name, compute) + ("-work" if self.tree.kind == "work" else "-git")
        context = context, self.tree.filters
        return self.cache.each(name, context, keys, compute, run, save=self.tree.kind != "commit")

    @cached_property
    def fingerprint(self) -> int:
        """Changes with any lesson, record, outcome or setting, and with the day."""
        files = self.layout.lessons, self.layout.records, self.layout.outcome_folders
        return digest((files, self.settings.data, today(), self.tree.filters))

    def derived(self, name: str, compute: Callable[[], T], context: Any = None) -> T:
        """`compute()`, cached on disk until the fingerprint or `context` changes."""
        if self.tree.kind == "commit":
            return compute()
        name = f"{_cache_name(name, compute)}-{self.tree.kind}"
        return self.cache.value(name, (self.fingerprint, context), compute)

    def once(self, compute: Callable[["Brain"], T]) -> T:
        """`compute(self)`, kept in memory until a file of this snapshot is written."""
        if compute not in self._once:
            self._once[compute] = compute(self)
        value: T = self._once[compute]
        return value

    @cached_property
    def lesson_files(self) -> dict[str, LessonFacts]:
        """By path: every lesson and rule file, even one that is unreadable or repeats an id."""
        rows = self.each(
            "lessons",
            (self.settings.categories, self.layout.brain),
            self.layout.lessons,
            lambda path: tuple(self.reader.lesson(path)[1]),
            self._parsed,
        )
        return {path: LessonFacts._make(rows[path]) for path in sorted(rows)}

    @cached_property
    def record_files(self) -> dict[str, RecordFacts]:
        rows = self.each(
            "records",
            None,
            self.layout.records,
            lambda path: tuple(self.reader.record(path)[1]),
            lambda compute, paths: self.reader.with_records(compute, paths),
        )
        return {path: RecordFacts._make(rows[path]) for path in sorted(rows)}

    @cached_property
    def lessons(self) -> dict[str, LessonFacts]:
        """By id: the lessons and rules that could be read.

        Of two with one id, a rule wins, and a local draft loses, even to another's former id.
        """
        found: dict[str, LessonFacts] = {}
        drafts = []
        for facts in self.lesson_files.values():
            if facts.readable and is_local(facts.path):
                drafts.append(facts)
            elif facts.readable and (facts.is_rule or facts.id not in found):
                found[facts.id] = facts
        former = {alias for facts in found.values() for alias in facts.aliases} if drafts else ()
        for facts in drafts:
            if facts.id not in former:
                found.setdefault(facts.id, facts)
        return found

    @property
    def own_lessons(self) -> dict[str, LessonFacts]:
        """Those of `lessons` that are not from an included brain."""
        return {name: facts for name, facts in self.lessons.items() if "/" not in name}

    @cached_property
    def signed(self) -> dict[str, LessonFacts]:
        """Those of `lessons` that have a signature. It is cached, so a hook loads no others."""

        def compute() -> list[tuple[Any, ...]]:
            return [facts[:] for facts in self.lessons.values() if facts.has_signature]

        if self.tree.kind == "work" and "lessons" not in vars(self):
            context = self.layout.lessons, self.settings.categories, self.layout.brain
            rows = self.cache.value("brain.signed", context, compute)
        else:
            rows = compute()
        return {facts.id: facts for facts in map(LessonFacts._make, rows)}

    @cached_property
    def records(self) -> dict[str, RecordFacts]:
        return {facts.id: facts for facts in self.record_files.values() if facts.readable}

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The present id, by alias. An alias that is also a lesson's id is ignored."""
        found: dict[str, str] = {}
        for facts in self.lessons.values():
            for alias in facts.aliases:
                if alias not in self.lessons:
                    found.setdefault(alias, facts.id)
        return found

    @cached_property
    def _supporters(self) -> dict[str, dict[str, RecordFacts]]:
        """The records that name a lesson under `supports`, by the name that they use."""
        found: dict[str, dict[str, RecordFacts]] = {}
        for record in self.records.values():
            for name in record.supports:
                found.setdefault(name, {})[record.id] = record
        return found

    def cited(self, lesson: "Lesson | LessonFacts") -> tuple[str, ...]:
        """The ids in a lesson's `records`, and of the records that name it under `supports`.

        A record counts within its scope, and for a committed lesson once it is committed too.
        """
        if not self._supporters:
            return lesson.records
        former = (name for name in lesson.aliases if self.aliases.get(name) == lesson.id)
        more = sorted(
            record.id
            for name in (lesson.id, *former)
            for record in self._supporters.get(name, {}).values()
            if lesson.scope in ("", record.scope)
            and (is_local(lesson.path) or not is_local(record.path))
        )
        return tuple(dict.fromkeys((*lesson.records, *more)))

    def unreadable(self) -> list[Finding]:
        """A finding for each lesson file that is not in `lessons`. Callers should report them."""
        return [
            Finding(*facts.problems[0])
            if not facts.readable
            else Finding(path, 1, "lint.duplicate-id", ERROR, "repeats an id", "rename the file")
            for path, facts in self.lesson_files.items()
            if self.lessons.get(facts.id) is not facts
        ]

    def resolve(self, reference: str) -> str | None:
        """The present id of a lesson or rule that is named by id, alias, file name or path.

        An included one needs its brain's name only if another lesson has the rest of its id.
        """
        if reference in self.lessons:
            return reference
        name, folder = path_id(reference), reference.rpartition("/")[0]
        _, is_path, below = f"/{folder}".partition(f"/{self.layout.copy_of('')}")
        brain = slug(below.partition("/")[0] if is_path else folder)
        if brain in self.settings.includes:
            return self._present(qualified(brain, name))
        if (own := self._present(name)) or folder:
            return own
        found = [self._present(qualified(brain, name)) for brain in self.settings.includes]
        return next(filter(None, found)) if len(found) - found.count(None) == 1 else None

    def _present(self, name: str) -> str | None:
        return name if name in self.lessons else self.aliases.get(name)

    def lesson(self, reference: str) -> "Lesson":
        """A whole lesson, of any scope. For one that a user names, use `Audience.lesson`."""
        found = self.resolve(reference)
        if found and (lesson := self.reader.lesson(self.lessons[found].path)[0]):
            return lesson
        raise Refusal(f"no lesson or rule `{reference}`")

    def record(self, reference: str) -> "Record":
        facts = self.records.get(path_id(reference))
        if facts and (record := self.reader.record(facts.path)[0]):
            return record
        raise Refusal(f"no record `{reference}`")

    def all_lessons(self) -> "list[Lesson]":
        """Every lesson and rule in full, by id. This parses them all; `map_lessons` need not."""
        read = (self.reader.lesson(self.lessons[name].path)[0] for name in sorted(self.lessons))
        return [lesson for lesson in read if lesson]

    def map_lessons(
        self, name: str, compute: "Callable[[Lesson], T]", ids: Iterable[str] | None = None
    ) -> dict[str, T]:
        """`compute(lesson)` by id, cached on disk until that lesson's file changes."""
        paths = [self.lessons[found].path for found in (self.lessons if ids is None else ids)]
        keys = {path: self.layout.lessons[path] for path in paths}
        name, context = _cache_name(name, compute), self.settings.categories
        rows = self.each(name, context, keys, lambda p: compute(self.lesson(p)), self._parsed)
        return {self.lesson_files[path].id: rows[path] for path in paths}

    def _parsed(self, compute: Callable[[str], T], paths: list[str]) -> Iterable[T]:
        return self.reader.with_lessons(compute, paths)  # a warm cache needs no reader

    def evidence(self, lesson_id: str) -> "Evidence":
        return self.history.evidence(self.lessons[lesson_id])

    @property
    def all_evidence(self) -> dict[str, "Evidence"]:
        """Every lesson's evidence, for ranking and lists. A gate asks `evidence` instead, since an
        outcome that was edited in place is only seen here the next day."""
        return self.once(_all_evidence)

    def note_written(self, path: str) -> None:
        """Take in one new or changed file. A lesson or record costs no rereading of the others."""
        self.as_read.pop(path, None)
        top = self.layout.brain
        if path.startswith(f"{top}/outcomes/"):
            self.layout.forget("outcomes")
            self._forget("fingerprint", "history")
            return
        is_record = path.startswith((f"{top}/records/", f"{LOCAL_RECORDS}/"))
        if not (is_record or path.startswith((f"{top}/lessons/", f"{top}/rules/", f"{DRAFTS}/"))):
            self._forget_files()
            return
        key = stat_key(os.stat(self.project.location(path)), time.time_ns())
        self.reader.forget(path)
        self._forget("fingerprint", "signed")
        if is_record:
            earlier = self.record_files.get(path)
            record = self.record_files[path] = self.reader.record(path)[1]
            self.records[record.id], self.layout.records[path] = record, key
            if record.supports or (earlier and earlier.supports):
                self._forget("_supporters")
            return
        lesson = self.lesson_files[path] = self.reader.lesson(path)[1]
        self.layout.lessons[path] = key
        if is_local(path):
            self._forget("lessons", "aliases")
        else:
            self.lessons[lesson.id] = lesson
        if lesson.aliases:
            self._forget("aliases")

    def note_removed(self, path: str) -> None:
        """Forget one file. A lesson costs no rereading of the others."""
        self.as_read.pop(path, None)
        if "lessons" not in vars(self) or path not in self.lesson_files:
            self._forget_files()
            return
        gone = self.lesson_files.pop(path)
        del self.layout.lessons[path]
        self.lessons.pop(gone.id, None)
        if len(self.lessons) != len(self.lesson_files):  # it may have hidden another of its id
            self._forget("lessons")
        self.reader.forget(path)
        self.layout.forget("lessons", "rules")
        self._forget("fingerprint", "signed", "aliases")

    def reload(self) -> None:
        """Forget all that was read from the working copy."""
        self.as_read.clear()
        self._forget_files()

    def _forget_files(self) -> None:
        self._forget(*(n for n, value in vars(Brain).items() if isinstance(value, cached_property)))

    def _forget(self, *properties: str) -> None:
        self._once.clear()
        for name in properties:
            vars(self).pop(name, None)


def _all_evidence(brain: Brain) -> dict[str, "Evidence"]:
    return brain.history.all_evidence()


def _cache_name(name: str, compute: Callable[..., object]) -> str:
    """`name` after the module that computes the value, so that two modules' names cannot clash."""
    return f"{compute.__module__.removeprefix('scar_tools.')}.{name}"


def _brain_paths(settings: Settings) -> tuple[str, ...]:
    return FILE, STATE, settings.paths.brain, settings.paths.pages, settings.paths.site_config
