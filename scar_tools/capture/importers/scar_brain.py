"""Reading another Scar brain: its lessons, records, votes, and the names that they hold."""

import os
from collections.abc import Iterator
from functools import cached_property

from scar_tools.brain.access.denylists import LOCAL_LIST, lenient_terms
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import Cache
from scar_tools.brain.evidence.votes import Outcome
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.formats.paths import LOCAL
from scar_tools.brain.lesson_evidence import read_outcomes
from scar_tools.brain.private_state import checkout_of
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE, read_settings
from scar_tools.capture.importers.entry import Entry, Found, Skip
from scar_tools.capture.importers.source_files import File
from scar_tools.errors import ScarError
from scar_tools.findings import Finding
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.scanner import TERMS, Scanner
from scar_tools.text.ids import path_id

NAME = "brain"
# What a lesson is only in its own brain. Its records are cited again under their new ids.
_NOT_CARRIED = """
    path is_rule visibility shared records confidence aliases private_aliases source imported
    override
"""


def brain_at(target: str, ours: Project) -> "OtherBrain | None":
    """The brain whose root or folder `target` is, unless that is this one."""
    folder = os.path.realpath(target)
    for root in (folder, os.path.dirname(folder)):
        if root != ours.root and os.path.isfile(os.path.join(root, FILE)):
            try:
                other = OtherBrain(root)
            except ScarError as error:
                raise ScarError(f"cannot import {target}: {error}") from None
            return other if folder in (root, other.folders[0]) else None
    return None


class _NoCache(Cache):
    def file(self, name: str) -> None:
        return None


class OtherBrain:
    """Its working copy, with this machine's drafts. Nothing is written there, not even a cache."""

    def __init__(self, root: str) -> None:
        checkout, settings = checkout_of(root), read_settings(root)
        homes = checkout.noted()["homes"] if checkout else []
        local = next(filter(os.path.isdir, homes), os.path.join(root, LOCAL))
        self._brain = Brain(Project(root, settings, local, root), cache=_NoCache(root))
        paths = settings.paths
        self.folders = [os.path.realpath(os.path.join(root, p)) for p in (paths.brain, paths.out)]

    @cached_property
    def _models(self) -> dict[str, Lesson | Record | Skip]:
        """By path. The lessons that it includes are not its own."""
        layout, reader = self._brain.layout, self._brain.reader
        own = (path for path in sorted(layout.lessons) if not layout.included(path))
        found: dict[str, Lesson | Record | Skip] = {}
        for paths, read in ((sorted(layout.records), reader.record), (own, reader.lesson)):
            for model, facts in (read(path) for path in paths):
                found[facts.path] = model or Skip("", Finding(*facts.problems[0]).problem)
        return found

    def entries(self) -> Iterator[tuple[File, Found]]:
        for path, model in self._models.items():
            yield File(path, self._brain.project.location(path)), _entry(model)

    def has_imported(self, path: str) -> bool:
        """Whether a file of its repository is in it already."""
        return any(path.split("/", n)[-1] in self._sources for n in range(path.count("/") + 1))

    @cached_property
    def _sources(self) -> set[str]:
        return {model.source for model in self._models.values() if not isinstance(model, Skip)}

    def records_of(self, path: str) -> list[str]:
        """The paths of the records that a lesson cites, or that name it under `supports`."""
        lesson = self._models[path]
        cited = (*lesson.records, lesson.id, *lesson.aliases) if isinstance(lesson, Lesson) else ()
        return list(dict.fromkeys(found for name in cited for found in self._cited.get(name, ())))

    @cached_property
    def _cited(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path, record in self._models.items():
            for name in (record.id, *record.supports) if isinstance(record, Record) else ():
                found.setdefault(name, []).append(path)
        return found

    def votes_on(self, path: str) -> list[Outcome]:
        lesson, layout = self._models[path], self._brain.layout
        names = (lesson.id, *lesson.aliases) if isinstance(lesson, Lesson) else ()
        folders = (folder for name in names for folder in self._brain.history.folders.get(name, ()))
        files = [file for folder in folders for file in layout.outcomes[folder]]
        return read_outcomes(layout.tree, files, layout.brain)[0]

    def terms(self) -> list[Term]:
        """The terms of its denylists that its lessons, records or votes hold."""
        brain, layout = self._brain, self._brain.layout
        lists = (path for path in (layout.denylist, LOCAL_LIST) if brain.tree.files(path))
        terms = [term for path in lists for term in lenient_terms(brain.tree.read(path), path)]
        paths = [*self._models, *layout.folder("outcomes")] if terms else []
        scanner = Scanner(terms)
        texts = (f"{path_id(path)}\n{brain.reader.salvaged(path)}" for path in paths)
        found = {leak.detail for text in texts for leak in scanner.scan(text, TERMS)}
        return [term for term in terms if term.origin in found]


def _entry(model: Lesson | Record | Skip) -> Found:
    if isinstance(model, Skip):
        return model
    if isinstance(model, Record):
        name = model.id.removeprefix(f"{model.date}-")
        return Entry("", record=model._replace(id=name, path="", imported="", supports=()))
    if model.status == "retired":
        return Skip("", "is retired there")
    defaults = Lesson("", "")
    return Entry("", model._replace(**{k: getattr(defaults, k) for k in _NOT_CARRIED.split()}))
