"""More than two features, and fewer."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from perceptron_gui import train
from perceptron_gui.geometry.regions import monomials
from perceptron_gui.plots.picture import Picture
from perceptron_gui.runs.run import Run
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.numbers import show
from tests.window.driver import naming


def drawn_classes(plane):
    """The region that each point lies in, on screen."""
    x, y = plane.view.to_pixels(*plane.projection.places)
    return (plane.pixel_scores() @ monomials(x, y)).argmax(axis=0)


def all_in_view(plane):
    x, y = plane.view.to_pixels(*plane.projection.places)
    return not ((x < 0) | (x > plane.view.width) | (y < 0) | (y > plane.view.height)).any()


def place_of(plane, row):
    return [side[row] for side in plane.projection.places]


@pytest.fixture
def noise(user, table_file):
    """Opens random points with a constant feature, a far outlier and a gap in the last row."""

    def open_noise(rows, features, classes, scale=1.0):
        points = np.random.default_rng(0).normal(size=(rows, features))
        points[0, 1:] *= 50
        points[:, 0], points[-1, 1] = 0.1, np.nan
        lines = [
            ",".join([*map(repr, point), f"c{row % classes:02}"]).replace("nan", "")
            for row, point in enumerate((points * scale).tolist())
        ]
        header = ",".join([*(f"f{index}" for index in range(features)), "class"])
        user.open(table_file("\n".join([header, *lines])))
        assert user.data.points.shape == (rows, features)
        return user

    return open_noise


@pytest.fixture
def iris(user):
    user.example("iris")
    return user


def test_one_click_trains_on_the_pair_in_the_pickers_and_another_on_all(iris):
    panel = iris.panes.data
    iris.choose(panel.axes[1], "petal width")
    assert len(iris.frame.model.features) == 4 and not iris.plane.picture.decision_view
    assert panel.pair_or_all.text() == "Train on these two only"
    iris.click_on(panel.pair_or_all)
    assert iris.frame.model.features == ("sepal length", "petal width")
    assert not iris.window.commands["decision_view"].isChecked()
    assert panel.pair_or_all.text() == "Train on all 4 features"
    iris.click_on(panel.pair_or_all)
    assert len(iris.frame.model.features) == 4 and iris.plane.picture.decision_view


def test_an_axis_picker_changes_the_pair_that_is_trained_on(iris):
    iris.click_on(iris.panes.data.pair_or_all)
    iris.choose(iris.panes.data.axes[1], "petal width")
    iris.choose(iris.panes.data.axes[0], "petal length")
    iris.press("End")
    assert iris.frame.model.features == ("petal length", "petal width")
    assert np.array_equal(
        drawn_classes(iris.plane), iris.frame.model.guesses(iris.frame.run.data.points)
    )


def test_the_decision_view_puts_every_point_in_its_predicted_region(iris):
    iris.press("End")
    assert iris.plane.picture.decision_view
    assert np.array_equal(drawn_classes(iris.plane), iris.frame.model.guesses(iris.data.points))


@pytest.mark.parametrize(
    "shape", [(90, 3, 2), (90, 3, 4), (200, 9, 64), (60, 500, 2), (60, 500, 5), (90, 4, 6, 1e130)]
)
def test_any_file_opens_on_a_true_picture_of_all_its_points(noise, shape):
    user = noise(*shape)
    assert user.plane.picture.decision_view and all_in_view(user.plane)
    for key in ("Shift+Right", "Ctrl+Right", "End"):
        user.press(key)
        guesses = user.frame.model.guesses(user.data.points[:-1])
        assert np.array_equal(drawn_classes(user.plane)[:-1], guesses)
        assert all_in_view(user.plane) and len(user.plane.scatter.visible_rows) == len(guesses)
    assert user.plane.x_axis.ticked == (shape[2] < 4)
    user.press("Home")
    assert user.plane.x_axis.ticked and all_in_view(user.plane)


@pytest.mark.parametrize("classes", [2, 5])
def test_a_zoomed_decision_view_stays_put_until_f(noise, classes):
    user = noise(90, 3, classes)
    user.press("Ctrl+Right")
    user.scroll((0, 0), 12)
    zoomed = user.plane.wanted_bounds
    user.press("End")
    assert user.plane.wanted_bounds == zoomed and not all_in_view(user.plane)
    user.press("F")
    assert all_in_view(user.plane)


def test_a_saved_wheel_comes_back_as_it_was(noise, tmp_path):
    user = noise(90, 3, 5)
    user.press("End")
    user.scroll((0, 0), 3)
    zoomed = user.plane.saved_view
    user.will_answer(naming(tmp_path / "wheel.perceptron"))
    user.press("Ctrl+S", "F")
    user.open(tmp_path / "wheel.perceptron")
    assert user.plane.saved_view == zoomed


def test_on_the_wheel_the_probe_has_scores_only_for_points(noise):
    user = noise(30, 3, 4)
    user.click_on(user.panes.training.more)
    user.choose(user.panes.training.fields["keep"], "Averaged")
    user.press("End", "P")
    user.hover(place_of(user.plane, 0))
    scores = user.frame.kept.matrix @ [1, *user.data.points[0]]
    assert user.plane.probed.splitlines() == [
        f"Class c{scores.argmax():02}",
        *(f"z(c{label:02}) = {show(score, 4)}" for label, score in enumerate(scores)),
        "row 1 is labelled c00",
        "by the averaged weights",
    ]
    user.hover((0.72, 0.68))
    assert user.plane.probed.splitlines() == [
        "Points here are guessed to be c01",
        "by the moving weights",
        "Point at a marker for its scores",
    ]


def test_without_weights_the_probe_names_no_region(iris):
    iris.press("P")
    iris.hover((-2.8, -2.8))
    assert iris.plane.probed == "Point at a marker for its scores"


def test_the_plane_refits_when_the_features_on_its_axes_are_renamed(user):
    data = replace(user.data, points=user.data.points + 2000, features=("year", "later"))
    project = replace(user.document.project, data=data)
    user.plane.show_picture(Picture(Frame(project, Run(data, project.settings))))
    assert all_in_view(user.plane)


def test_a_slice_says_so_and_marks_wrong_points_by_the_full_model(iris):
    features = iris.panes.data.features
    iris.click_on(
        features.viewport(), features.visualItemRect(features.item(3)).topLeft() + QPoint(8, 7)
    )
    iris.press("D", "End")
    assert iris.plane.projection.caption == "Slice at petal length = 3.76"
    data = iris.frame.run.data
    wrong = np.flatnonzero(iris.frame.model.guesses(data.points) != data.labels)
    assert np.array_equal(iris.frame.snapshot.wrong_rows, wrong)


def test_a_gap_in_an_unused_column_costs_no_row(user, table_file):
    rows = [[1, 1, 5], [2, 1.5, 9], [6, 7, 5], [7, 6, ""], [1.5, 2, 7], [6.5, 8, 9]]
    lines = [f"{a},{b},{c},{kind}" for (a, b, c), kind in zip(rows, "xxyyxy", strict=True)]
    user.open(table_file("\n".join(["a,b,c,class", *lines])))
    assert len(user.frame.run.data) == 5
    user.click_on(user.panes.data.pair_or_all)
    user.press("End")
    expected = train([row[:2] for row in rows], list("xxyyxy"))
    assert user.weights[0].tolist() == [*expected.bias, *expected.weights[0]]


def test_one_feature_draws_on_a_line_and_takes_clicks(user, table_file):
    user.open(table_file("size,class\n1.5,a\n2.5,a\n5.5,b\n6.5,b\n"))
    user.click((3, 0.4))
    user.press("End")
    assert user.data.points[-1] == pytest.approx([3], abs=0.02)
    assert drawn_classes(user.plane).tolist() == [0, 0, 1, 1, 0]
