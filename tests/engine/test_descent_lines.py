"""Steps down a slope, as written: each equation is worked out anew, and each gradient measured."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from perceptron_gui.base.errors import InputError
from perceptron_gui.explain.kinds import explainer_for, step_lines, table_for
from perceptron_gui.explain.statement import in_brief
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.explain.wording import Wording
from perceptron_gui.files.exports.run_tables import export_steps
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.text.pdflatex import printable
from tests.engine.cases import XOR, cloud, numeric, runs
from tests.engine.textbooks import HAGAN, MAZUR, run_of
from tests.written import value_of, values_in

CURVE = numeric([[1], [2], [4]], [[1], [2.5], [3]])
ACTIVATIONS = {
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "bipolar": lambda z: 2 / (1 + np.exp(-z)) - 1,
    "relu": lambda z: np.maximum(z, 0),
    "linear": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(),
}


def step_of(run, number=1):
    timeline = Timeline(run)
    timeline.seek(number)
    return timeline.last_step()


def texts(lines):
    return [" ".join(f"{line.name}: {line.text}".split()) for line in lines]


def chain_of(run, step, weight, digits=6):
    return explainer_for(run.settings).chain_rule(step, run, weight, digits)


def row_of(run, number=1):
    table = table_for(run)
    return dict(zip(table.header, table.row(step_of(run, number)), strict=True))


def weights_of(run, step):
    places = (
        WeightPlace(layer, *place)
        for layer, own in enumerate(step.layers)
        for place in np.ndindex(own.after.shape)
    )
    return [place for place in places if place.input or run.settings.bias]


@st.composite
def steps(draw, rule, targets):
    run = draw(runs(rule, targets=targets))
    notation = draw(st.sampled_from(["standard", "hagan", "zurada", "mit"]))
    run = replace(run, settings=replace(run.settings, notation=notation, stop_after=None))
    try:
        step = step_of(run, draw(st.integers(1, 4)))
    except InputError:
        step = None
    assume(step and max(np.abs(layer.after).max() for layer in step.layers) < 20)
    return run, step


def test_mazurs_numbers_come_in_order():
    published = (
        "0.3775 0.593269992 0.596884378 1.105905967 0.75136507 0.772928465 0.274811083 0.023560026 "
        "0.298371109 -0.138498562 0.082167041 0.35891648 0.408666186 0.511301270 0.561370121 "
        "0.000438568 0.149780716 0.19956143 0.24975114 0.29950229"
    )
    written = " ".join(texts(step_lines(step_of(MAZUR), MAZUR))).replace("−", "-")
    numbers = iter(re.findall(r"-?[0-9.]+", written))
    for number in published.split():
        assert f"{float(number):.6g}" in numbers
    assert "E = ½ Σ (t - o)²" in written
    row = row_of(MAZUR)
    assert [row[name] for name in ("h₁", "o₂", "t₂", "E", "δ o₁", "w₁ of o₁")] == pytest.approx(
        [0.593269992, 0.772928465, 0.99, 0.298371109, -0.138498562, 0.35891648]
    )


def test_mazurs_chain_rules_for_w5_and_w1():
    step = step_of(MAZUR)
    assert texts(chain_of(MAZUR, step, WeightPlace(1, 0, 1))) == [
        "Weight: from h₁ to o₁: ∂E/∂w = ∂E/∂o₁ · ∂o₁/∂z · ∂z/∂w",
        "∂E/∂o₁: −(t − o₁) = −(0.01 − 0.751365) = 0.741365",
        "∂o₁/∂z: o₁·(1 − o₁) = 0.751365·(1 − 0.751365) = 0.186816",
        "∂z/∂w: h₁ = 0.59327",
        "∂E/∂w: 0.741365·0.186816·0.59327 = 0.082167",
        "New w: w − η ∂E/∂w = 0.4 − 0.5·0.082167 = 0.358916",
    ]
    hidden = texts(chain_of(MAZUR, step, WeightPlace(0, 0, 1)))
    assert hidden[1].endswith("= 0.0553994 + (−0.0190491) = 0.0363503")
    assert hidden[4] == "∂E/∂w: 0.0363503·0.241301·0.05 = 0.000438568"
    assert "stays 0.35" in chain_of(MAZUR, step, WeightPlace(0, 0, 0))[-1].text


def test_layers_are_written_forwards_and_then_backwards():
    run = run_of(XOR, rule="network", hidden=(2, 1))
    names = [line.name for line in step_lines(step_of(run), run) if line.name]
    backwards = ["o", "h₃", "h₁", "h₂"]
    assert names[1:7] == ["h₁", "h₂", "h₃", "o", "Truth", "Error"]
    assert names[7:] == [f"{symbol} {unit}" for symbol in "δw" for unit in backwards]


def test_hagan_passes_back_sensitivities():
    lines, row = texts(step_lines(step_of(HAGAN), HAGAN)), row_of(HAGAN)
    assert lines[1] == "h₁: n = (−0.27)·1 + (−0.48)·1 = −0.75; σ(n) = 0.320821"
    assert "s a: −2·(t − a) = −2·(1.707 − 0.446282) = −2.52144" in lines
    assert [row[f"s {unit}"] for unit in ("a", "h₁", "h₂")] == pytest.approx(
        [-2.522, -0.0495, 0.0997], rel=2e-3
    )
    assert row["E"] == pytest.approx(1.261**2, rel=1e-3) and "δ" not in f"{lines}{row}"


def test_hagans_lms_doubles_the_update_and_not_the_error():
    run = run_of(CURVE, "hagan", rule="adaline", rate=0.1)
    assert "Update: 2α e p = 2·0.1·(1 − 0)·p = (0.2, 0.2)" in texts(step_lines(step_of(run), run))
    assert (row_of(run)["t − n"], row_of(run)["Δb"]) == (1, 0.2)


def test_pegasos_shrinks_the_weights_of_a_point_past_the_margin():
    run = run_of(XOR, "mit", margin=1, l2=0.2, rate=0.5, rate_decay="inverse", init=(-2, 1, 1))
    assert texts(step_lines(step_of(run), run))[-3:] == [
        "Rate: η = 0.5/k = 0.5/1 = 0.5",
        "Update: only −η λ θ = −0.5·(0.2, 0.2, 0) = (−0.1, −0.1, 0)",
        "New θ: (1, 1, −2) → (0.9, 0.9, −2)",
    ]
    assert row_of(run, 4)["η"] == 0.125


def test_a_batch_names_its_rows_and_the_last_is_shorter():
    run = run_of(CURVE, rule="adaline", batch_size=2, order=(3, 1, 2))
    assert texts(step_lines(step_of(run), run))[:3] == [
        "Batch: 2 points: rows 3, 1",
        "Sum: Σ (t − z) x = (4, 13)",
        "Update: η·sum / n = 0.1·sum / 2 = (0.2, 0.65)",
    ]
    assert [row_of(run, number)["points"] for number in (1, 2, 3)] == ["3, 1", "2", "3, 1"]
    assert "sum / 1 =" in step_lines(step_of(run, 2), run)[2].text


@pytest.mark.parametrize(
    ("rule", "targets"),
    [
        *((rule, 0) for rule in ("online", "batch", "logistic", "batch-logistic")),
        *((rule, count) for rule in ("adaline", "batch-adaline", "network") for count in (0, 1, 2)),
    ],
)
@settings(max_examples=30)
@given(drawn=st.data())
def test_every_equation_is_true(rule, targets, drawn):
    run, step = drawn.draw(steps(rule, targets))
    symbols, known = run.settings.symbols, {}
    weight = drawn.draw(st.sampled_from(weights_of(run, step)))
    lines = [*step_lines(step, run, digits=15), *chain_of(run, step, weight, 15)]
    for line in lines:
        text = line.text.replace("\xa0", " ").removeprefix("gains ").removesuffix(", standardized")
        for equation in re.split("; |, so |, and is now ", text):
            if "…" in equation:
                continue
            known.pop(name := equation.partition(" = ")[0], None)
            values = values_in(equation, **known)
            for value in values:
                assert value == pytest.approx(values[-1], rel=1e-7, abs=1e-9), line
            must_be_worked = line.name.startswith(("δ", "s ", "Rate", "Score", "∂E/∂h", "∂E/∂o"))
            assert len(values) > 1 or not must_be_worked, line
            if values and name in (symbols.score, symbols.inputs):
                known[name] = values[-1]
            elif values and line.name == "Sum":
                known["sum"] = values[-1]
    table = table_for(run)
    assert len(table.header) == len(table.row(step)) == len(table.start_row(step))
    assert "codepoint" not in printable(f"{table.header}{table.statement}")
    if targets:
        note = explainer_for(run.settings).units_note(run.settings)
        said = f"{lines}{table.header}{table.statement}{note}{in_brief(run.settings)}"
        assert not re.search("mistake|class|guess|truth", said, re.IGNORECASE)


def error_of(layers, visit, run):
    """The error of one point as a book defines it, by a forward pass of this test's own."""
    chosen, values = run.settings, visit.inputs[1:]
    output = chosen.output_function(len(run.data.classes))
    for layer in layers:
        function = output if layer is layers[-1] else chosen.activation
        values = ACTIVATIONS[function](layer @ [visit.inputs[0], *values])
    wanted = visit.wanted
    if chosen.has_squared_loss:
        return chosen.error_factor / 2 * ((wanted - values) ** 2).sum()
    others = 0 if output == "softmax" else (1 - wanted) @ np.log(1 - values)
    return -(wanted @ np.log(values)) - others


