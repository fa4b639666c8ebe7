"""A model written out: for the screen, as plain text and as LaTeX."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from perceptron_gui.core.model import Model
from perceptron_gui.core.numbers import USABLE_DIGITS, plain, show
from perceptron_gui.core.terms import term_names, terms

_INDEXED = re.compile(r"([xX])_?([0-9]+)")
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_TO_SUBSCRIPTS = str.maketrans("0123456789", _SUBSCRIPTS)
_LATEX_CHARACTERS = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"${character}$" for character in "<>|"},
        **{digit: f"$_{value}$" for value, digit in enumerate(_SUBSCRIPTS)},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "²": "$^2$",
        "·": r"$\cdot$",
        "−": "$-$",
        "Δ": r"$\Delta$",
        "Σ": r"$\Sigma$",
    }
)


def subscript(number: int | str) -> str:
    return str(number).translate(_TO_SUBSCRIPTS)


def pretty_name(name: str) -> str:
    """x1 becomes x₁. Other names are the user's own, and stay."""
    indexed = _INDEXED.fullmatch(name)
    return indexed[1] + subscript(indexed[2]) if indexed else name


def pretty_terms(model: Model) -> list[str]:
    return term_names([pretty_name(name) for name in model.features], model.settings.lift)


def one_line(text: str) -> str:
    """The text with a space for each line break or other control character."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def latex_text(text: str) -> str:
    """LaTeX, for text mode, that prints `text` as it is."""
    return one_line(text).translate(_LATEX_CHARACTERS)


def latex_number(value: float, digits: int = 6) -> str:
    """LaTeX for math mode."""
    mantissa, _, exponent = plain(value, digits).partition("e")
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa


def _plain_name(name: str) -> str:
    return name if name.isidentifier() else f"[{one_line(name)}]"


def _latex_name(name: str) -> str:
    if indexed := _INDEXED.fullmatch(name):
        return f"{indexed[1]}_{{{indexed[2]}}}"
    return name if re.fullmatch("[A-Za-z]", name) else _latex_words(name)


def _latex_words(text: str) -> str:
    return rf"\text{{{latex_text(text)}}}"


@dataclass(frozen=True, slots=True)
class _Notation:
    number: Callable[[float, int], str]
    feature: Callable[[str], str]
    class_name: Callable[[str], str]
    minus: str
    times: str
    squared: str

    def lines(self, model: Model, digits: int, equals: str = "=") -> list[str]:
        names = [self.feature(name) for name in model.features]
        factors = [
            names[term[0]] + self.squared
            if term == term[:1] * 2
            else self.times.join(names[feature] for feature in term)
            for term in terms(len(names), model.settings.lift)
        ]
        sums = [self._sum(row, factors, digits, model) for row in model.matrix.tolist()]
        if len(sums) == 1:
            return [f"{sums[0]} = 0"]
        return [
            f"z({self.class_name(name)}) {equals} {total}"
            for name, total in zip(model.classes, sums, strict=True)
        ]

    def _sum(self, row: list[float], factors: Sequence[str], digits: int, model: Model) -> str:
        bias, *weights = row
        parts = [(w, self.times + factor) for w, factor in zip(weights, factors, strict=True)]
        if model.settings.bias or bias:
            parts.append((bias, ""))
        (first, factor), *rest = parts
        return (
            self.number(first, digits)
            + factor
            + "".join(
                f" {self.minus if weight < 0 else '+'} {self.number(abs(weight), digits)}{factor}"
                for weight, factor in rest
            )
        )


_SCREEN = _Notation(show, pretty_name, str, "−", "·", "²")
_TEXT = _Notation(plain, _plain_name, one_line, "-", "*", "^2")
_LATEX = _Notation(latex_number, _latex_name, _latex_words, "-", r" \cdot ", "^2")


def equation_lines(model: Model, digits: int = 6) -> list[str]:
    """The boundary of a two-class rule, or each class's score for Kesler."""
    return _SCREEN.lines(model, digits)


def equation_text(model: Model) -> str:
    """With the operators that calculators and plotting programs take."""
    return "\n".join(_TEXT.lines(model, USABLE_DIGITS))


def equation_latex(model: Model) -> str:
    """For math mode, with amsmath."""
    lines = _LATEX.lines(model, USABLE_DIGITS, equals="&=")
    if len(lines) == 1:
        return lines[0]
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"
