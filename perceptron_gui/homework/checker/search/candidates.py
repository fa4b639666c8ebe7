"""The combinations of conventions that a search tries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from perceptron_gui.homework.checker.answer.readings import Reading
from perceptron_gui.homework.checker.conventions import Changes
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.search import inference
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.learning.presets import PRESETS
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import OPTIONS, Settings
from perceptron_gui.runs.run import Run

_BATCHES = {"online": "batch", "adaline": "batch-adaline", "logistic": "batch-logistic"}
_ORDERS = "file", "first-mistake", "shuffle", "shuffle-once", "random-mistake"
_MARGINS = sorted({0.0} | {preset.get("margin", 0.0) for preset in PRESETS.values()})


def candidates(exercise: Exercise) -> Iterator[Changes]:
    """Yield the usual conventions, and the rarer ones to which the student's numbers point."""
    usual, picks = exercise.usual, exercise.readings[0].picks
    orders = [tuple(usual.run.row_numbers[picks].tolist())] if picks else []
    # Adaline's weights are hardly ever whole numbers.
    are_whole = not any((reading.values % 1).any() for reading in exercise.fine_readings)
    thresholds = _thresholds(usual, exercise.fine_readings)
    for changes in _combinations(usual.run, orders, "rate" in exercise.stated):
        rule = RULES.get(changes.get("rule", ""), usual.rule)
        if not (are_whole and rule.has_loss and not usual.rule.has_loss):
            yield changes
        if changes.keys() <= {"tie", "bias"} and not changes.get("bias", usual.settings.bias):
            yield from (changes | {"threshold": value} for value in thresholds)


def _thresholds(usual: Trial, readings: list[Reading]) -> list[float]:
    """List the fixed thresholds that a neuron without a bias may have had."""
    data, rule = usual.run.data, usual.rule
    if len(data.classes) > 2 or "threshold" not in rule.options or rule.moves_when_right:
        return []
    found = [reading.threshold for reading in readings if reading.threshold]
    for reading in readings:
        if reading.lacks_bias and not (reading.threshold or reading.scaled):
            inputs = usual.timeline.space.inputs(data.points[: inference.MOST_POINTS])
            labels = data.labels[: inference.MOST_POINTS]
            found += inference.USUAL_THRESHOLDS
            found += inference.separating_thresholds(reading.values[-1], inputs, labels)
    return [value for value in dict.fromkeys(found) if value != usual.settings.threshold]


def _combinations(run: Run, orders: Sequence[tuple[int, ...]], has_rate: bool) -> list[Changes]:
    """List the combinations of all the conventions but the rate, the threshold and the stop."""
    settings, classes = run.settings, len(run.data.classes)
    biases: list[Changes] = [{"bias": not settings.bias}]
    if settings.has("bias_input", classes):
        biases += [{"bias": True, "bias_input": value} for value in (1.0, -1.0)]
    judging: list[Changes] = [{"rivals": "top"}, {"rivals": "all"}]
    judging += [{"tie": tie, "margin": 0.0} for tie in ("mistake", "positive", "negative")]
    judging += [{"margin": margin} for margin in _MARGINS]
    axes: list[list[Changes]] = [
        biases,
        [{"positive": run.data.classes[0]}] if classes == 2 else [],
        [{"keep": "last"}],
        [{"loss": loss} for loss in ("cross-entropy", "squared")],
        # Unless a rate is stated, another rate is the simpler account of a doubled step.
        [{"error_factor": 3 - settings.error_factor}] * (has_rate and settings.has_squared_loss),
        judging,
    ]
    found: dict[frozenset[tuple[str, Any]], Changes] = {}
    for schedule in schedules(run, orders):
        own = replace(settings, **schedule)
        options = [[{}, *(_effective(each, own, classes) for each in axis)] for axis in axes]
        for parts in product(*([*{str(each): each for each in axis}.values()] for axis in options)):
            changes = {name: value for part in reversed(parts) for name, value in part.items()}
            changes |= schedule
            found.setdefault(frozenset(changes.items()), changes)
    return list(found.values())


def _effective(changes: Changes, settings: Settings, classes: int) -> Changes:
    """Leave out the changes that the rule cannot use, has already or would not notice."""
    rule = settings.rule_for(classes)
    return {
        name: value
        for name, value in changes.items()
        if name == "positive"
        or (
            settings.has(name, classes)
            and getattr(settings, name) != value
            and not (name == "loss" and value == settings.loss_name)
            and not (name == "tie" and rule.moves_when_right)
        )
    }


def schedules(run: Run, orders: Sequence[tuple[int, ...]] = ()) -> Iterator[Changes]:
    """Yield each rule that may have been used in place of the run's, with each of its orders."""
    settings, classes = run.settings, len(run.data.classes)
    rule = settings.rule_for(classes).name
    single = {batch: name for name, batch in _BATCHES.items()}.get(rule, rule)
    rules = [rule, single]
    if classes > 2 and single in ("online", "kesler"):
        rules += ["online", "kesler"]
    rules += [_BATCHES[single]] if single in _BATCHES else []
    rules += ["hebb", "adaline", "batch-adaline"] if "online" in rules else []
    listed = [*orders, *([tuple(run.row_numbers[::-1].tolist())] if len(run.data) <= 100 else [])]
    for name in dict.fromkeys(rules):
        own: list[Changes] = [{"order": each} for each in (settings.order, *_ORDERS, *listed)]
        if RULES[name].batch:
            own = [{"combine": each} for each in (settings.combine, "sum", "mean")]
        for each in own:
            wanted = replace(settings, rule=settings.rule if name == rule else name, **each)
            wanted = wanted.without(wanted.misfits(classes))
            yield {
                option: getattr(wanted, option)
                for option in OPTIONS
                if getattr(wanted, option) != getattr(settings, option)
            }
