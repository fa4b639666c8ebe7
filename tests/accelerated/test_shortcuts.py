"""The shortcuts for large sets change no weight and no count. Here they are taken on small ones."""

import numpy as np
import pytest

from perceptron_gui.learning import trainer
from perceptron_gui.learning.accelerated import boxes, late
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups import base
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline
from tests.engine.cases import cloud, dataset


def on_a_grid(count, features, classes):
    """Whole numbers, so that many scores tie."""
    data = cloud(count, features, classes, noise=0.1)
    return dataset(np.round(2 * data.points), data.labels, classes)


def wrong_by_epoch(run):
    line, counts = Timeline(run, history=False), []
    for epoch in range(1, run.settings.epochs + 1):
        line.seek(epoch * line.epoch_steps)
        counts.append(int((line.moving_model().guesses(run.data.points) != run.data.labels).sum()))
    return counts


def assert_counted_rightly_from_anywhere(line):
    run = line.run
    expected, chance = wrong_by_epoch(run), np.random.default_rng(0)
    line.look_for_the_end()
    for step in [*chance.integers(0, line.length, 30).tolist(), END]:
        line.seek(step)
        if chance.random() < 0.3 or step == END:
            snapshot = line.snapshot()
            assert snapshot.history.wrong.tolist() == expected[: snapshot.history.epochs]
            guesses = snapshot.model.guesses(run.data.points)
            assert np.array_equal(snapshot.wrong_rows, np.flatnonzero(guesses != run.data.labels))
    assert snapshot.history.epochs == len(expected)


@pytest.mark.parametrize("order", ["file", "shuffle"])
def test_wrong_points_counted_an_epoch_late(monkeypatch, compile_all, order):
    monkeypatch.setattr(late, "FEWEST_POINTS", 1)
    monkeypatch.setattr(base, "_WORK_PER_CHUNK", 5000)
    monkeypatch.setattr(trainer, "_ALWAYS_PLAIN", 0.005)  # Short moves interrupt the count.
    run = Run(on_a_grid(300, 20, 2), Settings(order=order, epochs=12))
    line = compile_all(Timeline(run))
    assert isinstance(line._trainer._accelerator._loop, late.LateLoop)
    assert_counted_rightly_from_anywhere(line)


@pytest.mark.parametrize("classes", [2, 5])
def test_wrong_points_counted_in_parts(monkeypatch, compile_all, classes):
    monkeypatch.setattr(base, "_WORK_PER_CHUNK", 200)
    run = Run(on_a_grid(600, 3, classes), Settings(epochs=4))
    line = compile_all(Timeline(run))
    assert line._records_outside
    assert_counted_rightly_from_anywhere(line)


@pytest.mark.parametrize(
    ("classes", "options"),
    [(2, {}), (2, {"tie": "negative", "threshold": 0.4}), (4, {}), (3, {"rule": "online"})],
)
@pytest.mark.parametrize("make", [cloud, on_a_grid])
def test_a_pocket_that_counts_by_boxes(monkeypatch, compile_all, make, classes, options):
    run, pockets = Run(make(12_000, 2, classes), Settings(keep="pocket", epochs=1, **options)), []
    for fewest in (END, 1):
        monkeypatch.setattr(boxes, "FEWEST_BOXED", fewest)
        line = compile_all(Timeline(run))
        counter = line._trainer._accelerator._loop.training
        assert isinstance(counter, boxes.BoxCounter) == (fewest == 1)
        line.seek(END)
        pockets.append((line.model().matrix.tolist(), line.snapshot().pocket_records.tolist()))
    assert pockets[0] == pockets[1]


@pytest.mark.parametrize(("features", "classes"), [(2, 2), (2, 5), (20, 2), (9, 3)])
@pytest.mark.parametrize("make", [cloud, on_a_grid])
def test_more_points_than_are_counted_at_once(compile_all, make, features, classes):
    run = Run(make(1100, features, classes), Settings(epochs=2))
    assert_counted_rightly_from_anywhere(compile_all(Timeline(run)))


def test_a_score_whose_sign_single_precision_would_flip(compile_all):
    data = dataset([[1 + 5e-8, 1], [1, 2], [3, 1]], [1, 0, 1])
    line = compile_all(Timeline(Run(data, Settings(order="file", init=(0, 1, -1 - 2e-8)))))
    line.seek(END)
    assert (line.updates, line.snapshot().history.wrong.tolist()) == (0, [0])
