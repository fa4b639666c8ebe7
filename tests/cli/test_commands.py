import json
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui import train
from perceptron_gui.cli.dispatch import COMMANDS
from tests.exports.samples import AND, csv_rows


def test_train_prints_the_document_that_it_and_the_api_save(cli):
    document = cli("train and.csv --seed 3 --json --out m.json").json
    train(AND.points, [-1, -1, -1, 1], seed=3).save("api.json")
    assert document == json.loads(Path("m.json").read_bytes())
    assert document == json.loads(Path("api.json").read_bytes())


def test_train_for_people(cli):
    assert cli("train and.csv --order FILE").out.splitlines() == [
        "Converged after 6 epochs, with 11 updates.",
        "The last weights get 0 of 4 points wrong.",
        "0.4*x1 + 0.2*x2 - 0.6 = 0",
        "Class 1 where the left side is >= 0, -1 where < 0.",
    ]
    assert cli("train xor.csv").out.startswith("Not converged at the limit of 100 epochs")
    latex = cli("train and.csv --order file --equation latex").out
    assert latex == "0.4 \\cdot x_{1} + 0.2 \\cdot x_{2} - 0.6 = 0\n"


def test_values_may_start_with_a_minus_sign(cli):
    document = cli("train --init -0.3,0.1,0.2 --classes -1,1 --positive -1 and.csv --json").json
    assert document["settings"]["init"] == [-0.3, 0.1, 0.2]
    assert document["classes"] == ["1", "-1"]


def test_options_override_a_preset_wherever_they_stand(cli):
    settings = cli("train and.csv --rate 0,1 --preset li-hang --no-bias --json").json["settings"]
    assert [settings[name] for name in ("rate", "tie", "order", "bias")] == [
        0.1,
        "mistake",
        "file",
        False,
    ]


def test_steps_and_witnesses_count_the_rows_of_the_file(cli):
    line = "train xor.csv --order file --epochs 2 --steps s.csv --history h.csv --json"
    document = cli(line).json
    assert document["data"]["skipped_rows"] == 1
    assert [row[1] for row in csv_rows(Path("s.csv"))[1:]] == ["", *"13451345"]
    mistakes = [int(row[1]) for row in csv_rows(Path("h.csv"))[1:]]
    assert mistakes == document["training"]["mistakes_per_epoch"]
    assert cli("explain xor.csv --json").json["witness_rows"] == [1, 3, 4, 5]
    assert "--lift quadratic" in cli("explain xor.csv").out


def test_explain_gives_the_bound(cli):
    verdict = cli("explain and.csv --json").json
    assert verdict["separable"]
    assert (verdict["margin"], verdict["radius"]) == pytest.approx((17**-0.5, 3**0.5))
    assert "Mistake bound: 51\n" in cli("explain and.csv").out


def test_predictions_line_up_with_the_rows(cli):
    cli("train pets.csv --out m.json")
    Path("new.csv").write_text("Weight;größe\n9;1\n;2\n1;1\n", "utf-8")
    assert cli("predict m.json new.csv").out == "dog\n\n猫\n"
    document = cli("predict m.json --json new.csv").json
    assert document["predictions"] == ["dog", None, "猫"]
    assert document["scores"][0][0] < 0 < document["scores"][2][0]
    assert cli("predict m.json --item 'WEIGHT=9, größe = 1' --item -1,0").out == "dog\n猫\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--item x1=1", 'no value for "x2"'),
        ("--item x1=1,x3=1", 'no feature "x3"'),
        ("--item x1=1,x1=2,x2=0", "twice"),
        ("--item x1=1,5,x2=0", "point for decimals"),
        ("--item x1=1,x2=nan", '"x2": "nan" is not a number'),
        ("pets.csv", '"x1"'),
    ],
)
def test_a_bad_item_is_named(cli, words, message):
    cli("train and.csv --out m.json")
    status, out, err = cli(f"predict m.json {words}")
    assert (status, out) == (1, "")
    assert message in err


def test_evaluate_three_ways(cli):
    Path("test.csv").write_text("class,x2,x1\n1,1,1\n1,0,0\n1,0,1\n")
    assert cli("evaluate and.csv --test test.csv --json").json == {
        "classes": ["-1", "1"],
        "tested": 3,
        "accuracy": 1 / 3,
        "confusion": [[0, 0], [2, 1]],
    }
    assert cli("evaluate and.csv --test test.csv").out.split()[-3:] == ["1", "2", "1"]
    split = cli("evaluate pets.csv --split 40% --json").json
    assert np.sum(split["confusion"], axis=1).tolist() == [2, 2]
    folds = cli("evaluate pets.csv --folds 5 --repeats 3 --json").json
    assert (folds["tested"], len(folds["scores"])) == (30, 15)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("trian and.csv", 2, "train, predict"),
        ("train and.csv --rate fast", 2, "not a number"),
        ("train and.csv --json --equation text", 2, "not allowed"),
        ("predict m.json", 2, "FILE or --item"),
        ("evaluate and.csv --split 20", 2, "0.2 or 20%"),
        ("evaluate and.csv --split 0.2 --repeats 3", 2, "--folds"),
        ("render and.csv --out a.png --size big", 2, "800x600"),
        ("render and.csv --out a.png --step -1", 2, "--step"),
        ("evaluate and.csv --split 0.01", 1, "none of the 4 points"),
        ("predict and.csv and.csv", 1, "not a model file"),
        ("train and.csv --init 1,2 --out m.json", 1, "need 3 numbers"),
        ("train and.csv --classes 1 --out m.json", 1, "and.csv: Every point is of one class"),
        ("train and.csv --out ./and.csv", 1, "file being read"),
        ("train and.csv --out a.csv --history a.csv", 1, "two outputs"),
        ("train xor.csv --epochs 99999 --out m.json --steps s.md", 1, "at most 100,000 steps"),
        # Outputs are checked before the input is even opened.
        ("train absent.csv --out m.txt", 1, ".json or .csv"),
        ("train absent.csv --out m.json --steps nowhere/s.md", 1, "Cannot write"),
        ("render absent.csv --out a.jpg", 1, ".png or .svg or .gif"),
    ],
)
def test_a_refusal_names_its_cause_and_touches_no_file(cli, line, status, message):
    def folder():
        return {path: path.read_bytes() for path in Path().iterdir()}

    before, result = folder(), cli(line)
    assert (result.status, result.out) == (status, "")
    assert message in result.err.splitlines()[-1]
    assert folder() == before


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    assert f"  {command} " in cli("--help").out
    assert "--json" in cli(f"{command} --help").out


def test_an_item_may_have_a_word_with_an_equals_sign(cli):
    rows = "<=30,high,no\n<=30,low,no\n>40,low,yes\n31-40,high,yes\n>40,high,yes\n"
    Path("buys.csv").write_text(f"age,income,class\n{rows}")
    cli("train buys.csv --out m.json")
    items = "--item income=low,age=<=30 --item <=30,high --item age=>40,income=low"
    assert cli(f"predict m.json {items}").out == "no\nno\nyes\n"
