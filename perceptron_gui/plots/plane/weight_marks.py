"""The weight arrow, and an update as the sum of two vectors."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF

from perceptron_gui.base.arrays import Floats
from perceptron_gui.plots.paint.markers import Marker, stamp_one
from perceptron_gui.plots.paint.strokes import Key, draw_arrow, draw_line
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.painting import Painting
from perceptron_gui.runs.reach import weights_reached
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.numbers import show

_ARROW_LENGTH = 58.0
_ALIGNED = math.cos(math.radians(1))
_ROUND_STRETCHES = 1, 1.5, 2, 3, 4, 5, 6, 8
_LEAST_SHARE, _MOST_SHARE = 0.25, 0.6
"""The shares of the plane's shorter side between which a run's longest vector is drawn."""
_reached = lru_cache(maxsize=1)(weights_reached)


@dataclass(frozen=True, slots=True, eq=False)
class Vector:
    """An arrow whose ends count from the inputs' origin, in the units of the axes' features."""

    name: str
    tail: Floats
    tip: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Update:
    """The arrows of a step: the new w and, after an update, the old w and what was added to it."""

    vectors: tuple[Vector, ...]
    point: Floats | None
    """The point that the step visits."""
    owner: str | None
    """The class whose weights these are, where each has its own."""


def weight_arrow(scores: Floats, view: Viewport) -> tuple[QPointF, QPointF] | None:
    """Return the arrow's foot and tip, if `scores` in pixels have a straight boundary in view."""
    if len(scores) != 2 or scores[:, 3:].any():
        return None
    constant, per_x, per_y = (scores[1] - scores[0])[:3].tolist()
    if not (size := math.hypot(per_x, per_y)):
        return None
    normal, centre = QPointF(per_x / size, per_y / size), view.rect.center()
    foot = centre - normal * ((constant + per_x * centre.x() + per_y * centre.y()) / size)
    return (foot, foot + normal * _ARROW_LENGTH) if view.rect.contains(foot) else None


def draw_weight_arrow(on: Painting, foot: QPointF, tip: QPointF) -> None:
    """Draw the arrow with its name past the tip, or beside it where it would hide a point."""
    normal, units = np.array((tip - foot).toTuple()), np.abs(on.view.per_pixel)
    true = normal * (units.min() / units) ** 2
    # The arrow is w only if w is square to the boundary on screen, as it is on equal scales.
    is_square = normal @ true >= _ALIGNED * np.hypot(*normal) * np.hypot(*true)
    ink, name = on.theme.ink, on.frame.project.settings.symbols.weights if is_square else "+ side"
    draw_arrow(on.painter, foot, tip, pen(ink, 2))
    stamp_one(on.painter, Marker(0, 2.5, ink, ink, 1), foot)
    on.keep_off(np.array([[*foot.toTuple(), *tip.toTuple()]]))
    x, y = ((tip - foot) * 0.2).toTuple()
    spots = np.array([[x, y], [-y, x], [y, -x]]) * [[1], [1.3], [1.3]]
    # A name that is wider than a letter stands further off, so that it clears the tip.
    spots += spots / np.hypot(x, y) * (on.half(name) - on.half("w"))
    on.put(name, ink, np.vstack([spots, 2.5 * spots]) + tip.toTuple())


def draw_origin_axes(on: Painting) -> None:
    (x, y), stroke = on.view.point(0, 0).toTuple(), pen(on.theme.muted, 1, opacity=0.6)
    draw_line(on.painter, QPointF(0, y), QPointF(on.view.width, y), stroke)
    draw_line(on.painter, QPointF(x, 0), QPointF(x, on.view.height), stroke)


def update_of(frame: Frame) -> Update | None:
    """Return the arrows of the step on show. During its beats, the weights are those before it."""
    snapshot, step, axes = frame.snapshot, frame.shown_step, list(frame.project.shown_axes)
    if snapshot is None or step is None or len(axes) < 2:
        return None
    visit, settings = step.visit, frame.model.settings
    row = visit.truth if visit and len(step.after) > 1 else 0
    if not step.change[row].any():
        row = int(np.abs(step.change).sum(axis=1).argmax()) if step.updated else row
    owner = frame.run.data.classes[row] if len(step.after) > 1 else None
    zero, (_, unit) = np.zeros(2), _origin_and_unit(frame)
    old, new = (weights[row, 1:][axes] * unit for weights in (step.before, step.after))
    point = frame.run.data.points[visit.point, axes] if visit and frame.rests_on_a_step else None
    w = settings.symbols.weights
    if frame.beat or not step.updated:
        return Update((Vector(w, zero, old),), point, owner)
    change = f"{settings.combine} of the updates"
    if settings.momentum or settings.l2:
        change = "the update"
    elif visit:
        change = f"{show(step.rate * visit.gains[row], 3)}·{settings.symbols.inputs}"
    vectors = Vector(f"new {w}", zero, new), Vector(f"old {w}", zero, old), Vector(change, old, new)
    return Update(vectors, point, owner)


