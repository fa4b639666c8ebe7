"""The weights as the sum of the points that they erred on, with the numbers filled in."""

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.numbers import show

_MOST_POINTS = 4
_MOST_ENTRIES = 4


def dual_form(snapshot: Snapshot) -> str:
    """Write the sum in the units that the rule trains in, or nothing if it keeps no counts."""
    if snapshot.alpha is None:
        return ""
    settings, space = snapshot.model.settings, snapshot.space
    wording, symbols = Wording(settings, snapshot.run.data.classes), settings.symbols
    # A course whose outputs are 0 and 1 has no letter for ±1.
    signed = symbols.written("(2t − 1) x" if wording.zero_one else "t x")
    formula, factors = f"Σ {symbols.count} {signed}", []
    if wording.writes_rate:
        formula = f"{symbols.rate} {formula}"
    if settings.rate != 1:
        factors.append(show(settings.rate))
    if settings.gain_multiple == 2:
        formula, factors = f"2{'' if wording.writes_rate else ' '}{formula}", ["2", *factors]
    numbers = _terms(snapshot, snapshot.alpha)
    if numbers and factors:
        numbers = f"{'·'.join(factors)}·[{numbers}]"
    if (start := space.starting_weights(1)[0]).any():
        formula = f"start + {formula}"
        numbers = numbers and f"{_vector(start, settings)} + {numbers}"
    total = _vector(space.from_data_units(snapshot.model.learnt[0])[0], settings)
    line = " = ".join(filter(None, (symbols.weights, formula, numbers, total)))
    return f"{line}, for standardized {symbols.inputs}" if settings.standardize else line


def _terms(snapshot: Snapshot, counts: Indices) -> str:
    data, settings = snapshot.run.data, snapshot.model.settings
    erred = np.flatnonzero(counts)
    shown = erred[:_MOST_POINTS]
    terms = [
        f"{counts[point]}·({'+1' if data.labels[point] else '−1'})·{_vector(inputs, settings)}"
        for point, inputs in zip(shown, snapshot.space.inputs(data.points[shown]), strict=True)
    ]
    if len(erred) > len(shown):
        terms.append(f"{len(erred) - len(shown):,} more")
    return " + ".join(terms)


def _vector(values: Floats, settings: Settings) -> str:
    entries = [show(value) for value in settings.symbols.arranged(values.tolist(), settings.bias)]
    if len(entries) > _MOST_ENTRIES:
        entries[_MOST_ENTRIES:] = ["…"]
    return "(" + ",\N{NO-BREAK SPACE}".join(entries) + ")"
