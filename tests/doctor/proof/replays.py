"""Records patients into the working folder, and stands between the doctor and eglretrace."""

import os
import shutil
from pathlib import Path
from typing import Any

from harness.doctor import PATIENTS, Examination
from harness.program import Environment, Words, run


def record(patient: str, through: Words = ()) -> Path:
    trace = Path(f"{patient.replace(' ', '-')}.trace").absolute()
    run(*through, "apitrace", "trace", "--api", "egl", "--output", trace, PATIENTS, *patient.split())
    return trace


def with_eglretrace(script: str) -> Environment:
    """An environment whose eglretrace is this shell script. It finds the real one in $REAL."""
    program = Path("bin/eglretrace").absolute()
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    return {"PATH": f"{program.parent}:{os.environ['PATH']}", "REAL": str(shutil.which("eglretrace"))}


def notes(examination: Examination) -> str:
    return "\n".join(examination.report["notes"])


def tried(examination: Examination, verdict: str) -> list[dict[str, Any]]:
    return [each for each in examination.report["findings"] if each["proof"] and each["proof"]["verdict"] == verdict]
