"""`scar bench`: recall's measures, and the size of the text that opens an agent's session."""

import os

from scar_tools.agents.briefing import briefing_of
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.recall import bench
from scar_tools.recall.recaller import Recaller
from scar_tools.text.tokens import count_tokens


def measure_brain(
    audience: Audience, cases: list[bench.BenchCase], path: str, *, encoder: bool
) -> bench.BenchReport:
    report = bench.run(Recaller(audience.brain, watch=False, encoder=encoder), cases, path)
    report.measures.append(_briefing_measure(audience.brain))
    return report


def default_file(project: Project) -> str:
    """The location of `recall.bench_file`. A cloned brain must not name a file outside itself."""
    name = project.settings.recall.bench_file
    path = os.path.realpath(os.path.join(project.root, name))
    if not below(path, project.root):
        raise ScarError("scar.toml: `recall.bench_file` must be a file inside the repository")
    if not os.path.exists(path):
        raise ScarError(f"there is no {name}", f"make it, and {bench.SHAPE}")
    return path


def _briefing_measure(brain: Brain) -> bench.Measure:
    """The briefing's size before it is cut to fit its budget. Dropping only titles is allowed."""
    briefing = briefing_of(brain)
    tokens = max(briefing.needed, count_tokens(briefing.text))
    return bench.Measure("kernel_tokens", tokens, brain.settings.budgets.kernel, is_ceiling=True)
