"""However a step is reached, it has the bits that single stepping gives."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_gui.base.errors import Cancelled
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline, trained
from tests.engine.cases import AND, XOR, cloud, dataset, runs
from tests.engine.replay import bits, cramped, single_steps

pytestmark = pytest.mark.usefixtures("plain")


@pytest.mark.parametrize(("features", "classes"), [(2, 2), (2, 3), (30, 2)])
@pytest.mark.parametrize("order", ["file", "shuffle"])
def test_long_strides_match_single_stepping(features, classes, order):
    run = Run(cloud(150, features, classes, noise=0.1), Settings(order=order, epochs=4))
    moments, _ = single_steps(run)
    for line in (Timeline(run), cramped(run, 2000)):
        for step in np.random.default_rng(1).integers(0, len(moments), 60).tolist():
            line.seek(step)
            assert bits(line) == moments[step]


@settings(max_examples=60)
@given(runs(), st.integers(0, 60))
def test_extending_is_the_same_as_a_higher_limit_from_the_start(run, step):
    longer = replace(run, settings=replace(run.settings, epochs=run.settings.epochs + 3))
    line = cramped(run, 150)
    line.seek(END)
    line.seek(step)
    line.extend(longer)
    line.seek(END)
    assert bits(line) == bits(trained(longer))


def test_scouting_finds_the_end_without_giving_the_history_away():
    line = Timeline(Run(AND, Settings(order="file")))
    assert line.length == 400
    line.look_for_the_end()
    assert (line.step, line.length, line.snapshot().history.epochs) == (0, 24, 0)


def test_a_snapshot_never_changes():
    line = Timeline(Run(XOR, Settings(keep="pocket")))
    line.seek(9)
    seen = line.snapshot()
    arrays = (
        seen.model.matrix,
        seen.kept.matrix,
        seen.previous.matrix,
        seen.wrong_rows,
        *seen.history,
    )
    copies = [array.copy() for array in arrays]
    for step in (END, 2):
        line.seek(step)
        line.snapshot()
    assert all(np.array_equal(now, then) for now, then in zip(arrays, copies, strict=True))


def test_a_step_shows_the_arithmetic_of_its_update():
    line = Timeline(Run(AND, Settings(order="file")))
    line.seek(4)
    step = line.last_step()
    visit = step.visit
    assert (step.epoch, step.place, visit.point, visit.truth, visit.guess) == (1, 4, 3, 1, 0)
    assert visit.scores == pytest.approx([-0.2])
    assert step.after == pytest.approx(step.before + 0.2 * visit.inputs)


def test_seeking_back_replays_only_from_a_nearby_checkpoint():
    line = Timeline(Run(XOR, Settings(epochs=5000)))
    chunks = len(list(line.walk(END)))
    assert chunks > 10
    assert len(list(line.walk(line.step - 1))) <= 2


def test_a_cancelled_run_can_carry_on():
    def cancel(share):
        raise Cancelled

    run = Run(XOR, Settings())
    line = cramped(run, 600)
    with pytest.raises(Cancelled):
        line.seek(END, cancel)
    assert 0 < line.step < line.length
    line.seek(END)
    assert bits(line) == bits(trained(run))


def test_no_points_make_a_run_of_no_steps():
    data = dataset([[0, 1]], [1]).with_rows(np.arange(0))
    line = Timeline(Run(data, Settings(standardize=True, keep="pocket")))
    line.seek(END)
    assert line.snapshot().finished
    assert line.step == 0
