"""The points with their rings, the hulls of a proof, and what is said of the current point."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterStateGuard

from perceptron_gui.base.arrays import Floats
from perceptron_gui.document.scene import Show
from perceptron_gui.explain.step_parts import Beat
from perceptron_gui.geometry.regions import convex_hull
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import Visit
from perceptron_gui.plots.paint.markers import Marker, Shape, ring, wrong_ring
from perceptron_gui.plots.paint.strokes import Key, draw_line, polygon
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.painting import Painting
from perceptron_gui.session.arithmetic import is_still_wrong
from perceptron_gui.session.frame import Frame, quick_fit
from perceptron_gui.text.names import short_names
from perceptron_gui.text.numbers import show

BATCH = "this step’s batch"

_MOST_RINGED = 256
"""A batch of up to this many points has rings even in a density image."""
_LARGER = 1.2
_PADDING = 4.0, 2.0
_USUAL_LONGEST = "wrong side"
_FURTHER = 2, 20, 42
"""The extra distances from the ring that a label tries, so as not to cover other points."""


def draw_points(on: Painting) -> None:
    painter, scatter, picture, wrong = on.painter, on.scatter, on.picture, on.marks.wrong_rows
    theme, radius, keys = on.theme, scatter.ring_radius, on.lasting
    scatter.draw(painter)
    if len(wrong):
        if not picture.too_fast:
            scatter.bring_forward(painter, wrong)
        scatter.mark(painter, wrong, wrong_ring(theme, radius + 1.3, min(2.2, radius / 3.6)))
    if picture.frame.project.split.test is not None and not scatter.is_dense:
        keys.append(Key("hollow: test point"))
    if scatter.counts is not None and scatter.is_dense:
        keys.append(Key("Zoom in to see points sized by their mistakes"))
    elif scatter.counts is not None:
        symbol = picture.frame.project.settings.symbols.count
        most = scatter.counts.max(initial=0)
        keys.append(Key(f"larger: more mistakes ({symbol} up to {most:,})"))
    scatter.mark(
        painter, picture.selection, Marker(Shape.SQUARE, radius + 4, None, theme.accent, 2)
    )
    # Rings round every point would single out none.
    if 0 < len(batch := on.marks.batch_rows) < len(picture.frame.run.data):
        mark = scatter.ring if len(batch) <= _MOST_RINGED else scatter.mark
        mark(painter, batch, ring(theme.ink, radius + 3.5, 1.6))
        on.passing.append(Key(BATCH, ring(theme.ink, 5.5, 1.6)))
    if len(picture.witness):
        scatter.ring(painter, picture.witness, ring(theme.ink, radius + 7.5, 1.3))
        keys.append(Key("proof", ring(theme.ink, 6, 1.3)))


def draw_current_point(on: Painting, borders: Floats) -> None:
    """Ring the current point. A verdict adds a ring within: dashed if wrong, and else whole."""
    rows, radius, ink = np.array([on.marks.current_row]), on.scatter.ring_radius + 5.5, on.theme.ink
    text, colour = _callout(on.picture, on.theme)
    rings = [ring(ink, radius, 2.6)]
    if colour == on.theme.wrong:
        rings = [ring(ink, radius + 2.8, 1.6), wrong_ring(on.theme, radius - 0.6, 3.6)]
    elif colour != ink:
        rings = [ring(ink, radius + 2.8, 1.6), ring(colour, radius - 1, 2.4)]
    for marker in rings:
        on.scatter.ring(on.painter, rows, marker)
    if text:
        on.keep_off(borders)
        with QPainterStateGuard(on.painter):
            _draw_callout(on, text, colour)


def draw_witness_hulls(on: Painting) -> None:
    rows, (x, y) = on.picture.witness, on.scatter.places
    labels = on.frame.project.split.shown.labels[rows]
    if (lone := on.picture.lone_class) is None:
        groups = {label: labels == label for label in np.unique(labels).tolist()}
    else:
        groups = {lone: labels == lone, None: labels != lone}
    for label, members in groups.items():
        own, colour = rows[members], on.theme.muted if label is None else on.colours[label]
        on.painter.setPen(pen(colour, 4, opacity=0.75))
        on.painter.setBrush(tint(colour, 0.25))
        on.painter.drawPolygon(polygon(convex_hull(on.view.pixels(x[own], y[own]))))


def _callout(picture: Picture, theme: Theme) -> tuple[str, str]:
    """Return what is said of the current point in this beat, if anything, and its colour."""
    frame, step = picture.frame, picture.frame.shown_step
    has_beats = frame.beat or (Show.BEATS in picture.shown and not picture.playing)
    if not (has_beats and frame.snapshot and step and step.visit) or frame.beat is Beat.PICK:
        return "", theme.ink
    visit = step.visit
    if not frame.has_reached(Beat.SCORE, len(frame.model.hidden_layers)):
        return "", theme.ink
    if frame.model.targets:
        return _prediction(frame, visit), theme.ink
    if step.updated and not frame.beat:
        if is_still_wrong(frame):
            return "still wrong", theme.wrong
        if visit.point in frame.snapshot.wrong_rows:
            return "now wrong", theme.wrong
        if step.mistakes and _is_lost_tie(frame.model, frame.run.data.points[[visit.point]]):
            return "a tie: still wrong", theme.wrong
        return "now right" if step.mistakes else "still right", theme.good
    said = f"{frame.model.settings.symbols.score} = {show(visit.scores[0], 3)}"
    if len(visit.scores) > 1:
        said = f"guess: {short_names(frame.model.classes, 12)[visit.guess]}"
    if frame.beat is Beat.SCORE:
        return said, theme.ink
    return (_fault(picture, visit), theme.wrong) if step.mistakes else ("right", theme.good)


def _prediction(frame: Frame, visit: Visit) -> str:
    """Say what the weights on screen make of a point's shown target, in the data's units."""
    data, target = frame.run.data.with_rows(np.array([visit.point])), frame.project.shown_target
    if (fit := quick_fit(frame.model, data)) is None:
        return ""
    truth, predicted = fit.truth[0, target], fit.predictions[0, target]
    if frame.beat is Beat.SCORE:
        return f"predicts {show(predicted, 3)}"
    return f"{'' if frame.beat else 'now '}off by {show(abs(truth - predicted), 3)}"


def _is_lost_tie(model: Model, point: Floats) -> bool:
    """Tell whether the point lies on the boundary, under a rule that counts that as a mistake."""
    is_strict = model.settings.tie_is_mistake or model.settings.margin > 0
    return is_strict and model.outputs == 1 and not model.scores(point).any()


def _fault(picture: Picture, visit: Visit) -> str:
    model = picture.frame.model
    if len(visit.scores) > 1:
        if visit.guess != visit.truth:
            return "wrong guess"
        return "no clear lead" if model.settings.named_rule.compares_classes else "a neuron errs"
    if not visit.scores[0]:
        return "a tie: wrong"
    if visit.guess == visit.truth:
        return "too close"
    # A slice draws the boundary where the other features are at their means, not this point's.
    on_a_slice = len(model.features) > 2 and not picture.decision_view
    return "wrong guess" if on_a_slice else "wrong side"


def _draw_callout(on: Painting, text: str, colour: str) -> None:
    """Draw the callout where it is clearest, on the same side in every beat."""
    painter, font, reach = on.painter, on.painter.font(), on.current_reach
    font.setPointSizeF(font.pointSizeF() * _LARGER)
    font.setBold(True)
    painter.setFont(font)
    half = on.half(text) + _PADDING
    room = np.maximum(half, on.half(_USUAL_LONGEST) + _PADDING)
    for point in on.current:
        spots = np.vstack([on.around(point, room, reach + more) for more in _FURTHER])
        if (chosen := on.clearest(spots, room)) is None:
            continue
        middle = np.clip(point, chosen - (room - half), chosen + (room - half))
        way = np.clip(point, middle - half + 3, middle + half - 3) - point
        start = point + way * (reach - 3) / np.hypot(*way)
        draw_line(painter, QPointF(*start), QPointF(*point + way), pen(colour, 1.6))
        painter.setBrush(tint(on.theme.paper))
        box = QRectF(QPointF(*middle - half), QPointF(*middle + half))
        painter.drawRoundedRect(box, 6, 6)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