@pytest.mark.parametrize("targets", [0, 1, 2])
@settings(max_examples=30)
@given(drawn=st.data())
def test_each_written_gradient_is_the_slope_of_the_written_error(targets, drawn):
    run = drawn.draw(runs("network", targets=targets))
    plain = run.settings.without(["batch_size", "combine", "stop_after", "init"])
    run = replace(run, settings=replace(plain, init="random"))
    try:
        step = step_of(run, 2)
    except InputError:
        step = None
    assume(step and np.abs(step.visit.scores).max() < 10)
    is_bent = run.settings.activation == "relu"
    assume(not is_bent or all(np.abs(own.sums).min() > 1e-4 for own in step.visit.layers[:-1]))
    lines = step_lines(step, run, digits=15)
    [error] = [line.text for line in lines if line.name == "Error"]
    before = [layer.before for layer in step.layers]
    assert values_in(error)[-1] == pytest.approx(error_of(before, step.visit, run))
    linked = {
        weight: value_of(line.text[start:end])
        for line in lines
        for start, end, weight in line.links
    }
    assert linked
    for weight in weights_of(run, step):
        errors = []
        for nudge in (1e-6, -1e-6):
            layers = [layer.copy() for layer in before]
            layers[weight.layer][weight[1:]] += nudge
            errors.append(error_of(layers, step.visit, run))
        slope = pytest.approx((errors[0] - errors[1]) / 2e-6, rel=1e-4, abs=1e-6)
        *_, gradient, _ = chain_of(run, step, weight, 15)
        assert values_in(gradient.text) == [slope, slope] and linked.get(weight, slope) == slope


