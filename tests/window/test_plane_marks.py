"""What a lecture lays over the plane: the margin, fans, pins, vectors, beats and the legend."""

from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from perceptron_gui.api import train
from perceptron_gui.document import edits
from perceptron_gui.document.scene import Show
from perceptron_gui.plots.paint.theme import LIGHT
from perceptron_gui.plots.plane import weight_marks
from perceptron_gui.ui.tabs.why import WhyTab
from tests.window.driver import LEFT, PLAIN, accepting, cancelling
from tests.window.homework import colour_at, legend, words_in, words_in_picture
from tests.window.showing import IRIS, load


def lines(user, kind):
    return [line.model.matrix[0] for line in user.plane.marks.boundaries if line.kind == kind]


def test_the_margin_is_a_band_with_its_support_points_and_lengths(user):
    user.example("and")
    inside, outside = (0.9, 0.3), (0.6, 0.2)
    plain = [colour_at(user.plane, place) for place in (inside, outside)]
    user.press("M")
    assert colour_at(user.plane, inside) != plain[0]
    assert colour_at(user.plane, outside) == plain[1]
    assert {"margin 0.354", "radius 1.414", "support point"} <= set(words_in(user.plane))
    assert user.plane.picture.ruler.support.tolist() == [1, 2, 3]
    assert "0.243 and 1.732" in user.open_tab(user.panes.why).by_ruler.text()
    user.example("xor")
    assert "No margin: these settings cannot separate the classes" in legend(user.plane)
    user.take_remedy("Quadratic")
    assert "No margin band: the rule measures in other coordinates" in legend(user.plane)


def test_the_fan_is_each_seeds_end_and_follows_the_points(user):
    user.command("fan")
    user.click((-1, -1))
    fan = lines(user, "fan")
    assert "final boundaries of 30 seeds" in legend(user.plane)
    for seed in (0, 29):
        alone = train(user.data.points, user.data.labels, seed=seed, order="shuffle")
        assert fan[seed].tolist() == [*alone.bias, *alone.weights[0]]
    user.command("fan")
    assert not lines(user, "fan")


def test_repeating_over_seeds_shows_the_fan_and_says_when_all_are_alike(user):
    user.example("and")
    user.click_on(user.open_tab(user.panes.compare).seeds.run)
    assert "every seed gives the same run" in legend(user.plane)
    assert lines(user, "fan")[0] == pytest.approx([-0.6, 0.4, 0.2])
    assert user.panes.compare.seeds.fan.isChecked()


def test_the_target_line_is_shown_until_the_points_are_edited(user):
    def choose_line(dialog):
        user.choose(dialog.shape, "Random target line")
        accepting(dialog)

    user.will_answer(choose_line)
    user.command("generate")
    [(constant, *weights)] = lines(user, "target")
    assert ((user.data.points @ weights + constant > 0) == user.data.labels).all()
    assert "target line" in legend(user.plane)
    user.click((1.15, 1.15))
    assert "target line" not in legend(user.plane)


def test_a_pin_under_the_current_line_shows_with_its_weights(user):
    user.example("and")
    tab = user.open_tab(user.panes.compare)
    user.click_on(tab.other_rate)
    assert legend(user.plane) == ["rate 0.1: w = (−0.6, 0.4, 0.2)", "rate 1: w = (−6, 4, 2)"]
    assert "w = (−0.6, 0.4, 0.2)" in tab.runs.text()
    for side in (-3, 3):
        beside = colour_at(user.plane, (1.4, 0.2), dx=side)
        assert beside.blue() > beside.green() + 40


def test_a_pocket_under_the_current_line_shows_with_its_weights(user):
    user.example("and")
    user.playback.try_settings({"keep": "pocket"})
    user.settle()
    assert "pocket: w = (−0.6, 0.4, 0.2)" in legend(user.plane)
    beside = colour_at(user.plane, (1.4, 0.2), dx=3)
    assert beside.blue() > beside.red() + 40


