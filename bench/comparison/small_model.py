"""The model of workload C: three spheres of 1,024 triangles, three materials and one 512x512 PNG."""

import json
import math
import struct
import zlib

SEGMENTS, RINGS = 32, 16
IMAGE_SIDE = 512
FLOAT, UNSIGNED_SHORT = 5126, 5123


def png() -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def row(y: int) -> bytes:
        pixels = ((x // 2, y // 2, 255 * ((x // 32 + y // 32) % 2)) for x in range(IMAGE_SIDE))
        return b"\0" + bytes(channel for pixel in pixels for channel in pixel)

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", IMAGE_SIDE, IMAGE_SIDE, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(map(row, range(IMAGE_SIDE)))))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def sphere() -> list[bytes]:
    """Positions, normals, texture coordinates and indices."""
    uvs = [(segment / SEGMENTS, ring / RINGS) for ring in range(RINGS + 1) for segment in range(SEGMENTS + 1)]
    angles = [(2 * math.pi * u, math.pi * v) for u, v in uvs]
    normals = [x for a, b in angles for x in (math.sin(b) * math.cos(a), math.cos(b), math.sin(b) * math.sin(a))]
    below = SEGMENTS + 1
    corners = (ring * below + segment for ring in range(RINGS) for segment in range(SEGMENTS))
    indices = [corner + step for corner in corners for step in (0, 1, below, 1, below + 1, below)]
    floats = ([x / 2 for x in normals], normals, [x for uv in uvs for x in uv])
    return [
        *(struct.pack(f"<{len(values)}f", *values) for values in floats),
        struct.pack(f"<{len(indices)}H", *indices),
    ]


def glb() -> bytes:
    binary, views = b"", []
    for data in (*sphere(), png()):
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
        binary += data + b"\0" * (-len(data) % 4)
    vertices = {"componentType": FLOAT, "count": (SEGMENTS + 1) * (RINGS + 1)}
    finishes = [
        {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.5},
        {"baseColorFactor": [0.8, 0.1, 0.1, 1], "metallicFactor": 0, "roughnessFactor": 0.3},
        {"baseColorFactor": [0.9, 0.7, 0.3, 1], "metallicFactor": 0.8, "roughnessFactor": 0.4},
    ]
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}
    gltf = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [{"name": f"ball{i}", "mesh": i, "translation": [1.3 * (i - 1), 0, 0]} for i in range(3)],
        "meshes": [{"name": f"mesh{i}", "primitives": [primitive | {"material": i}]} for i in range(3)],
        "materials": [{"name": f"paint{i}", "pbrMetallicRoughness": finish} for i, finish in enumerate(finishes)],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 4, "mimeType": "image/png"}],
        "accessors": [
            vertices | {"bufferView": 0, "type": "VEC3", "min": [-0.5] * 3, "max": [0.5] * 3},
            vertices | {"bufferView": 1, "type": "VEC3"},
            vertices | {"bufferView": 2, "type": "VEC2"},
            {"bufferView": 3, "componentType": UNSIGNED_SHORT, "count": 6 * SEGMENTS * RINGS, "type": "SCALAR"},
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
