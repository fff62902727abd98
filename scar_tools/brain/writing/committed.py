"""What may go into the files of a public repository, where every commit is publication."""

from collections.abc import Collection

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.editing import edited
from scar_tools.brain.formats.facts import RecordFacts
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.formats.paths import is_local
from scar_tools.errors import Malformed


def committed_ids(brain: Brain) -> set[str]:
    """The ids of the lessons and records that every clone has."""
    lessons = {name for name, facts in brain.lessons.items() if not is_local(facts.path)}
    return lessons | {name for name, facts in brain.records.items() if not is_local(facts.path)}


def waiting_records(brain: Brain, lesson: Lesson) -> list[RecordFacts]:
    """The records behind a lesson that are still with the private state."""
    return [
        facts
        for facts in brain.records.values()
        if is_local(facts.path)
        and (facts.id in lesson.records or lesson.id in map(brain.resolve, facts.supports))
    ]


class CommittedLessons:
    """Makes a lesson's text fit to commit. The ids in `publishing` are about to be public."""

    def __init__(self, brain: Brain, publishing: Collection[str]) -> None:
        self.brain = brain
        self.publishing = publishing

    def without_local_records(self, path: str, text: str) -> tuple[str, list[RecordFacts]]:
        """The text less its citations of unpublished records, which no other clone could check."""
        lesson = self._lesson(path, text)
        cited = lesson.records if lesson else ()
        records = (self.brain.records.get(name) for name in cited if name not in self.publishing)
        local = [facts for facts in records if facts and is_local(facts.path)]
        kept = [name for name in cited if name not in (facts.id for facts in local)]
        return edited(text, {"records": kept}) if local else text, local

    def in_public_form(self, path: str, text: str, *, is_new: bool) -> str:
        """A file that is public already keeps its layout, unless it would hide something."""
        if not (lesson := self._lesson(path, text)):
            return text
        from scar_tools.brain.access.public_form import committed_form, lesson_text

        form = committed_form(self.brain, lesson, {*committed_ids(self.brain), *self.publishing})
        return lesson_text(form) if is_new or form != lesson else text

    def _lesson(self, path: str, text: str) -> Lesson | None:
        """The lesson, if the path is that of one which a public repository commits."""
        settings = self.brain.settings
        folders = tuple(f"{settings.paths.brain}/{name}/" for name in ("lessons", "rules"))
        if not (settings.public_repository and path.startswith(folders)):
            return None
        try:
            return read_lesson(path, text.encode(), False, settings.categories).lesson
        except Malformed:  # which validation reports
            return None
