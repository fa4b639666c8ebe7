"""An exercise as the checker sees it: what is stated, what is assumed, and the student's answer.

A stated setting is a fact. No verdict that approves of the numbers goes against one.
"""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from perceptron_gui.homework.checker.answer.readings import Reading, bias_places
from perceptron_gui.homework.checker.conventions import STOPS, Changes, changed, condition
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.learning.presets import conventions
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import DEFAULTS, Settings
from perceptron_gui.runs.run import Run

_ALWAYS_WRITTEN = {"rate", "hidden"}
"""The settings that might be chosen automatically if a command left them out."""


class Exercise:
    def __init__(
        self,
        given: Trial,
        stated: Collection[str],
        fixed: Collection[str],
        readings: list[Reading],
        **start: tuple[float, ...],
    ) -> None:
        """Take the run with the settings as they are, and the names that `judging.check` takes."""
        self.given, self.stated, self.fixed, self.readings = given, stated, fixed, readings
        self.is_table = any(reading.is_table for reading in readings)
        self.fine_readings = [reading for reading in readings if not reading.rough]
        """The readings that are precise enough to infer a rate or a threshold from."""
        self.assumed = _assumptions(given.run, {*stated, *fixed}, readings) | start
        """What work by hand normally has for the settings that were not stated."""

    @cached_property
    def usual(self) -> Trial:
        """The given run with the assumptions filled in. Every search starts from it."""
        return self.given.changed(self.assumed, kept=not self.is_table)

    def states_the_stop(self, trial: Trial) -> bool:
        """Tell whether the user has said where training ends. Hebb's rule ends by itself."""
        ends_itself = "rule" in self.stated and "epochs" not in trial.rule.options
        return ends_itself or not STOPS.isdisjoint(self.stated)

    def overridden(self, changes: Changes) -> list[str]:
        """Name the stated settings that these changes contradict, or leave without effect."""
        settings, touched = self.usual.run.settings, set(changes)
        if "rule" in changes:
            options = RULES[changes["rule"]].options
            touched -= {"combine", "rivals"} - options  # These go with the rule that is replaced.
            touched |= ({"update"} if settings.order == "file" else {"update", "order"}) - options
        if changes.get("margin"):
            touched.add("tie")
        if changes.get("bias") is False and settings.bias_input != 1:
            touched.add("bias_input")
        if touched & STOPS:
            touched |= STOPS
        if settings.order == "random-mistake" and isinstance(changes.get("order"), tuple):
            touched.remove("order")  # The student's own picks are as random as the seed's.
        return [name for name in (*DEFAULTS, "positive") if name in touched and name in self.stated]

    def in_full(self, changes: Changes) -> Changes:
        """Turn changes to the usual run into changes to the given one."""
        given = self.given.run.settings
        return {
            name: value
            for name, value in self._with_assumed(changes).items()
            if value != getattr(given, name, None) or name in _ALWAYS_WRITTEN & self.assumed.keys()
        }

    def condition(self, changes: Changes, reading: Reading | None) -> str:
        """Say what has to hold for these changes to be the exercise's. It may be nothing."""
        named = {
            name: value
            for name, value in self._with_assumed(changes).items()
            if name in changes or name not in ("standardize", "hidden", "epochs")
        }
        return condition(named, bool(reading and reading.assumes_bias_last))

    def _with_assumed(self, changes: Changes) -> Changes:
        run = changed(self.usual.run, changes)
        settings, classes = run.settings, len(run.data.classes)
        kept = {name: value for name, value in self.assumed.items() if settings.has(name, classes)}
        rule = {"rule": changes["rule"]} if "rule" in changes else {}
        return rule | kept | changes


def stated_by(course: str | None) -> set[str]:
    """Name the settings that a course decides. Its limit on epochs is no exercise's stop."""
    return set() if course is None else conventions(course).keys() - {"epochs"}


def stated_in(settings: Settings) -> set[str]:
    """Name the settings of a project that somebody has chosen, singly or through a course."""
    chosen = {name for name, default in DEFAULTS.items() if getattr(settings, name) != default}
    if settings.epochs > DEFAULTS["epochs"]:
        chosen.remove("epochs")  # A raised limit only leaves the run room to finish.
    return chosen | stated_by(None if settings.symbols.is_standard else settings.notation)


def omits_the_bias(start: str | tuple[float, ...], shapes: Sequence[tuple[int, int]]) -> bool:
    """Tell whether a start has a number for each weight of these layers, but no biases."""
    return not isinstance(start, str) and len(start) == sum(n * (size - 1) for n, size in shapes)


def with_bias_of_zero(
    start: str | tuple[float, ...], shapes: Sequence[tuple[int, int]]
) -> str | tuple[float, ...]:
    """Put a bias of 0 before each unit's starting weights, if the exercise gives none."""
    if not omits_the_bias(start, shapes):
        return start
    places = [place - before for before, place in enumerate(bias_places(shapes))]
    return tuple(np.insert(np.array(start, float), places, 0.0).tolist())


def _assumptions(run: Run, stated: Collection[str], readings: Sequence[Reading]) -> Changes:
    """Fill in what was not stated, as it normally is in work by hand.

    The program's own defaults, and its automatic choices, suit data sets and not exercises.
    """
    if run.settings.why_untrainable:
        return {}
    classes = len(run.data.classes)
    usual: Changes = {"order": _order_shown(run, readings), "rate": 1.0, "update": "label"}
    if run.settings.rule_for(classes).has_loss:
        if len(run.data) == 1:
            del usual["order"]
        usual |= {name: DEFAULTS[name] for name in ("rate", "standardize", "epochs")}
        usual["hidden"] = run.settings.hidden
    if (
        readings
        and all(reading.lacks_bias for reading in readings)
        and not _starts_with_a_bias(run)
    ):
        usual["bias"] = False
    return {
        name: value
        for name, value in usual.items()
        if name not in stated and run.settings.has(name, classes)
    }


def _order_shown(run: Run, readings: Sequence[Reading]) -> str | tuple[int, ...]:
    """Return the order in which a table's x columns go through all the points, if they do."""
    picks, count = readings[0].picks if readings else [], len(run.data)
    is_cycle = len(set(picks[:count])) == count and picks[count:] == picks[:-count]
    if not is_cycle or picks[:count] == sorted(picks[:count]):
        return "file"
    return tuple(run.row_numbers[picks[:count]].tolist())


def _starts_with_a_bias(run: Run) -> bool:
    start = run.settings.init
    shapes = run.settings.layer_shapes(len(run.data.features), len(run.data.classes))
    if isinstance(start, str):
        return start != "zeros"
    return not omits_the_bias(start, shapes) and any(start[at] for at in bias_places(shapes))
