"""The brain's private text in what an attached repository, or its own public one, commits."""

import contextlib
import re
from collections.abc import Iterator

from scar_tools.brain.access.quotes import Quotes
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import read_changes
from scar_tools.brain.formats.fields import text_of
from scar_tools.findings import ERROR, Finding
from scar_tools.git.messages import described
from scar_tools.git.repository import Git, GitError
from scar_tools.privacy.overlap import common_runs
from scar_tools.text.decode import decode_lossy
from scar_tools.text.ids import path_id
from scar_tools.text.signatures.sources import EXPORTED_YAML

# A lesson's id where `scar export` writes it: in a line of the briefing, of JSON or of YAML.
_EXPORTED = (
    r'(?m)^(?:- .* \(([\w-]+)\) *$|\{"scar": .{0,60}?"id": "([\w-]+)".*'
    rf"|{re.escape(EXPORTED_YAML)}.*\nid: '?(?P<yaml>[\w-]+))"
)


class PrivatePassages(Quotes):
    """Finds the words of records that are not this scope's, and exported private lessons."""

    def __init__(self, brain: Brain) -> None:
        super().__init__(brain, None, False)
        self.audience = Audience(brain)

    def findings(self, path: str, text: str) -> list[Finding]:
        fix = "reword it or, if the record is this client's own, give it this `scope`"
        fix = fix if self.audience.restricted else "reword it, or publish the record first"
        quoted = [finding._replace(fix=fix) for finding in self.find(path, text)]
        return quoted + self._exported(path, text)

    def _exported(self, path: str, text: str) -> list[Finding]:
        for match in re.finditer(_EXPORTED, text):
            facts = self.audience.lessons.get(match[match.lastindex or 0])
            if (
                facts
                and not facts.public
                and (match["yaml"] or self._has_title(facts.id, match[0]))
            ):
                line = text.count("\n", 0, match.start()) + 1
                problem = "holds a private lesson, as `scar export --private` writes it"
                fix = "keep the file out of git, or export again without --private"
                return [Finding(path, line, "leak.private-lesson", ERROR, problem, fix)]
        return []

    def _has_title(self, name: str, line: str) -> bool:
        """Whether the line opens the lesson's title, since a short id may be any word."""
        words = re.findall(r"[^\W_]+", self.audience.lesson(name).title)
        return all(word in line for word in words[:3])

    def _excused(self, record: str, lesson: str | None, text: str) -> bool:
        """This scope's record may be repeated, and so may what a public lesson has of any."""
        brain = self.brain
        if not self.audience.restricted:
            prose, committed = self._prose(record), "\n".join(self._made_from(record))
            is_public = common_runs(text, prose) <= common_runs(committed, prose)
            return is_public or super()._excused(record, lesson, text)
        if self.audience.owns(brain.record_files[record].scope):
            return True
        prose, name = self._prose(record), path_id(record)
        citing = (f.path for f in brain.lessons.values() if f.public and name in brain.cited(f))
        published = "\n".join(text_of(brain.tree.read(path)) for path in citing)
        return common_runs(text, prose) <= common_runs(published, prose)

    def _made_from(self, path: str) -> Iterator[str]:
        """The commit messages and the committed file that a record took its words from."""
        record, git = self.brain.reader.record(path)[0], Git(self.brain.project.code_root)
        git.forbid_fetching()
        for change in read_changes(record.body) if record else ():
            with contextlib.suppress(GitError):
                yield decode_lossy(described(git, f"{change.commit}^{{commit}}").message)
        if record and record.source and (head := git.commit("HEAD")):
            # A source's path starts at the folder that was imported.
            files = (e for e in git.committed(head) if f"/{e.path}".endswith(f"/{record.source}"))
            yield from (decode_lossy(data) for _, data in git.blobs(files))
