"""What `scar build --private` publishes: the team's own lessons, and no client's."""

from pathlib import Path

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.public_view import PublicView, included_private, view_of
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.fields import text_of
from scar_tools.brain.private_state import make_state_folder
from scar_tools.progress import warn
from scar_tools.publish.publication import Publication, require_gates
from scar_tools.text.wording import plural

# Colleagues may read each other's addresses and paths.
_HARMLESS = ("leak.email", "leak.home-folder", "leak.private-address")


class Intranet(Publication):
    """By default it is built into the private state, where no commit or package can take it."""

    intranet = True

    def __init__(self, brain: Brain) -> None:
        super().__init__(brain, private=True)
        self._public_out = self.out
        name = "-".join(filter(None, ("site", brain.project.scope)))
        self.out = Path(make_state_folder(brain.project.local), name).resolve()

    def read(self, brain: Brain, private: bool) -> PublicView:
        require_gates(brain)
        scope, visible = brain.project.scope, Audience(brain).lessons
        private_ones = [facts for facts in visible.values() if not (facts.public or facts.included)]
        left_out = {facts.id for facts in private_ones if facts.scope not in ("", scope)}
        if left_out:
            warn(f"left out, for having a scope: {plural(len(left_out), 'private lesson')}")
        leaks = LeakCheck(brain, outside=scope)
        for facts in private_ones:
            if facts.id not in left_out:
                found = leaks.lesson(facts.path, text_of(brain.tree.read(facts.path)))
                for finding in leaks.masked(f for f in found if f.code not in _HARMLESS)[:1]:
                    warn(f"left out {finding.path}: line {finding.line} {finding.problem}")
                    left_out.add(facts.id)
        return view_of(brain, private=True, without=left_out | included_private(brain))

    def require_apart(self, pages: Path, out: Path) -> None:
        super().require_apart(pages, self._public_out)
        if out.resolve() != self.out:
            self.require_free(out, pages, self._public_out)
