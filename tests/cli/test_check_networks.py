"""`check` and `worksheet` on backpropagation. The books' numbers are as they print them."""

import math
import re
import shlex
from pathlib import Path

import pytest

from tests.printed import pages_of

EXERCISES = Path(__file__).parents[2] / "docs/exercises"
SIGMOIDS = "--rule network --hidden 2 --activation sigmoid"
MAZUR = (
    f"{EXERCISES}/mazur.csv --targets t1,t2 {SIGMOIDS} --output sigmoid --rate 0.5 --fixed-bias "
    "--init=0.35,0.15,0.2,0.35,0.25,0.3,0.6,0.4,0.45,0.6,0.5,0.55"
)
HAGAN = (
    f"{EXERCISES}/hagan-1-2-1.csv --targets t --preset hagan {SIGMOIDS} --rate 0.1 --epochs 1 "
    "--init=-0.48,-0.27,-0.13,-0.41,0.48,0.09,-0.17"
)
NEGNEVITSKY = (
    f"{EXERCISES}/negnevitsky.csv --all-classes 0,1 {SIGMOIDS} --loss squared --bias-input=-1 "
    "--rate 0.1 --epochs 1 --init=0.8,0.5,0.4,-0.1,0.9,1,0.3,-1.2,1.1"
)
LMS = f"{EXERCISES}/hagan-fruit.csv --order file --rule adaline --no-bias --rate 0.2 --stop-after 3"
PEGASOS = (
    f"{EXERCISES}/pegasos.csv --preset mit --all-classes=-1,1 --margin 1 --l2 0.2 --rate 0.1 "
    "--epochs 1 --init=-1.5,-1,1"
)
STEP_UNITS = "xor.csv --rule network --hidden 2 --activation step --init=-1,1,-1,-1,-1,1,-1,1,1"
NEW = (
    0.149780716,
    0.19956143,
    0.24975114,
    0.29950229,
    0.35891648,
    0.408666186,
    0.51130127,
    0.5613701,
)
NUMBERS = "x1,x2,t1,t2\n1,0.5,0.3,0.9\n-0.5,1,0.8,0.1\n0.25,-1,0.4,0.2\n"
START = "--init=.1,.5,-.4,-.2,.3,.8,.3,-.6,.7,.1,.9,-.5"


@pytest.fixture
def check(cli):
    return lambda line, answer: cli(f"check {line} --answer={shlex.quote(answer)} --json").json


def mazur_to(decimals):
    return ", ".join(f"{weight:.{decimals}f}" for weight in NEW)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        (MAZUR, "h1 = 0.5933"),
        (MAZUR, "w5+ = 0.35891648; o2=0.772928465 net_o1 = 1.105905967, out_h1=0.593269992"),
        (MAZUR, "E_o1 = 0.274811083\nE_total = 0.298371109\nb1 = 0.35, b2 = 0.6"),
        (MAZUR, "Forward pass:\nnet_h1 = 0.15*0.05 + 0.2*0.1 + 0.35 = 0.3775\nh₂: 0.596884"),
        (MAZUR, r"\frac{\partial E_{total}}{\partial w_{5}} = 0.082167041"),
        (MAZUR, "dE/dout_h1 = 0.036350306, dout_h1/dnet_h1 = 0.241300709, ∂E/∂w1 = 0.000438568"),
        (MAZUR, "w₁ of o₁ = 0.358916, w h2 = (0.35, 0.249751, 0.299502)"),
        (MAZUR, "step 2: E = 0.29102777"),
        (MAZUR, mazur_to(5)),
        (
            MAZUR,
            "0.35 0.149781 0.199561 0.35 0.249751 0.299502\n"
            "0.6 0.358916 0.408666 0.6 0.511301 0.56137",
        ),
        (MAZUR, "h1 = 0.59, h2 = 0.60, net o1 = 1.106, o1 = 0.7514"),
        (
            HAGAN,
            "a1 = [0.321, 0.368], a2 = 0.446, e = 1.261, s2 = -2.522, s1 = (-0.0495, 0.0997)\n"
            "W2 = [0.171 -0.0772], b2 = 0.732, W1 = [-0.265; -0.420], b1 = [-0.475, -0.140]",
        ),
        (
            NEGNEVITSKY,
            "y3=0.5250, y4=0.8808, y5=0.5097, e=-0.5097, δ5=-0.1274, Δw35=-0.0067, Δθ5=0.0127, "
            "δ3=0.0381, δ4=-0.0147, w13=0.5038, w24=0.9985, w45=1.0888, θ3=0.7962, θ4=-0.0985",
        ),
        (f"{LMS} --preset hagan", "step 2: a = -0.4, e = 1.4"),
        (PEGASOS, "-1.4, -0.88, 1.18"),
        (STEP_UNITS, "h1 = 0, h2 = 0, o = 0\npoint 2: h1 = 0, h2 = 1, net o = 0, o = 1"),
    ],
)
def test_published_values_agree_as_they_are_written(check, line, answer):
    verdict = check(line, answer)
    assert verdict["agrees"], verdict


