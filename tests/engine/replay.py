"""Single stepping, and other ways through a run that must give the same bits."""

from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import strategies as st

from perceptron_gui.learning.setups import base
from perceptron_gui.runs import checkpoints
from perceptron_gui.runs.timeline import END, Timeline
from tests.oracle import entry_for


def bits(line):
    """All that can be seen at the cursor."""
    seen, numbers_of = line.snapshot(), entry_for(line.settings.rule).model.numbers_of
    parts = (
        *(seen.step, seen.updates, seen.converged, seen.outcome, seen.kept_wrong, seen.wrong_rows),
        *(model and numbers_of(model) for model in (seen.model, seen.kept, seen.previous)),
        *(seen.alpha, seen.history.first(seen.epochs_done)),
        seen.last_step and astuple(seen.last_step),
    )
    return frozen(parts)


def frozen(part):
    if isinstance(part, tuple):
        return [*map(frozen, part)]
    return part.tobytes() if isinstance(part, np.ndarray) else part


def single_steps(run):
    """The bits at the start and after each step, and the record of each step."""
    line, steps = Timeline(run), []
    moments = [bits(line)]
    while line.step < line.length:
        line.seek(line.step + 1)
        if line.step < len(moments):  # The step would have overflowed, so the run ends here.
            return [*moments[:-1], bits(line)], steps
        moments.append(bits(line))
        steps.append(line.last_step())
    return moments, steps


def cramped(run, work):
    """A timeline with tiny chunks, whose checkpoints are thinned again and again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(base, "_WORK_PER_CHUNK", work)
        patch.setattr(checkpoints, "_MOST", 4)
        patch.setattr(checkpoints, "_FIRST_SPACING_SECONDS", 1e-5)
        return Timeline(run)


_MOVE = st.integers(-2, 60) | st.sampled_from([END, "next", "previous", "update", "scout", "leave"])
WALKS = st.tuples(st.sampled_from([1, 150, 600, 10**6]), st.lists(_MOVE, min_size=4, max_size=12))


def assert_walk_matches(run, walk, moments, steps, prepare=lambda line: line):
    work, moves = walk
    line, last = prepare(cramped(run, work)), len(steps)
    missteps = [step.number for step in steps if step.mistakes]
    updates = [step.number for step in steps if step.updated]
    for move in moves:
        expected = here = line.step
        if move == "next":
            list(line.walk_to_next_mistake())
            expected = min((step for step in missteps if step > here), default=last)
        elif move == "previous":
            list(line.walk_to_previous_mistake())
            expected = max((step for step in missteps if step < here), default=0)
        elif move == "update":
            list(line.walk_to_next_update())
            expected = min((step for step in updates if step > here), default=last)
        elif move == "scout":
            line.look_for_the_end()
        elif move == "leave":
            next(line.walk(END), None)
            expected = line.step
        else:
            line.seek(move)
            expected = min(max(move, 0), last)
        assert bits(line) == moments[expected]
