"""Which verdict `check` gives, and above all when it must not approve."""

import shlex
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui.document.edits import change_settings
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import save_project
from perceptron_gui.files.tables.reading import read_dataset
from perceptron_gui.learning.presets import settings_for
from tests.checking.published import ADALINE_ROUNDED, BIPOLAR_OR, HEBB, SOLUTIONS

APPROVALS = "agrees", "right-if"
STATED = "--order file --rate 1 --update label --tie positive"
# AND by hand, where a score of 0 counts as a mistake.
TIES_ERR = "-1 0 0\n0 1 1\n-1 1 1\n-2 1 0\n-1 2 1\n-2 2 0\n-3 1 0\n-2 2 1"
TIES_ERR += "\n-3 1 1\n-2 2 2\n-3 2 1\n-2 3 2\n-3 3 1"
ADALINE = "or.csv --rule adaline --rate 0.1 --init 0.1,0.1,0.1 --order file"


@pytest.fixture(autouse=True)
def _more_files(_folder_of_files):
    Path("or.csv").write_text(BIPOLAR_OR.replace(" ", "\n"))
    Path("five.csv").write_text("a,b,class\n0,3,-1\n2,-4,1\n2,2,1\n4,4,1\n-1,-2,-1\n")


def on_table(cli, line, text):
    Path("mine.txt").write_text(text, "utf-8")
    return cli(f"check {line} --table mine.txt --json").json


@pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda each: each.name)
def test_published_solutions_are_recognised(cli, solution):
    Path("points.csv").write_text(solution.csv)
    line = f"points.csv {solution.given}"
    if solution.is_table:
        assert on_table(cli, line, solution.text)["verdict"] in APPROVALS
    else:
        reply = cli(f"check {line} --answer={shlex.quote(solution.text)} --json").json
        assert reply["verdict"] in (*APPROVALS, "could-be")


@pytest.mark.parametrize(
    "line",
    [
        "five.csv --order file --rate 1 --update label --answer=0,3,-1",
        "and.csv --answer=0,-3,-3",
        f"and.csv {STATED} --answer=-6,4,2",
        "and.csv --preset cs188 --answer=-4,3,2",
        "and.csv --preset cs188 --positive 1 --answer=4,-3,-2",
    ],
)
def test_wrong_weights_are_never_called_right(cli, line):
    assert cli(f"check {line} --json").json["verdict"] not in APPROVALS
    assert "right" not in cli(f"check {line}").out


@pytest.mark.parametrize("options", ["", STATED, "--rule hebb"])
def test_the_start_is_no_answer(cli, options):
    reply = cli(f"check and.csv {options} --answer=0,0,0 --json").json
    assert (reply["verdict"], reply["explanations"]) == ("differs", [])


def test_a_few_small_numbers_could_be_and_their_table_is_right(cli):
    reply = cli("check and.csv --answer=-4,3,2 --json").json
    assert reply["verdict"] == "could-be"
    for words in ("not confirmed", "a score of 0 counts as a mistake", "give your table"):
        assert words in reply["sentence"]
    assert on_table(cli, "and.csv", TIES_ERR)["verdict"] == "right-if"


@pytest.mark.parametrize(
    "stated", ["--tie positive", "--preset cs188", "--order shuffle", "--rate 0.1"]
)
def test_what_is_stated_is_a_fact_even_at_its_default(cli, stated):
    assert on_table(cli, f"and.csv {stated}", TIES_ERR)["verdict"] in ("slip", "differs")


def test_a_projects_course_is_stated(cli):
    project = new_project(read_dataset(Path("and.csv")).dataset, settings_for("cs188"))
    save_project(Path("and.perceptron"), Lecture.of(project))
    reply = on_table(cli, "and.perceptron", TIES_ERR)
    assert reply["verdict"] == "slip"
    assert "But as given, a score of 0 counts as positive" in reply["explanations"][0]["sentence"]


def test_a_projects_typed_rate_is_stated_even_at_its_default(cli):
    table = "-0.5,0,0\n-0.75,0,-0.25\n-0.875,-0.125,-0.25\n0.25,1,0.875"  # At a rate of 0.5.
    project = new_project(read_dataset(Path("and.csv")).dataset)
    for typed, approved in (({}, True), ({"rate": 0.1}, False)):
        saved = change_settings(project, rule="adaline", **typed).project
        save_project(Path("and.perceptron"), Lecture.of(saved))
        assert (on_table(cli, "and.perceptron", table)["verdict"] in APPROVALS) == approved


