"""The one write path: validate, redact credentials, cap confidence, replace atomically.

It overwrites and deletes only what it has read, and a `change` is made whole or not at all.
"""

import contextlib
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from scar_tools.brain import journal
from scar_tools.brain.access.denylists import readable_terms
from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.votes import Outcome
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import edited, render
from scar_tools.brain.formats.facts import RecordFacts
from scar_tools.brain.formats.fields import Fields, as_finding
from scar_tools.brain.formats.outcome import render_outcome
from scar_tools.brain.formats.paths import (
    DRAFTS,
    LOCAL_INBOX,
    LOCAL_RECORDS,
    MAX_FILE_BYTES,
    ORIGINALS,
    STATE,
    is_local,
)
from scar_tools.brain.private_state import make_state_folder, scratch_folder
from scar_tools.brain.references import private_record
from scar_tools.brain.writing.committed import CommittedLessons
from scar_tools.brain.writing.stored_format import raise_format_for
from scar_tools.brain.writing.validation import Rejected, Validator, is_public, refuse_included
from scar_tools.errors import Malformed, Refusal, ScarError
from scar_tools.files import move, when_closed, write_atomically
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.privacy.credentials import redact
from scar_tools.privacy.scanner import TERMS, Scanner
from scar_tools.text.dates import file_stamp, now, parse_date, today
from scar_tools.text.decode import Undecodable, as_saved, decode, encodable, unix_lines
from scar_tools.text.ids import as_file_name, path_id, random_suffix, short_slug, slug


class _Exists(Refusal):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} exists already, and was left alone")


class Written(NamedTuple):
    id: str
    path: str
    warnings: list[Finding]


