"""The choices that courses disagree on, each declared once. `settings` says how they combine."""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from perceptron_gui.base.limits import MAX_EPOCHS, MAX_ROWS, MAX_SEED
from perceptron_gui.data.terms import Lift
from perceptron_gui.learning.loop.descent import RATE_DECAYS
from perceptron_gui.learning.loop.keepers import KEEPERS
from perceptron_gui.learning.loop.schedules import BY_MISTAKE_ORDERS, EPOCH_ORDERS
from perceptron_gui.learning.notation import NOTATIONS
from perceptron_gui.learning.options import (
    Choice,
    Counts,
    Layers,
    Need,
    Number,
    Option,
    Order,
    Start,
    Switch,
    Toggle,
    Whole,
)
from perceptron_gui.learning.rules import RULES

Class = TypeVar("Class")

OWNERS = {name: rule for rule in RULES.values() for name in rule.own_options}
"""The rule that declares each option, for the options that are in a rule's own file."""

_POLYNOMIAL = Need(
    "--rule kernel with --kernel polynomial", lambda settings, _: settings.kernel == "polynomial"
)
_HIDDEN_UNITS = Need(
    "hidden units, as --output is for outputs", lambda settings, _: settings.hidden
)
_CLASSES = Need("classes, not numeric targets", lambda settings, _: not settings.targets)
_SQUARES = Need("a squared loss", lambda settings, _: settings.has_squared_loss)
_BATCHES = Need("a --batch-size above 1", lambda settings, _: settings.takes_batches)
_SCALED_NUMBERS = Need(
    "numeric targets with a linear output, and goes with --standardize",
    lambda settings, rule: (
        settings.standardize and settings.targets and rule.activation == "linear"
    ),
)
_SLOPE = Need(
    "a rule with a loss, or the perceptron with a --margin above 0",
    lambda settings, rule: rule.has_loss or settings.margin > 0,
)


def _declared(default: object, option: Option) -> Any:
    return field(default=default, metadata={"option": option})


def _with_rules_own_options(cls: type[Class]) -> type[Class]:
    """Add a field for each option that is declared in a rule's own file."""
    for name, rule in OWNERS.items():
        default = rule.arithmetic._field_defaults[name]
        cls.__annotations__[name] = type(default)
        setattr(cls, name, _declared(default, rule.own_options[name]))
    return cls


