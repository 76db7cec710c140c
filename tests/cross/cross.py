"""What the tests of both cross builds share."""

import tempfile
from pathlib import Path

from harness.pictures import Picture, differences, load_picture, share_drawn
from harness.program import BUILD, ROOT, Environment, Outcome, run


def run_within(
    seconds: int, *command: str | Path, env: Environment | None = None, cwd: Path | None = None, status: int = 0
) -> Outcome:
    """Like `run`, but ends the command and its children when the time is up."""
    return run("timeout", "--kill-after=10", str(seconds), *command, env=env, cwd=cwd, status=status)


def build_for(platform: str) -> Path:
    """Brings the platform's build folder up to date, and returns it."""
    run_within(1400, ROOT / "scripts/cross", platform, "--tests")
    return ROOT / f"build-{platform}"


def native_picture(width: int, height: int, step: int) -> Picture:
    """The still life, as this machine's own build draws it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "native.png")
        run_within(120, BUILD / "bin/cross-picture", str(width), str(height), str(step), path)
        picture = load_picture(path)
    assert share_drawn(picture) > 0.3
    return picture


def share_differing(a: Picture, b: Picture, by_more_than: int) -> float:
    return float((differences(a, b) > by_more_than).mean())
