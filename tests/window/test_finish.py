"""Text, room, access and faults."""

import sys

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QColor, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLabel,
    QPlainTextEdit,
    QTextBrowser,
)

from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.ui.app import report_faults
from perceptron_gui.ui.tabs.tab import Tab
from tests.window.driver import accepting, cancelling, in_widget, wait_until

NAMES = ("<b>x", "=1+1", "a<5")


def as_read(markup):
    return QTextDocumentFragment.fromHtml(markup).toPlainText()


def tabs(user):
    return user.panes.tabs.findChildren(Tab)


def test_names_that_look_like_markup_stay_text(user, table_file):
    user.open(table_file("<i>u,v&w,class\n0,0,<b>x\n1,0,a<5\n0,1,=1+1\n"))
    user.press("Shift+Right")
    for name, chip in zip(NAMES, user.window.classes.chips, strict=False):
        assert chip.text().startswith(name)
        assert name in as_read(chip.toolTip())
        assert name in user.panes.step.text.toPlainText()
    assert user.plane.x_axis.label.toPlainText().strip() == "<i>u"
    assert user.plane.y_axis.label.toPlainText().strip() == "v&w"
    for tab in tabs(user):
        user.open_tab(tab)
    guessing = [
        label.text()
        for label in user.window.findChildren(QLabel)
        if label.textFormat() == Qt.TextFormat.AutoText
    ]
    assert not any(guessing)


def test_regions_are_tinted_on_either_side_of_a_vertical_boundary(user):
    user.example("xor")
    user.press("End")
    assert user.weights.tolist() == [[0, -0.2, 0]]
    image = user.plane.grab().toImage()
    left, right = (
        QColor(image.pixel(in_widget(user.plane, (x, 0.8)).toPoint())) for x in (-0.03, 0.03)
    )
    assert left.red() > left.blue() + 15  # Orange, the positive class.
    assert right.blue() > right.red() + 15


def test_a_large_set_is_an_image_until_zoomed_in(user):
    def many(dialog):
        dialog.points.setValue(20_000)
        accepting(dialog)

    user.will_answer(many)
    user.command("generate")
    assert user.plane.scatter.is_dense
    user.scroll((0, 0), 18)
    assert not user.plane.scatter.is_dense
    assert len(user.plane.scatter.visible_rows)


@pytest.mark.parametrize("size", [(1280, 720), (944, 460)])
def test_the_window_fits_a_small_screen_with_the_plane_at_its_centre(launch, size):
    user = launch(size=size)
    user.example("iris")
    for tab in tabs(user):
        user.panes.tabs.open(tab)
        user.settle()
        assert user.window.size().toTuple() == size
    assert user.plane.isAncestorOf(user.window.childAt(QPoint(size[0] // 2, size[1] // 2)))


def test_every_command_explains_itself_and_no_key_is_shared(user):
    commands = user.window.commands
    keys = [
        key.toString() for command in commands.items for key in commands[command.name].shortcuts()
    ]
    assert len(keys) == len(set(keys))
    assert all(command.hint for command in commands.items)
    assert as_read(commands["undo"].toolTip()) == "There is nothing to undo."


def test_tab_visits_named_controls_from_the_toolbar_to_the_transport(user):
    visited = []
    while not visited or visited[-1] is not user.plane:
        user.press("Tab")
        visited.append(QApplication.focusWidget())
    assert all(
        widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
        for widget in visited
    )
    panes, transport = user.panes, user.window.transport
    landmarks = [
        panes.weights.table,
        panes.tabs.tabBar(),
        transport.slider,
        user.window.classes.chips[0],
        panes.training.fields["rate"],
    ]
    assert [widget for widget in visited if widget in landmarks] == landmarks


def test_the_shortcuts_sheet_lists_the_keys(user):
    sheets = []
    user.will_answer(
        lambda dialog: (
            sheets.append(dialog.findChild(QTextBrowser).toPlainText()),
            cancelling(dialog),
        )
    )
    user.press("Ctrl+/")
    assert "Ctrl+E" in sheets[0]


def test_at_rest_no_timer_runs_and_nothing_repaints(user):
    class Paints(QObject):
        count = 0

        def eventFilter(self, _, event):
            self.count += event.type() == QEvent.Type.Paint
            return False

    user.press("End")
    wait_until(lambda: not any(timer.isActive() for timer in user.window.findChildren(QTimer)))
    QApplication.processEvents()
    paints = Paints()
    user.plane.viewport().installEventFilter(paints)
    for _ in range(10):
        QApplication.processEvents()
    assert paints.count == 0


@pytest.mark.qt_no_exception_capture
def test_a_fault_in_the_worker_shows_details_and_keeps_the_work(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_faults(user.window)
    user.click((0, 0.9))
    with monkeypatch.context() as broken:
        broken.setattr(Timeline, "walk_to_next_mistake", lambda _: 1 / 0)
        user.press("Shift+Right")
    dialog = user.window.findChild(QDialog)
    assert "ZeroDivisionError" in dialog.findChild(QPlainTextEdit).toPlainText()
    dialog.close()
    assert "error" in user.status
    user.press("Home", "End")
    assert len(user.data) == 21
    assert user.frame.snapshot.finished


def test_long_names_keep_the_part_that_tells_them_apart(user, table_file):
    rows = [f"{n},{n % 2},Department number {n} of sales" for n in (1, 2, 3)]
    user.open(table_file("\n".join(["a,b,class", *rows])))
    assert user.panes.weights.grid.columns == ("1", "2", "3")


def test_the_and_gates_table_and_all_of_xors_lifted_weights_fit(user):
    user.example("and")
    table = user.open_tab(user.panes.table).table
    assert table.horizontalScrollBar().maximum() == 0
    user.example("xor")
    user.press("Q", "End")
    assert user.panes.weights.table.verticalScrollBar().maximum() == 0


def test_weights_and_values_that_overflow_together_draw_nothing_and_say_why(user, table_file):
    user.open(table_file("a,b,c,class\n1e308,1e308,1e308,a\n-1e308,1e308,1,b\n1e308,-1e308,2,b\n"))
    user.click_cell(user.panes.weights.table, 1, 0)
    user.type("1e300")
    user.hover((0, 0))
    assert "too large" in user.status
    assert not user.plane.pixel_scores().any()


def test_the_density_image_has_each_class_in_its_colour_and_wrong_points_in_red(user, table_file):
    user.open(table_file("a,b,class\n" + "0.5,0.5,x\n1.5,1.5,y\n" * 2000 + "1.5,0.5,y\n"))
    user.click_cell(user.panes.weights.table, 0, 0)
    user.type("-1")
    user.click_cell(user.panes.weights.table, 2, 0)
    user.type("1")
    image = user.plane.grab().toImage()

    def hue_near(place):
        x, y = in_widget(user.plane, place).toPoint().toTuple()
        colours = [QColor(image.pixel(x + dx, y + dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        return max(colours, key=QColor.saturation).hue()

    assert user.plane.scatter.is_dense
    hues = [hue_near(place) for place in ((0.5, 0.5), (1.5, 1.5), (1.5, 0.5))]
    assert hues == pytest.approx([202, 41, 350], abs=8)


def test_a_change_made_while_presenting_leaves_the_same_layout_as_otherwise(user):
    user.press("Q")
    heights = user.panes.weights.height(), user.panes.tabs.height()
    user.press("Q", "F5", "Q", "F5")
    assert (user.panes.weights.height(), user.panes.tabs.height()) == pytest.approx(heights, abs=3)