@dataclass(frozen=True, slots=True, kw_only=True)
@_with_rules_own_options
class Declared:
    """The options of a run. Each is checked on its own, and is a plain value that JSON can hold.

    Given starting weights are in the data's own units: layer after layer, unit after unit, bias
    first. Rows count from 1, among all the rows of the table.
    """

    notation: str = _declared(
        "standard",
        Choice(
            "Notation",
            "Whose symbols the arithmetic and the step table use",
            {name: notation.title for name, notation in NOTATIONS.items()},
            place="top",
            changes_steps=False,
        ),
    )
    rule: str = _declared(
        "auto",
        Choice(
            "Rule",
            "Automatic is the perceptron (online) for two classes, and Kesler’s rule for more",
            {"auto": "Automatic", **{name: rule.title for name, rule in RULES.items()}},
            place="top",
        ),
    )
    kernel: str = _declared(
        "gaussian",
        Choice(
            "Kernel",
            "How alike two points are: exp(−γ‖x − x′‖²), or (γ x·x′ + c)ᵖ",
            {"gaussian": "Gaussian", "polynomial": "Polynomial"},
            place="main",
        ),
    )
    gamma: float | None = _declared(
        None,
        Number(
            "Gamma",
            "The kernel’s γ: the larger, the finer the detail. By default it suits the points",
            "a positive number",
            blank="automatic",
            place="main",
        ),
    )
    degree: int = _declared(
        3,
        Whole("Degree", "The polynomial kernel’s power p", 1, 20, place="main", needs=_POLYNOMIAL),
    )
    coef0: float = _declared(
        1.0,
        Number(
            "Constant", "The polynomial kernel’s c", noun="coef0", place="main", needs=_POLYNOMIAL
        ),
    )
    hidden: int | tuple[int, ...] = _declared(
        4,
        Layers(
            "Units",
            "How many hidden units: 4 is one layer, 4,2 is two layers, and 0 is none",
            noun="number of hidden units",
            place="main",
        ),
    )
    activation: str = _declared(
        "tanh",
        Choice(
            "Activation",
            "What a hidden unit makes of its sum. Bipolar is 2σ − 1. A step has no slope to train",
            {
                "tanh": "tanh",
                "sigmoid": "Sigmoid",
                "relu": "ReLU",
                "linear": "Linear",
                "bipolar": "Bipolar",
                "step": "Step",
            },
            place="main",
            needs=_HIDDEN_UNITS,
        ),
    )
    output: str = _declared(
        "auto",
        Choice(
            "Output",
            "The output units. Automatic is a sigmoid for two classes, a softmax for more, and "
            "linear for numeric targets",
            {
                "auto": "Automatic",
                "sigmoid": "Sigmoid",
                "softmax": "Softmax",
                "linear": "Linear",
                "tanh": "tanh",
                "bipolar": "Bipolar",
            },
        ),
    )
    loss: str = _declared(
        "auto",
        Choice(
            "Loss",
            "An output’s δ is t − o for the cross-entropy, and (t − o) times its slope for "
            "squares. Automatic is the cross-entropy where the outputs are chances of classes",
            {"auto": "Automatic", "cross-entropy": "Cross-entropy", "squared": "Squared"},
        ),
    )
    error_factor: int = _declared(
        1,
        Whole(
            "Error factor",
            "1 for a book that differentiates ½e², and 2 for one that differentiates e²",
            1,
            2,
            needs=_SQUARES,
            lenient=True,
        ),
    )
    rate: float = _declared(
        0.1,
        Number(
            "Rate",
            "The learning rate, such as 0.1 or 1/2",
            "a positive number",
            place="main",
            lenient=True,
        ),
    )
    epochs: int = _declared(
        100,
        Whole(
            "Epochs",
            "Training stops after this many epochs at most",
            1,
            MAX_EPOCHS,
            noun="number of epochs",
            place="main",
            lenient=True,
            changes_steps=False,
        ),
    )
    order: str | tuple[int, ...] = _declared(
        "shuffle",
        Order(
            "Order",
            "Which point comes next; or rows to go through, such as 2,3,1",
            EPOCH_ORDERS | BY_MISTAKE_ORDERS,
            place="main",
        ),
    )
    init: str | tuple[float, ...] = _declared(
        "zeros",
        Start(
            "Start",
            "The weights at step 0; or numbers with the bias first, such as -0.3,0.1,1/5",
            {"zeros": "Zeros", "random": "Random"},
            noun="starting weights (init)",
        ),
    )
    alpha: tuple[int, ...] | None = _declared(
        None,
        Counts(
            "Start α",
            "Start as if each row had caused so many updates, such as 1,0,2",
            noun="starting counts (alpha)",
        ),
    )
    seed: int = _declared(
        0, Whole("Seed", "Decides the shuffling, random weights and test points", 0, MAX_SEED)
    )
    tie: str = _declared(
        "positive",
        Choice(
            "Score 0 is",
            "What a score of exactly 0 predicts, and whether it always counts as a mistake",
            {
                "positive": "Positive",
                "negative": "Negative",
                "mistake": "A mistake",
                "mistake-positive": "A mistake, yet positive",
            },
            noun="tie",
            needs=_CLASSES,
            lenient=True,
        ),
    )
    update: str = _declared(
        "difference",
        Choice(
            "Update",
            "What a mistake adds. With t and y as ±1, the difference t − y is twice the label t",
            {"difference": "η (t − y) x", "label": "η t x"},
            lenient=True,
        ),
    )
    margin: float = _declared(
        0.0,
        Number(
            "Margin",
            "Above 0, a point is a mistake until its score is this far on the right side",
            "a number from 0 up",
        ),
    )
    threshold: float = _declared(
        0.0, Number("Threshold", "Taken from every score, and never learnt", needs=_CLASSES)
    )
    bias_input: float = _declared(
        1.0,
        Number(
            "Bias input",
            "What the bias multiplies. With −1, the bias is a threshold that is learnt",
            "a number other than 0",
        ),
    )
    fixed_bias: bool = _declared(False, Switch("Fixed bias", "Biases keep their starting values"))
    batch_size: int = _declared(1, Whole("Batch size", "How many points a step takes", 1, MAX_ROWS))
    combine: str = _declared(
        "mean",
        Choice(
            "Combine",
            "How a batch joins its points’ updates",
            {"mean": "Mean", "sum": "Sum"},
            noun="way to combine",
            needs=_BATCHES,
        ),
    )
    momentum: float = _declared(
        0.0,
        Number(
            "Momentum",
            "μ: each weight also gains this share of its last change",
            "a number from 0 to below 1",
        ),
    )
    l2: float = _declared(
        0.0,
        Number(
            "Weight decay",
            "λ: in each step, every weight but a bias loses η λ of itself",
            "a number from 0 up",
            noun="weight decay (l2)",
            needs=_SLOPE,
        ),
    )
    rate_decay: str = _declared(
        "none", Choice("Rate decay", "The rate at step k = 1, 2 …", RATE_DECAYS, needs=_SLOPE)
    )
    rivals: str = _declared(
        "top",
        Choice(
            "Rivals",
            "Who loses on a mistake: the guess, or all that score as high as the true class",
            {"top": "The highest", "all": "All as high"},
        ),
    )
    keep: str = _declared(
        "last",
        Choice(
            "Keep",
            "Which weights are tested and exported: the last, the best so far, the mean of all, or "
            "those with the lowest test loss",
            KEEPERS,
            changes_steps=False,
        ),
    )
    stop_after: int | None = _declared(
        None,
        Whole(
            "Stop after",
            "The last step to take; 0 gives the start",
            0,
            2**62,
            blank="the end",
            noun="step to stop after",
            changes_steps=False,
        ),
    )
    all_epochs: bool = _declared(
        False,
        Switch("All epochs", "Go on past an epoch without a mistake", changes_steps=False),
    )
    bias: bool = _declared(
        True, Switch("Bias", "Without it, the boundary passes through the origin")
    )
    standardize: bool = _declared(
        False,
        Switch("Standardize", "Train on z-scores. Weights are still given in the data’s own units"),
    )
    standardize_targets: bool = _declared(
        False,
        Switch(
            "Targets too",
            "Standardize numeric targets as well. Predictions are still in the data’s own units",
            noun="standardizing of targets",
            needs=_SCALED_NUMBERS,
            lenient=True,
        ),
    )
    lift: Lift = _declared(  # noqa: RUF009  # It returns a field, and the default is text.
        "none",
        Toggle(
            "Quadratic features",
            "Adds squares and products, so the boundary can curve",
            {"none": "As they are", "quadratic": "Quadratic"},
            noun="lift",
        ),
    )


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Declared)}
DEFAULTS: dict[str, Any] = {each.name: each.default for each in fields(Declared)}
