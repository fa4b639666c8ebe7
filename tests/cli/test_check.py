import json
import shlex
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui.learning.presets import PRESETS
from tests.checking.exercises import exercise

# AND by hand: rate 1, the file's order, and a score of 0 counts as positive.
STEPS = [(-1, 0, 0)] * 3 + [(0, 1, 1), (-1, 1, 1), (-2, 1, 0), (-2, 1, 0), (-1, 2, 1)]
BY_HAND = "and.csv --preset cs188"


def table(rows, form="{1},{2},{3}", head=""):
    lines = [form.format(number, *row) for number, row in enumerate(rows, 1)]
    Path("mine.txt").write_text(head + "\n".join(lines), "utf-8")
    return "--table mine.txt"


def trained(cli, line, options=()):
    model = cli(f"train {line} {shlex.join(options)} --json").json
    return np.column_stack([model["bias"], model["weights"]])


@pytest.mark.parametrize(
    "answer",
    [
        "-3,2,1",
        "−3, 2, 1",
        "[-3 2 1]",
        "(-3; 2; 1)",
        "w = (2, 1), b = -3",
        "b=-3 w=[2 1]",
        "w: [2, 1], b: -3",
        "w₁ = 2, w₂ = 1, w₀ = −3.",
        "w = [-3, 2, 1]^T",
        "-6/2, 4 / 2, 1.0",
        "-3,0\t2,0\t1,0",
        "-3,0 2,0 1,0",
        "-3\n2\n1",
        "2·x₁ + x₂ − 3 = 0",
        "2x1 + x2 - 3",
        "-3 + x_2 + 2*x_1 >= 0",
        "z = 2x + y - 3",
        "f(x) = sign(2 x1 + x2 - 3)",
        "2x1 + x2 = 3",
        "w2 = 1, w1 = 2, b = -3",
        "final weights -3 2 1",
        "<-3, 2, 1>",
        r"$\mathbf{w} = \begin{bmatrix} -3 \\ 2 \\ 1 \end{bmatrix}$",
        r"\( \vec{w} = \left( -\frac{6}{2},\, 2,\, 1 \right)^\top \)",
        r"w = \left[\begin{array}{c} 2 \\ 1 \end{array}\right], \quad b = -3",
    ],
)
def test_final_weights_are_read_as_typed(cli, answer):
    verdict = cli(f"check {BY_HAND} --answer {shlex.quote(answer)} --json").json
    assert [verdict[key] for key in ("agrees", "first_difference", "explanations")] == [
        True,
        None,
        [],
    ]


@pytest.mark.parametrize(
    ("form", "head"),
    [
        ("{1} {2} {3}", ""),
        ("{1} {2} {3}", "0 0 0\n"),
        ("{0}\t{1},0\t{2},0\t{3},0", ""),
        ("{0};{1};{2};{3}", "0;0;0;0\n"),
        ('"{1},0","{2},0","{3},0"', ""),
        ("| {0} | {2} | {3} | {1} |", "My work\n\n| step | w1 | w2 | b |\n|---|---|---|---|\n"),
        ("1,{0},{1},{2},{3},yes", "epoch,step,bias,w_1,w_2,checked\nstart,,0,0,0,\n"),
        ("Step {0}: w = ({2}, {3}), b = {1}", ""),
        ("{0} ({1}, {2}, {3})", "step w\n"),
        ("{0} & ${1}$ & ${2}$ & ${3}$ \\\\", ""),
        (r"\hline {0} & $\begin{{pmatrix}} {1} \\ {2} \\ {3} \end{{pmatrix}}$ \\", "k & w\n"),
        ("{0} | 7 - 7 = {1} | {2} | {3}", "step | b | w1 | w2\n"),
        ("{2} x1 + {3} x2 + {1}", ""),
    ],
)
def test_tables_are_read_as_pasted(cli, form, head):
    assert cli(f"check {BY_HAND} {table(STEPS, form, head)} --json").json["agrees"]
    wrong = [*STEPS[:5], (-2, 1, 5), *STEPS[6:]]
    assert cli(f"check {BY_HAND} {table(wrong, form, head)} --json").json["first_difference"] == 6


