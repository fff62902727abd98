"""Sorting a brain's files into lessons, records, sightings and outcomes."""

from functools import cached_property

from scar_tools.brain.cache import digest
from scar_tools.brain.formats.paths import DRAFTS, LOCAL_RECORDS
from scar_tools.brain.settings.load import Settings
from scar_tools.brain.trees import Key, Tree, WorkTree

FOLDERS = ("records", "lessons", "rules", "inbox", "outcomes")
CHECKSUMS = "checksums.txt"  # in each included brain's folder
_TOOL_FILES = (".gitkeep", ".keep", ".gitignore", ".gitattributes", ".npmignore")
_LITTER = (*_TOOL_FILES, ".ds_store", "thumbs.db", "desktop.ini", "4913")  # 4913 is Vim's probe


def is_litter(path: str) -> bool:
    """Whether git, the system or an editor left this file, rather than a person."""
    name = path.rpartition("/")[2].lower()
    return (
        name in _LITTER
        or name.startswith((".#", "._", ".~lock."))
        or name.endswith(("~", ".scar-tmp", ".kate-swp"))
        or (name[0] == name[-1] == "#")
        or name[-4:-1] == ".sw"
    )


def _markdown(files: dict[str, Key]) -> dict[str, Key]:
    return {
        path: key
        for path, key in files.items()
        if path[-3:].lower() == ".md" and not ("/." in path and is_litter(path))
    }


def _by_folder(files: dict[str, Key]) -> dict[str, dict[str, Key]]:
    grouped: dict[str, dict[str, Key]] = {}
    for path, key in files.items():
        grouped.setdefault(path.rpartition("/")[0], {})[path] = key
    return grouped


class Layout:
    """The files of each layer of one tree, by path. Each folder is listed on first use."""

    def __init__(self, tree: Tree, settings: Settings) -> None:
        self.tree = tree
        self.brain = settings.paths.brain
        self.denylist = f"{self.brain}/denylist.txt"
        self._includes = settings.includes
        self._listed: dict[str, dict[str, Key]] = {}

    def folder(self, name: str) -> dict[str, Key]:
        """Every file under one of FOLDERS or `included`, even those that Scar does not read."""
        if name not in self._listed:
            self._listed[name] = self.tree.files(f"{self.brain}/{name}")
        return self._listed[name]

    @cached_property
    def others(self) -> dict[str, Key]:
        """Every file of the brain that is under none of those folders."""
        return self.tree.files(self.brain, skip=(*FOLDERS, "included"))

    @cached_property
    def lessons(self) -> dict[str, Key]:
        """Rules, lessons, included ones and, in the working copy, local drafts."""
        drafts = self.tree.files(DRAFTS) if self.tree.kind == "work" else {}
        return _markdown(self.folder("rules") | self.folder("lessons") | self._copies() | drafts)

    def _copies(self) -> dict[str, Key]:
        """How an included lesson is read depends on `skip`, so that is part of its key."""
        found: dict[str, Key] = {}
        for name, include in self._includes.items():
            folders = tuple(f"{self.copy_of(name)}/{layer}/" for layer in ("rules", "lessons"))
            files = {p: key for p, key in self.folder("included").items() if p.startswith(folders)}
            skipped = include.skip and digest(sorted(include.skip))
            found |= {path: f"{key}-{skipped}" for path, key in files.items()} if skipped else files
        return found

    def copy_of(self, name: str) -> str:
        """The folder of an included brain."""
        return f"{self.brain}/included/{name}"

    def included(self, path: str) -> str:
        """The name of the included brain whose folder a path is in, if any."""
        below = path.removeprefix(self.copy_of(""))
        return "" if below == path else below.partition("/")[0]

    @cached_property
    def records(self) -> dict[str, Key]:
        """In the working copy, also those that a public repository has not published."""
        local = self.tree.files(LOCAL_RECORDS) if self.tree.kind == "work" else {}
        return _markdown(self.folder("records") | local)

    @cached_property
    def inbox(self) -> dict[str, Key]:
        """The shared sightings, each directly in the folder of its key."""
        depth = self.brain.count("/") + 3
        return {
            p: key for p, key in _markdown(self.folder("inbox")).items() if p.count("/") == depth
        }

    @cached_property
    def outcomes(self) -> dict[str, dict[str, Key]]:
        """Every file under `outcomes/`, even one that is no outcome, by its folder."""
        return _by_folder(self.folder("outcomes"))

    def outcomes_under(self, folder: str) -> dict[str, dict[str, Key]]:
        """That part of `outcomes`, without listing the rest."""
        return _by_folder(self.tree.files(folder))

    @cached_property
    def outcome_keys(self) -> dict[str, Key]:
        """A key for each folder of `outcomes`, which changes with any of its files."""
        return {folder: digest(files) for folder, files in self.outcomes.items()}

    @cached_property
    def outcome_folders(self) -> dict[str, Key]:
        """A quicker key for each folder in `outcomes/`, which changes when a file comes or goes.

        Outcomes are never edited, so in the working copy their folder's times stand for them.
        """
        if not isinstance(self.tree, WorkTree):
            return self.outcome_keys
        top = f"{self.brain}/outcomes"
        return {f"{top}/{name}": key for name, key in self.tree.folders(top).items()}

    def forget(self, *folders: str) -> None:
        """List these folders again when next asked. The caller keeps `lessons` and `records`."""
        for name in folders:
            self._listed.pop(name, None)
        for name in ("outcomes", "outcome_keys", "outcome_folders") * ("outcomes" in folders):
            vars(self).pop(name, None)

    def is_rule(self, path: str) -> bool:
        name = self.included(path)
        return path.startswith(f"{self.copy_of(name) if name else self.brain}/rules/")

    def strays(self) -> list[str]:
        """The files that Scar does not read, other than under `included/` and `outcomes/`."""
        read = self.lessons.keys() | self.records.keys() | self.inbox.keys()
        found = {path for name in FOLDERS[:-1] for path in self.folder(name).keys() - read}
        for path in self.others:
            name = path[len(self.brain) + 1 :].lower()
            notes = name in ("readme.md", "index.md") or (
                name.endswith(".jsonl") and "/" not in name
            )
            if path != self.denylist and not notes:
                found.add(path)
        return sorted(path for path in found if not is_litter(path))
