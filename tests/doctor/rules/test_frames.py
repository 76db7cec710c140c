"""Where frames end, and which are steady."""

from harness.doctor import examine

PLANE = 256 * 128 * 4
TWO_PASSES = {"load": 0, "store": 2 * PLANE, "sampled": PLANE, "geometry": 0}


def test_a_placeholder_and_the_making_of_targets_are_start_up() -> None:
    for patient, startup in (("slow_start 6", 2), ("slow_start twin 6", 3)):
        frames = examine(patient).report["frames"]
        assert [frame["startup"] for frame in frames] == [True] * startup + [False] * (6 - startup)


def test_a_program_that_never_swaps_has_frames_too() -> None:
    for patient in ("frames_end_in_finish", "frames_end_in_a_fence", "frames_end_in_a_read_back"):
        for version in (patient, f"{patient} twin"):
            steady = [frame for frame in examine(f"{version} 8").report["frames"] if not frame["startup"]]
            assert len(steady) >= 5, version
            assert all(frame["bytes"] == TWO_PASSES for frame in steady), version
