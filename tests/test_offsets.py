"""Values far from 0: the verdict against exact arithmetic, and the shift against real runs."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_gui.document.edits import shift_points
from perceptron_gui.document.project import new_project
from perceptron_gui.explain.why import explain
from perceptron_gui.learning.settings import OPTIONS, Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from tests.engine.advising import offered, offers
from tests.engine.cases import AND, cloud, dataset, grids
from tests.oracle import exact

QUADRATIC = Settings(lift="quadratic")
LIFTS = st.sampled_from(list(OPTIONS["lift"].titles))
TYPED = ["0", "2000", "-1999.9", "20240101", "20240101.1", "1700000000", "1700000000123.4"]
TOO_LONG = ["1700000000123456", "1700000000.1234567", "1e15"]


def moved(data, starts, step="1"):
    """What a file of start + step × value would be read as."""
    points = [
        [
            float(Decimal(start) + Decimal(step) * int(x))
            for x, start in zip(row, starts, strict=False)
        ]
        for row in data.points
    ]
    return replace(data, points=np.array(points))


@st.composite
def far_grids(draw, starts):
    data = draw(grids(draw(st.integers(1, 3)), draw(st.integers(2, 3))))
    chosen = draw(st.lists(st.sampled_from(starts), min_size=3, max_size=3))
    return data, moved(data, chosen, draw(st.sampled_from(["1", "0.1", "1000"])))


def exactly_separable(data, chosen):
    """Whether no mean of Kesler's vectors is 0, by the simplex method in fractions."""
    vectors, classes = [], range(len(data.classes))
    for point, label in zip(data.points, data.labels.tolist(), strict=True):
        x = [exact(value) for value in point]
        if chosen.lift == "quadratic":
            x += [a * b for a, b in combinations_with_replacement(x, 2)]
        x.append(Fraction(chosen.bias))
        vectors += [
            [value * ((place == label) - (place == rival)) for place in classes[1:] for value in x]
            for rival in classes
            if rival != label
        ]
    rows = [[*row, 0] for row in zip(*vectors, strict=True)]
    table = np.array([*rows, [Fraction(1)] * (len(vectors) + 1)], object)
    cost, basis = table.sum(axis=0), list(range(len(vectors), len(vectors) + len(table)))
    while len(gains := np.flatnonzero(cost[:-1] > 0)):
        column = table[:, gains[0]].copy()
        row = min(np.flatnonzero(column > 0), key=lambda i: (table[i, -1] / column[i], basis[i]))
        pivot = table[row] / column[row]
        table, cost = table - np.outer(column, pivot), cost - cost[gains[0]] * pivot
        table[row], basis[row] = pivot, gains[0]
    return cost[-1] > 0


def assert_never_wrong(data, chosen):
    verdict = explain(data, chosen)
    if verdict.separable is not None:
        evidence = data if verdict.separable else data.with_rows(verdict.witness)
        assert exactly_separable(evidence, chosen) == verdict.separable
    return verdict


def ring(year=2000, unit=1):
    turns = np.exp(2j * np.pi * np.arange(12) / 12)
    places = np.concatenate([turns, 3 * turns]).round(1)
    points = np.column_stack([(places.real * unit + year).round(1), places.imag])
    return replace(dataset(points, [0] * 12 + [1] * 12), features=("year", "height"))


def converges(data, chosen):
    return trained(Run(data, replace(chosen, epochs=1000))).converged


@pytest.mark.parametrize("start", TYPED[3:])
@pytest.mark.parametrize("labels", [[0, 1, 0], [0, 1, 2, 0]])
@pytest.mark.parametrize("standardize", [False, True])
def test_a_parabola_separates_days_in_a_row(start, labels, standardize):
    data = moved(dataset(np.arange(len(labels))[:, None], labels), [start])
    verdict = explain(data, replace(QUADRATIC, standardize=standardize))
    assert verdict.separable
    assert "To bring them near 0" in verdict.sentence
    assert "converges" not in verdict.sentence


@settings(max_examples=150)
@given(far_grids(TYPED), LIFTS, st.booleans())
def test_a_shift_does_not_change_the_answer(pair, lift, standardize):
    chosen = Settings(lift=lift, standardize=standardize)
    assert assert_never_wrong(pair[1], chosen).separable == exactly_separable(pair[0], chosen)


@settings(max_examples=150)
@given(far_grids(TYPED + TOO_LONG), LIFTS, st.booleans())
def test_no_answer_is_false(pair, lift, bias):
    assert_never_wrong(pair[1], Settings(lift=lift, bias=bias))


