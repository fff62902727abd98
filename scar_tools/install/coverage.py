"""Saying which code a brain's rules apply to."""

from scar_tools.brain.project import Project
from scar_tools.findings import Check, CheckState
from scar_tools.git.repository import Git


def coverage(project: Project) -> Check:
    """It always passes, since a brain may be meant for one folder, but then comes with advice."""
    folder = Git(project.code_root).prefix
    if not folder:
        return Check("covers", CheckState.PASSED, "the whole repository")
    advice = (
        f'for the whole repository, set covers = "repository" in {folder}scar.toml, '
        f"and start each glob of `paths` that has a folder with {folder}"
    )
    return Check("covers", CheckState.PASSED, f"only the code under {folder}", advice)
