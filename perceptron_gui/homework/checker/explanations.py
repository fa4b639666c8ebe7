"""Matches and steps, written out for the student."""

from dataclasses import asdict, replace

import numpy as np

from perceptron_gui.explain.kinds import step_lines
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker.answer.readings import Reading
from perceptron_gui.homework.checker.conventions import STOPS, clause, courses, matching, vector
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.search.base import Match, likeliest_first
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.homework.checker.verdict import Explanation
from perceptron_gui.text.names import joined

_MOST_EXPLANATIONS = 3
_AS_LIKELY = 1.0
"""Explanations within this many bits of the likeliest are named too."""


def explanations(exercise: Exercise, matches: list[Match], lead: str) -> tuple[Explanation, ...]:
    """Word the likeliest of these matches, each as a sentence that starts with `lead`."""
    kept: list[Match] = []
    for match in likeliest_first(matches):
        needless = any(
            other.changes.items() <= match.changes.items()
            or match.lists_rows
            or (match.changes.get("margin") and other.trial.settings.tie_is_mistake)
            for other in kept
            if other.fit.reading.assumes_bias_last <= match.fit.reading.assumes_bias_last
        )
        if not needless and (not kept or match.surprise <= kept[0].surprise + _AS_LIKELY):
            kept.append(match)
    return tuple(_explanation(exercise, match, lead) for match in kept[:_MOST_EXPLANATIONS])


def _explanation(exercise: Exercise, match: Match, lead: str) -> Explanation:
    named, changes, trial = dict(match.changes), exercise.in_full(match.changes), match.trial
    lasting = dict(changes)
    if exercise.is_table and STOPS.isdisjoint(match.overridden):
        # A table may simply have only the first rows, which is no convention.
        named = {name: named[name] for name in named if name not in STOPS}
        lasting.pop("stop_after", None)
    elif match.is_unfinished and STOPS.isdisjoint(named) and "epochs" in trial.rule.options:
        # The run came to its limit, so adopting this explanation has to state that limit.
        named["epochs"] = lasting["epochs"] = changes["epochs"] = trial.settings.epochs
    condition = exercise.condition(named, match.fit.reading) or "the settings are as they are now"
    alike = courses(trial.run) if changes.keys() - STOPS else []
    ending = reminder(exercise.usual, match.overridden) or matching(alike)
    sentence = f"{lead} if {condition}. {ending}".strip()
    return Explanation(sentence, changes, alike, match.fit.reached, lasting)


def reminder(usual: Trial, names: list[str]) -> str:
    """Remind the user of the stated settings that an explanation contradicts."""
    values = asdict(usual.settings) | {"positive": usual.run.data.classes[-1]}
    facts = joined([clause(name, values[name]) for name in names])
    return f"But as given, {facts}." if names else ""


def weights_as_typed(trial: Trial, step: int, reading: Reading) -> str:
    """Write the weights after a step in the order and units in which the student wrote theirs."""
    rows = trial.in_units_of(reading, trial.go(step)[1]).reshape(trial.shape.neurons, -1)
    if reading.lacks_bias and not trial.settings.bias:
        return vector(rows[:, 1:].ravel().tolist())
    rows = np.roll(rows, -int(reading.bias_last), axis=1)
    return vector(rows.ravel().tolist()) + ", bias last" * reading.bias_last


def arithmetic(trial: Trial, number: int) -> list[Line]:
    """Format a recorded step. The word "right" is kept for verdicts that approve."""
    step = trial.recorded_step(number)
    return [
        replace(line, text=line.text.removesuffix("right") + "no mistake")
        if line.is_verdict and line.text.endswith(", right")
        else line
        for line in (step_lines(step, trial.run) if step else [])
    ]
