"""The scores, the class and the picture of the point under the pointer."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.geometry.regions import monomials
from perceptron_gui.geometry.wheel import Wheel
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.strokes import draw_label, text_size
from perceptron_gui.plots.paint.theme import pen, tint
from perceptron_gui.plots.paint.tiles import Tile, draw_tile
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.names import short_names, shortened
from perceptron_gui.text.numbers import show

_MOST_SCORES = 6
_HINT = "Point at a marker for its scores"
_SIDE, _AWAY, _PADDING = 80, 14, 6


def score_lines(model: Model, point: Floats, most: int = _MOST_SCORES) -> list[str]:
    """Write a point's class, its score or its highest few scores, and any probabilities.

    For numeric targets, write each prediction.
    """
    if model.targets:
        pairs = zip(model.targets, model.values(point[None])[0].tolist(), strict=True)
        return [f"{shortened(name, 24)} = {show(value)}" for name, value in pairs]
    [scores], [guess] = model.scores(point[None]), model.guesses(point[None])
    chances = model.probabilities(point[None])[0] if model.has_probabilities else None
    z, lines = model.settings.symbols.score, [f"Class {model.classes[guess]}"]
    if len(scores) == 1:
        lines.append(f"{z} = {show(scores[0], 4)}")
        if chances is not None:
            lines.append(f"probability of {model.classes[guess]}: {_chance(chances[guess])}")
        return lines
    for label in np.sort(np.argsort(-scores, kind="stable")[:most]):
        chance = "" if chances is None else f" (probability {_chance(chances[label])})"
        lines.append(f"{z}({model.classes[label]}) = {show(scores[label], 4)}{chance}")
    return lines


def _chance(probability: float) -> str:
    """Write a probability without rounding it to a certainty, which no sigmoid gives."""
    if 0.001 <= probability <= 0.999:
        return f"{probability:.3f}"
    return "under 0.001" if probability < 0.5 else "over 0.999"


def probe_text(plane: Plane, at: QPointF) -> str:
    frame, view = plane.picture.frame, plane.view
    if plane.picture.decision_view:
        row = plane.scatter.row_at(at)
        lines = _region_lines(plane, at) if row is None else _point_lines(frame, row)
        return "\n".join(lines)
    place = view.rounded(*view.to_data(at.x(), at.y()))
    named = zip(plane.features.axis_names[: len(plane.features.axes)], place, strict=False)
    where = ", ".join(f"{name} = {show(value, 10)}" for name, value in named)
    return "\n".join(_kept_lines(frame, plane.features.point_at(*place), where))


def _kept_lines(frame: Frame, point: Floats, remark: str) -> list[str]:
    try:
        lines = score_lines(frame.kept, point)
    except InputError as error:
        lines = [str(error)]
    else:
        if frame.model.targets:
            lines = [f"predicted {lines[frame.project.shown_target]}"]
    lines.append(remark)
    if frame.keep != "last":
        lines.append(f"by the {frame.kept_name}")
    return lines


def _point_lines(frame: Frame, row: int) -> list[str]:
    data = frame.project.split.shown
    name = f"row {row + 1:,}" if row < len(frame.project.data) else "this test point"
    truth = f"is labelled {data.classes[data.labels[row]]}"
    if data.targets:
        truth = f"has the target {show(data.targets.values[row, frame.project.shown_target])}"
    return _kept_lines(frame, data.points[row], f"{name} {truth}")


def _region_lines(plane: Plane, at: QPointF) -> list[str]:
    """Say what is known of a place in the decision view, which stands for many points."""
    frame = plane.picture.frame
    if frame.model.targets:
        return ["Point at a marker for its prediction"]
    if not (polynomials := plane.pixel_scores()).any():
        return [_HINT]
    scores = polynomials @ monomials(np.array(at.x()), np.array(at.y()))
    name, (second, first) = frame.model.classes[scores.argmax()], np.sort(scores)[-2:]
    whose = [] if frame.keep == "last" else ["by the moving weights"]
    if not isinstance(plane.projection, Wheel):
        return [f"Class {name}", f"ahead by {show(first - second, 4)}", *whose]
    if np.hypot(*plane.view.to_data(at.x(), at.y())) > 1:
        return [_HINT]
    return [f"Points here are guessed to be {name}", *whose, _HINT]


def draw_probe(painter: QPainter, plane: Plane, at: QPointF, text: str) -> None:
    half, view = text_size(painter, text) / 2, plane.view
    dx, dy = half.width() + 12, half.height() + 12
    centre = at + QPointF(
        dx if at.x() + dx + half.width() < view.width else -dx,
        dy if at.y() + dy + half.height() < view.height else -dy,
    )
    draw_label(painter, centre, text, plane.theme.ink, plane.theme)


def tile_at(plane: Plane, at: QPointF) -> Tile | None:
    project = plane.picture.frame.project
    if project.pixels is None or (row := plane.scatter.row_at(at)) is None:
        return None
    data = project.split.shown
    name = f"row {row + 1:,}" if row < len(project.data) else "test point"
    caption = f"{name}: {short_names(data.classes, 12)[data.labels[row]]}"
    return Tile(project.pixels.inked(data.points[row]), caption)


def draw_peek(painter: QPainter, plane: Plane, at: QPointF, tile: Tile) -> None:
    """Draw a point's picture above and left of the pointer if it fits, opposite the probe."""
    (rows, columns), metrics = tile.levels.shape, painter.fontMetrics()
    side = _SIDE / max(rows, columns)
    width = max(side * columns, metrics.horizontalAdvance(tile.caption)) + 2 * _PADDING
    height = side * rows + metrics.height() + _PADDING + 4
    left, top = (
        round(place - _AWAY - size if place > _AWAY + size else place + _AWAY)
        for place, size in ((at.x(), width), (at.y(), height))
    )
    painter.setPen(pen(plane.theme.muted))
    painter.setBrush(tint(plane.theme.paper))
    painter.drawRoundedRect(QRectF(left, top, width, height), 4, 4)
    box = QRectF(left + (width - side * columns) // 2, top + _PADDING, side * columns, side * rows)
    draw_tile(painter, tile, box, plane.theme, width)
