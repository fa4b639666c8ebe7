"""Copies of rows. Large ones are shared among threads, since fresh memory is slow to arrive."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices

_BYTES_A_THREAD = 8_000_000


def joined(parts: Sequence[Floats]) -> Floats:
    """As `np.concatenate`."""
    starts = np.cumsum([0, *map(len, parts)])

    def fill(rows: slice, block: Floats) -> None:
        cuts = (slice(max(rows.start - at, 0), max(rows.stop - at, 0)) for at in starts)
        np.concatenate([part[cut] for part, cut in zip(parts, cuts, strict=False)], out=block)

    return _filled(starts[-1], parts[0].shape[1], fill)


def gathered(points: Floats, rows: Indices) -> Floats:
    """As `points[rows]`, but several times faster on short rows."""
    if not points.flags.c_contiguous:  # `take` would first copy them all.
        return points[rows]
    # In its default mode, `take` would fill a buffer first.
    return _filled(
        len(rows), points.shape[1], lambda own, block: points.take(rows[own], 0, block, "wrap")
    )


def _filled(count: int, width: int, fill: Callable[[slice, Floats], object]) -> Floats:
    copy = np.empty((count, width))
    threads = min(copy.nbytes // _BYTES_A_THREAD, os.cpu_count() or 1)
    if threads < 2:
        fill(slice(0, count), copy)
        return copy
    shares = [slice(count * n // threads, count * (n + 1) // threads) for n in range(threads)]
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda rows: fill(rows, copy[rows]), shares))
    return copy
