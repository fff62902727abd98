"""The brain's private text in what an attached repository commits."""

import re

from scar_tools.brain.access.quotes import Quotes
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.fields import text_of
from scar_tools.findings import ERROR, Finding
from scar_tools.privacy.overlap import common_runs
from scar_tools.text.ids import path_id

# A lesson's id where `scar export` writes it: in a line of the briefing, or of JSON.
_EXPORTED = r'(?m)^(?:- .* \(([\w-]+)\) *$|\{"scar": .{0,60}?"id": "([\w-]+)".*)'


class PrivatePassages(Quotes):
    """Finds the words of records that are not this scope's, and exported private lessons."""

    def __init__(self, brain: Brain) -> None:
        super().__init__(brain, None, False)
        self.audience = Audience(brain)

    def findings(self, path: str, text: str) -> list[Finding]:
        fix = "reword it or, if the record is this client's own, give it this `scope`"
        quoted = [finding._replace(fix=fix) for finding in self.find(path, text)]
        return quoted + self._exported(path, text)

    def _exported(self, path: str, text: str) -> list[Finding]:
        for match in re.finditer(_EXPORTED, text):
            facts = self.audience.lessons.get(match[1] or match[2])
            if facts and not facts.public and self._has_title(facts.id, match[0]):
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
        if self.audience.owns(brain.record_files[record].scope):
            return True
        prose, name = self._prose(record), path_id(record)
        citing = (f.path for f in brain.lessons.values() if f.public and name in f.records)
        published = "\n".join(text_of(brain.tree.read(path)) for path in citing)
        return common_runs(text, prose) <= common_runs(published, prose)
