"""Marks and captions on the inputs for which they would be false."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.scene import Companion, Show
from perceptron_gui.plots.charts import count_curves
from perceptron_gui.plots.charts.hidden_space import HiddenSpace
from perceptron_gui.plots.charts.weight_space import WeightSpace
from perceptron_gui.plots.plane import weight_marks
from perceptron_gui.ui.panels.weights import headline
from tests.engine.cases import cloud
from tests.exports.samples import AND
from tests.window.homework import legend, words_in
from tests.window.showing import XOR, load

OR = replace(AND, labels=AND.points.any(axis=1).astype(np.uint8))


def points(*rows):
    table = np.array(rows, float)
    return Dataset(table[:, :2], table[:, 2].astype(np.uint8), ("x1", "x2"), ("A", "B"))


def companion(user, which, kind):
    user.session.options.open_companion(which)
    user.settle()
    return user.window.findChild(kind)


def test_each_error_curve_is_a_share_of_its_own_points(user):
    load(user, cloud(100, 2, 2, noise=0.4), "End", epochs=5)
    chart = user.panes.errors
    assert chart.y_axis.tickStrings([10], 1, 10) == ["10"]
    user.command("hold-out")
    user.press("End")
    with patch.object(count_curves, "draw_path") as drawn:
        chart.grab()
    heights = [chart.view.to_data(*call.args[1][-1])[1] for call in drawn.mock_calls[1:3]]
    sets = user.frame.run.data, user.frame.run.test
    shares = [100 * np.mean(user.frame.model.guesses(own.points) != own.labels) for own in sets]
    assert min(shares) > 0 and heights == pytest.approx(shares)
    assert max(shares) < chart.view.top
    assert chart.y_axis.tickStrings([10], 1, 10) == ["10%"]


@pytest.mark.parametrize(("stretch", "name"), [(1, "w"), (30, "+ side")])
def test_the_arrow_is_named_w_only_where_it_points_along_w(user, stretch, name):
    load(user, replace(AND, points=AND.points * [1, stretch]), init=(-1.5, 1, 1 / stretch))
    with patch.object(weight_marks, "draw_arrow") as drawn:
        words = words_in(user.plane)
    foot, tip = (
        np.array(user.plane.view.to_data(*end.toTuple())) for end in drawn.call_args.args[1:3]
    )
    way, w = tip - foot, user.weights[0, 1:]
    cosine = way @ w / np.hypot(*way) / np.hypot(*w)
    assert {"w", "+ side"} & set(words) == {name}
    assert cosine > 0 and (cosine > 0.999) == (name == "w")
    user.press("V")
    assert any("Unequal scales" in key for key in legend(user.plane)) == (stretch > 1)


@pytest.mark.parametrize("keep", ["pocket", "averaged"])
def test_the_equation_in_large_type_says_whose_it_is(user, keep):
    load(user, cloud(40, 2, 2, noise=0.4), "Right", keep=keep, epochs=3)
    assert headline(user.frame).startswith("Moving weights: ")
    user.press("End")
    text, kept, last = headline(user.frame), user.frame.kept, user.frame.model
    assert kept.matrix.tolist() != last.matrix.tolist()
    load(user, user.data, init=tuple(kept.matrix[0].tolist()))
    assert text == f"{keep.capitalize()} weights: {headline(user.frame)}"


@pytest.mark.parametrize(
    ("data", "options", "solvable"),
    [
        (OR, {"tie": "positive"}, False),
        (OR, {"tie": "mistake"}, False),
        (OR, {"tie": "negative"}, True),
        (points((1, 1, 0), (2, 2, 1)), {}, False),
        (points((1, 2, 0), (2, 1, 1)), {}, True),
    ],
)
def test_weight_space_shows_no_solutions_that_rest_on_a_lost_tie(user, data, options, solvable):
    load(user, data, bias=False, **options)
    assert ("solutions" in legend(companion(user, Companion.WEIGHT_SPACE, WeightSpace))) == solvable
    user.press("End")
    assert user.frame.snapshot.converged == solvable


@pytest.mark.parametrize(("rule", "said"), [("logistic", "No lowest"), ("adaline", "Many weights")])
def test_two_points_have_a_lowest_loss_only_if_it_cannot_fall_for_ever(user, rule, said):
    load(user, points((1, 2, 0), (2, 1, 1)), rule=rule, rate=0.05)
    keys = legend(companion(user, Companion.WEIGHT_SPACE, WeightSpace))
    assert any(key.startswith(said) for key in keys)


def test_hidden_space_promises_nothing_once_the_run_has_failed(user):
    load(user, XOR, "End", rule="network", hidden=2, init="random", epochs=1)
    caption = companion(user, Companion.HIDDEN_SPACE, HiddenSpace).caption.text()
    assert f"still gets {len(user.frame.snapshot.wrong_rows)} point" in caption


@pytest.mark.parametrize(
    ("tie", "said"), [("negative", "now right"), ("mistake", "a tie: still wrong")]
)
def test_an_update_onto_the_line_is_right_only_if_a_tie_is(user, tie, said):
    options = {"init": (0, 1, 0), "bias": False, "rate": 1.0, "update": "label", "order": "file"}
    load(user, points((1, 0, 0), (0, 1, 1)), "Right", tie=tie, **options)
    user.session.options.show(Show.BEATS, True)
    user.settle()
    assert said in words_in(user.plane)
