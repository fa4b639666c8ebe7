"""The conventions that books disagree on, as changes to a run."""

from dataclasses import replace
from typing import Any

from perceptron_gui.learning.presets import PRESETS, settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run

Changes = dict[str, Any]
"""New values of settings, by name. The key "positive" names the class that becomes +1."""

STOPS = frozenset({"epochs", "stop_after"})
"""The settings that say where training ends."""


def changed(run: Run, changes: Changes) -> Run:
    settings = {name: value for name, value in changes.items() if name != "positive"}
    data = run.data.with_class_order([1, 0]) if "positive" in changes else run.data
    return replace(run, data=data, settings=replace(run.settings, **settings))


def update_size(settings: Settings, classes: int) -> float:
    """Return the number that multiplies t x in an update."""
    named = settings.for_classes(classes)
    return named.effective_rate * named.gain_multiple


def courses(run: Run) -> list[str]:
    """Name the presets that would take the steps of this run."""
    classes = len(run.data.classes)

    def habits(settings: Settings) -> tuple[object, ...]:
        rule = settings.rule_for(classes)
        order = settings.combine if rule.batch else settings.order
        tie = settings.tie_is_mistake or settings.tie
        judging = settings.margin or (tie if settings.has("tie", classes) else settings.rivals)
        bias_input = settings.bias * settings.bias_input
        return rule.name, order, repr(judging), update_size(settings, classes), bias_input

    own = habits(run.settings)
    return [name for name in PRESETS if name != "standard" and habits(settings_for(name)) == own]


def relevant(changes: Changes) -> Changes:
    """Leave out the settings that are reset only because the new rule has no use for them."""
    if "rule" not in changes:
        return changes
    settings = Settings(rule=changes["rule"])
    return {
        name: value
        for name, value in changes.items()
        if name == "positive" or settings.has(name, 2)
    }
