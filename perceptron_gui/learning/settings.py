"""A run's options, and what follows from them together."""

from collections.abc import Sized
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.terms import term_count
from perceptron_gui.learning.declared import DEFAULTS, OPTIONS, OWNERS, Declared
from perceptron_gui.learning.loop.schedules import BY_MISTAKE_ORDERS, EPOCH_ORDERS
from perceptron_gui.learning.notation import NOTATIONS, Notation
from perceptron_gui.learning.options import Switch, Toggle
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.rules.rule import Ending, ModelKind, Rule
from perceptron_gui.text.numbers import show

__all__ = ["DEFAULTS", "MIRRORED_TIES", "OPTIONS", "OWNERS", "Settings", "described", "flag"]

MIRRORED_TIES = {
    "positive": "negative",
    "negative": "positive",
    "mistake": "mistake-positive",
    "mistake-positive": "mistake",
}
"""For each tie setting, the one that decides alike once the two classes have changed places."""

_FOR_EVERY_RULE = {"notation", "rule", "seed", "keep", "bias", "stop_after"}
_FOR_EVERY_RULE |= {"standardize", "standardize_targets"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings(Declared):
    targets: int = 0
    """How many numbers a point has to predict, in place of a class. The points decide this."""

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            if (value := getattr(self, name)) is not DEFAULTS[name]:
                object.__setattr__(self, name, option.checked(value))

    def as_options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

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
        return RULES[self.rule].under(self)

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
        """The error factor; or 2 for the update η (t − y) x, as t − y is 2t on a mistake."""
        if self.has_squared_loss:
            return self.error_factor
        return 2 if self.update == "difference" and "update" in self.named_rule.options else 1

    @property
    def hidden_units(self) -> tuple[int, ...]:
        """The units in each hidden layer, of which only a network has any."""
        if "hidden" not in self.rule_for(2).options or not self.hidden:
            return ()
        return self.hidden if isinstance(self.hidden, tuple) else (self.hidden,)

    @property
    def has_squared_loss(self) -> bool:
        rule = self.rule_for(2)
        if rule.activation != "sigmoid":
            return rule.has_loss
        if self.loss == "auto":
            return bool(self.targets) and self.output != "softmax"
        return self.loss == "squared"

    @property
    def loss_name(self) -> str:
        """The loss that a rule with one descends, which is never "auto"."""
        return "squared" if self.has_squared_loss else "cross-entropy"

    def with_loss_automatic(self) -> Self:
        """Leave the loss unstated, if that comes to the same."""
        automatic = replace(self, loss="auto")
        is_same = (
            automatic.rule_for(2) is self.rule_for(2) and automatic.loss_name == self.loss_name
        )
        return automatic if is_same else self

    def output_function(self, class_count: int) -> str:
        """Name what turns scores into outputs: a value of `output`, or else "step"."""
        rule = self.rule_for(class_count)
        if rule.activation == "sigmoid" and "output" in rule.options:
            is_usual = self.output == "auto" and class_count > 2 and not self.has_squared_loss
            return "softmax" if is_usual or self.output == "softmax" else "sigmoid"
        return rule.activation

    @property
    def takes_batches(self) -> bool:
        """Whether a step takes several points: all of them for a batch rule, or `batch_size`."""
        rule = self.rule_for(2)
        return rule.batch or ("batch_size" in rule.options and self.batch_size > 1)

    @property
    def has_plain_steps(self) -> bool:
        """Whether every weight gains just η times a gain and an input, point by point or summed."""
        return not (self.momentum or self.l2 or self.fixed_bias or self.rate_decay != "none")

    @property
    def scales_targets(self) -> bool:
        return self.standardize_targets and self.has("standardize_targets", 1)

    @property
    def learns_bias(self) -> bool:
        return self.bias and not self.fixed_bias

    @property
    def why_untrainable(self) -> str:
        """The reason why a run can only show its starting weights, if so."""
        if self.activation != "step" or not self.hidden_units:
            return ""
        return "A step has no slope, so backpropagation cannot train step units."

    @property
    def epoch_limit(self) -> int:
        return 1 if self.named_rule.ending is Ending.ONE_EPOCH else self.epochs

    def rule_for(self, class_count: int) -> Rule:
        usual = "adaline" if self.targets else "online" if class_count <= 2 else "kesler"
        return RULES[usual if self.rule == "auto" else self.rule].under(self)

    def weight_rows(self, class_count: int) -> int:
        """Count the outputs."""
        one_a_class = self.rule_for(class_count).compares_classes or self.output == "softmax"
        return self.targets or (class_count if class_count > 2 or one_a_class else 1)

    def has(self, name: str, class_count: int) -> bool:
        """Tell whether the rule has any use for an option."""
        if name == "alpha" and class_count > 2:
            return False
        rule, needs = self.rule_for(class_count), OPTIONS[name].needs
        if name not in _FOR_EVERY_RULE and name not in rule.options:
            return False
        return not needs or bool(needs.is_met(self, rule))

    def counts_mistakes(self, class_count: int) -> bool:
        """Tell whether the model is a sum of its points, each times its count α."""
        rule = self.rule_for(class_count)
        return "alpha" in rule.options and (class_count <= 2 or "init" not in rule.options)

    def misfits(self, class_count: int) -> list[str]:
        """List the options that ask for something that the rule cannot do."""
        if self._clash("rule", class_count):
            return ["rule", *replace(self, rule="auto").misfits(class_count)]
        found = [
            name
            for name, option in OPTIONS.items()
            if getattr(self, name) != DEFAULTS[name]
            and not (name == "order" and self.order in EPOCH_ORDERS)
            and (
                not (option.lenient or self.has(name, class_count))
                or self._clash(name, class_count)
            )
        ]
        by_mistake = self.order in BY_MISTAKE_ORDERS and self.has("order", class_count)
        return (
            [*found, "order"]
            if by_mistake
            and (self.rule_for(class_count).moves_when_right or self.rate_decay != "none")
            else found
        )

    def _clash(self, name: str, class_count: int) -> str:
        """Say why the value of an option that the rule has does not go with the others, if so."""
        rule = self.rule_for(class_count)
        if name == "rule" and self.targets and not rule.predicts_numbers:
            others = " or ".join(other for other in RULES if RULES[other].predicts_numbers)
            return f"The {rule.name} rule needs classes. For numeric targets, use --rule {others}."
        if name == "keep" and self.keep == "pocket" and self.targets:
            return "A pocket counts wrong classes, and numeric targets have none. Leave out --keep."
        if name == "keep" and self.keep == "best-test" and not rule.has_loss:
            return f"The {rule.name} rule has no loss to keep the lowest of. Try --keep pocket."
        if name == "loss" and "output" in rule.options:
            only = {"softmax": "cross-entropy", "auto": self.loss, "sigmoid": self.loss}
            if self.loss != (fitting := only.get(self.output, "squared")):
                return f"A {self.output} output goes with the {fitting} loss. Change one of them."
        return ""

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
        terms = term_count(features, self.lift if self.has("lift", classes) else "none")
        sizes = pairwise([terms, *self.hidden_units, self.weight_rows(classes)])
        return [(units, 1 + inputs) for inputs, units in sizes]

    def for_targets(self, names: Sized) -> Self:
        return self if self.targets == len(names) else replace(self, targets=len(names))

    def for_classes(self, count: int) -> Self:
        """Return these settings with the rule named, for data with `count` classes."""
        rule = self.rule_for(count)
        if misfits := self.misfits(count):
            raise InputError(self._cannot_use(misfits[0], count))
        return self if self.rule == rule.name else replace(self, rule=rule.name)

    def why_unused(self, name: str, class_count: int, typed: str) -> str:
        """Say why an option that is not refused has no effect, without a full stop."""
        rule, needs = self.rule_for(class_count), OPTIONS[name].needs
        if needs and name in rule.options:
            return f"{typed} is for {needs.words}"
        takers = [other for other in RULES.values() if name in other.options]
        whose = f", an option of the {takers[0].name} rule" if len(takers) == 1 else ""
        return f"The {rule.name} rule has no use for {typed}{whose}"

    def _cannot_use(self, name: str, class_count: int) -> str:
        if clash := self._clash(name, class_count):
            return clash
        rule = self.rule_for(class_count)
        typed = f"--order {OPTIONS[name].written(self.order)}" if name == "order" else flag(name)
        tried = (replace(self, rule=other) for other in RULES)
        others = [each.rule for each in tried if not {"rule", name} & {*each.misfits(class_count)}]
        if (needs := OPTIONS[name].needs) and (name in rule.options or not others):
            return f"{typed} is for {needs.words}. Leave it out."
        if not others and self.targets:
            return f"{typed} is for classes, and numeric targets have none. Leave it out."
        if not others:
            return f"{typed} is for two classes, and there are {class_count}. Leave it out."
        varied = "" if rule is RULES[rule.name] else ", with these options,"
        return (
            f"The {rule.name} rule{varied} has no use for {typed}. "
            f"Leave it out, or use --rule {' or '.join(others)}."
        )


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