def test_another_books_conventions_are_right_work_and_said_to_be(check):
    theirs = check(MAZUR, "δ o1 = 0.138499, δ o2 = -0.038098, E = 0.596742, w5 = 0.358916")
    assert theirs["agrees"]
    assert "as in Mazur and Hagan" in str(theirs) and "Your E is Σ (t − o)²" in str(theirs)
    ours = check(MAZUR, "δ o1 = -0.138499, δ o2 = 0.038098, E = 0.298371, w5 = 0.358916")
    assert ours["agrees"] and "Books differ" not in str(ours)


@pytest.mark.parametrize(
    ("answer", "name", "should_be", "cause"),
    [
        ("w5 = 0.9, o1 = 0.9, h2 = 0.6169, h1 = 0.5933", "the output of h₂", 0.596884, ""),
        ("w1 = 0.149818, w5 = 0.358916", "from x₁ to h₁", 0.149781, "updated-weights"),
        ("δ o1 = -0.7414, w5 = 0.1801", "δ of o₁", -0.138499, "output-slope"),
        ("δ o1 = 0.1385, δ h1 = 0.0364", "δ of h₁", 0.00877135, "hidden-slope"),
        ("w5 = 0.4411, w6 = 0.4913", "from h₁ to o₁", 0.358916, "wrong-sign"),
        ("w5 = 0.3178, w6 = 0.3673", "from h₁ to o₁", 0.358916, "forgotten-rate"),
        ("w5 = 0.3589, b o1 = 0.5308", "the bias of o₁", 0.6, "moved-bias"),
        ("net h1 = 0.0275", "the sum of h₁", 0.3775, "unsummed-bias"),
        ("δ o1 = 0.1385, δ o2 = 0.0381", "δ of o₂", -0.0380982, "mixed-signs"),
        ("E = 0.5967, dE/dw5 = 0.08217", "the error E", 0.298371, "mixed-halves"),
        ("dE/dw5 = -0.08217", "the gradient of", 0.082167, "value-sign"),
        ("0.15, 0.2, 0.25, 0.3, 0.40, 0.45, 0.5, 0.55", "h₁ to o₁", 0.358916, "missed-update"),
        # The slip would give w5, but not w6.
        ("w5 = 0.4411, w6 = 0.4087", "from h₁ to o₁", 0.358916, ""),
    ],
)
def test_the_first_wrong_value_is_named_with_its_slip(check, answer, name, should_be, cause):
    verdict = check(MAZUR, answer)
    assert verdict["verdict"] in ("slip", "differs") and verdict["slip"]["cause"] == cause
    assert name in verdict["first_wrong"]["name"] and name in verdict["sentence"]
    assert verdict["first_wrong"]["should_be"] == pytest.approx(should_be, abs=1e-6)
    assert f"{abs(should_be):.3f}"[:-1] not in verdict["sentence"]


@pytest.mark.parametrize(
    ("line", "answer", "reason"),
    [
        (MAZUR, mazur_to(4), "updated weights, in place of the old ones. Give 5 decimals"),
        (MAZUR, mazur_to(2), "Give"),
        (MAZUR, "w1 = 0.150", "left as they were"),
        (MAZUR, "h1 = 0.6", "by chance"),
        (MAZUR, "o1 = 0.7515", "may be rounding"),
        (MAZUR, mazur_to(7).replace("0.1497807", "0.15"), "same as the old one"),
        (
            f"{MAZUR} --rate 0.00001 --epochs 99",
            "0.35, 0.15, 0.20, 0.35, 0.25, 0.30, 0.60, 0.40, 0.45, 0.60, 0.50, 0.55",
            "same as the starting ones",
        ),
        (PEGASOS, "-1.4, -0.9, 1.2", "weight decay is left out"),
    ],
)
def test_too_few_digits_cannot_tell(check, line, answer, reason):
    verdict = check(line, answer)
    assert verdict["verdict"] == "could-be" and "cannot tell" in verdict["sentence"]
    assert reason in verdict["sentence"] and not re.search("right|agree\\b", verdict["sentence"])


