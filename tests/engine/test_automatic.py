"""The scaling, rate, epochs and units that are chosen when none are given."""

import json
import warnings
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from perceptron_gui import repeat, train
from perceptron_gui.document import edits
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import read_project, save_project
from perceptron_gui.learning import automatic
from perceptron_gui.learning.automatic import CHOOSABLE
from perceptron_gui.learning.evaluation import fit_of, fold_numbers, held_out
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.runs.cross_validation import cross_validate
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from tests.engine.advising import numeric
from tests.engine.cases import dataset

PEERS = {
    "adaline": RidgeClassifier,
    "logistic": lambda: OneVsRestClassifier(LogisticRegression()),
    "network": lambda: MLPClassifier(random_state=0),
}
WINE = datasets.load_wine(return_X_y=True)


def points_of(name):
    if name == "moons":
        points, labels = datasets.make_moons(300, noise=0.2, random_state=0)
        return points * (0.002, 900), labels
    return getattr(datasets, f"load_{name}")(return_X_y=True)


def numbers(settings):
    return settings.standardize, settings.rate, settings.epochs, settings.hidden


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "moons"])
@pytest.mark.parametrize("rule", PEERS)
def test_each_rule_comes_within_five_points_of_scikit_learn_with_a_scaler(rule, name):
    points, labels = points_of(name)
    data = dataset(points, labels)
    ours = cross_validate(data, settings_for(None, rule=rule), 5, 1, automatic=CHOOSABLE).mean
    folds, theirs = fold_numbers(data.labels, 5, 0, 0), []
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        for fold in range(5):
            peer = make_pipeline(StandardScaler(), PEERS[rule]())
            peer.fit(points[folds != fold], labels[folds != fold])
            theirs.append(peer.score(points[folds == fold], labels[folds == fold]))
    assert ours >= np.mean(theirs) - 0.05


@pytest.mark.parametrize("values", [(0, 1), (-1, 1), (0, 5), (1999, 2000), (0, 1e-6)])
def test_the_network_learns_xor_from_any_seed(values):
    points, labels = [[a, b] for a in values for b in values], [0, 1, 1, 0]
    assert (
        repeat(points, labels, rule="network", seeds=20, test=(points, labels)).mean_test_error == 0
    )


@pytest.mark.parametrize("rule", ["adaline", "batch-adaline", "logistic", "batch-logistic"])
def test_the_loss_falls_whatever_the_units_outliers_and_other_options(rule):
    rng = np.random.default_rng(0)
    for _ in range(25):
        count, width = rng.integers(6, 200), rng.integers(1, 8)
        points = rng.standard_t(rng.choice([1, 30]), (count, width))
        labels = points[:, 0] > np.median(points[:, 0])
        points = (points + rng.choice([0, 1, 1000])) * 10.0 ** rng.integers(-4, 5, width)
        options = [{}, {"standardize": False}, {"bias": False}, {"lift": "quadratic"}]
        options.append({"combine": "sum"} if "batch" in rule else {"bias_input": -30})
        losses = train(points, labels, rule=rule, **rng.choice(options)).training.loss_per_epoch
        assert losses[-1] < 1.05 * (1 if "adaline" in rule else np.log(2))


@pytest.mark.parametrize(
    "given", [{"rate": 0.1}, {"init": "random"}, {"preset": "raschka"}, {"preset": "standard"}]
)
def test_a_rate_a_start_or_a_course_switches_every_choice_off(given):
    assert numbers(train(*WINE, rule="network", **given).settings) == (False, 0.1, 100, 4)


def test_anything_else_that_is_typed_is_obeyed_and_the_rest_is_still_chosen():
    free = train(*WINE, rule="network").settings
    assert free.standardize and free.hidden > 4
    assert train(*WINE, rule="network", hidden=4, epochs=100).settings.standardize
    assert numbers(train(*WINE, rule="network", epochs=3).settings) == (True, free.rate, 3, 16)
    raw = train(*WINE, rule="adaline", standardize=False).settings
    assert not raw.standardize and raw.rate < 1e-6


