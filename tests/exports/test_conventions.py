"""Whoever reads an export needs to know none of the conventions, yet can repeat them."""

import json

import numpy as np
import pytest

from perceptron_gui import load_model, train
from perceptron_gui.explain.step_table import StepTable
from perceptron_gui.files.exports import MODEL_FORMATS
from perceptron_gui.learning.presets import PRESETS, settings_for
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from tests.engine.cases import cloud
from tests.exports.samples import AND, dataset, model_of
from tests.exports.test_weights import USERS, exported
from tests.oracle import Oracle

CONVENTIONS = [
    {"bias_input": -1, "init": "random"},
    {"threshold": 1 / 3, "bias": False, "init": [0.5, -1]},
    {"margin": 2, "standardize": True},
    {"rule": "batch", "combine": "sum"},
    {"rule": "kesler", "rivals": "all"},
    {"rule": "hebb", "keep": "averaged"},
    {"order": "first-mistake"},
    {"order": "random-mistake", "seed": 4, "keep": "pocket"},
    {"order": [2, 9, 9, 1]},
    {"order": [1, 2], "all_epochs": True, "keep": "averaged"},
    {"stop_after": 0, "init": "random"},
    {"stop_after": 37},
    {"alpha": [1, 0, 2] * 10},
    {"test_share": 0.3, "seed": 2},
    {"positive": 0, "test_share": 0.3},
    {"all_classes": [1, 0]},
    {"all_classes": [0, 1, 2]},
    {"all_classes": [5, 1, 0], "rule": "online"},
    *({"preset": preset} for preset in PRESETS),
]


@pytest.mark.parametrize("options", CONVENTIONS, ids=lambda options: str(options)[:50])
def test_a_models_settings_repeat_its_run(tmp_path, options):
    data, paths = cloud(30, 2, 2, noise=0.2), [tmp_path / f"{n}.json" for n in range(3)]
    short = {} if options.get("rule") == "hebb" else {"epochs": 6}
    train(data.points, data.labels, **short, **options).save(paths[0])
    document = json.loads(paths[0].read_bytes())
    train(data.points, data.labels, **document["settings"]).save(paths[1])
    load_model(paths[0]).save(paths[2])
    assert [json.loads(path.read_bytes()) for path in paths[1:]] == [document] * 2


@pytest.mark.parametrize("suffix", MODEL_FORMATS)
@pytest.mark.parametrize(("classes", "rule"), [(2, "online"), (3, "online"), (2, "hebb")])
@pytest.mark.parametrize(
    "options",
    [
        {"bias_input": -1, "threshold": 0.7},
        {"bias_input": 0.25, "threshold": -0.7, "standardize": True},
        {"bias": False, "threshold": 0.7},
    ],
    ids=str,
)
def test_exports_predict_as_the_book_does(tmp_path, suffix, classes, rule, options):
    data, fresh = cloud(40, 2, classes, seed=1), cloud(200, 2, classes, seed=2)
    model = model_of(data, rule=rule, epochs=2, init="random", **options)
    oracle = Oracle(data, model.settings)
    book, weights = oracle.model, oracle.run().trace[-1].weights
    guesses = [book.guess(book.scores(weights, book.inputs(point))) for point in fresh.points]
    assert len(set(guesses)) == classes
    assert model.guesses(fresh.points).tolist() == guesses
    path = exported(model, tmp_path / f"m{suffix}")
    assert USERS[suffix](path, fresh.points) == [data.classes[guess] for guess in guesses]


@pytest.mark.parametrize("suffix", [".json", ".py", ".onnx"])
@pytest.mark.parametrize(("tie", "winner"), [("positive", "1"), ("negative", "-1")])
def test_a_score_that_meets_the_threshold_is_a_tie(tmp_path, suffix, tie, winner):
    model = model_of(AND, init=(0.1, 0.1, 0.2), bias_input=-1, threshold=0.2, tie=tie, stop_after=0)
    points = np.array([[1, 1], [3, 0], [1, 1.001], [1, 0.999]])
    path = exported(model, tmp_path / f"m{suffix}")
    assert USERS[suffix](path, points) == [winner, winner, "1", "-1"]


@pytest.mark.parametrize(
    ("preset", "header", "row"),
    [
        ("hagan", "p₁ p₂ n a t e Δw₁ Δw₂ Δb w₁ w₂ b", [2, 3, 0, 1, 0, -1, *[-2, -3, -1] * 2]),
        ("mit", "x₁ x₂ z h y Δθ₁ Δθ₂ Δθ₀ θ₁ θ₂ θ₀", [2, 3, 0, 0, -1, *[-2, -3, -1] * 2]),
        ("zurada", "y₁ y₂ net o d Δw₁ Δw₂ Δw₃ w₁ w₂ w₃", [2, 3, 0, 1, -1, *[-2, -3, 1] * 2]),
    ],
)
def test_a_step_table_is_in_the_books_symbols_and_order(preset, header, row):
    run = Run(dataset([[2, 3]], [0]), settings_for(preset))
    table, [step] = StepTable(run), Timeline(run).steps(1, 1)
    assert table.header[2:] == header.split()
    assert table.row(step)[2:] == row