def vector_scale(frame: Frame, view: Viewport) -> tuple[QPointF, float]:
    """Return where vectors start and how many times longer they are drawn, for a whole run."""
    origin, unit = _origin_and_unit(frame)
    start = view.point(*origin)
    if not view.rect.adjusted(20, 20, -20, -20).contains(start):
        start = view.rect.center()
    with np.errstate(all="ignore"):
        # Only the start of a long run is known, and weights that far outgrow it shrink the scale.
        reached = np.vstack([_reached(frame.run), frame.model.weights / 1.5])
        tips = reached[:, list(frame.project.shown_axes)] * unit * unit / view.per_pixel
        longest, side = np.hypot(*tips.T).max(), min(view.width, view.height)
        room = np.where(tips > 0, view.rect.bottomRight().toTuple(), 0) - start.toTuple()
        inside = ((np.abs(room) - 8) / np.abs(tips)).min()
        most = float(np.clip(inside, _LEAST_SHARE * side / longest, _MOST_SHARE * side / longest))
    if not 1e-300 < most < 1e300 or 1 <= most < 2:
        return start, 1.0
    power = 10.0 ** math.floor(math.log10(most))
    steps = [step for step in _ROUND_STRETCHES if step * power <= most]
    return start, power * max(steps, default=1)


def draw_vectors(on: Painting, hints: bool) -> None:
    frame, view, theme = on.frame, on.view, on.theme
    if len(frame.project.axes) < 2:
        on.lasting.append(Key("Vectors need two features"))
    if len(frame.project.axes) < 2 or frame.snapshot is None:
        return
    (start, stretch), symbols = vector_scale(frame, view), frame.model.settings.symbols
    centre, unit = _origin_and_unit(frame)
    if stretch != 1:
        on.lasting.append(Key(f"{symbols.weights} is drawn at {show(stretch)} × its length"))
    if start != (origin := view.point(*centre)):
        on.lasting.append(Key("Origin out of view: vectors start mid-plane"))
    if not math.isclose(*np.abs(view.per_pixel / unit), rel_tol=0.03):
        text = f"Unequal scales: {symbols.weights} does not look square to its line"
        on.lasting.append(Key(text))
    if (update := update_of(frame)) is None:
        on.passing += [Key("Step to see an update")] * hints
        return

    ends = np.array([(vector.tail, vector.tip) for vector in update.vectors]) / view.per_pixel
    ends = np.clip(ends * stretch, -1e6, 1e6)
    colours = theme.accent, theme.muted, theme.wrong
    arrows = [
        (start + QPointF(*tail), start + QPointF(*tip), colour, vector.name)
        for vector, (tail, tip), colour in zip(update.vectors, ends, colours, strict=False)
    ]
    if update.point is not None:
        way, gap = view.point(*update.point) - origin, on.current_reach - 3
        tip = origin + way * (1 - gap / max(math.hypot(*way.toTuple()), gap))
        draw_arrow(on.painter, origin, tip, pen(theme.ink, 1.2))
    for tail, tip, colour, _ in arrows:
        draw_arrow(on.painter, tail, tip, pen(colour, 2.4))
    on.keep_off(ends.reshape(-1, 4) + np.tile(start.toTuple(), 2))
    middle = start + QPointF(*ends.mean(axis=(0, 1)))
    # What was added is the shortest, and has the least choice of place.
    for index, (tail, tip, colour, name) in reversed(list(enumerate(arrows))):
        on.beside(tail, tip, name, colour, _outer_side(tail, tip, middle, index))
    if update.point is not None and view.rect.contains(tip := view.point(*update.point)):
        # The name goes near the tip, since the other vectors crowd its tail.
        on.beside((origin + tip) / 2, tip, symbols.inputs, theme.ink)
    if update.owner is not None:
        on.passing.append(Key(f"arrows of class {update.owner}"))


def _origin_and_unit(frame: Frame) -> tuple[Floats, Floats]:
    """Return the origin and the unit of the rule's inputs, in the units of the axes' features."""
    if frame.snapshot is None or not frame.run.settings.standardize:
        return np.zeros(2), np.ones(2)
    axes, space = list(frame.project.shown_axes), frame.snapshot.space
    return space.centre[axes], space.scale[axes]


def _outer_side(tail: QPointF, tip: QPointF, middle: QPointF, index: int) -> float:
    """Choose a label's side: outside the triangle or, if that is flat, each side in turn."""
    along = tip - tail
    outward = QPointF.dotProduct(QPointF(-along.y(), along.x()), (tail + tip) / 2 - middle)
    flat = abs(outward) <= 0.5 * math.hypot(along.x(), along.y())
    return (-1) ** (index > 0) if flat else math.copysign(1, outward)
