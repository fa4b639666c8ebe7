"""An exercise as the checker sees it: what is given, what is assumed, and the student's answer."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from perceptron_gui.homework.checker import wording
from perceptron_gui.homework.checker.answer.readings import Reading
from perceptron_gui.homework.checker.conventions import Changes, changed
from perceptron_gui.homework.checker.trials import Trial

_ALWAYS_WRITTEN = {"rate", "hidden"}
"""The settings that might be chosen automatically if a command left them out."""


@dataclass(frozen=True, eq=False)
class Exercise:
    given: Trial
    """The run with the settings as they are."""
    readings: list[Reading]
    stated: Collection[str]
    """The names of the settings that the user has given."""
    fixed: Collection[str]
    """The names of the settings that no explanation may change."""
    assumed: Changes
    """What work by hand normally has for the settings that were not stated."""

    @property
    def is_table(self) -> bool:
        return self.readings[0].is_table

    @cached_property
    def fine_readings(self) -> list[Reading]:
        """The readings that are precise enough to infer a rate or a threshold from."""
        return [reading for reading in self.readings if not reading.rough]

    @cached_property
    def usual(self) -> Trial:
        """The given run with the assumptions filled in. Every search starts from it."""
        return self.given.changed(self.assumed, kept=not self.is_table)

    def in_full(self, changes: Changes) -> Changes:
        """Turn changes to the usual run into changes to the given one."""
        given = self.given.run.settings
        return {
            name: value
            for name, value in self._with_assumed(changes).items()
            if value != getattr(given, name, None) or name in _ALWAYS_WRITTEN & self.assumed.keys()
        }

    def condition(self, changes: Changes, reading: Reading) -> str:
        """Say what has to hold for these changes to be the exercise's. It may be nothing."""
        named = {
            name: value
            for name, value in self._with_assumed(changes).items()
            if name in changes or name not in ("standardize", "hidden", "epochs")
        }
        return wording.condition(named, reading.assumes_bias_last)

    def _with_assumed(self, changes: Changes) -> Changes:
        run = changed(self.usual.run, changes)
        settings, classes = run.settings, len(run.data.classes)
        kept = {name: value for name, value in self.assumed.items() if settings.has(name, classes)}
        rule = {"rule": changes["rule"]} if "rule" in changes else {}
        return rule | kept | changes
