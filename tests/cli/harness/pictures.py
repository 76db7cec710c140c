"""Pictures as arrays of rows of RGBA pixels, in levels of 255."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image  # type: ignore[import]

Picture = NDArray[np.float64]


def load_picture(path: Path) -> Picture:
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"), dtype=np.float64)


def middle(picture: Picture) -> list[float]:
    return list(picture[picture.shape[0] // 2, picture.shape[1] // 2])


def covered_box(picture: Picture) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of what is mostly opaque; the last two are exclusive."""
    rows, columns = np.nonzero(picture[..., 3] > 127)
    return int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1


def differences(a: Picture, b: Picture) -> Picture:
    """For each pixel, the largest of its channels'."""
    assert a.shape == b.shape
    return np.asarray(np.abs(a - b).max(axis=2))


def max_difference(a: Picture, b: Picture) -> float:
    return float(differences(a, b).max())


def share_drawn(picture: Picture) -> float:
    """The share of pixels that differ from the top left one."""
    return float((picture != picture[0, 0]).any(axis=2).mean())


def ssim(a: Picture, b: Picture) -> float:
    """Structural similarity of red, green and blue, averaged over 8x8 windows 4 pixels apart. 1 is equal."""

    def local_mean(values: Picture) -> Picture:
        rows, columns = range(0, values.shape[0] - 7, 4), range(0, values.shape[1] - 7, 4)
        return np.array([values[y : y + 8, x : x + 8, :3].mean(axis=(0, 1)) for y in rows for x in columns])

    darkness, flatness = 2.55**2, 7.65**2
    product, squares = local_mean(a) * local_mean(b), local_mean(a) ** 2 + local_mean(b) ** 2
    brightness = (2 * product + darkness) / (squares + darkness)
    structure = (2 * (local_mean(a * b) - product) + flatness) / (local_mean(a * a + b * b) - squares + flatness)
    return float((brightness * structure).mean())
