"""The values of a step, and the names that books and students have for them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.terms import term_names
from perceptron_gui.explain.kinds.network_wording import NetworkWording
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import joined, quoted, shortened
from perceptron_gui.text.numbers import counted

_STAGES = (
    {"sum": "the sum of {}", "value": "the output of {}", "answer": "the answer of {}"},
    {"error": "t − o of {}", "part": "the error of {}"},
    {"loss": "the error E"},
    {"by-value": "∂E/∂out of {}", "slope": "the slope of {}", "by-sum": "∂E/∂net of {}"}
    | {"delta": "δ of {}"},
    {"gradient": "the gradient of {}", "g": "g of {}", "change": "the change in {}"}
    | {"weight": "the new value of {}"},
)
"""Each kind of value in words, in the order of the computation."""
_STAGE = {kind: stage for stage, kinds in enumerate(_STAGES) for kind in kinds}
_BACKWARDS, _WEIGHTS = _STAGE["delta"], _STAGE["weight"]

_OF_A_UNIT = {
    "sum": ("net{}", "z{}", "sum{}", "in{}", "{}in", "i{}", "y{}in", "score{}"),
    "value": ("out{}", "output{}", "{}out", "activation{}"),
    "by-value": ("gradout{}",),
    "slope": ("slope{}", "dout{0}/dnet{0}"),
    "by-sum": ("gradnet{}", "gradz{}", "gradn{}"),
    "delta": ("delta{}", "err{}"),
}
_OF_A_LAYER = {"sum": "n{}", "value": "a{}", "delta": "s{}"}
"""Hagan's names."""
_OF_A_WEIGHT = {"weight": "", "gradient": "grad", "g": "g", "change": "delta"}
_TOTALS = "loss", "losstotal", "totalloss", "totalerror", "error", "etotal", "l", "j", "cost"
_SPELLINGS = (
    (r"^\s*E(?![a-z]{2})", "loss"),
    (r"\b(?:of|to|for|from|the|new)\b|(?<![a-z])new|(?<=[0-9])\([0-9]\)|->", ""),
    (r"[\s_{}()\[\]^*`'′+,→\\]", ""),
    ("∂|partial", "d"),
    ("[δΔ]|changein|change", "delta"),
    ("[θΘ]", "theta"),
    ("(?i)^d(?:[eljc]|loss|error)(?:total)?/d|^∇|^gradient", "grad"),
    ("(?i)weights?", "w"),
    ("(?i)bias(?:es)?", "b"),
)
_MOST_LISTED = 8


class Place(NamedTuple):
    """Where a value is in a step. Only a weight has a `column`, which is 0 for the bias."""

    kind: str
    layer: int
    unit: int = 0
    column: int = 0

    @property
    def is_of_a_weight(self) -> bool:
        return _STAGE[self.kind] == _WEIGHTS

    @property
    def is_forwards(self) -> bool:
        return _STAGE[self.kind] < _BACKWARDS

    @property
    def turn(self) -> tuple[int, ...]:
        """A key that sorts places in the order of the computation."""
        stage, layer = _STAGE[self.kind], self.layer if self.is_forwards else -self.layer
        return stage, layer, self.unit, self.column, [*_STAGES[stage]].index(self.kind)


@dataclass(frozen=True, slots=True)
class Value:
    """One of a student's numbers, which may have been rounded by its `slack`."""

    place: Place
    number: float
    slack: float
    name: str = ""
    """What the student called it, if it has a name to itself."""
    step: int = 0
    """Its step, or 0 if the student did not say."""


def key_of(name: str) -> str:
    """Reduce the ways to write a name to one: ∂E/∂w₅ and dE/dw_5 are both gradw5."""
    name = unicodedata.normalize("NFKC", name)
    for pattern, plain in _SPELLINGS:
        name = re.sub(pattern, plain, name)
    return name.lower()


