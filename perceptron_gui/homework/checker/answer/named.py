"""Text such as "h1 = 0.5933, δ o1 = −0.1385", as the values that it names."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker.answer.cells import figures_in, plain_text, slacks_of
from perceptron_gui.homework.checker.values.names import Value, ValueNames, key_of
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import quoted
from perceptron_gui.text.numbers import parse_number

_MOST_WEIGHTS = 2_000
_MOST_CHARACTERS = 50_000

_NAME = r"(?:[^\W\d]|[∂∇])(?:[^=,;|\t\n()]|\([^()=\n]{0,20}\)){0,40}"
_FIRST = re.compile(rf"\s*({_NAME})=")
_STEP = re.compile(r"(?i)\b(?:after )?(?:step|iteration|point) *=? *([0-9]{1,9})\b *[:,;.]?")
_TITLE = re.compile(r"(?m)^(?:[^0-9=\[\]()\n]*|#.*|[^=\n]*: *$(?!\n\s*[-+0-9.(\[]))$")
_COLON = re.compile(r":(?=\s*[-+0-9.(\[])")
_LEAD = re.compile(r"(?m)^[^=\n:]*:|^\s*[-*•] +(?=[^\W\d])")
_BEFORE_A_NAME = (
    re.compile(rf"(?s)(.*)[,;\n]\s*(?:and )?({_NAME})"),
    re.compile(rf"(?s)([-+0-9.,/\s()\[\]eE]*[0-9.)\]])\s+(?:and )?({_NAME})"),
)
_LISTS = {"w", "finalw", "myw", "answer", ""}
"""The names of a whole list of weights, which needs no other name."""


def named_values(text: str, run: Run) -> list[Value]:
    """Return the values that the text names, or none if it is a list or a table of weights."""
    rule = run.settings.rule_for(len(run.data.classes))
    if not rule.has_loss or len(text) > _MOST_CHARACTERS:
        return []
    lead, *rest = _STEP.split(plain_text(text).replace("≈", "="))
    parts = [(0, lead), *zip(map(int, rest[::2]), rest[1::2], strict=True)]
    parts = [(step, _LEAD.sub("", _COLON.sub("=", _TITLE.sub("", part)))) for step, part in parts]
    parts = [(step, part) for step, part in parts if part.strip()]
    if not (parts and all(_FIRST.match(part) for _, part in parts)):
        return []
    typed = [(step, *each) for step, part in parts for each in _assignments(part)]
    keys = [(step, key_of(name)) for step, name, _ in typed]
    if {key for _, key in keys} <= _LISTS or (rule.is_linear and len({*keys}) < len(keys)):
        return []
    shapes = run.settings.layer_shapes(len(run.data.features), len(run.data.classes))
    if sum(units * width for units, width in shapes) > _MOST_WEIGHTS:
        raise InputError(
            f"Named values are checked for up to {_MOST_WEIGHTS:,} weights, and there are more."
        )
    return _values(typed, ValueNames(run))


def _assignments(text: str) -> Iterator[tuple[str, str]]:
    """Yield each name with its result. Any working between two = is passed over."""
    name, *middles, last = text.split("=")
    for middle in middles:
        found = (pattern.fullmatch(middle.strip()) for pattern in _BEFORE_A_NAME)
        if parted := next(filter(None, found), None):
            yield name.strip(), parted[1]
            name = parted[2]
    yield name.strip(), last


def _values(typed: list[tuple[int, str, str]], names: ValueNames) -> list[Value]:
    values, figures = [], list[str]()
    for step, name, result in typed:
        if not (own := figures_in(result.strip(" \t\n,;").removesuffix("."))):
            raise InputError(f"{quoted(name)} needs a number, and has {quoted(result.strip())}.")
        places = names.places(name, [*map(parse_number, own)])
        for place, figure in zip(places, own * (len(places) // len(own)), strict=True):
            values.append(Value(place, parse_number(figure), 0.0, "" if own[1:] else name, step))
            figures.append(figure)
    slacks = next(slacks_of([figures], np.array([[value.number for value in values]])))[0]
    return [replace(value, slack=slack) for value, slack in zip(values, slacks, strict=True)]
