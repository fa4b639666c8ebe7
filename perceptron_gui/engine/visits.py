"""The rows that a run has visited, as a typed order that repeats its steps."""

from perceptron_gui.engine.run import Run
from perceptron_gui.engine.step_table import steps
from perceptron_gui.engine.timeline import Timeline


def visited_rows(run: Run, last_step: int) -> list[int]:
    """Counted from 1. A step that looked for a mistake and found none has no row."""
    if not last_step or not run.settings.has("order", len(run.data.classes)):
        return []
    taken = steps(Timeline(run.bare), 1, last_step)
    return [int(run.row_numbers[step.visit.point]) for step in taken if step.visit]
