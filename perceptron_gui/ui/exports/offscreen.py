"""A session that is never on screen, where exports are drawn by panes like the window's."""

from dataclasses import dataclass, replace
from typing import Any, Self

import shiboken6
from PySide6.QtCore import QAbstractAnimation, Qt
from PySide6.QtWidgets import QWidget

from perceptron_gui.document.scene import Companion, Lecture, Scene, Show
from perceptron_gui.plots.charts.error_chart import ErrorChart
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.job import Job
from perceptron_gui.session.origin import Origin
from perceptron_gui.session.session import Session
from perceptron_gui.ui.companions import COMPANIONS
from perceptron_gui.ui.exports.gui_task import GuiTask

MAGNIFICATION = 1.2

_COMPANION_SIDE, _MOST_MAGNIFICATION = 360, 1.5
_PATIENCE_SECONDS = 0.01


def plot_name(companion: Companion) -> str:
    return companion.removeprefix("space_").replace("_", "-")


_COMPANIONS = {plot_name(companion): companion for companion in COMPANIONS}
PLOTS = {
    "plane": "The plane",
    "errors": "Errors per epoch",
    **{name: COMPANIONS[companion].plain_title for name, companion in _COMPANIONS.items()},
}
"""The titles of the panes that can be drawn, by the names that `render --plot` takes."""


def plots_for(frame: Frame) -> list[str]:
    return [
        name
        for name in PLOTS
        if name not in _COMPANIONS or COMPANIONS[_COMPANIONS[name]].is_for(frame)
    ]


@dataclass(frozen=True, slots=True, eq=False)
class SceneRun:
    """A scene with its run, which may number the rows as a file does."""

    scene: Scene
    run: Run
    window: QWidget | None = None
    """The window that owns the hidden panes, so that they never outlive it."""

    def frame(self, snapshot: Snapshot | None = None) -> Frame:
        return Frame(self.scene.project, self.run, snapshot)


class OffscreenPanes(QWidget):
    """Hidden panes with the scene's toggles, pins and verdict. `show_frame` gives them frames."""

    def __init__(self, scene_run: SceneRun, frame: Frame) -> None:
        super().__init__(scene_run.window, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._scene_run, self.magnification = scene_run, MAGNIFICATION
        self._panes: dict[str, Any] = {}
        self.session = session = Session(self)
        session.document.open(Lecture((replace(scene_run.scene, step=0),)), Origin())
        session.playback.set_speed(1)  # Nothing is left out for being too fast to read.
        session.playback.show_only(frame)
        if scene_run.scene.display is None:
            session.options.show(Show.COUNTS, drawing_for(frame.model).sizes_points)
        self.show()

    def add(self, plot: str, size: tuple[int, int], theme: Theme) -> QWidget:
        pane = self._panes[plot] = self._make(plot)
        pane.shows_hints = False
        pane.setFixedSize(*size)
        self.colour(theme)
        pane.show()
        return pane  # type: ignore[no-any-return]

    def colour(self, theme: Theme) -> None:
        self.setStyleSheet(f"QLabel {{ color: {theme.muted}; }}")
        for plot, pane in self._panes.items():
            filling = min(pane.width(), pane.height()) / _COMPANION_SIDE
            magnification = min(max(filling, 1), _MOST_MAGNIFICATION)
            pane.set_look(theme, magnification if plot in _COMPANIONS else self.magnification)

    def show_frame(self, frame: Frame, share: float, playing: bool = False) -> GuiTask[None]:
        """Show a frame, and end once the panes have all that they work out in the background."""
        self.session.playback.show_only(frame, playing)
        yield share
        while busy := [job for job in self.findChildren(Job) if job.busy]:
            busy[0].wait(_PATIENCE_SECONDS)
            yield share
        for glide in self.findChildren(QAbstractAnimation):
            if glide.state() == QAbstractAnimation.State.Running:
                glide.setCurrentTime(glide.totalDuration())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if shiboken6.isValid(self):  # It goes with its window.
            for job in self.findChildren(Job):
                job.close(patience=0)
            self.hide()
            shiboken6.delete(self)

    def _make(self, plot: str) -> Any:
        session, picture = self.session, Picture.of(self.session)
        if companion := _COMPANIONS.get(plot):
            session.options.open_companion(companion)
            return COMPANIONS[companion].make(self, session)
        chart: Plane | ErrorChart
        if plot == "plane":
            chart = Plane(self, picture, standalone=True)
            chart.restore(self._scene_run.scene.view)
        else:
            chart = ErrorChart(self, picture, standalone=True)
            chart.y_axis.gap = 45
        session.picture_changed.connect(lambda: chart.show_picture(Picture.of(session)))
        return chart
