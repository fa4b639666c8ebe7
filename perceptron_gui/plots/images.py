"""Charts as PNG, SVG and GIF, drawn off screen."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import shiboken6
from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.editing.scene import View
from perceptron_gui.engine.snapshot import Snapshot
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.plots.charts.error_chart import ErrorChart
from perceptron_gui.plots.paint.theme import LIGHT, Theme, tint
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.plane import Plane

PlotName = Literal["plane", "errors"]

MOST_GIF_FRAMES = 60
_MOST_PIXELS = {".png": 64_000_000, ".gif": 4_000_000}
_FRAME_MILLISECONDS = 350
_GIF_MILLISECONDS = 9000
_HOLD_MILLISECONDS = 2000


@dataclass(frozen=True, slots=True)
class Layout:
    plot: PlotName = "plane"
    size: tuple[int, int] = (800, 600)
    scale: float = 1.0
    theme: Theme = LIGHT
    view: View = field(default_factory=View)

    def pixels(self, suffix: str) -> QSize:
        width, height = (round(side * self.scale) for side in self.size)
        if min(width, height) < 1 or width * height > _MOST_PIXELS[suffix]:
            raise InputError(
                f"A picture of {width:,} × {height:,} pixels is outside the limit of 1 to "
                f"{_MOST_PIXELS[suffix]:,} for {suffix}. Choose another size or scale."
            )
        return QSize(width, height)


def picture_image(picture: Picture, layout: Layout) -> QImage:
    with _chart(picture, layout) as chart:
        return _image(chart, layout.pixels(".png"))


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # The stubs ask for bytes, which fail.
    return bytes(buffer.data().data())


def svg_bytes(picture: Picture, layout: Layout) -> bytes:
    # pyqtgraph's own SVG exporter fails on PySide6 6.12.
    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    with _chart(picture, layout) as chart:
        svg.setOutputDevice(buffer)
        svg.setResolution(chart.logicalDpiX())
        svg.setSize(QSize(*layout.size))
        svg.setViewBox(QRectF(0, 0, *layout.size))
        svg.setTitle(chart.accessibleName())
        svg.setDescription("Drawn by Perceptron GUI")
        _paint(chart, svg, QSize(*layout.size))
    # The font's name may be an alias that only Qt knows, and other machines may lack it.
    drawing = bytes(buffer.data().data())
    return re.sub(rb'font-family="([^"]*)"', rb'font-family="\1, sans-serif"', drawing)


def frames(picture: Picture, snapshots: Sequence[Snapshot], layout: Layout) -> Iterator[QImage]:
    """An image for each snapshot. It draws widgets, so it is for the GUI thread."""
    for snapshot in snapshots:
        moment = replace(picture, frame=replace(picture.frame, snapshot=snapshot), playing=True)
        yield picture_image(moment, layout)


def write_gif(path: Path, images: Sequence[QImage], progress: Progress) -> None:
    from PIL import Image

    stills: list[Image.Image] = []
    for image in images:
        progress(len(stills) / len(images))
        size = image.width(), image.height()
        rgb = Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "BGRX")
        # One round of k-means moves the palette onto the pale shades, which would change hue.
        method, one_round = Image.Quantize.MAXCOVERAGE, image.width() * image.height()
        stills.append(rgb.quantize(255, method, one_round, dither=Image.Dither.NONE))
    each = min(_FRAME_MILLISECONDS, _GIF_MILLISECONDS // len(stills) // 10 * 10)
    durations = [each] * (len(stills) - 1) + [_HOLD_MILLISECONDS]
    content = io.BytesIO()
    stills[0].save(
        content, "GIF", save_all=True, append_images=stills[1:], duration=durations, loop=0
    )
    progress(1.0)
    write_bytes(path, content.getvalue())


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_write(path) as stream:
        stream.write(content)


@contextmanager
def _chart(picture: Picture, layout: Layout) -> Iterator[Plane | ErrorChart]:
    chart: Plane | ErrorChart
    if layout.plot == "plane":
        chart = Plane(None, picture, standalone=True)
        chart.restore(layout.view)
    else:
        chart = ErrorChart(None, picture)
        chart.name_axes("epoch", "points")
        chart.y_axis.gap = 45
    try:
        chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        chart.set_look(layout.theme, magnification=1.2)
        chart.setFixedSize(*layout.size)
        chart.show()
        yield chart
    finally:
        chart.hide()
        shiboken6.delete(chart)


def _image(chart: Plane | ErrorChart, size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    dots_per_metre = round(chart.logicalDpiX() / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    _paint(chart, image, size)
    return image


def _paint(chart: Plane | ErrorChart, device: QPaintDevice, size: QSize) -> None:
    chart.ci.layout.activate()
    chart.scene().prepareForPaint()
    target = QRectF(0, 0, size.width(), size.height())
    with QPainter(device) as painter:
        painter.fillRect(target, tint(chart.theme.paper))
        chart.scene().render(
            painter, target, QRectF(chart.rect()), Qt.AspectRatioMode.IgnoreAspectRatio
        )