def test_vectors_keep_one_scale_however_a_step_is_reached(user):
    user.press("V")
    scales = set()
    for key in ["Shift+Right"] * 6 + ["End", "Left", "Shift+Left", "Home", "Right"]:
        user.press(key)
        with patch.object(weight_marks, "draw_arrow") as drawn:
            user.plane.grab()
        arrows = [call.args[1:3] for call in drawn.mock_calls if call.args[3].widthF() > 2]
        if length := np.hypot(*user.weights[0, 1:]):
            tail, tip = arrows[0]
            scales.add(round(np.hypot(*(tip - tail).toTuple()) / length, 6))
            assert user.plane.view.rect.contains(tip)
    assert len(scales) == 1
    assert "x" in words_in(user.plane)


def test_the_previous_line_shows_only_on_a_step_that_changed_something(user):
    seen = set()
    for _ in range(12):
        before = user.weights
        user.press("Right")
        changed = bool((user.weights != before).any())
        assert bool(lines(user, "previous")) == changed == (len(user.plane.marks.boundaries) == 1)
        seen.add(changed)
    assert seen == {True, False}


@pytest.mark.parametrize("magnification", [1, 1.7])
def test_the_legend_lies_above_a_canvas_that_keeps_still(launch, magnification):
    user = launch(size=(1024, 768))
    plane = user.plane
    user.example("and")
    user.playback.try_settings({"keep": "pocket"})
    plane.standalone = True
    plane.set_look(LIGHT, magnification)
    user.press("Home")
    legends, views = set(), set()
    for _ in range(24):
        user.press("Right")
        legends.add(tuple(legend(plane)))
        views.add(plane.view)
        assert plane.to_canvas(plane.strip.geometry().bottomLeft()).y() <= 0
        assert set(legend(plane)[:3]) <= set(words_in(plane))
    assert (len(views), len(legends) > 3) == (1, True)
    assert plane.strip.size().height() < plane.height() / 5
    user.press("Left")
    assert not any("epoch" in text for text in legend(plane))
    assert "epoch 6, step 23" in words_in_picture(user)


def said_at_the_point(user):
    """The bold words on the plane. No words at all may cover the current point."""
    written = []

    def note(painter, box, *rest):
        if isinstance(box, QRectF) and rest[-1] not in legend_now:
            written.append((box, rest[-1], painter.font().bold(), painter.clipBoundingRect()))

    legend_now, plane = legend(user.plane), user.plane
    with patch.object(QPainter, "drawText", note):
        plane.grab()
    at = plane.view.point(*user.data.points[plane.marks.current_row])
    marker = QRectF(at - QPointF(8, 8), at + QPointF(8, 8))
    assert not any(box.intersects(marker) for box, *_, clip in written if clip == plane.view.rect)
    assert all(plane.view.rect.contains(box) for box, _, bold, _ in written if bold)
    return [text for _, text, bold, _ in written if bold]


def test_each_beat_is_told_beside_the_point(user, table_file):
    user.open(table_file("u,v,class\n3,3,A\n0.5,0.2,B\n2,2,A\n"))
    user.choose(user.panes.training.fields["order"], "As in the file")
    user.session.options.show(Show.BEATS, True)
    user.press("V")
    told = set()
    for _ in range(6):
        before = user.weights[0]
        user.press("Right")
        assert said_at_the_point(user) == []
        assert not lines(user, "previous")
        row = user.plane.marks.current_row
        inputs, positive = np.array([1, *user.data.points[row]]), user.data.labels[row] == 1
        user.press("Right")
        [score] = said_at_the_point(user)
        assert float(score[4:].replace("−", "-")) == pytest.approx(before @ inputs, rel=5e-3)
        user.press("Right")
        if (before @ inputs >= 0) == positive:
            expected = "right"
        else:
            assert said_at_the_point(user) == ["wrong side" if before.any() else "a tie: wrong"]
            assert user.weights[0].tolist() == before.tolist()
            user.press("Right")
            expected = "now right" if (user.weights[0] @ inputs >= 0) == positive else "still wrong"
        assert said_at_the_point(user) == [expected]
        told.add(expected)
    assert told == {"right", "now right", "still wrong"}


