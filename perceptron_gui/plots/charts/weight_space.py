"""Weight space: the path of the weights, among the `Solutions` or down a loss in a `Descent`."""

from functools import partial

import numpy as np
from PySide6.QtGui import QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.charts.descent import Descent
from perceptron_gui.plots.charts.panes import FittingChart
from perceptron_gui.plots.charts.solutions import Solutions
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.paint.strokes import Key, draw_sentence
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.plots.paint.viewport import Viewport, span
from perceptron_gui.runs.run import Run
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.job import Latest
from perceptron_gui.session.session import Session


def weight_space_obstacle(frame: Frame) -> str:
    model = frame.model
    if reason := drawing_for(model).no_weight_space:
        return reason
    features, plain = len(model.features), model.outputs == 1 and model.is_flat
    if not model.settings.named_rule.has_loss:
        needs = "Weight space is drawn for two features and two classes, with one set of weights."
        return "" if plain and features == 2 else needs
    if plain and (features == 2 or (features == 1 and model.settings.bias)):
        return ""
    return "The loss is drawn for two classes, with two plain features or with one and the bias."


class WeightSpace(FittingChart):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._in_sight: Floats | None = None
        super().__init__(parent, "Weight space")
        self.survey: Latest[Descent | Solutions] = Latest(self)
        """What is known of the whole run, which is worked out in the background."""
        self.survey.finished.connect(self._fit)
        self._playback = session.playback
        self._run: Run | None = None
        self._keys: list[Key] = []
        self.x_axis.gap = self.y_axis.gap = 45
        session.playback.frame_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._frame_equally()

    def set_look(self, theme: Theme, magnification: float = 1.0) -> None:
        super().set_look(theme, magnification)
        self._frame_equally()

    def legend(self) -> list[Key]:
        return self._keys

    def draw(self, painter: QPainter, view: Viewport) -> None:
        frame, self._keys = self._playback.frame, []
        if obstacle := weight_space_obstacle(frame):
            draw_sentence(painter, view.rect, obstacle, self.theme.muted)
        elif survey := self.survey.result_for(frame.run):
            self._keys = survey.draw(painter, view, frame, self.theme)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        frame = self._playback.frame
        if frame.run is not self._run:
            self._begin(frame)
        elif (survey := self.survey.result) and not survey.diverges:
            here = self.view.point(*survey.place_of(frame.model))
            if not self.view.rect.contains(here):
                self._fit()
        self.refresh()

    def _begin(self, frame: Frame) -> None:
        self._run, has_loss = frame.run, frame.model.settings.named_rule.has_loss
        applies = not weight_space_obstacle(frame)
        self.x_axis.setVisible(applies)
        self.y_axis.setVisible(applies)
        x, y = _axis_names(frame.model) if applies else ("", "")
        self.name_axes(x, y, ticked=applies)
        work = partial(Descent.of if has_loss else Solutions.of, frame.run)
        self.survey.follow(frame.run, work, applies and bool(len(frame.run.data) or not has_loss))

    def _fit(self) -> None:
        frame = self._playback.frame
        if (survey := self.survey.result_for(frame.run)) is None:
            return
        places = survey.places_to_show()
        if not survey.diverges:
            places = np.vstack([places, survey.place_of(frame.model)])
        # Both axes get one length, as a weight that never moves has no range of its own.
        low, high = places.min(axis=0), places.max(axis=0)
        widest = int((high - low).argmax())
        room = max(low[widest] - span(places[:, widest], survey.margin)[0], 1e-150)
        self._in_sight = np.array([low - room, high + room])
        self._frame_equally()
        self.refresh()

    def _frame_equally(self) -> None:
        if self._in_sight is None:
            return
        view, (low, high) = self.view, self._in_sight
        per_pixel = float(((high - low) / (view.width, view.height)).max())
        left, bottom = (low + high - per_pixel * np.array([view.width, view.height])) / 2
        right, top = left + per_pixel * view.width, bottom + per_pixel * view.height
        self.set_bounds((left, right, bottom, top), equal_scales=True)


def _axis_names(model: Model) -> tuple[str, str]:
    settings, symbols = model.settings, model.settings.symbols
    units = "standardized " if settings.standardize and model.settings.named_rule.has_loss else ""
    names = [f"weight of {units}{symbols.feature(name)}" for name in model.features]
    names.insert(0, "bias" if settings.bias_input == 1 else "weight of the bias input")
    if not symbols.is_standard:
        names = [*map("{}: {}".format, symbols.weight_names(len(model.features)), names)]
    return names[1], names[2 if len(names) == 3 else 0]
