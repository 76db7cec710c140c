"""The sources keep to their layers."""

from pathlib import Path

import pytest
from harness.program import ROOT
from include_rules import ROWS, includes, layer_of, violations


def test_every_include_is_allowed() -> None:
    assert {layer_of(source) for source, _ in includes(ROOT)} == {*ROWS, None}
    assert violations(ROOT) == []


HEADERS = [
    "include/kachel/kachel.h",
    "include/kachel/asset/model.h",
    "include/kachel/gpu/device.h",
    "include/kachel/scene/scene.h",
    "src/base/fail.h",
    "src/gpu/gles/gl.h",
    "src/render/pool.h",
    "tools/cli/options.h",
]


@pytest.mark.parametrize(
    ("source", "line", "reason"),
    [
        ("src/base/a.cpp", '#include "kachel/gpu/device.h"', "gpu is not below base"),
        ("src/graph/a.cpp", "#include <kachel/scene/scene.h>", "scene is not below graph"),
        ("src/scene/a.cpp", '  #  include "../render/pool.h"', "render is not below scene"),
        ("src/scene/a.cpp", '#include "kachel/gpu/device.h"', "scene must not know gpu"),
        ("src/graph/a.cpp", '#include "kachel/asset/model.h"', "graph must not know asset"),
        ("src/render/a.cpp", "#include <GLES3/gl32.h>", "graphics API"),
        ("src/render/a.cpp", '#include "gpu/gles/gl.h"', "graphics API"),
        ("src/tile/a.cpp", "#include <EGL/egl.h>", "graphics API"),
        ("include/kachel/gpu/a.h", "#include <EGL/egl.h>", "graphics API"),
        ("include/kachel/gpu/a.h", '#include "base/fail.h"', "only public ones"),
        ("tools/cli/a.cpp", '#include "base/fail.h"', "only public headers"),
        ("examples/a.cpp", '#include "../src/render/pool.h"', "only public headers"),
        ("bench/a.cpp", '#include "render/pool.h"', "only public headers"),
        ("src/render/a.cpp", '#include "kachel/kachel.h"', "in no layer"),
        ("src/render/a.cpp", '#include "../../tools/cli/options.h"', "in no layer"),
        ("src/misc/a.cpp", '#include "base/fail.h"', "in no layer"),
        ("tools/doctor/layer/a.cpp", '#include "state/events.h"', "layer must not know its state"),
    ],
)
def test_a_violation_is_caught(tmp_path: Path, source: str, line: str, reason: str) -> None:
    for name in (*HEADERS, source):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#include <vector>\n{line if name == source else ''}\n")
    (violation,) = violations(tmp_path)
    assert violation.startswith(source)
    assert reason in violation