def test_an_agreement_names_the_defaults_that_it_rests_on(cli):
    reply = cli("check and.csv --order file --rate 1 --answer=-6,4,2 --json").json
    assert reply["agrees"] and "defaults: a mistake adds η (t − y) x." in reply["notes"][0]
    assert cli(f"check and.csv {STATED} --answer=-3,2,1 --json").json["notes"] == []


def test_a_bias_read_as_last_does_not_hide_the_plain_reading(cli):
    Path("six.csv").write_text("-1,-3,1\n4,4,-1\n-1,-1,1\n-1,0,-1\n4,-2,-1\n-1,2,-1\n")
    explanations = cli("check six.csv --label 3 --answer=-1,-1.5,-1.5 --json").json["explanations"]
    assert any("training stops after 1 epoch" in each["sentence"] for each in explanations)


def test_a_named_bias_that_counts_up_is_no_step_number(cli):
    Path("three.csv").write_text("x1,x2,class\n0,-1,1\n-4,-1,-1\n-3,2,-1\n")
    line = "three.csv --order file --rate 1 --update label --tie negative"
    reply = on_table(cli, line, "b,w1,w2\n1,0,-1\n2,4,0")
    assert (reply["verdict"], reply["first_difference"]) == ("slip", 2)


def test_file_order_counts_as_no_change(cli):
    reply = cli("check and.csv --rate 1 --update label --answer=-3,2,1 --json").json
    assert (reply["verdict"], reply["explanations"][0]["options"]) == (
        "right-if",
        ["--order", "file"],
    )


@pytest.mark.parametrize(
    ("line", "stop"),
    [
        (f"and.csv {STATED} --answer=0,1,1", "--epochs 1"),
        (f"and.csv {STATED} --answer=-1,1,1", "--stop-after 5"),
        (f"xor.csv {STATED} --answer=0,-1,0", "--epochs 100"),
        ("and.csv --rate 1 --answer=-2,0,0", "--rule hebb"),
    ],
)
def test_weights_that_get_points_wrong_need_a_stated_stop(cli, line, stop):
    assert cli(f"check {line} --json").json["verdict"] not in APPROVALS
    assert cli(f"check {line} {stop} --json").json["verdict"] == "agrees"


def test_many_digits_confirm_final_weights(cli):
    line = "check or.csv --init 0.1,0.1,0.1 --json --answer"
    assert cli(f"{line} 0.2439,0.2621,0.2787").json["verdict"] == "right-if"
    assert cli(f"{line} 0.2439,0.2621,0.2797").json["verdict"] == "differs"
    assert cli(f"{line} 0.2,0.3,0.3").json["verdict"] not in APPROVALS


def test_rounding_at_each_step_is_accepted_and_excuses_no_slip(cli):
    assert on_table(cli, ADALINE, ADALINE_ROUNDED)["agrees"]
    reply = on_table(cli, ADALINE, ADALINE_ROUNDED.replace("0.36 0.22", "0.36 0.25"))
    assert (reply["verdict"], reply["first_difference"]) == ("slip", 6)
    line = f"check {ADALINE} --epochs 2 --json --answer"
    assert cli(f"{line} 0.34,0.36,0.38").json["agrees"]
    assert cli(f"{line} 0.34,0.36,0.37").json["verdict"] not in APPROVALS


def test_numbers_that_needed_no_rounding_have_to_be_exact(cli):
    line = "check and.csv --order file --rate 0.1 --update label --json"
    assert cli(f"{line} --answer=-0.3,0.2,0.2").json["verdict"] not in APPROVALS


def test_a_value_halfway_between_two_roundings_invents_no_rate(cli):
    Path("two.csv").write_text("1,1,1\n-1,-1,-1\n")
    for answer in ("0.1,0.1,0.1", "-0.1,0.1,0.1"):
        for each in cli(f"check two.csv --answer={answer} --json").json["explanations"]:
            assert "the rate is 0.1" in each["sentence"]
    Path("quarter.csv").write_text("0.25,1,-1\n1,-2,1\n")
    for weight in ("-0.02", "-0.03"):
        [each, *_] = on_table(cli, "quarter.csv", f"-0.10 {weight} -0.10")["explanations"]
        assert "the rate is 0.1" in each["sentence"]


def test_rounding_invents_no_rate_that_hides_a_slip(cli):
    Path("six.csv").write_text("-1,2,1\n1,0,-1\n2,-2,-1\n1,1,1\n0,1,1\n0,-1,-1\n")
    # With a rate of 0.1 and a threshold of 0.5, the update of step 4 has a slip.
    rows = ["-0.1 0.2"] * 3 + ["0 0.2"] + ["0 0.3"] * 5 + ["0.1 0.4"] + ["0.1 0.5"] * 6
    rows += ["0.1 0.6"] * 8
    assert on_table(cli, "six.csv --no-bias", "\n".join(rows))["verdict"] not in APPROVALS


