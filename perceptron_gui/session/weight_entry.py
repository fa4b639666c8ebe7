"""Weights that are typed or pasted, and the order that they come in."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import dropwhile, islice

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.document import edits
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.explain.weight_table import grid_inputs, has_layers
from perceptron_gui.learning.model import Model
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted, parse_number, parse_numbers


def in_book_order(model: Model, first_layer: int = 0) -> Iterator[WeightPlace]:
    """Go through a network layer by layer: its weights unit after unit, and then its biases."""
    for layer in range(first_layer, len(model.layers)):
        inputs = grid_inputs(model, layer)
        has_biases_apart = has_layers(model) and model.settings.bias
        for part in (inputs[:-1], inputs[-1:]) if has_biases_apart else (inputs,):
            for unit in range(len(model.layers[layer])):
                yield from (WeightPlace(layer, unit, source) for source in part)


def onwards(model: Model, place: WeightPlace) -> Iterator[WeightPlace]:
    return dropwhile(place.__ne__, in_book_order(model, place.layer))


def neighbour(model: Model, place: WeightPlace, backwards: bool) -> WeightPlace | None:
    """Return the weight after this one, or the one before it, unless that is past an end."""
    before = None
    for each in in_book_order(model, max(place.layer - backwards, 0)):
        if place == (each if backwards else before):
            return before if backwards else each
        before = each
    return None


def read_block(text: str) -> list[list[float]]:
    """Read rows of numbers, as a spreadsheet, a book or a program writes them."""
    lines = re.split(r"[\r\n]|\]\s*[,;]?\s*\[", re.sub(r" */ *", "/", text))
    rows = [re.findall(r"[^\s;()\[\]]+", line) for line in lines]
    return [numbers for row in rows if (numbers := [n for cell in row for n in _numbers_in(cell)])]


def _numbers_in(cell: str) -> tuple[float, ...]:
    # A lone comma between digits is a decimal mark, as it is in a typed weight.
    is_decimal = re.fullmatch(r"[^.,]+,[0-9]+", cell)
    return (parse_number(cell),) if is_decimal else parse_numbers(cell)


def placed(
    model: Model, at: WeightPlace, rows: list[list[float]], in_a_grid: bool
) -> dict[WeightPlace, float]:
    """Lay a block of numbers into its layer's grid, with a row a unit, or a list along the order.

    One line is a list, unless it is `in_a_grid` and fits the unit's row.
    """
    inputs = grid_inputs(model, at.layer)
    inputs = inputs[inputs.index(at.input) :] if at.input in inputs else []
    units, width = len(model.layers[at.layer]) - at.unit, max(map(len, rows))
    is_block = len(rows) > 1 < width or (in_a_grid and len(rows) == 1 and width <= len(inputs))
    if has_layers(model) and (is_block or (in_a_grid and 1 < len(rows) <= units)):
        if len(rows) > units or width > len(inputs):
            raise InputError(
                f"That is {counted(len(rows), 'row')} of {width:,}, and from here the layer has "
                f"{counted(units, 'row')} of {len(inputs):,}. A row is a unit, with any bias last."
            )
        return {
            WeightPlace(at.layer, unit, source): number
            for unit, row in enumerate(rows, start=at.unit)
            for source, number in zip(inputs, row, strict=False)
        }
    if not has_layers(model) and model.outputs > 1 and len(rows) > 1 < width:
        raise InputError("Paste one class’s weights at a time, or all of them on one line.")
    numbers = [number for row in rows for number in row]
    places = [*islice(onwards(model, at), len(numbers))]
    if len(places) < len(numbers):
        raise InputError(
            f"That is {len(numbers):,} numbers, and from here there is room for {len(places):,}."
        )
    return dict(zip(places, numbers, strict=True))


def set_weights(session: Session, weights: Mapping[WeightPlace, float]) -> None:
    """Start a run from the weights on screen, with these in place of some."""
    project = session.document.project
    if not project.settings.bias and any(place.input == 0 for place in weights):
        has_threshold = project.settings.has("threshold", len(project.styles))
        raise InputError(
            "The bias is off, so it stays 0. Turn it on under More"
            + (", or set a Threshold." if has_threshold else ".")
        )
    layers = [layer.copy() for layer in session.playback.frame.model.learnt]
    for place, weight in weights.items():
        layers[place.layer][place.unit, place.input] = weight
    start = np.concatenate(layers, axis=None)
    session.document.edit("Set Weights", partial(edits.start_from, weights=start))
