"""The shortcuts for large sets change no weight and no count. Here they are taken on small ones."""

import numpy as np
import pytest

from perceptron_gui.learning import evaluation
from perceptron_gui.learning.models import linear_learner
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs import timeline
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


def assert_counted_rightly_from_anywhere(run):
    expected, chance = wrong_by_epoch(run), np.random.default_rng(0)
    line = Timeline(run)
    line.scout()
    for step in [*chance.integers(0, line.length, 30).tolist(), END]:
        line.seek(step)
        if chance.random() < 0.3 or step == END:
            snapshot = line.snapshot()
            assert snapshot.history.wrong.tolist() == expected[: snapshot.history.epochs]
            guesses = snapshot.model.guesses(run.data.points)
            assert np.array_equal(snapshot.wrong_rows, np.flatnonzero(guesses != run.data.labels))
    assert snapshot.history.epochs == len(expected)


@pytest.mark.parametrize("order", ["file", "shuffle"])
def test_wrong_points_counted_an_epoch_late(monkeypatch, order):
    monkeypatch.setattr(linear_learner, "FEWEST_LATE", 1)
    monkeypatch.setattr(timeline, "_WORK_PER_CHUNK", 5000)
    run = Run(on_a_grid(300, 20, 2), Settings(order=order, epochs=12))
    assert Timeline(run)._scratch.late
    assert_counted_rightly_from_anywhere(run)


@pytest.mark.parametrize("classes", [2, 5])
def test_wrong_points_counted_in_parts(monkeypatch, classes):
    monkeypatch.setattr(timeline, "_WORK_PER_CHUNK", 200)
    run = Run(on_a_grid(600, 3, classes), Settings(epochs=4))
    assert Timeline(run)._judges_in_parts
    assert_counted_rightly_from_anywhere(run)


@pytest.mark.parametrize(
    ("classes", "options"),
    [(2, {}), (2, {"tie": "negative", "threshold": 0.4}), (4, {}), (3, {"rule": "online"})],
)
@pytest.mark.parametrize("make", [cloud, on_a_grid])
def test_a_pocket_that_counts_by_boxes(monkeypatch, make, classes, options):
    run, pockets = Run(make(12_000, 2, classes), Settings(keep="pocket", epochs=1, **options)), []
    for fewest in (END, 1):
        monkeypatch.setattr(linear_learner, "FEWEST_BOXED", fewest)
        line = Timeline(run)
        assert bool(line._scratch.boxes) == (fewest == 1)
        line.seek(END)
        pockets.append((line.model().matrix.tolist(), line.snapshot().pocket_records.tolist()))
    assert pockets[0] == pockets[1]


def test_folds_dealt_in_parts(monkeypatch):
    labels = cloud(5000, 2, 7).labels
    whole = evaluation.fold_numbers(labels, 5, 3, 1)
    monkeypatch.setattr(evaluation, "_SORTED_AT_ONCE", 300)
    assert np.array_equal(evaluation.fold_numbers(labels, 5, 3, 1), whole)
