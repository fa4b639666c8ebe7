"""Where a linear rule's weights go in the course of a run."""

from itertools import islice

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.sample import sample_rows
from perceptron_gui.learning.model import Outcome
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline

_MOST_UPDATES = 150
_MOST_WORK = 4_000_000
_MOST_CHUNKS = 4
_MOST_VALUES = 200_000


def weights_reached(run: Run) -> Floats:
    """Rows of weights without their bias, in the data's units, found in a few milliseconds.

    They are those of every update of a short run, and a sample of a long one's.
    """
    run = run.bare
    names_rows = isinstance(run.settings.order, tuple) or run.settings.alpha is not None
    if run.data.points.size > _MOST_VALUES and not names_rows:
        rows = sample_rows(len(run.data), _MOST_VALUES // len(run.data.features))
        run = Run(run.data.with_rows(rows), run.settings)
    timeline = Timeline(run, history=False)
    seen = [timeline.moving_model().weights]
    for _ in range(min(_MOST_UPDATES, 2 + _MOST_WORK // (1 + len(run.data) * seen[0].size))):
        seen += [timeline.moving_model().weights for _ in timeline.walk_to_next_update()][-1:]
    seen += [timeline.moving_model().weights for _ in islice(timeline.walk(END), _MOST_CHUNKS)]
    # Beside weights that have blown up, those of the first steps would be too small to see.
    return np.vstack(seen[:4] if timeline.outcome is Outcome.DIVERGED else seen)
