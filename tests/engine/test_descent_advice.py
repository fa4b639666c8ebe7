"""What is said of runs with layers, momentum, decay, batches or numeric targets."""

from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.document.project import new_project
from perceptron_gui.explain.advice.overfitting import turning_epoch
from perceptron_gui.explain.advice.shortcomings import dead_units, shortcoming
from perceptron_gui.explain.advice.trying import advise
from perceptron_gui.explain.convergence import rule_obstacle
from perceptron_gui.explain.why import explain
from perceptron_gui.learning.loop.state import History
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline, trained
from tests.engine.advising import curve, numeric, overfitted
from tests.engine.cases import AND, XOR, dataset

X = np.linspace(-1, 1, 7)
LINE = numeric(X, 2 * X + 1)


def ended(data, **options):
    return trained(Run(data, settings_for(None, **options))).snapshot()


def advised(data, **options):
    project = new_project(data, settings_for(None, **options))
    return advise(replace(project, automatic=frozenset()))


def verdict(data, **options):
    return explain(data, settings_for(None, **options))


def rmse(run, data):
    return np.sqrt(np.mean((trained(run).model().values(data.points) - data.targets.values) ** 2))


@pytest.mark.parametrize(
    "options", [{"hidden": 0}, {"activation": "linear"}, {"hidden": 1}, {"hidden": (1, 1)}]
)
def test_a_network_that_cannot_bend_is_proved_unable_to_learn_xor(options):
    found = verdict(XOR, rule="network", **options)
    assert (found.separable, len(found.witness)) == (False, 4)
    assert "can bend" not in found.sentence


def test_linear_units_are_offered_a_bend_and_never_just_more_of_them():
    names = [
        offer.remedy.names for offer in advised(XOR, rule="network", activation="linear").offers
    ]
    assert "tanh" in names[0] and ("units",) not in names


def test_what_a_unit_alone_in_its_layer_allows_depends_on_the_layer():
    assert "only parallel ones" in verdict(XOR, rule="network", hidden=(1, 3)).sentence
    assert "can bend it" in verdict(XOR, rule="network", hidden=(3, 1)).sentence


def test_step_units_are_said_to_be_untrainable_and_get_no_remedy():
    assert "cannot train step units" in verdict(XOR, rule="network", activation="step").sentence
    advice = advised(XOR, rule="network", activation="step")
    assert (advice.diagnosis, advice.offers, advice.remarks) == ("", (), ())


@pytest.mark.parametrize(
    ("decay", "reason"),
    [({"l2": 0.1}, "points that are right"), ({"rate_decay": "inverse"}, "the rate decays")],
)
def test_a_perceptron_with_decay_is_promised_nothing(decay, reason):
    found = verdict(AND, margin=1, **decay)
    assert found.separable and not found.bound_applies and "converges" not in found.sentence
    assert found.mistake_bound is None
    assert reason in rule_obstacle(ended(AND, margin=1, epochs=1, **decay).model)


@pytest.mark.parametrize(("bias", "separable"), [(0, False), (1, False), (-1, True)])
def test_a_fixed_bias_separates_and_only_with_the_origin_on_the_right_side(bias, separable):
    for x0 in (1, -1):
        options = {"fixed_bias": True, "bias_input": x0, "init": (bias * x0, 0, 0)}
        assert verdict(AND, rule="adaline", **options).separable is separable


@pytest.mark.parametrize(
    ("options", "named", "remedy"),
    [
        ({"rate": 0.5, "momentum": 0.99}, "a momentum of 0.99", "momentum"),
        ({"rate": 0.5, "batch_size": 7, "combine": "sum"}, "each batch summed", "mean"),
    ],
)
def test_the_rate_is_not_blamed_alone_for_what_else_enlarges_the_steps(options, named, remedy):
    advice = advised(curve(7), epochs=30, standardize=True, standardize_targets=True, **options)
    assert named in advice.diagnosis and "rate is too high" not in advice.diagnosis
    assert remedy in [offer.remedy.names[0] for offer in advice.offers]


