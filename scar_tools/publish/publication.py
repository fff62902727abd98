"""What one build may publish, and the checks that run before and after it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.public_view import PublicView, included_private, view_of
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import STATE
from scar_tools.brain.layout import is_litter
from scar_tools.brain.project import Project
from scar_tools.checks.gates.runner import check
from scar_tools.errors import Refusal, ScarError
from scar_tools.findings import Finding, errors
from scar_tools.privacy.scanner import TERMS
from scar_tools.progress import warn
from scar_tools.publish import feeds
from scar_tools.publish.audit import ASSETS, Written, audit
from scar_tools.publish.pages import Pages

_MOST_SHOWN = 20


class GatesFailed(Refusal):
    """The site was not built. The findings are masked."""

    def __init__(self, reason: str, findings: list[Finding]) -> None:
        lines = [f"the site was not built, because {reason}:", *map(str, findings[:_MOST_SHOWN])]
        if len(findings) > _MOST_SHOWN:
            lines.append(f"and {len(findings) - _MOST_SHOWN} more")
        super().__init__("\n  ".join(lines))
        self.findings = findings


class Publication:
    """The content of one build. The brain must pass the gates; for a `private` preview, lint."""

    intranet = False

    def __init__(self, brain: Brain, private: bool = False) -> None:
        self.view = self.read(brain, private)
        brain.as_read.clear()  # only a writer needs these bytes, and a build needs the memory
        self._leaks = None if private else LeakCheck(brain)
        root, paths = Path(brain.project.root), brain.settings.paths
        self.pages = root / paths.pages
        self.config = root / paths.site_config
        self.out = root / paths.out
        self._private = [root / paths.brain, root / STATE, Path(brain.project.local), root / ".git"]
        self._private.append(Path(brain.cache.folder))
        self.sources = sources_of(brain.project)

    def read(self, brain: Brain, private: bool) -> PublicView:
        require_gates(brain, lint_only=private)
        return view_of(brain, private, included_private(brain))

    def files(self, pages: Pages, site: feeds.Identity) -> Iterator[tuple[str, bytes]]:
        """Every generated file that no theme wraps, by path."""
        for asset in sorted(ASSETS.iterdir()):
            yield f"assets/scar/{asset.name}", asset.read_bytes()
        yield "feed.xml", feeds.atom_feed(pages.catalog, site).encode()
        yield "lessons.json", feeds.lessons_json(pages.catalog, site)
        yield "llms.txt", feeds.llms_txt(pages.catalog, site).encode()
        yield from ((path, text.encode()) for path, text in pages.redirects())

    def require_clean(self, files: Mapping[str, str]) -> None:
        """Refuse texts, given by path, that would leak."""
        if leaks := self._leaks:
            found = (leaks.file(path, text.encode(), built=True) for path, text in files.items())
            if findings := leaks.masked(finding for each in found for finding in each):
                raise GatesFailed("its files would leak", findings)

    def require_apart(self, pages: Path, out: Path) -> None:
        """Refuse folders that would publish the brain, or let the output overwrite other files."""
        for private in self._private:
            if _overlap(pages, private):
                raise ScarError(f"the pages folder overlaps {private}", "give the pages their own")
        self.require_free(out, pages)
        _refuse_links(pages)

    def require_free(self, out: Path, *others: Path) -> None:
        for kept in (*self._private, *others):
            if _overlap(out, kept):
                raise ScarError(f"the output folder overlaps {kept}", "choose another with --out")

    def require_outside(self, sources: Iterable[str | None]) -> None:
        """Refuse a site whose files include one of the brain's, as when `docs_dir` contains it."""
        private = tuple(os.path.join(folder.resolve(), "") for folder in self._private)
        if any(source and os.path.realpath(source).startswith(private) for source in sources):
            raise ScarError(
                "the site would publish files of the brain",
                "move the brain out of `docs_dir`, and remove any link to it",
            )

    def masked(self, message: str) -> str:
        """A log message without the words that hold a listed name."""
        scanner = self._leaks and self._leaks.scanner
        return scanner.mask_words(message) if scanner and scanner.scan(message, TERMS) else message

    def audit(self, folder: Path, themes: list[str], written: Written, mount: str = "") -> None:
        if self._leaks and (findings := audit(self._leaks, folder, themes, written, mount)):
            raise GatesFailed("its files would leak", findings)


def sources_of(project: Project) -> list[Path]:
    """Return the files and folders that a site is built from. Some may not exist yet."""
    root, paths = Path(project.root), project.settings.paths
    names = (paths.brain, paths.pages, paths.site_config, "scar.toml")
    return [root / name for name in names]


def require_gates(brain: Brain, lint_only: bool = False) -> None:
    findings = check(brain, ["lint"]) if lint_only else check(brain)
    faults = errors(findings)
    if faults and Audience(brain).restricted:  # their paths could name another scope's lessons
        raise Refusal("the brain fails its gates", "run `scar check` in its own repository")
    if faults:
        raise GatesFailed("`scar check` finds errors", faults)
    for finding in findings:
        if finding.code.startswith("leak."):
            warn(finding.message)


def _overlap(one: Path, other: Path) -> bool:
    one, other = one.resolve(), other.resolve()
    return one.is_relative_to(other) or other.is_relative_to(one)


def _refuse_links(pages: Path) -> None:
    """Refuse symbolic links, whose targets MkDocs would publish. `scar check` names them."""
    links = filter(Path.is_symlink, pages.rglob("*"))
    # Emacs locks a file with a link that leads nowhere.
    if pages.is_symlink() or any(link.exists() or not is_litter(link.name) for link in links):
        raise Refusal(f"{pages} is, or holds, a symbolic link", "put the file itself there")
