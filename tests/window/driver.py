"""A user at the window: real mouse and key events, and waiting for things to come to rest."""

import threading

import numpy as np
import shiboken6
from PySide6.QtCore import QDeadlineTimer, QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QScrollArea

from perceptron_gui.session.job import Job
from perceptron_gui.ui.dialogs.prompts import Button
from perceptron_gui.ui.main_window import MainWindow

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier
PATIENCE_MILLISECONDS = 120_000  # A wait for a large run may include compiling its rule.


def wait_until(condition):
    deadline, wake = QDeadlineTimer(PATIENCE_MILLISECONDS), QTimer(interval=5)
    wake.start()
    while not condition():
        assert not deadline.hasExpired(), "It never happened."
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    wake.stop()


def in_widget(chart, place):
    """Where a place in the data's units lies in a chart."""
    return (chart.view.point(*place) - chart.to_canvas(QPointF())) * chart.magnification


def our_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("perceptron")]


class Panes:
    """Each pane, tab and companion of the everyday window, by its name."""

    def __init__(self, window):
        workspace = window.workspace
        companions = {str(name): pane for name, pane in workspace.companion.panes.items()}
        self.__dict__ |= vars(workspace.tabs) | vars(workspace) | companions
        self.errors = workspace.errors.chart


class User:
    def __init__(self, folder, size=(1280, 720)):
        self.window = window = MainWindow(folder)
        self.session, self.panes, self.plane = window.session, Panes(window), window.plane
        self.document, self.playback = self.session.document, self.session.playback
        self._expected = []
        self._watch = QTimer(interval=1)
        self._watch.timeout.connect(self._answer_dialog)
        window.resize(*size)
        window.show()
        self.settle()

    @property
    def frame(self):
        return self.playback.frame

    @property
    def data(self):
        return self.document.project.data

    @property
    def weights(self):
        return self.frame.model.matrix

    @property
    def message(self):
        return self.window.banner.notice.text

    @property
    def status(self):
        return " ".join(self.window.transport.status.text().split())

    def is_open(self):
        return shiboken6.isValid(self.window) and self.window.isVisible()

    def settle(self):
        """Wait for all work but playing."""
        jobs = self.window.findChildren(Job)

        def at_rest():
            training = self.playback.busy and not self.playback.playing
            return not (
                self._expected
                or training
                or any(job.busy for job in jobs if shiboken6.isValid(job))
            )

        wait_until(lambda: not self.is_open() or at_rest())
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()
        # There is no window manager to hand the keyboard back after a dialog or a popup.
        if self.is_open() and QApplication.focusWindow() is not self.window.windowHandle():
            self.window.activateWindow()
            wait_until(lambda: QApplication.focusWindow() is self.window.windowHandle())
        QApplication.processEvents()

    def leave(self):
        """Close as a crash would leave things: without questions."""
        self._watch.stop()
        if shiboken6.isValid(self.window):
            if self.window.isVisible():
                self.window.interrupt()
            shiboken6.delete(self.window)

    def press(self, *chords, wait=True):
        for chord in chords:
            key = QKeySequence(chord)[0]
            QTest.keyClick(self.window.windowHandle(), key.key(), key.keyboardModifiers())
            if wait:
                self.settle()

    def type(self, text, then="Return"):
        for character in text:
            QTest.keyClick(QApplication.focusWidget(), character)
        QTest.keyClick(QApplication.focusWidget(), QKeySequence(then)[0].key())
        QApplication.processEvents()
        self.settle()

    def type_in(self, field, text):
        self.click_on(field)
        self.press("Ctrl+A")
        self.type(text)

    def command(self, name):
        """As from its menu."""
        action = self.window.commands[name]
        assert action.isEnabled(), action.toolTip()
        action.trigger()
        self.settle()

    def choose(self, choice, title):
        choice.showPopup()
        view = choice.view()
        view.setCurrentIndex(view.model().index(choice.findText(title), 0))
        assert view.currentIndex().isValid(), title
        QTest.keyClick(view, Qt.Key.Key_Return)
        if choice.window() is self.window:
            self.settle()

    def click_on(self, widget, at=None, button=LEFT):
        assert widget.isVisible() and widget.isEnabled()
        at = at or QPoint(min(widget.width() // 2, 14), widget.height() // 2)
        for area in self.window.findChildren(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureVisible(*widget.mapTo(area.widget(), at).toTuple())
        self._stroke([widget.mapTo(self.window, at)], button)

    def click_cell(self, table, row, column):
        index = table.model().index(row, column)
        table.scrollTo(index)
        self.click_on(table.viewport(), table.visualRect(index).center())

    def open_tab(self, tab):
        tabs = self.panes.tabs
        self.click_on(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(tab.parent())).center())
        if not tab.isVisible():
            self.click_on(tabs.second)
        return tab

    def take_remedy(self, title):
        """Click the Why tab's button whose title starts so."""
        buttons = self.open_tab(self.panes.why).offers.buttons
        self.click_on(next(button for button in buttons if button.text().startswith(title)))

    def pixel(self, place, chart=None):
        chart = chart or self.plane
        return chart.mapTo(self.window, in_widget(chart, place).toPoint())

    def click(self, place, button=LEFT, chart=None):
        self._stroke([self.pixel(place, chart)], button)

    def drag(self, start, end, button=LEFT, modifier=PLAIN):
        first, last = self.pixel(start), self.pixel(end)
        self._stroke(
            [first + (last - first) * share for share in np.linspace(0, 1, 5).tolist()],
            button,
            modifier,
        )

    def hover(self, place):
        QTest.mouseMove(self.window.windowHandle(), self.pixel(place), 1)

    def scroll(self, place, notches):
        at = in_widget(self.plane, place)
        event = QWheelEvent(
            at,
            QPointF(self.plane.mapToGlobal(at)),
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(self.plane.viewport(), event)

    def will_answer(self, *answers):
        """Each answer is called with the next modal dialog to appear."""
        self._expected += answers
        self._watch.start()

    def answer_next(self, answer):
        """Answer a dialog that the one being answered is about to open."""

        def later():
            answer(QApplication.activeModalWidget())

        QTimer.singleShot(0, later)

    def open(self, path, *answers):
        self.will_answer(naming(path), *answers)
        self.press("Ctrl+O")

    def export(self, path, command="export-weights", *answers):
        self.will_answer(*answers, naming(path))
        self.command(command)

    def example(self, name, kind="example"):
        self.will_answer(*self.discarding(may_add=kind == "example"))
        self.command(f"{kind}-{name}")

    def discarding(self, may_add=True):
        """The answers that open other points on their own, and drop what is unsaved."""
        asks_to_add = (
            may_add
            and self.document.scenes.lecture.is_prepared
            and not self.document.scenes.is_lesson
        )
        return [clicking(Button.Discard)] * (asks_to_add + self.document.unsaved)

    def lesson(self, name):
        self.example(name, "lesson")

    def go_to_scene(self, number):
        """By the list of scenes, which counts from 1."""

        def choose(dialog):
            dialog.list.setCurrentRow(number - 1)
            accepting(dialog)

        self.will_answer(choose)
        self.press("Ctrl+J")

    def present(self, size):
        """F5, on a screen of this size."""
        self.press("F5")
        self.window.resize(*size)
        self.settle()
        return self.window.presentation

    def _answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and self._expected:
            answer = self._expected.pop(0)
            try:
                answer(dialog)
            except BaseException:
                dialog.reject()
                raise
        if not self._expected:
            self._watch.stop()

    def _stroke(self, pixels, button, modifier=PLAIN):
        handle = self.window.windowHandle()
        QTest.mouseMove(handle, pixels[0])
        QTest.mousePress(handle, button, modifier, pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(handle, pixel)
        QTest.mouseRelease(handle, button, modifier, pixels[-1])
        self.settle()


def naming(text):
    """Answers a dialog by filling in its field and pressing Enter."""

    def answer(dialog):
        field = dialog.findChild(QLineEdit, "fileNameEdit") or dialog.findChild(QLineEdit)
        field.setText(str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)

    return answer


def clicking(button):
    return lambda box: QTest.mouseClick(box.button(button), LEFT)


def accepting(dialog):
    wait_until(dialog.ok.isEnabled)
    QTest.mouseClick(dialog.ok, LEFT)


def cancelling(dialog):
    QTest.keyClick(dialog, Qt.Key.Key_Escape)


def overwriting(path):
    """Answers a file dialog with a name, as if its own question about replacing got a yes."""

    def answer(dialog):
        dialog.setOption(dialog.Option.DontConfirmOverwrite)
        naming(path)(dialog)

    return answer


def click_in_a_burst(user, widget, between, clicks=2):
    """Clicks quickly where a widget is now. The window does `between` after each click."""
    handle, at = user.window.windowHandle(), widget.mapTo(user.window, widget.rect().center())
    for left in reversed(range(clicks)):
        QTest.mousePress(handle, LEFT, PLAIN, at, 1)
        # The default delay moves the events' clock on, which ends the burst.
        QTest.mouseRelease(handle, LEFT, PLAIN, at, 1 if left else -1)
        between()
    user.settle()