def test_a_slip_that_is_also_a_setting_is_never_approved(check):
    verdict = check(MAZUR.replace("--fixed-bias", ""), "w5 = 0.358916, b1 = 0.35, b2 = 0.6")
    assert verdict["slip"]["cause"] == "forgotten-bias" and verdict["verdict"] == "slip"
    assert "--fixed-bias" in verdict["explanations"][0]["options"]


def test_the_other_error_factor_is_right_unless_the_course_has_its_own(check):
    doubled = check(LMS, "0.016, 1.104, -0.016")
    assert doubled["verdict"] == "right-if"
    assert doubled["explanations"][0]["options"] == ["--error-factor", "2"]
    halved = check(HAGAN, "s2 = -1.261, W2 = [0.1304, -0.1236]")
    assert halved["verdict"] == "could-be" and "But as given" in halved["sentence"]


@pytest.mark.parametrize(
    ("hidden", "name", "title"), [("5", "w13", "h₃ to o"), ("1", "w2", "x₂ to h₁")]
)
def test_a_numbered_weight_is_never_taken_for_nodes_or_a_layer(check, hidden, name, title):
    verdict = check(f"and.csv --rule network --hidden {hidden} --rate 0.1", f"{name} = 7.1234")
    assert title in verdict["first_wrong"]["name"]


def test_values_of_another_step_are_not_approved(check):
    verdict = check(MAZUR, "o1 = 0.742088, o2 = 0.775285")
    assert verdict["verdict"] == "could-be" and "step 2" in verdict["sentence"]


@pytest.mark.parametrize(
    ("line", "answer", "reason"),
    [
        (
            MAZUR,
            "h1 = 0.59, h3 = 0.2",
            '"h3" is not the name of a value here. The names are h1, h2',
        ),
        (MAZUR, "δ1 = 0.2", "could be δ of h₁ or δ of o₁. The names are"),
        (MAZUR, "h1 = 0.5x\nh2 = 0.6", '"h1" needs a number'),
        (MAZUR, "w h1 = (1, 2, 3, 4)", "where it needs 2 or 3"),
        (MAZUR, "step 99: h1 = 0.5", "first 60 steps"),
        (MAZUR, "1, 2, 3", "give all 8 weights"),
        (STEP_UNITS, "w1 = 1", "has no slope"),
        (STEP_UNITS, "point 9: h1 = 1", "no point 9"),
        (f"and.csv {SIGMOIDS} --batch-size 2", "h1 = 0.5", "Give gradients or new weights"),
    ],
)
def test_what_cannot_be_checked_is_refused_with_the_names(cli, line, answer, reason):
    result = cli(f"check {line} --answer={shlex.quote(answer)}")
    assert result.status == 1 and reason in result.err


RUNS = [
    f"numbers.csv --targets t1,t2 {SIGMOIDS} {START} --momentum 0.9 --l2 0.1",
    f"numbers.csv --targets t1,t2 {SIGMOIDS} {START} --batch-size 2 --rate-decay inverse",
    f"numbers.csv --targets t1,t2 {SIGMOIDS} {START} --preset hagan --output tanh --fixed-bias",
    "three.csv --rule network --hidden 2,2 --activation bipolar --bias-input=-1",
    "three.csv --rule network --hidden 0 --output bipolar --no-bias",
    "and.csv --rule network --hidden 3 --activation relu --batch-size 3 --combine sum",
    "numbers.csv --targets t1,t2 --rule adaline --momentum 0.5 --error-factor 2",
    "numbers.csv --targets t1 --ignore t2 --rule batch-adaline --l2 0.1",
    "and.csv --rule logistic --loss squared --fixed-bias --init=0.2,0.1,-0.3",
    "and.csv --rule adaline --batch-size 3 --rate-decay inverse-sqrt --threshold 0.2",
    "and.csv --margin 1 --l2 0.1 --rate-decay inverse-sqrt",
]


