"""One page of the manual, set in the window's colours, with its pictures fitted to the width."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QApplication, QTextBrowser, QTextEdit

from perceptron_gui.plots.paint.theme import tint
from perceptron_gui.ui.manual.pages import FOLDER, blocks_of, headings_of, read_into
from perceptron_gui.ui.widgets.controls import described, scale_font

_MARGIN = 18
_HEADING_SIZES = {1: 2, 2: 1}
"""These are steps above the size of the text. Qt's own are too large for a small window."""


class PageView(QTextBrowser):
    """It shows the page called `name`. Its owner follows the links."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        described(self, "Page")
        scale_font(self, 1.1)
        self.name = ""
        self._pictures: list[tuple[QTextCursor, QImage]] = []
        self.setDocument(QTextDocument(self))

    @property
    def place(self) -> int:
        """The position in the text of the top line, which outlasts a change of width."""
        return self.cursorForPosition(QPoint(_MARGIN, 8)).position()

    def show_page(self, name: str, place: int = 0) -> None:
        self.name, self._pictures = name, []
        self.setExtraSelections([])
        # Qt can crash when it reads Markdown into a document that is on show.
        earlier, document = self.document(), QTextDocument(self, undoRedoEnabled=False)
        document.setDefaultFont(self.font())
        read_into(document, name)
        document.setDocumentMargin(_MARGIN)
        for block in blocks_of(document):
            _set_block(block)
            for span, form in [*_spans_of(block)]:
                if form.isImageFormat():
                    self._pictures.append((span, QImage(FOLDER / form.toImageFormat().name())))
                else:
                    self._set_span(span, form)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _set_table(frame)
        self.setDocument(document)
        earlier.deleteLater()
        self._fit_pictures()
        self.go_to(place)

    def place_of(self, heading: str) -> int:
        block = headings_of(self.document()).get(heading)
        return block.position() if block else 0

    def go_to(self, place: int) -> None:
        document = self.document()
        document.size()  # This finishes the layout, so the scroll bar has its whole range.
        self.setTextCursor(cursor := self._cursor_at(place))
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect(cursor).top() - 6 if place else 0)

    def mark(self, words: Sequence[str], start: int) -> None:
        """Mark the words all over the page, and have the first one after `start` in sight."""
        marks = []
        for word in words:
            found = QTextCursor(self.document())
            while not (found := self.document().find(word, found)).isNull():
                marks.append(mark := QTextEdit.ExtraSelection())
                form = QTextCharFormat()
                form.setBackground(tint("#f0b02e", 0.4))
                mark.cursor, mark.format = found, form
        self.setExtraSelections(marks)
        places = (mark.cursor.selectionStart() for mark in marks)
        first = min((place for place in places if place >= start), default=start)
        if self.cursorRect(self._cursor_at(first)).bottom() > self.viewport().height():
            self.go_to(first)

    def resizeEvent(self, event: QResizeEvent) -> None:
        place = self.place if self.verticalScrollBar().value() else 0
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()
            self.go_to(place)

    def _cursor_at(self, place: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(place)
        return cursor

    def _set_span(self, span: QTextCursor, form: QTextCharFormat) -> None:
        if level := span.blockFormat().headingLevel():
            form.setProperty(QTextFormat.Property.FontSizeAdjustment, _HEADING_SIZES.get(level, 0))
        is_listing = span.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)
        if form.fontFixedPitch() or is_listing:
            fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            form.setFontFamilies(["Consolas", "Menlo", "DejaVu Sans Mono", fixed.family()])
            form.setFontPointSize(self.font().pointSizeF() * 0.92)
            if not is_listing:
                form.setBackground(_wash(0.12))
        if form.isAnchor():
            form.setForeground(QApplication.palette().link())
            form.setFontUnderline(True)
            if not QUrl(form.anchorHref()).isRelative():
                form.setToolTip(f"Opens {form.anchorHref()} in your browser")
        span.setCharFormat(form)

    def _fit_pictures(self) -> None:
        """Scale the pictures here, since Qt would do it by dropping pixels."""
        room, ratio = max(self.viewport().width() - 2 * _MARGIN - 2, 1), self.devicePixelRatioF()
        for span, image in self._pictures:
            form, width = span.charFormat().toImageFormat(), min(image.width(), room)
            smooth = Qt.TransformationMode.SmoothTransformation
            fitted = image.scaledToWidth(round(width * ratio), smooth)
            fitted.setDevicePixelRatio(ratio)
            kind = QTextDocument.ResourceType.ImageResource
            self.document().addResource(kind, QUrl(form.name()), fitted)
            form.setWidth(width)
            form.setHeight(fitted.height() / ratio)
            span.setCharFormat(form)


def _wash(opacity: float) -> QColor:
    return tint(QApplication.palette().placeholderText().color().name(), opacity)


def _spans_of(block: QTextBlock) -> Iterator[tuple[QTextCursor, QTextCharFormat]]:
    pieces = block.begin()
    while not pieces.atEnd():
        piece, span = pieces.fragment(), QTextCursor(block)
        span.setPosition(piece.position())
        span.setPosition(piece.position() + piece.length(), QTextCursor.MoveMode.KeepAnchor)
        yield span, piece.charFormat()
        pieces += 1


def _set_block(block: QTextBlock) -> None:
    form, cursor = block.blockFormat(), QTextCursor(block)
    if form.headingLevel():
        form.setTopMargin(20 if block.position() else 0)
        form.setBottomMargin(6)
    elif form.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        form.setBackground(_wash(0.12))
        form.setNonBreakableLines(False)  # One long line would widen the whole page.
    elif not cursor.currentTable():
        form.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        form.setTopMargin(3 if block.textList() else 8)
        form.setBottomMargin(3 if block.textList() else 8)
    cursor.setBlockFormat(form)


def _set_table(table: QTextTable) -> None:
    form = table.format()
    form.setBorderCollapse(True)
    form.setBorder(0)
    form.setCellSpacing(0)
    form.setCellPadding(5)
    form.setTopMargin(8)
    form.setBottomMargin(8)
    table.setFormat(form)
    for row in range(table.rows()):
        for column in range(table.columns()):
            cell = table.cellAt(row, column)
            look = cell.format().toTableCellFormat()
            look.setBottomBorder(1)
            look.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            look.setBottomBorderBrush(_wash(0.35))
            if not row:
                look.setBackground(_wash(0.12))
            cell.setFormat(look)
