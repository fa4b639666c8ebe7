"""Points and runs for tests of the engine. Coarse grids make ties common."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.learning.options import Choice, Switch
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import OPTIONS, Settings
from perceptron_gui.runs.run import Run
from tests.oracle import ORACLES

VALUES = {
    "notation": ["standard"],
    "rate": [0.1, 1.0, 0.3, 0.05],
    "epochs": [3, 1, 2, 5, 7],
    "seed": [0, 1, 2, 77, 2**31 - 1],
    "margin": [0, 0, 0.2, 1],
    "threshold": [0, 0, 0.2, -1],
    "bias_input": [1, 1, -1, 0.5],
    "gamma": [1, 0.5, 0.1, 4],
    "degree": [2, 1, 3],
    "coef0": [1, 0, -1, 0.5],
    "hidden": [2, 1, 3, 0, (2, 2), (3, 1, 2)],
    "activation": ["tanh", "sigmoid", "relu", "linear", "bipolar"],
    "error_factor": [1, 2],
    "batch_size": [1, 1, 1, 2, 3, 50],
    "momentum": [0, 0, 0, 0.5],
    "l2": [0, 0, 0, 0.3],
    "rate_decay": ["none"] * 6 + ["inverse", "inverse-sqrt"],
    "fixed_bias": [False] * 3 + [True],
    "stop_after": [None] * 8 + [0, 1, 4, 9],
}
"""What to try each option with. Choices and switches are tried with all that they have."""
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def dataset(points, labels, classes=None):
    points, labels = np.array(points, np.float64), np.array(labels, np.uint8)
    features = tuple(f"x{number + 1}" for number in range(points.shape[1]))
    names = tuple(f"c{label}" for label in range(classes or int(labels.max()) + 1))
    return Dataset(points, labels, features, names)


def numeric(points, targets):
    points, targets = np.array(points, np.float64), np.array(targets, np.float64)
    features = tuple(f"x{number + 1}" for number in range(points.shape[1]))
    names = tuple(f"t{number + 1}" for number in range(targets.shape[1]))
    return Dataset.numeric(points, features, Targets(targets, names))


AND, XOR = dataset(CORNERS, [0, 0, 0, 1]), dataset(CORNERS, [0, 1, 1, 0])


def cloud(count, features, classes, noise=0.05, seed=0):
    """Normal points, labelled by linear scores, with a share `noise` given another class."""
    random = np.random.default_rng(seed)
    points = random.normal(size=(count, features))
    scores = points @ random.normal(size=(features, classes)) + 0.3 * random.normal(size=classes)
    shifts = (random.random(count) < noise) * random.integers(1, classes, count)
    return dataset(points, (scores.argmax(axis=1) + shifts) % classes, classes)


@st.composite
def grids(draw, features, classes, units=(0,), most=8):
    """Small whole numbers times a power of ten. The first two points differ in class."""
    count, unit = draw(st.integers(2, most)), draw(st.sampled_from(units))
    value = st.integers(-3, 3).map(lambda digit: float(f"{digit}e{unit}"))
    point = st.lists(value, min_size=features, max_size=features)
    points = draw(st.lists(point, min_size=count, max_size=count))
    labels = draw(st.lists(st.integers(0, classes - 1), min_size=count - 2, max_size=count - 2))
    return dataset(points, [classes - 1, 0, *labels], classes)


@st.composite
def with_targets(draw, points, count):
    """The points, with tenths from 0 to 1 in place of their classes."""
    data, tenth = draw(points), st.integers(0, 10).map(lambda n: n / 10)
    return numeric(data.points, draw(lists(lists(tenth, count), len(data))))


def values_of(name, rule):
    option, own = OPTIONS[name], ORACLES[rule].values if rule in ORACLES else {}
    if name in (listed := VALUES | own):
        return listed[name]
    if isinstance(option, Switch):
        return [False, True]
    assert isinstance(option, Choice), f"Add values for {name!r} to VALUES in {__name__}."
    return list(option.titles)


def lists(values, size):
    return st.lists(values, min_size=size, max_size=size)


@st.composite
def runs(draw, rule=None, features=None, classes=None, targets=0):
    """With every option that the rule declares, and down to one point, in a table with gaps."""
    plain = Settings(rule=rule or draw(st.sampled_from(["auto", *RULES])), targets=targets)
    classes = classes or draw(st.sampled_from([2, 2, 3, 4]))
    features = features or draw(st.sampled_from([2, 2, 1, 3]))
    points = grids(features, classes, units=(0, -1))
    if targets:
        points, classes = with_targets(points, targets), 1
    data = draw(points)
    if draw(st.integers(0, 9)) == 9:
        data = data.with_rows(np.array([draw(st.integers(0, len(data) - 1))]))
    rows = np.cumsum(draw(st.just([1] * len(data)) | lists(st.integers(1, 2), len(data))))
    named = plain.rule_for(classes).name
    options = {}
    for name in OPTIONS:
        # One option may bring others with it, as the polynomial kernel does.
        if name not in ("rule", "alpha") and replace(plain, **options).has(name, classes):
            options[name] = draw(st.sampled_from(values_of(name, named)))
    if targets and options.get("output") == "softmax":  # These targets do not add up to 1.
        options["output"] = "auto"
    for name in {*replace(plain, **options).misfits(classes)} - {"order"}:
        del options[name]
    order_is_refused = "order" in replace(plain, **options).misfits(classes)
    if "order" in options and (order_is_refused or draw(st.integers(0, 5)) == 5):
        options["order"] = draw(st.lists(st.sampled_from(rows.tolist()), min_size=1, max_size=9))
    if "init" in options and draw(st.booleans()):
        options["init"] = draw(starts(replace(plain, **options), features, classes))
    if replace(plain, **options).has("alpha", classes) and draw(st.booleans()):
        options["alpha"] = np.zeros(rows[-1], int)
        options["alpha"][rows - 1] = draw(lists(st.integers(0, 3), len(rows)))
    return Run(data, replace(plain, **options), draw(st.none() | points), rows)


@st.composite
def starts(draw, settings, features, classes):
    """Tenths. With the bias off, each row has 0 for it or leaves it out."""
    widths = [
        width - 1 for units, width in settings.layer_shapes(features, classes) for _ in range(units)
    ]
    lead = [] if settings.bias else draw(st.sampled_from([[], [0]]))
    tenth = st.integers(-9, 9).map(lambda n: n / 10)
    return [w for width in widths for w in lead + draw(lists(tenth, width + settings.bias))]
