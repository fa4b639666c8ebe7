"""What the plane says of the current point, as a step is shown beat by beat."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont

from perceptron_gui.base.arrays import Floats
from perceptron_gui.document.scene import Show
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import Visit
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.labels import Labels
from perceptron_gui.session.arithmetic import is_still_wrong
from perceptron_gui.session.frame import Beat
from perceptron_gui.text.names import short_names
from perceptron_gui.text.numbers import show

_LARGER = 1.2
_PADDING = 4.0, 2.0
_USUAL_LONGEST = "wrong side"
_FURTHER = 2, 20, 42
"""The extra distances from the ring that a label tries, so as not to cover other points."""


@dataclass(frozen=True, slots=True)
class Callout:
    text: str
    tone: Literal["plain", "right", "wrong"] = "plain"

    def colour(self, theme: Theme) -> str:
        return theme.tone_colour(self.tone)


def callout_of(picture: Picture) -> Callout | None:
    frame, step = picture.frame, picture.frame.shown_step
    has_beats = frame.beat or (Show.BEATS in picture.shown and not picture.playing)
    if not (has_beats and frame.snapshot and step and step.visit) or frame.beat is Beat.PICK:
        return None
    visit = step.visit
    if step.updated and not frame.beat:
        if is_still_wrong(frame):
            return Callout("still wrong", "wrong")
        if visit.point in frame.snapshot.wrong_rows:
            return Callout("now wrong", "wrong")
        if step.mistakes and _is_lost_tie(frame.model, frame.run.data.points[[visit.point]]):
            return Callout("a tie: still wrong", "wrong")
        return Callout("now right" if step.mistakes else "still right", "right")
    said = f"{frame.model.settings.symbols.score} = {show(visit.scores[0], 3)}"
    if len(visit.scores) > 1:
        said = f"guess: {short_names(frame.model.classes, 12)[visit.guess]}"
    if frame.beat is Beat.SCORE:
        return Callout(said)
    return Callout(_fault(picture, visit), "wrong") if step.mistakes else Callout("right", "right")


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


def draw_callout(labels: Labels, callout: Callout, borders: Floats) -> None:
    """Draw the callout clear of the `borders` if possible, on the same side in every beat."""
    painter, theme = labels.painter, labels.theme
    painter.save()
    font = QFont(painter.font())
    font.setPointSizeF(font.pointSizeF() * _LARGER)
    font.setBold(True)
    painter.setFont(font)
    half = labels.half(callout.text) + _PADDING
    room = np.maximum(half, labels.half(_USUAL_LONGEST) + _PADDING)
    labels.keep_off(borders)
    for point in labels.current:
        reach, colour = labels.current_reach, callout.colour(theme)
        spots = np.vstack([labels.around(point, room, reach + more) for more in _FURTHER])
        if (chosen := labels.clearest(spots, room)) is None:
            continue
        middle = np.clip(point, chosen - (room - half), chosen + (room - half))
        way = np.clip(point, middle - half + 3, middle + half - 3) - point
        painter.setPen(pen(colour, 1.6))
        painter.drawLine(
            QPointF(*point + way * (reach - 3) / np.hypot(*way)), QPointF(*point + way)
        )
        painter.setBrush(tint(theme.paper))
        box = QRectF(QPointF(*middle - half), QPointF(*middle + half))
        painter.drawRoundedRect(box, 6, 6)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, callout.text)
    painter.restore()
