"""Pictures of a run without a window or a display."""

import sys
from pathlib import Path
from typing import Literal

from PySide6.QtWidgets import QApplication

from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.data.classes import require_two_classes
from perceptron_gui.editing.scene import Scene, Show
from perceptron_gui.engine.run import Run
from perceptron_gui.engine.sampling import snapshots
from perceptron_gui.engine.timeline import END, Timeline
from perceptron_gui.plots import images
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.sizing import is_sized_unasked
from perceptron_gui.state.frame import Frame


def render_file(
    scene: Scene,
    run: Run,
    path: Path,
    *,
    plot: images.PlotName = "plane",
    theme: Literal["light", "dark"] = "light",
    size: tuple[int, int] = (800, 600),
    scale: float = 1.0,
    step: int | None = None,
    progress: Progress = unwatched,
) -> None:
    """Draw the run of a project in its saved view."""
    require_two_classes(run.data)
    if QApplication.instance() is None:
        # Windows always has a desktop, and its offscreen platform has no fonts.
        QApplication(
            ["render"] if sys.platform == "win32" else ["render", "-platform", "offscreen"]
        )
    last_step = END if step is None else step
    layout = images.Layout(plot, size, scale, THEMES[theme], scene.view)
    suffix = path.suffix.lower()
    if suffix == ".gif":
        layout.pixels(suffix)
        moments = snapshots(run, last_step, images.MOST_GIF_FRAMES, progress)
    else:
        timeline = Timeline(run)
        timeline.seek(last_step, progress)
        moments = [timeline.snapshot()]
    frame = Frame(scene.project, run, moments[-1])
    wanted = {Show.DECISION_VIEW: scene.view.decision, Show.COUNTS: is_sized_unasked(frame.model)}
    picture = Picture(frame, frozenset(what for what, on in wanted.items() if on))
    if suffix == ".gif":
        images.write_gif(path, list(images.frames(picture, moments, layout)), progress)
    elif suffix == ".svg":
        images.write_bytes(path, images.svg_bytes(picture, layout))
    else:
        images.write_bytes(path, images.png_bytes(images.picture_image(picture, layout)))
