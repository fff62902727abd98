"""`scar import`: read every input, pair it with earlier imports, then write."""

import contextlib
import os
from collections.abc import Collection, Iterator
from functools import cache

from scar_tools.brain.attachments import attachment_for
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.formats.paths import MAX_FILE_BYTES
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.importers import joining, scar_brain, sources
from scar_tools.capture.importers.entry import Entry, Found, Skip
from scar_tools.capture.importers.fixes import FixLinker
from scar_tools.capture.importers.formats import ast_grep, failure_memory
from scar_tools.capture.importers.formats.postmortems import prompts_in, without_prompts
from scar_tools.capture.importers.formats.table import BY_NAME
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.plan import ImportItem, assign, items_of
from scar_tools.capture.importers.publishing import Approved, shared_details, unapproved
from scar_tools.capture.importers.report import (
    GuessedEncoding,
    ImportReport,
    Remark,
    Skipped,
)
from scar_tools.capture.importers.source_files import File, text_of
from scar_tools.capture.importers.sources import SourceFile
from scar_tools.capture.importers.stamps import SourceIds
from scar_tools.capture.importers.store import ImportWriter
from scar_tools.capture.importers.tags import Spellings, tidied
from scar_tools.cores import spread
from scar_tools.errors import ScarError
from scar_tools.git.repository import find_top
from scar_tools.privacy.credentials import redact
from scar_tools.progress import progress
from scar_tools.text.ids import scope_name
from scar_tools.text.signatures.sources import EXPORTED_YAML


def import_path(
    brain: Brain,
    target: str,
    *,
    format: str = "",
    scope: str = "",
    public: bool = False,
    approved: Approved = None,
    with_fixes: bool = False,
    dry_run: bool = False,
) -> ImportReport:
    """Import the files under `target`, without changing them. A dry run makes the same checks.

    Without a `scope`, each file takes that of the attached repository that it is in, or else ours.
    `public` passes over a lesson that shares a detail with a record, unless that is `approved`.
    """
    report = ImportReport()
    places = SourceIds(target, brain.project.root)
    own = _own_folders(brain, target)
    other = _other_brain(brain, target, format)
    own += other.folders if other else []
    has_files = format in ("", *BY_NAME) and not (other and os.path.realpath(target) in own)
    found = sources.find(target, BY_NAME.get(format), own) if has_files else []
    if other:  # its other documents count if they are in a known format, and not in it yet
        known = (each for each in found if each.file.problem not in sources.NO_INPUT)
        found = [each for each in known if not other.has_imported(each.file.path)]
    project = _rule_project(brain, target, format)
    rules = project.read() if project else []
    found = [each for each in found if not project or each.file.location not in project.files]
    entries = [*rules, *_entries(found, brain)]
    items = list(_items(entries, places, report))
    _tidy(items, {each.file.path for each in found if each.format is BY_NAME["jsonl"]}, brain)
    stored = list(other.entries()) if other else []
    documents, carried = items, list(_items(stored, places, report))
    items = documents + carried
    locations = {f.path: f.location for f, entry in (*entries, *stored) if isinstance(entry, Entry)}
    read_as = ((one.file.path, one.file.decoded[1]) for one in found if one.file.path in locations)
    report.encodings += (GuessedEncoding(*one) for one in read_as if not one[1].startswith("utf"))
    scopes = {path: _attached_scope(os.path.dirname(place)) for path, place in locations.items()}
    for item in items:
        item.scope = scope_name(scope) or scopes[item.source] or brain.project.scope
    for item in carried:
        item.scope = item.model.scope or item.scope
    if other:
        joining.add_terms(brain, other, report, dry_run=dry_run)
    writer = Writer(brain, durable=False, dry_run=dry_run)
    if public:
        writer.validator.leaks  # noqa: B018 (a missing denylist stops the run before it writes)

    def has_moved(source: str, place: str) -> bool:
        location = os.path.join(os.path.realpath(target), *source.split("/"))
        return places.of(location) == place and not os.path.lexists(location)

    replaced = assign(items, writer, has_moved)
    if other:
        joining.match_lessons(brain, carried, other, report)
    fixes = FixLinker(brain, documents, locations, cite=with_fixes)
    listed = shared_details(brain, items, fixes.records()) if public else []
    withheld = unapproved(listed, approved)
    store = ImportWriter(writer, report, items, public, withheld, has_moved)
    for item in progress(sorted(items, key=lambda one: _write_order(one, withheld)), "Importing"):
        store.put(item)
    for old, item in replaced:
        store.retire(old, item)
    if other:
        joining.add_evidence(writer, carried, other, report)
    fixes.link(writer, report)
    report.shared += (row for row in listed if row.id in store.for_publishing)
    if format in ("", "learnings"):
        failure_memory.import_settings(brain.project, target, report, dry_run=dry_run)
    return report


