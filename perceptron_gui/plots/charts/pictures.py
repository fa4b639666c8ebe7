"""The weights as pictures, above a gallery of the points that they get wrong."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.data.pixels import Pixels
from perceptron_gui.explain.step_parts import Beat
from perceptron_gui.plots.charts.panes import PaintedPane, shown_visit
from perceptron_gui.plots.charts.weight_tiles import templates
from perceptron_gui.plots.paint.strokes import draw_sentence
from perceptron_gui.plots.paint.theme import pen, tint
from perceptron_gui.plots.paint.tiles import Tile, draw_tile, tile_boxes, weight_colours
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import short_names

_NO_PIXELS = (
    "These features are not the pixels of a picture.",
    " If they could be, the Data panel offers a size for it."
    " Or try the examples Letters and Digits.",
)
_DIVERGED = "The run has diverged.", " Go back, or lower the rate."
_MARGIN, _THUMBNAIL, _GALLERY_ROWS, _GALLERY_SHARE = 6, 46, 2, 0.36


@dataclass
class PicturesLayout:
    """All that the pane draws, with its places. `rows` are the gallery's, in `split.shown`."""

    headings: list[tuple[str, QRectF]] = field(default_factory=list)
    templates: list[tuple[Tile, QRectF]] = field(default_factory=list)
    gallery: list[tuple[Tile, QRectF]] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)


class Pictures(PaintedPane):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "The weights as pictures, and the wrong points")
        self._session = session
        self.page, self._skipped = PicturesLayout(), 0
        self.setMouseTracking(True)
        session.picture_changed.connect(self.update)
        session.playback.state_changed.connect(self.update)

    def draw(self, painter: QPainter) -> None:
        theme, frame = self.theme, self._session.playback.frame
        room = self.room.adjusted(_MARGIN, _MARGIN, -_MARGIN, 0)
        pixels = frame.project.pixels
        reason, hint = _NO_PIXELS if pixels is None else _DIVERGED if frame.diverged else ("", "")
        if pixels is None or reason or frame.problem:
            text = reason + hint * self.shows_hints or frame.problem
            self.page = PicturesLayout([(text, room)])
            draw_sentence(painter, room.adjusted(20, 0, -20, 0), text, theme.muted)
            return
        self.page = page = self._page(pixels, room)
        painter.setPen(pen(theme.muted))
        for text, box in page.headings:
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
        self._draw_key(painter, page.headings[0][1])
        for tiles in (page.templates, page.gallery):
            lefts = np.unique([box.left() for _, box in tiles])
            pitch = np.diff(lefts).min(initial=room.width())
            for tile, box in tiles:
                draw_tile(painter, tile, box, theme, pitch)
        painter.setPen(pen(theme.accent, 3))
        for row, (_, box) in zip(page.rows, page.gallery, strict=True):
            if self.shows_hints and row in self._session.document.selection:
                painter.drawRect(box)
        if frame.beat and page.gallery:
            painter.setPen(pen(theme.ink, 2.4))
            painter.drawRoundedRect(page.gallery[0][1].adjusted(-1, -1, 1, 0), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self._row_under(event)) is not None:
            self._session.document.select(np.array([row]))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shape, over = Qt.CursorShape, self._row_under(event) is not None
        self.setCursor(shape.PointingHandCursor if over else shape.ArrowCursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._skipped -= round(event.angleDelta().y() / 120 * len(self.page.rows) / _GALLERY_ROWS)
        self.update()

    def _row_under(self, event: QMouseEvent) -> int | None:
        at = event.position() / self.scale
        shown = zip(self.page.rows, self.page.gallery, strict=True)
        return next((row for row, (_, box) in shown if box.contains(at)), None)

    def _page(self, pixels: Pixels, room: QRectF) -> PicturesLayout:
        playback, line = self._session.playback, self.fontMetrics().height()
        frame, snapshot = playback.frame, playback.frame.snapshot
        # An empty gallery keeps its room while it may fill again, so that the templates keep still.
        stays_empty = frame.model.targets or (
            snapshot and snapshot.finished and not len(snapshot.wrong_rows)
        )
        split = room.bottom() - line - (4 if stays_empty else room.height() * _GALLERY_SHARE)
        tiles, title = templates(frame, pixels, marked=not playback.too_fast)
        above = QRectF(room.left(), room.top() + line + 4, room.width(), split - 2 * _MARGIN - line)
        page = PicturesLayout([(title, QRectF(room.left(), room.top(), room.width(), line))])
        boxes = tile_boxes(len(tiles), pixels.shape, above, line)
        page.templates = [*zip(tiles, boxes, strict=True)]
        if frame.snapshot is None or frame.model.targets:
            return page
        data, wrong = frame.run.data, frame.snapshot.wrong_rows
        names = short_names(data.classes, 6)
        pitch = max(_THUMBNAIL, 2 * max(map(self.fontMetrics().horizontalAdvance, names)) + 26)
        places = _GALLERY_ROWS * max(int(room.width() // pitch), 1)
        # During its step's beats, the picked picture leads the gallery, whether it is wrong or not.
        picked = [visit.point] if frame.beat and (visit := shown_visit(frame)) else []
        free = places - len(picked)
        first = self._skipped = max(min(self._skipped, len(wrong) - free), 0)
        shown = wrong[first : first + free]
        none_wrong = f"No {'training ' if frame.project.split.test else ''}picture is wrong."
        heading = f"{len(wrong):,} wrong: true → guessed" if len(wrong) else none_wrong
        if len(shown) < len(wrong):
            more = "; scroll for more" if self.shows_hints else " shown"
            heading += f" ({first + 1:,}–{first + len(shown):,}{more})"
        shown = np.array([*picked, *shown], np.intp)
        page.headings.append((heading, QRectF(room.left(), split, room.width(), line)))
        below = QRectF(room.left(), split + line + 2, room.width(), room.height() * _GALLERY_SHARE)
        boxes = _gallery_boxes(places, pixels, below, line)
        guesses = frame.model.guesses(data.points[shown])
        for point, guess, box in zip(shown, guesses, boxes, strict=False):
            caption = f"{names[data.labels[point]]}→{names[guess]}"
            if picked and not page.gallery and not frame.has_reached(Beat.SCORE):
                caption = f"{names[data.labels[point]]}→?"
            page.gallery.append((Tile(pixels.inked(data.points[point]), caption), box))
        page.rows = frame.project.split.train_rows[shown].tolist()
        return page

    def _draw_key(self, painter: QPainter, line: QRectF) -> None:
        right, metrics = line.right(), self.fontMetrics()
        negative, _, positive = weight_colours(self.theme)
        for text, colour in (("+", positive), ("−", negative)):
            right -= metrics.horizontalAdvance(text)
            painter.drawText(QRectF(right, line.top(), 20, line.height()), text)
            painter.fillRect(QRectF(right - 13, line.center().y() - 5, 10, 10), tint(colour))
            right -= 21


def _gallery_boxes(places: int, pixels: Pixels, room: QRectF, caption: float) -> list[QRectF]:
    """Lay out the gallery in fixed cells, so that it keeps still as it empties."""
    across = places // _GALLERY_ROWS
    cell = QRectF(room.left(), room.top(), room.width() / across, room.height() / _GALLERY_ROWS)
    [box] = tile_boxes(1, pixels.shape, cell, caption)
    return [
        box.translated(round(cell.width() * (i % across)), round(cell.height() * (i // across)))
        for i in range(places)
    ]
