"""Networks, kernels and probabilities in each export, run as its user would run it."""

import json
import math
import re
import runpy
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.metrics.pairwise import polynomial_kernel

from perceptron_gui import load_model, train
from perceptron_gui.base.errors import InputError
from perceptron_gui.explain.equation import equation_latex, equation_lines, equation_text
from perceptron_gui.files import model_file
from perceptron_gui.files.exports import export_model
from perceptron_gui.files.model_file import model_document, read_model
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from tests.engine.cases import XOR, cloud
from tests.exports.samples import iris, model_of
from tests.exports.test_model_file import damaged_file
from tests.exports.test_weights import USERS, exported

NETWORK = {"rule": "network", "init": "random", "rate": 0.05}
MODELS = [
    {"rule": "adaline", "rate": 0.001},
    {"rule": "logistic", "lift": "quadratic", "standardize": True},
    {"rule": "kernel"},
    {"rule": "kernel", "standardize": True, "keep": "averaged", "bias": False},
    {"rule": "kernel", "kernel": "polynomial", "coef0": -0.5, "standardize": True},
    NETWORK | {"standardize": True},
    NETWORK | {"activation": "sigmoid", "loss": "squared", "hidden": 3, "standardize": True},
    NETWORK | {"activation": "relu", "bias": False, "rate": 0.003, "hidden": 8},
]
every_model = pytest.mark.parametrize("options", MODELS, ids=lambda each: str([*each.values()]))


def probabilities_by(path, points):
    if path.suffix == ".py":
        return runpy.run_path(path)["probabilities"](points.tolist())
    if path.suffix == ".json":
        return read_model(path).probabilities(points)
    return onnxruntime.InferenceSession(path).run(["probabilities"], {"X": points})[0]


@every_model
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("suffix", [".json", ".py", ".onnx"])
def test_it_predicts_as_the_program_does(tmp_path, options, classes, suffix):
    data = iris(classes)
    model = model_of(data, epochs=15, **options)
    points = np.vstack([data.points, np.random.default_rng(0).normal(4, 30, (50, 4))])
    expected = [data.classes[guess] for guess in model.guesses(points)]
    assert len(set(expected)) > 1
    path = exported(model, tmp_path / f"m{suffix}")
    assert USERS[suffix](path, points) == expected
    if model.has_probabilities:
        np.testing.assert_allclose(
            probabilities_by(path, points), model.probabilities(points), rtol=1e-9, atol=1e-300
        )
    if suffix == ".onnx":
        session = onnxruntime.InferenceSession(path)
        _, _, scores, *more = session.run(None, {"X": points})
        np.testing.assert_allclose(scores, model.scores(points), rtol=1e-9, atol=1e-12)
        assert len(more) == model.has_probabilities


@pytest.mark.parametrize("suffix", [".json", ".py", ".onnx"])
def test_sigmoids_that_all_vanish_still_share_out_1(tmp_path, suffix):
    matrix = np.array([[-2000.0, 0], [-2001, 0], [-9000, 0]])
    model = Model(("a",), ("p", "q", "r"), Settings(rule="logistic"), (matrix,))
    got = probabilities_by(exported(model, tmp_path / f"m{suffix}"), np.zeros((1, 1)))
    np.testing.assert_allclose(got, [softmax(matrix[:, 0])])


@pytest.mark.parametrize("suffix", [".json", ".py", ".onnx"])
@pytest.mark.parametrize(("tie", "winner"), [("positive", "c1"), ("negative", "c0")])
@pytest.mark.parametrize("alpha", [(0, 0, 0, 0), (1, 1, 1, 1)])
def test_a_kernel_decides_ties_even_with_no_points(tmp_path, suffix, tie, winner, alpha):
    model = model_of(XOR, rule="kernel", alpha=alpha, tie=tie, stop_after=0)
    points = np.column_stack([np.full(21, 0.5), np.arange(-10, 11) / 7])
    assert USERS[suffix](exported(model, tmp_path / f"m{suffix}"), points) == [winner] * 21


@pytest.mark.parametrize("options", [NETWORK, {"rule": "kernel"}])
def test_the_module_refuses_what_a_unit_would_hide(tmp_path, options):
    module = runpy.run_path(exported(model_of(XOR, **options), tmp_path / "m.py"))
    with pytest.raises(ValueError, match="infinite"):
        module["predict"]([1, math.inf])


@every_model
def test_the_model_file_reads_back_and_repeats_its_run(tmp_path, options):
    data, paths = iris(), [tmp_path / f"{n}.json" for n in range(3)]
    train(data.points, data.labels, epochs=3, **options).save(paths[0])
    document = json.loads(paths[0].read_bytes())
    train(data.points, data.labels, **document["settings"]).save(paths[1])
    load_model(paths[0]).save(paths[2])
    assert [json.loads(path.read_bytes()) for path in paths[1:]] == [document] * 2


