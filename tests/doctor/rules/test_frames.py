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


def test_two_frames_show_that_a_flush_ends_neither() -> None:
    (finding,) = examine("flush_before_the_finish 2").report["findings"]
    assert (finding["rule"], finding["bytes_per_frame"]) == ("split-pass", 4 * PLANE)
    assert not examine("flush_before_the_finish twin 2").report["findings"]


def test_other_waits_hide_no_frames() -> None:
    for patient, count in {
        "finishes_while_loading 8": 6,
        "finishes_while_loading twin 8": 7,
        "flushes_and_finishes 8": 7,
        "flushes_and_finishes twin 8": 7,
    }.items():
        steady = [frame["bytes"] for frame in examine(patient).report["frames"] if not frame["startup"]]
        assert steady == [TWO_PASSES] * count, patient


def test_a_program_with_no_marker_has_one_frame() -> None:
    assert [frame["bytes"] for frame in examine("no_end_to_its_frame").report["frames"]] == [TWO_PASSES]


def test_a_frame_that_is_cut_short_is_not_blamed() -> None:
    assert not examine("cut_short").report["findings"]
