"""Any pane as PNG, SVG or PDF, painted by the code that paints it on screen."""

import re
from dataclasses import astuple

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.theme import Theme, tint

_MAKER = "Perceptron GUI"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def colours_of(theme: Theme) -> list[str]:
    """In the same order for every theme."""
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
    # pyqtgraph's own SVG exporter fails on PySide6 6.12.
    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setResolution(pane.logicalDpiX())
    svg.setSize(pane.size())
    svg.setViewBox(QRectF(pane.rect()))
    svg.setTitle(pane.accessibleName())
    svg.setDescription(f"Drawn by {_MAKER}")
    _paint(pane, theme, svg, pane.size())
    drawing = _NOT_XML.sub(" ", bytes(buffer.data().data()).decode())
    # The font's name may be an alias that only Qt knows, and other machines may lack it.
    return re.sub(r'font-family="([^"]*)"', r'font-family="\1, sans-serif"', drawing)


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


def _paint(pane: QWidget, theme: Theme, device: QPaintDevice, size: QSize) -> None:
    with QPainter(device) as painter:
        painter.fillRect(0, 0, size.width(), size.height(), tint(theme.paper))
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(size.width() / pane.width(), size.height() / pane.height())
        _paint_widget(pane, painter)


def _paint_widget(widget: QWidget, painter: QPainter) -> None:
    """Part by part, since Qt's own way misplaces a child's clipping in SVG.

    Layouts are activated here, as the event loop would do on screen.
    """
    if isinstance(widget, Chart):
        widget.ci.layout.activate()
        widget.scene().prepareForPaint()
        widget.scene().render(painter, QRectF(widget.rect()), QRectF(widget.rect()))
        return
    if layout := widget.layout():
        layout.activate()
    widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible():
            painter.translate(child.pos())
            _paint_widget(child, painter)
            painter.translate(-child.pos())
