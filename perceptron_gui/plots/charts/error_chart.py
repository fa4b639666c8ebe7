"""Errors per epoch, and the training and test loss of a rule that has one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Counts, Floats
from perceptron_gui.explain.advice.overfitting import turning_epoch
from perceptron_gui.learning.loop.state import History
from perceptron_gui.plots.charts.curves import Envelope, LossScale, LossUnit
from perceptron_gui.plots.charts.panes import FittingChart
from perceptron_gui.plots.paint.markers import Marker, ring, stamp, stamp_one
from perceptron_gui.plots.paint.strokes import (
    Key,
    draw_label,
    draw_line,
    draw_path,
    draw_polyline,
    draw_sentence,
    fill_rings,
    hairline,
    text_size,
)
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.paint.viewport import Viewport, round_number
from perceptron_gui.plots.picture import Picture
from perceptron_gui.runs.run import Run

_PIXELS_PER_PLAIN_EPOCH = 1.2
_PIXELS_PER_DOT = 9
_LEAPS = 1, 1.5, 2, 3, 4, 5, 6, 8, 10
_PIXELS_PER_LOSS_TICK = 17
_DASHED, _DOTTED = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    name: str
    colour: str
    counts: Counts
    envelope: Envelope
    unit: float
    """The height on the chart that one wrong point adds."""
    halo: float = 0.0
    """A pinned curve is a pale band this wide, so that it shows around any that lies on it."""

    def stroke(self, width: float) -> QPen:
        return pen(self.colour, self.halo, opacity=0.45) if self.halo else pen(self.colour, width)


@dataclass(frozen=True, slots=True, eq=False)
class LossCurve:
    name: str
    """Its name in the legend, if it has one of its own."""
    stroke: QPen
    unit: LossUnit
    losses: Floats
    envelope: Envelope


class ErrorChart(FittingChart):
    least_height = 130
    step_chosen = Signal(object)

    def __init__(self, parent: QWidget | None, picture: Picture, standalone: bool = False) -> None:
        self._standalone = standalone
        """Whether the chart has no title, and so names its axes."""
        self.curves: list[Curve] = []
        self.loss_curves: list[LossCurve] = []
        """The current run's training loss and any test loss, then pinned runs' of the same kind."""
        self.lowest_epoch = 0
        """The epoch whose test loss is marked as the lowest, or else 0."""
        self.loss_scale = LossScale()
        self.loss_axis = pg.AxisItem("right", maxTickLength=3)
        self._highest, self._turning = 1.0, 0
        self._loss_axis_labelled: object = None
        self._picture = picture
        self._envelopes: dict[tuple[Run, str], Envelope] = {}
        self._drawn: object = None
        self._cursor_drawn: object = None
        super().__init__(parent, "Errors per epoch")
        self.x_axis.whole = True
        self.x_axis.gap, self.y_axis.gap = 45, 24
        self.loss_axis.enableAutoSIPrefix(False)
        self.loss_axis.setStyle(hideOverlappingLabels=False, tickTextOffset=4)
        self.ci.addItem(self.loss_axis, 0, 2)
        self.setMinimumHeight(110)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.show_picture(picture)

    def show_picture(self, picture: Picture) -> None:
        self._picture, theme, frame = picture, self.theme, picture.frame
        history = frame.snapshot.history if frame.snapshot else History.of(0)
        # The loss's axis takes width, and each row that the legend wraps to takes height.
        alone = "wrong after" if _loss_measure(frame.run) else "wrong after the epoch"
        after = f"wrong after: {picture.label}" if picture.label else alone
        wanted = [
            ("mistakes during", theme.accent, frame.run, "mistakes", history),
            (after, theme.wrong, frame.run, "wrong", history),
        ]
        if frame.run.test is not None:
            wanted.append(("test points wrong", theme.test, frame.run, "test_wrong", history))
        wanted = wanted if self._counts_mistakes else wanted[1:]
        own = len(wanted)
        for pin, colour in zip(picture.pinned, theme.pins, strict=False):
            wanted.append((pin.label, colour, pin.end.run, "wrong", pin.end.history))
        earlier, self._envelopes, self.curves = self._envelopes, {}, []
        wanted = [] if self._is_numeric else wanted
        self.y_axis.suffix = "" if frame.run.test is None else "%"

        def followed(run: Run, column: str, table: History) -> tuple[Any, Envelope]:
            envelope = self._envelopes[run, column] = earlier.get((run, column)) or Envelope()
            envelope.follow(values := getattr(table, column))
            return values, envelope

        for pin_index, (name, colour, run, column, table) in enumerate(wanted, -own):
            halo = 0 if pin_index < 0 else 6 + 3 * pin_index
            unit = 100 / len(run.test) if run.test and column == "test_wrong" else self._unit
            self.curves.append(Curve(name, colour, *followed(run, column, table), unit, halo))
        self.loss_curves = [
            LossCurve(name, stroke, unit, *followed(run, column, table))
            for name, stroke, unit, run, column, table in self._wanted_losses(history)
        ]
        # Most frames move the cursor by less than a pixel, and finish no epoch.
        drawn = frame.run, history.epochs, picture.pinned, frame.diverged, self._extent()
        kept = frame.snapshot.best_epoch if frame.snapshot else 0
        if drawn != self._drawn:
            self._turning = turning_epoch(frame.snapshot, history.epochs) if frame.snapshot else 0
            self.fit()
        self.lowest_epoch = self._turning or kept
        cursor = self._cursor_pixel(), self.mistakes_so_far, len(self.pocket_stairs), kept
        if (drawn, cursor) != (self._drawn, self._cursor_drawn):
            self._drawn, self._cursor_drawn = drawn, cursor
            self.refresh()

    def _wanted_losses(
        self, history: History
    ) -> Iterator[tuple[str, QPen, LossUnit, Run, str, History]]:
        """Yield the losses to draw. A test loss is always dashed."""
        picture, theme, run = self._picture, self.theme, self._picture.frame.run
        if not (measure := _loss_measure(run)):
            return
        unit = LossUnit.of(run.settings, picture.frame.snapshot)
        yield (
            "training loss" if run.test else "loss",
            pen(theme.ink, 2),
            unit,
            run,
            "losses",
            history,
        )
        if run.test:
            yield "test loss", pen(theme.test, 2, _DASHED), unit, run, "test_losses", history
        for pin, colour in zip(picture.pinned, theme.pins, strict=False):
            other, table = pin.end.run, pin.end.history
            own = LossUnit.of(other.settings, pin.end)
            if (_loss_measure(other), own.name) != (measure, unit.name):
                continue
            if not self._is_numeric:  # The pin's pale band has its name.
                yield "", pen(colour, 2, _DOTTED), own, other, "losses", table
                continue
            yield pin.label, pen(colour, 2, _DOTTED), own, other, "losses", table
            if other.test:
                yield "", pen(colour, 1.5, _DASHED), own, other, "test_losses", table

    @property
    def _is_numeric(self) -> bool:
        """Whether there are no wrong points to count, so that the loss has the chart to itself."""
        return bool(self._picture.frame.run.data.targets)

    @property
    def _counts_mistakes(self) -> bool:
        """Whether mistakes are drawn. They say least, and so give up their room to a test loss."""
        run = self._picture.frame.run
        return not (self._is_numeric or (run.test and _loss_measure(run)))

    @property
    def _unit(self) -> float:
        """The height of one training point. Beside test points, each set is shown in percent."""
        run = self._picture.frame.run
        return 1 if run.test is None else 100 / max(len(run.data), 1)

    @property
    def mistakes_so_far(self) -> int | None:
        """The mistakes in the epoch under way, or None if the number would only flicker."""
        snapshot = self._picture.frame.snapshot
        is_counted = self._counts_mistakes and not self._picture.too_fast
        if snapshot and snapshot.step % snapshot.epoch_steps and is_counted:
            return snapshot.epoch_mistakes
        return None

    @property
    def pocket_stairs(self) -> Floats:
        """The corners of the pocket's best so far, in epochs and wrong points."""
        snapshot = self._picture.frame.snapshot
        if snapshot is None or not len(records := snapshot.pocket_records):
            return np.empty((0, 2))
        end = max(snapshot.step, snapshot.history.epochs * snapshot.epoch_steps, records[-1, 0])
        epochs = np.append(records[:, 0], end).repeat(2)[1:-1] / snapshot.epoch_steps
        return np.column_stack([epochs, records[:, 1].repeat(2)])

    @property
    def remark(self) -> str:
        """Why there is no curve, although the run is over."""
        snapshot = self._picture.frame.snapshot
        if snapshot and snapshot.divergence and not snapshot.history.epochs:
            return f"{snapshot.ending}, before the first epoch was over."
        return ""

    def _cursor_pixel(self) -> int | None:
        if (snapshot := self._picture.frame.snapshot) and snapshot.step:
            return round(self.view.point(snapshot.step / snapshot.epoch_steps, 0).x())
        return None

    def _extent(self) -> tuple[float, float]:
        """Return the epochs and height to show. They grow by leaps, as a change redraws axes."""
        snapshot = self._picture.frame.snapshot
        begun = math.ceil(snapshot.step / snapshot.epoch_steps) if snapshot else 0
        # The pocket starts with about every point wrong, which would flatten all that follows.
        best = self.pocket_stairs[-1:, 1].max(initial=self.mistakes_so_far or 0) * self._unit
        highs = (curve.envelope.highs.max(initial=0) * curve.unit for curve in self.curves)
        epochs = max(5, begun, *(envelope.epochs for envelope in self._envelopes.values()))
        return (
            round_number(epochs, _LEAPS),
            round_number(math.ceil(max(min(4, 4 * self._unit), best, *highs) - 1e-9), _LEAPS),
        )

    def fit(self) -> None:
        epochs, highest = self._extent()
        extremes = [
            curve.unit.shown(side)
            for curve in self.loss_curves
            for side in (curve.envelope.lows, curve.envelope.highs)
        ]
        scale = LossScale.around(np.concatenate([[], *extremes]), self._picture.frame.diverged)
        self.loss_scale, name, is_numeric = scale, "", self._is_numeric
        if is_numeric:
            highest = scale.high - scale.low
            name = self.loss_curves[0].unit.name + " (log)" * scale.logarithmic
        self._highest, self.y_axis.whole = highest, scale.logarithmic or not is_numeric
        names = scale.decades() if is_numeric else ()
        if names != self.y_axis.names:
            self.y_axis.names = names
            self.size_axes()
        if self._standalone and not is_numeric:
            name = "points" if self._picture.frame.run.test is None else "share of points"
        self.name_axes("epoch" * self._standalone, name)
        self._label_loss_axis()
        below = 0.02 if is_numeric else 0.06
        self.set_bounds((0.0, epochs * 1.03, -below * highest, 1.08 * highest))
        self.loss_axis.setRange(self.view.bottom, self.view.top)

    def _label_loss_axis(self) -> None:
        axis, font, theme = self.loss_axis, self._axis_font(), self.theme
        gaps = min(self.view.height / _PIXELS_PER_LOSS_TICK, 8)
        ticks = [(share * self._highest, text) for share, text in self.loss_scale.ticks(gaps)]
        name = "loss (log)" if self.loss_scale.logarithmic else "loss"
        is_shown = bool(self.loss_curves) and not self._is_numeric
        labelled = is_shown, name, ticks, theme, font
        if labelled == self._loss_axis_labelled:
            return
        self._loss_axis_labelled, metrics = labelled, QFontMetricsF(font)
        axis.setVisible(is_shown)
        axis.setTicks([ticks])
        axis.setPen(theme.line)
        axis.setTextPen(theme.ink)
        axis.setTickFont(font)
        axis.label.setFont(font)
        axis.setLabel(name, color=theme.ink)
        axis.resizeEvent()  # Only this centres the new name.
        widest = max(metrics.horizontalAdvance(text) for _, text in [*ticks, (0, "0.0")])
        axis.setWidth(9 + widest + metrics.height())
        self.ci.setContentsMargins(4, 8, 2 if is_shown else 10, 4)
        self.ci.layout.activate()  # The legend wraps to the width that is left.

    def set_look(self, theme: Theme, magnification: float = 1.0) -> None:
        super().set_look(theme, magnification)
        self._drawn = None
        self.show_picture(self._picture)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._envelopes:
            self.fit()

    def legend(self) -> list[Key]:
        keys = [Key(curve.name, curve.stroke(2.2)) for curve in self.curves]
        if len(self.pocket_stairs):
            keys.append(Key("pocket’s best", pen(self.theme.good, 2.2)))
        keys += [Key(curve.name, curve.stroke) for curve in self.loss_curves if curve.name]
        if not (self._is_numeric or all(curve.name for curve in self.loss_curves)):
            keys.append(Key("pinned loss", pen(self.theme.muted, 2, _DOTTED)))
        if self.loss_curves and (note := self.loss_curves[0].unit.note):
            keys.append(Key(note))
        return keys

    def draw(self, painter: QPainter, view: Viewport) -> None:
        if (x := self._cursor_pixel()) is not None:
            stroke = pen(self.theme.ink, 1.2, opacity=0.6)
            draw_line(painter, QPointF(x, 0), QPointF(x, view.height), stroke)
        # The counts step back behind two losses, whose parting is the thing to see.
        painter.setOpacity(1.0 if self._counts_mistakes else 0.55)
        for curve in sorted(self.curves, key=lambda curve: -curve.halo):
            if len(curve.counts):
                _draw_curve(painter, view, curve)
        painter.setOpacity(1.0)
        stairs = view.pixels(*(self.pocket_stairs * [1, self._unit]).T)
        draw_path(painter, stairs, pen(self.theme.good, 2.2))
        for loss in self.loss_curves:  # The current curve shows between the pinned ones' dashes.
            if len(loss.losses):
                self._draw_loss(painter, view, loss)
        if self.lowest_epoch:
            self._mark_lowest(painter, view)
        if self.remark:
            box = QRectF(view.width / 5, 0, view.width * 3 / 4, view.height)
            draw_sentence(painter, box, self.remark, self.theme.ink)
        elif (count := self.mistakes_so_far) is not None:
            self._draw_count(painter, view, count)

    def _draw_count(self, painter: QPainter, view: Viewport, count: int) -> None:
        """Draw a bar that grows with the epoch, until its corner is the next dot of the curve."""
        theme, snapshot, text = self.theme, self._picture.frame.snapshot, f"{count:,} so far"
        assert snapshot is not None
        corner = view.point(snapshot.step / snapshot.epoch_steps, count * self._unit)
        bar = QRectF(view.point(snapshot.epochs_done, 0), corner).normalized()
        painter.fillRect(bar, tint(theme.accent, 0.2))
        aside = text_size(painter, text).width() / 2 + 6
        side = aside if corner.x() + 2 * aside < view.width else -aside
        draw_label(painter, corner + QPointF(side, -3), text, theme.accent, theme)
        stamp_one(painter, Marker(0, 3.4, theme.paper, theme.accent, 1.8), corner)

    def _heights(self, curve: LossCurve, losses: Floats) -> Floats:
        return self.loss_scale.shares(curve.unit.shown(losses)) * self._highest

    def _mark_lowest(self, painter: QPainter, view: Viewport) -> None:
        theme, epoch, test = self.theme, self.lowest_epoch, self.loss_curves[1]
        at = view.point(epoch, float(self._heights(test, test.losses[epoch - 1 : epoch])[0]))
        text = f"lowest at epoch {epoch:,}"
        half = text_size(painter, text) / 2
        x = min(max(at.x() + half.width() - 4, half.width()), view.width - half.width())
        # Near the top, the label would hide the test loss that rises from here.
        y = half.height() if at.y() > 4 * half.height() else view.height - half.height()
        draw_line(painter, at, QPointF(at.x(), y), pen(theme.test, 1))
        draw_label(painter, QPointF(x, y), text, theme.test, theme)
        stamp_one(painter, Marker(0, 4, theme.paper, theme.test, 2), at)

    def _draw_loss(self, painter: QPainter, view: Viewport, curve: LossCurve) -> None:
        epochs, sides = _thinned(curve.losses, curve.envelope, view)
        paths = [view.pixels(epochs, self._heights(curve, own)) for own in sides]
        colour = curve.stroke.color().name()
        if len(paths) == 2:
            fill_rings(painter, [np.vstack([paths[1], paths[0][::-1]])], colour, 0.45)
        if len(epochs) == 1:
            stamp(painter, Marker(0, 2.4, colour, colour, 1), paths[0])
        elif curve.stroke.style() == Qt.PenStyle.SolidLine:
            for path in paths:
                draw_path(painter, path, curve.stroke)
        else:  # Dashes run on only along one joined line.
            draw_polyline(painter, paths[-1], curve.stroke)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if snapshot := self._picture.frame.snapshot:
            epoch, _ = self.view.to_data(self.to_canvas(event.position()).x(), 0)
            nearest = min(max(round(epoch), 0), snapshot.history.epochs)
            self.step_chosen.emit(nearest * snapshot.epoch_steps)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)


