"""A line's equation as a student writes it, with terms and brackets on either side."""

import re
from collections.abc import Mapping

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.homework.checker.answer.cells import plain_text

_TOKEN = re.compile(r"[0-9]*[.,][0-9]+|[0-9]+|[^\W\d_][0-9]?|\S")
_LONGEST = 200


def read_equation(text: str, places: Mapping[str, int]) -> Floats | None:
    """Return the constant and the slopes of left − right, or None if this is no linear equation.

    `places` gives each variable's place, from 1.
    """
    # A fraction's parts need their brackets, which the plain text would lose.
    text = re.sub(
        r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r"((\1)/(\2))", text[: 2 * _LONGEST]
    )
    written = re.sub(r"[_{}]", "", plain_text(text).rpartition(":")[2]).lower().strip(" .\n")
    sides = [_Expression(_TOKEN.findall(side), places) for side in written.split("=")]
    try:
        left, right = (side.whole() for side in sides)
    except ValueError:
        return None
    return left - right if len(written) <= _LONGEST else None


class _Expression:
    """A reader of sums of products, in which each value is a constant and two slopes."""

    def __init__(self, tokens: list[str], places: Mapping[str, int]) -> None:
        self._ahead, self._places = ["", *reversed(tokens)], places

    def whole(self) -> Floats:
        value = self._sum()
        self._expect("")
        return value

    def _sum(self) -> Floats:
        value = self._product()
        while self._ahead[-1] in ("+", "-"):
            value = value + self._product()
        return value

    def _product(self) -> Floats:
        """Multiply and divide from the left, so that 4/3 x is four thirds of x."""
        value = self._factor()
        while (token := self._ahead[-1]) not in ("+", "-", ")", ""):
            if token in "*·×/":
                self._ahead.pop()
            elif token[-1].isdigit() and token not in self._places:
                raise ValueError("Two numbers stand side by side.")
            other = self._factor()
            if other[1:].any() and (token == "/" or value[1:].any()):
                raise ValueError("It is not linear.")
            if token == "/" and not other[0]:
                raise ValueError("It divides by 0.")
            if token == "/":
                value = value / other[0]
            else:
                value = other * value[0] if other[1:].any() else value * other[0]
        return value

    def _factor(self) -> Floats:
        token = self._ahead.pop()
        if token in ("+", "-"):
            return self._factor() * (-1 if token == "-" else 1)
        if token == "(":
            value = self._sum()
            self._expect(")")
            return value
        if token in self._places:
            return np.asarray(np.eye(3)[self._places[token]])
        return np.array([float(token.replace(",", ".")), 0, 0])

    def _expect(self, token: str) -> None:
        if self._ahead.pop() != token:
            raise ValueError("Its brackets do not pair up.")
