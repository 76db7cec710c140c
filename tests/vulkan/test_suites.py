"""The device, graph and scene tests, which run on OpenGL ES by default, pass on Vulkan too."""

from pathlib import Path

import pytest
from drivers import POISON, on
from harness.program import BUILD, Environment, Words, run
from validation import LAVAPIPE, VULKAN, assert_valid, layer_environment

# These judge what a caller asks for, and the suites ask for it on purpose: passes that load, that only clear, whose
# result nobody reads, or that run with discards switched off. test_pictures.py excuses none of them.
ASKED_FOR = [
    "RenderPass-copyimage-loadopload",
    "RenderPass-redundant-store",
    "vkCmdBeginRenderPass-attachment-needs-readback",
    "vkCmdEndRenderPass-redundant-attachment-on-tile",
    "vkCreateImage-non-transient-ms-image",
    "vkCreateRenderPass-image-requires-memory",
]
# One seed of each random test still runs.
LONG_RUNS = "*FullSizeBloom*:Seeds/*/1:Seeds/*/2:Seeds/*/3"
# The layer allocates in every frame, and is slow.
NOT_UNDER_THE_LAYER = f"{LONG_RUNS}:SteadyFrames.*:Seeds/*"


def output_of(program: str, env: Environment, through: Words = (), leaving_out: str = "") -> str:
    command = BUILD / "bin" / f"test-{program}"
    output = run(*through, command, "--gtest_brief=1", f"--gtest_filter=-{leaving_out}", env=env).stdout
    assert "[  PASSED  ] 0 tests" not in output
    return output


@pytest.mark.parametrize("program", ["gpu", "graph", "render"])
def test_under_the_validation_layer(tmp_path: Path, program: str) -> None:
    assert_valid(output_of(program, layer_environment(tmp_path), leaving_out=NOT_UNDER_THE_LAYER), ASKED_FOR)


@pytest.mark.parametrize("program", ["gpu", "graph", "render"])
def test_with_discarded_contents_poisoned(program: str) -> None:
    output_of(program, VULKAN | POISON, LAVAPIPE, leaving_out=LONG_RUNS)


@pytest.mark.parametrize("program", ["gpu", "graph"])
def test_on_swiftshader(program: str) -> None:
    """It has no 24-bit depth."""
    output_of(program, VULKAN, on("swiftshader"), leaving_out="Host.*")
