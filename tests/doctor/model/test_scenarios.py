"""The profiles on the small programs of scenarios.cpp, captured on the system's driver."""

import pytest
from harness.agreement import PROFILES, PROGRAMS, summary
from harness.doctor import Examination, doctor

# What the real drivers do: Mali, Adreno and V3D, or one for all. "/" separates passes.
STEADY_FRAMES = {
    "no_clear": ["LS LS"],
    "clear": ["S S"],
    "invalidate_after": ["S"],
    "invalidate_depth_only": ["S S"],
    "invalidate_before": ["LS LS", "S S", "S S"],
    "clear_depth_only": ["S S", "S LS", "S S"],
    "scissor": ["LS LS"],
    "full_scissor": ["S S"],
    "color_mask": ["LS S"],
    "there_and_back": ["S / S S"],
    "there_and_back_dependent": ["S S / S / LS LS"],
    "flush": ["S S / LS LS"],
    "resolve_by_blit": ["4x S S / LS", "4x S S / LS", "4x SR S"],
    "resolve_and_invalidate": ["4x S / LS", "4x S / LS", "4x SR"],
    "temporary_texture": ["S S"],
    "many_draws": ["S S / LS LS", "S S", "S S"],
    "occlusion_query": ["S S / LS LS"],
    "awaited_fence": ["S S / LS LS"],
    "vertex_update": ["S S", "S S", "S S / LS LS"],
    "texture_update": ["S S / LS / LS LS", "S S / LS LS", "S S / LS LS"],
    "copy_after_flush": ["S S / LS", "S S", "S S"],
    "many_targets": [" / ".join(["S"] * 40 + ["LS"] * 40)] * 2 + [" / ".join(["S"] * 40)],
    "compute": ["S S / LS LS", "S S", "S S"],
}


def examine(scenario: str, profile: str) -> Examination:
    return doctor("--gpu", profile, "--", PROGRAMS, scenario, "4")


@pytest.mark.parametrize("scenario", STEADY_FRAMES)
def test_steady_frames_are_the_real_drivers(scenario: str) -> None:
    frames = STEADY_FRAMES[scenario]
    for index, profile in enumerate(PROFILES.values()):
        expected = sorted(frames[index % len(frames)].split(" / "))
        assert summary(examine(scenario, profile).report["frames"][-1]) == expected, profile


@pytest.mark.parametrize(
    ("scenario", "profile", "call"),
    [
        ("flush", "panfrost", "glFlush"),
        ("flush", "freedreno", "glFlush"),
        ("occlusion_query", "v3d", "glGetQueryObjectuiv"),
        ("compute", "panfrost", "glDispatchCompute"),
        ("vertex_update", "v3d", "glBufferSubData"),
        ("texture_update", "freedreno", "glTexSubImage2D"),
        ("awaited_fence", "freedreno", "glClientWaitSync"),
        ("awaited_fence", "panfrost", "glFenceSync"),
    ],
)
def test_a_split_is_blamed_on_the_call_that_made_it(scenario: str, profile: str, call: str) -> None:
    (finding,) = examine(scenario, profile).findings("split-pass")
    assert finding["symptom"].startswith(call)


def test_a_copy_that_uses_no_tiles_is_still_priced() -> None:
    image_bytes = 256 * 128 * 4
    for profile in ("freedreno", "v3d"):
        frame = examine("copy_after_flush", profile).report["frames"][-1]
        assert frame["passes"][-1]["name"].endswith("(untiled)")
        assert frame["bytes"] | {"geometry": 0} == {
            "load": 0,
            "store": 3 * image_bytes,
            "sampled": image_bytes,
            "geometry": 0,
        }
