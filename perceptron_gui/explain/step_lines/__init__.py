"""One step written out as on paper, in plain text and the course's symbols."""

from perceptron_gui.explain.step_lines.kernel import KernelWriter
from perceptron_gui.explain.step_lines.linear import LinearWriter
from perceptron_gui.explain.step_lines.network import NetworkWriter
from perceptron_gui.explain.step_lines.writer import Line
from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import short_names
from perceptron_gui.text.numbers import NUMBER, show

__all__ = ["Line", "step_lines", "units_note"]


def step_lines(step: Step, run: Run, pictured: bool = False, digits: int = 6) -> list[Line]:
    """If `pictured`, without the long lists of numbers that pictures show better."""
    lines = _lines(step, run, pictured, digits)
    return [line for line in lines if not (pictured and line.only_weights)]


def _lines(step: Step, run: Run, pictured: bool, digits: int) -> list[Line]:
    settings = run.settings.for_classes(len(run.data.classes))
    names = short_names(run.data.classes, 12)
    if len(step.after) > 1:  # "2 gains" would read as a number.
        names = tuple(f"Class {name}" if NUMBER.fullmatch(name) else name for name in names)
    parts = step, Wording(settings, run.data.classes), names, run.row_numbers, pictured, digits
    if step.sums is not None:
        return LinearWriter(*parts).batch(step.sums, len(run.data))
    if (visit := step.visit) is None:
        return [Line("Search", "no point is a mistake", "right"), Line("Update", "none")]
    kind = KernelWriter if settings.has("kernel", len(names)) else LinearWriter
    writer = (NetworkWriter if step.layers[1:] else kind)(*parts)
    if pictured:
        return writer.lines(visit)
    point = f"{settings.symbols.inputs} = {writer.point(visit)}"
    if settings.standardize:
        point += ", standardized"
    return [Line(f"Row {run.row_numbers[visit.point]:,}", point), *writer.lines(visit)]


def units_note(settings: Settings) -> str:
    symbols, notes = settings.symbols, []
    if "init" not in settings.named_rule.options:
        return "The bias adds 1 to each K." if settings.bias else ""
    if settings.bias:
        bias = f"the bias {symbols.bias}".strip()
        notes.append(
            f"The {'last' if symbols.bias_last else 'first'} weight is {bias}, "
            f"and its input is\N{NO-BREAK SPACE}{show(settings.bias_input)}."
        )
    if settings.standardize:
        notes.append(
            f"Here {symbols.weights} is for standardized {symbols.inputs}; "
            "above, it is in the data’s units."
        )
    return " ".join(notes)
