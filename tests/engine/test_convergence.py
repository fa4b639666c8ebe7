"""The proof's two inequalities, against a perceptron and a widest separator worked out here."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import nnls

from perceptron_gui.explain.convergence import ProofTrail, rule_obstacle
from perceptron_gui.explain.why import explain
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline, trained
from tests.exports.samples import AND
from tests.window.showing import TWO_IRISES


def trail_of(data, cursor=0, **options):
    run = Run(data, Settings(**options))
    assert not rule_obstacle(Timeline(run).moving_model())
    return ProofTrail.of(run, explain(data, run.settings), cursor)


def vectors_of(data, chosen):
    """For each point, the vectors a that a solution has a·w > 0 for, by rival."""
    x, y = data.points.T
    terms = np.column_stack([x, y, x * x, x * y, y * y][: 2 if chosen.lift == "none" else 5])
    if chosen.standardize:
        terms = (terms - terms.mean(axis=0) * chosen.bias) / terms.std(axis=0)
    inputs = np.column_stack([np.full(len(terms), chosen.bias_input * chosen.bias), terms])
    if chosen.rule != "kesler":
        return [[(2.0 * label - 1) * own] for own, label in zip(inputs, data.labels, strict=True)]
    units = np.eye(len(data.classes))
    return [
        [np.kron(units[label] - unit, own) for unit in np.delete(units, label, axis=0)]
        for own, label in zip(inputs, data.labels, strict=True)
    ]


def widest(vectors):
    """Lawson and Hanson's least distance programming: the shortest w with every a·w ≥ 1."""
    system = np.vstack([vectors.T, np.ones(len(vectors))])
    wanted = np.eye(len(system))[-1]
    residual = system @ nnls(system, wanted, maxiter=10_000)[0] - wanted
    return residual[:-1] / np.linalg.norm(residual[:-1])


@st.composite
def cases(draw):
    chance = np.random.default_rng(draw(st.integers(0, 10**6)))
    kesler, bias = draw(st.booleans()), draw(st.booleans())
    classes = draw(st.integers(2, 3)) if kesler else 2
    points = chance.integers(-5, 6, (draw(st.integers(4, 9)), 2)).astype(float)
    scores = points @ chance.normal(size=(2, classes)) + bias * chance.normal(size=classes)
    labels = scores.argmax(axis=1).astype(np.uint8)
    assume(len(set(labels)) == classes and points.any(axis=1).all())
    assume(min(np.ptp(each) for each in (*points.T**2, points.prod(axis=1))) > 0)
    choices = {
        "rate": [0.1, 1.0, 3.0],
        "order": ["file", "shuffle"],
        "init": ["zeros", "random"],
        "standardize": [False, True],
        "lift": ["none", "quadratic"],
        "bias_input": [1.0, -1.0, 2.5] if bias else [1.0],
    }
    if not kesler:
        choices |= {
            "tie": ["positive", "negative", "mistake"],
            "update": ["difference", "label"],
            "margin": [0.0, 0.0, 4.0],
            "threshold": [0.0, 0.0, 6.0, -6.0] if bias else [0.0],
        }
    options = {name: draw(st.sampled_from(values)) for name, values in choices.items()}
    data = replace(AND, points=points, labels=labels, classes=("a", "b", "c")[:classes])
    return data, options | {"rule": "kesler" if kesler else "online", "bias": bias, "epochs": 15}


@settings(max_examples=150, deadline=None)
@given(cases())
def test_both_inequalities_hold_at_every_update(case):
    data, options = case
    trail, timeline = trail_of(data, **options), Timeline(Run(data, Settings(**options)))
    proof, by_point = trail.proof, vectors_of(data, timeline.settings)
    vectors = np.concatenate(by_point)
    target = widest(vectors)
    size = options["rate"] * (2 if options.get("update") == "difference" else 1)
    weights = timeline.space.starting_weights(timeline.settings.weight_rows(len(data.classes)))
    path = [weights.ravel()]
    while timeline.step < timeline.length:
        timeline.seek(timeline.step + 1)
        if (step := timeline.last_step()).updated:
            visit, rivals = step.visit, by_point[step.visit.point]
            rival = visit.guess - (visit.guess > visit.truth) if len(rivals) > 1 else 0
            path.append(path[-1] + size * rivals[rival])
    updates, along, length = np.arange(len(path)), path @ target, np.linalg.norm(path, axis=1)
    close = {"rel": 1e-4, "abs": 1e-4 * length.max()}
    assert trail.rows == pytest.approx(np.column_stack([updates, along, length]), **close)
    margin, radius = (vectors @ target).min(), np.linalg.norm(vectors, axis=1).max()
    assert proof.floor(updates) == pytest.approx(along[0] + size * margin * updates, **close)
    assert (along >= proof.floor(updates) - close["abs"]).all()
    assert (length <= proof.ceiling(updates) * (1 + 1e-9)).all()
    assert proof.floor(proof.crossing) == pytest.approx(proof.ceiling(proof.crossing))
    assert updates[-1] <= proof.crossing * (1 + 1e-6)
    if not (path[0].any() or options.get("margin") or options.get("threshold")):
        assert proof.ceiling(updates) == pytest.approx(size * radius * np.sqrt(updates))
        assert proof.crossing == pytest.approx((radius / margin) ** 2, rel=1e-4)


def test_a_long_run_is_thinned_and_keeps_its_last_update():
    data, options = TWO_IRISES.with_features([0, 1]), {"epochs": 100_000, "margin": 20}
    trail = trail_of(data, cursor=10**7, **options)
    assert trail.updates == trained(Run(data, Settings(**options))).updates > 10 * len(trail.rows)
