"""One exercise as the checker sees it, and the words for the conventions found in it."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_lines import Line, step_lines
from perceptron_gui.homework.checker import conventions
from perceptron_gui.homework.checker.answers import Reading, shape_of
from perceptron_gui.homework.checker.conventions import STOPS, Changes, changed
from perceptron_gui.homework.checker.search import MOST_POINTS_ORDERED, Find, Search
from perceptron_gui.homework.checker.trials import Effort, Trial
from perceptron_gui.homework.checker.verdict import Explanation
from perceptron_gui.learning.settings import DEFAULTS
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import joined
from perceptron_gui.text.numbers import counted

_MOST_EXPLANATIONS = 3
_AS_LIKELY = 1.0
"""Explanations within so many bits of the likeliest are named too."""
_ALWAYS_WRITTEN = {"rate", "hidden"}
"""Left out of a command, these might be chosen automatically."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Case:
    """The search starts from the `usual` run: the given one, with what is `assumed` filled in."""

    run: Run
    readings: list[Reading]
    stated: Collection[str]
    fixed: Collection[str]
    assumed: Changes
    effort: Effort

    @property
    def is_table(self) -> bool:
        return self.readings[0].is_table

    @cached_property
    def usual(self) -> Trial:
        return Trial(changed(self.run, self.assumed), self.effort, kept=not self.is_table)

    @cached_property
    def search(self) -> Search:
        search = Search(self.usual, self.readings, self.effort, self.stated, self.fixed)
        search.run()
        return search

    def in_full(self, changes: Changes) -> Changes:
        """Turn changes to the usual run into changes to the given one."""
        given = self.run.settings
        return {
            name: value
            for name, value in self._with_assumed(changes).items()
            if value != getattr(given, name, None) or name in _ALWAYS_WRITTEN & self.assumed.keys()
        }

    def condition(self, changes: Changes, reading: Reading) -> str:
        """Say what has to hold for these changes to be the exercise's. It may be nothing."""
        told = {
            name: value
            for name, value in self._with_assumed(changes).items()
            if name in changes or name not in ("standardize", "hidden", "epochs")
        }
        return conventions.condition(told, reading.bias_last)

    def _with_assumed(self, changes: Changes) -> Changes:
        settings, classes = changed(self.usual.run, changes).settings, len(self.run.data.classes)
        kept = {name: value for name, value in self.assumed.items() if settings.has(name, classes)}
        rule = {"rule": changes["rule"]} if "rule" in changes else {}
        return rule | kept | changes

    def explanations(self, finds: list[Find], lead: str) -> tuple[Explanation, ...]:
        """Word the likeliest of these finds, each as a sentence that starts with `lead`."""
        kept: list[Find] = []
        for find in sorted(finds, key=plainness):
            needless = any(
                other.changes.items() <= find.changes.items()
                or find.lists_rows
                or (find.changes.get("margin") and other.trial.settings.tie_is_mistake)
                for other in kept
                if other.fit.reading.bias_last <= find.fit.reading.bias_last
            )
            if not needless and (not kept or find.surprise <= kept[0].surprise + _AS_LIKELY):
                kept.append(find)
        return tuple(self._explanation(find, lead) for find in kept[:_MOST_EXPLANATIONS])

    def _explanation(self, find: Find, lead: str) -> Explanation:
        told, changes = dict(find.changes), self.in_full(find.changes)
        lasting = dict(changes)
        if self.is_table and STOPS.isdisjoint(find.overridden):
            # That a table has only the first rows is no convention.
            told = {name: told[name] for name in told if name not in STOPS}
            lasting.pop("stop_after", None)
        elif find.is_unfinished and STOPS.isdisjoint(told) and "epochs" in find.trial.rule.options:
            # The run came to its limit, which adopting this explanation has to state.
            told["epochs"] = lasting["epochs"] = changes["epochs"] = find.trial.settings.epochs
        condition = self.condition(told, find.fit.reading) or "the settings are as they are now"
        courses = conventions.courses(find.trial.run) if changes.keys() - STOPS else []
        ending = self._facts(find.overridden) or conventions.matching(courses)
        sentence = f"{lead} if {condition}. {ending}".strip()
        return Explanation(sentence, changes, courses, find.fit.reached, lasting)

    def _facts(self, names: list[str]) -> str:
        """Remind the user of what they stated, where an explanation goes against it."""
        values = asdict(self.usual.settings) | {"positive": self.run.data.classes[1]}
        facts = joined([conventions.clause(name, values[name]) for name in names])
        return f"But as given, {facts}." if names else ""

    def left_out(self) -> Iterator[str]:
        """Say where the search may have missed the conventions of the exercise."""
        usual, reading = self.usual, self.readings[0]
        if reading.lacks_bias and not usual.settings.threshold:
            lacking = "a bias or a threshold" if self.run.settings.bias else "a threshold"
            yield f"Your numbers have no bias. If your exercise has {lacking}, add it."
        is_from_zero = usual.settings.init == DEFAULTS["init"] and "init" in usual.rule.options
        if is_from_zero and "init" not in self.stated and not usual.settings.alpha:
            yield "The weights were taken to start at 0. If your exercise gives a start, add it."
        if untried := self.search.untried:
            yield (
                f"To answer quickly, the search left out {counted(untried, 'combination')} "
                "of conventions, the least usual ones."
            )
        if self.is_table and len(self.run.data) > MOST_POINTS_ORDERED:
            yield f"An order of your own is looked for only up to {MOST_POINTS_ORDERED} points."
        if usual.rule.has_loss and not self.is_table and "rate" not in self.stated:
            yield "For this rule’s final weights, only the usual rates were tried."


def plainness(find: Find) -> tuple[object, ...]:
    """Order finds from the likeliest. Of two that are as likely, a known course's comes first."""
    return find.surprise, len(find.changes), not conventions.courses(find.trial.run)


def as_typed(trial: Trial, numbers: Floats, reading: Reading) -> str:
    """Write a run's numbers as the student wrote theirs."""
    rows = trial.seen(numbers, reading).reshape(shape_of(trial.run))
    if reading.lacks_bias and not trial.settings.bias:
        return conventions.vector(rows[:, 1:].ravel().tolist())
    turned = np.roll(rows, -int(reading.turned), axis=1)
    return conventions.vector(turned.ravel().tolist()) + ", bias last" * reading.turned


def arithmetic(trial: Trial, number: int) -> list[Line]:
    """Write out a step. The word "right" is kept for verdicts that approve."""
    trial.go(number)
    step = trial.timeline.last_step()
    return [
        replace(line, text=line.text.removesuffix("right") + "no mistake")
        if line.is_verdict and line.text.endswith(", right")
        else line
        for line in (step_lines(step, trial.run) if step else [])
    ]
