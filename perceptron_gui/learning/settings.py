"""The choices that courses disagree on, each declared once."""

from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from typing import Any, Self, TypeVar

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_EPOCHS, MAX_SEED
from perceptron_gui.data.terms import Lift, term_count
from perceptron_gui.learning.loop.keepers import KEEPERS
from perceptron_gui.learning.loop.schedules import BY_MISTAKE_ORDERS, EPOCH_ORDERS
from perceptron_gui.learning.notation import NOTATIONS, Notation
from perceptron_gui.learning.options import (
    Choice,
    Counts,
    Number,
    Option,
    Order,
    Start,
    Switch,
    Toggle,
    Whole,
)
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.rules.rule import Ending, ModelKind, Rule
from perceptron_gui.text.numbers import show

Class = TypeVar("Class")

MIRRORED_TIES = {
    "positive": "negative",
    "negative": "positive",
    "mistake": "mistake-positive",
    "mistake-positive": "mistake",
}
"""For each tie setting, the one that decides alike once the two classes have changed places."""

_POLYNOMIAL = "kernel", "polynomial"
OWNERS = {name: rule for rule in RULES.values() for name in rule.own_options}
"""The rule that declares each option, for the options that are in a rule's own file."""
_FOR_EVERY_RULE = {"notation", "rule", "seed", "keep", "bias", "standardize", "stop_after"}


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
class Settings:
    """The options of a run. Each is checked on its own, and is a plain value that JSON can hold.

    Given starting weights are in the data's own units: bias first, one class after another.
    Rows count from 1, among all the rows of the table.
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
    hidden: int = _declared(
        4,
        Whole("Units", "How many hidden units", 1, 32, noun="number of hidden units", place="main"),
    )
    activation: str = _declared(
        "tanh",
        Choice(
            "Activation",
            "What a hidden unit makes of its sum",
            {"tanh": "tanh", "sigmoid": "Sigmoid", "relu": "ReLU"},
            place="main",
        ),
    )
    loss: str = _declared(
        "cross-entropy",
        Choice(
            "Loss",
            "An output’s δ is t − o for the cross-entropy, and (t − o) o (1 − o) for squares",
            {"cross-entropy": "Cross-entropy", "squared": "Squared"},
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
        0.0, Number("Threshold", "Taken from every score, and never learnt")
    )
    bias_input: float = _declared(
        1.0,
        Number(
            "Bias input",
            "What the bias multiplies. With −1, the bias is a threshold that is learnt",
            "a number other than 0",
        ),
    )
    combine: str = _declared(
        "mean",
        Choice(
            "Combine",
            "How a batch joins its points’ updates",
            {"mean": "Mean", "sum": "Sum"},
            noun="way to combine",
        ),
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
            "Which weights are tested and exported: the last, the best so far, or the mean of all",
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
    lift: Lift = _declared(
        "none",
        Toggle(
            "Quadratic features",
            "Adds squares and products, so the boundary can curve",
            {"none": "As they are", "quadratic": "Quadratic"},
            noun="lift",
        ),
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            if (value := getattr(self, name)) is not DEFAULTS[name]:
                object.__setattr__(self, name, option.checked(value))

    @property
    def tie_is_positive(self) -> bool:
        return self.tie in ("positive", "mistake-positive")

    @property
    def tie_is_mistake(self) -> bool:
        return self.tie in ("mistake", "mistake-positive")

    @property
    def has_given_start(self) -> bool:
        return not isinstance(self.init, str)

    @property
    def has_learnt_before(self) -> bool:
        """Whether given weights or counts may already know some of the points."""
        return self.has_given_start or any(self.alpha or ())

    @property
    def symbols(self) -> Notation:
        return NOTATIONS[self.notation]

    @property
    def named_rule(self) -> Rule:
        """The rule of settings that have been through `for_classes`, and so are not "auto"."""
        return RULES[self.rule]

    @property
    def kind(self) -> ModelKind:
        return self.rule_for(2).kind

    @property
    def arithmetic(self) -> Any:
        """The named rule's arithmetic, holding the values of its own options."""
        kind = self.named_rule.arithmetic
        return kind(*(getattr(self, name) for name in kind._fields))

    @property
    def effective_rate(self) -> float:
        """The rate, or 1 if the named rule has none."""
        return self.rate if "rate" in self.named_rule.options else 1.0

    @property
    def gain_multiple(self) -> int:
        """2 if the named rule's update is η (t − y) x, as t − y is 2t on a mistake; or else 1."""
        return 2 if self.update == "difference" and "update" in self.named_rule.options else 1

    @property
    def epoch_limit(self) -> int:
        return 1 if self.named_rule.ending is Ending.ONE_EPOCH else self.epochs

    def rule_for(self, class_count: int) -> Rule:
        if self.rule == "auto":
            return RULES["online" if class_count <= 2 else "kesler"]
        return RULES[self.rule]

    def weight_rows(self, class_count: int) -> int:
        return class_count if class_count > 2 or self.rule_for(class_count).compares_classes else 1

    def has(self, name: str, class_count: int) -> bool:
        """Tell whether the rule has any use for an option."""
        if name == "alpha" and class_count > 2:
            return False
        if (needs := OPTIONS[name].needs) and getattr(self, needs[0]) != needs[1]:
            return False
        return name in _FOR_EVERY_RULE or name in self.rule_for(class_count).options

    def counts_mistakes(self, class_count: int) -> bool:
        """Tell whether the model is a sum of its points, each times its count α."""
        rule = self.rule_for(class_count)
        return "alpha" in rule.options and (class_count <= 2 or "init" not in rule.options)

    def misfits(self, class_count: int) -> list[str]:
        """List the options that ask for something that the rule cannot do."""
        found = [
            name
            for name, option in OPTIONS.items()
            if not (option.lenient or self.has(name, class_count))
            and getattr(self, name) != DEFAULTS[name]
            and not (name == "order" and self.order in EPOCH_ORDERS)
        ]
        by_mistake = self.order in BY_MISTAKE_ORDERS and self.has("order", class_count)
        return (
            [*found, "order"]
            if by_mistake and self.rule_for(class_count).moves_when_right
            else found
        )

    def without(self, names: list[str]) -> Self:
        """Put the named options back to their defaults, and an order to that of the file."""
        plain: dict[str, Any] = DEFAULTS | {"order": "file"}
        return replace(self, **{name: plain[name] for name in names})

    def without_given_start(self) -> Self:
        """Drop given starting weights, which no longer fit or may have seen the test points."""
        return replace(self, init=self.rule_for(2).start) if self.has_given_start else self

    def after_rule(self, earlier: "Settings") -> Self:
        """Take the rule's usual start, if the `earlier` settings had their own rule's."""
        usual = self.init == earlier.init == earlier.rule_for(2).start
        return replace(self, init=self.rule_for(2).start) if usual else self

    def layer_shapes(self, features: int, classes: int) -> list[tuple[int, int]]:
        """Return the units and the weights a unit of each layer that starting weights fill."""
        if not self.has("init", classes):
            return []
        hidden = [self.hidden] if self.has("hidden", classes) else []
        terms = term_count(features, self.lift if self.has("lift", classes) else "none")
        sizes = pairwise([terms, *hidden, self.weight_rows(classes)])
        return [(units, 1 + inputs) for inputs, units in sizes]

    def for_classes(self, count: int) -> Self:
        """Return these settings with the rule named, for data with `count` classes."""
        rule = self.rule_for(count)
        if misfits := self.misfits(count):
            raise InputError(self._cannot_use(misfits[0], count))
        return self if self.rule == rule.name else replace(self, rule=rule.name)

    def _cannot_use(self, name: str, class_count: int) -> str:
        rule = self.rule_for(class_count).name
        typed = f"--order {OPTIONS[name].written(self.order)}" if name == "order" else flag(name)
        others = [
            other for other in RULES if name not in replace(self, rule=other).misfits(class_count)
        ]
        if needs := OPTIONS[name].needs:
            return f"{typed} is for --rule kernel with {flag(needs[0])} {needs[1]}. Leave it out."
        if not others:
            return f"{typed} is for two classes, and there are {class_count}. Leave it out."
        return (
            f"The {rule} rule has no use for {typed}. "
            f"Leave it out, or use --rule {' or '.join(others)}."
        )


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Settings)}
DEFAULTS: dict[str, Any] = {each.name: each.default for each in fields(Settings)}


def described(name: str, value: Any) -> str:
    """Describe a setting in a few words, such as "rate 0.1", "no bias" or "keep pocket"."""
    option = OPTIONS[name]
    label = option.label[0].lower() + option.label[1:]
    if isinstance(option, Switch | Toggle):
        return f"no {label}" if value in (False, "none") else label
    if isinstance(value, tuple):
        more = "…" if len(value) > 3 else ""
        return f"{label} ({', '.join(show(number, 3) for number in value[:3])}{more})"
    if name == "rule":
        return str(value)
    return f"{label} {show(value) if isinstance(value, float) else value}"


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
