"""Scoring an encoder on held-out tasks, so that only a better ranking can gain.

Recall's own order would not do. Keywords decide most of it, so an encoder that has been made
worse, and thereby has less say or stays under the floor, can score higher than a sound one.
"""

import os
import random
import shutil
import sys
from collections.abc import Mapping, Sequence

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.project import find_project
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.curation.training.encoder.pairs import plain
from scar_tools.curation.training.learner import Example
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.progress import progress
from scar_tools.recall.recaller import Recaller

_MOST_OTHERS = 600  # lessons beside the held-out ones
_ABSENT_EVERY = 5
_TOP = 3
_CANDIDATES = 20  # of recall's best, which the encoder alone must order
_SEARCHED = ("title", "mechanism", "action", "triggers", "tags", "tools", "task_types")


class Exam:
    """A throwaway brain for the held-out tasks.

    Their lessons lose their triggers, and any line that repeats a task, which would give the
    answer away. No lesson has outcomes. One in five is left out altogether: for its tasks, the
    right answer is silence.
    """

    def __init__(
        self, folder: str, lessons: Mapping[str, Lesson], held: Sequence[Example], like: Settings
    ) -> None:
        self._held = held
        tested = sorted({example.lesson for example in held})
        others = sorted(lessons.keys() - set(tested))
        others = random.Random(0).sample(others, min(len(others), _MOST_OTHERS))
        self._present = {*tested, *others} - set(tested[::_ABSENT_EVERY])
        asked: dict[str, list[str]] = {}
        for example in held:
            for name in example.answer:
                asked.setdefault(name, []).append(plain(example.given))
        shutil.rmtree(folder, ignore_errors=True)
        floors = f"floor = {like.recall.floor}\nencoder_floor = {like.recall.encoder_floor}\n"
        _write(os.path.join(folder, FILE), f"format = 1\n[recall]\n{floors}")
        for name in self._present:
            lesson = _without(lessons[name], asked[name]) if name in asked else lessons[name]
            _write(os.path.join(folder, "brain", "lessons", f"{name}.md"), _text(lesson))
        self._folder = folder

    def scores(self, encoder_folder: str, stock: Sequence[float] = ()) -> list[float]:
        """Return each task's reciprocal rank by similarity alone, or 1 for a correct silence.

        A silence counts only where the `stock` model's scores have one too: any encoder can buy
        more of them by lowering all its similarities.
        """
        usual, unfloored = (
            Recaller(
                Brain(find_project(self._folder, self._folder, settings)),
                watch=False,
                encoder_folder=encoder_folder,
            )
            for settings in (None, Settings(b"[recall]\nfloor = 0.01\n"))
        )
        if not (usual.prepare() and unfloored.prepare()):
            raise ScarError("an encoder could not be tried out", "run `scar encoder install` again")
        found = []
        for place, example in enumerate(progress(self._held, "Testing")):
            if self._present.isdisjoint(example.answer):
                silent = not usual.recall(example.given, budget=sys.maxsize).results
                found.append(min(float(silent), stock[place] if stock else 1.0))
            else:
                found.append(_reciprocal_rank(unfloored, example))
        return found


def _reciprocal_rank(recaller: Recaller, example: Example) -> float:
    results = recaller.recall(example.given, limit=_CANDIDATES, budget=sys.maxsize).results
    results.sort(key=lambda result: (-result.features["similarity"], result.card.id))
    places = (n for n, result in enumerate(results[:_TOP], 1) if result.card.id in example.answer)
    return 1 / next(places, float("inf"))


def _without(lesson: Lesson, tasks: list[str]) -> Lesson:
    lines = lesson.body.split("\n")
    kept = (line for line in lines if not any(map(plain(line).__contains__, tasks)))
    return lesson._replace(triggers=(), body="\n".join(kept))


def _text(lesson: Lesson) -> str:
    fields = {key: value for key in _SEARCHED if (value := getattr(lesson, key))}
    return render({**fields, "visibility": "private", "origin": "imported"}, lesson.body)


def _write(path: str, text: str) -> None:
    write_atomically(path, text.encode("utf-8", "replace"), durable=False)
