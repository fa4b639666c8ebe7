"""Any pane as PNG, SVG or PDF, painted by the code that paints it on screen."""

import html
import re
from dataclasses import astuple
from functools import cache

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QFont,
    QFontInfo,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QRegion,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QLayout, QWidget

from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.theme import Theme, tint

_MAKER = "Perceptron GUI"
_WITH_CHILDREN = QWidget.RenderFlag.DrawChildren
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def colours_of(theme: Theme) -> list[str]:
    """List a theme's colours, in the same order for every theme."""
    return re.findall("#[0-9a-f]{6}", str(astuple(theme)))


def image_of(pane: QWidget, theme: Theme, pixels: QSize) -> QImage:
    image = QImage(pixels, QImage.Format.Format_RGB32)
    dots_per_metre = round(pane.logicalDpiX() / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    _paint(pane, theme, image, pixels)
    return image


def encoded(image: QImage, kind: str = "PNG", quality: int = -1) -> bytes:
    buffer = QBuffer()
    image.save(buffer, kind, quality)  # type: ignore[call-overload]  # The stubs ask for bytes.
    return bytes(buffer.data().data())


def svg_of(pane: QWidget, theme: Theme) -> str:
    """Draw a pane as SVG. Each child is drawn apart and moved, since Qt would clip it wrongly."""
    if isinstance(pane, Chart):
        return _svg_of_one(pane, theme, _WITH_CHILDREN)
    drawing = _svg_of_one(pane, theme, QWidget.RenderFlag(0)).rpartition("</svg>")[0]
    for number, child in enumerate(pane.children()):
        if isinstance(child, QWidget) and child.isVisible():
            body = svg_of(child, theme).partition("</desc>")[2].rpartition("</svg>")[0]
            body = re.sub(r'( id="|="url\(#)', rf"\1part{number}-", body)
            drawing += f'<g transform="translate({child.x()} {child.y()})">{body}</g>\n'
    return drawing + "</svg>\n"


def _svg_of_one(pane: QWidget, theme: Theme, parts: QWidget.RenderFlag) -> str:
    # pyqtgraph's own SVG exporter fails on PySide6 6.12.
    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setResolution(pane.logicalDpiX())
    svg.setSize(pane.size())
    svg.setViewBox(QRectF(pane.rect()))
    svg.setTitle(pane.accessibleName())
    svg.setDescription(f"Drawn by {_MAKER}")
    _paint(pane, theme, svg, pane.size(), parts)
    drawing = _NOT_XML.sub(" ", bytes(buffer.data().data()).decode())
    return re.sub(r'(?<=\sfont-family=")[^"]*', lambda found: _font_families(found[0]), drawing)


@cache
def _font_families(written: str) -> str:
    """Name the font that Qt drew with as CSS does, and then others for a machine that lacks it."""
    # The name may be an alias that only Qt knows, such as "Sans Serif".
    name = QFontInfo(QFont(html.unescape(written).strip("'\""))).family()
    quoted = re.sub(r"['\\]", r"\\\g<0>", name)
    # Browsers know the hidden fonts of macOS only as the system's.
    others = "system-ui, sans-serif" if name.startswith(".") else "sans-serif"
    return f"'{html.escape(quoted, quote=False)}', {others}".replace('"', "&quot;")


def pdf_of(pane: QWidget, theme: Theme) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    pdf, inches = QPdfWriter(buffer), QSizeF(pane.size()) / pane.logicalDpiX()
    pdf.setResolution(pane.logicalDpiX())
    pdf.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(pane.accessibleName())
    pdf.setCreator(_MAKER)
    _paint(pane, theme, pdf, pane.size())
    return bytes(buffer.data().data())


def _paint(
    pane: QWidget,
    theme: Theme,
    device: QPaintDevice,
    size: QSize,
    parts: QWidget.RenderFlag = _WITH_CHILDREN,
) -> None:
    # On screen, the event loop would have seen to the layouts.
    for layout in pane.findChildren(QLayout):
        layout.activate()
    for chart in (pane, *pane.findChildren(Chart)):
        if isinstance(chart, Chart):
            chart.ci.layout.activate()
            chart.setCacheMode(Chart.CacheModeFlag.CacheNone)  # A cache would be a bitmap.
            chart.viewport().setAutoFillBackground(False)
    with QPainter(device) as painter:
        painter.fillRect(0, 0, size.width(), size.height(), tint(theme.paper))
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(size.width() / pane.width(), size.height() / pane.height())
        QWidget.render(pane, painter, QPoint(), QRegion(), parts)
