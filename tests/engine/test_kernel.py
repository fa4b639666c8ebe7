"""What the kernel perceptron learns at its defaults, and its limit."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.generators import Generation
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline, trained
from tests.engine.cases import cloud

KERNEL = Settings(rule="kernel")


@pytest.mark.parametrize("shape", ["moons", "spiral", "circles"])
@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_learn_the_curved_shapes(shape, seed):
    noise = {"spiral": 0.04}.get(shape, 0.1)
    data, fresh = (Generation(shape, 200, noise, each).points() for each in (seed, 99))
    end = trained(Run(data, KERNEL)).snapshot()
    assert end.outcome == "converged"
    assert (end.kept.guesses(fresh.points) == fresh.labels).mean() > 0.95


@pytest.mark.parametrize("kernel", ["gaussian", "polynomial"])
def test_the_default_gamma_suits_any_units_and_can_be_typed(kernel):
    data, settings = cloud(60, 3, 2, noise=0.2), replace(KERNEL, kernel=kernel, epochs=5)
    end = trained(Run(data, settings)).snapshot()
    spread, length = data.points.var(axis=0).sum(), np.square(data.points).sum(axis=1).mean()
    assert end.kept.kernel.gamma == float(
        f"{3 / spread if kernel == 'gaussian' else 1 / length:.2g}"
    )
    typed = Run(data, replace(settings, gamma=end.kept.kernel.gamma))
    rescaled = [Run(replace(data, points=data.points * unit), settings) for unit in (1e-30, 1e30)]
    for run in (typed, *rescaled):
        assert trained(run).snapshot().alpha.tolist() == end.alpha.tolist()


@pytest.mark.parametrize(
    ("options", "peer"),
    [({}, rbf_kernel), ({"kernel": "polynomial", "degree": 4, "coef0": -0.5}, polynomial_kernel)],
)
def test_the_options_mean_what_they_do_in_scikit_learn(options, peer):
    data = cloud(40, 3, 2, noise=0.2)
    end = trained(Run(data, replace(KERNEL, gamma=0.7, epochs=3, **options))).snapshot()
    named = {name: value for name, value in options.items() if name != "kernel"}
    similar = peer(data.points, gamma=0.7, **named) + 1
    expected = similar @ (end.alpha * (2.0 * data.labels - 1))
    np.testing.assert_allclose(end.kept.scores(data.points)[:, 0], expected, atol=1e-9)


def test_past_10000_points_it_refuses_before_any_step():
    data = cloud(10_001, 2, 2)
    with pytest.raises(InputError, match=r"up to 10,000 .* 10,001"):
        Timeline(Run(data, KERNEL))
    most = data.with_rows(np.arange(10_000))
    assert len(trained(Run(most, replace(KERNEL, stop_after=50))).snapshot().alpha) == 10_000
