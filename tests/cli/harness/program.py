"""Runs the programs of the build folder that KACHEL_BUILD names."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.pictures import Picture, load_picture

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("KACHEL_BUILD", ROOT / "build"))
KACHEL = BUILD / "bin/kachel"

Words = Sequence[str | Path]
Environment = Mapping[str, str]
Outcome = subprocess.CompletedProcess[str]


def run(
    *command: str | Path, env: Environment | None = None, cwd: Path | None = None, status: int | Sequence[int] = 0
) -> Outcome:
    """Fails the test unless the command exits with `status`, or one of several."""
    inherited = {name: value for name, value in os.environ.items() if name != "KACHEL_DISABLE"}
    outcome = subprocess.run(
        command, env={**inherited, **(env or {})}, cwd=cwd, capture_output=True, text=True, errors="replace"
    )
    allowed = [status] if isinstance(status, int) else status
    assert outcome.returncode in allowed, f"{command} ended with {outcome.returncode}\n{outcome.stdout}{outcome.stderr}"
    return outcome


@dataclass(frozen=True)
class Drawing:
    picture: Picture
    report: dict[str, Any]
    stdout: str
    stderr: str

    @property
    def passes(self) -> dict[str, dict[str, Any]]:
        """Those of the last frame, by name."""
        return {row["name"]: row for row in self.report["frames"][-1]["passes"]}


def draw(*arguments: str | Path, env: Environment | None = None, through: Words = ()) -> Drawing:
    """Runs `kachel render` or `kachel demo`, inside the command `through` if there is one."""
    with tempfile.TemporaryDirectory() as folder:
        picture, report = Path(folder, "out.png"), Path(folder, "out.json")
        outcome = run(*through, KACHEL, *arguments, "-o", picture, "--report", report, env=env)
        return Drawing(load_picture(picture), json.loads(report.read_text()), outcome.stdout, outcome.stderr)


def render(model: Path, options: str = "", *more: str | Path, env: Environment | None = None) -> Drawing:
    """A small picture, unless the options name a size."""
    return draw("render", model, "--size", "64x64", *options.split(), *more, env=env)


def refusal(*arguments: str | Path, env: Environment | None = None, status: int = 2) -> str:
    """The message of a command that must fail, and leave the files that it was to write as they were."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "old.png").write_text("old")
        command, *rest = arguments
        outcome = run(
            KACHEL, command, "-o", "old.png", "--report", "new.json", *rest, env=env, cwd=folder, status=status
        )
        assert {file.name: file.read_bytes() for file in folder.iterdir()} == {"old.png": b"old"}
    assert not outcome.stdout
    assert "kachel: error: " in outcome.stderr
    return outcome.stderr


def info(env: Environment | None = None, through: Words = ()) -> dict[str, list[str]]:
    """The lines of `kachel info` with single spaces, under the first word of their heading."""
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in run(*through, KACHEL, "info", env=env).stdout.splitlines():
        if line.startswith(" "):
            lines.append(" ".join(line.split()))
        else:
            lines = sections[line.split()[0]] = []
    return sections


def optimizations(state: str, env: Environment | None = None) -> list[str]:
    """The names of those that are "on", or "off"."""
    return [line.split()[1] for line in info(env)["Optimisations"] if line.split()[0] == state]
