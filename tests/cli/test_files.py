"""The files that the command reads and writes."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from harness.models import BUFFER, FRONT_VIEW, Gltf, buffers, glb, save, square
from harness.pictures import covered_box, load_picture
from harness.program import KACHEL, refusal, render, run

TEXT = json.dumps(square(), indent=1).encode()
BAD_IMAGE = {
    "images": [{"uri": "data:image/png;base64,AAAA"}],
    "textures": [{"source": 0}],
    "materials": [{"emissiveTexture": {"index": 0}}],
}
BAD_FILES: dict[str, tuple[Gltf | bytes, str]] = {
    "empty": (b"", "line 1, column 1"),
    "text cut short": (TEXT[:200], "line "),
    "GLB cut short": (glb(square())[:-20], "GLB"),
    "index out of range": (square() | {"nodes": [{"mesh": 9}]}, "nodes[0].mesh"),
    "wrong type": (square() | {"nodes": [{"mesh": 0, "scale": "big"}]}, "nodes[0].scale"),
    "accessor out of range": (square() | {"bufferViews": [{"buffer": 0, "byteLength": 8}]}, "accessors[0]"),
    "cycle": (square() | {"nodes": [{"mesh": 0, "children": [1]}, {"children": [0]}]}, "nodes["),
    "missing buffer": (square() | {"buffers": buffers("gone.bin")}, "buffers[0].uri"),
    "not a local file": (square() | {"buffers": buffers("asset:square.bin")}, "buffers[0].uri"),
    "bad image": (square() | BAD_IMAGE, "images[0]"),
    "unknown extension": (square() | {"extensionsRequired": ["ACME_magic"]}, "extensionsRequired"),
    "later version": (square() | {"asset": {"version": "3.0"}}, "asset.version"),
    "nothing to draw": (square() | {"nodes": [{}]}, "no mesh"),
}


def assert_draws_square(model: Path, *options: str | Path) -> str:
    drawing = render(model, f"{FRONT_VIEW} --env none --background transparent", *options)
    assert covered_box(drawing.picture) == (24, 24, 40, 40)
    return drawing.stderr


@pytest.mark.parametrize("fault", BAD_FILES)
def test_bad_gltf_is_refused_naming_the_place(tmp_path: Path, fault: str) -> None:
    contents, place = BAD_FILES[fault]
    model = save(tmp_path, contents)
    assert place in refusal("render", model).partition(f"{model}: ")[2]


def test_unreadable_scene_is_refused(tmp_path: Path) -> None:
    assert "gone\\x1b.glb" in refusal("render", tmp_path / "gone\x1b.glb")
    assert "not a regular file" in refusal("render", tmp_path)


def test_unknown_optional_extension_is_a_warning(tmp_path: Path) -> None:
    gltf = square() | {"extensionsUsed": ["ACME_magic"], "nodes": [{"mesh": 0, "extensions": {"ACME_magic": {}}}]}
    warning = assert_draws_square(save(tmp_path, gltf))
    assert warning.startswith("kachel: warning: ")
    assert "ACME_magic" in warning


@pytest.mark.parametrize(
    "contents", [b"\xef\xbb\xbf" + TEXT, TEXT.replace(b"\n", b"\r\n"), glb(square())], ids=["BOM", "CRLF", "GLB"]
)
def test_ordinary_files_load(tmp_path: Path, contents: bytes) -> None:
    assert_draws_square(save(tmp_path, contents))


@pytest.mark.parametrize(
    ("name", "uri"), [("a b.bin", "a%20b.bin"), ("a b.bin", "a b.bin"), ("ü❤.bin", "ü❤.bin"), ("ü.bin", "%C3%BC.bin")]
)
def test_spaced_and_non_ascii_names(tmp_path: Path, name: str, uri: str) -> None:
    folder = tmp_path / "größe 100%"
    save(folder, BUFFER, name)
    model = save(folder, square() | {"buffers": buffers(uri)}, "瓦 1.gltf")
    run(KACHEL, "render", model, "--size", "8x8", "-o", folder / "瓦 1.PNG", env={"LC_ALL": "C"})
    assert load_picture(folder / "瓦 1.PNG").shape == (8, 8, 4)


def test_root_widens_where_uris_may_lead(tmp_path: Path) -> None:
    save(tmp_path, BUFFER, "shared.bin")
    model = save(tmp_path / "models", square() | {"buffers": buffers("../shared.bin")})
    assert "leads outside" in refusal("render", model)
    assert "leads outside" in refusal("render", model, "--root", model.parent)
    assert_draws_square(model, "--root", tmp_path)


def test_outputs_are_replaced_not_overwritten(tmp_path: Path) -> None:
    model = save(tmp_path, square())
    picture, report = save(tmp_path, b"old", "out.png"), save(tmp_path, b"old", "out.json")
    with picture.open() as picture_reader, report.open() as report_reader:
        run(KACHEL, "render", model, "--size", "8x8", "-o", picture, "--report", report)
        assert picture_reader.read() == report_reader.read() == "old"
    assert load_picture(picture).shape == (8, 8, 4)
    assert json.loads(report.read_text())["version"] == 1
    assert set(tmp_path.iterdir()) == {model, picture, report}


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
def test_picture_can_be_piped(tmp_path: Path) -> None:
    piped = subprocess.check_output([KACHEL, "render", save(tmp_path, square()), "--size", "8x8", "-o", "/dev/stdout"])
    assert piped.startswith(b"\x89PNG")
    assert piped[-8:-4] == b"IEND"
