"""Pictures are framed as on screen, and long exports leave the window working."""

import re

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.document.scene import Companion
from perceptron_gui.plots.charts.space_3d import Space3D
from perceptron_gui.plots.paint.theme import DARK
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.ui.exports.offscreen import OffscreenPanes
from tests.window.driver import LEFT, cancelling, naming, wait_until
from tests.window.exporting import exported


def noting(monkeypatch, kind, method, note):
    """Collects `note(pane)` whenever a pane of an export is painted."""
    notes, original = [], getattr(kind, method)

    def noted(pane, *given):
        if isinstance(pane.window(), OffscreenPanes):
            notes.append(note(pane))
        return original(pane, *given)

    monkeypatch.setattr(kind, method, noted)
    return notes


def test_the_plane_has_the_ranges_on_screen_and_no_selection(user, tmp_path, monkeypatch):
    views = noting(monkeypatch, Plane, "draw", lambda plane: plane.view)
    user.press("End")
    user.scroll((1, 1), 4)
    plain = exported(user, tmp_path / "plain.png", shape="16:9")
    seen, drawn = user.plane.view, views[-1]
    assert np.allclose(drawn.bounds[2:], seen.bounds[2:])
    assert drawn.left < seen.left < seen.right < drawn.right
    assert np.isclose(drawn.per_pixel[0], -drawn.per_pixel[1])
    user.press("Ctrl+A", "P")
    user.hover((1, 1))
    assert exported(user, tmp_path / "b.png", shape="16:9").read_bytes() == plain.read_bytes()
    with Image.open(plain) as picture:
        assert picture.size == (1920, 1080)


def test_the_3d_view_keeps_the_users_angle(user, monkeypatch):
    cameras = noting(monkeypatch, Space3D, "painting", lambda pane: pane.camera)
    assert not user.window.commands["copy-companion"].isEnabled()
    user.press("End", "T")
    pane = user.panes.companion.panes[Companion.SPACE_3D]
    before = pane.camera
    QTest.mousePress(pane, LEFT, pos=QPoint(50, 50))
    QTest.mouseMove(pane, QPoint(120, 70))
    QTest.mouseRelease(pane, LEFT, pos=QPoint(120, 70))
    user.command("copy-companion")
    assert cameras[-1] == pane.camera != before
    assert QApplication.clipboard().image().width() == 1600


def test_the_preview_follows_the_choices(user):
    def look(dialog):
        wait_until(lambda: dialog.preview.pixmap().height() == 360)
        user.choose(dialog.theme, "Dark")
        user.choose(dialog.shape, "16:9")
        wait_until(lambda: dialog.preview.pixmap().height() == 270)
        assert dialog.preview.pixmap().toImage().pixelColor(0, 0) == QColor(DARK.paper)
        assert dialog.plot.findText("Neuron") > 0 > dialog.plot.findText("Hidden space")
        user.choose(dialog.plot, "Weight space")
        cancelling(dialog)

    user.will_answer(look)
    user.command("export-picture")
    assert not user.window.findChildren(OffscreenPanes)


def test_a_chart_of_a_tab_is_exported_and_left_as_it_was(user, tmp_path):
    user.command("seeds")
    chart = user.panes.compare.seeds.chart
    before = chart.grab().toImage()
    path = exported(user, tmp_path / "a.svg", plot=chart.accessibleName(), theme="Dark")
    drawing = path.read_text("utf-8")
    assert 'viewBox="0 0 800 600"' in drawing and ">mean " in drawing and DARK.accent in drawing
    assert chart.grab().toImage() == before


def test_a_web_page_holds_every_scene_and_leaves_the_window_where_it_was(user, tmp_path):
    user.example("and")
    user.document.scenes.add()
    user.press("Right", "Right")
    user.export(path := tmp_path / "a.html", "export-page")
    assert re.findall(r'"opening":(\d+)', path.read_text("utf-8")) == ["0", "2"]
    assert (user.frame.step, user.message) == (2, f"Exported {path}.")


def test_the_window_works_while_a_page_is_drawn_and_cancel_leaves_nothing(user, tmp_path):
    user.will_answer(naming(path := tmp_path / "a.html"))
    user.window.commands["export-page"].trigger()
    job = user.window.exporter.job
    wait_until(lambda: job.share_done > 0.25)
    user.window.activateWindow()
    wait_until(lambda: QApplication.focusWindow() is user.window.windowHandle())
    user.press("Right", wait=False)
    wait_until(lambda: user.frame.step == 1)
    assert job.busy and user.window.findChildren(OffscreenPanes)
    user.click_on(user.window.banner.bars[1].cancel)
    assert not user.window.findChildren(OffscreenPanes) and not path.exists()
