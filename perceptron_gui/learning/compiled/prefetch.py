"""Asking for points before they are needed. Waiting for memory would take most of the time."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.learning.compiled.hooks import ON_A_PLANE
from perceptron_gui.learning.compiled.marks import intrinsic
from perceptron_gui.learning.compiled.state import Point, Points

_LINE_BYTES = 64
_AHEAD_BYTES = 8192


def _instruction(_typing: Any, address: Any) -> Any:
    import numba
    from llvmlite import ir

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return numba.void(numba.intp), emit


_prefetch = cast(Callable[[np.intp], None], intrinsic(_instruction))
"""A hint to the processor, which is harmless even for an address that is not ours."""


def prefetch_point(points: Points, point: Point) -> None:
    _prefetch_row(points.inputs, point, np.intp(0))
    _prefetch(np.intp(points.labels.ctypes.data + point))


def prefetch_following(inputs: NDArray[np.floating], point: Point) -> None:
    """For points taken in order. The processor keeps up with narrow ones unaided."""
    if not ON_A_PLANE and inputs.strides[0] > _LINE_BYTES:
        _prefetch_row(inputs, point, np.intp(_AHEAD_BYTES))


def _prefetch_row(inputs: NDArray[np.floating], point: Point, ahead: np.intp) -> None:
    row_bytes = inputs.strides[0]
    address = np.intp(inputs.ctypes.data) + np.intp(point) * row_bytes + ahead
    last = address + row_bytes - 1
    _prefetch(last)
    while address < last:
        _prefetch(address)
        address += _LINE_BYTES
