"""The PDFs of a set of worksheets."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QTextLayout

from perceptron_gui.homework.worksheets.assignment import Assignment
from perceptron_gui.homework.worksheets.outputs import CREATOR, Destinations, file_name
from perceptron_gui.homework.worksheets.sheet import Sheet
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.names import listed
from perceptron_gui.ui.exports.gui_task import GuiTask
from perceptron_gui.ui.homework.worksheets.pages import PAPERS, sheet_pages
from perceptron_gui.ui.homework.worksheets.pen import Pen


def local_paper() -> str:
    is_american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return "letter" if is_american else "a4"


def set_pdfs(
    sheets: Sequence[Sheet], places: Destinations, paper: str
) -> GuiTask[dict[Path, bytes]]:
    wanted = [
        (path, sheets, key) for path, key in ((places.out, False), (places.key, True)) if path
    ]
    if places.each:
        for sheet in sheets:
            number, student = sheet.variant.number, sheet.variant.student
            name = file_name("sheet", number, student.name if student else "")
            wanted.append((places.each / f"{name}.pdf", [sheet], False))
    done, total, pdfs = 0, sum(len(own) for _, own, _ in wanted), {}
    for path, own, key in wanted:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(one_line(own[0].assignment.title or "Worksheets") + ": answer keys" * key)
        writer.setCreator(CREATOR)
        writer.setPageSize(QPageSize(PAPERS[paper]))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(72)
        with QPainter(writer) as painter:
            pen = Pen(painter)
            for index, sheet in enumerate(own):
                yield (done + index) / total
                if index:
                    writer.newPage()
                for _ in sheet_pages(pen, sheet, paper, key):
                    writer.newPage()
        done, pdfs[path] = done + len(own), bytes(buffer.data().data())
    return pdfs


def lacking_fonts(assignment: Assignment) -> str:
    """Name what this computer has no font for, if anything."""
    names = [variant.student.name for variant in assignment.variants if variant.student]
    lacking = []
    for text in filter(None, [assignment.title, assignment.instructions, *names]):
        layout = QTextLayout(one_line(text))
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        if any(0 in run.glyphIndexes() for run in layout.glyphRuns()):
            lacking.append(text)
    way_out = "Install fonts for that script, such as Noto, and write the set again."
    return f"This computer has no font for {listed(lacking, 3)}. {way_out}" if lacking else ""
