"""The `Learner` for the encoder. Its model is a folder that recall can load."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.private_state import make_state_folder
from scar_tools.brain.project import Project
from scar_tools.curation.training.encoder.pairs import pairs, triples
from scar_tools.curation.training.learner import Example, Learner
from scar_tools.errors import ScarError
from scar_tools.locks import locked
from scar_tools.progress import note
from scar_tools.recall.encoder import locations

if TYPE_CHECKING:
    from scar_tools.curation.training.encoder.exam import Exam

_LIBRARIES = ("torch", "onnx", "onnxruntime", "rank_bm25", "tokenizers")


class EncoderLearner(Learner[str]):
    name = locations.NAME
    label = "Encoder"
    rule = "recall ranks without a tuned encoder"
    measure = "answer score"
    source = "triggers, and `help` outcomes that have a task"
    fewest_examples = 200
    fewest_lessons = 20
    cheap = False

    def examples(self, brain: Brain) -> list[Example]:
        return pairs(brain)

    def obstacle(self, project: Project) -> str:
        steps = []
        if not all(map(find_spec, _LIBRARIES)):
            steps.append("install Scar with its `train` extra")
        if not os.path.isfile(
            os.path.join(locations.encoder_folder(project), locations.MODEL_FILE)
        ):
            steps.append("run `scar encoder install`")
        return f"it has enough data, but first {', then '.join(steps)}" if steps else ""

    @contextmanager
    def workspace(self, brain: Brain) -> Iterator[None]:
        """Lock the training folder, and empty it before and after the run."""
        self._brain, self._runs = brain, 0
        self._exam: Exam | None = None
        self._folder = os.path.join(make_state_folder(brain.project.local), "training")
        self._lessons = {one.id: one for one in brain.all_lessons() if one.status == "active"}
        try:
            with locked(f"{self._folder}.lock", 0):
                shutil.rmtree(self._folder, ignore_errors=True)
                try:
                    yield
                finally:
                    self._exam = None
                    shutil.rmtree(self._folder, ignore_errors=True)
        except TimeoutError:
            raise ScarError("the encoder is being trained already", "wait for that run") from None

    def fit(self, examples: Sequence[Example], seed: int) -> str:
        # PyTorch's threads otherwise spin while they wait, which is ruinous on a busy machine.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        from scar_tools.curation.training.encoder.tuning import fine_tune

        self._runs += 1
        how = "again, as a control, on shuffled pairs" if self._runs > 1 else "on your pairs"
        note(f"fine-tuning the encoder {how}")
        target = os.path.join(self._folder, f"model-{self._runs}")
        stock = locations.encoder_folder(self._brain.project)
        fine_tune(stock, target, list(triples(examples, self._lessons, seed)), seed)
        return target

    def scores(self, model: str | None, examples: Sequence[Example]) -> list[float]:
        """Every model is scored on the same examples, so the test brain is built once."""
        from scar_tools.curation.training.encoder.exam import Exam

        if self._exam is None:
            note(f"testing the stock encoder on {len(examples):,} held-out tasks")
            folder = os.path.join(self._folder, "exam")
            self._exam = Exam(folder, self._lessons, examples, self._brain.settings)
            self._stock = self._exam.scores(locations.encoder_folder(self._brain.project))
        return self._exam.scores(model, self._stock) if model else self._stock

    def keep(self, project: Project, tested: str, examples: Sequence[Example]) -> Any:
        self.discard(project)
        shutil.move(tested, locations.tuned_folder(project))
        return {"checksums": locations.checksums(project)}

    def in_force(self, project: Project) -> bool:
        return locations.in_force(project)

    def discard(self, project: Project) -> None:
        if os.path.isdir(locations.tuned_folder(project)):
            shutil.rmtree(locations.tuned_folder(project))

    def changed(self, brain: Brain) -> None:
        """Embed the lessons now, because a hook has no time to."""
        from scar_tools.recall.recaller import Recaller

        Recaller(brain).prepare()