@pytest.mark.parametrize(
    "line",
    [
        *(f"and.csv --preset {preset}" for preset in PRESETS),
        "and.csv --no-bias --epochs 3",
        "and.csv --standardize",
        "and.csv --rule adaline --epochs 3",
        "three.csv",
        "three.csv --preset hagan --epochs 4",
        "xor.csv --rule kernel",
        "xor.csv --rule network --hidden 2 --epochs 2",
    ],
)
def test_the_programs_own_step_table_agrees(cli, line):
    Path("three.csv").write_text("x1,x2,class\n2,0,A\n0,2,B\n-1,-2,C\n3,1,A\n")
    assert cli(f"train {line} --steps steps.csv --steps steps.md").status == 0
    for name in ("steps.csv", "steps.md"):
        assert cli(f"check {line} --table {name} --json").json["agrees"], name


def test_the_likeliest_conventions_come_first_with_their_course(cli):
    verdict = cli("check and.csv --order file --rate 1 --update label --answer=-4,3,2 --json").json
    first = verdict["explanations"][0]
    assert not verdict["agrees"] and first["options"] == ["--tie", "mistake"]
    assert first["sentence"].startswith("They would follow if a score of 0 counts as a mistake.")
    assert "MIT" in first["sentence"] and "mit" in first["courses"]


@pytest.mark.parametrize(
    ("given", "book"),
    [
        ("and.csv --order file --update label", "--rate 0.37"),
        ("and.csv --order file --update label", "--rate 1/3"),
        (BY_HAND, "--positive -1"),
        (BY_HAND, "--epochs 2"),
        (BY_HAND, "--stop-after 5"),
        ("and.csv --order file --rate 1 --update label", "--rule batch --combine sum"),
        (f"{BY_HAND} --epochs 1", "--epochs 50"),
        ("and.csv --init 0.5,-1,2", "--rate 0.35 --update label --order first-mistake"),
        ("and.csv --preset duda-hart", "--rule online --combine mean"),
        ("and.csv --preset fausett", "--margin 0"),
        ("and.csv --rule adaline --epochs 2", "--order file --rate 0.2"),
    ],
)
def test_the_options_give_the_weights(cli, given, book):
    weights = trained(cli, f"{given} {book}")
    answer = ",".join(f"{value:.10g}" for value in weights.ravel())
    explanations = cli(f"check {given} --answer={answer} --json").json["explanations"]
    assert explanations and len(explanations[0]["options"]) <= len(book.split())
    for each in explanations:
        assert np.allclose(trained(cli, given, each["options"]), weights), each


@pytest.mark.parametrize("seed", range(100, 110))
def test_the_options_give_a_random_tables_last_row(cli, seed):
    task = exercise(np.random.default_rng(seed), own_order=seed % 3 == 0)
    task.bias_last, steps = False, task.oracle.run().trace[:15]
    Path("points.csv").write_text(task.csv)
    Path("mine.txt").write_text(task.table(steps, updates_only=False))
    given = "points.csv"
    if task.given.has_given_start:
        given += f" --init={','.join(map(str, task.given.init))}"
    verdict = cli(f"check {given} --table mine.txt --json").json
    explanations = [{"options": []}] if verdict["agrees"] else verdict["explanations"]
    assert explanations
    for each in explanations:
        weights = trained(cli, given, each["options"])
        if "--bias-input=-1" in each["options"]:
            weights[:, 0] *= -1  # An export has the constant of the score.
        assert np.allclose(weights, np.array(steps[-1].weights, float)), each


def test_a_bias_written_last_needs_no_option(cli):
    first = cli(f"check {BY_HAND} --answer '[2 1 -3]' --json").json["explanations"][0]
    assert first["options"] == [] and "the bias is written last" in first["sentence"]


@pytest.mark.parametrize(
    ("row", "weights", "cause", "words"),
    [
        (6, (0, 0.5, 1), "wrong-sign", "The update has the wrong sign."),
        (6, (-0.5, 0.5, 0), "forgotten-bias", "The bias was not updated."),
        (6, (0, 0.5, 0), "bias-sign", "The bias moved the wrong way."),
        (6, (-1, 0.5, 1), "weight-sign", "One weight moved the wrong way."),
        (6, (-1.5, 0.5, -0.5), "forgotten-rate", "was not multiplied by the rate."),
        (6, (-0.5, 0.5, 0.5), "missed-update", "its update was missed."),
        (7, (-1.5, 0, 0), "needless-update", "should have stayed as they were."),
        (6, (-1, 0.5, 9), "", "Step 6 is where they part."),
    ],
)
def test_the_usual_slips_are_named(cli, row, weights, cause, words):
    rows = (np.array(STEPS) / 2).tolist()
    rows[row - 1] = weights
    verdict = cli(f"check {BY_HAND} --rate 0.5 {table(rows)} --json").json
    assert verdict["first_difference"] == verdict["slip"]["step"] == row
    assert (verdict["slip"]["cause"], verdict["explanations"]) == (cause, [])
    assert verdict["sentence"].endswith(words)


