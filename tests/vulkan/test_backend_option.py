"""What `kachel` does and says when a part of Vulkan is missing."""

from pathlib import Path

import pytest
from harness.pictures import max_difference, share_drawn
from harness.program import KACHEL, draw, info, refusal, run

DEMO = ["demo", "tiles", "--size", "32x32", "--no-shadows", "--no-bloom"]
VULKAN_DEMO = [*DEMO, "--backend", "vulkan"]


def test_option_outranks_the_environment() -> None:
    assert "version   Vulkan 1." in run(KACHEL, "info", "--backend", "vulkan", env={"KACHEL_BACKEND": "gles"}).stdout
    assert any(line.startswith("version Vulkan 1.") for line in info({"KACHEL_BACKEND": "vulkan"})["Driver"])
    assert "'metal'" in refusal(*DEMO, env={"KACHEL_BACKEND": "metal"})


@pytest.mark.parametrize(
    ("variable", "words"),
    [
        ("KACHEL_VULKAN_LIBRARY", "Vulkan needs a loader"),
        ("VK_ICD_FILENAMES", "no Vulkan 1.1 driver"),
        ("KACHEL_SHADER_COMPILER", "shader compiler"),
    ],
)
def test_missing_part_is_named_and_gles_still_runs(tmp_path: Path, variable: str, words: str) -> None:
    env = {variable: str(tmp_path / "missing"), "KACHEL_CACHE_DIR": str(tmp_path)}
    assert words in refusal(*VULKAN_DEMO, env=env, status=3)
    assert share_drawn(draw(*DEMO, env=env).picture) > 0.3


def test_gles_loads_neither_the_loader_nor_the_compiler() -> None:
    loaded = draw(*DEMO, env={"LD_DEBUG": "files"}).stderr
    assert "libEGL" in loaded
    assert "libvulkan" not in loaded
    assert "glslang" not in loaded


def test_cached_shaders_need_no_compiler_and_damaged_ones_are_compiled_again(tmp_path: Path) -> None:
    cached = {"KACHEL_CACHE_DIR": str(tmp_path)}
    no_compiler = cached | {"KACHEL_SHADER_COMPILER": str(tmp_path / "missing")}
    first = draw(*VULKAN_DEMO, env=cached).picture
    assert max_difference(draw(*VULKAN_DEMO, env=no_compiler).picture, first) == 0
    for file in tmp_path.iterdir():
        file.write_bytes(file.read_bytes()[:-4])
    assert "shader compiler" in refusal(*VULKAN_DEMO, env=no_compiler, status=3)
    assert max_difference(draw(*VULKAN_DEMO, env=cached).picture, first) == 0
