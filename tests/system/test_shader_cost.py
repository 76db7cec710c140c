"""What Mesa's compiler for Mali-G57 makes of the commonest fragment shader."""

import re

from drivers import on
from harness.program import BUILD, run


def costliest_fragment_shader(disabled: str) -> tuple[float, int]:
    """The cycles and spills in workload A of bench/README.md."""
    env = {"BIFROST_MESA_DEBUG": "shaderdb", "KACHEL_DISABLE": f"program-cache,{disabled}", "HEADLESS": "1"}
    log = run(*on("mali:g57"), BUILD / "bin/bench-workloads", "A", "msaa", "camera", env=env).stderr
    rows = re.findall(r"FRAGMENT shader: .* ([\d.]+) cycles.* (\d+):\d+ spills", log)
    return max((float(cycles), int(spills)) for cycles, spills in rows)


def test_sun_shadow_and_tone_map_take_few_cycles() -> None:
    cycles, spills = costliest_fragment_shader(disabled="")
    assert cycles <= 1.4
    assert spills == 0
    assert costliest_fragment_shader(disabled="plain-uniforms")[0] > 2
