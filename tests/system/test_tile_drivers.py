"""What real tile drivers load and store in a steady frame, and that the report says the same."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import pytest
from drivers import on, traced_on
from harness.models import save, square_before_wall
from harness.program import Drawing, Words, draw

SHADOW_MAP_SIDE = 512
WARM_FRAMES = 2
STEADY_FRAMES = 2

# The options, and how many passes they leave in a steady frame; bloom's number depends on the size.
REFERENCE = "--shadows --motion-blur"
CASES = {
    "plain": ("", 1),
    "still": (REFERENCE, 3),
    "playing": (f"{REFERENCE} --play", 4),
    "whole shadow map": (f"{REFERENCE} --play", 4),
    "bloom": (f"{REFERENCE} --play --bloom", 8),
    "one sample": (f"{REFERENCE} --play --msaa 1", 4),
}


class Pass(NamedTuple):
    width: int
    height: int
    samples: int
    operations: frozenset[str]  # Such as "store color0".


def summarize(rows: list[dict[str, Any]]) -> Counter[Pass]:
    """Of the oracle's rows or the report's. Drivers reorder passes, so the order is dropped."""

    def summary(row: dict[str, Any]) -> Pass:
        if row.get("kind", "tiled") != "tiled":
            return Pass(0, 0, 0, frozenset({row["kind"]}))
        slots = row["attachments"]
        operations = (f"{name} {slot}" for slot in slots for name in ("load", "store", "resolve") if slots[slot][name])
        return Pass(row["width"], row["height"], row["samples"], frozenset(operations))

    return Counter(map(summary, rows))


def reported_steady_passes(drawing: Drawing) -> Counter[Pass]:
    return summarize([row for frame in drawing.report["frames"][WARM_FRAMES:] for row in frame["passes"]])


def check_steady_frames(folder: Path, driver: str, profile: str, case: str, *, resolves_on_tile: bool) -> None:
    options, passes_per_frame = CASES[case]
    options += f" --size 320x192 --shadow-size {SHADOW_MAP_SIDE} --spin 1 --gpu {profile}"
    model = save(folder, square_before_wall())

    repairs = case != "whole shadow map"
    env = {} if repairs else {"KACHEL_DISABLE": "shadow-repair"}

    def draw_frames(count: int, through: Words) -> Drawing:
        return draw("render", model, *options.split(), "--frames", str(count), env=env, through=through)

    # Both runs have the start-up's passes and the final read-back, so their difference has neither.
    short, long = (draw_frames(WARM_FRAMES + more, traced_on(driver)) for more in (0, STEADY_FRAMES))
    before, after = (summarize(json.loads(drawing.stdout)) for drawing in (short, long))
    assert not before - after
    steady = after - before

    assert steady.total() == passes_per_frame * STEADY_FRAMES
    for row in steady:
        if row.width == row.height == SHADOW_MAP_SIDE:
            assert row.operations == ({"load zs", "store zs"} if repairs else {"store zs"})
        elif row.samples == 1:
            assert row.operations == {"store color0"}
        else:
            assert row.operations == ({"resolve color0"} if resolves_on_tile else {"resolve color0", "store color0"})
    assert reported_steady_passes(long) == steady
    assert reported_steady_passes(draw_frames(WARM_FRAMES + STEADY_FRAMES, on("llvmpipe"))) == steady


@pytest.mark.parametrize("case", CASES)
def test_mali(tmp_path: Path, case: str) -> None:
    check_steady_frames(tmp_path, "mali", "panfrost", case, resolves_on_tile=True)


@pytest.mark.parametrize("case", CASES)
def test_adreno(tmp_path: Path, case: str) -> None:
    check_steady_frames(tmp_path, "adreno", "freedreno", case, resolves_on_tile=True)


@pytest.mark.parametrize("case", CASES)
def test_v3d(tmp_path: Path, case: str) -> None:
    check_steady_frames(tmp_path, "v3d", "v3d", case, resolves_on_tile=False)


def test_oracle_sees_waste_when_there_is_some(tmp_path: Path) -> None:
    model = save(tmp_path, square_before_wall())
    drawing = draw("render", model, "--size", "320x192", env={"KACHEL_DISABLE": "all"}, through=traced_on("mali"))
    assert Pass(320, 192, 4, frozenset({"store color0", "store zs"})) in summarize(json.loads(drawing.stdout))
