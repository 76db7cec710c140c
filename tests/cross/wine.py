"""Runs Windows programs under Wine, on a screen of their own."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cross import run_within
from harness.pictures import Picture
from harness.processes import Process, next_line, started
from harness.program import Environment, Outcome
from PIL import ImageGrab  # type: ignore[import]

PATIENCE = 180  # Seconds after which a program counts as hung.


def read_line(process: Process) -> str:
    return next_line(process, PATIENCE)


@dataclass(frozen=True)
class Wine:
    env: Environment

    def run(self, *command: str | Path, cwd: Path | None = None, status: int = 0) -> Outcome:
        return run_within(PATIENCE, "wine", *command, env=self.env, cwd=cwd, status=status)

    def screenshot(self, width: int, height: int) -> Picture:
        """Of the screen's top left corner."""
        image = ImageGrab.grab((0, 0, width, height), xdisplay=self.env["DISPLAY"])
        return np.asarray(image.convert("RGBA"), dtype=np.float64)


@contextmanager
def wine_on_xvfb(prefix: Path) -> Iterator[Wine]:
    with started(
        "Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset", env=os.environ
    ) as xvfb:
        env = {
            "DISPLAY": f":{read_line(xvfb)}",
            "LC_ALL": "C.UTF-8",  # How Wine reads arguments and file names.
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            # No offer to download .NET or a browser, no menu entries, and no dialog after a crash.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d",
        }
        try:
            yield Wine(env)
        finally:
            # --kill fails if the server has already left by itself.
            for option in "--kill", "--wait":
                subprocess.run(["wineserver", option], env=os.environ | env, timeout=PATIENCE, check=False)
