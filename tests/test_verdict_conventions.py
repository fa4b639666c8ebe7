"""The verdict under each course's conventions, against a linear program and real runs."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, nnls

from perceptron_gui.explain.why import explain
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import OPTIONS, Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from tests.engine.advising import offered
from tests.engine.cases import AND, XOR, dataset

BANDS = dataset([[-1, 0], [0, 0], [1, 0]], [0, 1, 2])
TRIANGLE = dataset([[0, 2], [-2, -1], [2, -1]], [0, 1, 2])

LINEAR_RULES = tuple(name for name, rule in RULES.items() if rule.is_linear)


@st.composite
def cases(draw, rules=LINEAR_RULES):
    """From one point up, with classes that may be empty, under the options that the rule has."""
    # Hypothesis's own draws favour plain values, and so seldom combine the options.
    random = Random(draw(st.integers(0, 2**32)))
    classes, features, count = random.randint(2, 4), random.randint(1, 3), random.randint(1, 5)

    def several(low, high, size=count):
        return tuple(random.randint(low, high) for _ in range(size))

    def one(*values):
        return random.choice(values)

    points = [several(-3, 3, features) for _ in range(count)]
    data = dataset(points, several(0, classes - 1), classes)
    chosen = Settings(
        rule=one(*rules),
        rate=one(0.1, 1, 5),
        epochs=10**6,
        order=one(*OPTIONS["order"].titles, several(1, count)),
        tie=one(*OPTIONS["tie"].titles),
        init=one("zeros", "zeros", "random"),
        alpha=one(None, None, several(0, 9)),
        margin=one(0, 0, 4),
        threshold=one(0, 0, 2, -0.5),
        bias_input=one(1, -1, 0.5),
        combine=one("mean", "sum"),
        rivals=one("top", "all"),
        bias=one(True, False),
        standardize=one(True, False),
    )
    return data, chosen.without(chosen.misfits(classes))


def solvable(vectors, last=(None, None)):
    """Whether some w has a·w ≥ 1 for every vector a, with its last weight within `last`."""
    width = len(vectors[0])
    bounds = [(None, None)] * (width - 1) + [last]
    result = linprog(np.zeros(width), -np.array(vectors), -np.ones(len(vectors)), bounds=bounds)
    assert result.status in (0, 2)
    return result.status == 0


def neuron_can(data, chosen, own):
    """Whether t (w·x + b − s θ) ≥ 1 for some s ≥ 1, which scales to t z > 0."""
    constants = np.tile([chosen.bias, -chosen.threshold], (len(data), 1))
    signs = np.where(data.labels == own, 1, -1)[:, None]
    return solvable(signs * np.hstack([data.points, constants]), last=(1, None))


def kesler_can(data, chosen):
    unit = np.eye(len(data.classes))
    return solvable(
        [
            np.kron(unit[label] - unit[rival], [chosen.bias, *x])
            for x, label in zip(data.points, data.labels, strict=True)
            for rival in range(len(unit))
            if rival != label
        ]
    )


def rule_can(data, chosen):
    count = len(data.classes)
    if chosen.rule_for(count).compares_classes:
        return kesler_can(data, chosen)
    return all(neuron_can(data, chosen, own) for own in (range(count) if count > 2 else [1]))


def scores(matrix, data):
    return matrix[:, 0] + data.points @ matrix[:, 1:].T


def wrong_after(data, chosen):
    return np.count_nonzero(trained(Run(data, chosen)).model().guesses(data.points) != data.labels)


@settings(max_examples=300)
@given(cases())
def test_the_answer_its_witness_and_its_cures_agree_with_a_linear_program(case):
    data, chosen = case
    verdict = explain(data, chosen)
    assert verdict.separable == rule_can(data, chosen)
    if verdict.separable:
        return
    witness = data.with_rows(verdict.witness)
    assert not rule_can(witness, chosen)
    assert ("With a bias, it can" in verdict.sentence) == rule_can(data, replace(chosen, bias=True))
    assert ("Kesler’s rule, which" in verdict.sentence) == (
        len(data.classes) > 2 and kesler_can(data, chosen)
    )
    if verdict.lone_class is not None:
        assert not neuron_can(witness, chosen, verdict.lone_class)
        assert f"neuron for class {data.classes[verdict.lone_class]} " in verdict.sentence


@settings(max_examples=500)
@given(cases())
def test_a_run_keeps_every_promise(case):
    data, chosen = case
    verdict = explain(data, chosen)
    if "converges" in verdict.sentence:
        assert trained(Run(data, chosen)).converged
        assert not wrong_after(data, chosen)
    if verdict.bound_applies:
        assert trained(Run(data, chosen)).updates <= verdict.mistake_bound * (1 + 1e-9)
    if "never settle" in verdict.sentence:
        assert not trained(Run(data, replace(chosen, epochs=200))).converged


@settings(max_examples=200)
@given(cases(rules=["online"]))
def test_the_widest_boundary_is_one_that_the_neurons_can_have(case):
    data, chosen = case
    verdict = explain(data, chosen)
    if verdict.widest is None:
        assert not verdict.separable or (chosen.threshold and not chosen.bias)
        return
    owners = range(len(data.classes)) if len(data.classes) > 2 else [1]
    assert (
        np.where(data.labels[:, None] == owners, 1, -1) * scores(verdict.widest, data) > 0
    ).all()
    if not chosen.bias:
        assert verdict.widest[:, 0] == pytest.approx(-chosen.threshold)


@pytest.mark.parametrize("bias_input", [-1, 0.5, -3])
@pytest.mark.parametrize("threshold", [0, 2])
def test_the_widest_line_under_a_bias_input_and_a_threshold(bias_input, threshold):
    vectors = np.column_stack([[bias_input] * 4, AND.points]) * [[-1], [-1], [-1], [1]]
    shares = nnls(np.vstack([vectors.T, np.ones(4)]), [0, 0, 0, 1])[0]
    nearest = shares @ vectors / shares.sum()
    verdict = explain(AND, Settings(bias_input=bias_input, threshold=threshold))
    assert verdict.margin == pytest.approx(np.linalg.norm(nearest))
    assert verdict.widest[0] == pytest.approx(nearest * [bias_input, 1, 1] / verdict.margin)


def test_a_fixed_threshold_is_judged_as_its_own_line():
    verdict = explain(AND, Settings(bias=False, threshold=3))
    assert verdict.widest == pytest.approx(np.array([[-3, 2, 2]]))
    assert "w·x = 3" in verdict.sentence
    verdict = explain(AND, Settings(bias=False, threshold=-3))
    assert verdict.witness.tolist() == [0] and "With a bias, it can" in verdict.sentence
    assert "origin on its positive side" in verdict.sentence


def test_a_rate_can_jump_past_a_fixed_threshold_for_ever():
    data, chosen = dataset([[2], [3]], [0, 1]), Settings(bias=False, threshold=1, rate=1)
    assert not trained(Run(data, chosen)).converged
    assert trained(Run(data, replace(chosen, rate=0.01))).converged
    verdict = explain(data, chosen)
    assert verdict.separable and offered(data, chosen)[:2] == ["bias", "rate"]
    assert "converges" not in verdict.sentence


@pytest.mark.parametrize("choice", [{"margin": 50}, {"threshold": 50}, {"alpha": (200, 0, 0, 0)}])
def test_what_breaks_the_bound_only_delays_the_end(choice):
    chosen = Settings(epochs=10_000, **choice)
    verdict, run = explain(AND, chosen), trained(Run(AND, chosen))
    assert run.converged
    assert run.updates > verdict.mistake_bound
    assert not verdict.bound_applies
    assert verdict.sentence.endswith("converges given enough epochs.")


def test_the_bounds_of_neurons_against_the_rest_add():
    each = [
        explain(dataset(TRIANGLE.points, TRIANGLE.labels == own), Settings()) for own in range(3)
    ]
    verdict = explain(TRIANGLE, Settings(rule="online"))
    assert verdict.bound_applies
    assert verdict.mistake_bound == pytest.approx(sum(one.mistake_bound for one in each))
    assert verdict.margin == pytest.approx(min(one.margin for one in each))


def test_all_rivals_are_promised_nothing_unless_there_is_only_one():
    assert explain(AND, Settings(rule="kesler", rivals="all")).bound_applies
    verdict = explain(TRIANGLE, Settings(rivals="all"))
    assert (verdict.separable, verdict.bound_applies) == (True, False)
    assert "converges" not in verdict.sentence


def test_hebb_may_leave_separable_points_wrong():
    chosen = Settings(rule="hebb")
    verdict = explain(AND, chosen)
    assert wrong_after(AND, chosen)
    assert "one pass" in verdict.sentence
    assert "perceptron" in offered(AND, chosen)


def test_an_order_that_skips_rows_may_stop_with_points_wrong():
    skipping = Settings(order=(1, 4, 1, 4))
    assert wrong_after(AND, skipping)
    assert all("skips some rows" in explain(data, skipping).sentence for data in (AND, XOR))
    assert "converges" in explain(AND, Settings(order=(4, 1, 2, 3, 1))).sentence


@pytest.mark.parametrize("batch", [False, True])
def test_a_rule_is_judged_by_what_it_declares(monkeypatch, batch):
    assert "converges" in explain(AND, Settings(rule="batch")).sentence
    stranger = replace(
        RULES["batch"], arithmetic=RULES["hebb"].arithmetic, batch=batch, converges=False
    )
    monkeypatch.setitem(RULES, "batch", stranger)
    verdict = explain(AND, Settings(rule="batch"))
    assert (verdict.separable, verdict.bound_applies) == (True, False)
    assert "not sure" in verdict.sentence


@pytest.mark.parametrize("bias_input", [1, -1, 0.5])
def test_one_point_takes_one_update(bias_input):
    verdict = explain(dataset([[3, 4]], [0], classes=2), Settings(bias_input=bias_input))
    assert verdict.margin == pytest.approx(np.hypot(5, bias_input))
    assert verdict.sentence.startswith("Only one class has points.")
    assert verdict.sentence.endswith("after at most 1 update.")


@pytest.mark.parametrize(
    ("points", "labels", "words"),
    [
        (XOR.points, XOR.labels, "These two diagonals cross, so no straight line can keep the"),
        ([[0, 0], [1, 1], [3, 3]], [0, 1, 0], "A point of class c1 lies between two points of"),
        ([[0, 0], [4, 0], [0, 4], [1, 1]], [1, 1, 1, 0], "A point of class c0 lies inside a tri"),
        (
            [*np.eye(3), [0, 0, 0], [1, 1, 1]],
            [0, 0, 0, 1, 1],
            "The path between two points of class c1",
        ),
        (
            [*np.eye(3), [-1, -1, -1], [0, 0, 0]],
            [0, 0, 0, 0, 1],
            "A point of class c1 is surrounded by 4",
        ),
    ],
)
def test_the_sentence_has_the_shape_of_the_witness(points, labels, words):
    assert explain(dataset(points, labels), Settings()).sentence.startswith(words)


def test_a_curve_is_not_refuted_by_a_straight_shape():
    verdict = explain(dataset([[0], [1], [2], [3]], [0, 1, 0, 1]), Settings(lift="quadratic"))
    assert verdict.sentence.startswith("No quadratic boundary can keep the classes apart.")


def test_the_middle_class_of_three_needs_keslers_rule():
    verdict = explain(BANDS, Settings(rule="online"))
    assert (verdict.lone_class, offered(BANDS, Settings(rule="online"))[0]) == (1, "kesler")
    assert verdict.sentence.startswith(
        "A point of class c1 lies between two points of other classes, so no straight line can "
        "keep class c1 apart from the rest. The neuron for class c1 can never settle."
    )
