"""More than two features, and fewer."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from perceptron_gui import train
from perceptron_gui.core.geometry import monomials


def drawn_classes(plane):
    """The region that each point lies in, on screen."""
    x, y = plane.view.to_pixels(*plane.projection.places)
    return (plane.pixel_scores() @ monomials(x, y)).argmax(axis=0)


@pytest.fixture
def iris(user):
    user.example("iris")
    return user


def test_an_axis_picker_changes_what_is_trained_on(iris):
    iris.choose(iris.panes.data.axes[0], "petal length")
    iris.press("End")
    assert iris.frame.model.features == ("petal length", "petal width")
    assert np.array_equal(
        drawn_classes(iris.plane), iris.frame.model.guesses(iris.frame.run.data.points)
    )


def test_the_decision_view_puts_every_point_in_its_predicted_region(iris):
    iris.click_on(iris.panes.data.all_features)
    iris.press("End")
    assert iris.plane.picture.decision_view
    assert np.array_equal(drawn_classes(iris.plane), iris.frame.model.guesses(iris.data.points))


def test_a_slice_says_so_and_marks_wrong_points_by_the_full_model(iris):
    features = iris.panes.data.features
    iris.click_on(
        features.viewport(), features.visualItemRect(features.item(0)).topLeft() + QPoint(8, 7)
    )
    iris.press("D", "End")
    assert iris.plane.projection.caption == "Slice at sepal length = 5.84"
    data = iris.frame.run.data
    wrong = np.flatnonzero(iris.frame.model.guesses(data.points) != data.labels)
    assert np.array_equal(iris.frame.snapshot.wrong_rows, wrong)


def test_a_gap_in_an_unused_column_costs_no_row(user, table_file):
    rows = [[1, 1, 5], [2, 1.5, 9], [6, 7, 5], [7, 6, ""], [1.5, 2, 7], [6.5, 8, 9]]
    lines = [f"{a},{b},{c},{kind}" for (a, b, c), kind in zip(rows, "xxyyxy", strict=True)]
    user.open(table_file("\n".join(["a,b,c,class", *lines])))
    user.press("End")
    expected = train([row[:2] for row in rows], list("xxyyxy"))
    assert user.weights[0].tolist() == [*expected.bias, *expected.weights[0]]
    user.click_on(user.panes.data.all_features)
    assert len(user.frame.run.data) == 5


def test_one_feature_draws_on_a_line_and_takes_clicks(user, table_file):
    user.open(table_file("size,class\n1.5,a\n2.5,a\n5.5,b\n6.5,b\n"))
    user.click((3, 0.4))
    user.press("End")
    assert user.data.points[-1] == pytest.approx([3], abs=0.02)
    assert drawn_classes(user.plane).tolist() == [0, 0, 1, 1, 0]
