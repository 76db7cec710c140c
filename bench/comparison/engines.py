"""The programs that draw the workloads, and the ways in which each may be set up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"

Environment = Mapping[str, str]


@dataclass(frozen=True)
class Engine:
    name: str
    program: Path
    scenes: str = "ABC"
    environment: Environment = field(default_factory=dict)
    setups: Sequence[Environment] = ({},)  # The best figure counts.
    lacks: Sequence[str] = ()  # Words of the workloads that it cannot draw.
    is_gles: bool = True  # The doctor and the tile drivers take nothing else.
    loads_gltf: bool = True
    counted_frames: tuple[int, int] = (4, 3)  # Under Valgrind: to warm up, and to count.
    libraries: str = ""  # What the names of its own shared libraries contain.

    def draws(self, workload: str) -> bool:
        return workload[0] in self.scenes and not set(workload.split()) & set(self.lacks)


# It sorts again in every eighth frame of motion. The peers do the same work in each, and take far longer.
KACHEL = Engine("Kachel", BUILD / "bin/bench-workloads", counted_frames=(4, 16))
RAW_GLES = Engine("Raw GLES", BUILD / "peers/debian/peer-raw-gles", scenes="BC", lacks=["idle"])

QT = {"QT_QPA_PLATFORM": "xcb", "QT_XCB_GL_INTEGRATION": "xcb_egl"}
QT_SETUPS = ({"UNDERLAY": "1"}, {"UNDERLAY": "0"})
PEERS = [
    Engine("Qt 6.4", BUILD / "peers/debian/peer-qt", environment=QT, setups=QT_SETUPS, libraries="/libQt6"),
    Engine(
        "Qt 6.10",
        BUILD / "peers/conda/peer-qt",
        # conda-forge's libEGL must be shown the system's Mesa, and its Qt has no importer.
        environment=QT | {"__EGL_VENDOR_LIBRARY_DIRS": "/usr/share/glvnd/egl_vendor.d"},
        setups=QT_SETUPS,
        loads_gltf=False,
        libraries="/libQt6",
    ),
    Engine(
        "Filament 1.9",
        BUILD / "peers/debian/peer-filament",
        # Its tone mapping by framebuffer fetch gives a corrupt picture on llvmpipe.
        environment={"MESA_EXTENSION_OVERRIDE": "-GL_EXT_shader_framebuffer_fetch"},
        lacks=["inst", "idle"],
        is_gles=False,
        counted_frames=(2, 1),  # With 10,000 objects it crashes after a few.
        libraries="/libfilament",
    ),
]