@pytest.mark.parametrize("line", RUNS)
def test_every_kind_of_run_agrees_with_its_own_table_and_no_altered_one(cli, line):
    Path("numbers.csv").write_text(NUMBERS)
    Path("three.csv").write_text("x1,x2,class\n2,0,A\n0,2,B\n-1,-2,C\n")
    line += " --rate 0.3 --epochs 2 --order file"
    assert cli(f"train {line} --steps steps.csv").status == 0
    verdict = cli(f"check {line} --table steps.csv --json").json
    assert verdict["agrees"], verdict
    *rows, last = Path("steps.csv").read_text("utf-8").splitlines()
    weight = [*re.finditer(r"-?[0-9]\.[0-9]+", last)][-1]
    last = f"{last[: weight.start()]}{float(weight[0]) + 0.01237}{last[weight.end() :]}"
    Path("steps.csv").write_text("\n".join([*rows, last]), "utf-8")
    verdict = cli(f"check {line} --table steps.csv --json").json
    assert verdict["verdict"] in ("slip", "differs"), verdict
    assert verdict["slip"]["step"] == len(rows) - 1 and not verdict["slip"]["cause"]


def test_weights_for_numeric_targets_are_not_said_to_separate_anything(check):
    Path("numbers.csv").write_text(NUMBERS)
    line = "numbers.csv --targets t1 --ignore t2 --rate 0.1 --epochs 1 --order file"
    verdict = check(line, "0.7312, 0.2117, -0.9051")
    assert verdict["verdict"] == "differs" and not re.search(
        "separate|wrong|class", str(verdict["notes"])
    )


def _numbers_after(label, page):
    return [
        [*map(float, re.findall(r"-?[0-9][0-9.]*", found))]
        for found in re.findall(rf"{label} ((?: +-?[0-9][0-9.]*)+)", page.replace("−", "-"))
    ]


def test_a_networks_sheet_can_be_solved_from_its_text_and_gives_nothing_away(cli):
    assert cli(f"worksheet {NEGNEVITSKY} --out s.pdf --key k.pdf").status == 0
    [sheet], [key] = pages_of("s.pdf"), pages_of("k.pdf")
    words = " ".join(sheet.split())
    for fact in ("x₁, x₂ → h₁, h₂ → o", "bias times −1", "η = 0.1", "2 hidden sigmoid", "squared"):
        assert fact in words
    assert not re.search(r"[0-9]\.[0-9]{2}", sheet)
    [first], [second], [last] = (_numbers_after(f"to {unit}", sheet) for unit in ("h₁", "h₂", "o"))

    def output(weights, *inputs):
        return 1 / (1 + math.exp(weights[0] - weights[1] * inputs[0] - weights[2] * inputs[1]))

    hidden = output(first, 1, 1), output(second, 1, 1)
    o = output(last, *hidden)
    delta = -o * o * (1 - o)
    inner = hidden[0] * (1 - hidden[0]) * last[1] * delta
    assert _numbers_after("output", key) == [pytest.approx([*hidden, o], rel=1e-5)]
    assert _numbers_after("error", key) == [pytest.approx([o * o / 2], rel=1e-5)]
    _, gradients, new = _numbers_after("to h₁", key)
    assert gradients == pytest.approx([inner, -inner, -inner], rel=1e-5)
    assert new == pytest.approx([w - 0.1 * g for w, g in zip(first, gradients, strict=True)], 1e-5)


@pytest.mark.parametrize("line", [RUNS[1], RUNS[2], RUNS[6]])
def test_a_sheet_for_numeric_targets_has_every_step_and_only_its_key_has_the_end(cli, line):
    Path("numbers.csv").write_text(NUMBERS)
    line += " --rate 0.3 --epochs 2 --out s.pdf --key k.pdf --json"
    [variant] = cli(f"worksheet {line}").json["variants"]
    sheet, key = ("".join(pages_of(name)).replace("−", "-") for name in ("s.pdf", "k.pdf"))
    assert variant["targets"][0] == [0.3, 0.9] and "mistake" not in sheet
    assert not re.search(r"\.[0-9]{3}", sheet)
    assert all(key.count(f"{weight:.6g}") >= 2 for row in variant["weights"] for weight in row)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (MAZUR, "limit it to 1 epoch"),
        (STEP_UNITS, "no slope"),
        ("and.csv --rule network --hidden 9 --init zeros", "smaller network"),
    ],
)
def test_a_network_that_is_no_paper_work_is_refused(cli, line, reason):
    assert reason in cli(f"worksheet {line} --out s.pdf").err
