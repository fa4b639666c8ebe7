"""Where a linear rule's weights go in the course of a run."""

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.sample import sample_rows
from perceptron_gui.learning.model import Outcome
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline

_MOST_UPDATES = 150
_MOST_POINTS = 1000
_MOST_SECONDS = 0.03


def weights_reached(run: Run) -> Floats:
    """Return rows of weights without their bias, in the data's units, within a frame or two.

    They are those of every update of a short run, and a sample of the start of a long one.
    """
    run = run.bare
    names_rows = isinstance(run.settings.order, tuple) or run.settings.alpha is not None
    if len(run.data) > _MOST_POINTS and not names_rows:
        run = Run(run.data.with_rows(sample_rows(len(run.data), _MOST_POINTS)), run.settings)
    timeline = Timeline(run, history=False, may_compile=False)
    last_step, seen = timeline.affordable_steps(_MOST_SECONDS), [timeline.moving_model().weights]
    for updates in (*range(1, _MOST_UPDATES), END):
        seen += [timeline.moving_model().weights for _ in timeline.walk(last_step, updates)]
    # Beside weights that have blown up, those of the first steps would be too small to see.
    return np.vstack(seen[:4] if timeline.outcome is Outcome.DIVERGED else seen)
