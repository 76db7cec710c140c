"""What the command says that the frames cost."""

from pathlib import Path

from harness.models import FRONT_VIEW, save, square, square_before_wall
from harness.program import render

COLOR_BYTES = 64 * 64 * 4


def test_fields(tmp_path: Path) -> None:
    report = render(save(tmp_path, square())).report
    assert (report["version"], report["gpu"], report["findings"]) == (1, "generic", [])
    (frame,) = report["frames"]
    (main,) = frame["passes"]
    assert frame["bytes"].items() >= {"load": 0, "store": COLOR_BYTES, "sampled": 0}.items()
    assert frame["bytes"]["geometry"] >= 4 * 12
    assert main.items() >= {"name": "main", "width": 64, "height": 64, "area": 64 * 64, "samples": 4}.items()
    assert main["attachments"] == {
        "color0": {"format": "SRGB8_A8", "load": False, "store": False, "resolve": True},
        "zs": {"format": "D24", "load": False, "store": False, "resolve": False},
    }


def test_frames_that_change_nothing_cost_nothing(tmp_path: Path) -> None:
    model = save(tmp_path, square())
    for options, passes in (("", [1, 0, 0]), ("--spin 1", [1, 1, 1])):
        assert [len(frame["passes"]) for frame in render(model, f"--frames 3 {options}").report["frames"]] == passes


def test_reference_pipeline_is_four_passes(tmp_path: Path) -> None:
    model = save(tmp_path, square_before_wall())
    options = f"{FRONT_VIEW} --shadows --motion-blur --spin 1 --frames 3"
    moving = render(model, f"{options} --play")
    assert set(moving.passes) == {"shadow map", "velocity", "main", "motion blur"}
    assert moving.passes["motion blur"]["bytes"]["sampled"] >= COLOR_BYTES
    assert set(render(model, options).passes) == {"velocity", "main", "motion blur"}


def test_gpu_chooses_the_profile(tmp_path: Path) -> None:
    model = save(tmp_path, square())
    for gpu, stores_samples in (("panfrost", False), ("freedreno", False), ("v3d", True)):
        drawing = render(model, f"--gpu {gpu}")
        assert drawing.report["gpu"] == gpu
        assert drawing.passes["main"]["attachments"]["color0"]["store"] == stores_samples


def test_waste_is_a_finding(tmp_path: Path) -> None:
    report = render(save(tmp_path, square()), "--msaa 1", env={"KACHEL_DISABLE": "discard"}).report
    (finding,) = report["findings"]
    assert (finding["rule"], finding["bytes_per_frame"]) == ("unused-store", 64 * 64 * 4)
    assert report["frames"][0]["passes"][0]["waste"] == ["zs store"]


def test_explain_adds_the_plan(tmp_path: Path) -> None:
    model = save(tmp_path, square())
    table, explained = (render(model, options).stdout.partition("Saved")[0] for options in ("", "--explain"))
    assert explained.endswith(table)
    assert "clear" in explained.removesuffix(table)
