"""A lesson's evidence, as JSON and in words."""

from typing import Any

from scar_tools.evidence.score import Evidence


def evidence_json(lesson_id: str, evidence: Evidence) -> dict[str, Any]:
    return {
        "id": lesson_id,
        "recurrence": evidence.recurrence,
        "tier": evidence.tier,
        "ceiling": evidence.ceiling / 100,
        "confidence": evidence.confidence / 100,
        "weight": evidence.weight / 100,
        "confirmations": evidence.confirmations,
        "disconfirmations": evidence.disconfirmations,
        "eligible": evidence.eligible,
        "label": evidence.label,
        "confirmers": evidence.confirmers,
        "support": evidence.support,
        "proven": evidence.proven,
        "provisional": evidence.provisional,
        "votes": evidence.votes,
    }


def evidence_line(evidence: Evidence) -> str:
    return (
        f"confidence {evidence.confidence / 100} ({evidence.label}), "
        f"weight {evidence.weight / 100}, "
        f"R {evidence.recurrence}, C {evidence.confirmations}, D {evidence.disconfirmations}"
    )
