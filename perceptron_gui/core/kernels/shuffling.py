"""The order of an epoch, which depends on nothing but the seed and the epoch."""

import numpy as np

from perceptron_gui.core.arrays import Counts
from perceptron_gui.core.kernels.compiler import step

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@step
def _scramble(bits: np.uint64) -> np.uint64:
    """The output function of the SplitMix64 generator."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@step
def shuffle(order: Counts, count: int, seed: int, epoch: int) -> None:
    """Fisher–Yates, into the first `count` places. The place after them records the epoch."""
    if order[count] == epoch:
        return
    order[count] = epoch
    counter = _scramble((np.uint64(seed) << np.uint64(32)) + np.uint64(epoch) + _GOLDEN)
    for place in range(count):
        counter += _GOLDEN
        other = ((_scramble(counter) >> np.uint64(24)) * np.uint64(place + 1)) >> np.uint64(40)
        order[place] = order[other]
        order[other] = place
