"""Small glTF files whose pictures can be worked out on paper."""

import base64
import json
import struct
from pathlib import Path
from typing import Any

Gltf = dict[str, Any]

CORNERS = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0]
KEY_TIMES = [0, 1]
RIGHTWARDS = [0, 0, 0, 2, 0, 0]
UPWARDS = [0, 0, 0, 0, 2, 0]
BUFFER = struct.pack("<32f", *CORNERS, *KEY_TIMES, *RIGHTWARDS, *UPWARDS)

# From here a unit at z = 0 is an eighth of the picture's height.
FRONT_VIEW = "--eye 0,0,4 --target 0,0,0 --fov 90"


def square(glow: float = 0) -> Gltf:
    """A matt white square of side 2 that faces +Z. With no light on it, its linear colour is `glow`."""
    material = {
        "doubleSided": True,
        "pbrMetallicRoughness": {"metallicFactor": 0},
        "emissiveFactor": [1, 1, 1],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": glow}},
    }
    layout = [(0, 6, "VEC3"), (72, 2, "SCALAR"), (80, 2, "VEC3"), (104, 2, "VEC3")]
    return {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_emissive_strength"],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [material],
        "accessors": [
            {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind}
            for offset, count, kind in layout
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(BUFFER)}],
        "buffers": buffers("data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()),
    }


def buffers(uri: str) -> list[Gltf]:
    return [{"byteLength": len(BUFFER), "uri": uri}]


def sliding_square(glow: float = 0.5) -> Gltf:
    """Its animations, "right" and "up", each move it 2 units in a second."""
    channels = [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]
    animations = [
        {"name": name, "channels": channels, "samplers": [{"input": 1, "output": accessor}]}
        for name, accessor in (("right", 2), ("up", 3))
    ]
    return square(glow) | {"animations": animations}


def square_before_wall() -> Gltf:
    """The default sun throws the sliding square's shadow on the wall, below and to the right."""
    return sliding_square(glow=0) | {"nodes": [{"mesh": 0}, {"mesh": 0, "translation": [0, 0, -1], "scale": [4, 4, 4]}]}


def glb(gltf: Gltf) -> bytes:
    text = json.dumps(gltf | {"buffers": [{"byteLength": len(BUFFER)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(BUFFER), b"BIN") + BUFFER
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def save(folder: Path, contents: Gltf | bytes, name: str = "model.gltf") -> Path:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents if isinstance(contents, bytes) else json.dumps(contents, indent=1).encode())
    return path