@pytest.mark.parametrize("start", TYPED + TOO_LONG)
def test_touching_points_never_come_apart(start):
    data = dataset([[0, 0], [1, 3], [3, 9], [3, 0]], [0, 1, 0, 0])
    verdict = explain(moved(data, [start, "0"], "0.1"), Settings())
    assert verdict.separable is False if start in TYPED else not verdict.separable


@pytest.mark.parametrize("start", ["20240101", "100000000", "100000000.12345678"])
def test_nearly_parallel_points_are_no_proof_without_a_bias(start):
    data = moved(dataset([[0, 1], [1, 2]], [0, 1]), [start, start])
    assert explain(data, Settings(bias=False)).separable is not False


def test_dates_beside_unset_ones_are_no_proof():
    days = [[0], [1], [2], [3], [20240101], [20240102], [20240103]]
    assert explain(dataset(days, [0, 0, 0, 0, 0, 1, 0]), QUADRATIC).separable is not False


def test_a_wide_overlap_far_away_is_still_proved_without_a_bias():
    data = cloud(600, 50, 2, noise=0.3)
    far = replace(data, points=(data.points + 20240101).round(2))
    assert explain(far, Settings(bias=False)).separable is False


@pytest.mark.parametrize("features", [2, 50])
def test_overlap_is_proved_though_one_feature_is_computed_from_another(features):
    data = cloud(600, features, 2, noise=0.3)
    points = np.column_stack([data.points, data.points[:, 0] * 1.8 + 273.15])
    assert explain(dataset(points, data.labels), Settings()).separable is False


@pytest.mark.parametrize("standardize", [False, True])
def test_years_stall_a_ring_until_they_are_shifted(standardize):
    chosen = replace(QUADRATIC, standardize=standardize)
    verdict = explain(ring(), chosen)
    best = offers(ring(), chosen)[0]
    assert (best.remedy.names, best.remedy.shifts) == (("shift",), (2000, 0))
    assert verdict.sentence.endswith("subtract 2000 from year.")
    shifted = best.project.data
    assert converges(shifted, chosen)
    assert not converges(ring(), chosen)
    assert offered(shifted, chosen) == []


def test_timestamps_far_apart_need_standardizing_after_the_shift():
    data = ring(1_700_000_000, unit=3600)
    verdict = explain(data, QUADRATIC)
    assert verdict.sentence.endswith("subtract 1700000000 from year, then standardize.")
    shifted = shift_points(new_project(data), (1_700_000_000, 0)).project.data
    assert offered(data, QUADRATIC)[0] == "shift+standardize"
    assert converges(shifted, replace(QUADRATIC, standardize=True))


def test_a_shift_is_not_offered_where_it_does_not_help():
    narrow = dataset([[-1, 2], [-1e-4, 2], [1e-4, 2], [1, 2]], [0, 0, 1, 1])
    assert "subtract" not in explain(narrow, Settings()).sentence
    wide = moved(AND, ["1e10", "1e10"], "1e9")
    assert offered(wide, Settings()) == ["standardize"]


def test_convergence_is_not_promised_far_from_0_without_a_bias():
    data = moved(dataset([[0, 1], [1, 0]], [0, 1]), ["20240101"] * 2)
    verdict = explain(data, Settings(bias=False))
    assert verdict.separable
    assert "may never find it" in verdict.sentence


def test_a_long_list_of_shifts_is_cut_short():
    verdict = explain(dataset(np.eye(5) - 500, [0, 1, 0, 1, 0]), Settings())
    assert verdict.sentence.endswith("add 500 to x1, add 500 to x2 and shift 3 more.")


def test_shifting_leaves_typed_decimals_clean_in_both_files():
    data = dataset([[7, 20240101.1, -499.9], [8, np.nan, -500.3]], [0, 1])
    test = dataset([[9, 20240103.7, 0.1]], [1])
    project = replace(
        new_project(data, Settings(init=(1, 2, 3))), used=(1, 2), axes=(1, 2), test_file=test
    )
    shifted = shift_points(project, (20240101, -500)).project
    np.testing.assert_array_equal(shifted.data.points, [[7, 0.1, 0.1], [8, np.nan, -0.3]])
    assert shifted.test_file.points.tolist() == [[9, 2.7, 500.1]]
    names = ("x1", "(x2 − 20240101)", "(x3 + 500)")
    assert shifted.data.features == shifted.test_file.features == names
    assert shifted.settings.init == "zeros"


def test_a_shifted_feature_does_not_take_the_name_of_another():
    project = new_project(replace(AND, features=("a", "(a − 5)")))
    assert len(set(shift_points(project, (5, 0)).project.data.features)) == 2
