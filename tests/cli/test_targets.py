"""Numeric targets and the lowest test loss, on the command line and in Python."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import SGDRegressor
from sklearn.metrics import r2_score, root_mean_squared_error

from perceptron_gui import InputError, load_model, repeat, train
from perceptron_gui.api.training import project_of
from perceptron_gui.learning.evaluation import Fit, fit_in_words, fold_numbers

RANDOM = np.random.default_rng(3)
X = RANDOM.normal(size=(24, 2)).round(2)
T = (X @ [[2, 0.5], [-1, 1]] + [1, 0] + RANDOM.normal(0, 0.6, (24, 2))).round(2)
FRAME = pd.DataFrame(np.hstack([X, T]), columns=["a", "b", "p", "q"])
LMS = "--targets p,q --order file --rate 0.05 --epochs 5"
OVERFITS = "--targets p,q --rate 0.2 --epochs 12 --keep best-test"


@pytest.fixture(autouse=True)
def _files(_folder_of_files):
    for name, rows in {"all": FRAME, "train": FRAME[:16], "test": FRAME[16:]}.items():
        rows.to_csv(f"{name}.csv", index=False)


def by_scikit_learn(trains, points):
    options = {"penalty": None, "learning_rate": "constant", "eta0": 0.05, "shuffle": False}
    peers = [SGDRegressor(**options, max_iter=5, tol=None).fit(X[trains], t) for t in T[trains].T]
    return np.column_stack([peer.predict(points) for peer in peers])


def figures(truth, predicted):
    return root_mean_squared_error(truth.ravel(), predicted.ravel()), r2_score(truth, predicted)


def test_train_predict_and_evaluate_agree_with_scikit_learn(cli):
    predicted = by_scikit_learn(slice(16), X)
    said = cli(f"train train.csv {LMS} --test test.csv --out m.json --history h.csv")
    for rows, points in ((slice(16), "16 points"), (slice(16, None), "8 test points")):
        assert (
            "RMSE {:.4g}, R² {:.4g} on {}".format(*figures(T[rows], predicted[rows]), points)
            in said.out
        )
    assert not re.search(
        "wrong|class|mistake", said.out + said.err + Path("h.csv").read_text(), re.I
    )
    test_loss = pd.read_csv("h.csv")["test loss after the epoch"].iloc[-1]
    assert test_loss == pytest.approx(np.square(T - predicted)[16:].sum(axis=1).mean())
    assert cli(f"train train.csv {LMS} --history h.csv").status == 0

    assert cli("predict m.json all.csv --json").json["outputs"] == pytest.approx(predicted)
    assert np.loadtxt(cli("predict m.json all.csv").out.split(), delimiter=",") == pytest.approx(
        predicted
    )
    tested = cli(f"evaluate train.csv {LMS} --test test.csv --json").json
    assert (tested["rmse"], tested["r2"]) == pytest.approx(figures(T[16:], predicted[16:]))
    runs = cli(f"repeat train.csv {LMS} --test test.csv --seeds 3").out
    assert f"Mean test RMSE: {tested['rmse']:.4g}." in runs and "%" not in runs


def test_a_row_with_a_gap_gets_no_numbers(cli):
    cli(f"train all.csv {LMS} --out m.json")
    Path("new.csv").write_text("a,b\n1,?\n1,2\n")
    assert cli("predict m.json new.csv").out.startswith("\n")
    assert cli("predict m.json new.csv --json").json["outputs"][0] is None


@pytest.mark.parametrize("folds", [3, 24])
@pytest.mark.parametrize("keep", ["last", "best-test"])
def test_folds_are_pooled_and_never_choose_their_weights(cli, folds, keep):
    numbers, predicted = fold_numbers(np.zeros(24, np.uint8), folds, 0, 0), np.empty_like(T)
    for fold in range(folds):
        predicted[numbers == fold] = by_scikit_learn(numbers != fold, X[numbers == fold])
    result = cli(f"evaluate all.csv {LMS} --folds {folds} --keep {keep} --json")
    assert (result.json["rmse"], result.json["r2"]) == pytest.approx(figures(T, predicted))
    assert len(result.json["scores"]) == folds
    assert ("took its last weights" in result.err) == (keep == "best-test")


def test_the_lowest_test_loss_is_named_and_called_optimistic(cli):
    said = cli(f"train train.csv {OVERFITS} --test test.csv --history h.csv --out m.json").out
    losses = pd.read_csv("h.csv")["test loss after the epoch"]
    epoch = losses.argmin() + 1
    assert epoch < 12 and f"The weights of epoch {epoch} have" in said and "optimistic" in said
    model = load_model("m.json")
    assert model.training.best_epoch == epoch
    assert np.square(model.predict(X[16:]) - T[16:]).sum(axis=1).mean() == pytest.approx(
        losses.min()
    )

    tested = cli(f"evaluate train.csv {OVERFITS} --test test.csv --json")
    assert (
        2 * tested.json["rmse"] ** 2 == pytest.approx(losses.min()) and "optimistic" in tested.err
    )
    runs = cli(f"repeat train.csv {OVERFITS} --test test.csv --seeds 1 --json")
    assert runs.json["mean_test_error"] == tested.json["rmse"] and "optimistic" in runs.err
    options = {"rate": 0.2, "epochs": 12, "keep": "best-test", "test": (X[16:], T[16:])}
    assert np.array_equal(train(X[:16], targets=T[:16], **options).weights, model.weights)
    assert "optimistic" not in cli(f"train train.csv {LMS} --test test.csv").out


@pytest.mark.parametrize("command", ["train", "repeat", "render --out a.png"])
@pytest.mark.parametrize("more", ["", "--test-share 0.3 --init 0,0,0,0,0,1"])
def test_the_lowest_test_loss_needs_test_points(cli, command, more):
    result = cli(f"{command} all.csv {OVERFITS} {more}")
    assert result.status == 1 and "needs test points" in result.err


def test_a_test_file_is_never_overwritten(cli):
    assert cli(f"train train.csv {LMS} --test test.csv --history test.csv --force").status == 1


@pytest.mark.parametrize(
    "command", ["train --steps s.csv", "evaluate --folds 2", "evaluate --split 0.5", "repeat"]
)
def test_step_units_give_their_reason(cli, command):
    result = cli(f"{command} xor.csv --rule network --activation step")
    assert result.status == 1 and "no slope" in result.err and not Path("s.csv").exists()


@pytest.mark.parametrize("hidden", ["257", "2,2,2,2,2,2,2", "4,0"])
def test_a_network_past_the_limits_is_refused_before_the_file_is_read(cli, hidden):
    assert "up to 6 layers" in cli(f"train missing.csv --rule network --hidden {hidden}").err


def test_a_course_gives_way_to_targets_that_the_file_marks(cli):
    Path("m.csv").write_text("a,t (numeric target)\n1,2\n")
    assert cli("train m.csv --preset hagan --rate 0.1 --epochs 1 --json").json["rule"] == "adaline"


def test_python_trains_as_the_command_line_does(cli):
    line = (
        "all.csv --targets p,q --rule network --hidden 4,2 --batch-size 8 --epochs 5 --out m.json"
    )
    cli(f"train {line}")
    options = {"rule": "network", "hidden": [4, 2], "batch_size": 8, "epochs": 5}
    model, loaded = train(FRAME, targets=["p", "q"], **options), load_model("m.json")
    assert (model.targets, model.features, model.classes) == (["p", "q"], ["a", "b"], [])
    assert [weights.shape for weights, _ in model.layers] == [(4, 2), (2, 4), (2, 2)]
    assert np.array_equal(model.predict(FRAME), loaded.predict(X))
    assert np.array_equal(train(X, targets=T, **options).predict(X), loaded.predict(X))
    assert repr(model).startswith("Perceptron(targets=['p', 'q'])\np = ")
    assert project_of(X, targets=T, **options).data.target_names == ("t1", "t2")


def test_one_target_is_a_flat_array_and_one_point_may_have_several():
    assert train(X, targets=FRAME["p"], epochs=1).predict(X).shape == (24,)
    assert train([[0.05, 0.1]], targets=[0.01, 0.99], epochs=1).targets == ["t1", "t2"]
    runs = repeat(X, targets=T[:, 0], seeds=2, epochs=2, test=(X, T[:, 0]))
    assert runs.test_errors.tolist() == runs.training_errors.tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either y"),
        ({"y": [0, 1] * 12, "targets": T}, "either y"),
        ({"y": T[:, 0]}, "targets="),
        ({"y": T}, "targets="),
        ({"targets": T[:5]}, "each of the 24 rows"),
        ({"targets": np.ones((24, 65))}, "1 to 64"),
        ({"targets": [np.nan] * 24}, r"targets\[0, 0\] is nan"),
        ({"targets": "r"}, "no column 'r'"),
        ({"targets": FRAME["p"]}, "Leave a target out of X"),
        ({"targets": T, "positive": 1}, "for classes"),
        ({"targets": T, "rule": "kernel"}, "needs classes"),
        ({"targets": T, "keep": "best-test"}, "needs test points"),
        ({"targets": T, "test": (FRAME, T[:, 0])}, "needs 2 targets"),
    ],
)
def test_python_says_what_is_wrong(arguments, message):
    with pytest.raises(InputError, match=message):
        train(FRAME, **arguments)


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_the_figures_hold_in_any_unit(unit):
    fit = Fit(T * unit, (T + X) * unit)
    assert (fit.rmse / unit, fit.r2) == pytest.approx(figures(T, T + X))


def test_no_r2_is_claimed_for_constant_targets_or_rounded_up_to_1():
    assert Fit(np.ones((3, 1)), np.zeros((3, 1))).r2 is None
    assert fit_in_words(0.5, None) == "RMSE 0.5"
    assert fit_in_words(0.5, 0.999999).endswith("above 0.9999")
