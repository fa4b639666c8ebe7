"""Compiling the rules of a lecture's other scenes, so that none keeps its audience waiting."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.editing.scene import Scene
from perceptron_gui.engine.run import Run
from perceptron_gui.engine.timeline import Timeline
from perceptron_gui.state.document import Document
from perceptron_gui.state.job import Job
from perceptron_gui.state.playback import Playback

_MOST_VALUES = 200_000


def _take_first_steps(scenes: Sequence[Scene], progress: Progress) -> None:
    for done, scene in enumerate(scenes):
        progress(done / len(scenes))
        if scene.project.data.points.size <= _MOST_VALUES:
            with suppress(InputError):
                timeline = Timeline(Run.of(scene.project, scene.carried))
                timeline.seek(1)
                timeline.snapshot()


class Warming(QObject):
    """It waits for the scene on screen, as only one rule can be compiled at a time."""

    def __init__(self, parent: QObject, document: Document, playback: Playback) -> None:
        super().__init__(parent)
        self._job, self._document, self._playback = Job(self), document, playback
        self._done_for: object = None
        playback.frame_changed.connect(self._begin)

    def _begin(self) -> None:
        origin, scenes = self._document.origin, self._document.lecture.scenes
        if origin is not self._done_for and self._playback.frame.snapshot:
            self._done_for = origin
            if len(scenes) > 1:
                self._job.start(partial(_take_first_steps, scenes), lambda _: None, lambda _: None)
