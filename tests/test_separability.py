"""The verdict against a linear program, a quadratic program and real runs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, nnls

from perceptron_gui.base.errors import Cancelled, InputError
from perceptron_gui.explain.why import explain
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import OPTIONS, Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from tests.engine.advising import offered
from tests.engine.cases import AND, XOR, cloud, dataset, grids

SMALL = st.tuples(st.integers(1, 3), st.integers(2, 4)).flatmap(lambda shape: grids(*shape))
GEOMETRIES = st.builds(
    Settings,
    rule=st.sampled_from(["auto", "kesler"]),
    bias=st.booleans(),
    standardize=st.booleans(),
    lift=st.sampled_from(list(OPTIONS["lift"].titles)),
)


def full_matrix(data, chosen):
    """Every vector a for which a·w must be positive."""
    inputs = InputSpace.fit(data, chosen).inputs(data.points)
    if chosen.weight_rows(len(data.classes)) == 1:
        return inputs * np.where(data.labels, 1, -1)[:, None]
    unit = np.eye(len(data.classes))
    return np.array(
        [
            np.kron(unit[label] - unit[rival], x)
            for x, label in zip(inputs, data.labels, strict=True)
            for rival in range(len(unit))
            if rival != label
        ]
    )


def feasible(data, chosen):
    vectors = full_matrix(data, replace(chosen, standardize=False))
    result = linprog(
        np.zeros(vectors.shape[1]), -vectors, -np.ones(len(vectors)), bounds=(None, None)
    )
    assert result.status in (0, 2)
    return result.status == 0


def assert_proved(data, chosen):
    verdict = explain(data, chosen)
    assert verdict.separable == feasible(data, chosen)
    if not verdict.separable:
        rows = verdict.witness
        assert rows.tolist() == sorted(set(rows.tolist()))
        assert not feasible(data.with_rows(rows), chosen)
        # Identical points are the better explanation, even if one alone lies on the origin.
        if len(rows) > 1 and "identical" not in verdict.sentence:
            assert all(feasible(data.with_rows(rows[rows != spare]), chosen) for spare in rows)
        return
    vectors = full_matrix(data, chosen)
    system = np.vstack([vectors.T, np.ones(len(vectors))])
    shares = nnls(system, np.eye(len(system))[-1])[0]
    assert verdict.margin == pytest.approx(np.linalg.norm(shares @ vectors) / shares.sum())
    assert verdict.radius == pytest.approx(np.linalg.norm(vectors, axis=1).max())
    assert verdict.mistake_bound == pytest.approx((verdict.radius / verdict.margin) ** 2)
    weights = InputSpace.fit(data, chosen).from_data_units(verdict.widest).ravel()
    assert (vectors @ weights).min() / np.linalg.norm(weights) == pytest.approx(verdict.margin)
    widest = Model(data.features, data.classes, chosen, (verdict.widest,))
    assert (widest.guesses(data.points) == data.labels).all()
    assert not len(verdict.witness)


@settings(max_examples=100)
@given(SMALL, GEOMETRIES)
def test_the_verdict_agrees_with_a_linear_program(data, chosen):
    assert_proved(data, chosen)


@pytest.mark.parametrize("shape", [(1500, 2, 2), (300, 12, 2), (15, 40, 2), (400, 2, 6)])
@pytest.mark.parametrize("noise", [0, 0.01])
def test_larger_problems(shape, noise):
    assert_proved(cloud(*shape, noise), Settings())


@settings(max_examples=100)
@given(
    SMALL,
    GEOMETRIES,
    st.sampled_from(list(OPTIONS["tie"].titles)),
    st.sampled_from(list(OPTIONS["order"].titles)),
)
def test_updates_never_exceed_the_bound(data, chosen, tie, order):
    chosen = replace(chosen, tie=tie, order=order, epochs=10**6)
    verdict = explain(data, chosen)
    assert verdict.bound_applies == verdict.separable
    if verdict.separable:
        line = trained(Run(data, chosen))
        assert line.converged
        assert line.updates <= verdict.mistake_bound * (1 + 1e-9)


@settings(max_examples=100)
@given(
    SMALL,
    st.sampled_from(
        [(1e-120, 0), (1e-9, 0), (1e9, 0), (1e120, 0), (0.1, 0), (0.1, 1000), (1, 1e9), (1e-6, 1)]
    ),
)
def test_units_and_offsets_do_not_change_the_answer(data, change):
    moved = replace(data, points=data.points * change[0] + change[1])
    assert explain(moved, Settings()).separable == feasible(data, Settings())


def test_and_has_the_textbook_bound():
    verdict = explain(AND, Settings())
    assert (verdict.margin, verdict.radius) == pytest.approx((17**-0.5, 3**0.5))
    assert verdict.widest == pytest.approx(np.array([[-3, 2, 2]]) / 17**0.5)
    assert "at most 51 updates" in verdict.sentence


@pytest.mark.parametrize(
    ("choice", "applies"),
    [
        ({"init": (0, 0, 0)}, True),
        ({"init": (0, 1, 0)}, False),
        ({"init": "random"}, False),
        ({"rule": "batch"}, False),
    ],
)
def test_the_bound_is_claimed_only_where_the_theorem_holds(choice, applies):
    verdict = explain(AND, Settings(**choice))
    assert verdict.bound_applies == ("at most" in verdict.sentence) == applies


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1e-130, 0), (1, 1e3), (1, 1e9)])
def test_awkward_units_are_offered_standardizing(unit, offset):
    data = replace(AND, points=AND.points * unit + offset)
    assert ("subtract" if offset else "Standardizing") in explain(data, Settings()).sentence
    assert offered(data, Settings())[0] == "standardize"
    assert explain(data, Settings(standardize=True)).mistake_bound == pytest.approx(9)


@pytest.mark.parametrize("unit", [1e-100, 1e-9, 1e9, 1e100])
def test_the_margin_in_extreme_units(unit):
    verdict = explain(replace(AND, points=AND.points * unit), Settings())
    assert verdict.margin == pytest.approx((9 + 8 / unit**2) ** -0.5, rel=1e-6, abs=0)


def test_a_narrow_gap_is_not_blamed_on_units():
    verdict = explain(dataset([[-1], [-1e-4], [1e-4], [1]], [0, 0, 1, 1]), Settings())
    assert verdict.mistake_bound > 1e7
    assert "size of the values" not in verdict.sentence


def test_a_bias_is_offered_only_where_it_helps():
    assert offered(AND, Settings(bias=False, init=(1, 2))) == ["bias"]
    assert "bias" not in offered(XOR, Settings(bias=False))


def test_xor_needs_all_four_points_and_a_curve():
    verdict = explain(XOR, Settings(keep="pocket"))
    assert verdict.witness.tolist() == [0, 1, 2, 3]
    assert offered(XOR, Settings(keep="pocket")) == ["quadratic", "kernel", "hidden"]
    assert explain(XOR, Settings(lift="quadratic")).separable


def test_a_network_is_told_the_truth_about_straight_lines():
    assert "need no hidden layer" in explain(AND, Settings(rule="network", bias=False)).sentence
    assert "units can bend it" in explain(XOR, Settings(rule="network")).sentence
    assert "cannot bend it" in explain(XOR, Settings(rule="network", hidden=1)).sentence


def test_identical_points_are_named_as_the_cause():
    verdict = explain(dataset([[5, 5], [0, 1], [0, 1], [-0.0, 1]], [0, 1, 1, 2]), Settings())
    assert verdict.witness.tolist() == [1, 3]
    assert "identical points are in different classes, c1 and c2" in verdict.sentence


def test_classes_that_separate_in_pairs_but_not_together():
    # Three bars in a pinwheel.
    turns = np.exp(2j * np.pi * np.arange(3) / 3)
    ends = np.outer(turns, [1 - 1.5j, 1 + 9j]).ravel()
    data = dataset(np.column_stack([ends.real, ends.imag]), [0, 0, 1, 1, 2, 2])
    assert all(feasible(data.with_rows(data.labels != out), Settings()) for out in range(3))
    assert_proved(data, Settings())
    verdict = explain(data, Settings())
    assert verdict.separable is False
    assert verdict.sentence.startswith("No straight lines can keep the classes apart.")


def test_an_outlier_hides_nothing():
    assert explain(dataset([[1], [2], [3], [1e30]], [0, 1, 1, 1]), Settings()).separable
    assert explain(dataset([[1], [2], [3], [1e30]], [0, 1, 0, 0]), Settings()).separable is False


@pytest.mark.parametrize("points", [[1e15, 1e15 + 1], [-1, 1, 1 + 1e-13, 3]])
def test_a_gap_within_rounding_is_too_close_to_call(points):
    labels = np.arange(len(points)) >= len(points) // 2
    verdict = explain(dataset(np.array(points)[:, None], labels), Settings())
    assert verdict.separable is None
    assert "too close to call" in verdict.sentence


def test_too_many_weights_are_declined():
    verdict = explain(dataset(np.eye(40), np.arange(40)), Settings())
    assert verdict.separable is None
    assert "too large" in verdict.sentence


def test_progress_rises_and_can_cancel():
    def cancel(share):
        raise Cancelled

    shares = []
    explain(AND, Settings(), shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] == 1
    with pytest.raises(Cancelled):
        explain(AND, Settings(), cancel)


def test_no_points_are_refused():
    with pytest.raises(InputError, match="no points"):
        explain(AND.with_rows(np.arange(0)), Settings())