def test_with_several_classes_the_score_beat_names_the_guess(user):
    user.example("three")
    user.press("Shift+Right", "Shift+Right")
    user.session.options.show(Show.BEATS, True)
    user.press("Right", "Right")
    scores = user.weights @ [1, *user.data.points[user.plane.marks.current_row]]
    assert said_at_the_point(user) == [f"guess: {user.data.classes[scores.argmax()]}"]


def fill(dialog, *texts):
    for field, text in zip(dialog.fields, texts, strict=False):
        field.clear()
        QTest.keyClicks(field, text)


def test_axis_ranges_can_be_typed_after_a_double_click_on_an_axis(user):
    def answer(dialog):
        fill(dialog, "-1/3", "5", "0", "1e2")
        QTest.mouseClick(dialog.equal, LEFT, PLAIN, QPoint(6, dialog.equal.height() // 2))
        accepting(dialog)

    user.will_answer(answer)
    at = user.plane.mapTo(user.window, user.plane.x_axis.geometry().center().toPoint())
    QTest.mouseDClick(user.window.windowHandle(), LEFT, PLAIN, at)
    user.settle()
    assert user.plane.view.bounds == pytest.approx((-1 / 3, 5, 0, 100))
    assert len(user.data) == 20


def test_bad_axis_ranges_are_explained_and_change_nothing(user):
    notes, before = [], user.plane.view

    def answer(dialog):
        for texts in (
            ("2", "1"),
            ("a",),
            ("1/0",),
            ("",),
            ("0", "1e300"),
            ("1", "1.00000000000001"),
        ):
            fill(dialog, *texts)
            notes.append((dialog.ok.isEnabled(), dialog.note.text()))
        cancelling(dialog)

    user.will_answer(answer)
    user.command("axis-ranges")
    reasons = "smaller number", "not a number", "divides by 0", "both ends", "wide", "narrow"
    for (enabled, note), reason in zip(notes, reasons, strict=True):
        assert not enabled
        assert reason in note
    assert user.plane.view == before


@pytest.mark.parametrize(("factor", "size"), [(1.3, (380, 520)), (2, (380, 520)), (2, (720, 760))])
def test_the_magnified_why_tab_wraps_its_buttons(user, factor, size):
    user.example("xor")
    usual = user.open_tab(user.panes.why)
    user.press("End")
    tab = WhyTab(user.session, usual.look)
    tab.setParent(user.window)
    tab.magnify(factor)
    tab.resize(*size)
    tab.show()
    QApplication.processEvents()
    buttons = [button for button in tab.findChildren(QPushButton) if button.isVisible()]
    assert len(buttons) == len(user.session.analysis.advice().offers) >= 4
    for button in buttons:
        assert button.font().pointSizeF() == pytest.approx(factor * usual.font().pointSizeF())
        assert button.width() >= button.sizeHint().width()
        assert button.mapTo(tab, button.rect().topRight()).x() < size[0]
    assert tab.sentence.text().startswith("These two diagonals cross, so no")
    assert tab.sentence.font().pointSizeF() == pytest.approx(
        factor * usual.sentence.font().pointSizeF()
    )


def test_a_class_takes_its_new_colour_in_the_decision_view(user):
    load(user, IRIS)
    assert user.plane.picture.decision_view
    x, y = (places[:50] for places in user.plane.projection.places)
    place = x[y.argmax()], y.max()
    assert colour_at(user.plane, place) != colour_at(user.plane, (0, 2.9))
    user.document.edit("Colour", lambda project: edits.recolour_class(project, 0, "#00ff00"))
    user.settle()
    colour = QColor(colour_at(user.plane, place))
    assert colour.green() > 200 and max(colour.red(), colour.blue()) < 100