class ValueNames:
    """The names of one run's values. A name of several numbers is a layer's or a unit's."""

    def __init__(self, run: Run) -> None:
        data, settings = run.data, run.settings.for_classes(len(run.data.classes))
        self._settings = settings
        self._shapes = settings.layer_shapes(len(data.features), len(data.classes))
        wording = NetworkWording(settings, data.classes)
        outputs = wording.for_each_output(settings.symbols.output, data.classes)
        self._units = [*wording.hidden_names, outputs]
        features = [*map(settings.symbols.feature, data.features)]
        self._senders = [term_names(features, settings.lift), *self._units[:-1]]
        # Some books number the inputs and all the units straight through.
        self._first_nodes = [*accumulate(map(len, self._senders), initial=1)]
        self._meanings = defaultdict[tuple[str, int], set[tuple[Place, ...]]](set)

    def title(self, place: Place) -> str:
        """Say in words which value this is."""
        owner = self._units[place.layer][place.unit]
        if place.column:
            sender = shortened(self._senders[place.layer][place.column - 1], 20)
            owner = f"the weight from {sender} to {owner}"
        elif place.is_of_a_weight:
            owner = f"the bias of {owner}"
        return _STAGES[_STAGE[place.kind]][place.kind].format(owner)

    def weights(self, layers: Iterable[int] | None = None) -> list[Place]:
        """List the new weights of some layers, or of all, in the order of `--init`."""
        return [
            Place("weight", layer, *at)
            for layer in (range(len(self._shapes)) if layers is None else layers)
            for at in np.ndindex(self._shapes[layer])
        ]

    def places(self, name: str, numbers: Sequence[float]) -> tuple[Place, ...]:
        """Return the values that the name stands for. One number may stand for several."""
        if not self._meanings:
            self._name_units()
            self._name_weights()
        key = key_of(name)
        found = self._found(key, len(numbers)) or self._shared_bias(key, numbers)
        if len(found) == 1:
            return found.pop()
        if found:
            meanings = " or ".join(sorted(self.title(places[0]) for places in found))
            raise InputError(f"{quoted(name)} could be {meanings}. {self.listing}")
        sizes = {size for _, size in self._meanings}
        if fitting := [str(size) for size in sorted(sizes) if self._found(key, size)]:
            raise InputError(
                f"{quoted(name)} has {counted(len(numbers), 'number')}, where it needs "
                f"{' or '.join(fitting)}. {self.listing}"
            )
        raise InputError(f"{quoted(name)} is not the name of a value here. {self.listing}")

    @property
    def listing(self) -> str:
        """A sentence or two with a name for every value."""
        units = [unicodedata.normalize("NFKC", name) for names in self._units for name in names]
        unit, weights = units[0], sum(rows * (width - 1) for rows, width in self._shapes)
        if len(units) > _MOST_LISTED:
            units[3:-3] = ["…"]
        numbered = f"w1 to w{weights} for the new weights, unit by unit" if weights > 1 else "w1"
        outputs = "the units’ outputs" if units[1:] else "the output"
        biases = f", b {unit} for a bias" * self._settings.bias
        return (
            f"The names are {joined(units)} for {outputs}, "
            f"net {unit} for a sum, E for the error, δ {unit} or delta {unit}, "
            f"{numbered}{biases}, and dE/dw1 for a gradient."
        )

    def _found(self, key: str, size: int) -> set[tuple[Place, ...]]:
        found = set(self._meanings.get((key, size), ()))
        for kind, prefix in _OF_A_WEIGHT.items():
            if prefix and key.startswith(prefix):
                found |= {
                    tuple(place._replace(kind=kind) for place in places)
                    for places in self._meanings.get((key.removeprefix(prefix), size), ())
                    if places[0].is_of_a_weight and key.removeprefix(prefix)[0] in "wbtx"
                }
        return found

    def _shared_bias(self, key: str, numbers: Sequence[float]) -> set[tuple[Place, ...]]:
        """Read Mazur's b1 as the one bias of a whole layer, so long as its units can share one."""
        for layer, weights in enumerate(given_layers(self._settings, self._shapes)):
            if key == f"b{layer + 1}" and len(numbers) == 1:
                is_shared = len(set(weights[:, 0])) == 1
                if is_shared and (not self._settings.learns_bias or numbers[0] == weights[0, 0]):
                    return self._found(key, len(weights))
        return set()

    def _add(self, names: Iterable[str], places: Sequence[Place]) -> None:
        for name in names:
            self._meanings[name, len(places)].add(tuple(places))

    def _unit_keys(self, layer: int, unit: int) -> list[str]:
        """Return a unit's name in the Step tab and, for an output, its usual other names."""
        keys = [*map(key_of, self._units[layer])]
        if layer < len(self._units) - 1:
            return [keys[unit]]
        if len(keys) == 1:
            return [*{keys[0], "o", "o1", ""}]
        # With classes called 0 and 1, o(1) is the second output.
        is_free = {f"o{number + 1}" for number in range(len(keys))}.isdisjoint(keys)
        return [keys[unit], *[f"o{unit + 1}"] * is_free]

    def _name_units(self) -> None:
        last = len(self._shapes) - 1
        for layer, (units, _) in enumerate(self._shapes):
            letters = ["o"] if layer == last else ["h"] if last == 1 else []
            for kind, patterns in _OF_A_UNIT.items():
                whole = [Place(kind, layer, unit) for unit in range(units)]
                bare = ["{}"] * (kind == "value")
                self._add(_filled(patterns, [layer + 1, *letters]) + _filled(bare, letters), whole)
                self._add(
                    [_OF_A_LAYER[kind].format(layer + 1)] if kind in _OF_A_LAYER else [], whole
                )
                for unit, place in enumerate(whole):
                    keys, node = self._unit_keys(layer, unit), self._first_nodes[layer + 1] + unit
                    numbers = [unit + 1, *[node] * bool(last)]
                    self._add(_filled(patterns, keys + numbers) + _filled(bare, keys), [place])
                    if kind in _OF_A_LAYER:
                        self._add(_filled([_OF_A_LAYER[kind]], keys), [place])
                    if kind == "value" and last:
                        taken = {*map(key_of, self._units[-1])}
                        self._add({f"y{node}", f"o{node}"} - taken, [place])
        # Elsewhere, y is the class that a neuron guesses.
        is_y = self._settings.targets or not self._settings.named_rule.is_linear
        for unit in range(self._shapes[last][0]):
            keys = [*self._unit_keys(last, unit), str(unit + 1)]
            self._add(_filled(["y{}", "ŷ{}"] if is_y else [], keys), [Place("value", last, unit)])
            self._add(_filled(["e{}", "error{}"], keys), [Place("error", last, unit)])
            if self._settings.has_squared_loss and self._units[last][1:]:
                self._add(_filled(["loss{}", "error{}"], keys), [Place("part", last, unit)])
        self._add(_TOTALS, [Place("loss", last)])
        self._add(["e"] if self._units[last][1:] else ["losso", "losso1"], [Place("loss", last)])

    def _name_weights(self) -> None:
        running, last = count(1), len(self._shapes) - 1
        # Where w14 is the fourteenth weight, no name may be read as one from a node to a node.
        slopes = sum(bool(place.column) for place in self.weights())
        by_node = bool(last) and int(f"1{self._first_nodes[1]}") > slopes
        letter = key_of(self._settings.symbols.weights)
        for place in self.weights():
            layer, column = place.layer, place.column
            keys, node = (
                self._unit_keys(layer, place.unit),
                self._first_nodes[layer + 1] + place.unit,
            )
            keys = [key for key in keys if key or not last]
            if not column:
                self._add(
                    [*_filled(["b{}", "w0{}", "theta{}", letter + "0{}"], keys), f"theta{node}"],
                    [place],
                )
                continue
            source = self._first_nodes[layer] + column - 1
            names = [f"w{next(running)}", *[f"w{source}{node}", f"w{node}{source}"] * by_node]
            for sender in {key_of(self._senders[layer][column - 1]), *[f"x{column}"] * (not layer)}:
                for key in filter(None, keys):
                    names += [
                        f"w{column}{key}",
                        f"{letter}{column}{key}",
                        f"w{sender}{key}",
                        f"w{key}{sender}",
                        sender + key,
                    ]
            self._add(names, [place])
        self._name_group(["w"], self.weights())
        for layer, (units, _) in enumerate(self._shapes):
            own = self.weights([layer])
            words = ["output"] if layer == last else ["hidden"] if last == 1 else []
            words += [f"layer{layer + 1}", *(f"{word}layer" for word in words)]
            self._name_group([f"w{layer + 1}", *_filled(["{}", "{}w", "w{}"], words)], own)
            biases = [place for place in own if not place.column]
            self._add(
                [f"b{layer + 1}", *_filled(["{}b", "b{}"], words), *["b"] * (not last)], biases
            )
            for unit in range(units):
                keys = [*filter(None, self._unit_keys(layer, unit))]
                self._name_group(_filled(["w{}", "{}"], keys), [p for p in own if p.unit == unit])

    def _name_group(self, names: list[str], places: list[Place]) -> None:
        """Name the weights of some units, with their biases in the course's place or without."""
        if self._settings.symbols.bias_last:
            places = sorted(places, key=lambda place: (place.layer, place.unit, not place.column))
        for group in (places, [place for place in places if place.column]):
            self._add([name for name in names if group[1:] or re.match("w(?![0-9])", name)], group)


def _filled(patterns: Iterable[str], keys: Iterable[object]) -> list[str]:
    return [pattern.format(key) for key in keys for pattern in patterns]
