"""The rules with a loss, against scikit-learn and against the slope of that loss."""

import numpy as np
import pytest
from scipy.special import expit, log_expit, log_softmax
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from tests.engine.cases import cloud, dataset

ACTIVATIONS = {"tanh": np.tanh, "sigmoid": expit, "relu": lambda z: np.maximum(z, 0)}


def model_of(data, **options):
    return trained(Run(data, Settings(order="file", **options))).snapshot().exported()


@pytest.mark.parametrize(("rule", "loss"), [("adaline", "squared_error"), ("logistic", "log_loss")])
@pytest.mark.parametrize(("features", "classes"), [(2, 2), (2, 3), (20, 2), (20, 10)])
@pytest.mark.parametrize("bias", [True, False])
def test_sgd_classifier_learns_the_same_weights(rule, loss, features, classes, bias):
    data = cloud(700, features, classes)
    model = model_of(data, rule=rule, rate=0.02, epochs=5, bias=bias)
    peer = SGDClassifier(loss, penalty=None, learning_rate="constant", eta0=0.02, tol=None)
    peer.set_params(max_iter=5, shuffle=False, fit_intercept=bias).fit(data.points, data.labels)
    np.testing.assert_allclose(model.weights, peer.coef_, atol=1e-7)
    np.testing.assert_allclose(model.bias, peer.intercept_, atol=1e-7)
    assert (model.guesses(data.points) == peer.predict(data.points)).all()
    if rule == "logistic":
        expected = peer.predict_proba(data.points)
        np.testing.assert_allclose(model.probabilities(data.points), expected, atol=1e-7)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("classes", [2, 4])
def test_mlp_classifier_learns_the_same_weights(activation, classes):
    data = cloud(50, 3, classes, noise=0.3)
    options = {"rule": "network", "hidden": 5, "activation": activation, "init": "random"}
    start, model = model_of(data, stop_after=0, **options), model_of(data, epochs=4, **options)
    peer = MLPClassifier([5], activation.replace("sigmoid", "logistic"), solver="sgd", alpha=0)
    peer.set_params(batch_size=1, learning_rate_init=0.1, momentum=0, shuffle=False, random_state=0)
    peer.partial_fit(data.points, data.labels, classes=range(classes))  # Makes its arrays.
    for index, layer in enumerate(start.layers):
        peer.intercepts_[index][:], peer.coefs_[index][:] = layer[:, 0], layer[:, 1:].T
    for _ in range(4):
        peer.partial_fit(data.points, data.labels)
    for index, layer in enumerate(model.layers):
        expected = np.column_stack([peer.intercepts_[index], peer.coefs_[index].T])
        np.testing.assert_allclose(layer, expected, atol=1e-10)
    expected = peer.predict_proba(data.points)
    np.testing.assert_allclose(model.probabilities(data.points), expected, atol=1e-10)
    assert model.training.loss_per_epoch[-1] == pytest.approx(log_loss(data.labels, expected))


def layer(numbers, inputs):
    matrix = numbers.reshape(-1, 1 + inputs.shape[1])
    return matrix[:, 0] + inputs @ matrix[:, 1:].T


def mean_loss(numbers, data, settings):
    inputs, is_network = data.points, settings.rule == "network"
    if is_network:
        hidden, numbers = np.split(numbers, [settings.hidden * (1 + inputs.shape[1])])
        inputs = ACTIVATIONS[settings.activation](layer(hidden, inputs))
    z = layer(numbers, inputs)
    own = np.eye(len(data.classes))[data.labels][:, -z.shape[1] :]
    if "adaline" in settings.rule:
        losses = (2 * own - 1 - z) ** 2
    elif settings.loss == "squared":
        losses = (own - expit(z)) ** 2
    elif is_network and z.shape[1] > 1:
        losses = -own * log_softmax(z, axis=1)
    else:
        losses = -log_expit((2 * own - 1) * z)
    return losses.sum(axis=1).mean()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        *({"rule": rule} for rule in ("adaline", "logistic", "batch-adaline", "batch-logistic")),
        *(
            {"rule": "network", "activation": activation, "loss": loss}
            for activation in ACTIVATIONS
            for loss in ("cross-entropy", "squared")
        ),
    ],
    ids=lambda options: " ".join(options.values()),
)
def test_a_step_goes_down_the_slope_of_the_loss_it_reports(options, classes):
    data, settings = cloud(9, 3, classes, noise=0.4), Settings(**options)
    if "batch" not in settings.rule:
        data = data.with_rows(np.array([4]))
    start = model_of(data, init="random", stop_after=0, **options).start
    model = model_of(data, init=start, rate=0.25, epochs=1, **options)
    slopes = [
        (mean_loss(start + nudge, data, settings) - mean_loss(start - nudge, data, settings)) / 2e-6
        for nudge in 1e-6 * np.eye(len(start))
    ]
    # By custom, the 2 of a square's slope goes into the rate.
    share = 0.5 if "adaline" in settings.rule or settings.loss == "squared" else 1
    assert np.abs(slopes).max() > 1e-3
    np.testing.assert_allclose((start - model.start) / 0.25, share * np.array(slopes), atol=1e-8)
    assert model.training.loss_per_epoch == pytest.approx([mean_loss(model.start, data, settings)])


@pytest.mark.parametrize("rule", ["logistic", "network"])
def test_a_sure_mistake_has_a_finite_loss_and_probabilities(rule):
    data = dataset([[1.0], [1.0]], [0, 1])
    options = {"hidden": 1, "init": (0, 1e3, 0, 1e3)} if rule == "network" else {"init": (0, 1e3)}
    model = model_of(data, rule=rule, rate=1e-9, epochs=1, **options)
    assert model.training.loss_per_epoch == pytest.approx([500])
    assert model.probabilities(np.array([[1e9], [-1e9]])).tolist() == [[0, 1], [1, 0]]


def test_a_network_counts_an_undecided_step_as_a_mistake():
    model = model_of(dataset([[1]], [0], 2), rule="network", tie="mistake", epochs=1)
    assert model.training.mistakes_per_epoch.tolist() == [1]


def test_a_relu_whose_sum_is_0_on_paper_does_not_learn():
    options = {"hidden": 1, "activation": "relu", "init": (0.1, 0.2, -0.3, 0, 1), "stop_after": 1}
    model = model_of(dataset([[1, 1], [0, 0]], [1, 0]), rule="network", **options)
    assert model.layers[0].tolist() == [[0.1, 0.2, -0.3]]