@pytest.mark.parametrize(("tie", "words"), [("negative", "negative"), ("mistake", "a mistake")])
def test_an_explanation_names_the_tie_that_it_ran(cli, tie, words):
    stated = "and.csv --order file --rate 1 --update label"
    answer = ",".join(map(str, trained(cli, f"{stated} --tie {tie}")[0]))
    [first, *_] = cli(f"check {stated} --answer={answer} --json").json["explanations"]
    assert first["options"] == ["--tie", tie]
    assert f"if a score of 0 counts as {words}." in first["sentence"]


def test_weights_from_an_early_stop_are_called_unfinished(cli):
    said = cli(f"check {BY_HAND} --answer 0,1,1").out
    assert "get 3 points wrong, so they are final only if you were told to stop." in said


def test_a_slip_in_a_table_of_updates_under_another_books_conventions(cli):
    said = cli(f"check and.csv {table([STEPS[0], *STEPS[3:5], (0, 1, 2)])}").out
    assert said.startswith(
        "Step 6 is where they part. That is row 4 of your table. The update has the wrong"
    )
    assert "--order file --rate 1 --update label" in said
    assert "Should be  (−2, 1, 0)" in said and "You have   (0, 1, 2)" in said


def said_of(cli, rows, options=""):
    """Five points, whose table under MIT's conventions ends at (0, −3, 4) in step 6."""
    Path("five.csv").write_text("1,2,1\n2,-1,-1\n-1,1,1\n0,-2,-1\n3,1,-1\n")
    Path("mine.txt").write_text("\n".join(rows), "utf-8")
    return cli(f"check five.csv --table mine.txt {options}").out


FIRST_EPOCH = ["1 1 2", *["0 -1 3"] * 3, "-1 -4 2"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1 1 -2", "0 -1 -1", "1 -2 0"], "One weight moved the wrong way"),
        (["0 1 2", *["-1 -1 3"] * 9], "The bias was not updated"),
    ],
)
def test_a_slip_in_the_first_step_is_found_with_no_options_given(cli, rows, cause):
    said = said_of(cli, rows)
    assert said.startswith(f"Step 1 is where they part. {cause}") and "Should be  (1, 1, 2)" in said


def test_a_first_row_may_be_a_start_that_was_not_given(cli):
    rows = ["1 -1 -1", "2 0 1", "1 -2 2", "1 -2 2"]
    said = said_of(cli, rows)
    assert said.startswith("These are not confirmed.") and "--init 1,-1,-1" in said
    assert said_of(cli, rows, "--preset mit --init=1,-1,-1").startswith("These agree")


def test_ties_treated_in_two_ways_name_both_steps(cli):
    said = said_of(cli, ["1 1 2", *["0 -1 3"] * 8, "-1 -4 2", *["0 -3 4"] * 10]).lower()
    assert "step 5 is where" in said and "step 10 is where" in said


def test_unfinished_work_is_called_so(cli):
    assert said_of(cli, FIRST_EPOCH, "--preset mit").startswith("These agree so far.")
    said = said_of(cli, FIRST_EPOCH)
    assert said.startswith("These are right so far if")
    assert said.endswith("not finished: your last weights get 1 point wrong.\n")
    assert "the rate is 1" in said and "where they part" not in said


def test_the_rate_is_the_one_that_multiplies_t_x(cli):
    assert "the rate is 0.5" in said_of(cli, ["0.5 0.5 1", *["0 -0.5 1.5"] * 3, "-0.5 -2 1"])


def test_a_row_may_say_that_nothing_changed(cli):
    rows = ["1: 1 1 2", "2: 0 -1 3", "3: no change", "same", "5: -1 -4 2", "6: 0 -3 4"]
    assert said_of(cli, rows, "--preset mit").startswith("These agree.")