def test_a_loss_that_decay_raises_on_purpose_is_no_fault_of_the_rate():
    options = {"rule": "batch-adaline", "init": (1, 2), "l2": 0.5, "epochs": 30}
    end = ended(LINE, **options)
    assert end.history.losses[-1] > 0.1 > end.start_loss
    assert shortcoming(end) == ""
    assert advised(LINE, **options).simplest.remedy.names == ("decay",)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (dataset([[1, 2]], [0], classes=2), {"rule": "logistic", "init": (5, 5, 5), "epochs": 3}),
        (XOR, {"rule": "network", "hidden": 1, "init": (1, 1, 1, 1, 1), "epochs": 1}),
        (XOR, {"rule": "batch-adaline", "epochs": 1}),
        (numeric([1], [5]), {"rule": "network", "output": "sigmoid", "epochs": 1}),
        (numeric([1, 2], [5, 6]), {"rate": 0.001, "epochs": 1}),
        (numeric(X, 0 * X + 2), {}),
        (LINE, {}),
    ],
)
def test_an_exercise_or_a_good_fit_gets_no_scolding(data, options):
    advice = advised(data, **options)
    assert (advice.diagnosis, advice.offers, advice.remarks) == ("", (), ())


def test_numeric_targets_are_set_beside_the_mean_and_least_squares():
    data = curve(20)
    x, t = data.points[:, 0], data.targets.values[:, 0]
    least = np.std(t - np.polyval(np.polyfit(x, t, 1), x))
    assert (
        f"of {t.std():.3g}, and the best straight line, by least squares, gives {least:.3g}."
        in (verdict(data).sentence)
    )


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("targets", [50 * X + 9, np.column_stack([50 * X, X + 9])])
def test_a_fit_no_better_than_the_mean_is_told_so_in_the_units_of_the_data(standardize, targets):
    data = numeric(X + 3, targets)
    scaling = {"standardize": standardize, "standardize_targets": standardize}
    end = ended(data, rate=1e-4, epochs=4, **scaling, init=(9, -9) * targets.ndim)
    spread = np.sqrt(np.mean((targets - targets.mean(axis=0)) ** 2))
    assert shortcoming(end) == (
        "The run is no better than predicting the mean: "
        f"its RMSE is {rmse(end.run, data):.3g}, and the mean’s is {spread:.3g}."
    )


def test_a_divergence_on_numbers_gets_a_rate_that_was_seen_to_work():
    advice = advised(LINE, rate=5, epochs=20)
    offer = advice.simplest
    assert advice.diagnosis.startswith("The run diverged") and offer.remedy.names == ("rate",)
    assert offer.after.error == pytest.approx(rmse(Run.of(offer.project), LINE), abs=1e-12)
    assert offer.after.error < 0.01


def test_targets_beyond_a_sigmoid_are_named_and_offered_a_linear_output():
    options = {"rule": "network", "hidden": 0, "output": "sigmoid", "epochs": 30}
    advice = advised(LINE, **options)
    assert advice.diagnosis == (
        "A sigmoid output stays between 0 and 1, but the targets go from −1 to 3."
    )
    assert advice.simplest.remedy.names == ("output",)
    assert "stays between" not in shortcoming(ended(numeric(X, X > 0), **options))


def test_a_curve_is_offered_for_a_wave_and_not_for_a_noisy_line():
    def names(data):
        return {name for offer in advised(data, rate=0.02).offers for name in offer.remedy.names}

    assert "hidden" in names(curve(20, noise=0.05))
    for seed, count in enumerate([5, 12, 12, 30]):
        x, noise = np.random.default_rng(seed).normal(size=(2, count))
        assert not names(numeric(x, x + 0.4 * noise)) & {"hidden", "quadratic"}