def _attached_scope(folder: str) -> str:
    """The scope of the nearest attached repository that holds `folder`, or an empty string."""
    top = find_top(folder)
    attachment = attachment_for(top) if top else None
    return attachment.scope if attachment else ""


def _own_folders(brain: Brain, target: str) -> list[str]:
    paths = brain.settings.paths
    own = os.path.realpath(brain.project.location(paths.brain))
    if (os.path.realpath(target) + os.sep).startswith(own + os.sep):
        raise ScarError(f"{target} is part of this brain already", "name something outside it")
    return [own, brain.project.location(paths.out)]


def _other_brain(brain: Brain, target: str, format: str) -> scar_brain.OtherBrain | None:
    other = scar_brain.brain_at(target, brain.project) if format in ("", scar_brain.NAME) else None
    if not other and format == scar_brain.NAME:
        raise ScarError(f"{target} has no other brain", "name the folder of its scar.toml")
    return other


def _rule_project(brain: Brain, target: str, format: str) -> ast_grep.RuleProject | None:
    """The ast-grep project at `target`, unless it is this repository's own export."""
    config = ast_grep.config_in(target) if format in ("", ast_grep.NAME) else ""
    if not config and format == ast_grep.NAME:
        raise ScarError(f"{target} has no sgconfig.yml", "name the folder of an ast-grep project")
    is_here = config and find_top(os.path.dirname(config)) == find_top(brain.project.code_root)
    if not config or (is_here and text_of(config).startswith(EXPORTED_YAML)):
        return None
    return ast_grep.RuleProject(config, brain.settings.leak.allow_credentials)


def _entries(found: list[SourceFile], brain: Brain) -> Iterator[tuple[File, Found]]:
    prompts, allowed = _prompts(found), brain.settings.leak.allow_credentials
    read = spread(lambda source: list(_read(source, prompts, allowed)), found)
    for source, entries in zip(found, progress(read, "Reading", len(found)), strict=True):
        yield from ((source.file, entry) for entry in entries)


def _items(
    entries: list[tuple[File, Found]], places: SourceIds, report: ImportReport
) -> Iterator[ImportItem]:
    place_of = cache(places.of)
    for file, entry in entries:
        if isinstance(entry, Skip):
            report.skipped.append(Skipped(file.path, entry.reason, entry.key))
        else:
            report.warnings += (Remark(entry.key, file.path, text) for text in entry.remarks)
            yield from items_of(entry, file.path, place_of(file.location))


def _tidy(items: list[ImportItem], exports: set[str], brain: Brain) -> None:
    """Give each tag and topic one spelling. Lessons from Scar's own `exports` keep theirs."""
    new = [(item, item.model) for item in items if isinstance(item.model, Lesson)]
    names = [name for name, facts in brain.lessons.items() if facts.readable]
    rows = brain.map_lessons("subjects", _subjects, names).values()
    tags = Spellings((t for own, _ in rows for t in own), (t for _, one in new for t in one.tags))
    topics = Spellings((topic for _, topic in rows), (one.topic for _, one in new))
    for item, lesson in new:
        if item.source not in exports:
            item.model = tidied(lesson, tags, topics)


def _subjects(lesson: Lesson) -> tuple[tuple[str, ...], str]:
    return lesson.tags, lesson.topic


def _prompts(found: list[SourceFile]) -> set[str]:
    """Return the paragraphs of the templates, which those who fill them in often leave standing."""
    paragraphs: set[str] = set()
    for source in found:
        if source.file.problem == sources.A_TEMPLATE:
            with contextlib.suppress(ScarError):
                paragraphs |= prompts_in(source.file.content)
    return paragraphs


def _read(source: SourceFile, prompts: set[str], not_secret: tuple[str, ...]) -> list[Found]:
    """Return a file's entries, or a `Skip` that says why it has none."""
    if source.format is None:
        return [Skip("", source.file.problem)]
    try:
        text, left_out = source.file.content, 0
        if source.format.whole and len(text) > MAX_FILE_BYTES:
            return [Skip("", "is over 1 MiB, the most that one entry may be; split it")]
        if source.format.name == "postmortems":
            text, left_out = without_prompts(text, prompts)
        # Redact first: a credential that is cut short or parted from its label is hard to detect.
        entries = source.format.read(Document(redact(text, not_secret), source.path))
    except ScarError as error:
        return [Skip("", str(error))]
    except RecursionError:
        return [Skip("", "is nested too deeply")]
    said = ("its template's prompts were left out",) if left_out else ()
    entries = [e._replace(remarks=e.remarks + said) if isinstance(e, Entry) else e for e in entries]
    return entries or [Skip("", "no entries, or only a template")]


def _write_order(item: ImportItem, withheld: Collection[str]) -> tuple[int, bool]:
    """Sort key: records first, for the leak check; then lessons; then meta lessons.

    A withheld lesson comes before the others, so that their links to it are known to be private.
    """
    layer = 1 + (item.model.kind == "meta") if isinstance(item.model, Lesson) else 0
    return layer, item.id not in withheld
