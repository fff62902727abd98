"""What each gate is given."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from scar_tools.brain.access.leak_check import LeakCheck
    from scar_tools.brain.brain import Brain
    from scar_tools.checks.gates.baseline import Baseline


class GateContext(NamedTuple):
    brain: "Brain"
    baseline: "Baseline"
    leaks: "LeakCheck"
    is_change: bool  # a commit is being checked, so faults that it did not cause must not block it
    fix: bool  # the gate may rewrite the working copy
