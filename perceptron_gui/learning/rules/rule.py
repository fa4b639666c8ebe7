"""What a rule's file declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache
from typing import Any, Literal

from perceptron_gui.learning.options import Option

LINEAR = frozenset({"rate", "epochs", "order", "init", "bias_input", "lift"})
"""The options of a rule that adds multiples of points to weights."""
NEURON = LINEAR | {"tie", "threshold"}
"""The options of such a rule that goes by each neuron's own score."""
DECAYS = frozenset({"l2", "rate_decay"})
DESCENT = DECAYS | {"batch_size", "combine", "momentum", "fixed_bias", "error_factor"}
"""The options of a rule that goes down the slope of a loss."""


class Ending(Enum):
    """Where a rule's runs end: after an epoch without a mistake, after one, or at the limit."""

    CLEAN_EPOCH = auto()
    ONE_EPOCH = auto()
    LIMIT = auto()


class ModelKind(Enum):
    """What a rule learns: one layer of weights, a count for each point, or several layers."""

    LINEAR = auto()
    KERNEL = auto()
    NETWORK = auto()


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Rule:
    name: str
    title: str
    update: str
    """What a point adds to what is `learnt`, in the symbols η, t, y, z and x."""
    quantities: Mapping[str, str] = field(default_factory=dict)
    """Any other symbols in `update`, each with its formula or its option's name, if it has one.

    The arithmetic's method `quantities(x, t, z)` returns their values, in this order.
    """
    when: str
    """The words that follow the update."""
    options: frozenset[str]
    """The options of `Settings` that it takes, besides those that every rule does."""
    own_options: Mapping[str, Option] = field(default_factory=dict)
    """Options that no other rule has. Each is a field of `arithmetic`, which gives its default."""
    ending: Ending
    arithmetic: Any
    """A named tuple class whose methods the loop calls.

    A rule for one neuron has `gain(x, t, z, mistake)`, and `loss(t, z)` if it descends one.
    Any other has `judge_sums` and `point_loss`, as `loop.learner.EachNeuron` does.
    """
    by_sign: bool = False
    """Whether each gain is from −1 to 1 and depends only on which side of a boundary a point is.

    Such a run cannot diverge, and its weights are exactly 0 where they cancel on paper.
    """
    kind: ModelKind = ModelKind.LINEAR
    learnt: str = "w"
    batch: bool = False
    compares_classes: bool = False
    """Whether each class has weights, and a step goes by which scores highest."""
    converges: bool = False
    """Whether a theorem says that it converges on separable points."""
    has_mistake_bound: bool = False
    """Whether that theorem holds its updates to (R/γ)²."""
    activation: Literal["step", "linear", "sigmoid", "tanh", "bipolar"] = "step"
    """What turns a score into the output that the rule learns from. A softmax counts as sigmoid."""
    predicts_numbers: bool = False
    """Whether a target may be any number, and not just ±1 for a class."""
    start: Literal["zeros", "random"] = "zeros"
    """The starting weights, unless others are asked for."""
    variation: Callable[[Any], Mapping[str, Any]] | None = None
    """For a rule that some settings change: the fields that differ, given the settings."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", self.options.union(self.own_options))

    def under(self, settings: Any) -> "Rule":
        """Return the rule as the settings vary it."""
        changes = self.variation(settings) if self.variation else None
        return _varied(self, **changes) if changes else self

    def as_batch(self, name: str, title: str, when: str) -> "Rule":
        """Return the rule that gathers this update over all the points, once an epoch."""
        options = self.options - {"order", "alpha", "batch_size"} | {"combine"}
        return replace(
            self,
            name=name,
            title=title,
            when=when,
            options=options,
            batch=True,
            has_mistake_bound=False,
        )

    @property
    def is_linear(self) -> bool:
        return self.kind is ModelKind.LINEAR

    @property
    def learns_classes_apart(self) -> bool:
        """Whether each class has a neuron of its own, which learns that class against the rest."""
        return hasattr(self.arithmetic, "gain")

    @property
    def moves_when_right(self) -> bool:
        """Whether even a point that is guessed right may move the weights."""
        return self.ending is not Ending.CLEAN_EPOCH

    @property
    def has_loss(self) -> bool:
        """Whether the rule goes down the slope of a loss."""
        return hasattr(self.arithmetic, "loss") or hasattr(self.arithmetic, "point_loss")


@cache
def _varied(rule: Rule, **changes: Any) -> Rule:
    """A variation may name options to go `without`."""
    options = rule.options.difference(changes.pop("without", ()))
    return replace(rule, options=options, **changes)
