"""Random choices of points, which depend on nothing but the seed and the epoch.

They come from the SplitMix64 generator, whose arithmetic is meant to wrap round.
"""

from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Counts

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def shuffled(count: int, seed: int, epoch: int) -> Counts:
    """Return 0 to `count` − 1, in the order of a Fisher–Yates shuffle."""
    result = np.zeros(count, np.int32)
    others = swap_partner(np.arange(count, dtype=np.uint64), stream(seed, epoch))
    # Making or freeing a list of millions would hold the GIL, and freeze the window.
    order = result.data
    for place, other in enumerate(others.data):
        order[place] = order[other]
        order[other] = place
    return result


def swap_partner(place: Any, start: np.uint64) -> Any:
    """Return one of 0 to `place`, for one unsigned place or an array of them."""
    turn = place + np.uint64(1)
    return _below(turn, start + turn * _GOLDEN)


def draw(count: int, seed: int, epoch: int) -> int:
    """Return one of 0 to `count` − 1."""
    return int(np.intp(_below(np.uint64(count), stream(seed, epoch) + _GOLDEN)))


def stream(seed: int, epoch: int) -> np.uint64:
    """Return the counter at which an epoch's random numbers start."""
    return np.uint64(_scramble((np.uint64(seed) << np.uint64(32)) + np.uint64(epoch) + _GOLDEN))


def _below(count: Any, counter: Any) -> Any:
    return ((_scramble(counter) >> np.uint64(24)) * count) >> np.uint64(40)


def _scramble(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
