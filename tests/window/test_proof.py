from unittest.mock import patch

import numpy as np
import pytest

from perceptron_gui.document.scene import Companion
from perceptron_gui.explain import convergence
from perceptron_gui.plots.charts import proof
from tests.exports.samples import AND
from tests.window.homework import colour_at, is_near, words_in
from tests.window.showing import IRIS, TWO_IRISES, XOR, load

SEPALS = TWO_IRISES.with_features([0, 1])


@pytest.fixture
def pane(user):
    return user.panes.companion.panes[Companion.PROOF]


def test_the_run_grows_between_the_bounds_and_goes_back(user, pane):
    load(user, AND, "O", order="file", rate=1, update="label")
    assert {"kγ", "R√k", "‖w‖", "w·w*", "they cross at (R/γ)² = 51"} <= {*words_in(pane.chart)}
    assert not pane.overview.isVisible()
    user.press("End")
    updates, [weights] = user.frame.updates, user.weights
    assert f"ended after {updates} updates" in words_in(pane.chart)
    along = weights @ (-3, 2, 2) / 17**0.5
    assert pane.chart.rows[-1] == pytest.approx([updates, along, np.linalg.norm(weights)])
    assert is_near(colour_at(pane.chart, (updates, along)), pane.chart.theme.accent)
    user.press("Home", "Right")
    assert pane.chart.rows[:, 0].tolist() == [0, 1]
    assert not any("ended" in words for words in words_in(pane.chart))


def test_each_bound_and_each_measure_is_drawn_in_the_colour_of_its_name(user, pane):
    """For AND, R = √3 and γ = 1/√17."""
    load(user, AND, "O", "End", order="file", rate=1, update="label")
    chart, theme = pane.chart, pane.chart.theme
    with patch.object(proof, "draw_label") as labelled:
        chart.grab()
    named = {call.args[2]: call.args[3] for call in labelled.call_args_list}
    assert [named[name] for name in ("R√k", "‖w‖")] == [theme.wrong] * 2
    assert [named[name] for name in ("kγ", "w·w*")] == [theme.accent] * 2
    dashes = np.linspace(30, 36, 12)
    for colour, heights in ((theme.wrong, (3 * dashes) ** 0.5), (theme.accent, dashes / 17**0.5)):
        places = zip(dashes, heights, strict=True)
        assert any(is_near(colour_at(chart, place), colour) for place in places)
    user.press("Home", "Right")
    length, along = 1, 3 / 17**0.5  # After w = (−1, 0, 0).
    assert chart.rows[-1] == pytest.approx([1, along, length])
    assert is_near(colour_at(chart, (1, length), dy=-3), theme.wrong)
    assert is_near(colour_at(chart, (1, along)), theme.accent)


def test_the_bounds_are_written_with_the_step_the_start_and_the_course(user, pane):
    load(user, AND, "O", notation="mit")
    assert {"2η kγ", "2η R√k", "‖θ‖", "θ·θ*"} <= {*words_in(pane.chart)}
    load(user, AND, "End", init=(0, -3, 4), rate=0.5, epochs=1)
    words = words_in(pane.chart)
    assert {"0.485 + kγ", "√(5² + R² k)"} <= {*words}
    assert any(each.startswith("cut short after") for each in words)


def test_a_far_crossing_has_a_chart_of_its_own(user, pane):
    load(user, IRIS.with_rows(IRIS.labels < 2).with_class_order([0, 1]), "O", "End")
    assert pane.chart.view.right < 2 * user.frame.updates
    assert pane.overview.isVisible()
    assert "they cross at (R/γ)² = 150.5" in words_in(pane.overview)


def test_the_trail_follows_a_cursor_that_has_passed_it(user, pane, monkeypatch):
    monkeypatch.setattr(convergence, "_WORK_AHEAD", 300)
    load(user, SEPALS, "O", "End", epochs=5000)
    updates = pane.chart.rows[:, 0]
    assert updates[-1] == user.frame.updates > 1000
    assert np.diff(updates).max() < 10


@pytest.mark.parametrize(
    ("data", "options", "reason"),
    [
        (XOR, {}, "there is no w*"),
        (AND, {"rule": "batch"}, "a batch"),
        (AND, {"rule": "kernel"}, "kernel"),
        (AND, {"rule": "adaline"}, "only on mistakes"),
        (AND, {"bias": False, "threshold": 1}, "fixed threshold"),
        (IRIS, {"rule": "online"}, "each class has a neuron"),
        (IRIS, {"rivals": "all"}, "several rivals"),
    ],
)
def test_a_sentence_says_why_there_is_no_picture(user, pane, data, options, reason):
    load(user, AND, "O")
    load(user, data, **options)
    assert reason in pane.caption.text()
    assert not (pane.chart.isVisible() or pane.overview.isVisible())