@pytest.mark.parametrize("rule", ["auto", "online", "hebb", "kernel"])
def test_a_rule_without_a_loss_keeps_its_defaults(rule):
    assert numbers(train(*WINE, rule=rule).settings) == (False, 0.1, 100, 4)


def test_adaline_does_not_diverge_on_features_that_one_point_alone_has():
    points = np.zeros((2000, 21))
    points[:, 0], points[0, 1:] = np.random.default_rng(0).normal(size=2000), 1
    assert train(points, points[:, 0] > 0, rule="adaline").training.wrong < 100


def test_test_points_play_no_part():
    points, labels = WINE
    wild = points.copy()
    wild[held_out(labels.astype(np.uint8), 0.3, 0)] *= 1e6
    options = {"rule": "adaline", "standardize": False, "test_share": 0.3}
    assert np.array_equal(
        train(points, labels, **options).weights, train(wild, labels, **options).weights
    )


def test_each_fold_chooses_from_its_own_training_points(monkeypatch):
    sizes, pace = [], automatic._pace
    monkeypatch.setattr(automatic, "_pace", lambda *a: sizes.append(len(a[1])) or pace(*a))
    cross_validate(dataset(*WINE), settings_for(None, rule="adaline"), 2, 1, automatic=CHOOSABLE)
    assert sizes == [89, 89]


def test_a_model_file_holds_the_numbers_that_repeat_it(tmp_path):
    model = train(*WINE, rule="network")
    model.save(tmp_path / "model.json")
    settings = json.loads((tmp_path / "model.json").read_text())["settings"]
    assert np.array_equal(train(*WINE, **settings).weights, model.weights)


@pytest.fixture
def saved(tmp_path):
    project = edits.change_settings(new_project(dataset(*WINE)), rule="network").project
    save_project(path := tmp_path / "wine.perceptron", Lecture.of(project))
    return path, project


def test_a_project_stores_the_numbers_and_reopens_as_automatic(saved):
    path, project = saved
    with zipfile.ZipFile(path) as archive:
        stored = json.loads(archive.read("project.json"))["scenes"][0]["settings"]
    assert (stored["standardize"], stored["hidden"]) == (True, 16)
    opened = read_project(path).scene.project
    assert (opened.run_settings, opened.automatic) == (project.run_settings, CHOOSABLE)
    assert edits.change_settings(opened, rule="auto").project.run_settings == replace(
        project.settings, rule="auto", init="zeros"
    )


def test_a_project_replays_unchanged_if_a_release_would_choose_otherwise(saved, monkeypatch):
    path, project = saved
    assert project.run_settings.epochs == 300
    monkeypatch.setattr("perceptron_gui.learning.setups.network._USUAL_STEPS", 1)
    opened = read_project(path).scene.project
    assert (opened.run_settings, opened.choices) == (project.run_settings, [])


def fitted(data, **options):
    settings = settings_for(None, **options).for_targets(data.target_names)
    settings = automatic.chosen(settings, CHOOSABLE - set(options), data)
    return fit_of(trained(Run(data, settings)).model(), data)


@pytest.mark.parametrize("rule", ["adaline", "batch-adaline"])
def test_adaline_comes_within_a_hundredth_of_least_squares(rule):
    points, values = datasets.load_diabetes(return_X_y=True, scaled=False)
    least = np.std(values - LinearRegression().fit(points, values).predict(points))
    assert fitted(numeric(points, values), rule=rule).rmse < 1.01 * least


@pytest.mark.parametrize(("size", "offset"), [(1, 0), (1e-4, 0), (1e6, 0), (0.01, 2), (1, 1000)])
def test_a_network_fits_a_curve_whatever_the_units_of_its_targets(size, offset):
    x = np.linspace(-1, 1, 9)
    assert fitted(numeric(x, size * x * x + offset), rule="network").r2 > 0.98


@pytest.mark.parametrize("activation", ["relu", "linear"])
@pytest.mark.parametrize("seed", range(3))
def test_unbounded_units_do_not_diverge_on_wild_values(activation, seed):
    points = np.random.default_rng(seed).standard_t(1.5, (200, 3))
    data = numeric(points, points[:, 0] * points[:, 1])
    assert fitted(data, rule="network", activation=activation, epochs=30).r2 > -0.1
