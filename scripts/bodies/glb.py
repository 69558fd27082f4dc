"""Joint positions from an exported .glb, worked out with none of Passerby's own code."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
AT_REST = {"translation": [0.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0]}
# From glTF's axes to the plan's.
Z_UP = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]])


@dataclass
class Body:
    """One person in the frames in which they are seen, in the plan's own metres."""

    name: str
    times: Array
    at: dict[str, Array]
    # Rotation matrices from each joint's own frame, in which a body at rest faces +z and has its left at +x.
    turns: dict[str, Array]


def matrices(quaternions: Array) -> Array:
    x, y, z, w = (quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True)).T
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), 2, 0)


class Export:
    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        length = struct.unpack_from("<I", content, 12)[0]
        self.json: dict[str, Any] = json.loads(content[20 : 20 + length])
        self.binary = memoryview(content)[28 + length :]
        extras, animation = self.json["asset"]["extras"], self.json["animations"][0]
        self.origin, self.start, self.fps = np.array(extras["origin"]), extras["start"], extras["fps"]
        self.curves = {
            (channel["target"]["node"], channel["target"]["path"]): animation["samplers"][channel["sampler"]]
            for channel in animation["channels"]
        }
        last = max(self.json["accessors"][curve["input"]]["max"][0] for curve in self.curves.values())
        self.times = np.arange(round(last * self.fps) + 1) / self.fps

    def numbers(self, index: int) -> Array:
        accessor = self.json["accessors"][index]
        offset, width = self.json["bufferViews"][accessor["bufferView"]]["byteOffset"], WIDTHS[accessor["type"]]
        return np.frombuffer(self.binary, "<f4", accessor["count"] * width, offset).reshape(-1, width).astype(float)

    def values(self, node: int, path: str, times: Array) -> Array:
        curve = self.curves.get((node, path))
        if curve is None:
            return np.tile(self.json["nodes"][node].get(path, AT_REST[path]), (len(times), 1))
        keys, values = self.numbers(curve["input"])[:, 0], self.numbers(curve["output"])
        if curve["interpolation"] == "STEP":
            return np.asarray(values[np.searchsorted(keys, times + 1e-4) - 1])
        return np.stack([np.interp(times, keys, column) for column in values.T], axis=1)

    def body(self, root: int) -> Body:
        times = self.times[self.values(root, "scale", self.times)[:, 0] > 0]
        body = Body(self.json["nodes"][root]["name"], times + self.start, {}, {})
        waiting = [(root, np.tile(self.origin, (len(times), 1)), np.tile(Z_UP, (len(times), 1, 1)))]
        while waiting:
            node, at, turn = waiting.pop()
            at = at + np.einsum("fij,fj->fi", turn, self.values(node, "translation", times))
            turn = turn @ matrices(self.values(node, "rotation", times)) * self.values(node, "scale", times)[:, None]
            name = self.json["nodes"][node]["name"]
            body.at[name], body.turns[name] = at, turn
            waiting += [(child, at, turn) for child in self.json["nodes"][node].get("children", [])]
        return body

    def bodies(self) -> list[Body]:
        return [self.body(root) for root in self.json["scenes"][0]["nodes"] if "children" in self.json["nodes"][root]]
