"""The conventions of courses, as they are typed on the command line and in Python."""

from pathlib import Path

import numpy as np
import pytest

from perceptron_gui import InputError, train
from perceptron_gui.learning.presets import PRESETS
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import Settings
from tests.engine.cases import CORNERS
from tests.exports.samples import csv_rows

GATE = CORNERS, [-1, -1, -1, 1]
DESCENTS, BATCHES = {"adaline", "logistic"}, {"batch", "batch-adaline", "batch-logistic"}
NEURONS = {"online", "hebb", *DESCENTS, *BATCHES}
OWNERS = {
    "--bias-input -1": {"kesler", "network", *NEURONS},
    "--lift quadratic": {"kesler", *NEURONS},
    "--init random": {"kesler", "network", *NEURONS},
    "--threshold 0.5": NEURONS,
    "--margin 0.5": {"online", "batch", "kernel"},
    "--combine sum": BATCHES,
    "--batch-size 2": {"network", *DESCENTS},
    "--output tanh": {"network"},
    "--rivals all": {"kesler"},
    "--order first-mistake": {"online", "kesler", "kernel"},
    "--order random-mistake": {"online", "kesler", "kernel"},
    "--order 2,3,1": {"online", "kesler", "hebb", "kernel", "network", *DESCENTS},
    "--all-epochs": {"online", "batch", "kesler", "kernel"},
    "--alpha 1,0,2,0": {"online", "kernel"},
    "--kernel polynomial": {"kernel"},
    "--gamma 1/2": {"kernel"},
    "--hidden 2": {"network"},
    "--activation relu": {"network"},
    "--loss squared": {"network", "logistic", "batch-logistic"},
}


def learnt(document):
    return np.column_stack([document["bias"], document["weights"]]).tolist()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("typed", OWNERS)
def test_an_option_is_used_or_refused_by_name(cli, rule, typed):
    flag, _, value = typed.partition(" ")
    value = int(value) if value.isdigit() else value
    options = {"rule": rule, flag[2:].replace("-", "_"): value or True}
    result = cli(f"train and.csv --rule {rule} {typed} --json")
    # A rule that the table does not know is held to what it declares.
    is_listed = any(rule in owners for owners in OWNERS.values())
    declares = not Settings(**options).misfits(2)
    if rule in OWNERS[typed] if is_listed else declares:
        assert result.json["weights"] == train(*GATE, **options).weights.tolist()
        return
    assert (result.status, result.out) == (1, "")
    cause = f"The {rule} rule has no use for {flag}"
    if flag == "--combine" and rule in OWNERS["--batch-size 2"]:
        cause = "--combine is for a --batch-size above 1"
    assert cause in result.err
    with pytest.raises(InputError, match=cause):
        train(*GATE, **options)


@pytest.mark.parametrize("flag", ["--degree", "--coef0"])
def test_the_polynomials_options_need_that_kernel(cli, flag):
    line = f"train and.csv --rule kernel {flag} 2"
    assert f"{flag} is for --rule kernel with --kernel polynomial" in cli(line).err
    assert cli(f"{line} --kernel polynomial --json").json["settings"][flag[2:]] == 2


def test_starting_counts_are_refused_for_three_classes():
    with pytest.raises(InputError, match="--alpha is for two classes"):
        train(CORNERS, [0, 1, 2, 2], rule="online", alpha=[1, 0, 0, 0])


@pytest.mark.parametrize(
    ("typed", "flag"),
    [
        ("--rule hebb --epochs 5", "--epochs"),
        ("--rule kesler --tie mistake", "--tie"),
        ("--rule batch --order file", "--order"),
        ("--rule kernel --rate 2", "--rate"),
        ("--rule adaline --update label", "--update"),
        ("--no-bias --bias-input -1", "--bias-input"),
    ],
)
def test_an_option_that_changes_nothing_is_not_passed_over_in_silence(cli, typed, flag):
    assert flag in cli(f"train and.csv {typed}").err


