"""The errors chart within an epoch, and the companions beat by beat and at any size."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from perceptron_gui.document.scene import Companion, Show
from perceptron_gui.plots.charts.weight_space import WeightSpace
from perceptron_gui.plots.paint.strokes import polygon
from perceptron_gui.plots.paint.theme import LIGHT
from tests.exports.samples import AND
from tests.window.homework import colour_at, is_near, legend, words_in
from tests.window.showing import IRIS, XOR, load


def by_beats(user, key):
    user.session.options.show(Show.BEATS, True)
    user.press(key)


def test_mistakes_count_up_during_an_epoch(user):
    load(user, AND, order="file")
    said = []
    for _ in range(6):
        user.press("Right")
        said += [words for words in words_in(user.panes.errors) if "so far" in words] or [""]
    assert said == ["1 so far", "1 so far", "1 so far", "", "1 so far", "2 so far"]


def test_the_pocket_is_a_staircase_of_the_fewest_wrong_so_far(user):
    load(user, IRIS.with_rows(IRIS.labels > 0).with_class_order([1, 2]), keep="pocket", epochs=2)
    chart, best = user.panes.errors, [len(user.frame.snapshot.wrong_rows)]
    for step in range(1, 201):
        user.playback.seek(step)
        user.settle()
        best.append(min(best[-1], len(user.frame.snapshot.wrong_rows)))
        assert chart.counts.pocket_stairs[-1].tolist() == [step / 100, best[-1]]
    drops = np.flatnonzero(np.diff(best)) + 1
    assert len(drops) > 1
    assert chart.counts.pocket_stairs[2::2].tolist() == [[step / 100, best[step]] for step in drops]
    assert "pocket’s best" in legend(chart)
    assert is_near(colour_at(chart, ((drops[-1] / 100 + 2) / 2, best[-1])), chart.theme.good)


def test_a_pinned_curve_shows_around_the_same_current_one(user):
    load(user, XOR, "End", order="file", epochs=5)
    chart = user.panes.errors
    wrong, aside = chart.counts.curves[1].counts[-1], 2 * chart.view.per_pixel[1]
    before = colour_at(chart, (4.5, wrong + aside))
    user.session.comparison.pin()
    user.settle()
    aside = 2 * chart.view.per_pixel[1]
    assert is_near(colour_at(chart, (5, wrong)), chart.theme.wrong)
    assert colour_at(chart, (4.5, wrong + aside)) != before


def test_the_neuron_tells_a_step_beat_by_beat(user):
    load(user, AND, order="file")
    by_beats(user, "N")
    told = []
    for _ in range(4):
        user.press("Right")
        words = {*words_in(user.panes.neuron)}
        told.append(words & {"z = 0", "y = +1", "mistake", "▼ to −0.2"})
        assert user.panes.neuron.diagram.inputs.tolist() == [1, 0, 0]
    assert [len(words) for words in told] == [0, 2, 3, 4]
    assert "mistake" in told[2] - told[1]
    user.press("Right", "Right", "Right")  # A right guess changes nothing.
    words = words_in(user.panes.neuron)
    assert "right" in words
    assert not any(" to " in each for each in words)


def test_the_network_keeps_its_deltas_for_the_way_back(user):
    user.example("xor-hidden")
    user.session.options.open_companion(None)
    by_beats(user, "N")
    told = []
    for _ in range(5):
        user.press("Right")
        words = " ".join(words_in(user.panes.neuron))
        told.append([each in words for each in ("row 1", "h₁ = ", "o = ", "right", "δ = ")])
    assert told == np.tri(5, dtype=bool).tolist()


def test_the_other_companions_mark_the_picked_point(user):
    panes = user.panes.companion.panes
    user.example("xor-hidden")
    user.session.options.open_companion(None)
    by_beats(user, "H")
    user.press("Right")
    picked = user.frame.shown_step.visit.point
    assert user.panes.hidden_space.chart.current.tolist() == [picked]
    user.press("T")
    assert panes[Companion.SPACE_3D].scene.current == picked
    user.example("letters")
    user.session.options.show(Show.BEATS, True)
    user.press("Right")
    page = user.panes.pictures.page
    assert page.rows[0] == user.frame.current_row
    assert page.gallery[0][0].caption.endswith("→?")


def test_an_export_of_the_pictures_does_not_ask_to_scroll(user):
    user.example("digits")
    pane = user.panes.pictures
    assert any("scroll" in words for words in words_in(pane))
    pane.shows_hints = False
    assert not any("scroll" in words for words in words_in(pane))


@pytest.mark.parametrize("example", ["blobs", "valley"])
def test_weight_space_has_equal_axes_at_every_size(user, example):
    user.example(example)
    chart = WeightSpace(user.window, user.window.session)
    chart.show()
    for width, height, scale in (400, 400, 1.1), (760, 760, 2), (960, 540, 1.4), (260, 700, 2):
        chart.resize(width, height)
        chart.set_look(LIGHT, scale)
        user.settle()
        across, up = chart.view.per_pixel
        assert across == pytest.approx(-up)
        assert all(
            chart.view.rect.contains(chart.view.point(*w[1:])) for w in chart.survey.result.path
        )
        assert chart.magnification == (1 if width < 330 else scale)


@pytest.mark.parametrize("order", ["file", "shuffle"])
def test_lifted_xor_is_seen_with_no_point_behind_the_plane(user, order):
    load(user, XOR, "T", "End", lift="quadratic", order=order)
    pane = user.panes.companion.panes[Companion.SPACE_3D]
    stage, [border] = pane.painting(pane.scene), pane.scene.borders
    plane = polygon(stage.pixels(border.corners))
    for pixel in stage.pixels(pane.scene.places):
        for nudge in (-12, 0, 12):
            at = QPointF(pixel[0], pixel[1] + nudge)
            assert not plane.containsPoint(at, Qt.FillRule.OddEvenFill)