def test_a_hidden_layer_is_tried_without_the_decay_that_held_the_line_back():
    offers = advised(curve(16, noise=0.1), rate=0.001, rate_decay="inverse").offers
    assert (offers[0].remedy.names, offers[0].project.settings.rate_decay) == (("hidden",), "none")


def test_a_relu_is_dead_only_if_it_is_off_at_every_point():
    def said(bias, activation="relu"):
        start = (0, 1, bias, 1, 0, 1, 1)
        options = {"hidden": 2, "activation": activation, "init": start, "stop_after": 0}
        return dead_units(ended(LINE, rule="network", **options))

    assert said(-1).startswith("1 of 2 ReLU units ends up dead")
    assert said(-0.99) == said(-9, "tanh") == ""


def turn_of(training, test, tested=50):
    run = Run(LINE, settings_for(None), numeric(np.zeros(tested), np.zeros(tested)))
    history = History.of(len(test))._replace(losses=training, test_losses=test)
    return turning_epoch(replace(Timeline(run).snapshot(), history=history), len(test))


def test_only_a_lasting_rise_on_enough_points_beside_a_falling_loss_is_a_turn():
    epochs = np.arange(1.0, 201)
    falling, turning = 1 / epochs**0.5, 1 + ((epochs - 60) / 100) ** 2
    assert turn_of(falling, turning) == 60
    assert not turn_of(falling, turning, tested=9)
    assert not turn_of(turning, turning)
    assert not turn_of(falling, 1 + (turning - 1) / 20)
    assert not turn_of(falling, np.where(epochs > 197, 9, falling))
    assert not turn_of(falling, np.where(epochs == 60, 0.1, 1))
    for seed in range(100):
        jitter = np.random.default_rng(seed).lognormal(0, 0.3, 200)
        assert not turn_of(falling, (1 + falling) * jitter)


def test_overfitting_is_offered_the_weights_of_the_lowest_test_loss_with_a_warning():
    project = overfitted()
    advice, losses = advise(project), trained(Run.of(project)).snapshot().history.test_losses
    assert f"overfitting: since epoch {losses.argmin() + 1}," in advice.diagnosis
    assert advice.simplest.project.settings.keep == "best-test"
    assert "optimistic" in advice.simplest.outcome
    assert [offer.remedy.names for offer in advice.offers] == [("best-test",), ("decay",)]
    for offer in advice.offers:
        error = rmse(Run.of(offer.project), project.split.test)
        assert offer.after.test_error == pytest.approx(error)
        assert error < offer.before.test_error


def test_a_straight_network_on_xor_is_not_told_to_train_longer():
    advice = advised(XOR, rule="network", hidden=0, epochs=500)
    assert [offer.remedy.names for offer in advice.offers] == [("units",)]
    assert advice.diagnosis.endswith("It has too few hidden units.")


@pytest.mark.parametrize(
    ("hidden", "init", "alike"), [(2, "zeros", True), (1, "zeros", False), (2, "random", False)]
)
def test_hidden_units_that_act_as_one_are_pointed_out(hidden, init, alike):
    advice = advised(XOR, rule="network", hidden=hidden, init=init, epochs=5)
    assert advice.shortcoming
    assert ("act as one" in " ".join(advice.remarks)) is alike


def test_a_line_that_diverged_on_a_few_points_is_not_offered_a_network():
    houses = numeric([2104, 1600, 2400, 1416, 3000], [400, 330, 369, 232, 540])
    offers = advised(houses, rule="batch-adaline", rate=0.01).offers
    assert {offer.remedy.names for offer in offers} == {("rate",), ("standardize",)}


@pytest.mark.parametrize(("epochs", "is_judged"), [(2, False), (3, False), (4, True)])
def test_a_few_epochs_worked_by_hand_are_not_judged(epochs, is_judged):
    end = ended(LINE, rule="batch-adaline", rate=0.01, epochs=epochs)
    assert bool(shortcoming(end)) is is_judged
