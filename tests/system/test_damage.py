"""One small object moves: the tiles that real drivers visit, and that the report says the same."""

import json
from typing import Any, NamedTuple

import pytest
from drivers import POISON, on, traced_on
from harness.pictures import differences
from harness.program import Environment, Words, draw

SPHERES = "demo spheres --eye 0,5,9 --target 0,0,0 --fov 45 --play"
FULL_HD = (1920, 1080)
SHADOW_MAP = (1024, 1024)
BUDGET = 1_250_000

Row = dict[str, Any]


class Frame(NamedTuple):
    shadow: Row
    patch: Row | None
    output: Row

    @staticmethod
    def of(rows: list[Row]) -> "Frame":
        by_size = {(row["width"], row["height"]): row for row in rows}
        assert len(by_size) == len(rows)
        shadow, output = by_size.pop(SHADOW_MAP), by_size.pop(FULL_HD)
        assert len(by_size) <= 1
        return Frame(shadow, next(iter(by_size.values()), None), output)


def operations(row: Row | None) -> set[str]:
    slots = row["attachments"] if row else {}
    return {f"{name} {slot}" for slot in slots for name in ("load", "store", "resolve") if slots[slot][name]}


def third_frame(driver: str, profile: str, samples: int) -> tuple[Frame, Frame, int]:
    """As the driver ran it, as the report has it, and the report's bytes."""
    options = f"{SPHERES} --size {FULL_HD[0]}x{FULL_HD[1]} --msaa {samples} --gpu {profile}".split()
    short, long = (draw(*options, "--frames", str(frames), through=traced_on(driver)) for frames in (2, 3))
    rows = json.loads(long.stdout)
    for row in json.loads(short.stdout):
        rows.remove(row)
    reported = long.report["frames"][-1]
    return Frame.of(rows), Frame.of(reported["passes"]), sum(reported["bytes"].values())


@pytest.mark.parametrize("samples", [1, 4])
def test_mali(samples: int) -> None:
    real, reported, total = third_frame("mali", "panfrost", samples)
    assert operations(real.shadow) == {"load zs", "store zs"}
    assert operations(real.patch) == ({"resolve color0"} if samples > 1 else set())
    assert operations(real.output) == {"load color0", "store color0"} | (set() if samples > 1 else {"load zs"})
    for found, said in zip(real, reported, strict=True):
        assert operations(found) == operations(said)
        assert (found and found["area"]) == (said and said["area"])
    assert total <= BUDGET


@pytest.mark.parametrize("samples", [1, 4])
def test_v3d(samples: int) -> None:
    real, reported, _ = third_frame("v3d", "v3d", samples)
    assert operations(real.patch) == ({"store color0", "resolve color0"} if samples > 1 else set())
    for found, said in zip(real, reported, strict=True):
        # It does not load the depth that the last frame invalidated.
        assert operations(said) - {"load zs"} <= operations(found) <= operations(said)
    # It visits groups of tiles, which are larger than the model's.
    assert real.shadow["area"] < SHADOW_MAP[0] * SHADOW_MAP[1] / 10
    assert real.output["area"] < FULL_HD[0] * FULL_HD[1] / 20


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("driver", ["zink", "angle"])
def test_with_discarded_contents_poisoned(driver: str, samples: int) -> None:
    options = f"{SPHERES} --size 640x360 --background #406080 --msaa {samples} --frames 6".split()
    through: Words = on(driver)
    tile_msaa: Environment = {"ANGLE_FEATURE_OVERRIDES_ENABLED": "enableMultisampledRenderToTexture"}
    partial = draw(*options, env={**POISON, **tile_msaa}, through=through)
    whole = draw(*options, env={"KACHEL_DISABLE": "damage,shadow-repair", **tile_msaa}, through=through)
    assert partial.report["frames"][-1]["passes"][-1]["area"] < 640 * 360 / 10
    apart = differences(partial.picture, whole.picture)
    # In a patch, rounding may move a colour by a level, or an edge across a sample.
    assert apart.max() == 0 if samples == 1 else (apart > 0).mean() < 0.001