@pytest.mark.parametrize(
    ("typed", "spelt_out"),
    [
        ("duda-hart --rule online", "--tie mistake"),
        ("fausett --rule batch", "--rule batch --margin 0.2"),
        ("fausett --rule kesler", "--rule kesler"),
        ("zurada --rule kesler", "--rule kesler --bias-input -1"),
        ("caltech --rule batch", "--rule batch --tie mistake"),
        ("caltech --rule hebb", "--rule hebb --tie mistake"),
    ],
)
def test_a_preset_with_another_rule_keeps_the_conventions_that_fit(cli, typed, spelt_out):
    got = cli(f"train and.csv --preset {typed} --json").json
    expected = cli(f"train and.csv --order file --update label --rate 1 {spelt_out} --json").json
    assert (learnt(got), got["training"]) == (learnt(expected), expected["training"])


@pytest.mark.parametrize("labels", [[0, 0, 0, 1], [0, 1, 2, 2]])
@pytest.mark.parametrize("rule", ["auto", *RULES])
def test_every_preset_goes_with_every_rule(rule, labels):
    short = {} if rule == "hebb" else {"epochs": 2}  # Hebb's rule has its one pass.
    if rule == "adaline":  # Hagan's LMS doubles the error, and diverges at his perceptron's rate.
        short["rate"] = 0.1
    for preset in PRESETS:
        assert train(CORNERS, labels, preset=preset, rule=rule, **short).training.steps > 0


def test_an_option_typed_beside_a_preset_is_still_refused(cli):
    assert "--margin" in cli("train and.csv --preset fausett --rule kesler --margin 0.2").err


def test_one_point_is_enough_once_the_classes_are_named(cli):
    Path("one.csv").write_text("x1,x2,class\n2,3,cat\n")
    assert "--all-classes" in cli("train one.csv").err
    line = "train one.csv --preset mit --json --all-classes"
    assert learnt(cli(f"{line} dog,cat").json) == [[1, 2, 3]]
    assert learnt(cli(f"{line} cat,dog").json) == [[-1, -2, -3]]
    three = cli(f"{line} dog,cat,bird").json
    assert learnt(three) == [[-1, -2, -3], [1, 2, 3], [0, 0, 0]]
    assert three["data"]["class_counts"] == {"dog": 0, "cat": 1, "bird": 0}
    model = train([[2, 3]], [7], all_classes=[7, 5], preset="mit")
    assert model.predict([[2, 3], [-2, -3]]).tolist() == [7, 5]


@pytest.mark.parametrize(
    ("classes", "message"), [("-1,2", 'class "1"'), ("-1,1,a,a", "different classes")]
)
def test_the_named_classes_must_cover_the_points_and_differ(cli, classes, message):
    result = cli(f"train and.csv --all-classes {classes}")
    assert result.status == 1
    assert message in result.err
    with pytest.raises(InputError, match=message):
        train(*GATE, all_classes=classes.split(","))


def test_without_a_bias_a_typed_one_is_0_or_left_out(cli):
    line = "train and.csv --no-bias --stop-after 0 --json --init"
    assert learnt(cli(f"{line} 3,4").json) == learnt(cli(f"{line} 0,3,4").json) == [[0, 3, 4]]
    for init in ("2,3,4", "0,3,4,2,3,4 --rule kesler"):
        result = cli(f"{line} {init}")
        assert result.status == 1
        assert "--threshold" in result.err
    with pytest.raises(InputError, match="--threshold"):
        train(*GATE, bias=False, init=[2, 3, 4])


def test_fractions_are_numbers(cli):
    typed = "--rate 1/2 --init -1/4,3/2,0.3/0.1 --threshold -1/5 --margin 1/10 --bias-input -1/2"
    settings = cli(f"train and.csv {typed} --stop-after 0 --json --out m.json").json["settings"]
    names = "rate", "init", "threshold", "margin", "bias_input"
    assert [settings[name] for name in names] == [0.5, [-0.25, 1.5, 3], -0.2, 0.1, -0.5]
    [[score]] = cli("predict m.json --item 1/3,-1/2 --json").json["scores"]
    assert score == pytest.approx(1 / 8 + 1 / 2 - 3 / 2 + 1 / 5)
    assert train(*GATE, rate="1/8").settings.rate == 0.125
    assert "divides by 0" in cli("train and.csv --rate 1/0").err


