"""The rows that a run has visited, as a typed order that repeats its steps."""

from perceptron_gui.engine.run import Run
from perceptron_gui.engine.timeline import Timeline


def visited_rows(run: Run, steps: int) -> list[int]:
    """Counted from 1. A step that looked for a mistake and found none has no row."""
    if not steps or not run.settings.has("order", len(run.data.classes)):
        return []
    timeline = Timeline(run.bare)
    rows = []
    while timeline.step < min(steps, timeline.length):
        timeline.seek(timeline.step + 1)
        if (step := timeline.last_step()) and step.visit:
            rows.append(int(run.row_numbers[step.visit.point]))
    return rows
