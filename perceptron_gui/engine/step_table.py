"""A run as a table with a row a step, computed on demand."""

from collections.abc import Iterator

from perceptron_gui.core.arrays import Floats, Indices
from perceptron_gui.core.equation import pretty_name, subscript
from perceptron_gui.core.terms import term_names
from perceptron_gui.engine.snapshot import Step
from perceptron_gui.engine.timeline import Timeline, recipe_for

Cell = str | int | float


def steps(timeline: Timeline, first: int, last: int) -> Iterator[Step]:
    """Steps `first` to `last`, counted from 1, as far as the run goes. This moves the cursor."""
    for number in range(max(first, 1), last + 1):
        timeline.seek(number)
        step = timeline.last_step()
        if step is None or step.number != number:
            return
        yield step


def step_header(timeline: Timeline) -> list[str]:
    """Without a bias there is no column for w₀."""
    settings, data = timeline.settings, timeline.run.data
    inputs = term_names([pretty_name(name) for name in data.features], settings.lift)
    weights = [f"w{subscript(index)}" for index in range(_first_column(timeline), len(inputs) + 1)]
    units = ""
    if settings.standardize:
        kind = "z-score" if settings.bias else "scaled value"
        inputs, units = [f"{name} ({kind})" for name in inputs], f" (for {kind}s)"
    changes = [f"Δ{name}" for name in weights]
    scores, after = ["score"], [name + units for name in weights]
    if settings.rule == "batch":
        sums = ["Σ t", *(f"Σ t·{name}" for name in inputs)][_first_column(timeline) :]
        return ["epoch", "mistakes", *sums, *changes, *after]
    if settings.rule == "kesler":
        scores = [f"score({name})" for name in data.classes]
        changes = [f"{change} (truth +, guess −)" for change in changes]
        after = [f"{weight}({name}){units}" for name in data.classes for weight in weights]
    return ["epoch", "point", *inputs, *scores, "guess", "truth", *changes, *after]


def step_row(timeline: Timeline, step: Step, point_numbers: Indices | None = None) -> list[Cell]:
    """`point_numbers` has the number to show for each of the run's rows: 1, 2, 3 … by default."""
    first, classes = _first_column(timeline), timeline.run.data.classes
    outcome = [*_cells(_change(timeline, step)[first:]), *_cells(step.after[:, first:])]
    if step.point is None or step.scores is None or step.guess is None or step.truth is None:
        return [step.epoch, step.mistakes, *_cells(step.inputs[first:]), *outcome]
    return [
        step.epoch,
        step.point + 1 if point_numbers is None else int(point_numbers[step.point]),
        *_cells(step.inputs[1:]),
        *_cells(step.scores),
        classes[step.guess],
        classes[step.truth],
        *outcome,
    ]


def _change(timeline: Timeline, step: Step) -> Floats:
    """From the rule itself: `after − before` would lose a small change to a large weight."""
    stride = recipe_for(timeline.settings).stride if step.mistakes else 0.0
    if step.point is None:
        return stride * step.inputs / len(timeline.run.data)
    return (-stride if len(step.after) == 1 and step.truth == 0 else stride) * step.inputs


def _first_column(timeline: Timeline) -> int:
    return 0 if timeline.settings.bias else 1


def _cells(values: Floats) -> list[float]:
    # Adding 0 turns −0 into 0.
    return [value + 0.0 for value in values.ravel().tolist()]
