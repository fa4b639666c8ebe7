"""Setting up an exercise as a student would, and reading the answer off the screen."""

from unittest.mock import patch

from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QPainter

from tests.window.driver import in_widget

# Li Hang, Statistical Learning Methods, examples 2.1 and 2.2.
LI_HANG = "x1,x2,class\n3,3,1\n4,3,1\n1,1,-1\n"
# Zurada, Introduction to Artificial Neural Systems, chapter 3.
ZURADA = "x1,x2,class\n10,2,1\n2,-5,2\n-5,5,3\n"


def follow_course(user, title):
    user.choose(user.panes.training.course, title)


def set_option(user, name, text=None):
    """Types or chooses `text`; without any, clicks a switch."""
    training = user.panes.training
    if not (field := training.fields[name]).isVisible():
        user.click_on(training.more)
    if text is None:
        user.click_on(field)
    elif hasattr(field, "showPopup"):
        user.choose(field, text)
    else:
        user.type_in(field, text)


def type_rows(user, text):
    user.type_in(user.panes.training.rows, text)


def type_weights(user, *columns):
    """Each column from the top, as the Weights panel lists it."""
    for column, weights in enumerate(columns):
        for row, weight in enumerate(weights):
            user.click_cell(user.panes.weights.table, row, column)
            user.type(str(weight))


def type_points(user, *cells):
    user.click_cell(user.open_tab(user.panes.points).table, len(user.data), 0)
    for cell in cells:
        user.type(str(cell), then="Tab")
    user.press("Escape", "Escape")  # Out of the next cell, then out of the table.


def type_count(user, row, text):
    tab = user.open_tab(user.panes.points)
    user.click_cell(tab.table, row, tab.grid.count_column)
    user.type(str(text))
    user.press("Escape")


def column_of(grid, column):
    return [grid.index(row, column).data() for row in range(grid.rowCount())]


def shown_weights(user):
    grid = user.panes.weights.grid
    columns = (column_of(grid, column) for column in range(grid.columnCount()))
    return [[float(text.replace("−", "-")) for text in texts] for texts in columns]


def shown_counts(user):
    grid = user.open_tab(user.panes.points).grid
    return column_of(grid, grid.count_column)[:-1]


def shown_sum(user):
    return " ".join(user.open_tab(user.panes.points).sum.text().split())


def legend(chart):
    chart.grab()
    return [key.text for key in chart.legend()]


def colour_at(chart, place, dx=0, dy=0):
    pixel = in_widget(chart, place).toPoint() + QPoint(dx, dy)
    return chart.grab().toImage().pixelColor(pixel)


def is_near(colour, name):
    pairs = zip(colour.getRgb(), QColor(name).getRgb(), strict=True)
    return max(abs(mine - other) for mine, other in pairs) < 60


def words_in(widget):
    """Each line of text that a widget paints."""
    return _painted_words(widget.grab)


def words_in_picture(user):
    return _painted_words(lambda: user.command("copy-plane"))


def _painted_words(paint):
    words = []
    with patch.object(QPainter, "drawText", lambda *given: words.extend(given[-1].splitlines())):
        paint()
    return words
