"""The ink on a key's grid."""

from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from scipy import ndimage

from perceptron_gui.homework.worksheets.assignment import Assignment
from perceptron_gui.homework.worksheets.exercises import SheetRequest
from perceptron_gui.homework.worksheets.sheet import sheet_of
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.ui.homework.worksheets.grid import draw_grid
from perceptron_gui.ui.homework.worksheets.pen import Pen


def ink(sheet, key):
    image = QImage(800, 840, QImage.Format.Format_Grayscale8)
    image.fill("white")
    with QPainter(image) as painter:
        painter.scale(4, 4)
        draw_grid(Pen(painter), QRectF(0, 4, 196, 196), sheet, sheet.boundary, key)
    return np.array(image.constBits()).reshape(840, 800)


def words_after_markers(sheet, black):
    """For each entry of the legend, whether the marker before it is filled."""
    with patch.object(Pen, "write") as write:
        ink(sheet, True)
    entries = [call.args[:2] for call in write.call_args_list[-2:]]
    return {
        text: bool(black[round(4 * box.center().y()), round(4 * (box.left() - 7))])
        for text, box in entries
    }


@pytest.mark.parametrize("preset", ["mit", "zurada"])
def test_the_line_and_the_points_are_where_the_numbers_say(qapp, preset):
    assignment = Assignment.made_up(SheetRequest(settings_for(preset), 0)).given_to([], 5)
    for sheet in (sheet_of(assignment, variant) for variant in assignment.variants):
        blank, key = ink(sheet, False), ink(sheet, True)
        rows, columns = np.nonzero(ndimage.binary_opening(blank < 200, np.ones((1, 600))))
        corner = np.array([columns.min(), rows.max()])
        per_unit = np.array([np.ptp(columns), -np.ptp(rows)]) / 10
        black = ndimage.binary_opening(key < 50, np.ones((4, 4)))

        def is_black(place, black=black, corner=corner, per_unit=per_unit):
            x, y = np.round(corner + (place + 5) * per_unit).astype(int)
            return black[y - 2 : y + 3, x - 2 : x + 3].any()

        data, [[bias, *normal]] = sheet.run.data, sheet.end.model.matrix
        assert [*map(is_black, data.points)] == (data.labels == 1).tolist()
        assert words_after_markers(sheet, black) == {"1": True, "−1": False}
        normal = np.array(normal)
        along = np.outer(np.linspace(-7, 7, 57), normal[::-1] * (1, -1) / np.hypot(*normal))
        line = along - bias * normal / (normal @ normal)
        line = [
            p for p in line if abs(p).max() < 4.9 and np.hypot(*(data.points - p).T).min() > 0.3
        ]
        assert line and all(map(is_black, line))
