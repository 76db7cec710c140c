"""What a swap does to a real window's contents."""

from harness.doctor import Examination, doctor
from harness.program import BUILD
from harness.recordings import x_display

PLANE = 256 * 128 * 4


def examine(patient: str, options: str = "") -> Examination:
    with x_display() as display:
        command = (str(BUILD / "bin/doctor-window-patients"), *patient.split())
        return doctor(*options.split(), "--", *command, env={"DISPLAY": display})


def waste(patient: str, options: str = "") -> dict[str, int]:
    return {finding["rule"]: finding["bytes_per_frame"] for finding in examine(patient, options).report["findings"]}


def test_a_window_is_loaded_unless_it_is_cleared() -> None:
    assert waste("window_with_no_clear") == {"preserved-swap": PLANE}
    assert waste("window_with_no_clear twin") == {"needless-load": PLANE}


def test_depth_does_not_survive_a_swap() -> None:
    assert "read-after-invalidate" in waste("window_depth_with_no_clear")
    assert waste("window_depth_with_no_clear twin") == {"unused-store": PLANE}
    assert waste("window_depth_with_no_clear twin", "--gpu panfrost") == {}, "Mesa drops it by itself"


def test_a_multisampled_window_is_shown_by_its_resolve() -> None:
    for profile in ("generic", "panfrost", "freedreno", "v3d"):
        assert waste("multisampled_window", f"--gpu {profile}") == {}, profile


def test_a_window_that_is_never_swapped_does_not_hide_the_frames() -> None:
    steady = [frame for frame in examine("window_that_never_swaps 60").report["frames"] if not frame["startup"]]
    assert len(steady) > 20
    assert all(frame["bytes"]["store"] == PLANE for frame in steady)
