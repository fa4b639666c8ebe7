"""Hints to fetch points early, without which waiting for memory would take most of the time."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.learning.accelerated.marks import instruction
from perceptron_gui.learning.loop.state import Points

_LINE_BYTES = 64
_AHEAD_BYTES = 8192


@instruction
def _hint(_typing: Any, address: Any) -> Any:
    import numba
    from llvmlite import ir

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return numba.void(numba.intp), emit


_prefetch = cast(Callable[[np.intp], None], _hint)
"""A hint to the processor, which is harmless even for an address that is not ours."""


def prefetch_point(points: Points, point: int) -> None:
    _prefetch_row(points.inputs, point, np.intp(0))
    _prefetch(np.intp(points.labels.ctypes.data) + np.intp(point))


def prefetch_following(inputs: NDArray[np.floating], point: int) -> None:
    """Fetch ahead of points taken in order. The processor keeps up with narrow ones unaided."""
    if inputs.shape[1] * inputs.itemsize > _LINE_BYTES:
        _prefetch_row(inputs, point, np.intp(_AHEAD_BYTES))


def _prefetch_row(inputs: NDArray[np.floating], point: int, ahead: np.intp) -> None:
    row_bytes = inputs.shape[1] * inputs.itemsize
    address = np.intp(inputs.ctypes.data) + np.intp(point) * row_bytes + ahead
    last = address + row_bytes - 1
    _prefetch(last)
    while address < last:
        _prefetch(address)
        address += _LINE_BYTES
