"""The Practice window, in which a student works an exercise and has each row checked."""

from itertools import chain

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QLineEdit, QMainWindow, QWidget

from perceptron_gui.explain.step_table import Cell
from perceptron_gui.homework.practice import Practice
from perceptron_gui.homework.worksheets.exercises import random_seed
from perceptron_gui.session.job import Job
from perceptron_gui.ui.homework.worksheets.dialog import COURSES
from perceptron_gui.ui.homework.worksheets.grid import draw_grid
from perceptron_gui.ui.homework.worksheets.pages import GRID, draw_points
from perceptron_gui.ui.homework.worksheets.pen import Pen, text_of
from perceptron_gui.ui.widgets.controls import Dropdown, button, described
from perceptron_gui.ui.widgets.layouts import STRETCH, column, holder, label, row, scrolled
from perceptron_gui.ui.widgets.look import Look
from perceptron_gui.ui.widgets.voice import Voice

_PROMPT = "Fill in step {}, and press Enter."
_PAPER = QSize(round(GRID) + 16, round(GRID) + 100)


class _PointsCard(QWidget):
    """The points as a list and on a grid, with the boundary that the student has reached."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "The points, and your boundary so far")
        self.practice: Practice | None = None
        self.setMinimumSize(_PAPER)

    def sizeHint(self) -> QSize:
        return _PAPER * 1.5

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.practice is None:
            return
        scale = min(self.width() / _PAPER.width(), self.height() / _PAPER.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawRoundedRect(QRectF(QPointF(), _PAPER.toSizeF()), 4, 4)
            pen, sheet = Pen(painter), self.practice.sheet
            draw_grid(pen, QRectF(4, 10, GRID, GRID), sheet, self.practice.weights(), True)
            draw_points(pen, sheet, QRectF(26, GRID + 28, GRID - 26, 0))


class PracticeWindow(QDialog):
    def __init__(self, window: QMainWindow, look: Look, course: str) -> None:
        super().__init__(window)
        self.setWindowTitle("Practice")
        self._look, self.job = look, Job(self)
        self.practice: Practice | None = None
        self.fields: list[QLineEdit] = []
        self.course = Dropdown("Whose conventions and symbols", lambda _: self._draw(), COURSES)
        self.course.show_value(course)
        self.course.setMinimumContentsLength(18)
        self.another = button("Another Exercise", "Start again, with other points", self._draw)
        self.paper, self.hint = _PointsCard(), label(wrap=True, name="Hint")
        self.voice = Voice(self)
        self._rows, self._facts = QGridLayout(), holder(column())
        self._work = scrolled(column())
        top = row(label("Course"), self.course, STRETCH, self.another)
        self._right = right = column(self._facts, self._work, spacing=12, growing=self._work)
        body = row(self.paper, right, spacing=14, growing=right)
        self.setLayout(column(top, body, margin=12, spacing=10, growing=body))
        self.resize(QSize(980, 600).boundedTo(window.size() - QSize(24, 24)))
        self._draw()

    def bring_up(self) -> None:
        self.show()
        self.activateWindow()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Keep Tab within the row, since one more key on Course would replace the exercise."""
        if not (forwards and self.fields and self.focusWidget() is self.fields[-1]):
            return super().focusNextPrevChild(forwards)
        self.fields[0].setFocus(Qt.FocusReason.TabFocusReason)
        if self.fields:  # Leaving the last field has had the row checked, and perhaps replaced.
            self.fields[0].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def _draw(self) -> None:
        course, seed = self.course.value, random_seed()
        self.job.start(lambda _: Practice(course, seed), self._begin, lambda e: self._tell(str(e)))

    def _tell(self, hint: str) -> None:
        self.hint.setText(hint)
        self.voice.say(hint)

    def _begin(self, practice: Practice) -> None:
        self.practice = self.paper.practice = practice
        self.fields, facts, self._rows = [], QGridLayout(), QGridLayout()
        for place, (topic, text) in enumerate(practice.statement.items()):
            facts.addWidget(label(topic, "heading"), place, 0, Qt.AlignmentFlag.AlignTop)
            facts.addWidget(label(text, wrap=True), place, 1)
        facts.setColumnStretch(1, 1)
        facts.setVerticalSpacing(2)
        self._rows.setSpacing(3)
        names = ["step", *practice.given, *practice.asked]
        self._add_row([_centred(name, "heading") for name in names])
        self._add_row([*map(_centred, [0, *practice.row(0, names[1:])])])
        earlier, self._facts = self._facts, holder(facts)
        facts.setContentsMargins(0, 0, 0, 0)
        self._right.replaceWidget(earlier, self._facts)
        earlier.deleteLater()
        self._work.setWidget(holder(column(self._rows, self.hint, STRETCH, spacing=10)))
        self._ask()

    def _add_row(self, cells: list[QLabel] | list[QWidget]) -> None:
        place = self._rows.rowCount()
        for index, cell in enumerate(cells):
            self._rows.addWidget(cell, place, index)
            self._rows.setColumnStretch(index, 1)

    def _ask(self) -> None:
        """Offer the next row, or say that there is none."""
        practice = self.practice
        assert practice
        self.paper.update()
        if practice.is_done:
            self._tell(practice.ending)
            self.another.setFocus()
            return
        step, self.fields = practice.step, [QLineEdit() for _ in practice.asked]
        for name, field in zip(practice.asked, self.fields, strict=True):
            described(field, f"{name} in step {step}")
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
            field.setMinimumWidth(30)
            field.editingFinished.connect(self._check)
            field.textEdited.connect(lambda _, field=field: field.setStyleSheet(""))
        given = map(_centred, [step, *practice.row(step, practice.given)])
        self._add_row([*chain[QWidget](given, self.fields)])
        self._tell(_PROMPT.format(step))
        self.fields[0].show()
        self.fields[0].setFocus()
        # The new row has no place until the layout has run.
        QTimer.singleShot(0, self.fields[0], lambda: self._work.ensureVisible(0, 10**6))

    def _check(self) -> None:
        practice, fields, theme = self.practice, self.fields, self._look.theme
        if practice is None or self.sender() not in fields:
            return
        step, result = practice.step, practice.check([field.text() for field in fields])
        if practice.step > step:
            self.fields = []
            for field in fields:
                self._rows.replaceWidget(field, _centred(field.text().replace("-", "−")))
                field.deleteLater()
            self._ask()
            return
        for field, is_right in zip(fields, result.cells, strict=True):
            border = f"1px solid {theme.good}" if is_right else f"2px dashed {theme.wrong}"
            field.setStyleSheet("" if is_right is None else f"border: {border}; padding: 1px")
        self.hint.setText(result.hint or _PROMPT.format(step))
        self.voice.say(result.hint)
        empty = [field for field in fields if not field.text().strip()]
        if empty and self.focusWidget() is self.sender() and not result.hint:
            empty[0].setFocus()


def _centred(cell: Cell, role: str = "") -> QLabel:
    widget = label(text_of(cell), role)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget
