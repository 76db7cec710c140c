"""The MinGW build under Wine, on ANGLE's Direct3D 11 back end."""

import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path

import pytest
from cross import build_for, native_picture, share_differing
from harness import models
from harness.pictures import Picture, load_picture
from harness.processes import started
from harness.program import render
from wine import PATIENCE, Wine, read_line, wine_on_xvfb

# Two drivers round and filter differently, and may disagree about a pixel on an edge.
LEVELS = 3
SHARE = 0.005


@pytest.fixture(scope="module")
def build() -> Path:
    return build_for("windows")


@pytest.fixture
def wine(build: Path) -> Iterator[Wine]:
    """A prefix is slow to make, so the tests take turns with one."""
    with (build / "wine.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with wine_on_xvfb(build / "wine") as running:
            yield running


def expect_on_screen(wine: Wine, expected: Picture) -> None:
    """A swap returns before the picture is on the screen, so this waits for it."""
    assert share_differing(expected[::-1], expected, LEVELS) > 0.3, "upside down, this picture would pass too"
    height, width, _ = expected.shape
    deadline = time.monotonic() + 30
    while (share := share_differing(wine.screenshot(width, height), expected, LEVELS)) > SHARE:
        assert time.monotonic() < deadline, f"{share:.1%} of the window is wrong"
        time.sleep(0.05)
    print(f"{share:.3%} of the window differs by more than {LEVELS} levels")


def test_a_window_shows_the_linux_picture_through_loss_and_resizing(build: Path, wine: Wine, tmp_path: Path) -> None:
    cache = tmp_path / "Jürgen-瓦"  # This program has no UTF-8 manifest.
    env = {**wine.env, "KACHEL_CACHE_DIR": f"Z:{cache}"}
    frames = [(320, 240, "keep", 0), (320, 240, "lose", 1), (400, 360, "keep", 1)]
    with started("wine", build / "bin/cross-window.exe", "d3d11", env={**os.environ, **env}) as program:
        assert program.stdin
        assert "Direct3D11" in read_line(program)
        for step, (width, height, context, losses) in enumerate(frames):
            program.stdin.write(f"{width} {height} {step} {context}\n")
            program.stdin.flush()
            assert int(read_line(program)) == losses
            expect_on_screen(wine, native_picture(width, height, step))
        program.stdin.close()
        assert program.wait(PATIENCE) == 0
    assert list(cache.glob("*.kachel-program"))


def test_a_missing_back_end_is_named(build: Path, wine: Wine) -> None:
    without_vulkan = Wine({**wine.env, "WINEDLLOVERRIDES": wine.env["WINEDLLOVERRIDES"] + ";vulkan-1=d"})
    assert "ANGLE on Vulkan: " in without_vulkan.run(build / "bin/cross-window.exe", "vulkan", status=3).stderr


def test_the_command_takes_any_file_name(build: Path, wine: Wine, tmp_path: Path) -> None:
    """No legacy code page has all of these letters."""
    model = models.save(tmp_path, models.square(glow=0.5) | {"buffers": models.buffers("данные.bin")}, "Würfel/瓦.gltf")
    model.with_name("данные.bin").write_bytes(models.BUFFER)
    picture = tmp_path / "größe-絵.png"
    picture.write_text("to be replaced")
    options = f"--size 64x64 --msaa 1 {models.FRONT_VIEW}"
    wine.run(build / "bin/kachel.exe", "render", "Würfel\\瓦.gltf", "-o", picture.name, *options.split(), cwd=tmp_path)
    expected = render(model, f"--msaa 1 {models.FRONT_VIEW}").picture
    assert share_differing(load_picture(picture), expected, LEVELS) <= SHARE


def test_a_uri_that_is_not_utf8_is_refused(build: Path, wine: Wine, tmp_path: Path) -> None:
    model = models.save(tmp_path, models.square() | {"buffers": models.buffers("%FF.bin")})
    outcome = wine.run(build / "bin/kachel.exe", "render", model.name, "-o", "out.png", cwd=tmp_path, status=2)
    assert "cannot read" in outcome.stderr
