"""Examines a patient and its twin."""

from typing import Any

from harness.doctor import examine
from harness.program import Environment


def only_in_patient(
    rule: str, patient: str, function: str, options: str = "", env: Environment | None = None
) -> dict[str, Any]:
    """The patient's one finding of `rule`, which must point at a call of `function`. The twin must have none."""
    assert not examine(f"{patient} twin", options, env).findings(rule)
    (finding,) = examine(patient, options, env).findings(rule)
    assert finding["call"]["function"] == function
    return finding


def mentions(finding: dict[str, Any], *phrases: str) -> bool:
    text = f"{finding['object']}: {finding['symptom']}"
    return all(phrase in text for phrase in phrases)
