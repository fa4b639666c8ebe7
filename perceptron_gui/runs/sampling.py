"""Selected moments of a whole run, for pictures of it."""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.runs.timeline import END, Timeline

_STEPS_IN_FULL = 1000
_MOST_SAMPLED = 60
_MOST_VISITS = 30_000_000
"""A descent is followed through this many points' updates, which takes about a second."""


def _key_steps(
    timeline: Timeline, last_step: int, most: int, progress: Progress, first_step: int = 0
) -> list[int]:
    """List the start, every update and the end, but thin a run with too many updates.

    Thinning spaces the steps more widely as they go, since a run changes fastest at first.
    """
    timeline.seek(last_step, progress)
    end, updates = timeline.step, timeline.updates
    timeline.seek(start := min(first_step, end), progress)
    updates -= timeline.updates
    if updates + 2 > most:
        return _spread(start, end, most)
    return sorted({start, end, *(_next_update(timeline, progress) for _ in range(updates))})


def _spread(start: int, end: int, most: int) -> list[int]:
    return sorted({start + round(share**2 * (end - start)) for share in np.linspace(0, 1, most)})


def snapshot_at(run: Run, step: int, progress: Progress = unwatched) -> Snapshot:
    timeline = Timeline(run)
    timeline.seek(step, progress)
    return timeline.snapshot()


def snapshots(
    run: Run, last_step: int, most: int, progress: Progress = unwatched
) -> list[Snapshot]:
    """Return snapshots of the key steps, each with only the history up to its own step."""
    steps = _key_steps(Timeline(run), last_step, most, lambda share: progress(share / 2))
    return _taken_at(run, steps, progress)


def snapshots_about(run: Run, step: int, most: int, progress: Progress) -> list[Snapshot]:
    """Return every step of a short run, or else the key steps, `step` and the next few."""
    timeline = Timeline(run)
    timeline.seek(END, lambda share: progress(share / 2))
    if (end := timeline.step) < most:
        return _taken_at(run, range(end + 1), progress)
    most = min(most, _MOST_SAMPLED)
    near = range(step, min(step + most // 5, end))
    others = _key_steps(timeline, end, most - len(near), lambda _: progress(0.5))
    return _taken_at(run, sorted({*near, *others}), progress)


def snapshots_between(
    run: Run, first_step: int, last_step: int, most: int, progress: Progress
) -> list[Snapshot]:
    """Return every step of a short stretch of the run, or else its key steps."""
    timeline = Timeline(run)
    # A descent updates at every step until its limit, so it need not be trained twice.
    is_a_descent = timeline.settings.named_rule.moves_when_right
    if not is_a_descent:
        timeline.seek(last_step, lambda share: progress(share / 2))
    end = min(last_step, timeline.length)
    steps: Sequence[int] = range(start := min(first_step, end), end + 1)
    if len(steps) > most and is_a_descent:
        steps = _spread(start, end, most)
    elif len(steps) > most:
        steps = _key_steps(timeline, end, most, lambda _: progress(0.5), start)
    return _taken_at(run, steps, progress)


def _taken_at(run: Run, steps: Sequence[int], progress: Progress) -> list[Snapshot]:
    """Take a snapshot at each step. Progress starts at a half, as finding the steps came first."""
    timeline, taken = Timeline(run), []
    for step in steps:
        timeline.seek(step, lambda _: progress(0.5 + timeline.step / max(steps[-1], 1) / 2))
        taken.append(timeline.snapshot())
        if taken[-1].finished:
            break
    return taken


def weight_path(run: Run, most_updates: int, progress: Progress = unwatched) -> Floats:
    """Return the starting weights and those after each of the first updates, in data units."""
    timeline = Timeline(run)
    path = [timeline.moving_model().matrix]
    while len(path) <= most_updates:
        _next_update(timeline, progress)
        if timeline.updates < len(path):
            break
        path.append(timeline.moving_model().matrix)
    return np.array(path)


def descent_path(timeline: Timeline, progress: Progress = unwatched) -> tuple[Indices, Floats]:
    """Return some steps of a gradient descent, and the weights after them in training units.

    The first steps are all there, and the later ones ever further apart.
    """
    points_per_step = max(1, len(timeline.run.data) // timeline.epoch_steps)
    last, steps, path = max(1, _MOST_VISITS // points_per_step), [], []
    while True:
        steps.append(step := timeline.step)
        path.append(timeline.space.from_data_units(timeline.moving_model().learnt[0]))
        if step >= min(last, timeline.length):
            return np.array(steps), np.array(path)
        timeline.seek(min(last, step + (1 if step < _STEPS_IN_FULL else step // 100)), progress)


def _next_update(timeline: Timeline, progress: Progress) -> int:
    for _ in timeline.walk_to_next_update():
        progress(timeline.step / timeline.length)
    return timeline.step