@pytest.mark.parametrize("combine", ["mean", "sum"])
@pytest.mark.parametrize("notation", ["standard", "hagan"])
def test_a_batchs_gradient_joins_those_of_its_points(combine, notation):
    def gradient(run):
        return values_in(chain_of(run, step_of(run), WeightPlace(0, 1, 2), 15)[-2].text)[-1]

    options = {"rule": "network", "hidden": (2, 2), "notation": notation}
    each = [gradient(run_of(XOR, order=(row,), **options)) for row in (2, 3, 4)]
    batch = run_of(XOR, order=(2, 3, 4), batch_size=3, combine=combine, **options)
    assert gradient(batch) == pytest.approx(sum(each) / (3 if combine == "mean" else 1))
    turned = {"standard": ("Σ δ·x₂ of h₂", -1), "hagan": ("Σ s·p₂ of h₂", 1)}[notation]
    assert turned[1] * row_of(batch)[turned[0]] == pytest.approx(sum(each))


def test_the_largest_network_takes_a_page_or_two():
    run = run_of(cloud(2, 30, 10), rule="network", hidden=(256,) * 6, batch_size=2)
    assert len(step_lines(step_of(run), run)) < 40
    run = run_of(cloud(2, 30, 10), rule="network", hidden=(12,) * 6)
    lines = step_lines(step_of(run), run)
    assert len(lines) < 80 and max(len(line.text) for line in lines) < 260


