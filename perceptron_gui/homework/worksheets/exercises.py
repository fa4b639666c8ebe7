"""This module makes up different exercises of one kind, by training on seeded points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from perceptron_gui.base.chance import Stream, uniform
from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.homework.worksheets.sheet import ROOMS, Sheet, require_paper_work, room_for
from perceptron_gui.learning.options import whole_number
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.text.numbers import counted

MOST_VARIANTS = 1000
FEWEST_POINTS, MOST_POINTS = 2, 20
MOST_UPDATES = ROOMS[-1]

_TRIALS, _ENOUGH = 1500, 12
"""A kind of exercise is offered only if `_TRIALS` trials find `_ENOUGH` of it."""
_PATIENCE = 4000
"""The most tries for one variant, after which its kind counts as used up."""


@dataclass(frozen=True, slots=True)
class SheetRequest:
    """The set of exercises that a teacher asks for. The settings' seed decides the points too."""

    settings: Settings
    variants: int = 10
    points: int = 5
    updates: tuple[int, int] = (4, 8)

    def __post_init__(self) -> None:
        whole_number("number of variants", self.variants, 1, MOST_VARIANTS)
        whole_number("number of points", self.points, FEWEST_POINTS, MOST_POINTS)
        fewest, most = (whole_number("number of updates", n, 0, MOST_UPDATES) for n in self.updates)
        if fewest > most:
            raise InputError(f"The fewest updates, {fewest}, are more than the most, {most}.")
        settings = self.settings.for_classes(2)
        rule, order = settings.named_rule, settings.order
        if rule.moves_when_right:
            raise InputError(
                f"The {rule.title} rule learns from right points as well as wrong ones, so it "
                "never converges after a number of updates. Choose a perceptron rule, or make a "
                "sheet for points of your own."
            )
        require_paper_work(settings)
        if isinstance(order, tuple) and {*order} != {*range(1, self.points + 1)}:
            raise InputError(
                f"The order must list each of the points 1 to {self.points}, and no others. "
                "Change the order or the number of points."
            )

    @property
    def reach(self) -> int:
        """The furthest that a coordinate may be from 0."""
        return 4 if self.points <= 8 else 5

    def admits(self, timeline: Timeline) -> bool:
        return _has_ended(timeline) and self.updates[0] <= timeline.updates <= self.updates[1]


def updates_between(fewest: int, most: int) -> str:
    return f"{fewest} to " * (fewest < most) + counted(most, "update")


def make_sheets(request: SheetRequest, progress: Progress = unwatched) -> list[Sheet]:
    """Make up the exercises. No variant depends on how many come after it."""
    room = _room(request, progress)
    seen: set[frozenset[tuple[float, ...]]] = set()
    sheets = []
    for number in range(1, request.variants + 1):
        for timeline in islice(_trials(request, number, room), _PATIENCE):
            progress((number - 1) / request.variants)
            # Neither another order nor other labels make the same places a new exercise.
            places = frozenset(map(tuple, timeline.run.data.points.tolist()))
            if request.admits(timeline) and places not in seen:
                seen.add(places)
                sheets.append(Sheet(timeline.run, room, number, request.reach))
                break
        else:
            raise InputError(
                f"Only {counted(number - 1, 'different exercise')} of {request.points} points and "
                f"{updates_between(*request.updates)} turned up. Ask for fewer variants, more "
                "points or a wider range."
            )
    return sheets


def _room(request: SheetRequest, progress: Progress) -> int:
    """Find the shortest table that enough exercises fit. All get it, so it gives nothing away."""
    steps, updates = [], []
    for timeline in islice(_trials(request, 0, ROOMS[-1]), _TRIALS):
        progress(0.0)
        if _has_ended(timeline):
            updates.append(timeline.updates)
        if request.admits(timeline):
            steps.append(timeline.step)
            if sum(taken <= ROOMS[0] for taken in steps) == _ENOUGH:
                break
    if len(steps) >= _ENOUGH:
        return room_for(sorted(steps)[_ENOUGH - 1])
    if len(updates) < _ENOUGH:
        raise InputError(
            f"With these settings, exercises of {request.points} points do not end within the "
            f"{ROOMS[-1]} steps of a worksheet. {_obstacle(request.settings)}"
        )
    usual = updates_between(*np.quantile(updates, [0.05, 0.95], method="nearest").tolist())
    raise InputError(
        f"Hardly any exercise of {request.points} points converges with "
        f"{updates_between(*request.updates)} in the {ROOMS[-1]} steps of a worksheet. Most of "
        f"those tried took {usual}: ask for a range in there, or change the number of points."
    )


def _obstacle(settings: Settings) -> str:
    if settings.stop_after is not None:
        return "Do not stop after a set step."
    if settings.all_epochs:
        return "Do not run all the epochs, or run fewer."
    return "Allow more epochs, or use a larger rate or a smaller margin or start."


def _has_ended(timeline: Timeline) -> bool:
    return timeline.converged and timeline.step == timeline.length


def _trials(request: SheetRequest, number: int, room: int) -> Iterator[Timeline]:
    """Yield endless random exercises, each trained to its end or to step `room`."""
    settings = request.settings
    for attempt in count(1):
        chance = uniform(request.points + 3, Stream.EXERCISES, settings.seed, number, attempt)
        if (data := _separable_points(request, chance.tolist())) is not None:
            timeline = Timeline(Run(data, settings))
            timeline.seek(room)
            yield timeline


def _separable_points(request: SheetRequest, chance: list[float]) -> Dataset | None:
    """Label points by a line that none lies on. Whole numbers keep this alike on all machines."""
    side = range(-request.reach, request.reach + 1)
    across, up, constant = (math.floor(19 * share) - 9 for share in chance[:3])
    constant *= request.settings.bias or bool(request.settings.threshold)
    free = [(x, y) for x in side for y in side if across * x + up * y + constant]
    if not free:
        return None
    if request.updates[0] > request.points:  # Points close to the line take more updates.
        free.sort(key=lambda point: abs(across * point[0] + up * point[1] + constant))
        del free[len(free) // 3 :]
    points = [free.pop(int(share * len(free))) for share in chance[3:]]
    labels = [across * x + up * y + constant > 0 for x, y in points]
    if min(sum(labels), len(labels) - sum(labels)) < max(1, round(len(labels) / 3)):
        return None
    return Dataset(np.array(points, float), np.array(labels, np.uint8), ("x1", "x2"), ("-1", "1"))
