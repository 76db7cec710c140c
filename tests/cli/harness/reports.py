"""Made-up reports, from tests/doctor/page/sample_reports.cpp."""

from pathlib import Path

from harness.program import BUILD, run


def sample_report(folder: Path, name: str, suffix: str) -> Path:
    run(BUILD / "bin/sample-reports", name, folder / name)
    return folder / (name + suffix)
