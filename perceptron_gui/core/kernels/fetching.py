"""Asking for points before they are needed. Waiting for memory would take most of the time."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from perceptron_gui.core.kernels.compiler import step
from perceptron_gui.core.kernels.guessing import Point
from perceptron_gui.core.run_state import Points

_LINE_BYTES = 64
_AHEAD_BYTES = 3072


def _prefetch(_typing: Any, address: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return numba.void(numba.intp), emit


prefetch: Callable[[np.intp], None] = intrinsic(_prefetch)
"""A hint to the processor, which is harmless even for an address that is not ours."""


@step
def fetch_point(points: Points, point: Point) -> None:
    _fetch_row(points.inputs, point, np.intp(0))
    prefetch(np.intp(points.labels.ctypes.data + point))


@step
def fetch_following(inputs: NDArray[np.floating], point: Point) -> None:
    """For points taken in order. The processor keeps up with narrow ones unaided."""
    if inputs.strides[0] > _LINE_BYTES:
        _fetch_row(inputs, point, np.intp(_AHEAD_BYTES))


@step
def _fetch_row(inputs: NDArray[np.floating], point: Point, ahead: np.intp) -> None:
    row_bytes = inputs.strides[0]
    address = np.intp(inputs.ctypes.data) + np.intp(point) * row_bytes + ahead
    last = address + row_bytes - 1
    prefetch(last)
    while address < last:
        prefetch(address)
        address += _LINE_BYTES
