"""Files that other people made, against the pictures of other renderers."""

import itertools
import math
import statistics
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from corpus import can_be_drawn_faithfully, find, in_corpus, needs_corpus, read_json, unsupported
from harness.pictures import Picture, load_picture
from harness.program import refusal, render
from PIL import Image  # type: ignore[import]

pytestmark = needs_corpus

Scenario = dict[str, Any]

# The median difference between two of the reference renderers over all scenes, in levels of 255.
USUAL_DISAGREEMENT = 5

SCENARIOS = {
    model: scenario
    for name in find("scenarios.json")
    for scenario in read_json(name)
    for model in scenario["models"]
    if can_be_drawn_faithfully(model)
}
LOADABLE = {
    f"{Path(manifest).parent}/{model['fileName']}": model.get("loadable", True)
    for manifest in find("asset-generator/*/Manifest.json")
    for model in read_json(manifest)["models"]
}


def premultiplied(picture: Picture) -> Picture:
    return np.dstack([picture[..., :3] * picture[..., 3:] / 255, picture[..., 3]])


def mean_difference_where_covered(a: Picture, b: Picture) -> float:
    covered = (a[..., 3] > 127) | (b[..., 3] > 127)
    return float(np.abs(a - b)[covered][:, :3].mean())


def camera_options(scenario: Scenario) -> str:
    theta, phi = (math.radians(scenario["orbit"][angle]) for angle in ("theta", "phi"))
    back = np.array([math.sin(phi) * math.sin(theta), math.cos(phi), math.sin(phi) * math.cos(theta)])
    radius = scenario["orbit"]["radius"]
    eye = np.array([scenario["target"][axis] for axis in "xyz"]) + radius * back
    target = eye - (radius or 1) * back
    return f"--eye {','.join(map(str, eye))} --target {','.join(map(str, target))} --fov {scenario['verticalFoV']}"


def supersampled(model: str, scenario: Scenario, width: int, height: int) -> Picture:
    """As the references were made: drawn at twice the scenario's dimensions, then scaled down."""
    background = "env" if scenario["renderSkybox"] else "transparent"
    size = f"{2 * scenario['dimensions']['width']}x{2 * scenario['dimensions']['height']}"
    options = f"--size {size} {camera_options(scenario)} --tonemap aces --background {background}"
    picture = render(in_corpus(model), options, "--env", in_corpus(scenario["lighting"])).picture
    channels = (Image.fromarray(channel.astype(np.float32)) for channel in np.moveaxis(premultiplied(picture), 2, 0))
    return np.dstack([channel.resize((width, height), Image.LANCZOS) for channel in channels]).clip(0, 255)


@pytest.mark.parametrize("model", SCENARIOS)
def test_picture_is_as_near_to_a_reference_as_they_are_to_each_other(model: str) -> None:
    scenario = SCENARIOS[model]
    references = {name: premultiplied(load_picture(in_corpus(path))) for name, path in scenario["references"].items()}
    height, width, _ = next(iter(references.values())).shape
    picture = supersampled(model, scenario, width, height)

    distance, nearest = min((mean_difference_where_covered(picture, other), name) for name, other in references.items())
    pairs = itertools.combinations(references.values(), 2)
    limit = max(USUAL_DISAGREEMENT, statistics.median(mean_difference_where_covered(*pair) for pair in pairs))
    print(f"{model}: {distance:.1f} from {nearest}; the limit is {limit:.1f}")
    assert distance <= limit


@pytest.mark.parametrize("model", find("**/*.gltf") + find("**/*.glb"))
def test_model_is_drawn_or_rightly_refused(model: str) -> None:
    if missing := unsupported(model, "extensionsRequired"):
        message = refusal("render", in_corpus(model))
        assert any(extension in message for extension in missing)
    elif not LOADABLE.get(model, True):
        assert "asset." in refusal("render", in_corpus(model))
    else:
        picture = render(in_corpus(model), "--size 128x128 --background transparent").picture
        assert (premultiplied(picture)[..., :3].max(axis=2) > 16).mean() > 0.005
