"""The training and test loss of a rule that has one, and their axis."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.loop.state import History
from perceptron_gui.plots.charts.curves import (
    Envelope,
    Envelopes,
    LossScale,
    LossUnit,
    loss_measure,
)
from perceptron_gui.plots.paint.markers import Marker, Shape, dot, pin_marker, spaced, stamp
from perceptron_gui.plots.paint.strokes import (
    Key,
    draw_label,
    draw_line,
    draw_path,
    draw_polyline,
    fill_rings,
    text_size,
)
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.picture import Picture

_DASHED, _DOTTED = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


@dataclass(frozen=True, slots=True, eq=False)
class LossCurve:
    name: str
    """Its name in the legend, if it has one of its own."""
    stroke: QPen
    unit: LossUnit
    losses: Floats
    envelope: Envelope
    marker: Marker | None = None
    """The shape of its pin, if it is a pinned run's."""

    def draw(self, painter: QPainter, view: Viewport, axis: "LossAxis") -> None:
        epochs, sides = self.envelope.fitted(self.losses, view)
        paths = [view.pixels(epochs, axis.heights(self.unit.shown(side))) for side in sides]
        colour = self.stroke.color().name()
        if len(paths) == 2:
            fill_rings(painter, [np.vstack([paths[1], paths[0][::-1]])], colour, 0.45)
        if len(epochs) == 1:
            stamp(painter, dot(Shape.CIRCLE, colour, 2.4), paths[0])
        elif self.stroke.style() == Qt.PenStyle.SolidLine:
            for path in paths:
                draw_path(painter, path, self.stroke)
        else:  # Dashes run on only along one joined line.
            draw_polyline(painter, paths[-1], self.stroke)
        if self.marker:
            stamp(painter, self.marker, spaced(paths[-1]))


class LossCurves:
    """The current run's training loss and any test loss, then pinned runs' of the same kind."""

    def __init__(self, picture: Picture, theme: Theme, envelopes: Envelopes) -> None:
        self._picture, self._theme = picture, theme
        self._is_numeric = bool(picture.frame.run.data.targets)
        self.curves = list(self._wanted(envelopes))

    def _wanted(self, envelopes: Envelopes) -> Iterator[LossCurve]:
        """Yield the losses to draw. A test loss is always dashed."""
        frame, theme, run = self._picture.frame, self._theme, self._picture.frame.run
        if not (measure := loss_measure(run)):
            return
        history = frame.snapshot.history if frame.snapshot else History.of(0)
        unit = LossUnit.of(run.settings, frame.snapshot)
        name = "training loss" if run.test else "loss"
        yield LossCurve(name, pen(theme.ink, 2), unit, *envelopes.follow(run, "losses", history))
        if run.test:
            losses, envelope = envelopes.follow(run, "test_losses", history)
            yield LossCurve("test loss", pen(theme.test, 2, _DASHED), unit, losses, envelope)
        for index, (pin, colour) in enumerate(zip(self._picture.pinned, theme.pins, strict=False)):
            other, table, marker = pin.end.run, pin.end.history, pin_marker(index, theme)
            own = LossUnit.of(other.settings, pin.end)
            if (loss_measure(other), own.name) != (measure, unit.name):
                continue
            name = pin.label if self._is_numeric else ""  # Else the pin's pale band has its name.
            losses, envelope = envelopes.follow(other, "losses", table)
            yield LossCurve(name, pen(colour, 2, _DOTTED), own, losses, envelope, marker)
            if self._is_numeric and other.test:
                losses, envelope = envelopes.follow(other, "test_losses", table)
                yield LossCurve("", pen(colour, 1.5, _DASHED), own, losses, envelope, marker)

    def scale(self) -> LossScale:
        extremes = [
            curve.unit.shown(side)
            for curve in self.curves
            for side in (curve.envelope.lows, curve.envelope.highs)
        ]
        return LossScale.around(np.concatenate([[], *extremes]), self._picture.frame.diverged)

    def keys(self) -> list[Key]:
        keys = [Key(curve.name, curve.stroke, curve.marker) for curve in self.curves if curve.name]
        if not (self._is_numeric or all(curve.name for curve in self.curves)):
            keys.append(Key("pinned loss", pen(self._theme.muted, 2, _DOTTED)))
        if self.curves and (note := self.curves[0].unit.note):
            keys.append(Key(note))
        return keys

    def draw(self, painter: QPainter, view: Viewport, axis: "LossAxis") -> None:
        for curve in self.curves:  # The current curve shows between the pinned ones' dashes.
            if len(curve.losses):
                curve.draw(painter, view, axis)

    def mark_lowest(self, painter: QPainter, view: Viewport, axis: "LossAxis", epoch: int) -> None:
        theme, test, text = self._theme, self.curves[1], f"lowest at epoch {epoch:,}"
        [height] = axis.heights(test.unit.shown(test.losses[epoch - 1 : epoch]))
        at, half = view.point(epoch, height), text_size(painter, text) / 2
        x = min(max(at.x() + half.width() - 4, half.width()), view.width - half.width())
        # Near the top, the label would hide the test loss that rises from here.
        y = half.height() if at.y() > 4 * half.height() else view.height - half.height()
        draw_line(painter, at, QPointF(at.x(), y), pen(theme.test, 1))
        draw_label(painter, QPointF(x, y), text, theme.test, theme)
        marker = Marker(Shape.CIRCLE, 4, theme.paper, theme.test, 2)
        stamp(painter, marker, np.array([at.toTuple()]))


class LossAxis(pg.AxisItem):
    """The right-hand axis. The top of its `loss_scale` lies at `highest` on the left-hand one."""

    def __init__(self) -> None:
        super().__init__("right", maxTickLength=3)
        self.loss_scale, self.highest = LossScale(), 1.0
        self._labelled: object = None
        self.enableAutoSIPrefix(False)
        self.setStyle(hideOverlappingLabels=False, tickTextOffset=4)

    def heights(self, losses: Floats) -> Floats:
        return self.loss_scale.shares(losses) * self.highest

    def relabel(self, is_shown: bool, most_gaps: float, theme: Theme, font: QFont) -> bool:
        """Bring the ticks and the name up to date, and return whether they had to change."""
        ticks = [(share * self.highest, text) for share, text in self.loss_scale.ticks(most_gaps)]
        name = "loss (log)" if self.loss_scale.logarithmic else "loss"
        if (labelled := (is_shown, name, ticks, theme, font)) == self._labelled:
            return False
        self._labelled, metrics = labelled, QFontMetricsF(font)
        self.setVisible(is_shown)
        self.setTicks([ticks])
        self.setPen(theme.line)
        self.setTextPen(theme.ink)
        self.setTickFont(font)
        self.label.setFont(font)
        self.setLabel(name, color=theme.ink)
        self.resizeEvent()  # Only this centres the new name.
        widest = max(metrics.horizontalAdvance(text) for _, text in [*ticks, (0, "0.0")])
        self.setWidth(9 + widest + metrics.height())
        return True