class Writer:
    """Writes to the working copy, and keeps its brain up to date. Refusals are `Rejected`.

    `durable=False` skips the wait for the disk, for bulk writes that can be made again.
    With `dry_run`, every check is made and nothing is written. `publishing` has the ids of
    the lessons and records that a person has agreed to make public together.
    """

    def __init__(
        self,
        brain: Brain,
        *,
        durable: bool = True,
        dry_run: bool = False,
        publishing: Collection[str] = (),
    ) -> None:
        self.brain = brain
        self.project = brain.project
        self.validator = Validator(brain)
        self._committed = CommittedLessons(brain, publishing)
        self.durable = durable
        self.dry_run = dry_run

    def add_record(self, fields: Mapping[str, Any], body: str, name: str = "") -> Written:
        return self.add_record_text(render(self._clean(self._scoped(fields)), body), name)

    def add_record_text(self, text: str, name: str = "") -> Written:
        """Without a `name`, the id is the date, the title and a random suffix."""
        text = self._with_scope(text)
        if not name:
            head = self._head(text)
            date = Fields("", head, [], []).typed("date", parse_date, "") or today()
            name = f"{date} {short_slug(self._title(head), 40)} {random_suffix(6)}"
        elif slug(name) in self.brain.records:
            raise Refusal(f"a record `{slug(name)}` exists already")
        waits = self.brain.settings.public_repository
        folder = LOCAL_RECORDS if waits else f"{self.brain.layout.brain}/records"
        return self._create(f"{folder}/{slug(name)}.md", text)

    def add_lesson(self, fields: Mapping[str, Any], body: str = "", name: str = "") -> Written:
        return self.add_lesson_text(render(self._clean(self._scoped(fields)), body), name)

    def add_lesson_text(self, text: str, name: str = "") -> Written:
        """Without a `name`, the id comes from the title. A `name` that is taken is refused."""
        text = self._with_scope(text)
        if name and self.is_taken(slug(name)):
            raise Refusal(f"a lesson or rule `{slug(name)}` exists already", "choose another id")
        chosen = slug(name) or self.free_id(self._title(self._head(text)))
        path = self._destination(f"{self.brain.layout.brain}/lessons/{chosen}.md", text)
        try:
            return self._create(path, text)
        except _Exists:  # another writer came first
            if name:
                raise
            return self._create(f"{path.removesuffix('.md')}-{random_suffix(4)}.md", text)

    def add_sighting(
        self, key: str, fields: Mapping[str, Any], text: str, *, shared: bool = False
    ) -> Written:
        """`fields` has `kind` and `via`. Only a private repository takes a `shared` one."""
        head = self._scoped({"kind": "", "at": now(), **fields})
        shared = shared and not self.brain.settings.public_repository
        folder = f"{self.brain.layout.brain}/inbox" if shared else LOCAL_INBOX
        path = f"{folder}/{slug(key)}/{file_stamp(head['at'])}-{random_suffix()}.md"
        return self._create(path, render(self._clean(head), text))._replace(id=slug(key))

    def add_outcome(self, lesson_id: str, outcome: Outcome) -> Written:
        name = f"{file_stamp(outcome.at)}-{random_suffix()}.json"
        text = render_outcome(outcome._replace(note=self._clean(outcome.note)))
        folder = f"{self.brain.layout.brain}/outcomes/{as_file_name(lesson_id)}"
        return self._create(f"{folder}/{name}", text)

    def edit(
        self,
        path: str,
        changes: Mapping[str, Any] | None = None,
        *,
        extend: Mapping[str, Sequence[str]] | None = None,
        body: str | None = None,
        to: str = "",
        text: str | None = None,
        absorbs: str = "",
    ) -> Written:
        """Set keys (an empty value removes one), add to lists, replace the body or the whole
        `text`, or move `to`. The file `absorbs`, whose content this one takes, is deleted.

        No other line changes, and faults that the file already had do not stop it.
        """
        refuse_included(self.brain, path)
        changes = changes or {}
        with self.change():
            try:
                saved = as_saved(present := self.brain.tree.read(path, MAX_FILE_BYTES))
                replaced = text is not None
                is_whole = bool(to or replaced or body is not None or "visibility" in changes)
                self._refuse_stale(path, present, None if is_whole else changes)
                text = saved.text if text is None else self._clean(text)
                changes = {**changes, **_extended(text, extend or {})}
                text = edited(text, self._clean(changes), self._clean(body))
            except Malformed as error:
                raise Rejected([as_finding(path, error)]) from None
            except Undecodable as error:
                raise Refusal(f"{path}:{error.line}: {error.problem}", error.fix) from None
            may_move = to or replaced or "visibility" in changes
            target = self._destination(to or path, text) if may_move else path
            text, waiting = self._committed.without_local_records(target, text)
            gone = path_id(absorbs or path)
            text, warnings = self.validator.admit(target, text, (path, saved.text), gone)
            if changes or replaced or body is not None or target != path:
                self.validator.refuse_leaks(target, text, (path, saved.text))
            leaves = is_local(path) and not is_local(target)
            if leaves or replaced:
                text = self._committed.in_public_form(target, text, is_new=leaves)
            if leaves:
                self._keep_original(path)
            self._keep_format(target, text)
            if target != path:
                self._move(path, target, present, saved.encode(text))
            elif text != saved.text:
                self._put(path, present, saved.encode(text))
            if absorbs:
                self.remove(absorbs)
            return Written(path_id(target), target, warnings + self._cite_later(target, waiting))

    def remove(self, path: str) -> None:
        """Delete a file whose content now lives elsewhere."""
        self.validator.layer(path)
        if not self.dry_run:
            before = self.brain.as_read.get(path) or self.brain.tree.read(path)
            journal.note(self.project, path, before, None)
            when_closed(lambda: os.unlink(self.project.location(path)))
            self.brain.note_removed(path)

    def change(self) -> contextlib.AbstractContextManager[None]:
        """Hold the write lock. What any Writer does meanwhile is undone if the block is left by an
        exception, or the process is killed."""
        return journal.change(self.project, self.brain.reload)

    def require_unchanged(self, paths: Iterable[str]) -> None:
        """Refuse if one of these files is not as it was read, such as for a preview."""
        for path in paths:
            self._refuse_stale(path, self.brain.tree.read(path), None)

    def is_taken(self, name: str) -> bool:
        return (
            name in self.brain.lessons or name in self.brain.aliases or name in self._unreadable_ids
        )

    def without_terms(self, title: str) -> str:
        """The title less any listed name. An id outlives its title, and may cut a name in two."""
        return self._scanner.mask(title, lambda _code, _term: " ", TERMS)

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(readable_terms(self.brain))

    def free_id(self, title: str) -> str:
        name = short_slug(self.without_terms(title)) or "lesson"
        return f"{name}-{random_suffix(4)}" if self.is_taken(name) else name

    @cached_property
    def _unreadable_ids(self) -> set[str]:
        return {self.brain.lesson_files[finding.path].id for finding in self.brain.unreadable()}

    def _refuse_stale(self, path: str, present: bytes, keys: Collection[str] | None) -> None:
        """Refuse if these keys, or with None any part of the file, changed since it was read."""
        read = self.brain.as_read.get(path, present)
        if read == present:
            return
        old, new = (
            frontmatter.parse(decode(data)).native() if keys else {} for data in (read, present)
        )
        if keys is None or any(old.get(key) != new.get(key) for key in keys):
            raise journal.Changed(path)

    def _create(self, path: str, text: str) -> Written:
        text, waiting = self._committed.without_local_records(path, self._clean(text))
        text, warnings = self.validator.admit(path, text)
        if "REDACTED" in text:
            line = text.count("\n", 0, text.index("REDACTED")) + 1
            problem = "a credential was redacted"
            fix = "revoke it if it was real"
            warnings.append(Finding(path, line, "leak.redacted", WARNING, problem, fix))
        self.validator.refuse_leaks(path, text)
        data = self._committed.in_public_form(path, text, is_new=True).encode()
        with self.change() if waiting else contextlib.nullcontext():
            self._keep_format(path, text)
            self._put(path, None, data)
            return Written(path_id(path), path, warnings + self._cite_later(path, waiting))

    def _cite_later(self, path: str, records: list[RecordFacts]) -> list[Finding]:
        """Note in each unpublished record that the public lesson at `path` is to cite it."""
        for record in records:
            self.edit(record.path, extend={"supports": [path_id(path)]})
        return [private_record(path, 1, WARNING)] if records else []

    def _keep_format(self, path: str, text: str) -> None:
        is_shared = not is_local(path) and self.validator.layer(path) not in ("inbox", "outcomes")
        if is_shared and not self.dry_run:
            raise_format_for(self.project, text)

    def _keep_original(self, path: str) -> None:
        """Copy a file that is about to leave the private state, where its comments stay."""
        name = f"{ORIGINALS}/{file_stamp(now())}-{path.rpartition('/')[2]}"
        if not self.dry_run:
            write_atomically(self.project.location(name), self.brain.tree.read(path))

    def _put(self, path: str, before: bytes | None, data: bytes) -> None:
        if self.dry_run:
            return
        location, new = self._prepared(path), before is None
        scratch = self.project.local if path.startswith(f"{STATE}/") else self._scratch
        if new and os.path.lexists(location):
            raise _Exists(path)
        journal.note(self.project, path, before, data)
        try:
            write_atomically(location, data, new=new, scratch=scratch, durable=self.durable)
        except FileExistsError:
            raise _Exists(path) from None
        self.brain.note_written(path)
        self.validator.note_written(path)

    def _move(self, path: str, target: str, before: bytes, data: bytes) -> None:
        """Rename and edit, in an order that loses nothing and passes the gates at each step."""
        if self.dry_run:
            return
        old, new = self._prepared(path), self._prepared(target)
        if os.path.lexists(new):
            raise _Exists(target)
        is_demotion = self.brain.layout.is_rule(path) and not self.brain.layout.is_rule(target)
        is_withdrawn = is_local(target) and not is_local(path)
        moved = before if is_demotion or is_withdrawn else data
        if moved != before:
            self._put(path, before, moved)
        journal.note(self.project, path, moved, None)
        journal.note(self.project, target, None, moved)
        move(old, new)
        self.brain.note_removed(path)
        self.brain.note_written(target)
        if moved != data:
            self._put(target, moved, data)

    def _prepared(self, path: str) -> str:
        """The path on disk. A symbolic link is refused: it could send private text elsewhere."""
        if path.startswith(f"{STATE}/"):
            make_state_folder(self.project.local)
        location = self.project.location(path)
        while path := path.rpartition("/")[0]:
            if os.path.islink(self.project.location(path)):
                raise ScarError(f"{path} is a symbolic link", "put the folder itself there")
        return location

    @cached_property
    def _scratch(self) -> str:
        return scratch_folder(self.project.root)

    def _destination(self, path: str, text: str) -> str:
        """The path to write a lesson at. In a public repository, a private one is a draft."""
        name = path.rpartition("/")[2]
        if self.validator.layer(path) not in ("lessons", "rules"):
            return path
        if self.brain.settings.public_repository and not is_public(text):
            if self.brain.layout.is_rule(path):
                raise Refusal("this repository is public, so a rule must be", "publish it first")
            return f"{DRAFTS}/{name}"
        return f"{self.brain.layout.brain}/lessons/{name}" if path.startswith(DRAFTS) else path

    def _clean(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self._clean(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._clean(item) for item in value]
        if type(value) is not str:
            return value
        text = encodable(value.replace("\0", ""))
        return redact(text, self.brain.settings.leak.allow_credentials)

    def _scoped(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return {**fields, "scope": fields.get("scope") or self.project.scope}

    def _with_scope(self, text: str) -> str:
        """The text with a `scope`, if it has none: this repository's, or its cited records'."""
        fields = Fields("", self._head(text), [], [])
        if fields.given("scope"):
            return text
        cited = (self.brain.records.get(name) for name in fields.ids("records"))
        here = self.project.scope
        scopes = {here} if here else {record.scope for record in cited if record and record.scope}
        if len(scopes) > 1:
            problem = "its records belong to different scopes"
            fix = "give it a `scope` of its own"
            raise Rejected(
                [Finding("", fields.line("records"), "lint.mixed-scopes", ERROR, problem, fix)]
            )
        return edited(text, {"scope": scopes.pop()}) if scopes else text

    def _head(self, text: str) -> dict[str, frontmatter.Value]:
        try:
            return frontmatter.parse(unix_lines(text)).fields
        except Malformed as error:
            raise Rejected([as_finding("", error)]) from None

    def _title(self, head: dict[str, frontmatter.Value]) -> str:
        return str(self._clean(Fields("", head, [], []).raw("title")))


def _extended(text: str, extend: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    document = frontmatter.parse(unix_lines(text))
    fields = Fields("", document.fields, document.head, [])
    return {key: list(dict.fromkeys([*fields.items(key), *more])) for key, more in extend.items()}
