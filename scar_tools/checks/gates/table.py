"""Every gate, in the order that they run. Commands, help, hooks and SARIF rules derive from this.

To add a gate, give `runner.py` a function that takes a `GateContext`, add a row here, and offer
its hook in `.pre-commit-hooks.yaml`. Every command imports this module, so keep it free of imports.
"""

from typing import NamedTuple


class Gate(NamedTuple):
    name: str  # its command, and the first part of its finding codes
    summary: str  # its line in `scar --help`
    meaning: str  # what its findings mean, for a SARIF rule
    help: str = ""  # empty if it has more flags, and so a module in cli/commands
    on_brain: bool = True  # it reads the brain, and `scar check` runs it


GATES = {
    gate.name: gate
    for gate in (
        Gate(
            "lint",
            "check that the brain's files are well formed",
            "A file of the brain is not well formed, or a rule has not earned its place",
            "Check that every file of the brain is well formed, and that the ids in it exist.",
        ),
        Gate(
            "cap",
            "lower confidence that was not earned",
            "A lesson declares more confidence than it has earned",
            "Lower each declared confidence that exceeds its evidence. "
            "Exits 1 if it changed a file.",
        ),
        Gate(
            "leak",
            "look for private text in what will be public",
            "Private text would become public",
        ),
        Gate(
            "scan",
            "look for known mistakes in code",
            "A known mistake, or something that kept the scan from looking for one",
            on_brain=False,
        ),
    )
}
BRAIN_GATES = tuple(name for name, gate in GATES.items() if gate.on_brain)
BRAIN_GATES_IN_WORDS = f"{', '.join(BRAIN_GATES[:-1])} and {BRAIN_GATES[-1]}"
