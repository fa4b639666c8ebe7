"""Weight space for a rule with a loss: the path of the weights over the contours of that loss.

With three weights, the contours are a slice at the bias of the moment. Only there does the next
step cross them downhill. With the best bias for each pair of weights the path could climb, and
points far from the origin would seem to make a round bowl.
"""

from itertools import chain

import numpy as np
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import Progress
from perceptron_gui.geometry.loss_surface import Contour, LossSurface
from perceptron_gui.learning.model import Model, Outcome
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.paint.markers import Marker, ring, stamp, stamp_one
from perceptron_gui.plots.paint.strokes import Key, draw_path, draw_polyline, fill_rings, hairline
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.sampling import descent_path
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.numbers import counted, show

_MOST_DOTS = 300
_RUNAWAY_REACH = 4.0
"""A diverging path is followed this many times as far as the start is from the lowest point."""


class Descent:
    """A whole run's path and loss surface, in the units that the rule trains in, bias first."""

    margin = 0.12
    """The room around the path, as a share of its extent."""

    def __init__(self, run: Run, progress: Progress) -> None:
        timeline = Timeline(run)
        self.space, settings = timeline.space, timeline.settings
        inputs = self.space.inputs(run.data.points)
        if run.data.targets:
            targets = self.space.points(run.data).targets[:, 0]
            self.surface = LossSurface(None, inputs, targets, progress=progress)
        else:
            loss, labels = settings.arithmetic.loss, run.data.labels
            self.surface = LossSurface(loss, inputs, labels, settings.threshold, progress)
        self.steps, weights = descent_path(timeline, progress)
        self.path, self.diverges = weights[:, 0], timeline.outcome is Outcome.DIVERGED
        self.axes = (1, 2) if self.path.shape[1] == 3 else (1, 0)
        self.is_slice = self.path.shape[1] == 3 and self.space.settings.bias

    def weights_of(self, model: Model) -> Floats:
        return np.asarray(self.space.from_data_units(model.learnt[0])[0])

    def place_of(self, model: Model) -> Floats:
        return self.weights_of(model)[list(self.axes)]

    def draw(self, painter: QPainter, view: Viewport, frame: Frame, theme: Theme) -> list[Key]:
        """Draw the descent up to the frame's step, and return its keys."""
        if frame.snapshot is None:
            return []
        moment = DescentMoment(self, frame.model, frame.step, view)
        moment.draw(painter, view, theme)
        return moment.keys(theme)

    def places_to_show(self) -> Floats:
        """Return the path, the lowest point, and a place that leaves some room beyond that."""
        path, lowest = self.path[:, self.axes], self.surface.lowest
        if lowest is None:
            return path[:6] if self.diverges else path
        bottom = lowest[list(self.axes)]
        if self.diverges:
            reach = _RUNAWAY_REACH * np.hypot(*(path[:2] - bottom).T).max()
            path = path[np.hypot(*(path - bottom).T) <= reach]
        return np.vstack([path, bottom + (bottom - path[0]) / 2])


class DescentMoment:
    """What is drawn of a descent at one step."""

    def __init__(self, descent: Descent, model: Model, step: int, view: Viewport) -> None:
        self.descent, self.step, self.weights = descent, step, descent.weights_of(model)
        self.in_view = view.rect.contains(view.point(*descent.place_of(model)))
        lowest = descent.surface.lowest
        self.held = self.weights if self.in_view or lowest is None else lowest
        """The weights of the contours' slice. A runaway bias would take the bowl out of view."""
        passed = descent.path[descent.steps < step]
        self.trail = np.vstack([passed, self.weights]) if step <= descent.steps[-1] else passed

    def contours(self, view: Viewport) -> list[Contour]:
        return self.descent.surface.contours(self.held, self.descent.axes, view.bounds)

    def keys(self, theme: Theme) -> list[Key]:
        descent, surface = self.descent, self.descent.surface
        now = "the current " if self.in_view else ""
        caption = f"loss at {now}{self._bias(self.held)}" if descent.is_slice else "loss"
        keys = [Key(caption, pen(theme.accent, 1.2))]
        if surface.lowest is not None:
            where = f", at {self._bias(surface.lowest)}" if descent.is_slice else ""
            keys.append(Key(f"lowest loss{where}", _star(theme)))
        elif surface.has_level_floor:
            keys.append(Key("Many weights share the lowest loss"))
        else:
            keys.append(Key("No lowest point: the loss falls for ever"))
        if descent.space.settings.l2:
            keys.append(Key("Weight decay is not part of this loss"))
        if surface.sampled:
            keys.append(Key(f"contours from {surface.sampled} of the points"))
        if not self.in_view:
            keys.append(Key("The weights have left the picture"))
        if self.step > descent.steps[-1]:
            keys.append(Key(f"no path past {counted(int(descent.steps[-1]), 'step')}"))
        return keys

    def draw(self, painter: QPainter, view: Viewport, theme: Theme) -> None:
        across, up = self.descent.axes
        contours = self.contours(view)
        for contour in contours:
            rings = [view.pixels(*corners.T) for corners in contour.rings]
            fill_rings(painter, rings, theme.accent, 0.028)
        fine = pen(theme.accent, hairline(painter), opacity=0.55)
        for line in chain(*(contour.lines for contour in contours)):
            draw_polyline(painter, view.pixels(*line.T), fine)
        with np.errstate(over="ignore"):
            pixels = np.column_stack(view.to_pixels(self.trail[:, across], self.trail[:, up]))
        # A runaway's ever longer strokes would only black out its first few.
        far = np.flatnonzero(np.abs(pixels).max(axis=1) > 4 * (view.width + view.height))
        pixels = pixels[: far[0] + 1 if len(far) else None]
        # Most of a long path lies within a pixel of the place before.
        pixels = pixels[np.diff(pixels.round(), axis=0, prepend=np.inf).any(axis=1)]
        few = len(pixels) <= _MOST_DOTS
        stroke = pen(theme.ink, 1.3 if few else hairline(painter), opacity=0.8)
        draw_path(painter, pixels, stroke)
        if few:
            stamp(painter, Marker(0, 1.5, theme.ink, theme.ink, 0.5), pixels)
        stamp(painter, ring(theme.ink, 4, 1.3), pixels[:1])
        if (lowest := self.descent.surface.lowest) is not None:
            stamp_one(painter, _star(theme, 8), view.point(lowest[across], lowest[up]))
        here = view.point(self.weights[across], self.weights[up])
        stamp_one(painter, Marker(0, 4.5, theme.ink, theme.paper, 1.5), here)

    def _bias(self, weights: Floats) -> str:
        # What is left of a 0 after rounding is no number to read.
        value = show(weights[0] * (abs(weights[0]) > 1e-7 * np.abs(weights).max()), 3)
        return bias_text(self.descent.space.settings, value)


def bias_text(settings: Settings, value: str) -> str:
    if settings.symbols.is_standard and settings.bias_input == 1:
        return f"bias {value}"
    return f"{settings.symbols.weight_names(2)[0]} = {value}"


def _star(theme: Theme, radius: float = 5.5) -> Marker:
    return Marker(5, radius, theme.good, theme.paper, 0.8)
