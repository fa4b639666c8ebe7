"""The convergence proof against the number of updates: two bounds, and the run between them."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.explain.convergence import Proof, ProofTrail, rule_obstacle
from perceptron_gui.learning.model import Outcome
from perceptron_gui.plots.charts.panes import Captioned
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.markers import Marker, Shape, dot, ring, stamp, stamp_one
from perceptron_gui.plots.paint.strokes import (
    draw_label,
    draw_line,
    draw_path,
    draw_polyline,
    fill_rings,
    text_size,
)
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.runs.run import Run
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.job import Job
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted, show

_PIXELS_PER_DOT = 6
_SHARES = np.linspace(0, 1, 80) ** 2
"""The places at which a bound is drawn. They are closer together where a square root is steep."""
_FARTHEST_CROSSING = 5
"""A crossing past this many times the run's updates gets a chart of its own."""


class ProofWords:
    """The convergence proof in the course's symbols."""

    def __init__(self, proof: Proof) -> None:
        settings, (along_start, length_start) = proof.space.settings, proof.at_start
        self.along, self.length, target = map(settings.symbols.written, ("w·w*", "‖w‖", "w*"))
        twice = "2" if settings.gain_multiple == 2 else ""
        step = "" if proof.step_size == 1 else twice + settings.symbols.rate

        rise, stride = f"{step} kγ".strip(), f"{step} R".strip()
        self.floor = f"{show(along_start, 3)} + {rise}" if along_start else rise
        gain = f"({stride})²" if step else "R²"
        if proof.slack:
            gain = f"({gain} + {show(proof.slack, 3)})"
        square = f"{show(length_start, 3)}² + {gain} k" if length_start else f"{gain} k"
        self.ceiling = f"{stride}√k" if proof.is_plain else f"√({square})"
        updates = proof.crossing
        number = f"{int(updates):,}" if 1000 <= updates < 1e9 else show(updates, 4)
        self.crossing = f"(R/γ)² = {number}" if proof.is_plain else f"k = {number}"

        parts = [f"‖{target}‖ = 1", f"R = {show(proof.radius, 4)}", f"γ = {show(proof.margin, 3)}"]
        if step:
            parts.append(f"{step} = {show(proof.step_size, 3)}")
        if settings.standardize:
            parts.append("standardized")
        figures = ",  ".join(parts).replace(" = ", "\N{NBSP}=\N{NBSP}")
        self.caption = (
            f"With {target} the widest separator, {self.along} stays above the line, yet "
            f"cannot pass {self.length}, which stays below the curve: so the updates must "
            f"stop by the time they cross.\n{figures}"
        )


class BoundsChart(Chart):
    """A chart of the proof's two bounds, with the room between them shaded."""

    def __init__(self, name: str) -> None:
        super().__init__(None, name)
        self.proof: Proof | None = None
        self.x_axis.whole, self.y_axis.gap = True, 36

    def _fit_to(self, proof: Proof, updates: float, below: float, above: float) -> None:
        """Fit the view to `updates`, with shares of the height to spare for labels."""
        last = updates * 1.2
        low, high = min(proof.at_start[0], 0), float(proof.ceiling(np.array(last)))
        tall = high - low
        self.set_bounds((-0.025 * last, last, low - below * tall, high + above * tall))

    def _draw_bounds(self, painter: QPainter, view: Viewport, proof: Proof) -> list[Floats]:
        """Draw the two bounds, and return the ceiling and the floor in pixels."""

        def up_to(last: float) -> list[Floats]:
            updates = _SHARES * last
            return [view.pixels(updates, bound(updates)) for bound in (proof.ceiling, proof.floor)]

        theme, (ceiling, floor) = self.theme, up_to(min(view.right, proof.crossing))
        fill_rings(painter, [np.vstack([ceiling, floor[::-1]])], theme.muted, 0.1)
        lines = up_to(view.right)
        draw_polyline(painter, lines[0], pen(theme.wrong, 1.5, Qt.PenStyle.DashLine))
        draw_polyline(painter, lines[1], pen(theme.accent, 1.8, Qt.PenStyle.DashDotLine))
        if proof.crossing < view.right:
            at = QPointF(*floor[-1])
            foot = QPointF(at.x(), view.height)
            draw_line(painter, at, foot, pen(theme.muted, 1, Qt.PenStyle.DotLine))
            stamp_one(painter, ring(theme.ink, 4.5, 1.8), at)
            text = f"they cross at {ProofWords(proof).crossing}"
            self._label(painter, at - QPointF(0, 4), (-1, -1), text, theme.ink)
        return lines

    def _label(
        self, painter: QPainter, at: QPointF, side: tuple[int, int], text: str, colour: str
    ) -> None:
        """Draw a label on one `side` of a place, and keep it within the view."""
        view, half = self.view, np.array(text_size(painter, text).toTuple()) / 2
        centre = (at.toTuple() + (half + 1) * side).clip(half, (view.width, view.height) - half)
        draw_label(painter, QPointF(*centre), text, colour, self.theme)


class Overview(BoundsChart):
    """A chart of the bounds up to a far crossing, with a box around what `RunChart` enlarges."""

    def __init__(self) -> None:
        super().__init__("The two bounds, up to where they cross")
        self._enlarged = 0.0

    def show_bounds(self, proof: Proof, enlarged: float) -> None:
        if (proof, enlarged) != (self.proof, self._enlarged):
            self.proof, self._enlarged = proof, enlarged
            self.refresh()
        self._fit_to(proof, proof.crossing, below=0.3, above=0.36)

    def draw(self, painter: QPainter, view: Viewport) -> None:
        if (proof := self.proof) is None:
            return
        top = view.point(self._enlarged, float(proof.ceiling(np.array(self._enlarged))))
        box = QRectF(view.point(0, proof.at_start[0]), top).normalized().adjusted(-2, -2, 2, 2)
        foot = QPointF(box.right(), view.height + 2)
        self._label(painter, foot, (1, -1), "↖ enlarged below", self.theme.muted)
        self._draw_bounds(painter, view, proof)
        painter.setPen(pen(self.theme.ink, 1.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)


class RunChart(BoundsChart):
    def __init__(self) -> None:
        super().__init__("The run between the two bounds")
        self.rows = np.empty((0, 3))
        """The values of k, w·w* and ‖w‖ up to the cursor."""
        self._ending = ""
        self.name_axes("updates k", "")

    def show_run(self, proof: Proof, rows: Floats, ending: str, updates_in_sight: float) -> None:
        self.proof, self.rows, self._ending = proof, rows, ending
        self._fit_to(proof, updates_in_sight, below=0.14, above=0.2)
        self.refresh()

    def draw(self, painter: QPainter, view: Viewport) -> None:
        if (proof := self.proof) is None:
            return
        theme, words, close_up = self.theme, ProofWords(proof), proof.crossing >= view.right
        ceiling, floor = self._draw_bounds(painter, view, proof)
        # Each bound is named on its outer side, where the run cannot be.
        fits = int(np.searchsorted(ceiling[:, 0], text_size(painter, words.ceiling).width() + 2))
        over, under = ceiling[min(max(fits, 44), len(ceiling) - 1)], floor[48 if close_up else 58]
        self._label(painter, QPointF(*over), (-1, -1), words.ceiling, theme.wrong)
        self._label(painter, QPointF(*under), (1, 1), words.floor, theme.accent)
        paths = [view.pixels(self.rows[:, 0], self.rows[:, column]) for column in (2, 1)]
        tips = np.array([path[-1] for path in paths])
        if self._ending:
            # A close-up has room over its curve, and the whole picture under its line.
            x, y = tips[0, 0], 0.0 if close_up else view.height
            draw_line(painter, QPointF(*tips[0]), QPointF(x, y), pen(theme.ink, 1.2, opacity=0.6))
            side = (1 if x < view.width / 2 else -1), (1 if close_up else -1)
            self._label(painter, QPointF(x, y), side, self._ending, theme.ink)
        colours = theme.wrong, theme.accent
        # The tips differ in size, as they meet where w points the way of w*.
        tips_look = (Shape.SQUARE, 5), (Shape.CIRCLE, 4)
        for path, colour, (shape, radius) in zip(paths, colours, tips_look, strict=True):
            # Most of a long path lies within a pixel of the place before.
            apart = path[np.diff(path.round(), axis=0, append=np.inf).any(axis=1)]
            draw_path(painter, apart, pen(colour, 2))
            if 1 / view.per_pixel[0] >= _PIXELS_PER_DOT:
                stamp(painter, dot(shape, colour, 2), path)
            stamp(painter, Marker(shape, radius, colour, theme.paper, 1), path[-1:])
        spread = max(painter.fontMetrics().height() + 3 - (tips[1, 1] - tips[0, 1]), 0) / 2
        names = (words.length, -spread), (words.along, spread)
        for (name, shift), colour, (x, y) in zip(names, colours, tips, strict=True):
            self._label(painter, QPointF(x + 5, y + shift), (1, 0), name, colour)


class ProofPane(Captioned):
    def __init__(self, parent: QWidget | None, session: Session) -> None:
        self.overview, self.chart = Overview(), RunChart()
        super().__init__(parent, self.overview, self.chart)
        self.overview.hide()
        self.job = Job(self)
        self._playback, self._analysis = session.playback, session.analysis
        self._run: Run | None = None
        self._trail: ProofTrail | None = None
        self._refusal = ""
        session.playback.frame_changed.connect(self._follow)
        session.analysis.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        frame, analysis, verdict = self._playback.frame, self._analysis, self._analysis.verdict
        if frame.run is not self._run:
            self._run, self._trail, self._refusal = frame.run, None, ""
            self.job.cancel()
        trail = self._trail
        reason = frame.problem or rule_obstacle(frame.model) or analysis.problem or self._refusal
        wanted = trail is None or (trail.outcome is None and frame.step > trail.last_step)
        if verdict and wanted and not (reason or self.job.busy):
            work = partial(ProofTrail.of, frame.run, verdict, frame.step)
            self.job.start(work, self._accept, self._refuse)
        self.chart.setVisible(not reason)
        if trail and not reason:
            self._show(trail, frame)
        else:
            self.overview.hide()
            self.chart.proof = None
            self.chart.refresh()
            self.caption.setText(reason or "Looking for the widest separator…")

    def _show(self, trail: ProofTrail, frame: Frame) -> None:
        proof, snapshot, ending = trail.proof, frame.snapshot, ""
        if snapshot and snapshot.finished:
            how = "ended" if snapshot.outcome is Outcome.CONVERGED else "cut short"
            ending = f"{how} after {counted(frame.updates, 'update')}"
        # Past the trail the range grows by leaps, since each change redraws the axes.
        reach = max(trail.updates, 3)
        reach *= 2 ** math.ceil(math.log2(max(frame.updates / reach, 1)))
        self.overview.setVisible(far := proof.crossing > _FARTHEST_CROSSING * reach)
        rows = trail.up_to(frame.updates, frame.model) if snapshot else trail.rows[:1]
        self.chart.show_run(proof, rows, ending, reach if far else max(proof.crossing, 1))
        if far:
            self.overview.show_bounds(proof, self.chart.view.right)
        self.caption.setText(ProofWords(proof).caption)

    def _accept(self, trail: ProofTrail) -> None:
        self._trail = trail
        self._follow()

    def _refuse(self, error: InputError) -> None:
        self._refusal = str(error)
        self._follow()
