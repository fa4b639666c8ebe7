"""The engine against exact arithmetic and against scikit-learn."""

import warnings
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from sklearn import linear_model
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from perceptron_gui.learning.model import Outcome
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import OPTIONS, Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from tests.engine.cases import AND, cloud, dataset, runs
from tests.engine.replay import WALKS, assert_walk_matches, single_steps
from tests.oracle import Oracle, entry_for

pytestmark = pytest.mark.usefixtures("plain")


def assert_exact(run):
    oracle = Oracle(run.data, run.settings, run.test, run.rows)
    got, expected = trained(run).snapshot(), oracle.run()
    assert np.transpose(got.history[:3]).tolist() == expected.history
    assert (got.step, got.updates) == (expected.steps, expected.updates)
    assert (got.converged, got.outcome) == (expected.converged, expected.ending)
    assert got.wrong_rows.tolist() == expected.wrong_rows
    assert got.kept_wrong == len(expected.kept_wrong_rows)
    assert (None if got.alpha is None else got.alpha.tolist()) == expected.alpha
    assert_close(oracle, got.history.losses, expected.losses)
    assert_close(oracle, got.history.test_losses, expected.test_losses)
    for model, weights, wrong_rows in (
        (got.model, expected.weights, expected.wrong_rows),
        (got.kept, expected.kept, expected.kept_wrong_rows),
    ):
        assert_close(oracle, oracle.model.numbers_of(model), weights)
        if not run.data.targets:
            missed = model.guesses(run.data.points) != run.data.labels
            assert np.flatnonzero(missed).tolist() == wrong_rows
    return oracle, expected


def assert_close(oracle, got, expected):
    """An exact rule has no absolute tolerance, so what is 0 on paper must be exactly 0."""
    expected = np.array(expected, float)
    np.testing.assert_allclose(got, expected, rtol=1e-9, atol=oracle.entry.tolerance)


def assert_steps_record_what_happened(steps, oracle, expected):
    for step, worked in zip(steps, expected.trace, strict=True):
        visit = step.visit
        assert (step.mistakes, step.updated) == (worked.mistakes, worked.updated)
        assert (visit and visit.point) == worked.point
        rounding = 1e-12 * np.maximum(abs(step.before), abs(step.change))
        assert (abs(step.before + step.change - step.after) <= rounding).all()
        if visit:
            assert_close(oracle, visit.scores, worked.scores)
            assert_close(oracle, visit.gains, worked.gains)
            assert visit.guess == oracle.model.guess(worked.scores)
            if not (oracle.entry.row_a_class or oracle.model.is_numeric):
                assert list(visit.outputs) == [*map(oracle.model.output, worked.scores)]
    assert all(np.array_equal(one.after, two.before) for one, two in pairwise(steps))


@pytest.mark.parametrize(
    ("rule", "targets"),
    [(rule, 0) for rule in RULES] + [(rule, 2) for rule in RULES if RULES[rule].predicts_numbers],
)
def test_every_listed_rule_agrees_with_its_oracle_and_replays(rule, targets):
    entry_for(rule)

    @settings(max_examples=settings.default.max_examples * 3 // 2)
    @given(runs(rule, targets=targets), WALKS)
    def check(run, walk):
        assume(trained(run).outcome is not Outcome.DIVERGED)
        moments, steps = single_steps(run)
        # A gain that has dwindled to the size of rounding may or may not count as an update.
        gains = [abs(step.visit.gains).max() for step in steps if step.visit]
        assume(rule == "network" or not any(0 < gain < 1e-10 for gain in gains))
        oracle, expected = assert_exact(run)
        assert_steps_record_what_happened(steps, oracle, expected)
        assert_walk_matches(run, walk, moments, steps)

    check()


def test_the_and_gate_as_worked_by_hand():
    end = trained(Run(AND, Settings(order="file"))).snapshot()
    assert end.model.matrix == pytest.approx(np.array([[-0.6, 0.4, 0.2]]))
    assert np.array(end.history[:2]).tolist() == [[2, 3, 3, 2, 1, 0], [3, 2, 1, 2, 0, 0]]


@pytest.mark.parametrize("tie", list(OPTIONS["tie"].titles))
def test_the_and_gate_from_starting_weights_in_tenths(tie):
    for init in product([-0.7, -0.3, 0.1, 0.6], repeat=3):
        assert_exact(Run(AND, Settings(order="file", tie=tie, init=init)))


@pytest.mark.parametrize(("features", "classes"), [(2, 2), (2, 5), (20, 2), (9, 3)])
@pytest.mark.parametrize("decimals", [0, 3])
def test_more_points_than_are_counted_at_once(features, classes, decimals):
    data = cloud(530, features, classes)
    data = replace(data, points=data.points.round(decimals))
    assert_exact(Run(data, Settings(order="file", epochs=2), data.with_rows(np.arange(40))))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "convention",
    [{"threshold": 0.5}, {"margin": 1}, {"bias_input": -1}, {"order": "random-mistake"}],
)
def test_conventions_on_many_points(classes, convention):
    data = cloud(530, 2, classes)
    data = replace(data, points=data.points.round(1))
    assert_exact(Run(data, Settings(rule="online", epochs=2, **convention)))


