"""Names and numbers typeset: with subscripts, on one line, or in LaTeX."""

import re
from functools import lru_cache

from perceptron_gui.text.numbers import plain

INDEXED = re.compile(r"([xX])_?([0-9]+)")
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
        "α": r"$\alpha$",
        "δ": r"$\delta$",
        "σ": r"$\sigma$",
        "η": r"$\eta$",
        "θ": r"$\theta$",
        "τ": r"$\tau$",
        "ŷ": r"$\hat{y}$",
    }
)


def subscript(number: int | str) -> str:
    return str(number).translate(_TO_SUBSCRIPTS)


@lru_cache(maxsize=4096)
def pretty_name(name: str) -> str:
    """Write x1 as x₁, and leave other names as the user gave them."""
    indexed = INDEXED.fullmatch(name)
    return indexed[1] + subscript(indexed[2]) if indexed else name


def one_line(text: str) -> str:
    """Put a space for each line break or other control character."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def latex_text(text: str) -> str:
    """Return LaTeX, for text mode, that prints `text` as it is."""
    return one_line(text).translate(_LATEX_CHARACTERS)


def latex_number(value: float, digits: int = 6) -> str:
    """Write a number in LaTeX, for math mode."""
    mantissa, _, exponent = plain(value, digits).partition("e")
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa
