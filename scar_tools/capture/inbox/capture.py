"""Filing the failure of a command that `scar run` ran."""

from typing import TYPE_CHECKING

from scar_tools.brain import logs
from scar_tools.brain.brain import Brain
from scar_tools.capture.detect.detector import in_output
from scar_tools.capture.detect.passthrough import RelayedRun
from scar_tools.errors import ScarError
from scar_tools.text.decode import decode_lossy

if TYPE_CHECKING:
    from scar_tools.capture.inbox.filing import Filed


def capture(brain: Brain, command: str, finished: RelayedRun) -> "Filed | None":
    """The new sighting, or None if the command did not fail. An error is logged, then raised."""
    try:
        text = decode_lossy(finished.output)
        if not (found := in_output(text, brain.settings.detect, finished.code, command)):
            return None
        from scar_tools.capture.inbox.observe import observe

        return observe(brain, found)
    except Exception as error:
        reason = str(error) if isinstance(error, ScarError) else type(error).__name__
        logs.append(brain.project, "capture", {"error": reason, "scope": brain.project.scope})
        raise
