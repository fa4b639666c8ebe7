"""Sheets or keys as one PDF."""

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from perceptron_gui.homework.worksheets.sheet import Sheet
from perceptron_gui.ui.homework.worksheets.paper.pages import PAPERS, pages
from perceptron_gui.ui.homework.worksheets.paper.pen import Pen


class Booklet:
    """A PDF that grows a sheet at a time, to keep the window responsive. It must be closed."""

    def __init__(self, paper: str, key: bool) -> None:
        self._paper, self._key, self._blank = paper, key, True
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = writer = QPdfWriter(self._buffer)
        writer.setTitle("Answer keys" if key else "Worksheets")
        writer.setCreator("Perceptron GUI")
        writer.setPageSize(QPageSize(PAPERS[paper]))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(72)
        self._pen = Pen(QPainter(writer))

    def add(self, sheet: Sheet) -> None:
        if not self._blank:
            self._writer.newPage()
        self._blank = False
        for _ in pages(self._pen, sheet, self._paper, self._key):
            self._writer.newPage()

    def close(self) -> bytes:
        if self._pen.painter.isActive():
            self._pen.painter.end()
        return bytes(self._buffer.data().data())
