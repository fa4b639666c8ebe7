"""This module makes up different exercises of one kind and of equal work, from a seed."""

import hashlib
import math
import secrets
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.base.chance import Stream, uniform
from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.base.limits import MAX_SEED
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.explain.wording import Wording
from perceptron_gui.homework.worksheets import lines
from perceptron_gui.homework.worksheets.paper import ROOMS, require_paper_work, room_for
from perceptron_gui.learning.loop.schedules import SHUFFLES
from perceptron_gui.learning.options import whole_number
from perceptron_gui.learning.presets import PRESETS
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.text.numbers import counted

FEWEST_POINTS, MOST_POINTS = 2, 20
MOST_UPDATES = ROOMS[-1]
USUAL_UPDATES = 4, 8
MOST_SEED = 2**63 - 1

_TRIALS, _ENOUGH, _ENOUGH_ALIKE = 1500, 12, 5
"""Exercises are offered only if `_TRIALS` trials find `_ENOUGH`, and some of equal work."""
_PLENTY_ALIKE = 30
_PATIENCE = 10_000
"""The most tries for one variant, after which its kind counts as used up."""


class SheetKind(StrEnum):
    TABLE = "table"
    ONE_STEP = "one-step"
    SEPARABLE = "separable"


class Workload(NamedTuple):
    """What every exercise of a set takes. Without `epochs`, any number of them will do."""

    updates: tuple[int, int]
    epochs: int | None
    room: int
    """The steps that a table has rows for. All have as many, so that it gives nothing away."""


def random_seed() -> int:
    return 10**18 + secrets.randbelow(MOST_SEED - 10**18)


def by_hand(course: str | None, rule: str | None, is_made_up: bool) -> dict[str, Any]:
    """Return the options that suit work on paper, for those that a course leaves open."""
    usual: dict[str, Any] = {"order": "file"}
    named = Settings(rule=rule or "auto").rule_for(2)
    # On somebody's own points, a rate of 1 could make a run down a slope diverge.
    if "rate" in named.options and (is_made_up or not named.has_loss):
        usual["rate"] = 1.0
    if is_made_up:
        small = {"hidden": 2, "activation": "sigmoid", "gamma": 0.5}
        small |= {"combine": "sum"} if named.batch and not named.has_loss else {}
        usual |= {name: value for name, value in small.items() if name in named.options}
    return {name: usual[name] for name in usual if name not in PRESETS[course or "standard"]}


@dataclass(frozen=True)
class SheetRequest:
    """The exercises that a teacher asks for. Without `points`, they have the usual number."""

    settings: Settings
    seed: int
    kind: SheetKind = SheetKind.TABLE
    points: int | None = None
    updates: tuple[int, int] = USUAL_UPDATES
    is_equal: bool = True
    """Whether all take the same epochs, and the same updates give or take one."""

    def __post_init__(self) -> None:
        whole_number("seed", self.seed, 0, MOST_SEED)
        if self.kind is SheetKind.SEPARABLE:
            whole_number("number of points", self.size, 4, MOST_POINTS)
            return
        settings = self.run_settings.for_classes(2)
        if self.kind is SheetKind.ONE_STEP:
            whole_number("number of points", self.size, 1, 8)
            return
        whole_number("number of points", self.size, FEWEST_POINTS, MOST_POINTS)
        fewest, most = (whole_number("number of updates", n, 0, MOST_UPDATES) for n in self.updates)
        if fewest > most:
            raise InputError(f"The fewest updates, {fewest}, are more than the most, {most}.")
        rule, order = settings.named_rule, settings.order
        if rule.moves_when_right:
            raise InputError(
                f"The {rule.title} rule learns from right points as well as wrong ones, so it "
                "never converges after a number of updates. Choose a perceptron rule, exercises "
                "of one step, or points of your own."
            )
        require_paper_work(settings)
        if isinstance(order, tuple) and {*order} != {*range(1, self.size + 1)}:
            raise InputError(
                f"The order must list each of the points 1 to {self.size}, and no others. "
                "Change the order or the number of points."
            )

    @property
    def size(self) -> int:
        """The points of each exercise. One step needs only those that it reads."""
        if self.kind is not SheetKind.ONE_STEP:
            usual = 5 if self.kind is SheetKind.TABLE else 6
            return usual if self.points is None else self.points
        settings = self.settings
        if settings.rule_for(2).batch or not settings.has("init", 2):
            return 3 if self.points is None else self.points
        return settings.batch_size if settings.takes_batches else 1

    @property
    def reach(self) -> int:
        """The furthest that a coordinate may be from 0."""
        return 4 if self.size <= 8 else 5

    @cached_property
    def classes(self) -> tuple[str, str]:
        """The classes' names, which are the truths that the course writes."""
        is_zero_one = Wording(self.run_settings.for_classes(2), ("-1", "1")).zero_one
        return "0" if is_zero_one else "-1", "1"

    @cached_property
    def run_settings(self) -> Settings:
        """The settings that all the variants share. They never hold a seed that is secret."""
        settings = self.settings.for_targets(())
        if self.kind is SheetKind.SEPARABLE:
            return Settings(
                notation=settings.notation, bias_input=settings.bias_input, update="label"
            )
        if self.kind is SheetKind.ONE_STEP:
            one_step = settings.without(["order", "keep", "seed", "all_epochs"])
            return replace(one_step, stop_after=1)
        seed = self.seed if settings.order in (*SHUFFLES, "random-mistake") else 0
        if seed > MAX_SEED:
            seed = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()) & MAX_SEED
        return replace(settings, seed=seed)


