"""A model written out: for the screen, as plain text and as LaTeX.

The scores or predictions come first. Hidden units, or a kernel's similarities, follow, a line each.
"""

import math

from perceptron_gui.base.errors import InputError
from perceptron_gui.explain.equation_style import LATEX, TEXT, Style, on_screen
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.learning.model import Model
from perceptron_gui.text.numbers import show

MOST_NUMBERS = 200
"""The most numbers that a network or a kernel may have to be written out."""

_MOST_READABLE = 50


def weights_text(model: Model, digits: int = 6, most: float = math.inf) -> str:
    """Write a linear model's weights in the book's order, or nothing if there are over `most`."""
    if not model.is_linear or model.matrix.size > most:
        return ""
    symbols, texts = model.settings.symbols, []
    for name, row in zip(model.targets or model.classes, model.learnt[0].tolist(), strict=False):
        numbers = (show(value, digits) for value in symbols.arranged(row, model.settings.bias))
        owner = f"({name})" if model.outputs > 1 else ""
        texts.append(f"{symbols.weights}{owner} = ({', '.join(numbers)})")
    return ", ".join(texts)


def too_long(model: Model) -> str:
    """Say why the model is too long to write out, or nothing if it is not."""
    count = _number_count(model)
    if model.is_linear or count <= MOST_NUMBERS:
        return ""
    return (
        f"The equation is too long to write out: it has {count:,} numbers, and the limit is "
        f"{MOST_NUMBERS}. Export the model as .py to get it as code."
    )


def too_long_to_read(model: Model) -> str:
    """Say why the equation is not printed unasked, or nothing if a person could read it."""
    if (count := _number_count(model)) <= _MOST_READABLE:
        return ""
    return f"The equation has {count:,} numbers, too many to show."


def _number_count(model: Model) -> int:
    return sum(values.size for values in model.numbers().values())


def equation_lines(model: Model, digits: int = 6) -> list[str]:
    """Write the boundary, each class's score or each prediction, or else that it is `too_long`."""
    if reason := too_long(model):
        return [reason]
    return explainer_for(model.settings).equations(model, on_screen(model, digits))


def equation_text(model: Model) -> str:
    """Write the model with the operators that calculators and plotting programs take."""
    return "\n".join(_usable_lines(TEXT, model))


def equation_latex(model: Model) -> str:
    """Write the model for LaTeX's math mode, with amsmath."""
    lines = _usable_lines(LATEX, model)
    if len(lines) == 1:
        return lines[0]
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def _usable_lines(style: Style, model: Model) -> list[str]:
    if reason := too_long(model):
        raise InputError(reason)
    return explainer_for(model.settings).equations(model, style)
