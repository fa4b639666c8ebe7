"""Points for working by hand: generated whole, or clicked on to the grid."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from perceptron_gui.data.generators import GENERATORS, Generation
from perceptron_gui.explain.why import explain
from perceptron_gui.learning.settings import Settings
from tests.window.driver import LEFT, accepting, naming


@pytest.mark.parametrize("shape", GENERATORS)
@pytest.mark.parametrize("size", [8, 20, 100])
def test_whole_points_have_places_of_their_own(shape, size):
    generator = GENERATORS[shape]
    for seed in range(5):
        data = Generation(shape, size, generator.amount, seed, generator.classes, True).points()
        places = data.cells(np.arange(len(data)), [0, 1])
        assert (places == places.round()).all()
        assert len(np.unique(places, axis=0)) == len(data) == size
        assert size > 20 or np.abs(places).max() <= 12


@pytest.mark.parametrize("size", [10, 300])
def test_rounding_carries_no_point_across_a_gap(size):
    for seed in range(20):
        narrow = Generation("margin", size, 0.0, seed, whole=True).points()
        assert explain(narrow, Settings()).separable
        line = Generation("line", size, 0.0, seed, whole=True)
        data, (constant, *normal) = line.points(), line.target()
        assert ((data.points @ normal + constant > 0) == data.labels).all()


def test_the_preview_shows_the_very_points_that_are_generated_and_saved(user, tmp_path):
    previewed = []

    def answer(dialog):
        dialog.points.selectAll()
        QTest.keyClicks(dialog.points, "12")
        QTest.mouseClick(
            dialog.whole, LEFT, pos=dialog.whole.rect().topLeft() + dialog.whole.rect().center() / 8
        )
        previewed.append(dialog.preview.picture.frame.project.data.points)
        assert len(dialog.preview.scatter.visible_rows) == 12
        accepting(dialog)

    user.will_answer(answer)
    user.command("generate")
    assert np.array_equal(user.data.points, previewed[0].round())
    user.will_answer(naming(tmp_path / "whole.perceptron"))
    user.press("Ctrl+S")
    user.open(tmp_path / "whole.perceptron")
    assert user.document.project.generation.whole


def test_clicks_and_drags_snap_to_the_grid(user):
    user.example("and")
    user.press("G")
    user.click((0.43, 1.12))
    assert user.data.points[-1].tolist() == [0.5, 1]
    user.drag((0.5, 1), (0.56, 0.38))
    assert user.data.points[-1].tolist() == [0.5, 0.5]
    user.scroll((0.5, 0.5), -12)
    assert min(user.plane.grid_spacing()) > 1
    user.click((-2.8, 3.2))
    assert user.data.points[-1].tolist() == [-3, 3]
    user.press("G")
    user.click((-2.6, -3.4))
    assert user.data.points[-1] == pytest.approx([-2.6, -3.4], abs=0.1)
