"""Each option has its effect on the picture."""

from pathlib import Path

import pytest
from harness.models import FRONT_VIEW, save, sliding_square, square, square_before_wall
from harness.pictures import covered_box, max_difference, middle
from harness.program import refusal, render

OUTLINE = "--env none --background transparent"
GLOW_ONLY = f"{FRONT_VIEW} --env none --background #000000"


def outline(model: Path, options: str = "") -> tuple[int, int, int, int]:
    return covered_box(render(model, f"{OUTLINE} {options}").picture)


def test_size(tmp_path: Path) -> None:
    drawing = render(save(tmp_path, square()), f"{FRONT_VIEW} {OUTLINE} --size 96x32")
    assert drawing.picture.shape == (32, 96, 4)
    assert covered_box(drawing.picture) == (44, 12, 52, 20)


def test_eye_target_and_fov(tmp_path: Path) -> None:
    model = save(tmp_path, square())
    assert outline(model, FRONT_VIEW) == (24, 24, 40, 40)
    assert outline(model, f"{FRONT_VIEW} --eye 0,0,2") == (16, 16, 48, 48)
    assert outline(model, f"{FRONT_VIEW} --fov 53.13") == (16, 16, 48, 48)
    assert outline(model, f"{FRONT_VIEW} --eye -1,-2,4 --target -1,-2,0") == (32, 8, 48, 24)


def test_camera_may_look_straight_down(tmp_path: Path) -> None:
    floor = square() | {"nodes": [{"mesh": 0, "rotation": [-(0.5**0.5), 0, 0, 0.5**0.5]}]}
    assert outline(save(tmp_path, floor), "--eye 0,4,0 --fov 90") == (24, 24, 40, 40)


def test_default_camera_is_the_files_first(tmp_path: Path) -> None:
    cameras = [{"type": "orthographic", "orthographic": {"xmag": 8, "ymag": 8, "znear": 1, "zfar": 9}}]
    nodes = [{"mesh": 0}, {"camera": 0, "translation": [2, 0, 4]}, {"camera": 0, "translation": [0, 2, 4]}]
    model = save(tmp_path, square() | {"cameras": cameras, "nodes": nodes})
    assert outline(model) == (20, 28, 28, 36)
    assert outline(model, "--fov 90") == (8, 24, 24, 40)
    assert outline(model, FRONT_VIEW) == (24, 24, 40, 40)


@pytest.mark.parametrize("scale", [1e-3, 1e4])
def test_model_with_no_camera_is_framed(tmp_path: Path, scale: float) -> None:
    nodes = [{"mesh": 0, "scale": [scale] * 3, "translation": [50 * scale, 0, 0]}]
    left, top, right, bottom = outline(save(tmp_path, square() | {"nodes": nodes}))
    assert 0 < left < 20 < 44 < right < 64
    assert 0 < top < 20 < 44 < bottom < 64


def test_env(tmp_path: Path) -> None:
    model = save(tmp_path, square())
    half_red = bytes([128, 0, 0, 128])
    sky = save(tmp_path, b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + 8 * half_red, "red sky.hdr")
    assert middle(render(model, "--env none").picture) == [0, 0, 0, 255]
    assert min(middle(render(model).picture)) > 128
    # A white surface gives back all of an even light.
    lit = render(model, "--tonemap none --background env --env", sky).picture
    assert middle(lit) == pytest.approx([188, 0, 0, 255], abs=3)
    assert list(lit[0, 0]) == pytest.approx([188, 0, 0, 255], abs=1)


def test_sun_is_added_only_to_a_file_with_no_light(tmp_path: Path) -> None:
    dark_lamp = square() | {
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 0}]}},
        "nodes": [{"mesh": 0}, {"translation": [0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
    }
    sunny, shady = (middle(render(save(tmp_path, gltf), "--exposure 0.3").picture) for gltf in (square(), dark_lamp))
    assert sunny[0] > shady[0] + 10


@pytest.mark.parametrize(
    ("options", "level"),  # The sRGB level of a linear 0.5, by each operator's published formula.
    [
        ("", 181),
        ("--tonemap neutral", 181),
        ("--tonemap aces", 197),
        ("--tonemap none", 188),
        ("--tonemap none --exposure 0.5", 137),
    ],
)
def test_tonemap_and_exposure(tmp_path: Path, options: str, level: int) -> None:
    picture = render(save(tmp_path, square(glow=0.5)), f"{GLOW_ONLY} {options}").picture
    assert middle(picture) == pytest.approx([level, level, level, 255], abs=1)


def test_background_colour_comes_out_as_written(tmp_path: Path) -> None:
    picture = render(save(tmp_path, square()), "--background #20a0Ff --tonemap aces --exposure 3").picture
    assert list(picture[0, 0]) == [0x20, 0xA0, 0xFF, 255]


def test_transparent_background_has_straight_alpha(tmp_path: Path) -> None:
    gltf = square(glow=0.5)
    gltf["materials"][0] |= {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 0.4]}}
    picture = render(save(tmp_path, gltf), f"{OUTLINE} --tonemap none").picture
    assert picture[0, 0, 3] == 0
    assert middle(picture) == pytest.approx([188, 188, 188, 102], abs=2)