def test_the_x_columns_give_the_order_whatever_the_file_calls_them(cli):
    Path("named.csv").write_text("a,b,class\n-1,1,-1\n1,1,1\n-1,-1,-1\n1,-1,-1\n")
    options = on_table(cli, "named.csv", HEBB)["explanations"][0]["options"]
    assert options[:4] == ["--rule", "hebb", "--order", "2,4,1,3"]
    assert on_table(cli, "named.csv --order file", HEBB)["verdict"] not in APPROVALS


def test_half_of_hebbs_pass_is_only_right_so_far(cli):
    Path("bipolar.csv").write_text("1,1,1\n1,-1,-1\n-1,1,-1\n-1,-1,-1\n")
    line, rows = "bipolar.csv --rule hebb --rate 1", HEBB.splitlines()
    assert on_table(cli, line, "\n".join(rows[:4]))["sentence"].startswith("These are right so far")
    assert on_table(cli, line, HEBB)["sentence"].startswith("These are right if")


def test_a_missed_update_is_not_taken_for_an_order_of_ones_own(cli):
    rows = "-1 0 -3\n-1 0 -3\n-1 0 -3\n0 4 1\n0 4 1\n-1 4 -2"
    reply = on_table(cli, "five.csv", rows)
    assert (reply["verdict"], reply["slip"]["cause"]) == ("slip", "missed-update")


@pytest.mark.parametrize("options", ["", "--rule adaline"])
def test_adalines_options_say_all_that_could_be_chosen_automatically(cli, options):
    Path("far.csv").write_text("3,1,1\n2,4,-1\n4,2,1\n")
    book = "--rule adaline --rate 0.01 --order file --epochs 3"
    assert cli(f"train far.csv {book} --steps steps.csv").status == 0
    [each] = cli(f"check far.csv {options} --table steps.csv --json").json["explanations"]
    theirs, ours = (
        cli(f"train far.csv {words} --json").json
        for words in (book, shlex.join([*options.split(), *each["options"]]))
    )
    assert np.allclose(theirs["weights"], ours["weights"])


@pytest.mark.parametrize("last", ["w = (9,9,9)'", "w = (-2,l,9)", "(9,9,9)T", "w = (9,9,9)?"])
def test_a_last_row_that_is_wrong_or_mistyped_is_not_passed_over(cli, last):
    Path("mine.txt").write_text(f"w = (-1,0,0)\nw = (0,1,1)\n{last}")
    result = cli(f"check and.csv {STATED} --table mine.txt --json")
    assert "not a number" in result.err or result.json["first_difference"] == 3


def test_a_numbered_bias_is_checked_too(cli):
    table = "w1 = (0,0), b1 = {}\nw2 = (1,1), b2 = {}\nw3 = (1,1), b3 = {}"
    assert on_table(cli, f"and.csv {STATED}", table.format(-1, 0, -1))["agrees"]
    assert on_table(cli, f"and.csv {STATED}", table.format(9, 9, 9))["verdict"] not in APPROVALS


@pytest.mark.parametrize(
    ("answer", "agrees"),
    [
        ("(w1,w2,b) = (2,1,-3)", True),
        ("(w2,w1,w0) = (1,2,-3)", True),
        ("(w2,w1,w0) = (-3,2,1)", False),
        ("(w1,w2,b) = (-3,2,1)", False),
        ("w=(2,1), threshold=3", True),
        ("w=(2,1), threshold=-3", False),
        ("w=(2,1), b = - 3", True),
        ("w=(2,1)', b=-3", True),
        ("array([-3., 2., 1.])", True),
        ("2x1 + 1x2 + (-3) = 0", True),
        ("The final weights are w = (2,1) and b = -3", True),
        ("-3,2,1e-999999999999999999999", False),
    ],
)
def test_names_and_marks_beside_the_weights_are_heeded(cli, answer, agrees):
    reply = cli(f"check and.csv {STATED} --answer={shlex.quote(answer)} --json").json
    assert (reply["verdict"] in APPROVALS) == reply["agrees"] == agrees


@pytest.mark.parametrize("run", ["--rule adaline --epochs 1", "--rate 0.01 --order file"])
def test_zeros_are_not_small_weights_rounded(cli, run):
    assert cli(f"check and.csv {run} --answer=0.0,0.0,0.0 --json").json["verdict"] not in APPROVALS
