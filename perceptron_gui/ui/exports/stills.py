"""A picture of one pane at one step, as PNG, SVG or PDF."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.plots import images
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.theme import LIGHT, Theme
from perceptron_gui.runs.sampling import snapshot_at
from perceptron_gui.session.frame import Frame
from perceptron_gui.ui.exports.gui_task import GuiTask, Result, background
from perceptron_gui.ui.exports.offscreen import MAGNIFICATION, OffscreenPanes, SceneRun

FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
SHAPES = {"4:3": (800, 600), "16:9": (960, 540)}

_MOST_PIXELS = {".png": 64_000_000, ".gif": 4_000_000}
_TRAINED = 0.8
_VECTORS: dict[str, Callable[[QWidget, Theme], bytes]] = {
    ".svg": lambda pane, theme: images.svg_of(pane, theme).encode(),
    ".pdf": images.pdf_of,
}


@dataclass(frozen=True, slots=True)
class PictureOptions:
    plot: str | Chart = "plane"
    """The name of one of the `PLOTS`, or a chart in the window whose numbers no scene holds."""
    size: tuple[int, int] = SHAPES["4:3"]
    scale: float = 1.0
    theme: Theme = LIGHT

    def pixels(self, suffix: str = ".png") -> QSize:
        width, height = (round(side * self.scale) for side in self.size)
        if min(width, height) < 1 or width * height > _MOST_PIXELS[suffix]:
            raise InputError(
                f"A picture of {width:,} × {height:,} pixels is outside the limit of 1 to "
                f"{_MOST_PIXELS[suffix]:,} for {suffix}. Choose another size or scale."
            )
        return QSize(width, height)


def still_image(scene_run: SceneRun, frame: Frame, options: PictureOptions) -> GuiTask[QImage]:
    paint = partial(images.image_of, pixels=options.pixels())
    return (yield from _painted(scene_run, frame, options, paint))


def write_still(
    scene_run: SceneRun, moment: Frame | int, options: PictureOptions, path: Path
) -> GuiTask[Divergence | None]:
    """Write the picture of a frame, or of a step to train to. Return any divergence it shows."""
    paint: Callable[[QWidget, Theme], QImage | bytes]
    paint = _VECTORS.get(path.suffix.lower()) or partial(images.image_of, pixels=options.pixels())
    frame = moment if isinstance(moment, Frame) else scene_run.frame()
    if isinstance(moment, int) and isinstance(options.plot, str):
        training = partial(snapshot_at, scene_run.run, moment)
        frame = scene_run.frame((yield from background(training, end=_TRAINED)))
    painting: GuiTask[QImage | bytes] = _painted(scene_run, frame, options, paint)
    content = yield from painting

    def write(_: Progress) -> None:
        with atomic_write(path) as stream:
            stream.write(content if isinstance(content, bytes) else images.encoded(content))

    yield from background(write, _TRAINED)
    return frame.snapshot.divergence if frame.snapshot else None


def _painted(
    scene_run: SceneRun,
    frame: Frame,
    options: PictureOptions,
    paint: Callable[[QWidget, Theme], Result],
) -> GuiTask[Result]:
    if not isinstance(options.plot, str):
        with _borrowed(options.plot, options):
            return paint(options.plot, options.theme)
    with OffscreenPanes(scene_run, frame) as offscreen:
        pane = offscreen.add(options.plot, options.size, options.theme)
        yield from offscreen.show_frame(frame, _TRAINED)
        return paint(pane, options.theme)


@contextmanager
def _borrowed(chart: Chart, options: PictureOptions) -> Iterator[None]:
    """Give a chart of the window the picture's size and theme, and put it back afterwards."""
    look, size = (chart.theme, chart.magnification), chart.size()
    least, most = chart.minimumSize(), chart.maximumSize()
    chart.set_look(options.theme, MAGNIFICATION)
    chart.setFixedSize(*options.size)
    try:
        yield
    finally:
        chart.setMinimumSize(least)
        chart.setMaximumSize(most)
        chart.resize(size)
        chart.set_look(*look)