def updates_between(fewest: int, most: int) -> str:
    return f"{fewest} to " * (fewest < most) + counted(most, "update")


def identity_of(run: Run) -> object:
    """Return what makes an exercise new. Neither another order nor other labels do."""
    return frozenset(map(tuple, run.data.points.tolist())), run.settings.init, run.settings.alpha


def make_up(
    request: SheetRequest, workload: Workload, number: int, taken: Collection[object]
) -> Run:
    """Make up one variant, which depends on the others only by not being one of those `taken`."""
    for chance in islice(_chances(request, request.seed, number), _PATIENCE):
        if request.kind is SheetKind.TABLE:
            run = _to_convergence(request, chance, workload)
        elif request.kind is SheetKind.ONE_STEP:
            run = _one_step(request, chance)
        else:  # One toss decides for all the tries, or the kind that is easier to find would win.
            toss = uniform(1, Stream.EXERCISES, request.seed, number)[0]
            run = _to_separate(request, chance, is_separable=toss < 0.5)
        if run is not None and identity_of(run) not in taken:
            return run
    of = f" and {updates_between(*workload.updates)}" * (request.kind is SheetKind.TABLE)
    raise InputError(
        f"Only {counted(number - 1, 'different exercise')} of {counted(request.size, 'point')}"
        f"{of} turned up. Ask for fewer variants, more points or other settings."
    )


