"""--try-fixes proves what is right, rejects what is wrong, and says when it cannot tell."""

from pathlib import Path

import pytest
from harness.doctor import Examination, doctor, on_driver
from harness.recordings import recording
from replays import notes, record, tried, with_eglretrace

DEPTH_BYTES = 256 * 128 * 4


def steady_bytes(examination: Examination) -> int:
    return int(examination.report["steady"]["bytes_per_frame"])


def assert_no_verdict(examination: Examination, reason: str) -> None:
    assert not tried(examination, "proven") + tried(examination, "rejected")
    assert reason in notes(examination)


def test_proves_the_saving_that_the_fixed_program_has_in_two_replays() -> None:
    env = with_eglretrace('echo >> replays; exec "$REAL" "$@"')
    examination = doctor("--try-fixes", record("stored_depths"), env=env)
    savings = [finding["proof"]["saved_bytes_per_frame"] for finding in tried(examination, "proven")]
    assert savings == [DEPTH_BYTES, DEPTH_BYTES]
    assert steady_bytes(examination) - steady_bytes(doctor(record("stored_depths twin"))) == sum(savings)
    assert "together they save 0.26 MB" in notes(examination)
    assert Path("replays").read_text().count("\n") == 2


def test_proves_a_clear() -> None:
    examination = doctor("--try-fixes", record("fullscreen_with_no_clear"))
    (proven,) = tried(examination, "proven")
    assert proven["rule"] == "needless-load"
    assert proven["proof"]["saved_bytes_per_frame"] == proven["bytes_per_frame"] > 0


def test_rejects_a_wrong_fix_and_keeps_the_right_one() -> None:
    examination = doctor("--try-fixes", record("depth_across_swaps"))
    rejected = tried(examination, "rejected")
    assert rejected
    assert all("window" in each["object"] and "changes" in each["proof"]["detail"] for each in rejected)
    (proven,) = tried(examination, "proven")
    assert "scene depth" in proven["object"]
    assert "together they save 0.13 MB" in notes(examination)


def test_does_not_blame_a_fix_for_the_programs_own_invalidate() -> None:
    examination = doctor("--try-fixes", record("invalidated_scene"))
    assert "uses contents that it has invalidated" in notes(examination)
    assert tried(examination, "proven")
    assert not tried(examination, "rejected")


def test_proves_a_fix_in_a_devices_recording() -> None:
    (proven,) = tried(doctor("--try-fixes", record("on_tile_msaa", on_driver("mali"))), "proven")
    assert proven["proof"]["saved_bytes_per_frame"] == proven["bytes_per_frame"] >= DEPTH_BYTES


def test_proves_nothing_with_no_pictures() -> None:
    assert_no_verdict(doctor("--try-fixes", record("unseen_scene")), "no pictures to compare")
    assert_no_verdict(doctor("--try-fixes", record("unseen_scene twin")), "the same flat colour")
    late = doctor("--try-fixes", record("scene_after_picture"))
    assert {each["proof"] for each in late.findings("unused-store") if "scene" in each["object"]} == {None}
    assert "no picture follows it" in " ".join(late.stdout.split())


def test_proves_nothing_on_a_driver_that_draws_no_pixels() -> None:
    trace = record("stored_depths")
    for driver in ("mali", "adreno", "v3d"):
        assert_no_verdict(doctor("--try-fixes", trace, through=on_driver(driver)), "draws no pixels")
    upload = doctor("--try-fixes", record("uploaded_picture"), through=on_driver("v3d"))
    assert_no_verdict(upload, "draws no pixels, so there is nothing to compare")


def test_proves_nothing_when_a_program_does_not_link() -> None:
    trace = record("fetching_scene")
    assert tried(doctor("--try-fixes", trace), "proven")
    lacking = doctor("--try-fixes", trace, env={"MESA_EXTENSION_OVERRIDE": "-GL_EXT_shader_framebuffer_fetch"})
    assert_no_verdict(lacking, "lacks the draws of programs that did not link")
    assert not [finding for finding in lacking.report["findings"] if finding["severity"] == "error"]


def test_proves_nothing_when_a_further_replay_fails() -> None:
    env = with_eglretrace('[ -e once ] && exit 1; touch once; exec "$REAL" "$@"')
    assert_no_verdict(doctor("--try-fixes", record("stored_depths"), env=env), "did not finish")


def test_proves_nothing_when_replays_differ_by_themselves() -> None:
    other = record("depth_across_swaps").name
    env = with_eglretrace(f'[ -e once ] && exec "$REAL" -b --markers {other}; touch once; exec "$REAL" "$@"')
    assert_no_verdict(doctor("--try-fixes", record("stored_depths"), env=env), "Two plain replays already differ")


def test_finds_and_proves_what_qt_wastes() -> None:
    """Qt Quick 3D 6.4 invalidates nothing, and resolves its four samples by a blit."""
    window, shadow_map = 1920 * 1080 * 4, 1024 * 1024 * 4
    examination = doctor("--try-fixes", recording("qt-msaa"))
    steady = [frame for frame in examination.report["frames"] if not frame["startup"]]
    scenes = [frame for frame in steady if len(frame["passes"]) > 1]  # It may also redraw just the window.
    moved = scenes[-1]["bytes"]
    assert round((moved["load"] + moved["store"] + moved["sampled"]) / 1e6, 1) == 149.5
    (blit,) = examination.findings("msaa-blit")
    assert blit["condition"] == "GL_EXT_multisampled_render_to_texture"

    share = len(scenes) / len(steady)
    savings = [finding["proof"]["saved_bytes_per_frame"] for finding in tried(examination, "proven")]
    assert savings == pytest.approx([4 * window * share, window, shadow_map * share], abs=1)
    assert savings == pytest.approx([each["bytes_per_frame"] for each in examination.findings("unused-store")], abs=1)
    assert not tried(examination, "rejected")
    assert f"together they save {sum(savings) / 1e6:.2f} MB" in notes(examination)
