"""The learning rules, a file each. docs/add-a-rule.md says how to write another."""

from importlib import import_module

from perceptron_gui.learning.rules.rule import Rule

_FILES = (
    "perceptron",
    "kesler",
    "hebb",
    "adaline",
    "logistic",
    "passive_aggressive",
    "kernel",
    "network",
)

RULES: dict[str, Rule] = {
    rule.name: rule for file in _FILES for rule in import_module(f"{__name__}.{file}").RULES
}
