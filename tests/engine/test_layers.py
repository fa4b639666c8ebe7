"""Deep networks, numeric targets and batches: published numbers, scikit-learn, and the limits."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from perceptron_gui.base.errors import InputError
from perceptron_gui.document.project import new_project
from perceptron_gui.learning.model import Outcome
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups import network
from perceptron_gui.runs import checkpoints
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline, trained
from tests.engine.cases import XOR, cloud, numeric, runs
from tests.engine.replay import assert_walk_matches, bits, cramped, single_steps
from tests.oracle import Oracle

pytestmark = pytest.mark.usefixtures("plain")


def a_network(**options):
    return Settings(**{"rule": "network", "init": "random"} | options)


def test_the_first_step_of_mazurs_example():
    start = 0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45, 0.6, 0.5, 0.55
    units = {"hidden": 2, "activation": "sigmoid", "output": "sigmoid"}
    settings = a_network(**units, rate=0.5, fixed_bias=True, init=start, epochs=1)
    step = trained(Run(numeric([[0.05, 0.1]], [[0.01, 0.99]]), settings)).last_step()
    assert step.visit.loss / 2 == pytest.approx(0.298371109, abs=1e-9)
    assert -step.layers[1].parts.g[0, 1] == pytest.approx(0.082167041, abs=1e-9)
    assert step.layers[0].after[0] == pytest.approx([0.35, 0.149780716, 0.19956143], abs=1e-8)
    assert step.after[0] == pytest.approx([0.6, 0.35891648, 0.408666186], abs=1e-8)


@pytest.mark.parametrize("answers", [2, 4, "numbers"])
def test_batches_with_momentum_and_decay_give_scikit_learns_weights(answers):
    data = cloud(96, 5, 2 if answers == "numbers" else answers)
    y, peer = data.labels, MLPClassifier
    if answers == "numbers":
        y, peer = np.sin(data.points[:, :2]), MLPRegressor
        data = numeric(data.points, y)
    options = {"batch_size": 16, "momentum": 0.8, "l2": 0.02, "rate": 0.05, "epochs": 3}
    line = Timeline(Run(data, a_network(hidden=(6, 4), order="file", **options)))
    peer = peer(hidden_layer_sizes=(6, 4), solver="sgd", alpha=0.02 * 16, batch_size=16)
    peer.set_params(momentum=0.8, nesterovs_momentum=False, learning_rate_init=0.05, shuffle=False)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        peer.set_params(activation="tanh", max_iter=1, warm_start=True).fit(data.points, y)
        peer.coefs_ = [layer[:, 1:].T.copy() for layer in line.model().layers]
        peer.intercepts_ = [layer[:, 0].copy() for layer in line.model().layers]
        peer.set_params(max_iter=3).fit(data.points, y)
    line.seek(END)
    for layer, weights, bias in zip(
        line.model().layers, peer.coefs_, peer.intercepts_, strict=True
    ):
        np.testing.assert_allclose(layer, np.column_stack([bias, weights.T]), atol=1e-12)


@pytest.mark.parametrize("targets", [0, 2])
def test_matrix_products_agree_with_the_oracle_under_any_options(monkeypatch, targets):
    monkeypatch.setattr(network, "_MOST_PRODUCTS_ONE_BY_ONE", 0)

    @given(runs("network", targets=targets))
    def check(run):
        # Products round sums that are 0 on paper, and are never used on sets as small as these.
        keep = "last" if run.settings.keep == "pocket" else run.settings.keep
        run = replace(run, settings=replace(run.settings, batch_size=3, init="random", keep=keep))
        got = trained(run).snapshot()
        assume(got.outcome is not Outcome.DIVERGED)
        oracle = Oracle(run.data, run.settings, run.test, run.rows)
        expected, close = oracle.run(), {"rel": 1e-8, "abs": 1e-9}
        assert np.transpose(got.history[:3]).tolist() == expected.history
        assert got.history.losses == pytest.approx(expected.losses, **close)
        assert got.history.test_losses == pytest.approx(expected.test_losses, **close)
        assert oracle.model.numbers_of(got.model) == pytest.approx(expected.weights, **close)
        assert oracle.model.numbers_of(got.kept) == pytest.approx(expected.kept, **close)
        moves = [9, 2, "next", "scout", END, "previous", 1]
        assert_walk_matches(run, (150, moves), *single_steps(run))

    check()


@pytest.mark.parametrize("keep", ["pocket", "averaged", "best-test"])
def test_a_wide_network_has_the_same_bits_however_it_is_stepped(keep):
    data = cloud(203, 70, 3)
    settings = a_network(hidden=(33, 9), batch_size=32, momentum=0.9, epochs=4, keep=keep)
    run = Run(data.with_rows(np.arange(150)), settings, data.with_rows(np.arange(150, 203)))
    moments, steps = single_steps(run)
    assert [len(step.points) for step in steps[:5]] == [32, 32, 32, 32, 22]
    assert sorted(np.concatenate([step.points for step in steps[5:10]])) == [*range(150)]
    for line in (Timeline(run), cramped(run, 2000)):
        for step in [20, *np.random.default_rng(1).integers(0, 20, 15).tolist()]:
            line.seek(step)
            assert bits(line) == moments[step]


def test_the_largest_networks_checkpoints_stay_within_their_budget(monkeypatch):
    monkeypatch.setattr(checkpoints, "_FIRST_SPACING_SECONDS", 0)
    options = {"batch_size": 8, "momentum": 0.5, "keep": "averaged", "rate": 0.001, "epochs": 2}
    line = Timeline(Run(cloud(64, 1000, 64), a_network(hidden=(256,) * 6, **options)))
    for step in range(1, 13):
        line.seek(step)
        held = (part for state in line._checkpoints._states for part in state)
        assert sum(getattr(part, "nbytes", 0) for part in held) < 120e6


@pytest.mark.parametrize("hidden", [257, (4,) * 7, (4, 0), -1, 2.5, "4,x", (), None])
def test_a_network_past_the_limits_is_refused(hidden):
    with pytest.raises(InputError, match="1 to 256 for each of up to 6 layers"):
        a_network(hidden=hidden)


def test_a_wrong_number_of_starting_weights_says_how_many_each_layer_needs():
    with pytest.raises(InputError) as caught:
        Timeline(Run(XOR, a_network(hidden=(3, 2), init=(1, 2))))
    assert str(caught.value) == (
        "The starting weights (init) need 20 numbers, not 2: 9 in layer 1, the bias and 2 more "
        "for each of 3 hidden units; 8 in layer 2, the bias and 3 more for each of 2 hidden "
        "units; 3 in layer 3, the bias and 2 more for the output."
    )


def test_step_units_run_forwards_and_are_never_trained():
    run = Run(XOR, a_network(hidden=2, activation="step", init=(-1, 1, -1, -1, -1, 1, -1, 1, 1)))
    line = Timeline(run)
    line.seek(END)
    assert (line.step, line.model().guesses(XOR.points).tolist()) == (0, [0, 1, 1, 0])
    with pytest.raises(InputError, match="no slope"):
        trained(run)


@pytest.mark.parametrize("batch_size", [1, 20])
@pytest.mark.parametrize("rate", [3, 1e4, 1e6])
@pytest.mark.parametrize(("hidden", "activation"), [(8, "tanh"), ((6,) * 6, "linear"), (0, "tanh")])
def test_a_network_that_blows_up_has_diverged(hidden, activation, rate, batch_size):
    points = cloud(40, 2, 2).points
    settings = a_network(hidden=hidden, activation=activation, rate=rate, batch_size=batch_size)
    line = trained(Run(numeric(points, points[:, :1] ** 2), settings))
    end = line.snapshot()
    assert end.outcome is Outcome.DIVERGED and 0 < line.step < 100
    assert np.isfinite(np.square(end.model.values(points))).all()
    assert bits(line) == single_steps(line.run)[0][-1]
    with pytest.raises(InputError, match="diverged"):
        line.model()


@pytest.mark.parametrize(
    ("options", "targets", "cause"),
    [
        ({"rule": "online"}, 1, "needs classes. For numeric targets, use --rule adaline or"),
        ({"keep": "pocket"}, 1, "A pocket counts wrong classes"),
        ({"keep": "best-test"}, 0, "has no loss"),
        ({"l2": 0.1}, 0, "--l2 is for a rule with a loss, or the perceptron with a --margin"),
        ({"momentum": 0.5}, 0, "no use for --momentum"),
        ({"rule": "adaline", "combine": "sum"}, 0, "--combine is for a --batch-size above 1"),
        ({"rule": "network", "output": "linear", "loss": "cross-entropy"}, 0, "the squared loss"),
        ({"rule": "network", "output": "softmax", "loss": "squared"}, 0, "the cross-entropy"),
        ({"rule": "network", "hidden": 0, "activation": "relu"}, 0, "--output is for outputs"),
        ({"rule": "network", "loss": "cross-entropy"}, 1, "targets from 0 to 1"),
        ({"rule": "adaline", "l2": 4, "rate": 0.5}, 0, "would make the weights grow"),
    ],
)
def test_options_that_do_not_go_together_are_refused_with_the_cause(options, targets, cause):
    data = numeric([[0], [1]], [[3], [4]]) if targets else XOR
    with pytest.raises(InputError, match=cause):
        Timeline(Run(data, Settings(**options)))


def test_a_courses_perceptron_gives_way_to_numeric_targets():
    settings = settings_for("hagan", Settings(targets=1), rate=0.2).for_classes(1)
    assert (settings.rule, settings.gain_multiple) == ("adaline", 2)
    assert settings_for("hagan").for_classes(2).gain_multiple == 1


def test_standardizing_leaves_the_targets_alone_unless_it_is_asked_or_automatic():
    data = numeric([[1], [2], [3]], [[100], [300], [200]])
    by_hand = Settings(rule="batch-adaline", standardize=True, rate=0.1, epochs=1)
    assert trained(Run(data, by_hand)).last_step().after[0, 0] == pytest.approx(0.1 * 200)
    asked = replace(by_hand, standardize_targets=True)
    assert trained(Run(data, asked)).last_step().after[0, 0] == 0
    assert new_project(data).run_settings.scales_targets
