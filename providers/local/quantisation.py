"""Rounds weight matrices into the blocks that ONNX Runtime's MatMulNBits reads."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from providers.local.checkpoint import Floats, unsupported


@dataclass(frozen=True, slots=True)
class Quantisation:
    bits: Literal[4, 8] = 8
    block_size: int = 32

    def apply(self, matrix: Floats) -> tuple[NDArray[np.uint8], Floats]:
        """Returns each block's packed levels and its scale. Overwrites the matrix."""
        rows, columns = matrix.shape
        if columns % self.block_size:
            raise unsupported(f"the width of its layers is not a multiple of {self.block_size}")
        blocks = matrix.reshape(rows, -1, self.block_size)
        zero = 2 ** (self.bits - 1)
        # There is one more level below zero than above, so the value furthest from zero gets that one.
        low, high = blocks.min(axis=-1, keepdims=True), blocks.max(axis=-1, keepdims=True)
        scales = np.where(high > -low, high, low) / np.float32(-zero)
        blocks /= np.where(scales == 0, 1, scales)
        blocks += zero
        levels = np.rint(blocks, out=blocks).clip(0, 2 * zero - 1, out=blocks).astype(np.uint8)
        if self.bits == 4:
            levels = (levels[..., ::2] | levels[..., 1::2] << 4).astype(np.uint8)
        return levels, scales.reshape(rows, -1)