def test_weights_that_no_run_gives_are_still_judged(cli):
    assert "Yours separate the points" in cli("check and.csv --answer=-170,111,103").out
    assert "Yours get 3 points wrong" in cli("check and.csv --answer=170,111,103").out


def test_the_rate_is_inferred_from_rounded_rows(cli):
    rows = table(np.array(STEPS) / 3, "{1:.2f} {2:.2f} {3:.2f}")
    word, rate, *_ = cli(f"check {BY_HAND} {rows} --json").json["explanations"][0]["options"]
    assert (word, float(rate)) == ("--rate", pytest.approx(1 / 3))


def test_mixed_fractions(cli):
    assert cli(f"check {BY_HAND} --rate 1/2 --answer=-1½,1,½ --json").json["agrees"]


def test_a_row_an_epoch(cli):
    assert cli(f"check {BY_HAND} {table(STEPS[3::4])} --json").json["agrees"]


def test_one_slip_may_explain_final_weights(cli):
    Path("two.csv").write_text("x1,x2,class\n3,1,1\n-1,4,-1\n")
    slip = cli("check two.csv --preset mit --answer=-1,4,-3 --json").json["slip"]
    assert (slip["step"], slip["cause"]) == (1, "forgotten-bias")


@pytest.mark.parametrize(
    ("answer", "agrees"),
    [("1,0.44,1.4", True), ("1,0.4,1.4", True), ("1,0,1", False), ("1,0.45,1.4", False)],
)
def test_values_match_to_the_digits_typed(cli, answer, agrees):
    Path("one.csv").write_text("x1,x2,class\n0.437,1.4,1\n-5,-5,-1\n")
    assert cli(f"check one.csv --preset mit --answer {answer} --json").json["agrees"] == agrees


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--answer 1,2,3,4", "That is 4 numbers. These points need the bias and 2 weights."),
        ("--answer 1,2o,3", '"2o" is not a number'),
        ("--answer l,1,1 --no-bias", '"l" is not a number'),
        ("--answer '1 O 1'", '"O" is not a number'),
        ("--answer 'b = l, w = (1, 1)'", '"l" is not a number'),
        ("--table lettered.txt", '"l" in line 2 of the numbers is not a number'),
        ("--answer nothing", "There are no numbers to check."),
        ("--answer 1,2,1e400", "too large"),
        ("--answer 1,2,1/0", "divides by 0"),
        ("--answer 1,2 --rule kernel --bias", "the count α of each of the 4 points"),
        ("--table absent.csv", "absent.csv cannot be read"),
        ("--table ragged.txt", 'Line 2 of the numbers has 2 numbers, as "1o" is not one'),
        ("--table begun.txt --init zeros", "Give your starting weights as Start (--init)"),
        ("--table long.txt", "At most 5,000 lines"),
    ],
)
def test_what_cannot_be_read_names_its_cause(cli, words, message):
    Path("ragged.txt").write_text("1 2 3\n1 1o 3\n1 2 3")
    Path("begun.txt").write_text("step,b,w1,w2\nstart,1,1,1\n1,0,1,1")
    Path("lettered.txt").write_text("x1,x2,t,y,b,w1,w2\n0,0,-1,1,-1,0,0\n0,1,-1,-1,l,0,0")
    Path("long.txt").write_text("1 2 3\n" * 6000)
    result = cli(f"check and.csv {words}")
    assert result.status == 1 and message in result.err


@pytest.mark.parametrize(
    "options", ["--all-epochs", "--alpha 1,0,0,1", "--rule kernel", "--rule kesler"]
)
def test_other_rules_are_tried_beside_options_that_they_lack(cli, options):
    Path("mine.txt").write_text("7 0.5 9 2 4\n3 1 -8 0.25 6")
    assert cli(f"check and.csv {options} --table mine.txt --json").json["verdict"] == "differs"


def test_a_huge_number_does_not_blur_the_rows_before_it(cli):
    rows = table([(-1, 0, 0), (-1, 5, 0), (1e30, 0, 0)])
    assert cli(f"check {BY_HAND} {rows} --json").json["first_difference"] == 2


def test_a_large_set_says_what_the_search_left_out(cli):
    points = np.random.default_rng(0).normal(size=(3000, 2))
    np.savetxt("many.csv", np.c_[points, np.arange(3000) % 2], delimiter=",")
    verdict = cli("check many.csv --answer 71.5,-30.25,9 --json").json
    assert "the search left out" in json.dumps(verdict["notes"])
