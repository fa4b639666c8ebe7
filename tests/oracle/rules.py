"""An entry for each rule, under the rule's name."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf

from tests.oracle.kernel import Kernel
from tests.oracle.linear import Linear
from tests.oracle.network import Network, cross_entropy, sigmoid
from tests.oracle.rounding import Score


@dataclass(frozen=True)
class Entry:
    judge: Callable
    """From (model, x, scores, label) to (whether it is a mistake, each row's multiple of η x)."""
    ends: str = "clean epoch"
    """Or "one epoch", or "limit"."""
    batch: bool = False
    row_a_class: bool = False
    """Even for two classes."""
    alpha_classes: float = 0
    """α is counted for up to so many classes."""
    loss: Callable | None = None
    """Of one point, from (model, scores, label)."""
    tolerance: float = 0
    """Above 0, the rule is worked in floats, and its numbers may be this far from the program's."""
    model: type = Linear
    """A rule that keeps something other than a row of weights a neuron brings its own."""
    values: dict = field(default_factory=dict)
    """The values to try an option with, in place of the usual: rates that do not diverge, say."""


def neurons(gain):
    """One neuron, or one a class against the rest, under w += η · gain(x, t, z, mistake) · x."""

    def judge(model, x, scores, label):
        targets = model.targets(label)
        mistakes = [model.output(z) != t for t, z in zip(targets, scores, strict=True)]
        mistakes = [False] * len(scores) if model.is_numeric else mistakes
        return any(mistakes), [*map(partial(gain, x), targets, scores, mistakes)]

    return judge


def added(loss):
    """The sum of each neuron's loss(t, z)."""
    return lambda model, scores, label: sum(map(loss, model.targets(label), scores))


def perceptron(model, x, scores, label):
    settings = model.settings
    decays = settings.l2 or settings.rate_decay != "none"
    size = 2 if settings.update == "difference" and not decays else 1
    return neurons(lambda x, t, z, mistake: size * t * mistake)(model, x, scores, label)


def kesler(model, x, scores, label):
    if model.settings.rivals == "all":
        losers = {row for row, z in enumerate(scores) if z >= scores[label]} - {label}
    else:
        losers = {scores.index(max(scores))} - {label}
    winner = label if losers else None
    return bool(losers), [(row == winner) - (row in losers) for row in range(len(scores))]


def passive_aggressive(model, x, scores, label):
    cap, length = model.settings.aggressiveness, model.squared_length(x)

    def gain(x, t, z, mistake):
        hinge = max(0, Score([1, -t * z]))
        return t * min(cap, hinge / length) if length else 0

    return neurons(gain)(model, x, scores, label)


def adaline(model, x, scores, label):
    factor = model.settings.error_factor
    return neurons(lambda x, t, z, mistake: factor * (t - z))(model, x, scores, label)


def logistic(model, x, scores, label):
    def gain(x, t, z, mistake):
        error = sigmoid(-z) if t > 0 else -sigmoid(z)
        if model.settings.loss != "squared":
            return error
        return model.settings.error_factor * error * sigmoid(z) * sigmoid(-z)

    return neurons(gain)(model, x, scores, label)


def logistic_loss(model, scores, label):
    if model.settings.loss == "squared":
        return added(lambda t, z: ((t > 0) - sigmoid(z)) ** 2)(model, scores, label)
    return added(cross_entropy)(model, scores, label)


ADALINE = Entry(
    adaline,
    ends="limit",
    loss=added(lambda t, z: (t - z) ** 2),
    tolerance=1e-9,
    values={"rate": [0.002, 0.0004]},
)
LOGISTIC = Entry(
    logistic,
    ends="limit",
    loss=logistic_loss,
    tolerance=1e-9,
    values={"rate": [0.1, 0.02]},
)

ORACLES = {
    "online": Entry(perceptron, alpha_classes=2),
    "batch": Entry(perceptron, batch=True),
    "kesler": Entry(kesler, row_a_class=True),
    "hebb": Entry(neurons(lambda x, t, z, mistake: t), ends="one epoch"),
    "adaline": ADALINE,
    "batch-adaline": replace(ADALINE, batch=True, values={"rate": [0.0004]}),
    "logistic": LOGISTIC,
    "batch-logistic": replace(LOGISTIC, batch=True),
    "passive-aggressive": Entry(
        passive_aggressive, ends="limit", tolerance=1e-9, values={"aggressiveness": [1, 0.05, 30]}
    ),
    "kernel": Entry(
        neurons(lambda x, t, z, mistake: t * mistake),
        alpha_classes=inf,
        tolerance=1e-9,
        model=Kernel,
    ),
    "network": Entry(
        Network.judge,
        ends="limit",
        loss=Network.loss,
        tolerance=1e-9,
        model=Network,
        values={"rate": [0.02, 0.005]},
    ),
}


def entry_for(rule):
    if rule not in ORACLES:
        raise AssertionError(
            f"The rule {rule!r} has no oracle. Add an entry to ORACLES in tests/oracle/rules.py."
        )
    return ORACLES[rule]
