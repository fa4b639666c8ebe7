"""Measures the checker on random small networks, which are worked here number by number.

python -m tests.checking.networks SEED EXERCISES
"""

import math
import random
import sys
from collections import Counter, defaultdict
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.homework.checker import check, read_answer
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run

FUNCTIONS = {
    "sigmoid": (lambda z: 1 / (1 + math.exp(-z)), lambda y: y * (1 - y)),
    "tanh": (math.tanh, lambda y: 1 - y * y),
    "relu": (lambda z: max(z, 0.0), lambda y: float(y > 0)),
    "linear": (lambda z: z, lambda y: 1.0),
}
SLIPS = (
    *("updated-weights", "output-slope", "hidden-slope", "no-slopes", "wrong-sign"),
    *("missed-hidden", "forgotten-bias", "moved-bias", "unsummed-bias", "forgotten-rate"),
)
HABITS = "exact", "values", "every operation"
FORMS = "new weights", "all values", "three values"


class Problem(NamedTuple):
    x: list
    t: list
    layers: list
    """A row a unit, led by its bias."""
    options: dict

    @property
    def run(self):
        names = [
            tuple(f"{s}{n + 1}" for n in range(len(v))) for s, v in zip("xt", self, strict=False)
        ]
        data = Dataset.numeric(np.array([self.x]), names[0], Targets(np.array([self.t]), names[1]))
        start = tuple(w for layer in self.layers for row in layer for w in row)
        return Run(data, Settings(init=start, **self.options))


def drawn(chance):
    hidden = chance.choice([(2,), (2,), (3,), (2, 2)])
    sizes = [chance.randint(1, 3), *hidden, chance.randint(1, 2)]
    options = {
        "rule": "network",
        "hidden": hidden if hidden[1:] else hidden[0],
        "activation": chance.choice(["sigmoid", "sigmoid", "tanh", "relu"]),
        "output": chance.choice(["sigmoid", "sigmoid", "linear"]),
        "rate": chance.choice([0.1, 0.25, 0.5, 0.9]),
        "fixed_bias": chance.random() < 0.3,
        "epochs": 1,
    }

    def numbers(count, low):
        return [chance.choice([n for n in range(low, 21) if n]) / 20 for _ in range(count)]

    layers = [[numbers(1 + ins, -20) for _ in range(units)] for ins, units in pairwise(sizes)]
    return Problem(numbers(sizes[0], -20), numbers(sizes[-1], 1), layers, options)


def rounded(number, digits):
    return float(Decimal(repr(round(number, 13))).quantize(Decimal(10) ** -digits, ROUND_HALF_UP))


def worked(problem, slip="", habit="exact", digits=6, sign=1, half=0.5):
    """Return every value of the first step by name, in the order of the computation."""
    options, last, values = problem.options, len(problem.layers) - 1, {}

    def kept(number):
        return number if habit == "exact" else rounded(number, digits)

    def step(number):
        return rounded(number, digits) if habit == "every operation" else number

    names, count = [], 0
    for layer in problem.layers[:-1]:
        names.append([f"h{count + n + 1}" for n in range(len(layer))])
        count += len(layer)
    names.append([f"o{n + 1}" for n in range(len(problem.t))])
    kinds = [options["activation"]] * last + [options["output"]]
    signals = [problem.x]
    for layer, units, kind in zip(problem.layers, names, kinds, strict=True):
        for (bias, *row), unit in zip(layer, units, strict=True):
            terms = [step(w * x) for w, x in zip(row, signals[-1], strict=True)]
            values[f"net_{unit}"] = z = kept(sum(terms) + bias * (slip != "unsummed-bias"))
            values[f"out_{unit}"] = kept(FUNCTIONS[kind][0](z))
        signals.append([values[f"out_{unit}"] for unit in units])
    blames = [t - o for t, o in zip(problem.t, signals[-1], strict=True)]
    values["E"] = kept(half * sum(step(e * e) for e in blames))
    rate = {"forgotten-rate": 1, "wrong-sign": -options["rate"]}.get(slip, options["rate"])
    learns_bias = slip == "moved-bias" or not (options["fixed_bias"] or slip == "forgotten-bias")
    updates = {}
    for depth in range(last, -1, -1):
        skips = slip in ("no-slopes", "output-slope" if depth == last else "hidden-slope")
        slopes = [1 if skips else step(FUNCTIONS[kinds[depth]][1](y)) for y in signals[depth + 1]]
        deltas = [kept(blame * slope) for blame, slope in zip(blames, slopes, strict=True)]
        number = sum(len(row) - 1 for layer in problem.layers[:depth] for row in layer)
        own_rate, new = rate * (slip != "missed-hidden" or depth == last), []
        for (bias, *row), delta, unit in zip(
            problem.layers[depth], deltas, names[depth], strict=True
        ):
            values[f"delta_{unit}"] = sign * delta
            updates[f"b_{unit}"] = kept(bias + step(own_rate * delta) * learns_bias)
            new.append([])
            for w, x in zip(row, signals[depth], strict=True):
                number += 1
                updates[f"dE/dw{number}"] = gradient = step(-delta * x)
                updates[f"w{number}"] = kept(w - step(own_rate * gradient))
                new[-1].append(updates[f"w{number}"])
        back = new if slip == "updated-weights" else [row[1:] for row in problem.layers[depth]]
        blames = [
            sum(step(w * delta) for w, delta in zip(column, deltas, strict=True))
            for column in zip(*back, strict=True)
        ]
    return values | updates