def test_a_typed_order_goes_by_the_rows_of_the_file(cli):
    """Row 2 of xor.csv lacks a value."""
    cli("train xor.csv --order 5,3,3 --epochs 1 --steps s.csv")
    visited = [",".join(row[1:4]) for row in csv_rows(Path("s.csv"))[1:]]
    assert visited == [",,", "5,1,1", "3,0,1", "3,0,1"]
    assert "row 2" in cli("train xor.csv --order 1,2").err


def test_counts_go_by_the_rows_of_the_file(cli):
    line = "train xor.csv --preset mit --json --alpha"
    start = cli(f"{line} 1,0,4,0,2 --stop-after 0").json
    assert (learnt(start), start["training"]["alpha"]) == ([[1, -2, 2]], [1, 0, 4, 0, 2])
    assert cli(f"{line} 1,0,4,0,2 --order 4 --epochs 1").json["training"]["alpha"] == [
        1,
        0,
        4,
        1,
        2,
    ]
    assert "row 2" in cli(f"{line} 1,1,4,0,2").err
    assert "5 rows" in cli(f"{line} 1,4,0,2").err


@pytest.mark.parametrize(
    ("with_gap", "without"),
    [("--order 3,4", "--order 2,3"), ("--alpha 0,0,1,0,0", "--alpha 0,1,0,0")],
)
def test_a_picture_goes_by_the_rows_of_the_file(cli, qapp, with_gap, without):
    Path("whole.csv").write_text(Path("xor.csv").read_text().replace("5,,a\n", ""))
    assert cli(f"render xor.csv {with_gap} --step 1 --out gap.png").status == 0
    assert cli(f"render whole.csv {without} --step 1 --out whole.png").status == 0
    assert Path("gap.png").read_bytes() == Path("whole.png").read_bytes()


@pytest.mark.parametrize("typed", ["", "--alpha 200,0,0,0", "--margin 5", "--threshold 50"])
def test_the_mistake_bound_holds_where_it_is_said_to_apply(cli, typed):
    verdict = cli(f"explain and.csv {typed} --json").json
    updates = cli(f"train and.csv {typed} --epochs 999 --json").json["training"]["updates"]
    assert verdict["bound_applies"] == (updates <= verdict["mistake_bound"])


def test_held_out_rows_leave_a_typed_order_with_a_note(cli):
    result = cli("train and.csv --order 1,2,3,4 --test-share 0.3 --json")
    assert len(result.json["settings"]["order"]) == result.json["data"]["rows"] == 3
    assert "have left your order" in result.err


def test_python_warns_of_an_option_that_the_rule_lacks():
    with pytest.warns(UserWarning, match="kesler rule has no use for tie"):
        train(CORNERS, [0, 1, 2, 2], tie="mistake")


def test_python_warns_of_hidden_units_without_a_network_even_at_their_default():
    with pytest.warns(UserWarning, match="no use for hidden, an option of the network rule"):
        train(*GATE, hidden=4)
    with pytest.raises(InputError, match="rule network"):
        train(*GATE, hidden=3)


@pytest.mark.parametrize(
    ("plain", "idle", "said"),
    [
        ("--rule network", "--error-factor 2", "--error-factor is for a squared loss, so"),
        ("--rule adaline", "--batch-size 1 --combine sum", "is for a --batch-size above 1, so"),
        ("--rule online", "--loss cross-entropy", "has no use for --loss, so"),
        ("--rule online", "--hidden 4", "--hidden, an option of the network rule, so"),
    ],
)
def test_an_option_that_changes_nothing_is_noted_with_the_reason(cli, plain, idle, said):
    command = f"train and.csv --stop-after 3 --json {plain}"
    result = cli(f"{command} {idle}")
    assert said in result.err
    assert learnt(result.json) == learnt(cli(command).json)


def test_a_networks_start_may_be_a_matrix_for_each_layer():
    options = {"rule": "network", "hidden": 2, "stop_after": 0}
    first, second = np.array([[1, 2, 3], [4, 5, 6]]), [[7, 8, 9]]
    model = train(*GATE, init=[first, second], **options)
    assert (model.hidden_bias.tolist(), model.weights.tolist()) == ([1, 4], [[8, 9]])
    with pytest.raises(InputError, match="finite numbers"):
        train(*GATE, init=[first, [[7, "x", 9]]], **options)
