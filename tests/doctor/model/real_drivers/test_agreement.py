"""The profiles against Mesa's drivers. `ctest -V` prints the figures, and each pass that differs."""

import re
from collections.abc import Iterable
from pathlib import Path

import pytest
from harness.agreement import PROFILES, PROGRAMS, Agreement, modelled_passes, real_passes
from harness.program import Environment, Words
from harness.recordings import RECIPES, recording

LEAST_AGREEMENT = 0.99
SEEDS = range(5001, 5013)
FRAMES = "25"
SCENARIOS = re.findall(r"^SCENARIO\((\w+)\)", (Path(__file__).parents[1] / "scenarios.cpp").read_text(), re.MULTILINE)


def compare(driver: str, runs: Iterable[tuple[Words, Environment]], captures: Iterable[str]) -> dict[str, Agreement]:
    """By the driver that the doctor captures on."""
    agreements = {captured_on: Agreement() for captured_on in captures}
    for command, env in runs:
        real = real_passes(driver, command, env)
        for captured_on, agreement in agreements.items():
            agreement.add(real, modelled_passes(driver, command, env, captured_on), env.get("SEED", ""))
    return agreements


def check(title: str, agreements: dict[str, Agreement], least: float = LEAST_AGREEMENT) -> None:
    for captured_on, agreement in agreements.items():
        print(f"{title}, captured on {captured_on}: {agreement}", *agreement.differences, sep="\n  ")
    assert min(agreement.share for agreement in agreements.values()) >= least


def random_runs(seeds: Iterable[int], *, on_tile_msaa: bool) -> list[tuple[Words, Environment]]:
    command: Words = (PROGRAMS, "at_random", FRAMES)
    return [(command, {"SEED": str(seed), "ON_TILE_MSAA": str(int(on_tile_msaa))}) for seed in seeds]


@pytest.mark.parametrize("driver", PROFILES)
def test_random_programs(driver: str) -> None:
    check(driver, compare(driver, random_runs(SEEDS, on_tile_msaa=driver != "v3d"), [driver]))


@pytest.mark.parametrize("driver", PROFILES)
def test_random_programs_captured_on_llvmpipe(driver: str) -> None:
    check(driver, compare(driver, random_runs(SEEDS[:6], on_tile_msaa=False), ["llvmpipe"]))


@pytest.mark.parametrize("driver", PROFILES)
@pytest.mark.parametrize("name", RECIPES)
def test_recordings(name: str, driver: str) -> None:
    replay: Words = ("eglretrace", "--headless", "--benchmark", recording(name))
    env = {"MESA_GLES_VERSION_OVERRIDE": "3.2", "LP_NO_RAST": "1"}
    check(f"{name} on {driver}", compare(driver, [(replay, env)], [driver, "llvmpipe"]))


@pytest.mark.parametrize("driver", PROFILES)
def test_scenarios(driver: str) -> None:
    runs: list[tuple[Words, Environment]] = [((PROGRAMS, name, "2"), {}) for name in SCENARIOS]
    check(driver, compare(driver, runs, [driver]), least=1)