def workload_for(request: SheetRequest, progress: Progress) -> Workload:
    """Find the shortest table that enough exercises fit, and the commonest work among those.

    The trials do not go by the set's seed, so a request is met or refused alike every time.
    """
    if request.kind is not SheetKind.TABLE:
        return Workload((1, 1), 1, int(request.kind is SheetKind.ONE_STEP))
    (fewest, most), settings = request.updates, replace(request.run_settings, seed=0)
    drawn = (_separable_points(request, chance) for chance in _chances(request, 0, 0))
    updates, steps, alike = [], [], Counter[Workload]()
    for data in islice(filter(None, drawn), _TRIALS):
        progress(0.0)
        if not (timeline := _ended(Run(data, settings), ROOMS[-1])):
            continue
        updates.append(own := timeline.updates)
        if fewest <= own <= most:
            steps.append(step := timeline.step)
            for low in {max(own - 1, fewest), max(min(own, most - 1), fewest)}:
                span = low, min(low + 1, most)
                alike[Workload(span, step // timeline.epoch_steps, room_for(step))] += 1
            if any(n >= _PLENTY_ALIKE for work, n in alike.items() if work.room == ROOMS[0]):
                break
    if len(steps) >= _ENOUGH and not request.is_equal:
        return Workload(request.updates, None, room_for(sorted(steps)[_ENOUGH - 1]))
    if len(steps) >= _ENOUGH and max(alike.values()) >= _ENOUGH_ALIKE:
        return min(alike, key=lambda work: (-min(alike[work], _ENOUGH), work.room, -alike[work]))
    if len(updates) < _ENOUGH:
        raise InputError(
            f"With these settings, exercises of {request.size} points do not end within the "
            f"{ROOMS[-1]} steps of a worksheet. {_obstacle(request.settings)}"
        )
    usual = updates_between(*np.quantile(updates, [0.05, 0.95], method="nearest").tolist())
    raise InputError(
        f"Hardly any exercise of {request.size} points converges with "
        f"{updates_between(*request.updates)} in the {ROOMS[-1]} steps of a worksheet. Most of "
        f"those tried took {usual}: ask for a range in there, or change the number of points."
    )


def _obstacle(settings: Settings) -> str:
    if settings.stop_after is not None:
        return "Do not stop after a set step."
    if settings.all_epochs:
        return "Do not run all the epochs, or run fewer."
    return "Allow more epochs, or use a larger rate or a smaller margin or start."


def _chances(request: SheetRequest, seed: int, number: int) -> Iterator[list[float]]:
    shapes = request.run_settings.layer_shapes(2, 2) if request.kind is SheetKind.ONE_STEP else []
    size = 3 * request.size + 4 + sum(units * width for units, width in shapes)
    return (uniform(size, Stream.EXERCISES, seed, number, n).tolist() for n in count(1))


def _ended(run: Run, most_steps: int, most_updates: int = MOST_UPDATES) -> Timeline | None:
    """Return the run at its end, if it converges within these limits."""
    timeline = Timeline(run, history=False, may_compile=False)
    for _ in timeline.chunks(most_steps, most_updates + 1):
        pass
    is_within = timeline.step == timeline.length and timeline.updates <= most_updates
    return timeline if is_within and timeline.converged else None


def _to_convergence(request: SheetRequest, chance: list[float], workload: Workload) -> Run | None:
    if (data := _separable_points(request, chance)) is None:
        return None
    (fewest, most), epochs, room = workload
    run = Run(data, request.run_settings)
    timeline = _ended(run, room, most)
    if timeline and timeline.updates >= fewest:
        return run if epochs in (None, timeline.step // timeline.epoch_steps) else None
    return None


def _separable_points(request: SheetRequest, chance: list[float]) -> Dataset | None:
    """Label points by a line that none lies on. Whole numbers keep this alike on all machines."""
    side, settings = range(-request.reach, request.reach + 1), request.run_settings
    across, up, constant = (math.floor(19 * share) - 9 for share in chance[:3])
    constant *= settings.bias or bool(settings.threshold)
    free = [(x, y) for x in side for y in side if across * x + up * y + constant]
    if not free:
        return None
    # Points close to the line take more updates, and leave fewer lines to find.
    if request.updates[0] > request.size or request.kind is SheetKind.SEPARABLE:
        free.sort(key=lambda point: abs(across * point[0] + up * point[1] + constant))
        del free[len(free) // (3 if request.kind is SheetKind.TABLE else 2) :]
    points = [free.pop(int(share * len(free))) for share in chance[3 : 3 + request.size]]
    return _balanced(request, points, [across * x + up * y + constant > 0 for x, y in points])


def _balanced(
    request: SheetRequest, points: list[tuple[int, int]], labels: list[bool]
) -> Dataset | None:
    if min(sum(labels), len(labels) - sum(labels)) < max(1, round(len(labels) / 3)):
        return None
    return _dataset(request, points, labels)


def _dataset(request: SheetRequest, points: list[tuple[int, int]], labels: list[bool]) -> Dataset:
    return Dataset(
        np.array(points, float), np.array(labels, np.uint8), ("x1", "x2"), request.classes
    )


def _to_separate(request: SheetRequest, chance: list[float], is_separable: bool) -> Run | None:
    """Make points that only a slanting line separates, or that would be so but for one label."""
    if (data := _separable_points(request, chance)) is None:
        return None
    labels = data.labels.astype(bool)
    if not is_separable:
        labels[int(chance[-1] * len(labels))] ^= True
        data = _balanced(request, data.points.tolist(), labels.tolist())
    if data is None or lines.can_separate(data) != is_separable:
        return None
    low, high = data.points[~labels], data.points[labels]
    is_upright = ((low.max(0) < high.min(0)) | (high.max(0) < low.min(0))).any()
    return None if is_upright else Run(data, request.run_settings)


def _one_step(request: SheetRequest, chance: list[float]) -> Run | None:
    """Make a step that moves every layer, and in which no score or sum is a tie."""
    settings, shares = request.run_settings, iter(chance)
    is_smooth = settings.rule_for(2).activation not in ("step", "linear")
    has_weights = settings.has("init", 2)

    def whole(reach: int) -> int:
        """Draw a number from −`reach` to `reach`, but not the 0 that would hide a product."""
        number = math.floor(2 * reach * next(shares)) - reach
        return number + (number >= 0)

    reach = 2 if is_smooth or not has_weights else 4
    points = [(whole(reach), whole(reach)) for _ in range(request.size)]
    data = _dataset(request, points, [next(shares) < 0.5 for _ in points])
    if not has_weights:
        counts = (1 + int(2 * share) for share in chance[-4:] * 2)
        settings = replace(settings, alpha=(0, *islice(counts, len(points) - 1)))
    elif not settings.has_given_start:
        are_tenths = is_smooth or settings.hidden_units
        start = (
            (whole(9) / 10 if are_tenths else whole(3)) if column or settings.bias else 0.0
            for units, width in settings.layer_shapes(2, 2)
            for column in [*range(width)] * units
        )
        settings = replace(settings, init=tuple(map(float, start)))
    run = Run(data, settings)
    require_paper_work(settings.for_classes(2), run, may_be_a_kernel=True)
    [step] = Timeline(run, history=False, may_compile=False).steps(1, 1)
    moves = all(np.abs(layer.after - layer.before).max() > 0.002 for layer in step.layers)
    has_tie = step.visit and not all(layer.sums.all() for layer in step.visit.layers)
    return run if moves and not has_tie and len({*points}) == len(points) else None
