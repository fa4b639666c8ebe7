"""Whatever the rate and the units, a run is refused, or ends with finite numbers."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from perceptron_gui.base.errors import InputError
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from tests.engine.cases import AND, dataset, runs

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def rescaled(run, unit, **options):
    data = replace(run.data, points=run.data.points * unit)
    return replace(run, data=data, settings=replace(run.settings, **options))


def ending(run):
    try:
        return trained(run).snapshot()
    except InputError:
        assume(False)


@pytest.mark.parametrize("rule", ["adaline", "batch-adaline", "network"])
def test_the_safe_rate_never_diverges(rule):
    diverged = []

    @settings(max_examples=300)
    @given(runs(rule), st.sampled_from([1, 30, 1e4]), st.sampled_from([1, 3, 100, 1e4]))
    def check(run, unit, rate):
        relu = {"activation": "relu"} if rule == "network" else {}
        run = rescaled(run, unit, rate=rate, epochs=200, stop_after=None, keep="last", **relu)
        if divergence := ending(run).divergence:
            diverged.append(run)
            assert divergence.safe_rate < rate
            again = rescaled(run, 1, rate=divergence.safe_rate, epochs=2000)
            assert trained(again).outcome == "finished"

    check()
    assert len(diverged) > 5


def all_finite(part):
    if isinstance(part, tuple | list):
        return all(map(all_finite, part))
    return part is None or np.isfinite(part).all()


@pytest.mark.parametrize(
    "rule", ["adaline", "batch-adaline", "logistic", "batch-logistic", "kernel", "network"]
)
def test_extreme_values_are_refused_or_stay_finite(rule):
    powers = st.sampled_from([0, 0, 3, 8, 20, 60, 139, -8, -60, -139]).map(lambda n: 10.0**n)

    @settings(max_examples=120)
    @given(runs(rule), powers, powers)
    def check(run, unit, size):
        options = {"gamma": size if size != 1 else None} if rule == "kernel" else {"rate": size}
        end = ending(rescaled(run, unit, **options))
        assert all_finite([end.history.losses, end.last_step and astuple(end.last_step)])
        for model in (end.model, end.kept):
            assert all_finite([*model.numbers().values(), model.scores(end.run.data.points)])
            assert not model.has_probabilities or all_finite(
                model.probabilities(end.run.data.points)
            )

    check()


@pytest.mark.parametrize("rule", ["adaline", "batch-adaline"])
def test_a_diverged_run_gives_no_model(rule):
    line = trained(Run(AND, Settings(rule=rule, rate=3, keep="pocket")))
    for ask in (line.model, line.snapshot().exported):
        with pytest.raises(InputError, match="diverged"):
            ask()


@pytest.mark.parametrize("rule", ["logistic", "network"])
def test_bounded_errors_do_not_count_as_divergence(rule):
    data = dataset([[1e3], [2e3], [3e3]], [0, 1, 0])
    assert trained(Run(data, Settings(rule=rule, rate=10, init="random"))).outcome == "finished"


@pytest.mark.parametrize(("share", "outcome"), [(0.995, "finished"), (1.005, "diverged")])
def test_batch_adaline_diverges_just_past_the_rate_that_theory_gives(share, outcome):
    data = dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    inputs = np.column_stack([np.ones(4), data.points])
    critical = 2 / np.linalg.eigvalsh(inputs.T @ inputs / 4).max()
    run = Run(data, Settings(rule="batch-adaline", rate=share * critical))
    assert trained(run).outcome == outcome
