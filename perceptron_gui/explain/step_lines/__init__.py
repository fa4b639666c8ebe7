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


def step_lines(step: Step, run: Run, has_pictures: bool = False, digits: int = 6) -> list[Line]:
    """Write out a step, without the long lists of numbers if the caller `has_pictures` of them."""
    settings = run.settings.for_classes(len(run.data.classes))
    names = short_names(run.data.classes, 12)
    if len(step.after) > 1:  # "2 gains" would read as a number.
        names = tuple(f"Class {name}" if NUMBER.fullmatch(name) else name for name in names)
    kind = KernelWriter if settings.has("kernel", len(names)) else LinearWriter
    writer = (NetworkWriter if step.layers[1:] else kind)(
        step, Wording(settings, run.data.classes), names, run.row_numbers, has_pictures, digits
    )
    return writer.step_lines()


def units_note(settings: Settings) -> str:
    """Say where the bias is among a step's numbers, and whether they are standardized."""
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