@pytest.mark.parametrize("aggressiveness", [0.01, 1.0])
@pytest.mark.parametrize("classes", [2, 3])
def test_passive_aggressive_gives_scikit_learns_weights(aggressiveness, classes):
    """scikit-learn leaves the bias input out of ‖x‖², so it gets that input as a feature."""
    data = cloud(60, 3, classes)
    options = {"aggressiveness": aggressiveness, "order": "file", "epochs": 4, "rate": 0.3}
    model = trained(Run(data, Settings(rule="passive-aggressive", **options))).model()
    # Its class for this rule is on its way out, in favour of an option that older ones lack.
    plain = {"shuffle": False, "tol": None, "max_iter": 4, "fit_intercept": False}
    if hasattr(linear_model, "PassiveAggressiveClassifier"):
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            peer = linear_model.PassiveAggressiveClassifier(C=aggressiveness, **plain)
    else:
        peer = linear_model.SGDClassifier(
            penalty=None, learning_rate="pa1", eta0=aggressiveness, **plain
        )
    peer.fit(np.column_stack([np.ones(len(data)), data.points]), data.labels)
    np.testing.assert_allclose(model.matrix, peer.coef_, rtol=1e-9)


@pytest.mark.parametrize(("features", "noise"), [(2, 0.0), (2, 0.1), (4, 0.1), (60, 0.1)])
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("classes", [2, 3, 10])
def test_the_scikit_learn_preset_gives_its_weights(features, noise, bias, classes):
    data = cloud(1500, features, classes, noise)
    data = dataset(data.points, np.unique(data.labels, return_inverse=True)[1])  # None empty.
    preset = settings_for("scikit-learn", epochs=12, bias=bias)
    model = trained(Run(data, preset)).model()
    peer = Perceptron(shuffle=False, tol=None, max_iter=12, fit_intercept=bias)
    peer.fit(data.points, data.labels)
    np.testing.assert_allclose(model.weights, peer.coef_, rtol=1e-10)
    np.testing.assert_allclose(model.bias, peer.intercept_, rtol=1e-10)
    assert (model.guesses(data.points) == peer.predict(data.points)).all()


def test_lifting_comes_before_standardizing_as_in_a_pipeline():
    data = cloud(200, 3, 2)
    data = replace(data, points=data.points * [1, 30, 0.01] + [5, 0, 0])
    start = Settings(lift="quadratic", standardize=True)
    model = trained(Run(data, settings_for("scikit-learn", start, epochs=9))).model()
    terms = PolynomialFeatures(include_bias=False).fit_transform(data.points)
    inputs = StandardScaler().fit_transform(terms)
    peer = Perceptron(shuffle=False, tol=None, max_iter=9).fit(inputs, data.labels)
    np.testing.assert_allclose(model.scores(data.points)[:, 0], peer.decision_function(inputs))
