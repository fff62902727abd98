"""Scoring an encoder by running recall with it, thresholds and keyword scores included."""

import os
import random
import shutil
from collections.abc import Mapping, Sequence

from scar_tools.brain.brain import Brain
from scar_tools.brain.project import find_project
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.formats.editing import render
from scar_tools.formats.model import Lesson
from scar_tools.progress import progress
from scar_tools.recall.recaller import Recaller
from scar_tools.settings.load import FILE, Settings
from scar_tools.training.learner import Example

_MOST_OTHERS = 600  # lessons beside the held-out ones
_ABSENT_EVERY = 5
_TOP = 3
_SEARCHED = ("title", "mechanism", "action", "triggers", "tags", "tools", "task_types")


class Exam:
    """A throwaway brain for the held-out tasks.

    Their lessons lose their triggers, which would give the answer away, and no lesson has
    outcomes. One in five is left out altogether: for its tasks, the right answer is silence.
    """

    def __init__(
        self, folder: str, lessons: Mapping[str, Lesson], held: Sequence[Example], like: Settings
    ) -> None:
        self._held = held
        tested = sorted({example.lesson for example in held})
        others = sorted(lessons.keys() - set(tested))
        others = random.Random(0).sample(others, min(len(others), _MOST_OTHERS))
        self._present = {*tested, *others} - set(tested[::_ABSENT_EVERY])
        asked = {name for example in held for name in example.answer}
        shutil.rmtree(folder, ignore_errors=True)
        floors = f"floor = {like.recall.floor}\nencoder_floor = {like.recall.encoder_floor}\n"
        _write(os.path.join(folder, FILE), f"format = 1\n[recall]\n{floors}")
        for name in self._present:
            lesson = lessons[name]._replace(triggers=()) if name in asked else lessons[name]
            _write(os.path.join(folder, "brain", "lessons", f"{name}.md"), _text(lesson))
        self._brain = Brain(find_project(folder, cwd=folder))

    def scores(self, encoder_folder: str) -> list[float]:
        """Return each task's reciprocal rank in the top three, or 1 for a correct silence."""
        recaller = Recaller(self._brain, watch=False, encoder_folder=encoder_folder)
        if not recaller.prepare():
            raise ScarError("an encoder could not be tried out", "run `scar encoder install` again")
        return [self._score(recaller, example) for example in progress(self._held, "Testing")]

    def _score(self, recaller: Recaller, example: Example) -> float:
        answer = recaller.recall(example.given, limit=_TOP)
        found = [result.card.id for result in (*answer.results, *answer.cut)]
        if self._present.isdisjoint(example.answer):
            return float(not found)
        return max((1 / n for n, name in enumerate(found, 1) if name in example.answer), default=0)


def _text(lesson: Lesson) -> str:
    fields = {key: value for key in _SEARCHED if (value := getattr(lesson, key))}
    return render({**fields, "visibility": "private", "origin": "imported"}, lesson.body)


def _write(path: str, text: str) -> None:
    write_atomically(path, text.encode("utf-8", "replace"), durable=False)
