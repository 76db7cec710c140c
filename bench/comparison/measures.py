"""Each way of taking a figure from one engine in one setup. bench/README.md describes them."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from comparison import small_model
from comparison.engines import BUILD, KACHEL, RAW_GLES, ROOT, Engine, Environment

TIMEOUT_SECONDS = 600
TIMED_RUNS = 5
BALSAM = "/usr/lib/qt6/bin/balsam"
# Usual on tile GPUs. llvmpipe lacks it, so the calls are right but the picture is not.
TILE_MSAA = {"MESA_EXTENSION_OVERRIDE": "+GL_EXT_multisampled_render_to_texture"}
# A cached program has no source for the doctor or another driver to read.
NO_PROGRAM_CACHE = {"QT_DISABLE_SHADER_DISK_CACHE": "1", "KACHEL_DISABLE": "program-cache"}
FEW_FRAMES = {"WARM": "4", "FRAMES": "4"}


class MeasurementError(Exception):
    pass


@dataclass(frozen=True, order=True)
class Figure:
    value: float
    remark: str = ""


@dataclass(frozen=True)
class Trial:
    """One engine in one setup, on one workload, with a folder of its own."""

    engine: Engine
    setup: Environment
    workload: str
    folder: Path

    def run(self, *through: str | Path, env: Environment, more: Sequence[str | Path] = ()) -> str:
        command = [*through, self.engine.program, *self.workload.split(), *more]
        caches = {"XDG_CACHE_HOME": str(self.folder), "XDG_RUNTIME_DIR": str(self.folder)}
        return run(command, {**caches, **self.engine.environment, **self.setup, **env})

    def result(self, env: Environment, more: Sequence[str | Path] = ()) -> float:
        return float(find(r"RESULT \w+=([\d.]+)", self.run(env=env, more=more)))


def run(command: Sequence[str | Path], env: Environment) -> str:
    """Its output, whatever its status: the doctor's tells of findings, and a peer may crash as it exits."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("KACHEL_")}
    try:
        return subprocess.run(
            command,
            env={**inherited, **env},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        ).stdout
    except (subprocess.TimeoutExpired, OSError) as error:
        raise MeasurementError(str(error)) from error


def find(pattern: str, output: str) -> str:
    match = re.search(pattern, output)
    if not match:
        raise MeasurementError(output[-400:])
    return match[1]


def on(driver: str) -> list[str | Path]:
    """A trial has a cache folder of its own, which is not where the drivers are."""
    script = ROOT / "scripts/tile-drivers"
    return ["env", f"TILE_DRIVERS_PREFIX={run([script, 'prefix'], {}).strip()}", script, "run", driver, "--"]


def megabytes(trial: Trial) -> Figure:
    report = trial.folder / "report.json"
    output = trial.run(
        BUILD / "bin/kachel", "doctor", "--report", report, "--", env=FEW_FRAMES | TILE_MSAA | NO_PROGRAM_CACHE
    )
    find("(RESULT)", output)
    # Qt's last frame may be one that nothing moved in.
    frames = json.loads(report.read_text())["frames"][-5:-1]
    targets = sum(frame["bytes"][kind] for frame in frames for kind in ("load", "store", "sampled"))
    # Drivers drop a window's depth at the swap, whether or not the program says so.
    for row in (row for frame in frames for row in frame["passes"] if row["name"] == "window"):
        depth = row["attachments"].get("zs", {})
        targets -= 4 * row["area"] if depth.get("store") or depth.get("resolve") else 0
    geometry = sum(frame["bytes"]["geometry"] for frame in frames)
    return Figure(targets / len(frames) / 1e6, f"+ {geometry / len(frames) / 1e6:.2f}")


def idle_frames(trial: Trial) -> Figure:
    return Figure(trial.result({}))


def million_instructions(trial: Trial, driver: str = "") -> Figure:
    warm, frames = trial.engine.counted_frames
    env = {"WARM": str(warm), "FRAMES": str(frames), "QSG_RENDER_LOOP": "basic"}
    env |= {"HEADLESS": "1", "GALLIUM_THREAD": "0"} if driver else {"GALLIUM_NOOP": "1"}
    counts = trial.folder / "callgrind"
    callgrind = ["valgrind", "--tool=callgrind", "--instr-atstart=no", f"--callgrind-out-file={counts}"]
    find("(RESULT)", trial.run(*(on(driver) if driver else []), *callgrind, env=env))
    return Figure(int(find(r"\ntotals: (\d+)", counts.with_suffix(".1").read_text(errors="replace"))) / frames / 1e6)


def mali_cycles(trial: Trial) -> Figure:
    """Of the longest fragment shader. The driver has no windows, so it replays a recording."""
    trace = trial.folder / "frames.trace"
    find(
        "(RESULT)",
        trial.run(
            "apitrace",
            "trace",
            "--api",
            "egl",
            "-o",
            trace,
            env=FEW_FRAMES | NO_PROGRAM_CACHE | {"KACHEL_HALF_FLOATS": "1"},
        ),
    )
    env = {"BIFROST_MESA_DEBUG": "shaderdb", "MESA_GLES_VERSION_OVERRIDE": "3.2"}
    log = run([*on("mali:g57"), "eglretrace", "--headless", "-b", trace], env)
    find("(FRAGMENT shader)", log)
    shaders = re.findall(r"FRAGMENT shader: (\d+) inst, ([\d.]+) cycles.* (\d+):\d+ spills", log)
    _, cycles, spills = max(shaders, key=lambda shader: int(shader[0]))
    return Figure(float(cycles), "" if spills == "0" else f"with {spills} spills")


def frame_milliseconds(trial: Trial) -> Figure:
    return Figure(min(trial.result({"WARM": "2", "FRAMES": "7"}) for _ in range(3)))


def model_for(trial: Trial) -> Path:
    model = trial.folder / "model.glb"
    model.write_bytes(small_model.glb())
    if trial.engine.loads_gltf:
        return model
    run([BALSAM, "-o", trial.folder, model], {"QT_QPA_PLATFORM": "offscreen"})
    return trial.folder / "Model.qml"


def start_milliseconds(trial: Trial, cold: bool) -> Figure:
    """Beyond raw OpenGL ES, which runs in turn with it so that both meet the same load."""
    model = model_for(trial)
    pair = (trial, Trial(RAW_GLES, {}, trial.workload, trial.folder))

    def measure(one: Trial) -> float:
        return one.result({"XDG_CACHE_HOME": tempfile.mkdtemp(dir=trial.folder)} if cold else {}, [model])

    # Mesa's cache is complete only after a run that has loaded the program's own.
    rounds = [[measure(one) for one in pair] for _ in range(TIMED_RUNS + (0 if cold else 2))][-TIMED_RUNS:]
    return Figure(min(own for own, _ in rounds) - min(raw for _, raw in rounds))


def library_megabytes(trial: Trial, build: Path = BUILD) -> Figure:
    """Kachel is linked statically, so for it this is all of a program that draws a glTF file."""
    if trial.engine is KACHEL:
        run(["strip", "-o", trial.folder / "stripped", build / "bin/example-scene"], {})
        return Figure((trial.folder / "stripped").stat().st_size / 1e6)
    log = trial.run(env={"LD_DEBUG": "files"}, more=[model_for(trial)])
    loaded = {
        Path(path).resolve() for path in re.findall(r"calling init: (\S+)", log) if trial.engine.libraries in path
    }
    return Figure(sum(path.stat().st_size for path in loaded) / 1e6)