@pytest.mark.parametrize(("options", "samples"), [("", 4), ("--msaa 4", 4), ("--msaa 1", 1)])
def test_msaa(tmp_path: Path, options: str, samples: int) -> None:
    drawing = render(save(tmp_path, square()), f"{OUTLINE} {options}")
    assert len(set(drawing.picture[..., 3].flat)) == samples + 1
    assert drawing.passes["main"]["samples"] == samples


def test_shadows(tmp_path: Path) -> None:
    model = save(tmp_path, square_before_wall())
    plain = render(model, f"{FRONT_VIEW} --exposure 0.3 --shadows --no-shadows")
    shadowed = render(model, f"{FRONT_VIEW} --exposure 0.3 --no-shadows --shadows --shadow-size 256")
    darkening = (plain.picture - shadowed.picture)[..., 0]
    assert darkening[45, 37] > 10
    assert abs(darkening[:22]).max() <= 1
    assert list(plain.passes) == ["main"]
    assert shadowed.passes["shadow map"]["width"] == 256


def test_bloom(tmp_path: Path) -> None:
    def beside_square(glow: float, options: str) -> float:
        return float(render(save(tmp_path, square(glow)), f"{GLOW_ONLY} {options}").picture[32, 43, 0])

    assert beside_square(20, "--bloom") > 20
    assert beside_square(20, "") == 0
    assert beside_square(0.5, "--bloom") == 0


def test_motion_blur(tmp_path: Path) -> None:
    model = save(tmp_path, square(glow=0.5) | {"nodes": [{"mesh": 0, "translation": [0, 0, 2], "scale": [0.5] * 3}]})

    def change_by_blur(options: str) -> float:
        sharp, blurred = (render(model, f"{GLOW_ONLY} {options} {blur}").picture for blur in ("", "--motion-blur"))
        return max_difference(sharp, blurred)

    assert change_by_blur("--frames 2 --spin 20") > 30
    assert change_by_blur("--frames 2") <= 1


def test_animation_is_blurred_through_the_files_camera(tmp_path: Path) -> None:
    cameras = [{"type": "perspective", "perspective": {"yfov": 0.1, "znear": 1}}]
    nodes = [{"mesh": 0}, {"camera": 0, "translation": [1, 0, 2]}]
    model = save(tmp_path, sliding_square() | {"cameras": cameras, "nodes": nodes})
    options = "--size 256x256 --env none --play --frames 2"  # The blur reaches at most 2% of the height.
    sharp, blurred = (render(model, f"{options} {blur}").picture for blur in ("", "--motion-blur"))
    assert max_difference(sharp, blurred) > 30


def test_the_only_pipeline_and_backend_may_be_named(tmp_path: Path) -> None:
    model = save(tmp_path, square())
    assert max_difference(render(model).picture, render(model, "--pipeline forward --backend gles").picture) == 0


def test_spin_turns_the_camera_about_its_target(tmp_path: Path) -> None:
    model = save(tmp_path, square())
    view = "--target 1,0,0 --fov 90 --eye 1,0,4"
    assert outline(model, f"{view} --spin 60") == (16, 24, 32, 40)
    assert outline(model, f"{view} --spin 60 --frames 4") == (32, 24, 48, 40)
    assert outline(model, f"{view} --spin 45 --frames 2") == outline(model, f"{view} --eye 3.8284,0,2.8284")


@pytest.mark.parametrize(
    ("options", "left", "top"),
    [
        ("--frames 31", 24, 24),
        ("--time 0.5 --frames 3", 32, 24),
        ("--time 7.5", 40, 24),
        ("--play --frames 31", 32, 24),
        ("--play --time 0.75 --frames 31", 28, 24),
        ("--time 0.5 --animation up", 24, 16),
        ("--time 0.5 --animation 1", 24, 16),
    ],
)
def test_time_play_and_animation(tmp_path: Path, options: str, left: int, top: int) -> None:
    assert outline(save(tmp_path, sliding_square()), f"{FRONT_VIEW} {options}") == (left, top, left + 16, top + 16)


def test_missing_animation_is_pointed_out(tmp_path: Path) -> None:
    assert "0 'right', 1 'up'" in refusal("render", save(tmp_path, sliding_square()), "--animation", "left")
    assert "warning: the scene has no animation" in render(save(tmp_path, square()), "--play").stderr
