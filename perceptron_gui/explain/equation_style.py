"""How an equation is spelt: for the screen, as plain text and as LaTeX."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.terms import term_names
from perceptron_gui.learning.model import Model
from perceptron_gui.text.markup import INDEXED, latex_number, latex_text, one_line, subscript
from perceptron_gui.text.names import numbered
from perceptron_gui.text.numbers import USABLE_DIGITS, plain, show

_DIGITS = re.compile("[0-9]+")


def pretty_terms(model: Model) -> list[str]:
    """Name the features, and the terms that a lift adds, for the screen."""
    return term_names([*map(model.settings.symbols.feature, model.features)], model.settings.lift)


def _plain_name(name: str) -> str:
    return name if name.isidentifier() else f"[{one_line(name)}]"


def _latex_name(name: str) -> str:
    if indexed := INDEXED.fullmatch(name):
        return f"{indexed[1]}_{{{indexed[2]}}}"
    return name if re.fullmatch("[A-Za-z]", name) else _latex_words(name)


def _latex_words(text: str) -> str:
    return rf"\text{{{latex_text(text)}}}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    number: Callable[[float, int], str]
    feature: Callable[[str], str]
    class_name: Callable[[str], str]
    index: Callable[[str], str]
    minus: str
    times: str
    squared: str
    forms: Mapping[str, str]
    """The template of each activation, of "exp", of "power" and of a "share"."""
    digits: int = USABLE_DIGITS
    equals: str = "="

    def lines(self, model: Model, factors: list[str], meanings: list[tuple[str, str]]) -> list[str]:
        """Write a model over its terms. `meanings` pairs each symbol among those with a formula."""
        form = self.forms[model.settings.activation]
        for layer, units in zip(model.hidden_layers, model.input_names[1:], strict=True):
            values = map(form.format, self._layer(model, layer, factors))
            factors = self.symbols(units)
            meanings = [*meanings, *zip(factors, values, strict=True)]
        sums = self._layer(model, model.matrix + 0.0, factors)
        sides = [(sums[0], "0")]
        if model.targets:
            sides = self._predictions(model, sums)
        elif len(sums) > 1:
            scores = [f"z({self.class_name(name)})" for name in model.classes]
            sides = list(zip(scores, sums, strict=True))
        sides += meanings
        equals = self.equals if sides[1:] else "="
        return [f"{left} {equals} {right}" for left, right in sides]

    def _predictions(self, model: Model, sums: list[str]) -> list[tuple[str, str]]:
        names = map(self.feature, model.targets)
        if not model.has_softmax:
            form = self.forms[model.output_function]
            return list(zip(names, map(form.format, sums), strict=True))
        scores = self.symbols(numbered("z", [len(sums)], model.features + model.targets)[0])
        powers = [*map(self.forms["exp"].format, scores)]
        shares = [self.forms["share"].format(power, " + ".join(powers)) for power in powers]
        return list(zip([*names, *scores], shares + sums, strict=True))

    def _layer(self, model: Model, layer: Floats, factors: list[str]) -> list[str]:
        return [self.sum_of(row[1:], factors, row[0], model.settings.bias) for row in layer]

    def symbols(self, names: list[str]) -> list[str]:
        return [_DIGITS.sub(lambda digits: self.index(digits[0]), name) for name in names]

    def sum_of(
        self, weights: Floats, factors: Sequence[str], bias: float, has_bias: bool = False
    ) -> str:
        parts = [(w, self.times + factor) for w, factor in zip(weights, factors, strict=True)]
        if has_bias or bias or not parts:
            parts.append((bias, ""))
        (first, factor), *rest = parts
        return (
            self.number(first, self.digits)
            + factor
            + "".join(self.signed(weight) + factor for weight, factor in rest)
        )

    def signed(self, value: float) -> str:
        return f" {self.minus if value < 0 else '+'} {self.number(abs(value), self.digits)}"


_FORMS = {
    "tanh": "tanh({})",
    "relu": "max(0, {})",
    "linear": "{}",
    "exp": "exp({})",
    "power": "({})^{}",
    "share": "{}/({})",
}
TEXT = Style(
    number=plain,
    feature=_plain_name,
    class_name=one_line,
    index=str,
    minus="-",
    times="*",
    squared="^2",
    forms=_FORMS
    | {"sigmoid": "1/(1 + exp(-({})))", "bipolar": "2/(1 + exp(-({}))) - 1", "step": "({} >= 0)"},
)
LATEX = Style(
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
        "linear": "{}",
        "bipolar": r"2 \sigma({}) - 1",
        "step": r"\operatorname{{step}}({})",
        "share": r"\frac{{{}}}{{{}}}",
        "exp": r"\exp({})",
        "power": "({})^{{{}}}",
    },
    equals="&=",
)


def on_screen(model: Model, digits: int) -> Style:
    return Style(
        number=show,
        feature=model.settings.symbols.feature,
        class_name=str,
        index=subscript,
        minus="−",
        times="·",
        squared="²",
        forms=_FORMS | {"sigmoid": "σ({})", "bipolar": "2σ({}) − 1", "step": "step({})"},
        digits=digits,
    )
