"""Pixels as pictures: the choice, the companion, the Step tab, hovering and drawing."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor

from perceptron_gui.data.pixels import likely_shapes
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.plots.plane import region_marks
from tests.window.driver import LEFT, RIGHT
from tests.window.handwriting import drawings
from tests.window.homework import words_in
from tests.window.showing import IRIS, load

LETTERS, DIGITS = EXAMPLES["letters"].project().data, EXAMPLES["digits"].project().data


def painted(widget, box, shape):
    """The colour in the middle of each cell."""
    image, (rows, columns) = widget.grab().toImage(), shape
    xs = box.left() + (np.arange(columns) + 0.5) * box.width() / columns
    ys = box.top() + (np.arange(rows) + 0.5) * box.height() / rows
    return np.array([[image.pixelColor(int(x), int(y)).toTuple()[:3] for x in xs] for y in ys])


def page(user):
    user.panes.pictures.repaint()
    return user.panes.pictures.page


def captions(tiles):
    return [tile.caption for tile, _ in tiles]


def draw(user, strokes, button=LEFT):
    pad = user.panes.predict.pad
    for stroke in strokes:
        places = np.array(stroke) * pad.box.size().toTuple() + pad.box.topLeft().toTuple()
        user._stroke([pad.mapTo(user.window, QPointF(*at).toPoint()) for at in places], button)


def measurements(count):
    points = np.random.default_rng(0).uniform(size=(50, count))
    names = tuple(map(str, range(count)))
    return replace(IRIS.with_rows(np.arange(50)), points=points, features=names)


@pytest.mark.parametrize(
    ("count", "shapes"),
    [(63, [(9, 7), (7, 9)]), (35, [(7, 5), (5, 7)]), (25, [(5, 5)]), (64, [(8, 8)]), (34, [])],
)
def test_sizes_are_offered_for_pixels_and_not_for_measurements(count, shapes):
    data = measurements(count)
    assert likely_shapes(data) == []
    assert likely_shapes(replace(data, points=data.points.round())) == shapes


def test_choosing_a_size_keeps_the_place_opens_the_companion_and_can_be_undone(user):
    choice = user.panes.data.image
    assert not choice.isVisible()
    load(user, replace(DIGITS, image=None), "Right", "Right")
    user.choose(choice, "8 × 8")
    assert (user.data.image, user.frame.step) == ((8, 8), 2)
    assert len(page(user).templates) == 10
    user.press("Ctrl+Z")
    assert (choice.currentText(), user.frame.step) == ("No", 2)
    assert "not the pixels of a picture" in page(user).headings[0][0]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_mistake_paints_the_picture_into_one_template_and_out_of_another(user, theme):
    user.command(f"theme-{theme}")
    user.example("letters")
    user.press("Shift+Right")
    visit, shown = user.frame.visit, page(user).templates
    picture, names = LETTERS.points[visit.point].reshape(7, 5), LETTERS.classes
    [loser] = np.flatnonzero(visit.gains < 0)
    marks = {visit.truth: (" ▲", 1), loser: (" ▼", -1)}
    for label, (tile, box) in enumerate(shown):
        mark, sign = marks.get(label, ("", 0))
        assert tile.caption == names[label] + mark
        colours = painted(user.panes.pictures, box, (7, 5))
        blueness = np.fix((colours[..., 2] - colours[..., 0]) / 100).clip(-1, 1)
        assert (blueness == sign * picture).all()
    strip, text = user.panes.step.strip.tiles, user.panes.step.text.toPlainText()
    gainer, loser = names[visit.truth], names[loser]
    said = [f"row {visit.point + 1}", f"w({gainer})", "new ▲", f"w({loser})", "new ▼"]
    assert [tile.caption for tile in strip] == said
    assert not strip[1].levels.any() and (strip[2].levels == picture).all()
    assert f"it is {gainer}" in text and text.strip().endswith(f"{loser} loses η x")


def test_the_gallery_has_the_wrong_pictures_and_a_click_selects_one(user):
    user.example("digits")
    user.command("hold-out")
    user.press("Ctrl+Right")
    shown, model = page(user), user.frame.model
    assert shown.headings[1][0].startswith(f"{len(user.frame.snapshot.wrong_rows)} wrong")
    tile, box = shown.gallery[5]
    user.click_on(user.panes.pictures, box.center().toPoint())
    [row] = user.document.selection
    [guess] = model.guesses(DIGITS.points[[row]])
    assert guess != DIGITS.labels[row] and tile.caption == f"{DIGITS.labels[row]}→{guess}"
    assert (tile.levels.ravel() * 16 == DIGITS.points[row]).all()


def test_unused_pixels_are_blank_and_the_rest_keep_their_places(user):
    user.example("letters")
    ticks = user.panes.data.features
    second = ticks.visualRect(ticks.model().index(1, 0))
    user.click_on(ticks.viewport(), QPoint(10, second.center().y()))
    user.press("Shift+Right")
    expected = LETTERS.points[user.frame.visit.point].copy()
    expected[1] = np.nan
    tile, _ = page(user).templates[user.frame.visit.truth]
    assert np.array_equal(tile.levels.ravel(), expected, equal_nan=True)


@pytest.mark.parametrize(
    ("options", "title", "first"),
    [
        ({"rule": "network", "hidden": 3, "init": "random"}, "Hidden units’ weights", "h₁"),
        ({"rule": "kernel"}, "No weights: the sum of remembered pictures", "for C, against A"),
        ({"lift": "quadratic"}, "Weights, without the products", "for C, against A"),
        ({"rule": "batch", "standardize": True}, "Weights, standardized", "for C, against A"),
    ],
)
def test_every_kind_of_model_has_a_picture(user, options, title, first):
    load(user, LETTERS.with_rows(LETTERS.labels < 2).with_class_order([0, 1]), "I", **options)
    user.press("Right", "Right")
    shown = page(user)
    assert shown.headings[0][0] == title and captions(shown.templates)[0].startswith(first)
    assert user.panes.step.strip.isVisible()
    header = user.panes.companion.switch
    assert header.width() >= header.sizeHint().width()


def test_hovering_a_point_shows_its_picture(user):
    user.example("letters")
    user.press("End")
    user.hover([side[16] for side in user.plane.projection.places])
    assert user.plane.peeked.caption == "row 17: T"
    assert (user.plane.peeked.levels.ravel() == (LETTERS.points[16] > 0)).all()


def test_cells_are_drawn_erased_and_added_in_the_datas_own_values(user):
    user.example("letters")
    user.press("End")
    tab = user.open_tab(user.panes.predict)
    assert tab.answer.text() == "Draw a picture" and not tab.add.isEnabled()
    draw(user, [[(0.1, 0.05), (0.9, 0.05)], [(0.5, 0.05), (0.5, 0.95)], [(0.1, 0.5)]])
    draw(user, [[(0.1, 0.5)]], RIGHT)
    assert tab.answer.text() == "Class T"
    ink = QColor(user.window.look.theme.ink).toTuple()[:3]
    is_ink = (painted(tab.pad, tab.pad.box, (7, 5)) == ink).all(axis=-1)
    assert (is_ink.ravel() == (LETTERS.points[16] > 0)).all()
    user.choose(tab.label, "X")
    user.click_on(tab.add)
    assert (user.data.points[-1] == LETTERS.points[16]).all() and user.data.labels[-1] == 5
    assert user.message == "Added the drawing as row 25, of class X."
    user.press("Ctrl+Z")
    assert len(user.data) == 24


def test_digits_drawn_with_the_mouse_are_recognised(user):
    user.example("digits")
    user.press("End")
    tab, hits = user.open_tab(user.panes.predict), {}
    for digit in DIGITS.classes:
        for strokes in drawings(digit, seed=int(digit)):
            draw(user, strokes)
            hits[digit] = hits.get(digit, 0) + (tab.answer.text() == f"Class {digit}")
            assert np.isin(tab.pad.inked * 16, range(17)).all()
            user.click_on(tab.clear)
    assert hits["3"] == 3 and sum(hits.values()) >= 27
    draw(user, [[(0.5, 0.1), (0.5, 0.9)]])
    draw(user, [[(0.5, 0.9), (0.5, 0.1)]], RIGHT)
    assert tab.answer.text() == "Draw a picture"


def test_presented_pictures_fill_their_pane_and_no_word_by_the_wheel_is_cut(user):
    user.example("letters")
    user.press("I", "Right")
    view = user.present((1280, 720))
    assert view.step.strip.height() > view.step.height() / 3
    user.press("I", "End")
    pane = user.panes.pictures
    pane.grab()
    assert max(box.bottom() for _, box in pane.page.templates) > 0.8 * pane.room.height()
    user.window.resize(900, 560)
    user.settle()
    assert not any("…" in line for line in words_in(user.plane))
    is_whole = []

    def note(painter, box, *_):
        is_whole.append(painter.clipBoundingRect().adjusted(-1, -1, 1, 1).contains(box))

    with patch.object(region_marks, "draw_text", note):
        user.plane.grab()
    assert is_whole == [True] * 6
