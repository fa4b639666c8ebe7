"""The rows that a run has visited, as a typed order that repeats its steps."""

from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline


def visited_rows(run: Run, last_step: int) -> list[int]:
    """List each step's row, counted from 1. A step that found no mistake to visit has none."""
    if not last_step or not run.settings.has("order", len(run.data.classes)):
        return []
    taken = Timeline(run.bare).steps(1, last_step)
    return [int(run.row_numbers[step.visit.point]) for step in taken if step.visit]