def _draw_curve(painter: QPainter, view: Viewport, curve: Curve) -> None:
    epochs, sides = _thinned(curve.counts, curve.envelope, view)
    paths = [view.pixels(epochs, side * curve.unit) for side in sides]
    if len(paths) == 1:
        has_dots = 1 / view.per_pixel[0] >= _PIXELS_PER_DOT
        draw_path(painter, paths[0], curve.stroke(2 if has_dots else 1))
        if has_dots or len(epochs) == 1:
            marker = Marker(0, 2.4, curve.colour, curve.colour, 1)
            if curve.halo:
                marker = ring(curve.colour, 1.5 + curve.halo / 2, 1.2)
            stamp(painter, marker, paths[0])
        return
    fill_rings(painter, [np.vstack([paths[1], paths[0][::-1]])], curve.colour, 0.45)
    for path in paths:
        draw_polyline(painter, path, pen(curve.colour, hairline(painter)))
    if curve.halo:
        draw_path(painter, paths[1], curve.stroke(1))


def _thinned(
    values: Counts | Floats, envelope: Envelope, view: Viewport
) -> tuple[Floats, list[Floats]]:
    """Return epochs with their values or, if those would crowd, with their lows and highs."""
    if 1 / view.per_pixel[0] >= _PIXELS_PER_PLAIN_EPOCH:
        return np.arange(1.0, len(values) + 1), [values.astype(np.float64)]
    epochs, *sides = envelope.thinned(max(1, int(envelope.epochs / view.per_pixel[0] / 2)))
    return epochs, sides


def _loss_measure(run: Run) -> object:
    """Return a key that is equal for runs whose losses compare, or None if there is no loss."""
    settings = run.settings
    rule = settings.rule_for(len(run.data.classes))
    if not rule.has_loss:
        return None
    if settings.targets:
        return settings.loss_name, run.data.target_names
    return rule.update, rule.activation, settings.loss_name