def test_the_arrays_and_pythons_members_are_enough_to_predict(tmp_path):
    data = iris()
    network, kernel = (train(data.points, data.labels, epochs=3, **MODELS[n]) for n in (5, 4))
    network.save(tmp_path / "n.npz")
    kernel.save(tmp_path / "k.npz")
    with np.load(tmp_path / "n.npz") as net, np.load(tmp_path / "k.npz") as dual:
        assert (net["activation"], net["probabilities"]) == ("tanh", "softmax")
        values = np.tanh(data.points @ net["hidden_weights"].T + net["hidden_bias"])
        expected = softmax(values @ net["weights"].T + net["bias"], axis=1)
        np.testing.assert_allclose(network.probabilities(data.points), expected)
        pair = [
            (points - dual["kernel_centre"]) / dual["kernel_scale"]
            for points in (data.points, dual["kernel_points"])
        ]
        named = {"gamma": dual["kernel_gamma"], "degree": dual["degree"], "coef0": dual["coef0"]}
        similar = polynomial_kernel(*pair, **{name: each.item() for name, each in named.items()})
        np.testing.assert_allclose(
            kernel.scores(data.points), similar @ dual["weights"].T + dual["bias"]
        )
        for model, saved in ((network, net), (kernel, dual)):
            for name in saved:
                if name.startswith(("hidden_", "kernel_", "weights", "bias", "terms")):
                    assert np.array_equal(getattr(model, name), saved[name])
    assert network.kernel_points is network.kernel_gamma is kernel.hidden_weights is None
    with pytest.raises(InputError, match="logistic regression and a network"):
        kernel.probabilities(data.points)


@pytest.mark.parametrize("rule", ["kernel", "network"])
def test_a_table_names_a_format_that_has_room(tmp_path, rule):
    with pytest.raises(InputError, match=rf"{rule} model.*\.json"):
        export_model(model_of(XOR, rule=rule), tmp_path / "m.CSV")
    assert not list(tmp_path.iterdir())


def test_no_model_file_is_written_that_could_not_be_read(tmp_path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", 100)
    with pytest.raises(InputError, match=r"\.npz"):
        export_model(model_of(XOR, rule="kernel"), tmp_path / "m.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("section", "change", "message"),
    [
        ("hidden", {"bias": [0, 0]}, '"hidden.bias" must be 4 finite'),
        ("hidden", {"weights": [[0, math.nan]] * 4}, '"hidden.weights" must be 4 by 2 finite'),
        ("kernel", {"points": [[0, 0]]}, '"weights" must be 1 by 1'),
        ("kernel", {"points": [[0, 0]] * 10_001}, "up to 10,000"),
        ("kernel", {"gamma": -1}, '"kernel.gamma" must be above 0'),
        ("kernel", {"gamma": True}, '"kernel.gamma" must be a finite number'),
        ("kernel", {"scale": [1, 0]}, '"kernel.scale" must be above 0'),
    ],
)
def test_a_bad_field_is_named(tmp_path, section, change, message):
    document = model_document(model_of(XOR, rule=section.replace("hidden", "network")))
    document[section] |= change
    (tmp_path / "m.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=message):
        read_model(tmp_path / "m.json")


@settings(max_examples=400)
@given(st.sampled_from(["kernel", "network"]), st.data())
def test_any_damage_gives_a_usable_model_or_a_message(tmp_path_factory, rule, draws):
    document = model_document(replace(model_of(XOR, rule=rule, epochs=1), training=None))
    path = damaged_file(document, tmp_path_factory, draws)
    try:
        model = read_model(path)
        assert np.isfinite(model.scores(XOR.points)).all()
    except InputError as error:
        assert "damaged.json" in str(error) or "too large to score" in str(error)
    else:
        assert json.dumps(model_document(model), ensure_ascii=False, allow_nan=False).encode()


@pytest.mark.parametrize("options", MODELS[2:], ids=lambda each: str([*each.values()]))
def test_the_equation_works_out_to_the_score(tmp_path, options):
    data = replace(cloud(12, 2, 2, noise=0.3), features=("h1", "K1"))
    model = model_of(replace(data, points=data.points * [1, 5] + [2, 0]), epochs=3, **options)
    boundary, *meanings = equation_text(model).replace("^", "**").splitlines()
    lines = ["from math import exp, tanh", "h1, K1 = 1.25, -0.5", *meanings]
    (tmp_path / "pasted.py").write_text("\n".join([*lines, f"z = {boundary.removesuffix('= 0')}"]))
    [[score]] = model.scores(np.array([[1.25, -0.5]]))
    assert runpy.run_path(tmp_path / "pasted.py")["z"] == pytest.approx(score, rel=1e-8)


def test_a_small_network_and_kernel_written_out():
    network = model_of(XOR, rule="network", hidden=1, init=(-1, 2, 3, 0.5, -4), stop_after=0)
    assert equation_lines(network) == ["−4·h₁ + 0.5 = 0", "h₁ = tanh(2·x₁ + 3·x₂ − 1)"]
    assert equation_latex(network).splitlines()[1:3] == [
        r"-4 \cdot h_{1} + 0.5 &= 0 \\",
        r"h_{1} &= \tanh(2 \cdot x_{1} + 3 \cdot x_{2} - 1)",
    ]
    kernel = model_of(XOR, rule="kernel", gamma=2, alpha=(0, 3, 0, 0), stop_after=0)
    assert equation_text(kernel) == "3*K1 + 3 = 0\nK1 = exp(-2*x1^2 - 2*(x2 - 1)^2)"
    assert equation_text(model_of(XOR, rule="kernel", bias=False, stop_after=0)) == "0 = 0"


def test_a_long_equation_says_so():
    data = iris()
    model = model_of(data, rule="network", hidden=32, epochs=1)
    [reason] = equation_lines(model)
    assert "259 numbers" in reason
    assert "259 numbers" in repr(
        train(data.points, data.labels, rule="network", hidden=32, epochs=1)
    )
    for written in (equation_text, equation_latex):
        with pytest.raises(InputError, match=re.escape(reason)):
            written(model)