@pytest.mark.parametrize(
    ("preset", "options", "line"),
    [
        ("hagan", {"rule": "network"}, "w −= s p in each unit, by backpropagation"),
        ("hagan", {"rule": "adaline", "rate": 0.2}, "w += 2α e p for every point"),
        ("hagan", {"rule": "logistic"}, "w += (t − σ(n)) p for every point"),
        (None, {"rule": "adaline", "momentum": 0.9}, "w += η (t − z) x + μ v for every point"),
        (
            None,
            {"rule": "adaline", "batch_size": 8, "l2": 0.1, "rate_decay": "inverse"},
            "w += η (Σ (t − z) x / n − λ w) for each batch of 8 points; η falls as 1/k",
        ),
        (
            "mit",
            {"rule": "online", "margin": 1, "l2": 0.1, "rate": 0.1},
            "θ += η (y x − λ θ) on a mistake, and otherwise without y x",
        ),
    ],
)
def test_a_rule_in_a_line(preset, options, line):
    chosen = run_of(XOR, preset, **options).settings
    assert Wording(chosen, XOR.classes).rule_in_a_line().replace("\xa0", " ") == line


def test_a_rule_is_not_described_with_options_that_it_lacks():
    chosen = run_of(XOR, rule="adaline", momentum=0.5, l2=0.1, batch_size=2).settings
    for rule in ("online", "hebb", "kernel", "kesler"):
        line = Wording(replace(chosen, rule=rule), XOR.classes).rule_in_a_line()
        assert not re.search("μ|λ|batch|Σ", line)


def test_a_statement_has_every_number_that_the_steps_need():
    options = {"momentum": 0.9, "l2": 0.01, "rate_decay": "inverse-sqrt", "bias_input": -1}
    options = options | {"standardize": True, "standardize_targets": True}
    run = run_of(CURVE, rule="network", batch_size=2, keep="best-test", **options)
    said = " ".join(table_for(run).statement.values())
    wanted = "μ = 0.9", "λ = 0.01", "η = 0.1/√k", "input −1", "next 2 points", "lowest test loss"
    assert [part for part in chain(wanted, [", standardized"]) if part not in said] == []


def test_a_table_of_numeric_targets_is_exported_without_mistakes(tmp_path):
    for suffix in ("csv", "md", "tex"):
        export_steps(MAZUR, 1, path := tmp_path / f"steps.{suffix}")
        text = path.read_text("utf-8")
        assert "0.298371" in text and "mistake" not in text and "codepoint{" not in text


def test_step_units_have_no_table_to_export(tmp_path):
    with pytest.raises(InputError, match="no slope"):
        export_steps(run_of(XOR, rule="network", activation="step"), 1, tmp_path / "steps.csv")


def test_a_networks_output_is_not_said_to_be_its_guess():
    run = run_of(XOR, "zurada", rule="network", hidden=0, output="bipolar")
    assert table_for(run).statement["Guess"].startswith("The guess is +1 if net ≥ 0")
    run = run_of(cloud(4, 2, 3), rule="network")
    assert table_for(run).statement["Guess"].startswith("The class with the highest score")
