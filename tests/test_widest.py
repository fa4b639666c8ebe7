"""The hard-margin SVM that the verdict gives, against exact arithmetic and scikit-learn."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import SVC

from perceptron_gui.explain.why import explain
from perceptron_gui.learning.settings import Settings
from tests.engine.cases import AND, XOR, dataset


def solved(rows):
    """Gauss and Jordan's elimination on rows that end in their right side; None if singular."""
    for place in range(len(rows)):
        rows[place:] = sorted(rows[place:], key=lambda row: row[place] == 0)
        if not (pivot := rows[place])[place]:
            return None
        rows = [row if row is pivot else row - pivot * row[place] / pivot[place] for row in rows]
    return [row[-1] / row[place] for place, row in enumerate(rows)]


def exact_svm(points, labels, has_bias):
    """Try every few points as the support, until the conditions for the optimum hold."""
    x, t = np.vectorize(Fraction, [object])(points.tolist()), 2 * labels.astype(object) - 1
    for size in range(1, x.shape[1] + 2):
        for few in map(list, combinations(range(len(x)), size)):
            rows = [[*(x[few] @ x[i]), Fraction(has_bias), t[i]] for i in few]
            rows.append([*[Fraction(has_bias)] * size, Fraction(not has_bias), 0])
            if (found := solved([np.array(row) for row in rows])) and min(found[:-1] * t[few]) > 0:
                weights, bias = found[:-1] @ x[few], found[-1]
                if min(scores := t * (x @ weights + bias)) == 1:
                    return weights.astype(float), float(bias), np.flatnonzero(scores == 1).tolist()
    return None


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    "options", [{}, {"bias": False}, {"standardize": True, "bias_input": -1, "rule": "logistic"}]
)
def test_it_is_the_exact_answer_in_the_units_of_the_data(seed, options):
    rng, settings = np.random.default_rng(seed), Settings(**options)
    points = rng.integers(-9, 10, (8, 1 + seed % 3)).astype(float)
    scores = points @ rng.normal(size=points.shape[1])
    labels = (scores > np.mean(scores) * settings.bias).astype(int)
    points, labels = points[scores != 0] + 2000 * settings.bias * (seed % 2), labels[scores != 0]
    band = explain(dataset(points, labels, classes=2), settings).band
    weights, bias, support = exact_svm(points, labels, settings.bias)
    assert [*band.weights, band.bias] == pytest.approx([*weights, bias], rel=1e-9, abs=0)
    assert band.margin == pytest.approx(1 / np.linalg.norm(weights), rel=1e-10)
    assert band.support.tolist() == support


@pytest.mark.parametrize("seed", range(3))
def test_on_many_features_it_is_that_of_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels = np.arange(120) % 2
    points = rng.normal(size=(120, 20)) + 1.2 * labels[:, None]
    machine = SVC(kernel="linear", C=1e6, tol=1e-9).fit(points, labels)
    band = explain(dataset(points, labels), Settings()).band
    expected = [*machine.coef_[0], *machine.intercept_]
    assert [*band.weights, band.bias] == pytest.approx(expected, abs=1e-4)
    assert band.support.tolist() == sorted(machine.support_)


def test_under_the_lift_each_square_and_product_has_a_weight():
    x, y = XOR.points.T
    terms = np.column_stack([x, y, x * x, x * y, y * y])
    weights, bias, support = exact_svm(terms, XOR.labels, True)
    band = explain(XOR, Settings(lift="quadratic")).band
    assert [*band.weights, band.bias] == pytest.approx([*weights, bias])
    assert band.support.tolist() == support


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (XOR, {}),
        (AND, {"bias": False}),
        (dataset([[1], [2]], [1, 1], classes=2), {}),
        (dataset([[0, 0], [0, 1], [1, 0]], [0, 1, 2]), {}),
    ],
)
def test_there_is_none_without_two_classes_that_the_rule_separates(data, options):
    assert explain(data, Settings(**options)).band is None
