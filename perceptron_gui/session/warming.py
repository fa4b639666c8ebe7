"""Compiling rules before they are needed, so that nobody waits for them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.document.project import Project
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.session.document import Document
from perceptron_gui.session.job import Job
from perceptron_gui.session.playback import Playback

_MOST_VALUES = 200_000


def warm(job: Job, runs: Iterable[Run]) -> None:
    def take_first_steps(progress: Progress) -> None:
        for run in runs:
            progress(0)
            if run.data.points.size <= _MOST_VALUES:
                with suppress(InputError):
                    timeline = Timeline(run)
                    timeline.seek(1)
                    timeline.snapshot()

    job.start(take_first_steps, lambda _: None, lambda _: None)


class Warming(QObject):
    """For a lecture's other scenes, once the one on screen has had its turn at the compiler."""

    def __init__(self, parent: QObject, document: Document, playback: Playback) -> None:
        super().__init__(parent)
        self._job, self._document, self._playback = Job(self), document, playback
        self._done_for: object = None
        playback.frame_changed.connect(self._begin)

    def _begin(self) -> None:
        origin, scenes = self._document.origin, self._document.scenes.lecture.scenes
        if origin is not self._done_for and self._playback.frame.snapshot:
            self._done_for = origin
            if len(scenes) > 1:
                # A run may copy its points, so a large one is not even made, and none is kept.
                small = (scene for scene in scenes if _values_in(scene.project) <= _MOST_VALUES)
                warm(self._job, (Run.of(replace(s.project), s.carried) for s in small))


def _values_in(project: Project) -> int:
    rows = len(project.data) + len(project.test_file or ())
    return rows * len(project.used)
