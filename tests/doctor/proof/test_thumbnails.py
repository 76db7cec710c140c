"""The page's pictures of passes are right, and cost the program nothing of its own."""

import base64
import re
from pathlib import Path

import numpy as np
from harness.doctor import doctor, examine, on_driver
from harness.pictures import Picture, load_picture
from replays import record

PAGE = "page.html"


def thumbnails() -> list[Picture]:
    """In the order of their passes, from 0 to 1."""
    pictures = []
    for encoded in re.findall(r'src="data:image/png;base64,([^"]+)"', Path(PAGE).read_text()):
        file = Path("thumbnail.png")
        file.write_bytes(base64.b64decode(encoded))
        pictures.append(load_picture(file)[..., :3] / 255)
    return pictures


def gradient() -> Picture:
    """What the patient draws: red grows to the right, and green upwards."""
    red, green = np.meshgrid(np.arange(160) + 0.5, 79.5 - np.arange(80))
    return np.dstack([red / 160, green / 80, np.full_like(red, 0.5)])


def assert_shows_each_kind_of_target() -> None:
    srgb, floats, integers, depth, multisampled, window = thumbnails()
    assert np.abs(srgb - gradient() ** (1 / 2.2)).mean() < 0.01
    assert np.abs(floats - gradient() ** (1 / 2.2)).mean() < 0.01
    assert np.abs(integers - gradient()).mean() < 0.01
    assert (depth[0, 0].min(), depth[50, 30].max()) == (1, 0)  # The far plane, and the nearest triangle.
    assert np.abs(multisampled[:5] - gradient()[:5]).mean() < 0.01
    assert np.abs(multisampled - gradient()).max() > 0.2  # The triangles.
    assert np.array_equal(window, multisampled)


def test_show_each_kind_of_target() -> None:
    examine("targets_to_picture", f"--report {PAGE}")
    assert_shows_each_kind_of_target()


def test_are_taken_in_a_replay() -> None:
    doctor("--report", PAGE, record("targets_to_picture"))
    assert_shows_each_kind_of_target()


def test_leave_the_programs_pictures_alone() -> None:
    def pictures(options: str) -> list[str]:
        return re.findall(r"^picture \w+", examine("targets_to_picture", options).stdout, re.MULTILINE)

    assert len(set(pictures(""))) == 4
    assert pictures(f"--report {PAGE}") == pictures("")


def test_skip_a_pass_whose_samples_are_on_the_tile() -> None:
    examination = examine("on_tile_msaa", f"--report {PAGE}", through=on_driver("zink"))
    assert len(examination.report["frames"][-1]["passes"]) == 2
    assert len(thumbnails()) == 1
