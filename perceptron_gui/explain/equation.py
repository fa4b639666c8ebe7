"""A model written out: for the screen, as plain text and as LaTeX.

The scores come first. A network's hidden units, or a kernel's similarities, follow, a line each.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.terms import term_names, terms
from perceptron_gui.learning.model import Kernel, Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.markup import (
    INDEXED,
    latex_number,
    latex_text,
    one_line,
    pretty_name,
    subscript,
)
from perceptron_gui.text.numbers import USABLE_DIGITS, plain, show

MOST_NUMBERS = 200
"""The most numbers that a network or a kernel may have to be written out."""

_MOST_READABLE = 50
_DIGITS = re.compile("[0-9]+")


def pretty_terms(model: Model) -> list[str]:
    """Name the features, and the terms that a lift adds, for the screen."""
    return term_names([*map(model.settings.symbols.feature, model.features)], model.settings.lift)


def weights_text(model: Model, digits: int = 6, most: float = math.inf) -> str:
    """Write a linear model's weights in the book's order, or nothing if there are over `most`."""
    if not model.is_linear or model.matrix.size > most:
        return ""
    symbols, texts = model.settings.symbols, []
    for name, row in zip(model.classes, model.learnt[0].tolist(), strict=False):
        numbers = (show(value, digits) for value in symbols.arranged(row, model.settings.bias))
        owner = f"({name})" if model.outputs > 1 else ""
        texts.append(f"{symbols.weights}{owner} = ({', '.join(numbers)})")
    return ", ".join(texts)


def _plain_name(name: str) -> str:
    return name if name.isidentifier() else f"[{one_line(name)}]"


def _latex_name(name: str) -> str:
    if indexed := INDEXED.fullmatch(name):
        return f"{indexed[1]}_{{{indexed[2]}}}"
    return name if re.fullmatch("[A-Za-z]", name) else _latex_words(name)


def _latex_words(text: str) -> str:
    return rf"\text{{{latex_text(text)}}}"


@dataclass(frozen=True, slots=True, kw_only=True)
class _Style:
    number: Callable[[float, int], str]
    feature: Callable[[str], str]
    class_name: Callable[[str], str]
    index: Callable[[str], str]
    minus: str
    times: str
    squared: str
    forms: Mapping[str, str]
    """The template of each activation, of "exp" and of "power"."""
    digits: int = USABLE_DIGITS
    equals: str = "="

    def lines(self, model: Model) -> list[str]:
        names = [self.feature(name) for name in model.features]
        factors, meanings = self._terms(model, names)
        form = self.forms[model.settings.activation]
        for layer, units in zip(model.hidden_layers, model.input_names[1:], strict=True):
            values = map(form.format, self._layer(model, layer, factors))
            factors = self._symbols(units)
            meanings += zip(factors, values, strict=True)
        sums = self._layer(model, model.matrix + 0.0, factors)
        sides = [(sums[0], "0")]
        if len(sums) > 1:
            scores = [f"z({self.class_name(name)})" for name in model.classes]
            sides = list(zip(scores, sums, strict=True))
        sides += meanings
        equals = self.equals if sides[1:] else "="
        return [f"{left} {equals} {right}" for left, right in sides]

    def _layer(self, model: Model, layer: Floats, factors: list[str]) -> list[str]:
        return [self._sum(row[1:], factors, row[0], model.settings.bias) for row in layer]

    def _symbols(self, names: list[str]) -> list[str]:
        return [_DIGITS.sub(lambda digits: self.index(digits[0]), name) for name in names]

    def _terms(self, model: Model, names: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
        """Write the terms, and pair each that is only a symbol with what it stands for."""
        if kernel := model.kernel:
            symbols = self._symbols(model.input_names[0])
            formulas = [self._similarity(kernel, model.settings, at, names) for at in kernel.points]
            return symbols, list(zip(symbols, formulas, strict=True))
        products = [
            names[term[0]] + self.squared
            if term == term[:1] * 2
            else self.times.join(names[feature] for feature in term)
            for term in terms(len(names), model.settings.lift)
        ]
        return products, []

    def _similarity(
        self, kernel: Kernel, settings: Settings, point: Floats, names: list[str]
    ) -> str:
        if settings.kernel == "polynomial":
            slopes = kernel.gamma * (point - kernel.centre) / kernel.scale / kernel.scale
            constant = settings.coef0 - float(slopes @ kernel.centre)
            return self.forms["power"].format(self._sum(slopes, names, constant), settings.degree)
        squares = [
            (f"({name}{self._signed(-value)})" if value else name) + self.squared
            for name, value in zip(names, point.tolist(), strict=True)
        ]
        return self.forms["exp"].format(self._sum(-kernel.gamma / kernel.scale**2, squares, 0.0))

    def _sum(
        self, weights: Floats, factors: Sequence[str], bias: float, has_bias: bool = False
    ) -> str:
        parts = [(w, self.times + factor) for w, factor in zip(weights, factors, strict=True)]
        if has_bias or bias or not parts:
            parts.append((bias, ""))
        (first, factor), *rest = parts
        return (
            self.number(first, self.digits)
            + factor
            + "".join(self._signed(weight) + factor for weight, factor in rest)
        )

    def _signed(self, value: float) -> str:
        return f" {self.minus if value < 0 else '+'} {self.number(abs(value), self.digits)}"


_FORMS = {"tanh": "tanh({})", "relu": "max(0, {})", "exp": "exp({})", "power": "({})^{}"}
_SCREEN = _Style(
    number=show,
    feature=pretty_name,
    class_name=str,
    index=subscript,
    minus="−",
    times="·",
    squared="²",
    forms=_FORMS | {"sigmoid": "σ({})"},
)
_TEXT = _Style(
    number=plain,
    feature=_plain_name,
    class_name=one_line,
    index=str,
    minus="-",
    times="*",
    squared="^2",
    forms=_FORMS | {"sigmoid": "1/(1 + exp(-({})))"},
)
_LATEX = _Style(
    number=latex_number,
    feature=_latex_name,
    class_name=_latex_words,
    index="_{{{}}}".format,
    minus="-",
    times=r" \cdot ",
    squared="^2",
    forms={
        "tanh": r"\tanh({})",
        "sigmoid": r"\sigma({})",
        "relu": r"\max(0, {})",
        "exp": r"\exp({})",
        "power": "({})^{{{}}}",
    },
    equals="&=",
)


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
    """Write a single output's boundary or each class's score, or else that it is `too_long`."""
    if reason := too_long(model):
        return [reason]
    return replace(_SCREEN, feature=model.settings.symbols.feature, digits=digits).lines(model)


def equation_text(model: Model) -> str:
    """Write the model with the operators that calculators and plotting programs take."""
    return "\n".join(_usable_lines(_TEXT, model))


def equation_latex(model: Model) -> str:
    """Write the model for LaTeX's math mode, with amsmath."""
    lines = _usable_lines(_LATEX, model)
    if len(lines) == 1:
        return lines[0]
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def _usable_lines(style: _Style, model: Model) -> list[str]:
    if reason := too_long(model):
        raise InputError(reason)
    return style.lines(model)
