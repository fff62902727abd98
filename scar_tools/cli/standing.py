"""A lesson's evidence, as the commands print it."""

from typing import Any

from scar_tools.evidence.score import Evidence


def evidence_json(lesson_id: str, evidence: Evidence) -> dict[str, Any]:
    return {"id": lesson_id, **evidence.as_json()}


def evidence_line(evidence: Evidence) -> str:
    return (
        f"confidence {evidence.confidence / 100} ({evidence.label}), "
        f"weight {evidence.weight / 100}, "
        f"R {evidence.recurrence}, C {evidence.confirmations}, D {evidence.disconfirmations}"
    )
