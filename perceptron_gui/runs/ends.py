"""This module finds the step number for each scene that is set to the end of its run."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import cache

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import THE_END, Lecture
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline

_PATIENCE_SECONDS = 5.0


def with_ends_numbered(lecture: Lecture, progress: Progress) -> Lecture:
    """Replace `THE_END` in each scene by the number of its run's last step.

    An end may be hours away. Such a scene keeps `THE_END`, and trains there when it opens.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS

    @cache
    def end_of(project: Project, carried: tuple[float, ...] | None) -> int:
        with suppress(InputError):
            timeline = Timeline(Run.of(replace(project), carried))
            for _ in timeline.walk(END):
                progress(timeline.step / timeline.length)
                if time.monotonic() > deadline:
                    return THE_END
            return timeline.step
        return THE_END

    scenes = (
        replace(scene, step=end_of(scene.project, scene.carried))
        if scene.step == THE_END
        else scene
        for scene in lecture.scenes
    )
    return replace(lecture, scenes=tuple(scenes))
