"""The curves that count points: mistakes, wrong points and the pocket's best."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from perceptron_gui.base.arrays import Counts, Floats
from perceptron_gui.learning.loop.state import History
from perceptron_gui.plots.charts.curves import Envelope, Envelopes, loss_measure
from perceptron_gui.plots.paint.markers import (
    Marker,
    Shape,
    dot,
    pin_marker,
    spaced,
    stamp,
    stamp_one,
)
from perceptron_gui.plots.paint.strokes import (
    Key,
    draw_label,
    draw_path,
    draw_polyline,
    fill_rings,
    hairline,
    text_size,
)
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.picture import Picture

_PIXELS_PER_DOT, _PIXELS_PER_BOLD_EPOCH = 14, 6


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    name: str
    colour: str
    marker: Marker
    """Its own shape, which tells it from the others where colours cannot."""
    counts: Counts
    envelope: Envelope
    unit: float
    """The height on the chart that one wrong point adds."""
    halo: float = 0.0
    """A pinned curve is a pale band this wide, so that it shows around any that lies on it."""

    def stroke(self, width: float) -> QPen:
        return pen(self.colour, self.halo, opacity=0.45) if self.halo else pen(self.colour, width)

    def draw(self, painter: QPainter, view: Viewport) -> Floats:
        """Draw the line, and return its pixels; of a thinned one, those of its upper edge."""
        epochs, sides = self.envelope.fitted(self.counts, view)
        paths = [view.pixels(epochs, side * self.unit) for side in sides]
        if len(paths) == 1:
            is_bold = 1 / view.per_pixel[0] >= _PIXELS_PER_BOLD_EPOCH
            draw_path(painter, paths[0], self.stroke(2 if is_bold else 1))
            return paths[0]
        fill_rings(painter, [np.vstack([paths[1], paths[0][::-1]])], self.colour, 0.45)
        for path in paths:
            draw_polyline(painter, path, pen(self.colour, hairline(painter)))
        if self.halo:
            draw_path(painter, paths[1], self.stroke(1))
        return paths[1]


class CountCurves:
    """The counts of one picture. Numeric targets have none."""

    def __init__(self, picture: Picture, theme: Theme, envelopes: Envelopes) -> None:
        self._picture, self._theme, self._snapshot = picture, theme, picture.frame.snapshot
        run = picture.frame.run
        self._has_mistakes = not (run.data.targets or (run.test and loss_measure(run)))
        """Mistakes say least, and so give up their room to a test loss."""
        self.unit = 1 if run.test is None else 100 / max(len(run.data), 1)
        """The height of one training point. Beside test points, each set is shown in percent."""
        self._mistake = Marker(Shape.CIRCLE, 3.6, theme.paper, theme.accent, 1.6)
        self._record = dot(Shape.STAR, theme.good, 3.2)
        self.curves = [] if run.data.targets else self._wanted(envelopes)

    def _wanted(self, envelopes: Envelopes) -> list[Curve]:
        picture, theme, run, curves = self._picture, self._theme, self._picture.frame.run, []
        history = self._snapshot.history if self._snapshot else History.of(0)

        def add(name: str, marker: Marker, column: str, unit: float) -> None:
            counts, envelope = envelopes.follow(run, column, history)
            curves.append(Curve(name, marker.outline, marker, counts, envelope, unit))

        # The loss's axis takes width, and each row that the legend wraps to takes height.
        alone = "wrong after" if loss_measure(run) else "wrong after the epoch"
        after = f"wrong after: {picture.label}" if picture.label else alone
        if self._has_mistakes:
            add("mistakes during", self._mistake, "mistakes", self.unit)
        add(after, dot(Shape.SQUARE, theme.wrong, 2.5), "wrong", self.unit)
        if run.test is not None:
            marker = dot(Shape.TRIANGLE, theme.test, 2.9)
            add("test points wrong", marker, "test_wrong", 100 / max(len(run.test), 1))
        for index, (pin, colour) in enumerate(zip(picture.pinned, theme.pins, strict=False)):
            counts, envelope = envelopes.follow(pin.end.run, "wrong", pin.end.history)
            marker, halo = pin_marker(index, theme), 6 + 3 * index
            curves.append(Curve(pin.label, colour, marker, counts, envelope, self.unit, halo))
        return curves

    @property
    def mistakes_so_far(self) -> int | None:
        """The mistakes in the epoch under way, or None if the number would only flicker."""
        snapshot, is_counted = self._snapshot, self._has_mistakes and not self._picture.too_fast
        if snapshot and snapshot.step % snapshot.epoch_steps and is_counted:
            return snapshot.epoch_mistakes
        return None

    @property
    def pocket_stairs(self) -> Floats:
        """The corners of the pocket's best so far, in epochs and wrong points."""
        snapshot = self._snapshot
        if snapshot is None or not len(records := snapshot.pocket_records):
            return np.empty((0, 2))
        end = max(snapshot.step, snapshot.history.epochs * snapshot.epoch_steps, records[-1, 0])
        epochs = np.append(records[:, 0], end).repeat(2)[1:-1] / snapshot.epoch_steps
        return np.column_stack([epochs, records[:, 1].repeat(2)])

    @property
    def highest(self) -> float:
        # The pocket starts with about every point wrong, which would flatten all that follows.
        best = self.pocket_stairs[-1:, 1].max(initial=self.mistakes_so_far or 0) * self.unit
        highs = (curve.envelope.highs.max(initial=0) * curve.unit for curve in self.curves)
        return float(max(min(4, 4 * self.unit), best, *highs))

    def keys(self) -> list[Key]:
        keys = [Key(curve.name, curve.stroke(2), curve.marker) for curve in self.curves]
        if len(self.pocket_stairs):
            keys.append(Key("pocket’s best", pen(self._theme.good, 2.2), self._record))
        return keys

    def draw(self, painter: QPainter, view: Viewport) -> None:
        # The counts step back behind two losses, whose parting is the thing to see.
        painter.setOpacity(1.0 if self._has_mistakes else 0.55)
        curves = sorted((c for c in self.curves if len(c.counts)), key=lambda curve: -curve.halo)
        paths = [curve.draw(painter, view) for curve in curves]
        has_room = 1 / view.per_pixel[0] >= _PIXELS_PER_DOT
        for index, (curve, path) in enumerate(zip(curves, paths, strict=True)):
            places = path if has_room else spaced(path, index / len(curves))
            stamp(painter, curve.marker, places)
        painter.setOpacity(1.0)
        if len(stairs := view.pixels(*(self.pocket_stairs * [1, self.unit]).T)):
            draw_path(painter, stairs, pen(self._theme.good, 2.2))
            stamp(painter, self._record, np.vstack([spaced(stairs[::2]), stairs[-1:]]))

    def draw_epoch_so_far(self, painter: QPainter, view: Viewport) -> None:
        """Draw a bar that grows with the epoch, until its corner is the next dot of the curve."""
        theme, snapshot, count = self._theme, self._snapshot, self.mistakes_so_far
        if snapshot is None or count is None:
            return
        text = f"{count:,} so far"
        corner = view.point(snapshot.step / snapshot.epoch_steps, count * self.unit)
        bar = QRectF(view.point(snapshot.epochs_done, 0), corner).normalized()
        painter.fillRect(bar, tint(theme.accent, 0.2))
        aside = text_size(painter, text).width() / 2 + 6
        side = aside if corner.x() + 2 * aside < view.width else -aside
        draw_label(painter, corner + QPointF(side, -3), text, theme.accent, theme)
        stamp_one(painter, self._mistake, corner)
