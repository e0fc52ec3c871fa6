"""Named matrices as one vector for each instance, as solvers want them."""

from __future__ import annotations

import numpy as np

from proofcheck.numbers.values import Array


class Packing:
    def __init__(self, matrices: dict[str, Array]) -> None:
        self.shapes = {name: array.shape[1:] for name, array in matrices.items()}
        self.ends = np.cumsum([0, *[height * width for height, width in self.shapes.values()]])
        self.size = int(self.ends[-1])

    def pack(self, matrices: dict[str, Array]) -> Array:
        count = max(map(len, matrices.values()))
        flat = [
            np.broadcast_to(matrices[name], (count, *shape)).reshape(count, -1) for name, shape in self.shapes.items()
        ]
        return np.hstack(flat).astype(float)

    def unpack(self, points: Array) -> dict[str, Array]:
        spans = zip(self.shapes.items(), self.ends, self.ends[1:], strict=False)
        return {name: points[:, first:last].reshape(len(points), *shape) for (name, shape), first, last in spans}
