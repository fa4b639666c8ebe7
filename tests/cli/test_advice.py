"""What `train` and `explain` say of a run that fails, and whether following it helps."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_wine


@pytest.fixture(autouse=True)
def _more_files(_folder_of_files):
    np.savetxt("wine.csv", np.column_stack(load_wine(return_X_y=True)), "%g", ",")
    Path("bands.csv").write_text("x,y,class\n-1,0,low\n0,0,middle\n1,0,top\n")


@pytest.mark.parametrize(
    "run",
    [
        "xor.csv",
        "xor.csv --preset mit --init=-1,1,1 --margin 1",
        "xor.csv --rule adaline --init zeros",
        "xor.csv --rule network --hidden 1",
        "xor.csv --rule network --init zeros",
        "and.csv --no-bias --init 1,2",
        "and.csv --order 1,2",
        "and.csv --rule hebb",
        "bands.csv --rule online --margin 1",
        "wine.csv",
        "wine.csv --test-share 0.3",
        "wine.csv --rule adaline --rate 0.1",
        "wine.csv --rule adaline --no-standardize",
        "wine.csv --rule batch-logistic --epochs 1",
        "wine.csv --rule network --rate 0.1 --epochs 20",
    ],
)
def test_each_remedy_gives_what_it_promised_when_added_to_the_command(cli, run):
    tried = cli(f"explain {run} --json").json["tried"]
    before = cli(f"train {run} --json")
    assert tried and tried == sorted(tried, key=lambda t: (t.get("test_wrong"), t["wrong"]))
    for remedy in tried:
        after = cli(f"train {run} {shlex.join(remedy['options'])} --json").json
        assert after["training"]["wrong"] == remedy["wrong"], remedy
        assert before.status == 1 or remedy["wrong"] < before.json["training"]["wrong"]


def test_train_gives_the_verdict_and_what_came_of_each_remedy(cli):
    verdict, out = cli("explain xor.csv --json").json, cli("train xor.csv").out
    assert verdict["sentence"] in out and "Add --lift quadratic: 2 wrong becomes 0." in out
    assert "no better than guessing" in out and "no better than guessing" in verdict["advice"]
    assert cli("train and.csv --epochs 2").out.endswith("Add --epochs 20: 2 wrong becomes 0.\n")
    assert "Add" not in cli("train and.csv").out + cli("train and.csv --rule adaline").out


def test_a_finished_run_that_went_uphill_says_why(cli):
    out = cli("train wine.csv --rule adaline --standardize --rate 0.1").out
    assert "The loss rose from 3 to 6.43. The steps overshoot: the rate is too high for" in out


def test_the_automatic_choices_are_named_and_can_be_typed(cli):
    said = "Chosen automatically: standardized values, rate 0.002, 100 epochs.\n"
    assert cli("train wine.csv --rule adaline").out.startswith(said)
    typed = cli("train wine.csv --rule adaline --standardize --rate 0.002 --json")
    assert "automatic" not in typed.err
    assert typed.json == cli("train wine.csv --rule adaline --json").json
    assert cli("evaluate wine.csv --rule adaline --folds 5 --json").json["accuracy"] > 0.95


def test_given_weights_fit_the_units_that_are_typed_with_them(cli):
    line = "train xor.csv --rule network --hidden 2 --stop-after 0 --init=1,2,3,4,5,6,7,8,9 --json"
    assert cli(line).json["hidden"] == {"weights": [[2, 3], [5, 6]], "bias": [1, 4]}


@pytest.mark.parametrize("rule", ["logistic", "network"])
def test_a_run_that_one_wild_value_spoils_is_given_a_way_out(cli, rule):
    points = np.random.default_rng(0).normal(size=(200, 2))
    points[0, 0] = 3000
    np.savetxt("wild.csv", np.column_stack([points, points[:, 0] > 0]), "%g", ",")
    assert "--no-standardize" in cli(f"train wild.csv --rule {rule}").out


def test_a_program_still_gets_its_output_alone(cli):
    result = cli("train xor.csv --json")
    assert not result.json["training"]["converged"] and "diagonals cross" in result.err
    assert len(cli("train xor.csv --equation text").out.splitlines()) == 1


def test_a_large_set_is_pointed_to_explain_and_its_equation_is_not_printed(cli):
    points = np.random.default_rng(0).normal(size=(2100, 100))
    np.savetxt("large.csv", np.column_stack([points, points[:, 0] > 0]), "%.3g", ",")
    out = cli("train large.csv --epochs 1").out
    assert out.endswith("to perceptron-gui explain.\n")
    assert "101 numbers" in out and len(out) < 400
    assert cli("train large.csv --epochs 1 --equation text").out.count("*") == 100


def test_the_class_at_fault_is_named(cli):
    verdict = cli("explain bands.csv --rule online --json").json
    assert (verdict["witness_class"], verdict["remedies"][0]) == ("middle", "kesler")


def test_hebb_is_pointed_to_the_perceptron(cli):
    said = cli("explain and.csv --rule hebb").out
    assert "does not cover this run" in said and "Add --rule online:" in said


def test_the_advice_has_the_amount_to_subtract(cli):
    Path("days.csv").write_text("day,x,class\n20240101,0,a\n20240102,0,b\n20240103,0,a\n")
    verdict = cli("explain days.csv --lift quadratic --json").json
    assert verdict["separable"]
    assert (verdict["remedies"], verdict["shifts"]) == (["shift"], {"day": 20240102})
    advice = cli("explain days.csv --lift quadratic").out.splitlines()[-1]
    assert advice == "In the file, subtract 20240102 from day: 2 wrong becomes 0."
    assert "shifts" not in cli("explain and.csv --json").json


def test_the_widest_line_is_given_as_an_svm_exercise_writes_it(cli):
    widest = cli("explain and.csv --standardize --json").json["widest"]
    assert [*widest["weights"], widest["bias"]] == pytest.approx([2, 2, -3])
    assert (widest["margin"], widest["support_rows"]) == (pytest.approx(8**-0.5), [2, 3, 4])
    assert "w = (2, 2), b = -3" in cli("explain and.csv").out
    assert "widest" not in cli("explain xor.csv --json").json


def test_a_remedy_for_numeric_targets_gives_the_rmse_that_it_promised(cli):
    Path("line.csv").write_text("x,t\n1,3\n2,5\n3,8\n4,9\n")
    run = "line.csv --targets t --rate 1 --epochs 30"
    document = cli(f"explain {run} --json").json
    assert "separable" not in document and document["tried"]
    for tried in document["tried"]:
        model = cli(f"train {run} {shlex.join(tried['options'])} --json").json
        if model["settings"]["rule"] == "adaline" and model["settings"]["lift"] == "none":
            errors = np.arange(1, 5) * model["weights"][0][0] + model["bias"][0] - [3, 5, 8, 9]
            assert tried["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
