from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare

from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline
from tests.engine.cases import dataset
from tests.oracle import epoch_order


def visits(count, **settings):
    """Each epoch's order, for points that are all the same and so never separate."""
    line = Timeline(Run(dataset(np.ones((count, 1)), np.arange(count) % 2), Settings(**settings)))
    points = []
    while line.step < line.length:
        line.seek(line.step + 1)
        points.append(line.last_step().visit.point)
    return np.reshape(points, (-1, count)).tolist()


@pytest.mark.parametrize("count", [2, 17, 300])
def test_each_epoch_visits_every_point_once(count):
    settings = {"epochs": 3, "seed": 2**31 - 1}
    orders = visits(count, **settings)
    assert [sorted(order) for order in orders] == [list(range(count))] * 3
    assert orders == [epoch_order(count, Settings(**settings), epoch) for epoch in range(3)]


def test_a_seed_pins_the_order():
    assert visits(8, epochs=2, seed=7) == [[3, 0, 1, 6, 7, 5, 4, 2], [0, 4, 5, 6, 2, 1, 7, 3]]


def test_shuffling_once_repeats_the_first_epoch():
    assert visits(8, epochs=3, order="shuffle-once") == visits(8, epochs=1) * 3


@pytest.mark.parametrize(("seeds", "epochs"), [(1, 1200), (600, 1)])
def test_all_orders_are_equally_likely(seeds, epochs):
    counts = Counter(
        tuple(order) for seed in range(seeds) for order in visits(4, seed=seed, epochs=epochs)
    )
    assert len(counts) == 24
    assert chisquare(list(counts.values())).pvalue > 0.001


def picks(**settings):
    """Rows 0, 2, 3, 5 and 6 are wrong whatever the weights, which they cannot move."""
    data = dataset(np.zeros((7, 1)), [0, 1, 0, 0, 1, 0, 0])
    line = Timeline(Run(data, Settings(order="random-mistake", bias=False, **settings)))
    return [step.visit.point for step in line.steps(1, END)]


@pytest.mark.parametrize(("seeds", "epochs"), [(1, 2000), (500, 2)])
def test_all_mistakes_are_equally_likely_whichever_came_before(seeds, epochs):
    drawn = [point for seed in range(seeds) for point in picks(seed=seed, epochs=epochs)]
    pairs = Counter(zip(drawn[::2], drawn[1::2], strict=True))
    assert set(pairs) == set(product([0, 2, 3, 5, 6], repeat=2))
    assert chisquare(list(pairs.values())).pvalue > 0.001
    assert chisquare(list(Counter(drawn).values())).pvalue > 0.001
