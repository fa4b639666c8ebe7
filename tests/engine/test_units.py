"""Very small and very large numbers give the right run or a refusal."""

from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from tests.engine.cases import AND, cloud


def scaled(data, unit, offset=0.0):
    return replace(data, points=data.points * unit + offset)


@pytest.mark.parametrize("unit", [1e-135, 1e-44, 1e-19, 1e-9, 1e9, 1e37, 1e39, 1e135])
@pytest.mark.parametrize(("rule", "classes"), [("online", 2), ("batch", 2), ("kesler", 3)])
@pytest.mark.parametrize("choice", [{"bias": False}, {"standardize": True}])
def test_units_do_not_change_a_run_that_is_free_of_them(unit, rule, classes, choice):
    data, settings = cloud(60, 2, classes), Settings(rule=rule, epochs=8, **choice)
    data = replace(data, points=data.points.round(1))
    plain, other = (trained(Run(scaled(data, each), settings)).snapshot() for each in (1, unit))
    assert np.array_equal(other.history[:3], plain.history[:3])
    assert (other.model.guesses(data.points * unit) == plain.model.guesses(data.points)).all()


@pytest.mark.parametrize("rate", [1e-200, 1e-13, 0.7, 1e200])
def test_the_rate_only_scales_a_run_from_zero(rate):
    end = trained(Run(AND, Settings(order="file", rate=rate))).snapshot()
    assert end.updates == 11
    assert end.model.matrix / rate == pytest.approx(np.array([[-6, 4, 2]]))


def test_standardizing_undoes_a_large_offset():
    data, settings = cloud(80, 2, 2), Settings(standardize=True, epochs=5)
    near, far = (trained(Run(scaled(data, 1, each), settings)).snapshot() for each in (0, 1e7))
    assert np.array_equal(far.history[:3], near.history[:3])


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (Run(scaled(AND, 1e308), Settings()), "x1 are too large"),
        (Run(scaled(AND, -1e308), Settings(standardize=True)), "x1 are too large"),
        (Run(scaled(AND, 1e100), Settings(lift="quadratic")), "x1² are too large"),
        (Run(scaled(AND, 1e-300), Settings()), "x1 are too small"),
        (Run(scaled(AND, 1e-100), Settings(lift="quadratic")), "x1² are too small"),
        (Run(AND, Settings(rate=1e308)), "overflow"),
        (Run(AND, Settings(init=(1e308, 1e308, 0))), "overflow"),
        (Run(scaled(AND, 1e100), Settings(init=(0, 1e300, -1e300), standardize=True)), "overflow"),
        (Run(AND, Settings(), scaled(AND, 1e200)), "overflow"),
        (Run(AND, Settings(lift="quadratic", standardize=True), scaled(AND, 1e200)), "overflow"),
        (Run(scaled(AND, 1e-130), Settings(rate=1e200, standardize=True)), "overflow"),
        (Run(scaled(AND, 1e130), Settings(rate=1e-200, standardize=True)), "rate is too small"),
        (Run(AND, Settings(rate=5e-324)), "rate is too small"),
        (Run(scaled(AND, [1, np.nan]), Settings()), "x2 are missing"),
        (Run(AND, Settings(), scaled(AND, np.nan)), "missing"),
    ],
)
def test_numbers_out_of_range_are_refused(run, cause):
    with pytest.raises(InputError, match=cause):
        trained(run)


@pytest.mark.parametrize(("value", "cause"), [(1e308, "too large"), (np.nan, "missing")])
def test_a_point_that_cannot_be_scored_is_refused(value, cause):
    model = trained(Run(AND, Settings(rate=10))).model()
    with pytest.raises(InputError, match=cause):
        model.guesses(np.array([[value, value]]))
