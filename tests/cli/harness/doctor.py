"""Runs `kachel doctor`."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.program import BUILD, KACHEL, ROOT, Environment, Words, run

PATIENTS = BUILD / "bin/doctor-patients"


@dataclass(frozen=True)
class Examination:
    report: dict[str, Any]
    status: int
    stdout: str
    stderr: str

    @property
    def rules(self) -> set[str]:
        return {finding["rule"] for finding in self.report["findings"]}

    def findings(self, rule: str) -> list[dict[str, Any]]:
        return [finding for finding in self.report["findings"] if finding["rule"] == rule]


def on_driver(driver: str) -> Words:
    return (ROOT / "scripts/tile-drivers", "run", driver, "--")


def doctor(
    *arguments: str | Path, env: Environment | None = None, through: Words = (), status: int | None = None
) -> Examination:
    """Without `status`, the doctor must exit with 0 or 1."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = (*through, KACHEL, "doctor", "--report", report, *arguments)
        outcome = run(*command, env=env, status=(0, 1) if status is None else status)
        return Examination(json.loads(report.read_text()), outcome.returncode, outcome.stdout, outcome.stderr)


def examine(patient: str, options: str = "", env: Environment | None = None, through: Words = ()) -> Examination:
    """`patient` is the arguments of doctor-patients, and `options` are the doctor's."""
    examination = doctor(*options.split(), "--", PATIENTS, *patient.split(), env=env, through=through)
    assert not examination.report.get("failure"), examination.stderr
    return examination