def weight_names(problem):
    """Name the new weights in the order of --init. Fixed biases are left out."""
    units = [f"h{n + 1}" for n in range(sum(map(len, problem.layers[:-1])))]
    units += [f"o{n + 1}" for n in range(len(problem.t))]
    names, number = [], 0
    for unit, row in zip(units, (row for layer in problem.layers for row in layer), strict=True):
        names += [f"b_{unit}"] * (not problem.options["fixed_bias"])
        names += [f"w{number + n}" for n in range(1, len(row))]
        number += len(row) - 1
    return names


def answers(problem, names, digits, chance):
    """Yield each kind of work, the slips that could be named for it, and its values."""
    style = {"digits": digits, "sign": chance.choice([1, -1])}
    if not any(name.startswith("dE") for name in names):
        style["half"] = chance.choice([0.5, 1])
    exact = worked(problem, **style)
    for habit in ("exact", chance.choice(HABITS[1:])):
        yield (
            "right, exact" if habit == "exact" else "right, rounded",
            (),
            worked(problem, "", habit, **style),
        )

    def differ(one, other):
        return any(abs(one[name] - other[name]) > 1e-9 for name in names)

    slips = {slip: worked(problem, slip, **style) for slip in SLIPS}
    unchanged = worked(problem._replace(options=problem.options | {"rate": 0}), **style)
    made = [slip for slip in SLIPS if differ(slips[slip], exact)]
    for slip in chance.sample(made, min(3, len(made))):
        alike = [other for other in SLIPS if not differ(slips[other], slips[slip])]
        alike += ["missed-update"] * (not differ(unchanged, slips[slip]))
        yield "a slip", alike, worked(problem, slip, chance.choice(HABITS), **style)
    name = chance.choice(names)
    error = chance.choice([-1, 1]) * chance.randint(1, 9) / 10 ** chance.randint(1, digits)
    yield "one digit altered", (), exact | {name: exact[name] + error}
    yield "random numbers", (), {name: chance.uniform(-1, 1) for name in names}
    if differ(unchanged, exact):
        alike = [slip for slip in SLIPS if not differ(slips[slip], unchanged)]
        yield "unchanged weights", [*alike, "missed-update"], unchanged


def outcomes(seed, exercises):
    """Yield the kind of work, its form, its decimals and what came of checking it."""
    for number in range(exercises):
        chance, digits = random.Random(f"{seed} {number}"), 2 + number % 5
        problem = drawn(chance)
        run, everything = problem.run, [*worked(problem)]
        chosen = weight_names(problem), everything, chance.sample(everything, 3)
        for form, names in zip(FORMS, chosen, strict=True):
            for work, causes, values in answers(problem, names, digits, chance):
                lead = "" if form == FORMS[0] else "{} = "
                text = ", ".join(
                    f"{lead.format(name)}{rounded(values[name], digits):.{digits}f}"
                    for name in names
                )
                verdict = check(run, read_answer(text, run, False), {*problem.options, "init"})
                outcome = "differs"
                if verdict.kind.approves:
                    outcome = "approved"
                elif verdict.kind == "could-be":
                    outcome = "unconfirmed"
                elif verdict.slip and verdict.slip.cause in (*SLIPS, "missed-update"):
                    outcome = "named" if verdict.slip.cause in causes else "misnamed"
                yield work, form, digits, outcome


def main(seed, exercises):
    counts = defaultdict(Counter)
    for work, form, digits, outcome in outcomes(seed, exercises):
        counts[work][outcome] += 1
        if work.startswith("right"):
            counts[f"right, {form}, {digits} decimals"][outcome] += 1
    columns = "approved", "unconfirmed", "named", "misnamed", "differs"
    print("work", "tried", *columns, sep=" | ")
    for work, own in sorted(counts.items()):
        print(work, own.total(), *(own[column] for column in columns), sep=" | ")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
